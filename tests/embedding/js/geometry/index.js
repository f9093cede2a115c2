import { square } from "./powers.js";

export { square as squareOf };

export function hypotenuse(a, b) {
  if (a < 0 || b < 0) throw new RangeError("a side is negative");
  return Math.sqrt(square(a) + square(b));
}
