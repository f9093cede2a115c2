// Doubles whose quick hashes are all the same, made by running the hash backwards, so that the table changes its hash.
const MASK = 2n ** 64n - 1n;
const FACTOR = 0x9e3779b97f4a7c15n;
let inverse = FACTOR;
for (let i = 0; i < 6; i++) inverse = (inverse * (2n - FACTOR * inverse)) & MASK;

const bits = new BigUint64Array(400).map((_, i) => {
  const mixed = (BigInt(i + 1) * inverse) & MASK;
  return mixed ^ (mixed >> 29n) ^ (mixed >> 58n);
});
const others = ["text", "wide Ā", 10n ** 30n, bits, Symbol.iterator, null];
const keys = [...others, ...new Float64Array(bits.buffer).filter((key) => key === key)];

const map = new Map();
const order = map.values();
keys.forEach((key, i) => map.set(key, i));
console.log(map.size === keys.length, keys.every((key, i) => map.get(key) === i && order.next().value === i));
console.log(map.get("Ātext".slice(1)), map.get(1000n ** 10n), keys.every((key) => map.delete(key)), map.size);
