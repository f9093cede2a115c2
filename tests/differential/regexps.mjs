// Compares compiled regular expressions with the runtime's interpreter, and both with Node, on random patterns.
// Usage: node regexps.mjs PORF FIRST_SEED COUNT
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Few enough for the compiler's budget to hold them all, for both widths of subject. */
const PATTERNS = 40;
const ATOMS = String.raw`a b a b ab aba abab B . [ab] [^a] [a-b\s] \w \W \s \S \d \x61 é λ [λ-ω] [^λ] \n 1 😀`.split(" ");
const ASSERTIONS = String.raw`^ $ \b \B \1 \2`.split(" ");
const GROUPS = "( ( ( (?: (?: (?= (?! (?<= (?<!".split(" ");
const QUANTIFIERS = ",,,,,,*,*,+,+,?,*?,+?,??,{2},{1,2},{2,},{0,2}?,{1,3}?,{0}".split(",");
const FLAGS = ",,,,i,m,s,u,iu,y,im".split(",");
const LETTERS = [..."aaaaabbbbB1 \néÉ"];

function program(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (bound) => ((state = Math.imul(state, 1103515245) + 12345) >>> 12) % bound;
  const pick = (choices) => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).join("");
  const term = (depth) => {
    if (depth === 0 || below(5) > 1) return below(7) ? pick(ATOMS) + pick(QUANTIFIERS) : pick(ASSERTIONS);
    if (below(8) === 0) return `(?:${Array.from({ length: 5 + below(2) }, () => term(0)).join("|")})${pick(QUANTIFIERS)}`;
    const opening = pick(GROUPS);
    return `${opening}${choice(depth - 1)})${/[=!]/.test(opening) ? "" : pick(QUANTIFIERS)}`;
  };
  const sequence = (depth) => (below(12) ? term(depth) : "") + some(2, () => term(depth));
  const choice = (depth) => sequence(depth) + some(below(3), () => "|" + sequence(depth));

  const literals = [];
  while (literals.length < PATTERNS) {
    try {
      const pattern = new RegExp(choice(1 + below(3)), pick(FLAGS) + "dg");
      if (pattern.source.length < 48) literals.push(String(pattern));
    } catch {}
  }
  const subjects = Array.from({ length: 60 }, (_, i) => some(4 + (i >> 2), () => pick(i % 3 ? LETTERS : [...LETTERS, ..."λΛω\u2028"])));
  return `
    const subjects = ${JSON.stringify(subjects)};
    const show = (pattern, subject) => JSON.stringify([...subject.matchAll(pattern)].map((match) => match.indices));
    for (const compiled of [${literals.join(", ")}]) {
      const interpreted = new RegExp(["(?:", compiled.source, ")"].join(""), compiled.flags);
      for (const subject of subjects) {
        console.log(String(compiled), JSON.stringify(subject), show(compiled, subject), show(interpreted, subject));
      }
    }`;
}

const [porf, first, count] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "porf-regexps-"));
const file = join(folder, "patterns.js");
const env = { ...process.env, PORF_CACHE_DIR: folder };
const run = (command, ...words) => execFileSync(command, [...words, file], { encoding: "utf8", maxBuffer: 1 << 28, env });
for (let seed = +first; seed < +first + +count && !process.exitCode; seed++) {
  writeFileSync(file, program(seed));
  const [expected, found] = [run(process.execPath), run(porf, "run")].map((output) => output.split("\n"));
  const line = expected.findIndex((text, index) => text !== found[index]);
  const matchers = new Set(run(porf, "run", "--emit", "c").match(/match(8|16)_\w+/g)).size;
  if (line >= 0) console.error(`seed ${seed}, in ${file}:\nNode: ${expected[line]}\nporf: ${found[line]}`);
  if (matchers < PATTERNS) console.error(`seed ${seed}: only ${matchers} matchers were compiled`);
  process.exitCode = +(line >= 0 || matchers < PATTERNS);
}
if (!process.exitCode) rmSync(folder, { recursive: true });
