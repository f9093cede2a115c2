// Loops in generators and async functions: leaving, suspending, failing checks and throwing inside them.
function* primes(limit) {
  const composite = new Uint8Array(limit + 1);
  for (let n = 2; n <= limit; n++) {
    if (composite[n]) continue;
    yield n;
    for (let multiple = n * n; multiple <= limit; multiple += n) composite[multiple] = 1;
  }
}
console.log([...primes(60)].join());

function* mixed(values) {
  let total = 0;
  try {
    for (const value of values) {
      total += value;
      if (total > 40) total = (yield total) ?? 0;
    }
  } finally {
    console.log("left with", total);
  }
}
const sums = mixed([10, 20, 30, 0.5, 41, "1", 2, 50, 60, 70]);
console.log(sums.next(), sums.next(3), sums.next(), sums.return(7), sums.next());

function check(n) {
  if (n === 70) throw new RangeError(`refused ${n}`);
  return n * 2;
}

async function work(rounds) {
  let total = 0;
  for (let round = 0; round < rounds; round++) {
    await null;
    try {
      for (let i = 0; i < 100; i++) total += check(i + round * 100);
    } catch (error) {
      console.log(error.message, total);
    }
    outer: for (let y = 0; y < 50; y++) {
      for (let x = 0; x < 50; x++) {
        if (x > y) continue outer;
        if (x * y === 1200) break outer;
        total = total * 3 % 1000003 + x;
      }
    }
  }
  for (let i = 0; i < 100; i++) total += check(i);
  return total;
}
work(3).catch((error) => console.log("rejected:", error.message));

// Each round leaves the inner variant and enters it again, with no suspension to unwind the stack.
async function spin() {
  let total = 0;
  for (let round = 0; round < 300000; round++) {
    if (round === 299999) await null;
    total += round % 2 ? round : "".length + (round % 1000 ? 1 : 0.5);
  }
  return total;
}
spin().then(console.log);

function* endless() {
  for (let n = 0; n < 3; n++) if (n === 5) yield n;
  for (let n = 0; n < 3; n++) yield* endless();
}
try {
  endless().next();
} catch (error) {
  console.log(error.name);
}
