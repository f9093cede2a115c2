// Makes programs from seeds. They are meant to mislead the optimiser: types, shapes and built-ins change in hot loops.

import { CORE, LEAVES, THEMES } from "./grammar.mjs";

/** So many programs share a file, and so a build. More would not all fit the compiler's budget for variants. */
export const BATCH = 5;

/** The compiler cannot see through `hide`, so it knows nothing of what comes out, and does not inline `note`. */
const PRELUDE = `const { is } = Object, { stringify } = JSON;
const hide = Reflect.get.bind(null, new Proxy({}, { get: (target, key, value) => value }), 0);
const small = (value) => typeof value === "string" && value.length > 60 ? "long" : value;
const logger = hide((seed, left) => (value) => {
  if (left-- > 0) console.log(seed, is(value, -0) ? "-0" : typeof value === "object" ? typeof value : typeof value + stringify("" + value));
});`;

function program(seed, mayPatch) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const below = (bound) => ((state ^= state << 13), (state ^= state >>> 17), (state ^= state << 5), (state >>> 8) % bound);
  const pick = (choices) => choices[below(choices.length)];
  const several = (count, make) => Array.from({ length: count }, make);

  const rules = { ...LEAVES, ...CORE, declare: ["var", "let"] };
  const themes = several(1 + below(3), () => pick(THEMES)).flatMap((theme) => [theme.needs ?? [], theme].flat());
  for (const { needs, ...theme } of new Set(themes)) {
    for (const [name, more] of Object.entries(theme)) rules[name] = [...(rules[name] ?? []), ...more];
  }
  if (!mayPatch) rules.patch = rules.upset;
  // Some programs are mostly plain, so that their variants run for long before a check fails.
  const oddness = pick([0, 0, 1, 3, 10]);
  if (oddness === 0) rules.constant = rules.digit;

  const expand = (template, depth) => template.replace(/\$([a-zA-Z]+)/g, (_, name) => {
    if ((name === "number" || name === "constant") && below(100) < oddness) name = "odd";
    const choices = (depth <= 0 && LEAVES[name]) || (depth < -2 ? rules[name].slice(0, 1) : rules[name]);
    const code = expand(pick(choices), name in LEAVES ? depth - 1 - below(2) : depth - (depth <= 0));
    return name === "statement" ? `\n${code}\n` : code;
  });

  const setup = expand(rules.setup.join("\n"), 2);
  const functions = several(1 + below(2), (_, number) => {
    const body = several(2 + below(3), () => "$statement").join("");
    const loop = number === 0 && below(4) === 0 ? body : `for (; i < ${3 + below(10)}; i++) {${body}}`;
    const code = `function f${number}(a, b) {\nlet c = $constant, i = 0;\nif (--fuel < 0) return 0;\n${loop}\nnote(a); note(b); note(c);\n`;
    const expanded = expand(code, 4) + expand("return small($number);\n}", 2);
    rules.number = [...rules.number, ...several(3, () => `f${number}($number, $int)`)];
    return expanded;
  });
  const last = `f${functions.length - 1}`;
  const guarded = (code) => `try { ${code} } catch (error) { note(error?.name ?? error); }`;
  const call = () => guarded(`note(${pick([last, last, last, `hide(${last})`])}(${pick(["round", "$constant", "hide(round)"])}, $constant));`);
  const report = rules.report.map((line) => (line.startsWith("let") ? line : guarded(line)));
  return `var note = logger(${seed}, 400), total = 0, fuel = 60, boxed = { valueOf() { return ++total; } };
${setup}
${functions.join("\n")}
for (let round = 0; round < 3; round++) {
${expand(several(1 + below(2), call).join("\n"), 1)}
}
note = logger(${seed}, 100);
${report.join("\n")}
note(total);`.replace(/\n\s*\n/g, "\n");
}

/** The programs of `BATCH` seeds from `first` on. The last has the top level to itself, and may patch built-ins. */
export function generate(first) {
  const strict = (seed) => (seed % 3 ? "" : '"use strict";\n');
  const last = first + BATCH - 1;
  const others = Array.from({ length: BATCH - 1 }, (_, index) => first + index);
  const wrapped = others.map((seed) => `(function () {\n${strict(seed)}${program(seed, false)}\n})();\n`);
  return `${strict(last)}${PRELUDE}\n${wrapped.join("")}${program(last, true)}\n`;
}
