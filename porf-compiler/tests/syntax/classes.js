//// script
class A { constructor() { super(); } }
//~ 1:27 `super()` is only allowed in the constructor of a class that extends another
//// script
class A { a = () => arguments; }
//~ 1:21 `arguments` is not allowed in a class field or a static block
//// script
class A { static { await; } }
//~ 1:20 expected a name that is not reserved here, found `await`
//// script
class A { get #a() {} static set #a(b) {} }
//~ 1:34 `#a` is already declared
//// script
class A { a() { this.#b; } }
//~ 1:22 `#b` is not declared in an enclosing class
//// script
class A { #a; b() { delete this?.#a; } }
//~ 1:21 a private member cannot be deleted
//// script
class A extends (a.#b) { #b; }
//~ 1:20 `#b` is not declared in an enclosing class
//// script
class A { static prototype() {} }
//~ 1:18 a static member cannot be named `prototype`
//// script
class let {}
//~ 1:7 did not expect `let`
