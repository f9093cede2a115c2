const show = (...values) => console.log(values.join(" "));
for (const x of [0, -0.0001, 0.5, 2.5, 1.005, 1.45, 999.995, 0.000001234, 123456789.125, 1e20, 5e-324, -1.7976931348623157e308]) {
  show(x.toFixed(0), x.toFixed(2), x.toExponential(), x.toExponential(1), x.toPrecision(1), x.toPrecision(11));
}
show((0.1).toFixed(60), (25).toExponential(0), (1e21).toPrecision(22));
for (const radix of [2, 3, 16, 36]) show(...[255, -0.5, 0.1, 2 ** 53, 1 / 3].map((x) => x.toString(radix)));
show((2 ** 1023).toString(2).length, (5e-324).toString(2).length, (2 ** 70).toString(16));
console.log(Math.round(-0.2), Math.round(0.49999999999999994), Math.round(2 ** 52 + 1), Math.max(-0, 0), Math.min(0, -0));
console.log(Math.hypot(NaN, Infinity), Math.hypot(-3), Math.hypot(3, 4, 12), Math.max(1, NaN, 2), Math.sign(-0));
show(...[0, -0.0004, 999.9995, -123456.5, 1e21, 1 / 0, NaN, -123456n].map((x) => x.toLocaleString("en-US")));
