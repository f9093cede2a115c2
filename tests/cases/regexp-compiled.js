// Optimised, these patterns are compiled with the program; generic, they are interpreted.
const show = (...values) => console.log(JSON.stringify(values));

// More choices than the compiled matcher has room for.
show(/^(?:(a)|a|b)*c/.exec("ab".repeat(40000) + "ac")[1], /(?:a|ab)*c/y.test("a".repeat(70000)));
// Backreferences, and the cases that only the interpreter knows.
for (const text of ["abAB", "abab", "abac", "éÉ", "λΛ", "@`"]) show(/^(.+)\1$/i.test(text), /^(.+)\1$/.test(text));
// Lookarounds keep or forget their groups.
show(/(?=(a+))a*b\1/.exec("baaabac"), /(.*?)a(?!(a+)b\2c)\2(.*)/.exec("baaabaac"), /(?<=(\d+)(\d+))$/.exec("1053"));
// Each round of a loop starts with its groups unset, and an empty round ends it.
show(/(z)((a+)?(b+)?(c))*/.exec("zaacbbbcac"), /(a*)*/.exec("b"), /(?:a|(b)){2,3}?c/.exec("abac"), /(?:ab+?|1+)+?ab??/.exec("x aba"));
// Both widths of subject, with classes that reach beyond Latin-1.
for (const text of ["one\ttwo\nthree", "één\u3000λ\u2028世界"]) show(text.split(/\s/), text.match(/^.+$/gm), text.match(/[^\sa-m]+/gi));
show("2027-01".match(/(?<year>\d+)-(?<month>\d\d)/d).indices.groups, RegExp.$2, RegExp.lastMatch);
// A first character that is sought eight at a time.
for (let gap = 0; gap < 18; gap += 3) show((" \x80".repeat(gap) + "<!;").search(/[;<]/), "x".repeat(gap).search(/\0/));
// Patterns that are pieced together, and one source under several flags.
const word = "[a-z]+";
for (const pattern of [new RegExp(`(${word})=`), RegExp(word + /\d/.source, "i"), /[a-z]+\d/y, /[a-z]+\d/g]) {
  show(pattern.exec("Ab1 c=2"), pattern.lastIndex);
}
// Without a Unicode flag, an escaped pair is two code units and `\u{}` is no escape.
show(/[\ud83d\ude00-\ude10]/.test("\ude05"), /[\ud800-\udbff\udc00-\udfff]/.test("-"), /^[\u{61}]+$/.test("u{61}"), /^\u{2}$/.test("uu"));
// Long heads and tails are shared when replacing.
const long = "-".repeat(130);
for (const text of ["a1b2", `${long}1b`, `a1${long}`, `${long}1${long}2${long}`]) {
  const results = [text.replace(/\d/, "[$`|$']"), text.replace(/(x)?(\d)/g, "$2$1$2$3"), text.replace(/\d*/g, "")];
  show(results.map((result) => result.replaceAll(long, "~")));
}
