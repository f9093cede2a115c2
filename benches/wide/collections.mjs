import { each, family, floats, integers, list, sized, whole, words } from "./harness/index.mjs";

const objects = (n) => list(n, (id) => ({ id }));
const mapOf = (n) => new Map(words(n).map((key, i) => [key, i]));
const twoSets = (n) => [new Set(integers(n)), new Set(integers(2 * n).slice(n / 2))];
const fillAndRead = (make) => whole(make, (keys) => { const m = new Map(); let t = 0; for (const key of keys) m.set(key, 1); for (const key of keys) t += m.get(key); return t; });

family("collections", {
  "Map of integers": fillAndRead(integers),
  "Map of floats": fillAndRead(floats),
  "Map of strings": fillAndRead(words),
  "Map of objects": fillAndRead(objects),
  "Map of BigInts": fillAndRead((n) => list(n, (i) => BigInt(i) << 64n)),
  "Map of keys that may collide": fillAndRead((n) => list(n, (i) => i * 2 ** 32)),
  "Map as a queue": whole(mapOf, (m, n) => { for (let i = 0; i < n; i++) { const key = m.keys().next().value; m.delete(key); m.set(key, i); } return m.size; }),
  "iterate a Map": whole(mapOf, (m) => { let t = 0; for (const [key, value] of m) t += key.length + value; return t; }),
  "Map forEach": whole(mapOf, (m) => { let t = 0; m.forEach((value) => (t += value)); return t; }),
  "copy a Map": whole(mapOf, (m) => new Map(m).size),
  "small Maps": each(integers, (x) => new Map().set(x, 1).size),
  "Map.groupBy": whole(integers, (a) => Map.groupBy(a, (x) => x % 7).size),
  "Set add and delete": whole(integers, (keys) => { const s = new Set(); for (const key of keys) s.add(key); for (const key of keys) s.delete(key); return s.size; }),
  "Set and clear": sized((n) => { const s = new Set(); for (let i = 0; i < n; i++) { s.add(i); s.clear(); } return s.size; }),
  "remove duplicates": whole(words, (a) => [...new Set(a)].length),
  "Set algebra": whole(twoSets, ([a, b]) => a.union(b).size + a.intersection(b).size + a.difference(b).size + a.isSubsetOf(b)),
  WeakMap: whole(objects, (keys) => { const m = new WeakMap(); let t = 0; for (const key of keys) m.set(key, 1); for (const key of keys) t += m.get(key); return t; }),
  "WeakSet of garbage": sized((n) => { const s = new WeakSet(); let t = 0; for (let i = 0; i < n; i++) { const o = {}; t += s.add(o).has(o); } return t; }),
  "iterator helpers": whole(integers, (a) => a.values().map((x) => x + 1).filter((x) => x & 1).drop(1).toArray().length),
  "iterator reduce": whole(integers, (a) => Iterator.from(a).flatMap((x) => [x]).reduce((t, x) => t + x, 0)),
});
