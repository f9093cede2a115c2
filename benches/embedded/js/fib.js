// Naive recursive Fibonacci: function calls and small-integer arithmetic.
function fib(n) {
  if (n <= 1) return n;
  return fib(n - 1) + fib(n - 2);
}
