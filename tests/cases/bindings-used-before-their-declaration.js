// Each use here is reached early by a route that a simple reading of the text would miss.
function attempt(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, error.name);
  }
}

attempt("through two hoisted functions", outer);
const late = 1;
function outer() { return inner(); }
function inner() { return late; }
attempt("afterwards", outer);

const viaArrow = () => afterArrow;
attempt("through an arrow", viaArrow);
let afterArrow = 2;

class Early { read() { return afterClass; } }
attempt("through a method", () => new Early().read());
const afterClass = 3;

attempt("static field", () => { class A { static x = (() => b)(); } let b; });
attempt("own heritage", () => { class A extends A {} });
attempt("own key", () => { class A { [A.name]() {} } });
attempt("own static field", () => { class A { static self = A; } return A.self === A; });
attempt("skipped case", () => { switch (1) { case 0: let x = 1; case 1: return x; } });
attempt("second iteration", () => {
  for (let i = 0; i < 2; i++) { if (i === 1) return x; let x = i; }
});
attempt("loop subject", () => { for (const x of [x]); });
attempt("later parameter", () => ((a = b, b) => a)());
attempt("earlier parameter", () => ((a, b = a) => b)(4));
attempt("pattern default", () => { let [a = b, b] = []; });
attempt("assignment", () => { x = 1; let x; });
attempt("constant before", () => { x = 1; const x = 0; });
attempt("constant after", () => { const x = 0; x = 1; });
attempt("typeof", () => { typeof x; let x; });
attempt("escaped from an abandoned block", () => {
  let escaped;
  block: { escaped = read; break block; let x = 1; function read() { return x; } }
  return escaped();
});
attempt("through the var of a block function", () => {
  { function read() { return x; } outside(); let x; }
  function outside() { return read(); }
});
attempt("through arguments", () => (function (f) { arguments[0](); let x; function f() { return x; } })(0));
attempt("through eval", () => { eval("x"); let x; });
attempt("through a function of eval", () => eval("f(); let x; function f() { return x; }"));
attempt("this", () => new (class extends Object { constructor() { (() => this)(); super(); } })());
