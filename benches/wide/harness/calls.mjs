// What Rust needs to time the cases itself, with one call for each run.
import "../arrays.mjs";
import "../collections.mjs";
import "../data.mjs";
import "../language.mjs";
import "../numbers.mjs";
import "../objects.mjs";
import "../regexps.mjs";
import "../text.mjs";
import { SIZES, families } from "./index.mjs";

let work;

/** @returns {number[]} */
export function sizes() {
  return SIZES;
}

/** @param {string} family @returns {string[]} */
export function names(family) {
  return Object.keys(families.get(family));
}

/** Says whether the case is async. @param {string} family @param {string} name @param {number} size @returns {boolean} */
export function prepare(family, name, size) {
  work = families.get(family)[name](size);
  return work() instanceof Promise;
}

/** @returns {Promise<string>} */
export async function result() {
  return String(await work());
}

/** @returns {void} */
export function run() {
  work();
}

/** @returns {Promise<void>} */
export async function runAsync() {
  await work();
}
