// Literals of constants become data. Each evaluation must still make new objects, in the right order.
function table() {
  return {
    b: [1, , -0, 2.5, "x", null, undefined, true, NaN, 1e21, -1, [[], {}]],
    7: [0, 1, 2],
    a: { 2: "two", 1: "one", z: 1, z: 2, "": 0, __proto__: null },
    b2: { length: 3, constructor: 1, "é€": "é€" },
  };
}
const first = table();
first.b[0] = first.b[11][1].changed = first[7].length = 0;
console.log(first, table(), 1 in table().b);

// What is not constant keeps its place among what is.
const seen = [];
const note = (value) => (seen.push(value), value);
const mixed = { 1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], 2: note(2), 3: [note(3), 1], x: [0, 0], ...note({ 1: 1 }), 4: 4 };
console.log(mixed, seen);

// An object that is used twice is one object, and one that is changed shows the change.
const shared = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
const twice = [shared, shared];
const early = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
early[0] = 0;
console.log(twice[0] === twice[1], [early].join());

function* suspended() {
  const held = { 0: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], 1: yield, 2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] };
  yield [...held[0], 13, 14, ...held[2], held[1]].join();
}
const running = suspended();
running.next();
console.log(running.next("sent").value);

let sum = 0;
for (let i = 0; i < 40; i++) {
  const row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32];
  row[i] += i;
  sum += row[i] ? row[i] : 0.5;
}
console.log(sum, JSON.stringify([[[[[[[[[[[[[[[[[[[[[[[[1, 2]]]]]]]]]]]]]]]]]]]]]]]]));
