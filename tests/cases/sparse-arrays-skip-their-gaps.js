// None of these may visit four billion missing elements one by one.
const sparse = [];
for (const index of [7, 4e9, 2e9, 3e9]) sparse[index] = index / 1e9;

const seen = [];
sparse.forEach((value, index) => {
  seen.push(index);
  if (index === 7) sparse[1e9] = 1;
  delete sparse[3e9];
});
console.log(seen.join());
console.log(sparse.reduceRight((text, value) => `${text} ${value}`), sparse.filter((value) => value > 1).join());
console.log(sparse.indexOf(4), sparse.lastIndexOf(1), sparse.includes(5), sparse.includes(undefined));
console.log(Object.keys(sparse.map((value) => -value)).join(), Object.keys([0].concat(sparse.slice(1e9))).join());
console.log(Object.keys(sparse.sort((a, b) => b - a)).join(), sparse.flat().join(), sparse.length);
