// Helpers are lazy, step built-in iterators and user ones alike, and close exactly what is still open.
const log = [];
function* source(name, count) {
  try {
    for (let i = 0; i < count; i++) yield name + i;
  } finally {
    log.push(`end ${name}`);
  }
}
function show(label, run) {
  let result;
  try {
    result = JSON.stringify(run());
  } catch (error) {
    result = error.constructor.name;
  }
  console.log(label, result, log.splice(0).join());
}

show("chain", () => source("a", 9).drop(1).filter((_, i) => i % 2).map((x) => x + "!").take(2).toArray());
show("flatMap", () => source("a", 3).flatMap((x) => source(x + "-", 2)).take(3).toArray());
show("callback throws", () => source("a", 3).map(() => null.x).next());
show("re-entry", () => {
  const helper = source("a", 3).map(() => helper.next());
  return helper.next();
});
show("find", () => new Set([1, 2, 3]).values().find((x) => x > 1));
show("reduce", () => new Map([[1, 2], [3, 4]]).entries().reduce((sum, [k, v]) => sum + k * v, 0));
show("from", () => Iterator.from({ next: () => ({ value: 7 }) }).take(2).toArray());
show("concat", () => Iterator.concat([1], source("a", 2), source("b", 2)).take(2).toArray());
show("foreign next", () => [].values().next.call(new Set([1]).values()));
show("borrowed next", () => [...Object.assign(source("a", 1), { next: [].values().next })]);
show("patched next", () => {
  const prototype = Object.getPrototypeOf([].values());
  const { next } = prototype;
  prototype.next = function () {
    const result = next.call(this);
    return { value: result.value * 2, done: result.done };
  };
  const doubled = [...[1, 2]];
  prototype.next = next;
  return doubled;
});
show("inherited return", () => {
  for (const _ of [1, 2, 3]) {
    Iterator.prototype.return = function () {
      log.push(`closed before ${this.next().value}`);
      return {};
    };
    break;
  }
  return delete Iterator.prototype.return;
});
show("deep", () => {
  let helper = [1].values();
  for (let i = 0; i < 300; i++) helper = helper.map((x) => x + 1);
  return helper.next();
});
