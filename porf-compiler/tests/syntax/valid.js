//// script
#!/usr/bin/env porf
var package, yield, await, let, static; l\u0065t => 010 + "\01";
//// script
function f(a, a) {} { function g() {} function g() {} } if (a) function h() {} l: function i() {}
//// script
try {} catch (e) { var e; for (var e of []); }
//// script
f() = 1; f() += 1; f()++; for (f() in a); for (f() of a);
//// script
function f() { for (var a = 0 in b, c); }
//// script
l: for (using a = b, c = d; e; f) continue l;
//// script
async function f() { for (await using a = b;;); for (using of of); for (using;;); }
//// script
async(a,); a = () => {}
/b/.test(c); a = () => {}
+1
//// module
await
a; b.await
c; export { d as "a name" }; var d;
//// script
"use strict".length; with (a);
//// script
class A extends B { get #a() {} set #a(b) {} static async *#c() { #a in this } constructor() { () => super() } }
//// script
({ __proto__: a, __proto__: b } = { __proto__: c, ["__proto__"]: d, __proto__() {} });
//// script
tag`\01 \u{`; /(?<𝑓>a)\k<𝑓>/; /[\p{L}--a]/v;
//// script
a <!-- comment
--> comment
//// script
function* g() { yield let }
