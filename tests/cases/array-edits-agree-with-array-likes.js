// Each method runs on a dense array and on a plain object with the same elements, which takes the general path.
let seed = 11;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const position = (list) => random(2 * list.length + 3) - list.length - 1;
const items = () => Array.from({ length: random(4) }, () => (random(2) ? random(9) : "s" + random(9)));
const show = (list) => Array.from({ length: list.length }, (_, i) => (i in list ? String(list[i]) : "_")).join();

const ARGUMENTS = {
  push: items,
  unshift: items,
  pop: () => [],
  shift: () => [],
  reverse: () => [],
  sort: () => [],
  splice: (list) => [position(list), random(4), ...items()],
  copyWithin: (list) => [position(list), position(list), position(list)],
  fill: (list) => [random(9), position(list), position(list)],
  slice: (list) => [position(list), position(list)],
  toSpliced: (list) => [position(list), random(4), ...items()],
  indexOf: (list) => [random(9), position(list)],
  lastIndexOf: (list) => ["s" + random(9), position(list)],
  includes: (list) => [undefined, position(list)],
};
const names = Object.keys(ARGUMENTS);

let differences = 0;
for (const length of [0, 5, 80]) {
  const array = Array.from({ length }, (_, i) => i);
  const like = { ...array, length };
  for (let step = 0; step < 150; step++) {
    const name = names[random(names.length)];
    const args = ARGUMENTS[name](array);
    const [quick, general] = [array, like].map((list) => {
      const result = Array.prototype[name].apply(list, args);
      return `${typeof result === "object" ? show(result) : result} ${show(list)}`;
    });
    if (quick !== general) differences++;
    const hole = random(array.length + 1);
    delete array[hole];
    delete like[hole];
  }
  console.log(show(array));
}
console.log("differences", differences);

const cyclic = [1, 2];
cyclic.push([cyclic, 3]);
console.log(String(cyclic));
console.log([3, 1, 2].sort(() => NaN).join(), [0, -0, 0.5 + 0.5].indexOf(1), [NaN].includes(NaN));
