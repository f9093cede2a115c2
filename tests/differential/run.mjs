// Compares porf with Node on generated programs: node run.mjs PORF FIRST_SEED COUNT
// A program on which they differ is cut down line by line, and kept in the current folder.

import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { generate } from "./generate.mjs";

const [porf, first, count] = process.argv.slice(2);
const MODES = [["--verify"], ["--no-optimise"]];

/** What the program prints, or nothing if it is no valid test. */
function expected(source) {
  let output = "";
  try {
    runInNewContext(source, { console: { log: (...parts) => (output += parts.join(" ") + "\n") } }, { timeout: 5000 });
    return output;
  } catch {
    return undefined;
  }
}

function differs(source, file, flags) {
  const wanted = expected(source);
  if (wanted === undefined) return false;
  writeFileSync(file, source);
  const { stdout, status } = spawnSync(porf, ["run", ...flags, file], { encoding: "utf8", timeout: 120_000 });
  return status !== 0 || stdout !== wanted;
}

function reduce(source, file, flags) {
  let lines = source.split("\n");
  for (let index = lines.length - 1; index >= 0; index--) {
    const fewer = lines.toSpliced(index, 1);
    if (differs(fewer.join("\n"), file, flags)) lines = fewer;
  }
  writeFileSync(file, lines.join("\n"));
}

let failures = 0;
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const [source, file] = [generate(seed), `seed-${seed}.js`];
  if (expected(source) === undefined) throw new Error(`Node cannot run the program of seed ${seed}:\n${source}`);
  const flags = MODES.find((flags) => differs(source, file, flags));
  if (flags) {
    reduce(source, file, flags);
    console.log(`${file} differs with ${flags}`);
    failures++;
  } else {
    rmSync(file);
  }
}
console.log(`${failures} of ${count} programs differ`);
process.exitCode = failures ? 1 : 0;
