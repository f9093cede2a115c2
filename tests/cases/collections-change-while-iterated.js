// Iterators keep their place while the table grows, shrinks and is cleared.
const map = new Map(Array.from({ length: 100 }, (_, i) => [i, i]));
const keys = map.keys();
for (let i = 0; i < 50; i++) keys.next();
for (let i = 0; i < 97; i++) if (i !== 10 && i !== 70) map.delete(i);
console.log(keys.next().value, keys.next().value);
for (let i = 0; i < 100; i++) map.set("k" + i, i);
console.log(keys.next().value, keys.next().value, keys.next().value);
map.clear();
map.set("after", 1);
console.log(keys.next().value, keys.next().done);
map.set("late", 1);
console.log(keys.next().done);

const queue = new Set([0]);
let visited = 0;
for (const n of queue) {
  queue.delete(n);
  if (++visited < 500) queue.add(n + 1);
}
console.log(visited, queue.size);

// Keys are equal by value, however they were made.
const half = 0.5;
const mixed = new Set([1, half + half, 0, -0, NaN, 0 / 0, "ab", "a" + "Āb".slice(1), 2n ** 70n, 4n ** 35n, -(2n ** 70n), "1"]);
console.log([...mixed].join(), Object.is([...new Set([-0])][0], 0));

const weak = new WeakMap();
const held = Array.from({ length: 50 }, (_, i) => ({ i }));
for (const key of held) weak.set(key, { twice: 2 * key.i }).set({}, key);
console.log(held.reduce((sum, key) => sum + weak.get(key).twice, 0), weak.delete(held[0]), weak.has(held[0]));
