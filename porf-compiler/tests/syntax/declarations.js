//// script
let a; var a;
//~ 1:12 `a` is already declared
//// script
{ var a; } let a;
//~ 1:16 `a` is already declared
//// script
function f(a) { let a; }
//~ 1:21 `a` is already declared
//// script
"use strict"; { function f() {} function f() {} }
//~ 1:42 `f` is already declared
//// script
try {} catch ([e]) { var e; }
//~ 1:26 `e` is already declared
//// script
for (let a of b) { var a; }
//~ 1:24 `a` is already declared
//// script
switch (a) { case 1: let b; default: class b {} }
//~ 1:44 `b` is already declared
//// script
(a, a) => {};
//~ 1:5 `a` is already declared
//// script
let [let] = a;
//~ 1:5 only `var` can declare the name `let`
//// script
using a = b;
//~ 1:1 this declaration needs a block around it
//// script
{ using a = b; switch (a) { case 1: using c = d; } }
//~ 1:37 this declaration needs a block around it
//// script
while (a) function f() {}
//~ 1:11 this declaration needs a block around it
//// script
if (a) l: function f() {}
//~ 1:11 this declaration needs a block around it
//// script
if (a) let
[b] = c;
//~ 1:8 this declaration needs a block around it
//// script
for (let a = 0 in b);
//~ 1:20 expected `;`, found `)`
//// script
for (let a = b in c;;);
//~ 1:14 this needs parentheses here
//// script
for (;a b);
//~ 1:8 expected `;`
