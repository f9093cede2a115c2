const fib = (n: number): number => (n < 2 ? n : fib(n - 1) + fib(n - 2));
const vast = () => ({ length: 2 ** 53 - 1 });
const longText = (odd: string) => ["a".repeat(1e6), odd, "a"].join("");
const longTexts = () => new Array(2e5).fill(longText("b"));

let cleanups = 0;

const ways: Record<string, () => unknown> = {
  loop() {
    for (let x = 0.5; x > 0; ) x += 0.25;
  },
  recursion: () => fib(200),
  handlers() {
    for (;;) {
      try {
        for (;;);
      } catch {
      } finally {
        cleanups++;
      }
    }
  },
  async jobs() {
    for (;;) await 0;
  },
  generator() {
    return [...(function* () { for (;;); })()];
  },
  regex: () => /^(a+)+$/.test("a".repeat(80) + "b"),
  lookahead: () => /^(?:(?=a*$)a)*$/.test("a".repeat(1e6)),
  bigint() {
    for (const big = 7n ** 100000n; ; ) (big * big).toString();
  },
  wait: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1e9),
  sortTexts: () => longTexts().sort(),
  findText: () => longTexts().indexOf(longText("c")),
  includes: () => Array.prototype.includes.call(vast(), 1),
  copyWithin: () => Array.prototype.copyWithin.call(vast(), 0, 1),
  fill: () => Array.prototype.fill.call(new Proxy(vast(), { set: () => true }), 0),
  spread: () => Math.max(...Iterator.from({ next: () => ({}) }).filter(Boolean)),
  lastIndexOf: () => Array.prototype.lastIndexOf.call(vast(), 1),
  reverse: () => Array.prototype.reverse.call(vast()),
  shift: () => Array.prototype.shift.call(vast()),
  sort: () => Array.prototype.sort.call(vast()),
  join: () => Array.prototype.join.call(vast(), ""),
  forEach: () => Array.prototype.forEach.call(vast(), Number),
  raw: () => String.raw({ raw: new Proxy(vast(), { get: (it, key) => it[key] ?? "" }) }),
};

export const names = (): string[] => Object.keys(ways);
export const run = (name: string): void => void ways[name]();
export const cleanupCount = (): number => cleanups;
export const power = (exponent: bigint): number => (3n ** exponent).toString(16).length;
export const signalThenSpin = (signal: () => void): void => (signal(), run("loop"));

export async function spinLater(): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, 1));
  run("loop");
}
