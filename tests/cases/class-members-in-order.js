const steps = [];
const note = step => (steps.push(step), step);
const flush = () => console.log(steps.splice(0).join(" "));

class Base {
  base = note("base-field");
  constructor(parameter = note("base-default")) { note("base-body"); }
  static describe() { return "base"; }
}
class Derived extends (note("heritage"), Base) {
  [note("key")] = note("field");
  static [note("static-key")] = note("static-field");
  static { note(`block-${super.describe()}-${this.name}`); }
  #count = 0;
  get #next() { return ++this.#count; }
  set #next(value) { this.#count = value; }
  static #hidden() {}
  constructor(early) {
    const later = () => super();
    if (early) super(); else later();
    this.#next += 10;
    note(this.#count);
  }
  static has(object) { return #count in object; }
  static names() { return Derived.#hidden.name; }
  static /* gone */ text() {}
}
flush();
new Derived(true);
new Derived(false);
flush();
console.log(Derived.has(new Derived()), Derived.has({}), Derived.names(), String(Derived.text));

// Each evaluation of a class has its own private names and keys.
const classes = ["a", "b"].map(key => class { #own; [key] = () => {}; static has(object) { return #own in object; } });
console.log(classes[0].has(new classes[0]()), classes[0].has(new classes[1]()), new classes[1]().b.name);

// A field does not see the constructor's parameters.
const scope = "outer";
console.log(new (class { field = scope; constructor(scope) {} })("inner").field);

for (const result of [1, {}]) {
  try {
    new (class extends Base { constructor() { try { return result; } catch { console.log("too late to catch"); } } })();
    console.log("made");
  } catch (error) {
    console.log(error.name);
  }
}
