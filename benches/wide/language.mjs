import { each, family, integers, list, sized, whole } from "./harness/index.mjs";

class Shape {
  #size;
  static count = 0;
  constructor(size) { this.#size = size; }
  get size() { return this.#size; }
  set size(size) { this.#size = size; }
  #twice() { return 2 * this.#size; }
  area() { return this.#twice(); }
}
class Square extends Shape {
  sides = 4;
  constructor(size) { super(size); }
  area() { return super.area() + this.sides; }
}
class Failure extends Error {}
class Stack extends Array {}
function Old(x) { this.x = x; }
Old.prototype.valueOf = function () { return this.x; };

function add(a, b) { return a + b; }
function viaArguments() { let t = 0; for (let i = 0; i < arguments.length; i++) t += arguments[i]; return t; }
function forward() { return add.apply(this, arguments); }
const viaRest = (...items) => items.length;
const withDefaults = (a, b = 2, { c = 3 } = {}) => a + b + c;
const manyParameters = (a, b, c, d, e, f, g) => a + b + c + d + e + f + g;
const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
const tag = (strings, value) => strings.length + value;
const fail = (error) => { throw error; };
function* count(n) { for (let i = 0; i < n; i++) yield i; }
function* delegate(n) { yield* count(n); }
async function* countLater(n) { for (let i = 0; i < n; i++) yield i; }
const later = async (x) => x;
const countByHand = (n) => ({ [Symbol.iterator]() { let i = 0; return { next: () => ({ done: i >= n, value: i++ }) }; } });
const total = (items) => { let t = 0; for (const x of items) t += x; return t; };
const mixed = (n) => list(n, (i) => [i, "s", null, 0.5, {}, undefined][i % 6]);

family("language", {
  closures: each(integers, (x) => { const counter = () => ++x; counter(); return counter(); }),
  "closures in a loop": sized((n) => { const all = []; for (let i = 0; i < n; i++) all.push(() => i); return all[n - 1](); }),
  "call and apply": each(integers, (x) => add.call(null, x, 1) + add.apply(null, [x, 1])),
  bind: each(integers, (x) => add.bind(null, x)(1)),
  "call a bound function": each((n) => integers(n).map((x) => add.bind(null, x)), (f) => f(1)),
  arguments: each(integers, (x) => viaArguments(x, 1, 2) + forward(x, 1)),
  "rest and spread": each(integers, (x) => viaRest(x, ...[1, 2], 3)),
  defaults: each(integers, (x) => withDefaults(x) + manyParameters(x, 1, 2, 3, 4, 5, 6)),
  recursion: each(integers, (x) => depth(x & 15)),
  destructuring: each(integers, (x) => { let [a, b, ...c] = [x, 1, 2]; [a, b] = [b, a]; const { p, q: { r } } = { p: a, q: { r: b } }; return p + r + c.length; }),
  "tagged templates": each(integers, (x) => tag`a${x}b`),
  "classes and super": each(integers, (x) => new Square(x).area()),
  "accessors and private fields": each((n) => list(n, (i) => new Shape(i)), (s) => (s.size = s.size) + Shape.count),
  "define classes": each(integers, (x) => new (class { m() { return x; } })().m()),
  "methods in literals": each(integers, (x) => ({ x, get y() { return this.x; }, m() { return this.y; } }).m()),
  "subclass Array": sized((n) => { const s = new Stack(); for (let i = 0; i < n; i++) s.push(i); return s.map((x) => x).length; }),
  "instanceof and typeof": each(mixed, (x) => (x instanceof Shape) + (typeof x === "string")),
  coercion: each(integers, (x) => new Old(x) + 1 + (x == "1") + +("" + x)),
  "optional chains": each(mixed, (x) => x?.length ?? 0),
  "throw a value": each(integers, (x) => { try { return fail(x); } catch (caught) { return caught; } finally { Shape.count = 0; } }),
  "throw an Error": each(integers, () => { try { return fail(new Failure("no")); } catch (error) { return error.message.length; } }),
  "catch a TypeError": each(mixed, (x) => { try { return x.a.b; } catch { return 1; } }),
  "read a stack": each(integers, () => +(new Error("no").stack.length > 0)),
  generators: sized((n) => total(count(n))),
  "short generators": each(integers, () => total(count(2))),
  "yield*": sized((n) => total(delegate(n))),
  "iterators by hand": sized((n) => total(countByHand(n))),
  "labels and switch": whole(integers, (a) => { let t = 0; outer: for (const x of a) for (;;) switch (x & 3) { case 0: continue outer; case 1: t++; default: t++; continue outer; } return t; }),
  "global properties": sized((n) => { globalThis.shared = 0; for (let i = 0; i < n; i++) shared += 1; return shared; }),
  "linked list": sized((n) => { let head = null, t = 0; for (let i = 0; i < n; i++) head = { i, head }; for (; head; head = head.head) t += head.i; return t; }),
  await: sized(async (n) => { let t = 0; for (let i = 0; i < n; i++) t += await later(i); return t; }),
  "then chains": sized((n) => { let p = Promise.resolve(0); for (let i = 0; i < n; i++) p = p.then((x) => x + 1); return p; }),
  "Promise.all": whole(integers, async (a) => (await Promise.all(a.map(later))).length),
  "Promise.race and allSettled": whole(integers, async (a) => (await Promise.race(a)) + (await Promise.allSettled(a)).length),
  rejections: sized(async (n) => { let t = 0; for (let i = 0; i < n; i++) t += await new Promise((_, reject) => reject(1)).catch((x) => x).finally(() => {}); return t; }),
  "for await": sized(async (n) => { let t = 0; for await (const x of countLater(n)) t += x; return t; }),
});
