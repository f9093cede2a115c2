import katex from "katex";
import { Marked } from "marked";

const maths = {
  name: "maths",
  level: "inline",
  start: (text) => text.indexOf("$"),
  tokenizer(text) {
    const match = /^(\$\$?)([^$]+)\1/.exec(text);
    return match && { type: "maths", raw: match[0], tex: match[2], displayMode: match[1] === "$$" };
  },
  // Browsers draw MathML themselves, so the page needs no style sheet or fonts.
  renderer: ({ tex, displayMode }) => katex.renderToString(tex, { displayMode, output: "mathml" }),
};

const marked = new Marked({ extensions: [maths] });

export function render(markdown) {
  return marked.parse(markdown);
}
