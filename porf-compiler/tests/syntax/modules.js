//// module
export { a };
//~ 1:10 `a` is exported but not declared
//// module
export var a; export { a };
//~ 1:24 `a` is exported twice
//// module
export default 1; export default 2;
//~ 1:19 `default` is exported twice
//// module
import a from "a"; function a() {}
//~ 1:29 `a` is already declared
//// module
import "a" with { type: "json", type: "json" };
//~ 1:33 this import attribute is given twice
//// module
export { "a" };
//~ 1:10 a string literal cannot be used as an exported binding without `from`
//// module
export {} a
//~ 1:10 expected `;` or a new line
//// module
var await;
//~ 1:5 `await` is a reserved word here
//// module
<!-- comment
//~ 1:1 legacy comments cannot be used in module code
//// detect
with (a); export {};
//~ 1:1 strict code cannot use `with`
//// detect
await f(); with (a);
//~ 1:12 strict code cannot use `with`
//// script
import.meta;
//~ 1:1 'import.meta' cannot be used outside of module code
//// module
import a from "x" with import
//~ 1:19 expected `;`, found `with`
