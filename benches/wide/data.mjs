import { each, family, floats, integers, list, record, sized, text, whole, wideText } from "./harness/index.mjs";

const rows = (n) => list(n, (id) => ({ id, name: "row " + id, tags: ["a", "b"], open: id % 2 === 0, next: null }));
const json = (make) => (n) => JSON.stringify(make(n));
const bytes = (n) => Uint8Array.from(integers(n));
const doubles = (n) => Float64Array.from(floats(n));

family("data", {
  "stringify records": whole(rows, (a) => JSON.stringify(a).length),
  "stringify with indentation": whole(rows, (a) => JSON.stringify(a, null, 2).length),
  "stringify with a replacer": whole(rows, (a) => JSON.stringify(a, (_, value) => value).length),
  "stringify floats": whole(floats, (a) => JSON.stringify(a).length),
  "stringify text": whole((n) => text(n) + "\n", (s) => JSON.stringify(s).length),
  "stringify wide text": whole(wideText, (s) => JSON.stringify(s).length),
  "stringify many keys": whole(record, (o) => JSON.stringify(o).length),
  "stringify small values": each(rows, (row) => JSON.stringify(row).length),
  "parse records": whole(json(rows), (s) => JSON.parse(s).length),
  "parse with a reviver": whole(json(rows), (s) => JSON.parse(s, (_, value) => value).length),
  "parse floats": whole(json(floats), (s) => JSON.parse(s).length),
  "parse escapes": whole(json((n) => text(n, 'a "line"\n')), (s) => JSON.parse(s).length),
  "parse many keys": whole(json(record), (s) => typeof JSON.parse(s)),
  "parse small values": each((n) => rows(n).map((row) => JSON.stringify(row)), (s) => JSON.parse(s).id),
  "new typed array": sized((n) => new Float64Array(n).length),
  "small typed arrays": each(integers, () => new Uint8Array(16).length),
  "typed array from an array": whole(integers, (a) => new Int32Array(a).length + Int32Array.from(a).length),
  "array from a typed array": whole(bytes, (a) => Array.from(a).length + [...a].length),
  "convert a typed array": whole(bytes, (a) => new Float32Array(a).length),
  "set, slice and fill": whole(bytes, (a) => { const b = a.slice(); b.set(a); return b.fill(1).copyWithin(0, 2).length; }),
  subarray: whole(bytes, (a, n) => { let t = 0; for (let i = 0; i < n; i++) t += a.subarray(i).length; return t; }),
  "typed indexOf": whole(doubles, (a) => a.indexOf(-1) + a.includes(-1)),
  "indexOf a byte": whole((n) => new Uint8Array(n), (a) => a.indexOf(10) + a.lastIndexOf(10)),
  "typed reverse": whole(doubles, (a) => a.reverse().length),
  "typed sort": whole(doubles, (a) => a.toSorted()[0]),
  "typed sort with a function": whole(doubles, (a) => a.toSorted((x, y) => y - x)[0]),
  "typed map and reduce": whole(doubles, (a) => a.map((x) => x * 2).reduce((t, x) => t + x)),
  "typed for-of": whole(bytes, (a) => { let t = 0; for (const x of a) t += x; return t; }),
  "typed join": whole(bytes, (a) => a.join().length),
  BigInt64Array: whole((n) => new BigInt64Array(n), (a, n) => { for (let i = 1; i < n; i++) a[i] = a[i - 1] + 3n; return a[n - 1]; }),
  DataView: whole((n) => new DataView(new ArrayBuffer(n + 8)), (v, n) => { let t = 0; for (let i = 0; i < n; i++) { v.setUint32(i, i, true); t += v.getUint16(i); } return t; }),
  "resize a buffer": sized((n) => { const b = new ArrayBuffer(0, { maxByteLength: n }); for (let i = 1; i <= n; i++) b.resize(i); return b.byteLength; }),
  "resize under dead views": sized((n) => { const b = new ArrayBuffer(8, { maxByteLength: 16 }); let t = 0; for (let i = 0; i < n; i++) { t += new Uint8Array(b).length; b.resize(8 + (i & 7)); } return t; }),
  "slice and transfer a buffer": whole((n) => new ArrayBuffer(n), (b) => b.slice(1).transfer().byteLength),
  Atomics: whole(() => new Int32Array(4), (a, n) => { Atomics.store(a, 0, 0); for (let i = 0; i < n; i++) Atomics.add(a, 0, 1); return a[0]; }),
});
