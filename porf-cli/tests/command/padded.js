// The test puts many statements in the place of each `PAD`, so that these functions are split.
let pad = 0;
const id = [(x) => x][0];

function* steps(a, b, c, d, ...rest) {
  const early = { d, rest };
  PAD;
  outer: for (let i = 0; i < 3; i++) {
    [a, b] = [b, a];
    try {
      for (let j = 0; j < 2; j++) c += yield `${a} ${b} ${c} ${j}`;
      PAD;
      switch (i) {
        case 0: PAD; continue outer;
        case 1: id(null).x;
        default: PAD; yield* [early.d, early.rest.join()];
      }
    } catch (error) {
      PAD;
      yield error.stack ?? error;
    } finally {
      PAD;
      console.log("finally", i, this.name);
    }
  }
  return early.d;
}

async function later(count) {
  PAD; PAD; PAD;
  let sum = 0;
  while (count--) { sum += await [count][0]; PAD; }
  PAD; PAD;
  console.log(sum);
  await Promise.reject(new Error("late"));
}

const start = () => steps.call({ name: "receiver" }, "a", "b", 0, "d", "e", "f");
for (let all = start(), step, sent = 0; !(step = all.next(sent++)).done || console.log(step.value); ) console.log(step.value);
const stopped = start();
console.log(stopped.next().value, stopped.throw("thrown").value, stopped.return("returned").value);
later(4).catch((error) => console.log(error.stack));
