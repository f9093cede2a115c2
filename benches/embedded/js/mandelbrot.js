// Mandelbrot escape times over a grid: a tight loop of double arithmetic.
function escapeTime(cx, cy, limit) {
  let x = 0;
  let y = 0;
  let steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    const nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
    steps++;
  }
  return steps;
}

function survey(width, height, limit) {
  let inside = 0;
  let total = 0;
  for (let row = 0; row < height; row++) {
    const cy = -1.2 + (2.4 * row) / height;
    for (let col = 0; col < width; col++) {
      const steps = escapeTime(-2.2 + (3.2 * col) / width, cy, limit);
      if (steps === limit) inside++;
      total += steps;
    }
  }
  return `inside ${inside}\niterations ${total}`;
}
