const show = (...values) => console.log(JSON.stringify(values));
const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };

show("abc".at(-1), "abc".at(3), "abc".charAt(-1), "a😀".codePointAt(1), "a😀".codePointAt(2), "abc".charCodeAt(9));
show("abcdef".slice(-3, -1), "abcdef".substring(4, 1), "abcdef".substr(-4, 2), " \ufeffa b\n".trim(), " a ".trimEnd());
show("ab".repeat(3), "λ".repeat(0), "5".padStart(6, "ab"), "5".padEnd(4, "λ"), "5".padEnd(4, ""));
show(attempt(() => "a".repeat(-1)), attempt(() => "ab".repeat(2 ** 30)), attempt(() => "".trim.call(null)));
show("Straße ÿµ".toUpperCase(), "ÀÉ×Þ".toLowerCase(), "ΟΔΟΣ ΣΑ".toLowerCase(), "İ\ud800a".toLowerCase(), "àé÷þ".toUpperCase());
show("e\u0301\ud800ﬁ".normalize(), "é".normalize("NFD").length, "ﬁ²".normalize("NFKC"), attempt(() => "".normalize("x")));
show("a\ud800b😀".toWellFormed(), "😀".isWellFormed(), [..."a😀\udc00"], String.fromCodePoint(97, 0x1f600));
show("a,b,,c".split(","), "a,b,c".split(",", 2), "abc".split(""), "".split(""), "".split(","), "a undefined".split());
show("aXbX".replace("X", "[$`|$&|$'|$$|$1]"), "abc".replaceAll("", "-"), "aaa".replaceAll("aa", (_, at) => at));
show("x".anchor('a"b'), "x".bold(), String.raw`a\n${1}b`);

const words = ["zebra", "Éclair", "eclair", "Zoo", "apple", "Apple", "éclair", "10", "9", "_x", "Øre", "ore", "straße", "strasse", ""];
show(words.sort((left, right) => left.localeCompare(right)), "e\u0301".localeCompare("é"));

// Comparing at every position would take hours here.
for (const unit of ["a", "λ"]) {
  const haystack = unit.repeat(1e6), half = unit.repeat(2e5), needle = half + "b" + half;
  show(haystack.indexOf(needle), haystack.lastIndexOf(needle));
  show((haystack + needle).indexOf(needle), (unit + needle + haystack).lastIndexOf(needle));
}
