// Each of these would take gigabytes if storage grew with the index and not with the number of elements.
const flags = [];
for (let round = 0; round < 50; round++) {
  const [names, list] = [{}, []];
  for (let bit = 1; bit < 2 ** 27; bit *= 2) names[bit] = list[bit] = `bit ${bit}`;
  flags.push(names, list);
}
console.log(flags.length, Object.keys(flags[0]).length, flags[98][2 ** 26], flags[99].length);

const strided = [];
for (let round = 0; round < 10; round++) {
  const list = [];
  for (let index = 0; index < 1e8; index += 1000) list[index] = round;
  strided.push(list);
}
console.log(strided.map((list) => list[99_999_000] + Object.keys(list).length).join());

const filled = new Array(5000);
filled[6000] = "last";
for (let index = 0; index < 6000; index++) filled[index] = index;
console.log(filled.length, filled[5999], filled.at(-1), filled.indexOf(4321));
