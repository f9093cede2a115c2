//// script
function eval() { "use strict"; }
//~ 1:10 strict code cannot declare or assign `eval`
//// script
function f(a = 1) { "other"; "use strict"; }
//~ 1:12 a function with "use strict" can only have plain names as parameters
//// script
function f() { "\01"; "use strict"; }
//~ 1:16 strict code does not allow octal escapes, `\8` or `\9`
//// script
function* g(a = yield) {}
//~ 1:17 'yield' cannot be used as a parameter within generator
//// script
async (a = await) => {};
//~ 1:12 expected a name that is not reserved here, found `await`
//// script
function f() { for await (a of b); }
//~ 1:20 expected `(`, found `await`
//// script
new.target;
//~ 1:1 `new.target` is only allowed in functions
//// script
function f() { super.a; }
//~ 1:16 `super` is only allowed in methods and class bodies
//// script
return;
//~ 1:1 only a function can `return`
//// script
a: { continue a; }
//~ 1:6 `a` does not label a loop
//// script
a: for (;;) { () => { break a; }; }
//~ 1:23 no enclosing statement has the label `a`
//// script
a: a: ;
//~ 1:4 the label `a` is already in use
