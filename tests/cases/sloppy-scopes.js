var shared = 1;
function declared() {}
let lexical = 2;
var Math;
globalThis.shared++;
console.log(shared, "lexical" in globalThis, globalThis.declared === declared, delete globalThis.shared, Math.abs(-1));
created = 3;
console.log(globalThis.created, delete created, typeof created);

function mapped(a, b) {
  a = 10;
  arguments[1] = 20;
  return [arguments[0], b, arguments.length].join();
}
function repeated(a, a) {
  a = 5;
  return [...arguments].join();
}
function unmapped(a = 0, ...rest) {
  a = 10;
  rest[0] = 20;
  return [...arguments].join();
}
console.log(mapped(1, 2), mapped(1), repeated(1, 2), unmapped(1, 2));

function blocks(parameter) {
  const seen = [typeof inBlock];
  { function inBlock() {} function parameter() {} }
  { let hidden; { function hidden() {} } }
  if (true) function inBranch() {}
  try { throw 0; } catch (caught) { var caught = 1; }
  return [seen, typeof inBlock, typeof parameter, typeof hidden, typeof inBranch, caught].join();
}
console.log(blocks(1));

function withObject(object) {
  var value = "local";
  with (object) {
    value = (delete object.value, "written");
    return [method(), (() => value)(), typeof keys].join();
  }
}
console.log(withObject({ value: 0, keys: 1, method() { return "keys" in this; }, [Symbol.unscopables]: { keys: true } }));
console.log((function named() { named = 1; return typeof named; })());
console.log((function (x, read = () => x) { var x = 2; return [x, read()].join(); })(1));
