function identity(value) {
  return value;
}

function add(a, b) {
  return a + b;
}

function typeOf(value) {
  return typeof value;
}

function className(value) {
  return Object.prototype.toString.call(value);
}

function sample(index) {
  return [undefined, null, true, 1.5, 10n, "a", "€", Symbol(), sample, [1, 2], new Int16Array(1), {}][index];
}

function firstUnit(text) {
  return text[0];
}

function makePoint(x, y) {
  return { x, y };
}

function manhattan(point) {
  return point.x + point.y;
}

function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

function scale(target, source, factor) {
  for (let i = 0; i < source.length; i++) target[i] = source[i] * factor;
}

function overwrite(values, how) {
  if (how === 0) values[0] = 9;
  if (how === 1) values.fill(9);
  if (how === 2) new Uint8Array(values.buffer)[0] = 9;
  if (how === 3) new DataView(values.buffer).setUint8(0, 9);
  if (how === 4) values.subarray(0).set([9]);
  if (how === 5) values.reverse();
  if (how === 6) values.sort();
  if (how === 7) values.copyWithin(0, 1);
}

function raise(value) {
  throw value;
}

function raiseCustom(message) {
  class ParseError extends Error {
    name = "ParseError";
  }
  throw new ParseError(message);
}
