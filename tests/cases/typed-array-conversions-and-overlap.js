const KINDS = [Uint8ClampedArray, Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array];
const NUMBERS = [0, -0, 1.5, 2.5, -1, 255.5, 300, -129, 65537, 2 ** 31, -(2 ** 53), NaN, Infinity, -Infinity];
const show = (array) => Array.from(array, (n) => (Object.is(n, -0) ? "-0" : n)).join();

// Copying in bulk gives what copying one element at a time does.
let differences = 0;
for (const From of KINDS) {
  const source = new From(NUMBERS);
  for (const To of KINDS) {
    const expected = new To(source.length);
    for (let i = 0; i < source.length; i++) expected[i] = source[i];
    if (show(new To(source)) !== show(expected)) differences++;
  }
  console.log(From.name, show(source.sort()), source.indexOf(-0), source.lastIndexOf(255), source.includes(NaN));
}
console.log("differences", differences);

const buffer = new ArrayBuffer(400);
const bytes = new Uint8Array(buffer, 0, 100).map((_, i) => i);
new Uint8Array(buffer).set(bytes);
const words = new Uint32Array(buffer);
words.set(new Uint8Array(buffer, 0, 100));
console.log(words.every((word, i) => word === i));

// An argument shrinks the buffer under the method.
const resizable = new ArrayBuffer(8, { maxByteLength: 8 });
const tracking = new Uint8Array(resizable);
const shrinkTo = (length, value) => ({ valueOf: () => (resizable.resize(length), value) });
console.log(show(tracking.fill(shrinkTo(6, 7))), show(tracking.slice(shrinkTo(4, 1))), tracking.indexOf(7, shrinkTo(1, 2)));

const view = new DataView(new ArrayBuffer(9));
view.setFloat64(1, Math.PI);
console.log(view.getUint16(1), view.getInt16(2, true), view.getFloat64(1), view.getBigUint64(1, true));
