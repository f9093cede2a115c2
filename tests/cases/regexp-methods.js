const show = (...values) => console.log(JSON.stringify(values));
const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };

const date = /(?<year>\d{4})-(?<\u{6d}onth>\d\d)(x)?/d.exec("on 2024-05");
show(date, date.index, date.groups, date.indices, date.indices.groups.year === date.indices[1]);
show(RegExp.$1, RegExp.$3, RegExp.lastMatch, RegExp.leftContext, RegExp.input);
show("a1b22".replace(/(?<n>\d+)/g, "<$<n>$01$2>"), "a1b2".replace(/\d/g, (digit, at) => digit * at), "😀é".replace(/(?:)/gu, "-"));
show("a, b;c".split(/([,;])\s*/), "abc".split(/(?:)/, 2), "".split(/x*/), "aXbx".match(/x/gi), "café".search(/é/));
show([..."a1 b2".matchAll(/([a-z])(\d)/g)].map((match) => [match.index, ...match]));
show(String(new RegExp("/[/]\n", "yg")), new RegExp("").source, /a/.compile("b", "i").test("B"));
show(attempt(() => new RegExp("(")), attempt(() => new RegExp("a", "gg")), attempt(() => "a".replaceAll(/a/, "")));
show(/[\p{L}--[a-z]]/v.exec("abÇ"), /(?<=\$)\d+/.exec("1 $23"), /(a)\2/y.exec("a\x02"), /λ*b/.exec("ab"));

// A search skips the characters that no match can start with.
for (const source of ["a?b|c", "(?=a)\\w", "(?:^|x)a", "(^a)?b", "\\x61{0,2}É", "(?<!a)(|c)b", "[^a]", "\\bb", "(a)?\\1b"]) {
  show(source, "ab cb xaé b".match(new RegExp(source, "gi")));
}

// A sticky or anchored pattern that fails must not search the rest, and a long subject must not be copied each time.
for (const word of ["word ", "café ", "λέξη "]) {
  const text = word.repeat(20000), digit = /(?=\d)./y, token = /\S+ /y;
  let tokens = 0;
  for (let at = 0; at < text.length; at = token.lastIndex, tokens++) {
    digit.lastIndex = token.lastIndex = at;
    if (digit.test(text) || /^\S+!/.test(text.slice(at)) || !token.test(text)) throw new Error("lost");
  }
  show(tokens);
}

class Logged extends RegExp {
  exec(subject) {
    calls.push(this.lastIndex);
    return super.exec(subject);
  }
}
const calls = [];
show("a-b".replace(new Logged("\\w", "g"), "$&$&"), "a-b".split(new Logged("-")), calls);

show(/[\W_]/i.test("sk"), /[^\W]+/iu.exec("-sKſ"), /[\u0080-\uffff]/i.test("sk"), /[\W-a]+/i.exec("s-Aλk"));
for (const length of [0, 15, 16, 17, 32, 33]) show(`<${"x".repeat(length)}>>`.match(/<(.*?)>|$/)[1].length, /x+?$/y.test("x".repeat(length)));
show("/* a */ b ".repeat(50000).replace(/\/\*[\s\S]*?\*\//g, "").length, attempt(() => new RegExp("\\b+")));

// Backtracking into an earlier round of an outer loop brings back the count of the inner one.
show(/^((\w+)+\.?){2}$/.exec("ab"), /(?:(a|)+b?){1,2}c/.exec("aab"), /(?:(\w{1,2}){1,2}){2}/.exec("aa"), /(?=(\w+?)*)+./.exec("a"));
show(/^(?:(?<x>a)|(?<x>b))\k<x>$/.test("b"), /(é)\1/i.test("éÉ"), /(k)\1/i.test("k\u212a"), /(k)\1/iu.test("k\u212a"));
show(/[a-z]/i.test("ſ\u212a"), /i/i.test("ı"), /[^µ]/i.test("μ"), /[\q{ab|a}]b/v.exec("ab"), /(?<=([\q{ab|b}]))c/v.exec("abc"));
show(new RegExp(`^(?:${Array.from({ length: 50000 }, (_, index) => "w" + index).join("|")})$`).test("w49999"));
show(/[\q{ab|}]a/v.exec("a"), /[\q{|\u{61}}--\q{}]b/v.exec("b"));
