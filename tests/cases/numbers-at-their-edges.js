// Sizes around those at which the runtime changes its method.
for (const x of [0, 0.5, 1.005, 2.5, 9.995, 99.95, 1e-7, 0.000001234, 123456.789, 2 ** 53, 9.5e20, 5e-324, -1.45, 1e300]) {
  console.log(x.toFixed(0), x.toFixed(2), x.toFixed(25), x.toPrecision(1), x.toPrecision(3), x.toPrecision(19), x.toExponential(2));
}
for (const x of [0, -0, 9, 10, 255, -255, 2 ** 31 - 1, 2 ** 31, 2 ** 53 - 1]) {
  console.log(String(x), x.toString(2), x.toString(7), x.toString(32), Number(`${x}`), Number(`0${x} `));
}

const sizes = [0n, 1n, 32n, 63n, 64n, 127n, 128n, 192n];
const operands = sizes.flatMap((bits) => [1n << bits, (1n << bits) - 1n, -(1n << bits)]);
const operators = { add: (a, b) => a + b, subtract: (a, b) => a - b, multiply: (a, b) => a * b, and: (a, b) => a & b };
Object.assign(operators, { divide: (a, b) => b && a / b, remainder: (a, b) => b && a % b, less: (a, b) => BigInt(a < b) });
for (const [name, operate] of Object.entries(operators)) {
  let hash = 0n;
  for (const a of operands) for (const b of operands) hash = (hash * 1000003n + operate(a, b)) % (2n ** 89n - 1n);
  console.log(name, hash);
}
console.log(operands.every((x) => BigInt(String(x)) === x), operands.slice(6, 15).map((x) => `${x.toString(16)} ${Number(x)}`).join());
