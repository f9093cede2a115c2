// Each read runs at one site, many times, so that its caches are full when the object or a prototype changes.
const read = (object) => object.x;
const write = (object, value) => { object.x = value; };
function show(label, object) {
  for (let i = 0; i < 5; i++) read(object);
  console.log(label, read(object));
}

const top = {}, middle = Object.create(top), leaf = Object.create(middle);
show("absent", leaf);
top.x = 1;
show("added above", leaf);
write(top, 2); write(top, 3);
show("changed above", leaf);
Object.defineProperty(middle, "x", { get: () => 4, configurable: true });
show("getter between", leaf);
delete middle.x;
show("getter deleted", leaf);
Object.setPrototypeOf(middle, { x: 5 });
show("other prototype", leaf);
Object.prototype.x = 6;
show("on Object.prototype", {});
delete Object.prototype.x;
show("gone again", {});

function Point(x) { this.x = x; }
for (let i = 0; i < 50; i++) new Point(i);
Object.defineProperty(Point.prototype, "x", { set(value) { this.seen = value; }, configurable: true });
console.log("setter", Object.keys(new Point(1)).join());
Point.prototype = Object.freeze({ x: "frozen" });
console.log("read-only", new Point(1).x);
Point.prototype = { y: 1 };
console.log("replaced", new Point(7).x, new Point(7).y);

const sealed = { x: 1, y: 2 };
for (let i = 0; i < 5; i++) write(sealed, i);
Object.freeze(sealed);
write(sealed, 99);
show("frozen", sealed);

const table = { x: "first" };
for (let i = 0; i < 300; i++) table["k" + i] = i;
show("dictionary", table);
delete table.x;
for (let i = 0; i < 298; i++) delete table["k" + i];
table.x = "last";
show("compacted", table);
console.log(Object.keys(table).join());

const backwards = [];
for (let i = 4999; i >= 0; i--) backwards[i] = i;
console.log(backwards.length, backwards[0], backwards[4999], Object.keys(backwards).length);
const sparse = [1];
sparse[4294967294] = 2;
sparse[4294967295] = 3;
console.log(sparse.length, Object.keys(sparse).join());
Object.defineProperty(sparse, 10, { value: 0 });
sparse.length = 0;
console.log(sparse.length, Object.getOwnPropertyNames(sparse).join());

const holey = [, 1];
Array.prototype[0] = "inherited";
Array.prototype[-1] = "negative";
console.log(holey[0], holey[-1]);
