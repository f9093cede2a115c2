// The points that are only added up are never allocated. The one that is kept must be.
class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Point(this.x + other.x, this.y + other.y);
  }
}
function walk(steps) {
  let total = 0.5;
  for (let i = 0; i < steps; i++) total += new Point(total, 0.5).plus(new Point(1.5, total)).y;
  return new Point(total, total);
}
walk(10);
