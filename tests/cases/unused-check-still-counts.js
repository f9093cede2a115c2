// The range of each result decides the comparison, so only the operation's own check is left to notice a NaN.
function remainders(divisors) {
  let small = 0;
  for (let i = 0; i < divisors.length; i++) if ((i & 7) % divisors[i] < 10) small++;
  return small;
}
function zeroDividend(divisors) {
  const results = [];
  for (const divisor of divisors) results.push(0 % divisor);
  return results.join();
}
function floors(numbers) {
  let count = 0;
  for (let i = 0; i < numbers.length; i++) if (Math.floor(Math.abs(numbers[i])) >= 0) count++;
  return count;
}
console.log(remainders([1, 2, 0, 3]), zeroDividend([1, 0, 2]), floors([0.5, NaN, -2.5]));
