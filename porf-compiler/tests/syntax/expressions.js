//// script
"use strict"; f() = 1;
//~ 1:15 this cannot be assigned to
//// script
f() &&= 1;
//~ 1:1 this cannot be assigned to
//// script
[f()] = a;
//~ 1:2 this cannot be assigned to
//// script
a?.b = 1;
//~ 1:1 this cannot be assigned to
//// script
({ a = 1 });
//~ 1:4 assignment property is invalid syntax
//// script
({ __proto__: a, "__proto__": b });
//~ 1:18 an object literal can set `__proto__` only once
//// script
({ g\u0065t a() {} });
//~ 1:13 did not expect `a`
//// script
(a,);
//~ 1:1 these parentheses cannot end in a comma
//// script
new import("a").b;
//~ 1:5 this needs parentheses after `new`
//// script
"use strict"; delete (a);
//~ 1:15 strict code cannot delete a variable
//// script
"use strict"; 010;
//~ 1:15 a number cannot start with 0 in strict code; octal is written `0o17`
//// script
`\01`;
//~ 1:2 legacy octal escape is not permitted in strict mode
//// script
"\u{1_0}";
//~ 1:1 this string has an invalid escape
//// script
\u0069f;
//~ 1:1 `if` is a reserved word
//// script
/(/;
//~ 1:1 invalid regular expression: Unbalanced parenthesis
//// script
/a/uv;
//~ 1:1 a regular expression cannot have both the `u` and the `v` flag
//// script
im\u0070ort("a");
//~ 1:1 a keyword cannot be written with escapes
