// A guess fails two inlined calls deep, between side effects that must each happen once.
class Pair {
  constructor(a, b) {
    this.a = a;
    this.b = b;
  }
}
const log = [];
const inner = (numbers, i) => (log.push(i), numbers[i] + 1);
const outer = (numbers, i) => {
  const pair = new Pair(i, inner(numbers, i));
  log.push(pair.a);
  return pair.b * 2;
};
function total(numbers, count) {
  let sum = 0;
  try {
    for (let i = 0; i < count; i++) sum += outer(numbers, i);
  } finally {
    log.push("done");
  }
  return sum;
}
console.log(total(new Int32Array([1, 2, 3]), 3), total(new Int32Array([1, 2]), 4), log.join());

function prefixSums(row) {
  for (let i = 1; i < row.length; i++) row[i] = row[i - 1] * 3 + row[i];
  return row.join();
}
console.log(prefixSums([1, 2, 3]), prefixSums([2 ** 49, 2 ** 49, 1, 1, 1]), prefixSums(new Int32Array([2 ** 30, 5, 5])));

const power = (base, n) => (n === 0 ? 1 : base * power(base, n - 1));
console.log(power(3, 5), power(3, 40), power(3, 6));
