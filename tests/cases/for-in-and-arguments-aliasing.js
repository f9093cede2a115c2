// for-in skips what is deleted or shadowed, and a mapped arguments object lets go of its parameters one by one.
function keys(object, visit = () => {}) {
  const found = [];
  for (const key in object) {
    found.push(key);
    visit(object, key);
  }
  return found.join();
}

console.log(keys({ b: 1, 2: 1, a: 1, 1: 1 }), keys("ab"), keys([1, , 3]), keys(null), keys(new Uint8Array(2)));
console.log(keys({ a: 1, b: 1, c: 1 }, (object) => delete object.b));
console.log(keys({ a: 1, b: 1 }, (object, key) => (object[key + key] = 1)));
const shadowing = Object.create({ a: 1, hidden: 1, z: 1 }, { hidden: { value: 1 }, a: { value: 1, enumerable: true } });
console.log(keys(shadowing), keys(new Proxy(shadowing, {})), keys(Object.create([7])));
Object.prototype.late = 1;
console.log(keys({ a: 1 }));
delete Object.prototype.late;

function aliases(a, b, c, d) {
  a = "A";
  arguments[1] = "B";
  delete arguments[1];
  arguments[1] = "not b";
  Object.defineProperty(arguments, 2, { writable: false });
  c = "C";
  d = "D";
  return [a, b, c, d, ...arguments].join();
}
console.log(aliases(1, 2, 3), aliases(1), aliases(1, 2, 3, 4, 5));

const original = { a: 1, b: 2 };
const copy = { ...original };
copy.a = 5;
const { a, ...rest } = { z: 0, ...original, ...{ get c() { return 3; } }, ..."x" };
console.log(JSON.stringify([original, copy, a, rest]));
