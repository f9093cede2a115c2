// What `fs` and `process` share: errors as Node words them, and reading and writing.
'use strict';

/** @type {Record<number, [string, number, string]>} By WASI's number: the code, Linux's number and the description. */
const ERRORS = {
  2: ['EACCES', 13, 'permission denied'],
  6: ['EAGAIN', 11, 'resource temporarily unavailable'],
  8: ['EBADF', 9, 'bad file descriptor'],
  10: ['EBUSY', 16, 'resource busy or locked'],
  20: ['EEXIST', 17, 'file already exists'],
  28: ['EINVAL', 22, 'invalid argument'],
  29: ['EIO', 5, 'i/o error'],
  31: ['EISDIR', 21, 'illegal operation on a directory'],
  32: ['ELOOP', 40, 'too many symbolic links encountered'],
  33: ['EMFILE', 24, 'too many open files'],
  37: ['ENAMETOOLONG', 36, 'name too long'],
  44: ['ENOENT', 2, 'no such file or directory'],
  51: ['ENOSPC', 28, 'no space left on device'],
  52: ['ENOSYS', 38, 'function not implemented'],
  54: ['ENOTDIR', 20, 'not a directory'],
  55: ['ENOTEMPTY', 39, 'directory not empty'],
  63: ['EPERM', 1, 'operation not permitted'],
  64: ['EPIPE', 32, 'broken pipe'],
  69: ['EROFS', 30, 'read-only file system'],
  70: ['ESPIPE', 29, 'invalid seek'],
  75: ['EXDEV', 18, 'cross-device link not permitted'],
  76: ['EACCES', 13, 'permission denied'],
};

/**
 * Gives the result of a call of the system, or throws its error.
 * @type {(result: number, syscall: string, path?: string, dest?: string) => number}
 */
function check(result, syscall, path, dest) {
  if (result >= 0) return result;
  const [code, errno, description] = ERRORS[-result] ?? ERRORS[29];
  const paths = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  /** @type {Error & Record<string, any>} */
  const error = new Error(`${code}: ${description}, ${syscall}${paths}`);
  error.errno = -errno;
  error.code = code;
  error.syscall = syscall;
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  throw error;
}

/** @type {(fill: (bytes: Uint8Array) => number) => string} */
function readText(fill) {
  for (let bytes = new Uint8Array(4096); ;) {
    const size = fill(bytes);
    if (size <= bytes.length) return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, size));
    bytes = new Uint8Array(size + 4096);
  }
}

/** @type {(fill: (bytes: Uint8Array) => number) => string[]} */
const readList = (fill) => readText(fill).split('\0').slice(0, -1);

/** @type {(fd: number, bytes: Uint8Array) => void} */
function writeAll(fd, bytes) {
  for (let done = 0; done < bytes.length;) {
    done += check(__porf_system('Write', undefined, bytes.subarray(done), fd, -1), 'write');
  }
}

module.exports = { check, readText, readList, writeAll };
