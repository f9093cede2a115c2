// From the start of the process to the first formula.
import katex from "katex";

console.log(katex.renderToString("x = \\frac{-b \\pm \\sqrt{b^2-4ac}}{2a}").length);
