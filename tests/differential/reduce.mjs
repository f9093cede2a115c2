// Cuts a program down for as long as it stays interesting.

/** The spans of the lines that start at one depth of brackets and end at it, and the insides of brackets. */
function cuts(source) {
  const found = [], open = [{ line: 0 }];
  for (let at = 0; at < source.length; at++) {
    if ("([{".includes(source[at])) {
      open.push({ start: at + 1 });
    } else if (")]}".includes(source[at]) && open.length > 1) {
      found.push({ start: open.pop().start, end: at, by: source[at] === "}" ? "" : "1" });
    } else if (source[at] === "\n") {
      const inner = open.at(-1);
      if (inner.line !== undefined) found.push({ start: inner.line, end: at + 1, by: "" });
      inner.line = at + 1;
    }
  }
  return found.filter(({ start, end, by }) => end - start > by.length + 2).sort((a, b) => a.start - b.start || b.end - a.end);
}

export function reduce(source, isInteresting) {
  for (let before = Infinity; source.length < before * 0.9; ) {
    before = source.length;
    for (let index = 0, cut; (cut = cuts(source)[index]); ) {
      const smaller = source.slice(0, cut.start) + cut.by + source.slice(cut.end);
      if (isInteresting(smaller)) source = smaller;
      else index++;
    }
  }
  return source;
}
