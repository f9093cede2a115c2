// Work that takes memory from Rust's allocator in every way that the runtime does.

let kept = [];
const wide = (length) => "€1".padEnd(length + 1, "7").slice(1);

/** Each is given a size, and holds on to what it makes. */
const APPETITES = {
  buffers(size) { for (let i = 0; i < size; i++) kept.push(new ArrayBuffer(i & 63)); },
  resizable(size) { for (let i = 0; i < size / 100; i++) kept.push(new ArrayBuffer(0, { maxByteLength: 9000 })); },
  names(size) { for (let i = 0; i < size; i++) kept.push({ ["name" + i]: i }); },
  jobs(size) { for (let i = 0; i < size; i++) queueMicrotask(Boolean); },
  reactions(size) {
    const { promise, resolve } = Promise.withResolvers();
    for (let i = 0; i < size; i++) promise.then(Boolean);
    resolve();
  },
  rejections(size) {
    try { for (let i = 0; i < size; i++) kept.push(Promise.reject(i)); } finally { for (const it of kept) it.catch(Boolean); }
  },
  timers(size) { for (let i = 0; i < size; i++) setTimeout(Boolean, 1e6); },
  weak(size) {
    const [map, registry] = [new WeakMap(), new FinalizationRegistry(Boolean)];
    for (let i = 0, key = kept; i < size; i++) { map.set(key, (key = {})); registry.register({}, i); }
    kept.push(map, registry);
  },
  matches(size) { "ab".repeat(size).replace(/(a)/g, "$1"); /^(?:a|b)*c/.test("ab".repeat(size)); },
  patterns(size) { for (let i = 0; i < size / 1000; i++) kept.push(new RegExp(`[\\p{L}${i}]+`, "u")), kept.at(-1).test("é\u{20000}"); },
  classes(size) { new RegExp(Array.from({ length: size / 300 }, (_, i) => `[\\p{L}${i}]`).join("|"), "u").test("1"); },
  emoji(size) { new RegExp("\\p{RGI_Emoji}?".repeat(size / 20000), "v").test("1"); },
  rope(size) { let text = "a".repeat(30); for (let i = 0; i < size; i++) text = "b".repeat(30) + i + text; text.at(9); },
  bigint(size) { kept.push(((1n << BigInt(size * 100)) + 1n).toString(16)); },
  text(size) { const text = wide(size * 5); kept.push(text.toUpperCase(), text.normalize("NFD"), text.localeCompare("1")); },
  number(size) { if (Number(wide(size * 20)) !== Infinity) throw new Error("wrong"); kept.push(new ArrayBuffer(size * 60)); },
};

/** @returns {string[]} */
export const appetites = () => Object.keys(APPETITES);

/** Eats ever more. When memory has run out it uses the built-ins that need a little, and throws the error again. */
export function eat(name) {
  try {
    for (let size = 1000; ; size *= 2) APPETITES[name](size);
  } catch (error) {
    (0.1).toFixed(100) + new Date(0).toISOString() + error.stack + 3n ** 200n;
    throw error;
  }
}

export function forget() {
  kept = [];
}

/** @returns {{ names: string[], table: Record<string, number>, handles: unknown[] }[]} */
export function results(count) {
  return new Array(count).fill({ names: ["a", wide(40)], table: { a: 1 }, handles: [kept] });
}

export function shout(size) {
  throw new Error(wide(size));
}

const links = new WeakMap();
let nodes = [], firstKey;

/** Makes a wide and deep graph, and a chain of weak entries in no order. */
export function build(count) {
  const keys = Array.from({ length: count }, (_, index) => ({ index }));
  for (let i = 0; i < count; i++) links.set(keys[(i * 7919) % count], keys[((i + 1) * 7919) % count]);
  firstKey = keys[0];
  nodes = keys.map((_, index) => ({ next: null, leaf: [index] }));
  nodes.forEach((node, index) => (node.next = nodes[(index * 31) % count]));
}

/** Points old cells at new ones among much garbage, then gives the sum of every index in the graph and the chain. */
export function churn(rounds) {
  for (let round = 0; round < rounds; round++) {
    for (const node of nodes) node.leaf = [node.leaf[0], { round }, new Array(20)];
  }
  let sum = 0, key = firstKey;
  for (const node of nodes) sum += node.leaf[0] + (key = links.get(key)).index;
  return sum;
}

/** Fills arrays in turn and empties them, each in one of several ways. */
export function drain(arrays, length) {
  const ways = [(it) => (it.length = 2), (it) => it.splice(2), (it) => it.splice(0, length - 2),
    (it) => { while (it.length > 2) it.shift(); }, (it) => { while (it.length > 2) Reflect.apply(it.pop, it, []); }];
  for (let i = 0; i < arrays; i++) {
    kept.push(new Array(length).fill(i));
    ways[i % ways.length](kept.at(-1));
  }
  return kept.flat().length;
}
