// Mirrored spheres on a chequered floor: plain JavaScript, with no types and no tuning.
import { Vector } from "./vector.js";

const EYE = new Vector(0, 1.6, -6.5);
const SUN = new Vector(-0.5, 0.8, -0.4).unit();
const UP = new Vector(0, 1, 0);
const WHITE = new Vector(1, 1, 1);
const HORIZON = new Vector(0.95, 0.8, 0.65);
const ZENITH = new Vector(0.1, 0.3, 0.75);
const NEAREST = 1e-6;

class Sphere {
  constructor(x, z, radius, colour, shine) {
    this.centre = new Vector(x, radius, z);
    this.radius = radius;
    this.colour = colour;
    this.shine = shine;
  }

  distanceAlong(origin, direction) {
    const offset = this.centre.minus(origin);
    const middle = offset.dot(direction);
    const square = this.radius * this.radius - offset.dot(offset) + middle * middle;
    return square < 0 ? -1 : middle - Math.sqrt(square);
  }
}

const spheres = [
  new Sphere(0, 1, 1.4, new Vector(0.7, 0.7, 0.75), 0.8),
  new Sphere(-2.6, -0.2, 0.9, new Vector(0.85, 0.12, 0.05), 0.2),
  new Sphere(2.5, 0, 1, new Vector(0.95, 0.75, 0.03), 0.25),
  new Sphere(-0.9, -1.9, 0.4, new Vector(0.05, 0.55, 0.3), 0.2),
  new Sphere(1, -2.1, 0.3, new Vector(0.1, 0.25, 0.9), 0.2),
];

let rays = 0;

function isInShadow(point) {
  rays++;
  for (const sphere of spheres) {
    if (sphere.distanceAlong(point, SUN) > NEAREST) return true;
  }
  return false;
}

function shade(point, normal, direction, colour, shine, bounces) {
  const mirrored = direction.minus(normal.times(2 * direction.dot(normal)));
  const sunlight = isInShadow(point) ? 0 : Math.max(0, normal.dot(SUN));
  let result = colour.times(0.2 + 0.8 * sunlight);
  if (bounces > 0) result = result.mix(trace(point, mirrored, bounces - 1), shine);
  return sunlight > 0 ? result.plus(WHITE.times(Math.max(0, mirrored.dot(SUN)) ** 80)) : result;
}

function trace(origin, direction, bounces) {
  rays++;
  let hit = null;
  let distance = direction.y < 0 ? -origin.y / direction.y : Infinity;
  for (const sphere of spheres) {
    const along = sphere.distanceAlong(origin, direction);
    if (along > NEAREST && along < distance) {
      hit = sphere;
      distance = along;
    }
  }
  if (distance === Infinity) return HORIZON.mix(ZENITH, Math.sqrt(direction.y));

  const point = origin.plus(direction.times(distance));
  if (hit) return shade(point, point.minus(hit.centre).unit(), direction, hit.colour, hit.shine, bounces);
  const tile = WHITE.times((Math.floor(point.x + 0.5) + Math.floor(point.z)) & 1 ? 0.75 : 0.08);
  const haze = (distance * distance) / (distance * distance + 900);
  return shade(point, UP, direction, tile, 0.2, bounces).mix(HORIZON, haze);
}

// Fills `pixels` with three bytes for each pixel, and gives the number of rays that took.
export function render(pixels, width, height) {
  rays = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = new Vector(0, 0, 0);
      for (let sample = 0; sample < 4; sample++) {
        const right = (x + (sample & 1) / 2 - width / 2) / height;
        const up = (height / 2 - y - (sample >> 1) / 2) / height;
        sum = sum.plus(trace(EYE, new Vector(right, up - 0.12, 1.3).unit(), 4));
      }
      const at = (y * width + x) * 3;
      pixels[at] = 255 * Math.sqrt(sum.x / 4);
      pixels[at + 1] = 255 * Math.sqrt(sum.y / 4);
      pixels[at + 2] = 255 * Math.sqrt(sum.z / 4);
    }
  }
  return rays;
}
