const log = console.log;
log(1, -0, 1e21, NaN, 10n, "text", true, null, undefined, Symbol("s"));
log(["a'b", 'a\'"b', "a'\"`", "\n\t\x00\x7f\\", "\ud800", "é😀"]);
log({}, [], { a: { b: { c: { d: 1 } } } }, [[[[1]]]], { a: { b: { c: {} } } });
log({ "a-b": 1, _c: 2, 3: 4, $: 5, [Symbol("k")]: 6, ["__proto__"]: 7 });
log({ get a() { throw 1; }, set b(_) {}, get c() {}, set c(_) {} });
log([1, , , 4, ,], new Array(5), Object.assign([1], { extra: true }), Object.assign([], { 4e9: 1 }));

class Point { x = 1; }
class Pixel extends Point { static depth = 8; get [Symbol.toStringTag]() { return "rgb"; } }
log(new Point(), new Pixel(), Point, Pixel, class {}, new (class Items extends Array {})(2).fill(0));
log(function named() {}, () => {}, async function a() {}, function* g() {}, Object.assign(function f() {}, { p: 1 }));
log(Object.create(null), Object.assign(Object.create(null), { a: 1 }), Math, (function* () {})());
log((function () { return arguments; })(1, 2), new Proxy({ a: 1 }, {}));
log(new Number(1), new String("ab"), Object(1n), new Date(0), new Date(NaN), /a\/b/gi);
log(new Map([["k", { v: 1 }]]), new Set([1, "a"]), new Map(), new WeakSet());
log(new Uint8Array(3), new BigInt64Array(1), new Float32Array(0), new Uint8Array([1, 255]).buffer);
const rejected = Promise.reject(2);
rejected.catch(() => {});
log(Promise.resolve([1]), new Promise(() => {}), rejected);

Error.stackTraceLimit = 0;
class ParseError extends Error {}
log([new TypeError("bad"), Object.assign(new ParseError("x"), { line: 2 }), new Error("a", { cause: 1 })]);

const cycle = { list: [] };
cycle.list.push(cycle, cycle.list);
log(cycle);

const count = (length, item) => Array.from({ length }, (_, index) => item(index));
log(count(7, (i) => i));
log(count(120, (i) => i * i));
log(count(26, (i) => "x".repeat(i % 5)));
log(count(8, (i) => ({ id: i, name: "item " + i })));
log({ first: "a".repeat(30), second: "b".repeat(30), third: { inner: count(10, (i) => i / 4) } });
log({ text: "a line that goes on for a while\n".repeat(3) });
log({ exact: "x".repeat(58) }, { exact: "x".repeat(59) });

log("%s|%d|%i|%f|%O|%c|%%|%x|%s", "s", "0x10", "-4.9px", "1.5e1x", { a: 1 }, "color: red");
log("%s %s %s %d", { a: { b: 1 } }, { toString: () => "own" }, -0, 2n, "rest", ["rest"]);
log("100%%");
log();

console.group("group");
log("two\nlines", { a: 1 });
console.groupEnd();
console.count(), console.count(), console.count("other"), console.countReset(), console.count();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.table([{ a: 1, b: "text" }, { a: [2], c: null }, 3]);
console.table(new Map([["k", 1]]));
