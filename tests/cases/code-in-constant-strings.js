function attempt(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, error.name);
  }
}

var where = "global";
attempt("direct", () => { const where = "local"; return eval("where"); });
attempt("indirect", () => { const where = "local"; return (0, eval)("where"); });
attempt("alias", () => { const where = "local", run = eval; return run("where"); });
attempt("built text", () => { const a = "1 + "; let b = `${a}2`; b += " * 3"; return eval(b); });
attempt("not the real eval", () => { const eval = text => text.length; return eval("1 + 1"); });
attempt("not a string", () => eval(7));
attempt("syntax error", () => eval("1 +"));

attempt("declares a var", () => {
  const read = () => where, before = read();
  eval("var where = 'eval'");
  const during = read();
  delete where;
  return [before, during, read()].join();
});
attempt("strict keeps its var", () => { eval("'use strict'; var where = 1"); return where; });
attempt("clash", () => { let x; eval("var x"); });
attempt("in parameters", () => ((a = eval("var z = 5"), b = () => z) => { var z = 6; return b(); })());
attempt("global function", () => { (0, eval)("function madeLater() { return 8; }"); return madeLater(); });

attempt("completions", () => [
  eval("1; var a;"), eval("1; if (false) 2;"), eval("do { 3; break; } while (0)"),
  eval("try { 4 } finally { 5 }"), eval("a: try { 6 } finally { 7; break a; }"), eval("8; class A { static { 9 } }"),
].join());

attempt("this and super", () => {
  class Base { name() { return "base"; } }
  class Derived extends Base {
    #secret = 1;
    constructor() { eval("super()"); this.result = eval("super.name() + this.#secret + new.target.name"); }
  }
  return new Derived().result;
});

attempt("Function", () => new Function("a", "b = 2", "return a + b + where")(1));
attempt("its text", () => JSON.stringify(String(Function("a", "return a"))));
attempt("split body", () => Function("/*", "*/) {"));
attempt("subclass", () => { class F extends Function {} const f = new F("return 3"); return f instanceof F && f(); });
attempt("generator", () => [...(function* () {}).constructor("yield 1; yield 2")()].join());
attempt("global object", () => Function("return this")().where);
