// The common synchronous calls of Node's `fs`.
'use strict';

const { Buffer } = require('node:buffer');
const { check, readText, readList, writeAll } = require('./system.js');

/** @typedef {string | Uint8Array} Path */

// As in `porf_abi::system::OPEN_FLAGS`.
const [READ, WRITE, CREATE, EXCLUSIVE, TRUNCATE, APPEND] = [1, 2, 4, 8, 16, 32];
const [S_IFMT, S_IFDIR, S_IFREG, S_IFLNK] = [0o170000, 0o40000, 0o100000, 0o120000];
const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, S_IFMT, S_IFDIR, S_IFREG, S_IFLNK };

/** @type {(code: string, message: string) => Error} */
const misuse = (code, message) => Object.assign(new TypeError(message), { code });

/** @param {unknown} path */
function pathOf(path) {
  if (typeof path === 'string') return path;
  if (path instanceof Uint8Array) return Buffer.from(path).toString();
  throw misuse('ERR_INVALID_ARG_TYPE', 'The "path" argument must be of type string or an instance of Buffer');
}

/** @param {any} fd */
function descriptor(fd) {
  if (fd >>> 0 === fd && fd < 2 ** 31) return fd;
  throw misuse('ERR_INVALID_ARG_TYPE', 'The "fd" argument must be a whole number that is not negative');
}

/** @type {(data: any, encoding?: string) => Uint8Array} */
function bytesOf(data, encoding) {
  if (typeof data === 'string') return Buffer.from(data, encoding);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw misuse('ERR_INVALID_ARG_TYPE', 'The "data" argument must be a string, a Buffer, a TypedArray or a DataView');
}

/** @param {any} options */
const optionsOf = (options) => (typeof options === 'string' ? { encoding: options } : (options ?? {}));

/** @type {(path: Path, flags?: string, mode?: number) => number} */
function openSync(path, flags, mode) {
  const letters = String(flags ?? 'r');
  const kinds = [
    ['r', READ],
    ['w', WRITE | CREATE | TRUNCATE],
    ['a', WRITE | CREATE | APPEND],
  ];
  const kind = kinds.find(([name]) => name === letters.replace('+', '').replace(name === 'r' ? '' : 'x', ''));
  if (!kind) throw misuse('ERR_INVALID_ARG_VALUE', `The argument 'flags' is invalid. Received '${flags}'`);
  const bits = Number(kind[1]) | (letters.includes('+') ? READ | WRITE : 0) | (letters.includes('x') ? EXCLUSIVE : 0);
  return check(__porf_system('Open', pathOf(path), undefined, bits, modeOf(mode, 0o666)), 'open', pathOf(path));
}

/** @type {(mode: number | string | undefined, usual: number) => number} */
const modeOf = (mode, usual) => (typeof mode === 'string' ? parseInt(mode, 8) : (mode ?? usual)) & 0o7777;

/** @param {number} fd */
function closeSync(fd) {
  check(__porf_system('Close', undefined, undefined, descriptor(fd)), 'close');
}

/**
 * The bytes and the position in the file that the last arguments of `readSync` and `writeSync` mean.
 * @type {(buffer: ArrayBufferView, offset: any, length: any, position: any) => [Uint8Array, number]}
 */
function transfer(buffer, offset, length, position) {
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  const [bytes, start] = [bytesOf(buffer), offset ?? 0];
  const end = length == null ? bytes.length : start + length;
  if (!(start >= 0 && start <= end && end <= bytes.length)) {
    throw Object.assign(new RangeError('The value of "offset" or "length" is out of range'), {
      code: 'ERR_OUT_OF_RANGE',
    });
  }
  return [bytes.subarray(start, end), Number(position ?? -1)];
}

/** @type {(fd: number, buffer: ArrayBufferView, offset?: any, length?: any, position?: any) => number} */
function readSync(fd, buffer, offset, length, position) {
  const [bytes, at] = transfer(buffer, offset, length, position);
  return check(__porf_system('Read', undefined, bytes, descriptor(fd), at), 'read');
}

/** @type {(fd: number, data: any, offset?: any, length?: any, position?: any) => number} */
function writeSync(fd, data, offset, length, position) {
  const [bytes, at] =
    typeof data === 'string' ? [bytesOf(data, length), offset ?? -1] : transfer(data, offset, length, position);
  let done = 0;
  do
    done += check(
      __porf_system('Write', undefined, bytes.subarray(done), descriptor(fd), at < 0 ? at : at + done),
      'write',
    );
  while (done < bytes.length);
  return done;
}

/** @type {<T>(file: Path | number, flags: string, mode: number | undefined, use: (fd: number) => T) => T} */
function withFile(file, flags, mode, use) {
  if (typeof file === 'number') return use(descriptor(file));
  const fd = openSync(file, flags, mode);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** @type {(file: Path | number, options?: any) => any} */
function readFileSync(file, options) {
  const { encoding, flag = 'r' } = optionsOf(options);
  const whole = withFile(file, flag, undefined, (fd) => {
    const status = new Float64Array(7);
    __porf_system('OpenStatus', undefined, status, fd);
    // The spare byte lets the end be seen without growing.
    let [bytes, size] = [Buffer.alloc(status[1] > 0 ? status[1] + 1 : 65536), 0];
    for (let count; (count = readSync(fd, bytes, size)) > 0;) {
      if ((size += count) === bytes.length) bytes = Buffer.concat([bytes], 2 * size);
    }
    return Buffer.from(bytes.buffer.transferToFixedLength(size));
  });
  return encoding ? whole.toString(encoding) : whole;
}

/** @type {(file: Path | number, data: any, options?: any) => void} */
function writeFileSync(file, data, options) {
  const { encoding, flag = 'w', mode } = optionsOf(options);
  const bytes = bytesOf(data, encoding);
  withFile(file, flag, mode, (fd) => writeAll(fd, bytes));
}

/** @type {(file: Path | number, data: any, options?: any) => void} */
const appendFileSync = (file, data, options) => writeFileSync(file, data, { flag: 'a', ...optionsOf(options) });

/** @type {(from: Path, to: Path, mode?: number) => void} */
function copyFileSync(from, to, mode = 0) {
  writeFileSync(to, readFileSync(from), {
    flag: mode & constants.COPYFILE_EXCL ? 'wx' : 'w',
    mode: statSync(from)?.mode,
  });
}

class Entry {
  #kind;

  /** @param {number} mode */
  constructor(mode) {
    this.#kind = mode & S_IFMT;
  }

  isFile() {
    return this.#kind === S_IFREG;
  }

  isDirectory() {
    return this.#kind === S_IFDIR;
  }

  isSymbolicLink() {
    return this.#kind === S_IFLNK;
  }
}

class Stats extends Entry {
  /** @param {Float64Array} fields */
  constructor(fields) {
    super(fields[0]);
    this.mode = fields[0];
    this.size = fields[1];
    this.ino = fields[2];
    this.nlink = fields[3];
    this.atimeMs = fields[4];
    this.mtimeMs = fields[5];
    this.ctimeMs = fields[6];
    this.atime = new Date(Math.round(this.atimeMs));
    this.mtime = new Date(Math.round(this.mtimeMs));
    this.ctime = new Date(Math.round(this.ctimeMs));
  }
}

class Dirent extends Entry {
  /** @param {string} parentPath @param {string} name */
  constructor(parentPath, name) {
    super(lstatSync(`${parentPath}/${name}`, { throwIfNoEntry: false })?.mode ?? 0);
    this.name = name;
    this.parentPath = parentPath;
  }
}

/** @type {(follows: boolean) => (path: Path, options?: { throwIfNoEntry?: boolean }) => Stats | undefined} */
const status = (follows) => (path, options) => {
  const fields = new Float64Array(7);
  try {
    check(__porf_system('Status', pathOf(path), fields, Number(follows)), follows ? 'stat' : 'lstat', pathOf(path));
  } catch (/** @type {any} */ error) {
    if (options?.throwIfNoEntry === false && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return undefined;
    throw error;
  }
  return new Stats(fields);
};
const [statSync, lstatSync] = [status(true), status(false)];

/** @param {number} fd */
function fstatSync(fd) {
  const fields = new Float64Array(7);
  check(__porf_system('OpenStatus', undefined, fields, descriptor(fd)), 'fstat');
  return new Stats(fields);
}

/** @type {(path: Path, mode?: number) => void} */
function accessSync(path, mode = 0) {
  check(__porf_system('Access', pathOf(path), undefined, mode & 7), 'access', pathOf(path));
}

/** @param {Path} path */
function existsSync(path) {
  try {
    return (accessSync(path), true);
  } catch {
    return false;
  }
}

/** @type {(path: Path, options?: any) => string | undefined} */
function mkdirSync(path, options) {
  const { recursive, mode } = typeof options === 'object' ? (options ?? {}) : { recursive: false, mode: options };
  const name = pathOf(path);
  const make = (/** @type {string} */ it) => __porf_system('MakeFolder', it, undefined, modeOf(mode, 0o777));
  /** @type {string | undefined} */
  let first;
  for (let end = 0; recursive && (end = name.indexOf('/', end + 1)) > 0;) {
    if (make(name.slice(0, end)) >= 0) first ??= name.slice(0, end);
  }
  const result = make(name);
  if (result >= 0) return recursive ? (first ?? name) : undefined;
  if (!recursive || !existsSync(name) || !statSync(name)?.isDirectory()) check(result, 'mkdir', name);
  return first;
}

/** @type {(path: Path, options?: any) => any[]} */
function readdirSync(path, options) {
  const [folder, { withFileTypes, recursive }] = [pathOf(path), optionsOf(options)];
  const names = readList((bytes) => check(__porf_system('List', folder, bytes), 'scandir', folder)).sort();
  const entries = withFileTypes || recursive ? names.map((name) => new Dirent(folder, name)) : [];
  const below = entries
    .filter((entry) => recursive && entry.isDirectory())
    .flatMap(({ name }) => {
      return readdirSync(`${folder}/${name}`, options).map((inner) => (withFileTypes ? inner : `${name}/${inner}`));
    });
  return [...(withFileTypes ? entries : names), ...below];
}

/** @param {Path} path */
function rmdirSync(path) {
  check(__porf_system('RemoveFolder', pathOf(path)), 'rmdir', pathOf(path));
}

/** @param {Path} path */
function unlinkSync(path) {
  check(__porf_system('Unlink', pathOf(path)), 'unlink', pathOf(path));
}

/** @type {(path: Path, options?: { recursive?: boolean, force?: boolean }) => void} */
function rmSync(path, options = {}) {
  // With a `/` at its end, a link would stand for the folder that it leads to.
  let name = pathOf(path);
  while (name.length > 1 && name.endsWith('/')) name = name.slice(0, -1);
  const found = lstatSync(name, { throwIfNoEntry: !options.force });
  if (!found) return;
  if (!found.isDirectory()) return unlinkSync(name);
  if (!options.recursive) {
    const error = new Error(`Path is a directory: rm returned EISDIR (is a directory) ${name}`);
    throw Object.assign(error, { name: 'SystemError', code: 'ERR_FS_EISDIR', errno: 21, syscall: 'rm', path: name });
  }
  for (const inner of readdirSync(name)) rmSync(`${name}/${inner}`, options);
  rmdirSync(name);
}

/** @type {(from: Path, to: Path) => void} */
function renameSync(from, to) {
  check(__porf_system('Rename', pathOf(from), pathOf(to)), 'rename', pathOf(from), pathOf(to));
}

/** @param {Path} path */
const realpathSync = (path) =>
  readText((bytes) => check(__porf_system('RealPath', pathOf(path), bytes), 'lstat', pathOf(path)));

module.exports = {
  accessSync,
  appendFileSync,
  closeSync,
  constants,
  copyFileSync,
  Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  Stats,
  statSync,
  unlinkSync,
  writeFileSync,
  writeSync,
};
