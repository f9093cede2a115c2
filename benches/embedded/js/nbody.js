// Gravity in a small random star cluster: objects with double fields, updated in place.
let seed = 4242;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const SOFTENING = 0.05;

function makeStar() {
  const centred = (range) => (random() - 0.5) * range;
  return {
    x: centred(10), y: centred(10), z: centred(10),
    vx: centred(1), vy: centred(1), vz: centred(1),
    mass: 0.5 + random(),
  };
}

function step(stars, dt) {
  for (let i = 0; i < stars.length; i++) {
    const a = stars[i];
    for (let j = i + 1; j < stars.length; j++) {
      const b = stars[j];
      const dx = b.x - a.x, dy = b.y - a.y, dz = b.z - a.z;
      const squared = dx * dx + dy * dy + dz * dz + SOFTENING;
      const pull = dt / (squared * Math.sqrt(squared));
      const onA = pull * b.mass, onB = pull * a.mass;
      a.vx += dx * onA; a.vy += dy * onA; a.vz += dz * onA;
      b.vx -= dx * onB; b.vy -= dy * onB; b.vz -= dz * onB;
    }
  }
  for (const star of stars) {
    star.x += star.vx * dt;
    star.y += star.vy * dt;
    star.z += star.vz * dt;
  }
}

function simulate(count, steps, dt) {
  const stars = Array.from({ length: count }, makeStar);
  for (let i = 0; i < steps; i++) step(stars, dt);

  let kinetic = 0;
  let inertia = 0;
  for (const { x, y, z, vx, vy, vz, mass } of stars) {
    kinetic += 0.5 * mass * (vx * vx + vy * vy + vz * vz);
    inertia += mass * (x * x + y * y + z * z);
  }
  return `kinetic ${kinetic.toFixed(6)}\ninertia ${inertia.toFixed(6)}`;
}
