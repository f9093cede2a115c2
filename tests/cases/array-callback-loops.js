// What specialised code does for map, filter and the like, on arrays that are odd or that change under it.
const attempt = (run) => {
  try {
    return JSON.stringify(run(), (_, value) => (value === undefined ? "undefined" : value));
  } catch (error) {
    return error.name;
  }
};

function all(array, meddle) {
  const fresh = () => array.slice();
  const visited = [];
  const results = [
    fresh().map((value, index, whole) => (meddle(whole, index), value * 2)),
    fresh().filter((value, index, whole) => (meddle(whole, index), value !== 2)),
    fresh().some((value, index, whole) => (meddle(whole, index), value === 9)),
    fresh().every((value, index, whole) => (meddle(whole, index), value < 9)),
    fresh().find((value, index, whole) => (meddle(whole, index), value === undefined || value > 3)),
    fresh().findIndex((value, index, whole) => (meddle(whole, index), value === undefined)),
    fresh().reduce((total, value, index, whole) => (meddle(whole, index), total + value), 0),
    fresh().forEach((value, index, whole) => (meddle(whole, index), visited.push(value))),
  ];
  return [results, Object.keys(results[0]).join(""), visited];
}

// The compiler does not look into a Set, so it takes the arrays and the built-ins to stay as they are.
const [define, prototype] = new Set([Object.defineProperty, Array.prototype]);
const meddlers = new Set([
  () => {},
  (array) => array.pop(),
  (array, index) => index < 9 && array.push(9),
  (array, index) => delete array[index + 1],
  (array, index) => (array[index + 1] = "x"),
  (array) => (array.length = 0),
  (array) => define(array, 2, { get: () => 9, configurable: true }),
  (_, index) => index === 1 && null.property,
]);
const arrays = [[], [1, 2, 3, 4], [1, , 3, ,], [0.5, 2 ** 53, -0]];
for (const array of arrays) for (const meddle of meddlers) console.log(attempt(() => all(array, meddle)));

define(prototype, 1, { get: () => 7, set() {}, configurable: true });
console.log(attempt(() => [1, , 3].map((value) => value + 1).join()));
console.log(attempt(() => [1, , 3].filter((value) => value > 0).join()));
delete prototype[1];

class Marked extends Array {}
const doubled = (array) => array.map((value) => value * 2);
for (let round = 0; round < 3; round++) {
  console.log(doubled([1, 2]) instanceof Marked);
  if (round === 1) define(Array, Symbol.species, { value: Marked });
}
