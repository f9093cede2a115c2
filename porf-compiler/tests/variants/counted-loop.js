// The first loop is left with no checks. The second can end early, so it must keep its bounds check.
function shift(from, to, count) {
  for (let i = 0; i < count; i++) to[i] = from[i + 1];
  for (let i = 0; i < count; i++) {
    if (from[i] > 0) break;
  }
}
shift(new Float64Array(101), new Float64Array(100), 100);
