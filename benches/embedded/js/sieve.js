// Sieve of Eratosthenes on a Uint8Array, for a series of growing limits.
function sieve(limit) {
  const isPrime = new Uint8Array(limit + 1).fill(1);
  isPrime[0] = isPrime[1] = 0;
  for (let p = 2; p * p <= limit; p++) {
    if (!isPrime[p]) continue;
    for (let multiple = p * p; multiple <= limit; multiple += p) isPrime[multiple] = 0;
  }
  return isPrime;
}

function survey(rounds, first, stride) {
  let count = 0;
  let sum = 0;
  for (let round = 0; round < rounds; round++) {
    const isPrime = sieve(first + round * stride);
    for (let n = 0; n < isPrime.length; n++) {
      if (isPrime[n]) {
        count++;
        sum += n;
      }
    }
  }
  return `primes ${count}\nsum ${sum}`;
}
