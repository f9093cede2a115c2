// A 5x5 Gaussian blur of an RGBA image held in a Uint8ClampedArray.
const WEIGHTS = [1, 4, 6, 4, 1];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function testCard(pixels, width, height) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = (y * width + x) * 4;
      pixels[at] = (x ^ y) & 255;
      pixels[at + 1] = (x * y) % 251;
      pixels[at + 2] = (Math.floor(x / 40) + Math.floor(y / 40)) % 2 ? 240 : 15;
      pixels[at + 3] = 255;
    }
  }
}

function blur(source, target, width, height) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let r = 0, g = 0, b = 0;
      for (let dy = -2; dy <= 2; dy++) {
        const row = clamp(y + dy, 0, height - 1) * width;
        for (let dx = -2; dx <= 2; dx++) {
          const from = (row + clamp(x + dx, 0, width - 1)) * 4;
          const weight = WEIGHTS[dy + 2] * WEIGHTS[dx + 2];
          r += source[from] * weight;
          g += source[from + 1] * weight;
          b += source[from + 2] * weight;
        }
      }
      const to = (y * width + x) * 4;
      target[to] = r / 256;
      target[to + 1] = g / 256;
      target[to + 2] = b / 256;
      target[to + 3] = source[to + 3];
    }
  }
}

function checksum(image) {
  let sum = 0;
  for (let i = 0; i < image.length; i++) sum += image[i] * ((i % 97) + 1);
  return sum;
}
