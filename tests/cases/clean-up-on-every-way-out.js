const steps = [];
const note = step => void steps.push(step);
const flush = label => console.log(label, steps.splice(0).join(" "));
const resource = name => ({ [Symbol.dispose]: () => note(name), [Symbol.asyncDispose]: async () => note(`async-${name}`) });
const endless = name => ({ [Symbol.iterator]: () => ({ next: () => ({}), return: () => (note(name), {}) }) });

outer: for (const a of endless("outer")) {
  using first = resource("first"), none = null;
  for (using each of [resource("each")]) {
    try {
      for (const b of endless("inner")) break outer;
    } finally {
      note("finally");
    }
  }
}
flush("break");

try {
  using failing = { [Symbol.dispose]() { throw "second"; } };
  throw "first";
} catch (error) {
  console.log(error.name, error.error, error.suppressed);
}

function* inPattern() {
  using held = resource("held");
  const [a = yield] = endless("pattern");
}
const suspended = inPattern();
suspended.next();
console.log(suspended.return(1));
flush("generator");

function* inner() { try { yield 1; } catch (error) { yield error; } finally { note("delegate"); } }
const delegating = (function* () { yield* inner(); })();
console.log(delegating.next().value, delegating.throw(2).value, delegating.return(3).value);
flush("yield*");

async function* source() {
  await using held = resource("source");
  yield* [1, Promise.resolve(2), 3];
}
(async () => {
  await using last = resource("last");
  for await (const value of source()) {
    note(value);
    if (value === 2) return "returned";
  }
})().then(flush);
