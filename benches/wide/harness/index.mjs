// A case takes a size, sets up, and gives a function that does work in proportion to that size and returns a
// primitive, or a promise of one. A program prints a line for each case and size: the name, the size, the result and
// the nanoseconds, with tabs between. `benches/embedded/src/bin/wide.rs` does the same through `calls.mjs`.

export const SIZES = [8, 512, 32768];
const BATCH_MS = 2;
const BATCHES = 3;
/** A batch that takes this long is run once. Some peers are quadratic. */
const SLOW_MS = 200;

export const families = new Map();

/** Adds a family's cases, and times them unless Rust is to. */
export function family(title, cases) {
  families.set(title, cases);
  if (typeof TIMED_FROM_RUST === "undefined") report(cases).catch((error) => console.log(`failed: ${error}`));
}

async function report(cases) {
  for (const name of Object.keys(cases)) {
    for (const size of SIZES) {
      const work = cases[name](size);
      const first = work();
      const [result, batch] = [await first, first instanceof Promise ? timeAsync : time];
      let [count, best] = [1, Infinity];
      for (let batches = 0; batches < BATCHES; ) {
        const elapsed = await batch(work, count);
        if (elapsed < BATCH_MS && batches === 0) count *= 2;
        else [best, batches] = [Math.min(best, elapsed), batches + (elapsed > SLOW_MS ? BATCHES : 1)];
      }
      console.log(`${name}\t${size}\t${result}\t${(best * 1e6) / count}`);
    }
  }
}

let kept;

function time(work, count) {
  const start = performance.now();
  for (let i = 0; i < count; i++) kept = work();
  return performance.now() - start;
}

async function timeAsync(work, count) {
  const start = performance.now();
  for (let i = 0; i < count; i++) kept = await work();
  return performance.now() - start;
}

export const list = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const scramble = (i) => Math.imul(i + 1, 0x9e3779b1) >>> 8;
export const integers = (n) => list(n, scramble);
export const floats = (n) => list(n, (i) => scramble(i) / 977);
export const words = (n) => list(n, (i) => "k" + scramble(i).toString(36) + i);
/** Exactly `n` code units of a repeated piece. */
export const text = (n, piece = "Lorem ipsum, dolor 42 sit amet. ") => piece.repeat(n / piece.length + 1).slice(0, n);
export const wideText = (n) => text(n, "Ωμέγα και 世界, mixed 42 text. ");
export const record = (n) => Object.fromEntries(words(n).map((key, i) => [key, i]));

/** A case that adds up what `step` gives for each item. */
export const each = (make, step) => (n) => {
  const items = make(n);
  return () => {
    let total = 0;
    for (let i = 0; i < n; i++) total += step(items[i], i);
    return total;
  };
};

/** A case that does `step` to the whole input. */
export const whole = (make, step) => (n) => {
  const input = make(n);
  return () => step(input, n);
};

/** A case with no input but its size. */
export const sized = (step) => (n) => () => step(n);
