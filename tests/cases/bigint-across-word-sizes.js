// The edges are those of 64- and 128-bit arithmetic, where the representation may change.
const edges = [0n, 1n, 3n, 2n ** 32n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 127n - 1n, 2n ** 127n, 2n ** 200n + 12345n];
const values = edges.flatMap((x) => [x, -x]);
const operators = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => b && a / b, "%": (a, b) => b && a % b,
  "&": (a, b) => a & b, "|": (a, b) => a | b, "^": (a, b) => a ^ b, "**": (a, b) => a ** (b & 3n),
  "<<": (a, b) => a << b % 131n, ">>": (a, b) => a >> b % 131n,
  asIntN: (a, b) => BigInt.asIntN(Number(b & 127n), a), asUintN: (a, b) => BigInt.asUintN(Number(b % 67n + 67n), a),
  "<": (a, b) => BigInt(a < Number(b)), "==": (a, b) => BigInt(a == Number(b)),
};
for (const [name, operate] of Object.entries(operators)) {
  let digest = 0n;
  for (const a of values) for (const b of values) digest = (digest * 31n + operate(a, b)) % (2n ** 89n - 1n);
  console.log(name, digest);
}
console.log(Number(2n ** 200n + 2n ** 147n), Number(2n ** 200n + 2n ** 147n + 1n), Number(-(2n ** 1024n)), BigInt(1e300) % 1000003n);
console.log(BigInt(" 0xff "), BigInt("-" + "9".repeat(50)), BigInt(""), (-255n).toString(16), (-1n) ** (2n ** 99n + 1n), -1n >> 2n ** 99n);
for (const fail of [() => 1n / 0n, () => 2n ** -1n, () => 1n << 2n ** 40n, () => 7n ** 2n ** 40n, () => BigInt(0.5), () => BigInt("1n")]) {
  try { fail(); } catch (error) { console.log(error.name); }
}
