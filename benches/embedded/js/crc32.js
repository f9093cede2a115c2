// Table-driven CRC-32 and a multiply-rotate 32-bit hash over a byte buffer.
const CRC_TABLE = new Uint32Array(256);
for (let n = 0; n < 256; n++) {
  let c = n;
  for (let bit = 0; bit < 8; bit++) c = c & 1 ? 0xedb88320 ^ (c >>> 1) : c >>> 1;
  CRC_TABLE[n] = c;
}

function crc32(bytes, previous) {
  let crc = ~previous;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

function hash32(bytes, previous) {
  let h = previous;
  for (let i = 0; i + 4 <= bytes.length; i += 4) {
    const word = bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24);
    h ^= Math.imul(word, 0x9e3779b1);
    h = (Math.imul((h << 11) | (h >>> 21), 0x2c1b3c6d) + 0x297a2d39) | 0;
  }
  return (h ^ (h >>> 15)) >>> 0;
}
