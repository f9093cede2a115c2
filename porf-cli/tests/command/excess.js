// Each of these passes a limit that the manual states.
const MAX_STRING = 2 ** 29 - 24;
const attempts = [
  () => "a".repeat(MAX_STRING + 1),
  () => "".padEnd(MAX_STRING + 1),
  () => { for (let text = "a"; ; ) text += text; },
  () => new Array(2 ** 30).join("ab"),
  () => new Array(2 ** 32),
  () => new Array(2 ** 32 - 1).push(1),
  () => new Uint8Array(2 ** 31),
  () => new ArrayBuffer(2 ** 34 + 1),
  () => 1n << 2n ** 30n,
  () => ((...all) => all.length)(...new Array(2 ** 17 + 1)),
  () => (function descend() { return descend() + 1; })(),
  () => JSON.parse("[".repeat(1e6) + "]".repeat(1e6), (key, value) => value),
  () => { for (const kept = []; ; ) kept.push(new ArrayBuffer(2 ** 30)); },
];
for (const attempt of attempts) {
  try {
    attempt();
    console.log(`${attempt} passed`);
  } catch (error) {
    console.log(error.name);
  }
}
