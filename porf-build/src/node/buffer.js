// Node's `Buffer`: text in and out, and whole numbers of up to 32 bits.
'use strict';

/** @typedef {{ encode(text: string): Uint8Array, decode(bytes: any): string }} Codec */

/** @type {(type: ErrorConstructor, code: string, message: string) => Error} */
const failure = (type, code, message) => Object.assign(new type(message), { code });

/** @type {(text: string, units: Uint8Array | Uint16Array) => Uint8Array} */
function fromUnits(text, units) {
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return new Uint8Array(units.buffer);
}

/** @param {Uint8Array | Uint16Array} units */
function toUnits(units) {
  let text = '';
  for (let at = 0; at < units.length; at += 8192) text += String.fromCharCode(...units.subarray(at, at + 8192));
  return text;
}

/**
 * Node reads either alphabet, skips what is in neither, and stops at padding.
 * @param {string} text
 */
function fromBase64(text) {
  let digits = '';
  for (const c of text.split('=')[0]) {
    if ((c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '/' && c <= '9') || c === '+') digits += c;
    else if (c === '-' || c === '_') digits += c === '-' ? '+' : '/';
  }
  return /** @type {any} */ (Uint8Array).fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

/**
 * Node stops at the first pair that is not two digits.
 * @param {string} text
 */
function fromHex(text) {
  let end = 0;
  while (end < text.length && '0123456789abcdefABCDEF'.includes(text[end])) end++;
  return /** @type {any} */ (Uint8Array).fromHex(text.slice(0, end - (end % 2)));
}

/** @type {(encoding?: string | null) => Codec | undefined} */
function findCodec(encoding) {
  const latin1 = (/** @type {string} */ text) => fromUnits(text, new Uint8Array(text.length));
  switch (
    String(encoding || 'utf8')
      .toLowerCase()
      .replace('-', '')
  ) {
    case 'utf8':
      return {
        encode: (text) => new TextEncoder().encode(text),
        decode: (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes),
      };
    case 'latin1':
    case 'binary':
      return { encode: latin1, decode: toUnits };
    case 'ascii':
      return { encode: latin1, decode: (bytes) => toUnits(new Uint8Array(bytes).map((byte) => byte & 127)) };
    case 'utf16le':
    case 'ucs2':
      return {
        encode: (text) => fromUnits(text, new Uint16Array(text.length)),
        decode: (bytes) => toUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >>> 1)),
      };
    case 'hex':
      return { encode: fromHex, decode: (bytes) => bytes.toHex() };
    case 'base64':
      return { encode: fromBase64, decode: (bytes) => bytes.toBase64() };
    case 'base64url':
      return { encode: fromBase64, decode: (bytes) => bytes.toBase64({ alphabet: 'base64url', omitPadding: true }) };
  }
}

/** @param {string | null} [encoding] */
function codec(encoding) {
  const found = findCodec(encoding);
  if (!found) throw failure(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`);
  return found;
}

/** @type {(bytes: Uint8Array, offset: number, size: number) => void} */
function checkOffset(bytes, offset, size) {
  if (!Number.isInteger(offset) || offset < 0 || offset + size > bytes.length) {
    throw failure(RangeError, 'ERR_OUT_OF_RANGE', `The value of "offset" is out of range. Received ${offset}`);
  }
}

class Buffer extends Uint8Array {
  /** @type {(value: any, encodingOrOffset?: any, length?: number) => Buffer} */
  static from(value, encodingOrOffset, length) {
    if (typeof value === 'string')
      return new Buffer(/** @type {ArrayBuffer} */ (codec(encodingOrOffset).encode(value).buffer));
    if (value instanceof ArrayBuffer) return new Buffer(value, encodingOrOffset, length);
    if (typeof value !== 'object' || value === null) {
      throw failure(TypeError, 'ERR_INVALID_ARG_TYPE', 'The first argument must be a string, a buffer or an array');
    }
    return new Buffer(value.type === 'Buffer' ? value.data : value);
  }

  /** @type {(size: number, value?: any, encoding?: string) => Buffer} */
  static alloc(size, value, encoding) {
    return value === undefined ? new Buffer(size) : new Buffer(size).fill(value, 0, size, encoding);
  }

  /** @param {number} size */
  static allocUnsafe(size) {
    return new Buffer(size);
  }

  /** @type {(parts: Uint8Array[], length?: number) => Buffer} */
  static concat(parts, length = parts.reduce((sum, part) => sum + part.length, 0)) {
    const whole = new Buffer(length);
    let at = 0;
    for (const part of parts) at += Buffer.prototype.copy.call(part, whole, at);
    return whole;
  }

  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  /** @param {unknown} name */
  static isEncoding(name) {
    return typeof name === 'string' && name !== '' && findCodec(name) !== undefined;
  }

  /** @type {(value: string | { byteLength: number }, encoding?: string) => number} */
  static byteLength(value, encoding) {
    return (typeof value === 'string' ? codec(encoding).encode(value) : value).byteLength;
  }

  /** @type {(left: Uint8Array, right: Uint8Array) => number} */
  static compare(left, right) {
    for (let i = 0; i < left.length && i < right.length; i++)
      if (left[i] !== right[i]) return left[i] < right[i] ? -1 : 1;
    return Math.sign(left.length - right.length);
  }

  /** @param {Uint8Array} other */
  compare(other) {
    return Buffer.compare(this, other);
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return Buffer.compare(this, other) === 0;
  }

  /** @type {(target: Uint8Array, at?: number, start?: number, end?: number) => number} */
  copy(target, at = 0, start = 0, end = this.length) {
    const part = this.subarray(start, Math.min(end, start + Math.max(0, target.length - at)));
    if (part.length > 0) target.set(part, at);
    return part.length;
  }

  /** @type {(value: any, start?: any, end?: any, encoding?: string) => this} */
  fill(value, start, end, encoding) {
    if (typeof start === 'string') [start, encoding] = [0, start];
    if (typeof end === 'string') [end, encoding] = [undefined, end];
    if (typeof value !== 'string' && !(value instanceof Uint8Array)) return super.fill(value, start, end);
    const [pattern, part] = [Buffer.from(value, encoding), this.subarray(start, end)];
    for (let i = 0; i < part.length; i++) part[i] = pattern[i % pattern.length];
    return this;
  }

  /** @type {(value: any, start?: any, encoding?: string) => number} */
  indexOf(value, start = 0, encoding) {
    if (typeof start === 'string') [start, encoding] = [0, start];
    if (typeof value === 'number') return super.indexOf(value & 255, start);
    // Latin-1 has one character for each byte.
    const from = start < 0 ? this.length + start : start;
    const found = toUnits(this.subarray(Math.max(from, 0))).indexOf(toUnits(Buffer.from(value, encoding)));
    return found < 0 ? found : Math.min(Math.max(from, 0), this.length) + found;
  }

  /** @type {(value: any, start?: any, encoding?: string) => number} */
  lastIndexOf(value, start = this.length, encoding) {
    if (typeof start === 'string') [start, encoding] = [this.length, start];
    if (typeof value === 'number') return super.lastIndexOf(value & 255, start);
    const from = start < 0 ? this.length + start : start;
    return from < 0 ? -1 : toUnits(this).lastIndexOf(toUnits(Buffer.from(value, encoding)), from);
  }

  /** @type {(value: any, start?: any, encoding?: string) => boolean} */
  includes(value, start, encoding) {
    return this.indexOf(value, start, encoding) >= 0;
  }

  /**
   * Unlike that of Uint8Array, it shares the memory.
   * @type {(start?: number, end?: number) => any}
   */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start = 0, end = this.length) {
    return codec(encoding).decode(this.subarray(Math.max(start, 0), Math.max(end, 0)));
  }

  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }

  /** @type {(text: string, offset?: any, length?: any, encoding?: string) => number} */
  write(text, offset = 0, length, encoding) {
    if (typeof offset === 'string') [offset, encoding] = [0, offset];
    if (typeof length === 'string') [length, encoding] = [undefined, length];
    checkOffset(this, offset, 0);
    const room = this.subarray(offset, offset + (length ?? this.length));
    // Only whole characters are written.
    if (!encoding || encoding.toLowerCase().replace('-', '') === 'utf8')
      return new TextEncoder().encodeInto(text, room).written;
    return Buffer.from(text, encoding).copy(room);
  }
}

for (const [size, order] of /** @type {const} */ ([
  [1, ''],
  [2, 'LE'],
  [2, 'BE'],
  [4, 'LE'],
  [4, 'BE'],
])) {
  const [range, methods] = [2 ** (8 * size), /** @type {any} */ (Buffer.prototype)];
  const place = (/** @type {number} */ byte) => (order === 'BE' ? size - 1 - byte : byte);
  for (const [kind, lowest] of /** @type {const} */ ([
    ['Int', -range / 2],
    ['UInt', 0],
    ['Uint', 0],
  ])) {
    methods[`read${kind}${8 * size}${order}`] = function (offset = 0) {
      checkOffset(this, offset, size);
      let value = 0;
      for (let byte = size - 1; byte >= 0; byte--) value = value * 256 + this[offset + place(byte)];
      return value < lowest + range ? value : value - range;
    };
    methods[`write${kind}${8 * size}${order}`] = function (/** @type {number} */ value, offset = 0) {
      if (value < lowest || value > lowest + range - 1) {
        throw failure(RangeError, 'ERR_OUT_OF_RANGE', `The value of "value" is out of range. Received ${value}`);
      }
      checkOffset(this, offset, size);
      for (let byte = 0; byte < size; byte++) this[offset + place(byte)] = value >> (8 * byte);
      return offset + size;
    };
  }
}

module.exports = { Buffer };
