// The quick paths of await, then and the combinators take as many ticks as the slow ones that a subclass forces.
class Slow extends Promise {}

async function ticks(label, start) {
  let count = 0;
  let outcome;
  start().then(
    (value) => (outcome = `fulfilled ${JSON.stringify(value)}`),
    (reason) => (outcome = `rejected ${reason.errors ?? reason}`),
  );
  while (!outcome) count += await 1;
  console.log(label, count, outcome);
}

async function* relay(items) {
  try {
    yield* items;
  } finally {
    await 0;
  }
}

(async () => {
  for (const P of [Promise, Slow]) {
    await ticks("all", () => P.all([1, P.resolve(2), { then: (resolve) => resolve(3) }]));
    await ticks("all fails", () => P.all([P.reject("a"), P.reject("b")]));
    await ticks("allSettled", () => P.allSettled([P.reject("a"), 1]));
    await ticks("any", () => P.any([P.reject("a"), P.reject("b")]));
    await ticks("race", () => P.race([new P(() => {}), P.resolve(1).then((x) => x + 1)]));
    await ticks("follow", () => new P((resolve) => resolve(P.resolve(1))));
    await ticks("finally", () => P.reject("a").finally(() => 1));
    await ticks("await", async () => await P.resolve(1));
    await ticks("return", async () => P.resolve(1));
    await ticks("queue", () => {
      const generator = relay([P.resolve(1), 2, 3]);
      return P.all([generator.next(), generator.next(), generator.return(P.resolve(9)), generator.next()]);
    });
  }
})();
