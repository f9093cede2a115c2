// Compares porf with Node on generated programs: node run.mjs PORF FIRST_SEED COUNT [FLAGS...]
// Each file is built optimised and generic, and some with a profile too; or else with the FLAGS, among which OWN and
// WRONG stand for profiles. One that differs is cut down, and kept in the current folder.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { BATCH, generate } from "./generate.mjs";
import { reduce } from "./reduce.mjs";

const [porf, first, count, ...flags] = process.argv.slice(2);
const MODES = flags.length ? [flags] : [["--verify"], ["--no-optimise"]];
const PROFILED_MODES = flags.length ? [] : ["OWN", "WRONG"].map((profile) => ["--verify", "--profile", profile]);
const FILES_PER_PROFILED = 5;
/** Reducing takes a few hundred builds, and further files mostly show the same fault. */
const MAX_REDUCED = 3;
/** In milliseconds. A cut often makes a loop endless. */
const [PATIENCE, PATIENCE_WITH_CUTS] = [120_000, 2000];
/** The cache is emptied after so many files, since nothing in it is used again. */
const FILES_PER_CACHE = 20;

const cache = mkdtempSync(join(process.cwd(), "cache-"));
// What a reduced program leaves unhandled is no concern of this one.
process.on("unhandledRejection", () => {});

/** What the program prints. It throws if the program is no valid test. */
function expected(source, timeout) {
  let output = "";
  const console = { log: (...parts) => void (output += parts.join(" ") + "\n") };
  runInNewContext(source, { console }, { timeout, microtaskMode: "afterEvaluate" });
  return output;
}

/** A profile in which half of what was seen at each operation is from some earlier one. */
function garble(profile) {
  const earlier = [];
  let state = 1;
  const swap = (field) => {
    if (field === "") return field;
    earlier.push(field);
    state = Math.imul(state, 1103515245) + 12345;
    return state < 0 ? field : earlier[(state >>> 8) % earlier.length];
  };
  return profile.replace(/^([a-z]\d+ \S+ )(\S+)$/gm, (_, start, fields) => start + fields.split(";").map(swap).join(";"));
}

/** How porf's run differs from `wanted`, if it does. */
function difference(source, wanted, file, flags) {
  const check = (...words) => {
    const options = { encoding: "utf8", timeout: PATIENCE, env: { ...process.env, PORF_CACHE_DIR: cache } };
    const { stdout, stderr, status, signal } = spawnSync(porf, words, options);
    if (status !== 0) return `${words[0]} ends with ${signal ?? status}: ${stderr.trim().split("\n")[0].replace(/\d+/g, "N")}`;
    return stdout === wanted ? undefined : `${words[0]} prints something else`;
  };
  writeFileSync(file, source);
  const [kind, profile] = [flags.find((flag) => flag === "OWN" || flag === "WRONG"), `${file}.profile`];
  const fault = kind && check("train", file, profile);
  if (fault) return fault;
  if (kind === "WRONG") writeFileSync(profile, garble(readFileSync(profile, "utf8")));
  return check("run", ...flags.map((flag) => (flag === kind ? profile : flag)), file);
}

let failures = 0;
for (let seed = Number(first), files = 1; seed < Number(first) + Number(count); seed += BATCH, files++) {
  const [source, file] = [generate(seed), `seed-${seed}.js`];
  writeFileSync(file, source);
  const wanted = expected(source, PATIENCE);
  let fault;
  const modes = [...MODES, ...(files % FILES_PER_PROFILED === 0 ? PROFILED_MODES : [])];
  const flags = modes.find((flags) => (fault = difference(source, wanted, file, flags)));
  if (!flags) {
    [file, `${file}.profile`].forEach((path) => rmSync(path, { force: true }));
  } else {
    console.log(`${file} with ${flags.join(" ")}: ${fault}`);
    const hasFault = (smaller) => {
      try {
        return difference(smaller, expected(smaller, PATIENCE_WITH_CUTS), file, flags) === fault;
      } catch {
        return false;
      }
    };
    // The last try leaves its source and profile behind.
    if (++failures <= MAX_REDUCED) hasFault(reduce(source, hasFault));
  }
  if (files % FILES_PER_CACHE === 0) rmSync(join(cache, "porf-cache"), { recursive: true });
}
rmSync(cache, { recursive: true });
console.log(`${failures} files differ, of ${Math.ceil(count / BATCH)} with ${BATCH} programs each`);
process.exitCode = failures ? 1 : 0;
