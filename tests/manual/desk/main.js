function sum(n) {
  let total = 0;
  for (let i = 1; i < n; i++) total += twice(Math.sqrt(i)) / i;
  return total;
}
const twice = (x) => x * 2;
function words(count) {
  let text = '';
  for (let i = 0; i < count; i++) text += i.toString(36);
  return text.length;
}
function* numbers() { yield 1; }
function main() {
  console.log(sum(1e8), words(1e6), ...numbers());
}
main();
