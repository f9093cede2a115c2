// Makes a program from a seed. It is meant to mislead the optimiser: types, shapes and built-ins change in hot loops.
// Each statement is one line and stands alone, so that the reducer can drop any of them.

const EDGES = ["0", "-0", "1", "-1", "2", "3", "7", "31", "32", "255", "0.5", "-1.5", "2147483647", "-2147483648",
  "4294967295", "9007199254740991", "1e21", "NaN", "Infinity"];
const ODD = ["undefined", "null", "true", "'3'", "'ab'", "''", "[2]", "boxed", "'é€'"];
const OPERATORS = ["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", "===", "!==",
  "==", "&&", "||", "??"];
const MATHS = ["floor(#)", "ceil(#)", "round(#)", "trunc(#)", "abs(#)", "sqrt(#)", "sign(#)", "fround(#)", "clz32(#)",
  "min(#, #)", "max(#, #)", "imul(#, #)"];
const TYPED = ["Uint8", "Int8", "Uint8Clamped", "Uint16", "Int32", "Uint32", "Float32", "Float64"];
const FIELDS = ["x", "y", "count"];
const UPSETS = [
  "Math.floor = (x) => x + 1", "Math.max = Math.min", "Array.prototype[3] = 9", "Array.prototype.push = () => 5",
  "String.prototype.charCodeAt = () => 2.5", "Object.prototype.count = 4", "Point.prototype.size = () => 'size'",
  "Object.defineProperty(Point.prototype, 'y', { get() { return 8; }, set(v) { total++; }, configurable: true })",
  "Object.setPrototypeOf(point, Labelled.prototype)", "Object.freeze(point)", "Object.freeze(list)", "delete point.x",
  "delete list[1]", "list.length = 2", "point.extra = 1", "record.x = 'x'", "delete record.y", "list[40] = 1",
  "Object.defineProperty(record, 'x', { get: () => total++ })", "text = 'ŝ' + text", "point = new Labelled(1, 2)",
  "record = { y: 1, x: 2 }", "numbers = [1, 2, 3]", "list = new Int16Array(6)", "text = new String('abc')",
];

const PRELUDE = `var total = 0, hidden = new Map(), notes = 0, log = "";
function hide(value) { hidden.set(0, value); return hidden.get(0); }
function show(value) { return Object.is(value, -0) ? "-0" : typeof value + String(value).slice(0, 40); }
function note(value) { if (notes++ < 300) log += show(value) + "\\n"; return value; }
function small(value) { return typeof value === "string" ? value.slice(0, 30) : value; }
var boxed = { valueOf() { return ++total; } }, text = "the quick brown fox";`;

export function generate(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const below = (bound) => ((state ^= state << 13), (state ^= state >>> 17), (state ^= state << 5), (state >>> 0) % bound);
  const pick = (choices) => choices[below(choices.length)];
  const lines = (count, line) => Array.from({ length: count }, line).join("\n");
  // Some programs are mostly plain, so that their variants run for long before a check fails.
  const oddness = pick([0, 1, 3, 10]);
  const constant = () => (below(40) < oddness ? pick(ODD) : below(10) < 1 + oddness ? pick(EDGES) : String(below(9)));
  const perhapsHidden = (code) => (below(4) ? code : `hide(${code})`);

  const index = (scope) => pick(["i", "i & 3", "i % 5", "i + 1", "i - 1", "1", `${expression(scope, 1)} & 7`]);
  const place = (scope) => pick([
    () => pick(scope.locals),
    () => pick(scope.locals),
    () => pick(scope.locals),
    () => `${pick(scope.objects)}.${pick(FIELDS)}`,
    () => `${pick(scope.objects)}[${pick(["'x'", "i & 1 ? 'y' : 'count'"])}]`,
    () => `${pick(["list", "numbers"])}[${index(scope)}]`,
  ])();

  function expression(scope, depth) {
    const inner = () => expression(scope, depth - 1);
    if (depth <= 0) return pick([constant, () => "i", () => pick(scope.locals), () => pick(scope.locals)])();
    return pick([
      () => `(${inner()} ${pick(OPERATORS)} ${inner()})`,
      () => `(${inner()} ${pick(OPERATORS)} ${inner()})`,
      () => `(${inner()} ${pick(OPERATORS)} ${constant()})`,
      () => `(${pick(["-", "+", "~", "!"])} ${inner()})`,
      () => `(${inner()} ? ${inner()} : ${inner()})`,
      () => `Math.${pick(MATHS).replaceAll("#", inner)}`,
      () => place(scope),
      () => place(scope),
      () => pick([`text.charCodeAt(${index(scope)})`, "text.length", "list.length", `text[${index(scope)}]`]),
      () => pick(["point.size()", "hide(point).size()", `new Point(${inner()}, i).size()`, `typeof ${inner()} === "number"`]),
      () => perhapsHidden(inner()),
      () => (scope.callees.length ? `${pick(scope.callees)}(${inner()}, ${inner()}, ${pick(scope.objects)})` : inner()),
    ])();
  }

  function statement(scope, depth) {
    const value = () => expression(scope, 1 + below(3));
    const inner = () => statement(scope, depth - 1);
    const simple = [
      () => `${place(scope)} = small(${value()});`,
      () => `${pick(scope.locals)} = small(${value()});`,
      () => `${place(scope)} ${pick(["-=", "*=", "|=", "^=", ">>>=", "%="])} ${value()};`,
      () => `${place(scope)}${pick(["++", "--"])};`,
      () => `note(${value()});`,
      () => `[a, b] = [small(${value()}), a];`,
      () => `if (list.length < 12) list.push?.(small(${value()})); else note(list.pop?.());`,
    ];
    if (depth <= 0) return pick(simple)();
    return pick([
      ...simple,
      () => `if (${value()}) { ${inner()} } else { ${inner()} }`,
      () => `if (i === ${below(12)} && ++total > ${below(30)}) { ${below(4) < oddness ? pick(UPSETS) : inner()} }`,
      () => `try { if (${value()}) throw ${value()}; ${inner()} } catch (error) { note(error?.name ?? error); ${inner()} }`,
      () => `try { ${inner()} if (${value()}) continue; } finally { ${inner()} }`,
      () => `for (let i = ${below(3)}; i < ${pick(["4", "9", "Math.min(list.length, 9)"])}; i++) { ${inner()} ${inner()} }`,
      () => `{ let left = 6; for (const item of ${pick(["list", "numbers"])}) { a = item; ${inner()} if (!left--) break; } }`,
      () => `switch (${value()}) { case 0: ${inner()} case 2: ${inner()} break; case 'ab': break; default: ${inner()} }`,
      () => `note([1, 2, 3].map((i) => small(${value()})));`,
    ])();
  }

  const functions = Array.from({ length: 1 + below(3) }, (_, number) => {
    const scope = { locals: ["a", "b", "c"], objects: ["point", "record", "given"], callees: number ? [`f${number - 1}`] : [] };
    const rounds = number === 0 && below(2) ? 0 : 3 + below(10);
    const body = lines(rounds ? 2 + below(5) : 0, () => statement(scope, 2));
    const loop = rounds ? `for (i = 0; i < ${rounds}; i++) {\n${body}\n}` : "";
    return `function f${number}(a, b, given) {\nlet c = ${constant()}, i = 0;\n${loop}\nreturn small(${expression(scope, 2)});\n}`;
  });
  const last = `f${functions.length - 1}`;
  const call = () => `${perhapsHidden(last)}(${perhapsHidden(pick(["round", constant()]))}, ${constant()}, ${pick(["point", "hide(record)"])})`;
  return `${below(2) ? '"use strict";' : ""}
${PRELUDE}
class Point { constructor(x, y) { this.x = x; this.y = y; this.count = 0; } size() { return this.x - this.y + this.count++; } }
class Labelled extends Point { constructor(x, y) { super(x, y); this.label = "l"; } }
var point = new Point(${constant()}, ${constant()}), record = ${perhapsHidden(`{ x: ${constant()}, y: 2, count: 0 }`)};
var list = ${perhapsHidden(`[${Array.from({ length: 3 + below(12) }, constant)}]`)};
var numbers = ${perhapsHidden(`new ${pick(TYPED)}Array(${4 + below(12)})`)};
${functions.join("\n")}
for (let round = 0; round < 3; round++) {
${lines(2, () => `try { console.log(show(${call()})); } catch (error) { console.log("threw", error?.name ?? show(error)); }`)}
}
console.log(log);
for (let i = 0; i < 12; i++) console.log(show(list[i]), show(numbers[i]));
console.log(total, show(point.x), show(point.y), show(point.count), show(record.y), show(record.count));
`;
}
