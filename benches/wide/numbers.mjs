import { each, family, floats, integers, sized, whole } from "./harness/index.mjs";

const bigs = (n) => integers(n).map(BigInt);
const huge = (n) => BigInt("0x" + "9e3779b1".repeat(n / 8));
const dates = (n) => integers(n).map((x) => new Date(x * 1e5));

family("numbers", {
  "print integers": each(integers, (x) => String(x).length),
  "print floats": each(floats, (x) => String(x).length),
  "print in a radix": each(integers, (x) => x.toString(16).length + x.toString(2).length),
  toFixed: each(floats, (x) => x.toFixed(2).length),
  "toPrecision and toExponential": each(floats, (x) => x.toPrecision(5).length + x.toExponential(3).length),
  "parse integers": each((n) => integers(n).map(String), (s) => parseInt(s, 10) + Number(s)),
  "parse floats": each((n) => floats(n).map(String), (s) => parseFloat(s) + +s),
  "Number tests": each(floats, (x) => Number.isInteger(x) + Number.isFinite(x) + isNaN(x)),
  rounding: each(floats, (x) => Math.round(x) + Math.floor(x) + Math.trunc(x) + Math.sign(x) + Math.fround(x)),
  "sin, cos and atan2": each(floats, (x) => Math.round(100 * (Math.sin(x) + Math.cos(x) + Math.atan2(x, 2)))),
  "exp, log and pow": each(floats, (x) => Math.round(Math.exp(x % 3) + Math.log(x + 1) + x ** 0.7)),
  "hypot and cbrt": each(floats, (x) => Math.round(Math.hypot(x, 3) + Math.cbrt(x))),
  "float remainder": each(floats, (x) => x % 1.7),
  random: each(integers, () => Math.floor(Math.random())),
  "BigInt small arithmetic": whole(bigs, (a) => { let t = 1n; for (const x of a) t = (t * 31n + x) % 1000000007n; return t; }),
  "BigInt 64-bit hash": whole(bigs, (a) => { let h = 0xcbf29ce484222325n; for (const x of a) h = BigInt.asUintN(64, (h ^ x) * 0x100000001b3n); return h; }),
  "BigInt shifts and masks": each(bigs, (x) => Number(((x << 40n) >> 35n) & 0xffn)),
  "BigInt comparisons": each(bigs, (x) => (x < 5000000n) + (x === 7n) + (x > 9)),
  "BigInt conversions": each(integers, (x) => BigInt(x).toString().length + Number(BigInt("12345"))),
  "BigInt long addition": whole(huge, (x) => Number((x + x - 1n) & 0xffn)),
  "BigInt long by short": whole(huge, (x) => Number(((x * 12345n) / 77n) & 0xffn)),
  "BigInt long product": whole(huge, (x) => Number((x * (x + 1n)) & 0xffn)),
  "BigInt long quotient": whole((n) => [huge(n) ** 2n, huge(n) + 1n], ([x, y]) => Number((x / y) & 0xffn)),
  "BigInt long printing": whole(huge, (x) => x.toString().length),
  "BigInt long parsing": whole((n) => "7".repeat(n), (s) => Number(BigInt(s) & 0xffn)),
  "Date fields": each(dates, (d) => d.getUTCFullYear() + d.getUTCMonth() + d.getUTCDay()),
  "Date local fields": each(dates, (d) => d.getFullYear() + d.getHours()),
  "Date construction": each(integers, (x) => new Date(2000, x % 12, x % 28).getDate() + new Date(Date.UTC(2000, 1, x % 28)).setUTCHours(3)),
  "Date printing": each(dates, (d) => d.toISOString().length + d.toUTCString().length),
  "Date parsing": each((n) => dates(n).map((d) => d.toISOString()), (s) => Date.parse(s) % 1000003),
  "Date.now": sized((n) => { let t = 0; for (let i = 0; i < n; i++) t += Date.now() > 0; return t; }),
});
