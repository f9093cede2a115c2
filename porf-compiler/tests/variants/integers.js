// The first generator's products are exact, so it stays in integers. The second's are not, and must round.
function generate(count) {
  let exact = 1;
  let rounded = 1;
  for (let i = 0; i < count; i++) {
    exact = (exact * 48271) % 2147483647;
    rounded = (rounded * 1103515245 + 12345) % 2147483648;
  }
  return Math.floor(exact / 10) + rounded;
}
generate(10);
