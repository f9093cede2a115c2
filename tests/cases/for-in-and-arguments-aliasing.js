// for-in skips what is deleted or shadowed, and a mapped arguments object lets go of its parameters one by one.
function keys(object, visit = () => {}) {
  const found = [];
  for (const key in object) {
    found.push(key);
    visit(object, key);
  }
  return found.join();
}

console.log(keys({ b: 1, 2: 1, a: 1, 1: 1 }), keys("ab"), keys([1, , 3]), keys(null), keys(new Uint8Array(2)));
console.log(keys({ a: 1, b: 1, c: 1 }, (object) => delete object.b));
console.log(keys({ a: 1, b: 1 }, (object, key) => (object[key + key] = 1)));
const shadowing = Object.create({ a: 1, hidden: 1, z: 1 }, { hidden: { value: 1 }, a: { value: 1, enumerable: true } });
console.log(keys(shadowing), keys(new Proxy(shadowing, {})), keys(Object.create([7])));
Object.prototype.late = 1;
console.log(keys({ a: 1 }));
delete Object.prototype.late;

function aliases(a, b, c, d) {
  a = "A";
  arguments[1] = "B";
  delete arguments[1];
  arguments[1] = "not b";
  Object.defineProperty(arguments, 2, { writable: false });
  c = "C";
  d = "D";
  return [a, b, c, d, ...arguments].join();
}
console.log(aliases(1, 2, 3), aliases(1), aliases(1, 2, 3, 4, 5));

const original = { a: 1, b: 2 };
const copy = { ...original };
copy.a = 5;
const { a, ...rest } = { z: 0, ...original, ...{ get c() { return 3; } }, ..."x" };
console.log(JSON.stringify([original, copy, a, rest]));

// What is remembered about a prototype chain must follow every change to it.
const top = { t: 1 };
const middle = Object.create(top);
const bottom = Object.assign(Object.create(middle), { own: 1, t: 2 });
for (const change of [
  () => (middle.m = 1),
  () => (top.u = 1),
  () => Object.defineProperty(top, "u", { enumerable: false }),
  () => delete middle.m,
  () => (top[5] = 1),
  () => Object.setPrototypeOf(middle, { other: 1 }),
  () => Object.defineProperty(middle, 1e9, { value: 1, enumerable: true }),
  () => Object.defineProperty(middle, 2e9, { value: 1, enumerable: true }),
]) {
  keys(bottom);
  change();
  console.log(keys(bottom));
}
console.log(keys(Object.assign(Object.create(top), { t: 1 }), (object, key) => delete object[key]));

function forwards(change, a, b) {
  change(arguments);
  a = "A";
  return Array.of.apply(null, arguments).slice(1) + " " + [...arguments].slice(1);
}
console.log(forwards(() => {}, 1, 2, 3), forwards((args) => (args.length = 2), 1, 2), forwards((args) => (args.length = 9)));
console.log(forwards((args) => delete args[1], 1, 2), forwards((args) => (args[Symbol.iterator] = () => "xyz"[Symbol.iterator]()), 1));
