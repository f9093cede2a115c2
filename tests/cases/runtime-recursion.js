// Recursion that never leaves the runtime must end in a RangeError too.
function attempt(label, run) {
  try {
    run();
    console.log(label, "returned");
  } catch (error) {
    console.log(label, error.name);
  }
}

const cycle = {};
Object.setPrototypeOf(cycle, new Proxy(cycle, {}));
attempt("get", () => cycle.missing);
attempt("set", () => { cycle.missing = 1; });
attempt("in", () => "missing" in cycle);
attempt("instanceof", () => cycle instanceof Array);

const converts = {};
converts.toString = Object.prototype.toLocaleString;
attempt("toString", () => `${converts}`);

const error = new Error();
error.name = error;
attempt("error", () => error.toString());
