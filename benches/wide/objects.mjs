import { each, family, integers, list, record, sized, whole, words } from "./harness/index.mjs";

const points = (n) => list(n, (i) => ({ x: i, y: 2, z: 3, name: "p" }));
const shapes = (n) => list(n, (i) => ({ ["p" + (i % 20)]: 0, x: i }));
const traps = { get: (target, key) => target[key], set: (target, key, value) => ((target[key] = value), true) };

family("objects", {
  "add keys": whole(words, (keys) => { const o = {}; for (const key of keys) o[key] = 1; return o[keys[0]]; }),
  "read keys": whole((n) => [record(n), words(n)], ([o, keys]) => { let t = 0; for (const key of keys) t += o[key]; return t; }),
  "computed keys": sized((n) => { const o = {}; for (let i = 0; i < n; i++) o["id" + i] = i; return o.id3; }),
  "delete keys": whole(words, (keys) => { const o = {}; for (const key of keys) o[key] = 1; for (const key of keys) delete o[key]; return Object.keys(o).length; }),
  "add and delete in turn": whole((n) => [record(n), words(n)], ([o, keys]) => { for (const key of keys) { delete o[key]; o[key] = 1; } return o[keys[0]]; }),
  "delete from small objects": each(integers, (x) => { const o = { a: x, b: 2, c: 3 }; delete o.b; return o.c; }),
  "integer keys": whole(integers, (keys) => { const o = {}; for (const key of keys) o[key] = 1; return o[keys[0]]; }),
  "integer keys that may collide": sized((n) => { const o = {}; for (let i = 0; i < n; i++) o[i * 65536] = i; return o[65536]; }),
  "keys that may collide": whole((n) => list(n, (i) => i.toString(2).padStart(15, "0").replaceAll("0", "Aa").replaceAll("1", "BB")), (keys) => { const o = {}; for (const key of keys) o[key] = 1; return o[keys[0]]; }),
  "many shapes": each(shapes, (o) => o.x),
  "in and hasOwn": each(points, (o) => ("x" in o) + Object.hasOwn(o, "w") + o.hasOwnProperty("y")),
  "for-in": whole(record, (o) => { let t = 0; for (const key in o) t += o[key]; return t; }),
  "for-in on small objects": each(points, (o) => { let t = 0; for (const key in o) t += key.length; return t; }),
  "keys, values and entries": whole(record, (o) => Object.keys(o).length + Object.values(o).length + Object.entries(o).length),
  "keys of small objects": each(points, (o) => Object.keys(o).length),
  "entries of small objects": each(points, (o) => Object.entries(o).length + Object.values(o).length),
  fromEntries: whole((n) => Object.entries(record(n)), (entries) => Object.fromEntries(entries)[entries[1][0]]),
  assign: each(points, (o) => Object.assign({}, o, { w: 1 }).x),
  spread: each(points, (o) => ({ ...o, w: 1 }).x),
  "spread a large object": whole(record, (o) => ({ ...o, w: 1 }).w),
  rest: each(points, ({ x, ...others }) => x + others.y),
  create: each(points, (o) => Object.create(o).x + (Object.create(null).x ?? 0)),
  defineProperty: each(integers, (x) => Object.defineProperty({}, "a", { value: x, enumerable: false }).a),
  "define accessors": each(integers, (x) => Object.defineProperty({}, "a", { get: () => x }).a),
  getOwnPropertyDescriptor: each(points, (o) => Object.getOwnPropertyDescriptor(o, "x").value),
  getOwnPropertyNames: each(points, (o) => Object.getOwnPropertyNames(o).length + Object.getOwnPropertySymbols(o).length),
  freeze: each(integers, (x) => +Object.isFrozen(Object.freeze({ a: x, b: 2 }))),
  "freeze an array": whole(integers, (a) => Object.freeze(a.slice()).length),
  "read a frozen array": whole((n) => Object.freeze(integers(n)), (a, n) => { let t = 0; for (let i = 0; i < n; i++) t += a[i]; return t; }),
  "get and set prototypes": each(points, (o) => Object.getPrototypeOf(Object.setPrototypeOf({}, o)).x),
  "toString tags": each(points, (o) => Object.prototype.toString.call(o).length),
  groupBy: whole(integers, (a) => Object.keys(Object.groupBy(a, (x) => "g" + (x % 7))).length),
  symbols: each(words, (w) => { const s = Symbol(w); return { [s]: 1 }[s] + Symbol.for("shared").description.length; }),
  Reflect: each(points, (o) => Reflect.get(o, "x") + Reflect.has(o, "y") + Reflect.set(o, "z", 3) + Reflect.ownKeys(o).length),
  Proxy: each((n) => points(n).map((o) => new Proxy(o, traps)), (p) => (p.y = p.x)),
});
