import { each, family, list, text, whole, wideText, words } from "./harness/index.mjs";

const dates = (n) => list(n, (i) => `${1900 + (i % 200)}-0${1 + (i % 9)}-1${i % 10}`);
const built = new RegExp(["([a-z]+)", "(\\d+)"].join(" "), "g");

family("regexps", {
  test: each(words, (w) => +/^k[a-m]\w*\d$/.test(w)),
  "exec with groups": each(dates, (d) => /^(\d{4})-(\d\d)-(\d\d)$/.exec(d)[2].length),
  "named groups": each(dates, (d) => d.match(/(?<year>\d+)-(?<month>\d+)/).groups.month.length),
  indices: each(dates, (d) => /-(\d+)/d.exec(d).indices[1][0]),
  "sticky tokens": whole(text, (s) => { const token = /\s+|[a-z]+|\d+|./iy; let t = 0; while (token.exec(s)) t++; return t; }),
  "global match": whole(text, (s) => s.match(/\w+/g).length),
  matchAll: whole(text, (s) => { let t = 0; for (const m of s.matchAll(/(\w)(\w*)/g)) t += m[2].length; return t; }),
  "search and miss": whole(text, (s) => s.search(/dolor \d{3}/)),
  "alternatives": whole(text, (s) => s.search(/\b(?:break|case|catch|const|default|delete|import|static|super)\b/)),
  "ignore case": whole(text, (s) => s.search(/LOREM IPSUMS/i)),
  "wide text": whole(wideText, (s) => s.match(/[^\s,.]+/g).length),
  "Unicode properties": whole(wideText, (s) => s.match(/\p{L}+/gu).length),
  lookaround: whole(text, (s) => s.replace(/(?<=\s)\w(?=\w)/g, "_").length),
  backreference: whole(text, (s) => s.search(/(\w)\1/)),
  "lazy loop": whole((n) => "<" + text(n) + ">", (s) => /<(.*?)>/.exec(s)[1].length),
  "repeated group": whole((n) => '"' + text(n, 'ab\\"') + '"', (s) => /"(?:[^"\\]|\\.)*"/.exec(s)[0].length),
  "replace with text": whole(text, (s) => s.replace(/[aeiou]/g, "*").length),
  "replace with groups": whole(text, (s) => s.replace(/(\w+) (\w+)/g, "$2 $1").length),
  "replace with a function": whole(text, (s) => s.replace(/[,.]/g, (c) => (c === "," ? "&comma;" : "&dot;")).length),
  "replace in words": each(words, (w) => w.replace(/[&<>"]/g, "_").length),
  "trim by replacing": each(words, (w) => w.replace(/^\s+|\s+$/g, "").length),
  split: whole(text, (s) => s.split(/[ ,.]+/).length),
  "built at run time": whole(text, (s) => s.replace(built, "$2").length),
  "construct the same": each(words, (w) => +new RegExp("^k\\d", "i").test(w)),
  "construct new ones": each(words, (w) => +new RegExp(`^${w}[a-z]*\\d?$`).test(w)),
  "source and flags": each(words, () => built.source.length + built.flags.length),
});
