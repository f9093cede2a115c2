// It makes no object, so `porf native` links it with no heap.
function operators(a, b) {
  console.log(a + b, a - b, a * b, a / b);
  console.log(a % b, a ** b, a & b, a | b);
  console.log(a ^ b, a << b, a >> b, a >>> b);
  console.log(a < b, a <= b, a > b, a >= b);
  console.log(a == b, a === b, -a, ~a);
  console.log(+a, !a, a++, --b);
  return a ? Math.max(a, Math.cbrt(8)) : b ?? null;
}

console.log(operators(-8, -2));
console.log(operators(0, true));
console.log(operators(null, undefined));
for (let scale = 1e-7; scale < 1e22; scale *= 1e7) console.log('at', scale, Math.sqrt(scale));
console.log();
console.log('', 'é 中 😀 \ud800', '');
console.log('100%');
console.log(1, '%d', console.log('%s'));
