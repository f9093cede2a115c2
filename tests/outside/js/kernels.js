import { SECOND } from "./constants.js";

export function fib(n) {
  return n < 2 ? n * SECOND : fib(n - 1) + fib(n - 2);
}
