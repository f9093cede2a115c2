// using, await using and the disposable stacks release in reverse order, and keep every error.
const resource = (name, fails) => ({
  [Symbol.dispose]() {
    console.log("dispose", name);
    if (fails) throw name;
  },
});
const unfold = (error) => (error instanceof SuppressedError ? `${error.error} < ${unfold(error.suppressed)}` : error);

try {
  using a = resource("a", true), nothing = null, b = resource("b", true);
  throw "body";
} catch (error) {
  console.log(unfold(error));
}

const stack = new DisposableStack();
stack.adopt(1, (value) => console.log("adopted", value));
stack.use(resource("used"));
const moved = stack.move();
stack.dispose();
console.log(stack.disposed, moved.disposed);
moved.dispose();

(async () => {
  try {
    await using outer = new AsyncDisposableStack();
    outer.defer(async () => {
      await 0;
      throw "deferred";
    });
    outer.use(resource("sync in async", true));
    await using generator = (async function* () {
      try {
        yield;
      } finally {
        console.log("generator closed");
      }
    })();
    await generator.next();
  } catch (error) {
    console.log(unfold(error));
  }
})();
