// Lengths and positions around those at which the runtime changes its method.
let hash = 0;
const note = (value) => {
  for (const character of String(value)) hash = (Math.imul(hash, 31) + character.codePointAt(0)) | 0;
};
const report = (name) => console.log(name, hash);

for (const alphabet of ["abcdefghijklmnopqrstuvwxyz\xff", "abcdefghijklmnopqrstuvwxyλ\xff"]) {
  for (let left = 0; left < 26; left += 3) {
    for (let right = 0; right < 19; right++) note(alphabet.slice(26 - left) + alphabet.slice(left, left + right));
  }
  const text = alphabet.slice(-3, -1).repeat(70);
  for (const at of [0, 15, 16, 31, 32, 33, 95, 96, 137, 140]) {
    const haystack = text.slice(0, at) + "y#z" + text.slice(at);
    note([haystack.indexOf("y#z"), haystack.indexOf("#"), haystack.indexOf("#z", at + 1), haystack.indexOf("y!z")]);
    note([haystack < text, haystack + "\ud800" > haystack, (haystack + "\ud800" + text).isWellFormed()]);
    note(JSON.parse(JSON.stringify(text.slice(0, at) + '\x1f\x80"\\ ' + text.slice(0, 9))));
  }
}
report("pieces");

let grown = "x".repeat(30);
const stages = [];
for (let i = 0; i < 120; i++) {
  grown = i % 40 === 39 ? grown + i : (i === 90 ? "λ" : i) + grown;
  note(grown[1]);
  if (i % 7 === 0) stages.push(grown, "fork" + grown);
  note(stages.at(-1)[2]);
}
for (let i = 0; i < 150; i++) {
  grown = i % 50 < 30 ? grown.slice(2) + (i % 10) + "-" : i + grown.slice(0, -1);
  note(grown.at(-2) + grown[0]);
  if (i % 11 === 0) stages.push(grown, grown.slice(9) + "fork");
  note(stages.at(-1)[2]);
}
stages.forEach(note);
report("prepending and sliding");

const keys = ["", "\0", "\0\0", "a", "a\0", "abcdefgh", "abcdefgi", "abcdefg", "\xff", "\xffb", "\u0100a", "λ", "\u0101", 10, 9];
note(keys.toSorted().join("|"));
note(keys.map((key) => "shared/" + key).reverse().sort().join("|"));
report("sorting");

for (const text of ["plain", "%", "a%2", "%41%2f%C3%A9", "%C0%80", "%ED%A0%80", "%F0%9F%98%80", "%F4%90%80%80", "%80", "%C3%41"]) {
  for (const decode of [decodeURI, decodeURIComponent]) {
    try {
      note(encodeURI(decode(text)) + escape(decode(text)));
    } catch (error) {
      note(error.name);
    }
  }
}
note("ßŉ世İΣας 𐐀\ud800".toUpperCase() + "ẞ世İ𐐀\ud800".toLowerCase() + "ΑΣ Σ".toLowerCase());
report("conversions");

const source = { a: 1, b: 2, c: 3 };
console.log(Object.assign({ set a(_) { delete source.b; source.c = 4; } }, source).c, Object.entries(source).join());

const counts = {};
const built = ["ke", "λke", "a long one, which is a rope: ke"].flatMap((start) => [start + "y", (start + "y").slice(1), start + "y"]);
const byText = new Map(built.map((key, index) => [key, index]));
for (const key of [...built, ...built]) counts[key] = (counts[key] ?? 0) + byText.get(key);
const large = Object.fromEntries(Array.from({ length: 140 }, (_, i) => ["k" + i, i]));
delete large.k5;
const { k7, ...rest } = { k139: 0, first: 1, ...large };
console.log(Object.values(counts).join(), k7, Object.keys(rest).length, Object.entries(rest).slice(0, 3).join());
