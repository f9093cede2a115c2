//// script
function f() {
//~ 2:1 expected `}`, found the end of the text
//// script
f(a b);
//~ 1:5 expected `,`, found `b`
//// script
let a = 1 2;
//~ 1:11 did not expect `2`
//// script
a b
//~ 1:3 expected `;` or a new line, found `b`
//// script
f(1,
//~ 2:1 expression expected
//// script
"a
//~ 1:1 unterminated string constant
//// script
let a = @;
//~ 1:9 expression expected
//// script
for (using
//~ 2:1 expression expected
//// module
import "a" with
//~ 1:11 expected `;` or a new line
//~ 1:12 `with` is a reserved word
//// script
let a: number = 1;
//~ 1:6 did not expect `:`
//// script
let a = <b></b>;
//~ 1:9 expression expected
//~ 1:12 expression expected
//// script
try {}
//~ 2:1 did not expect the end of the text
