// Node's `process`: arguments, the environment, the exit status and the standard streams.
'use strict';

const { check, readText, readList, writeAll } = require('./system.js');

/** @param {number} fd */
const outputStream = (fd) => ({
  fd,
  isTTY: __porf_system('IsTerminal', undefined, undefined, fd) === 1 || undefined,
  /** @type {(data: string | Uint8Array, encoding?: string | (() => void), done?: () => void) => boolean} */
  write(data, encoding, done) {
    if (typeof encoding === 'function') [encoding, done] = [undefined, encoding];
    if (typeof data === 'string' && (encoding === undefined || encoding === 'utf8' || encoding === 'utf-8')) {
      data = new TextEncoder().encode(data);
    }
    if (!(data instanceof Uint8Array)) throw new TypeError('A stream takes a string in UTF-8, or a Uint8Array');
    writeAll(fd, data);
    if (done) queueMicrotask(done);
    return true;
  },
});

/** @type {Record<string, string>} */
const env = {};
for (const variable of readList((bytes) => check(__porf_system('Environment', undefined, bytes), 'environ'))) {
  const end = variable.indexOf('=', 1);
  if (end > 0) env[variable.slice(0, end)] = variable.slice(end + 1);
}

const [program = '', ...given] = readList((bytes) => check(__porf_system('Arguments', undefined, bytes), 'argv'));
/** @type {number | undefined} */
let exitCode;

module.exports = {
  // The program is both the engine and the script.
  argv: [program, program, ...given],
  env,
  platform: readText((bytes) => __porf_system('Platform', undefined, bytes)),
  stdin: { fd: 0, isTTY: __porf_system('IsTerminal', undefined, undefined, 0) === 1 || undefined },
  stdout: outputStream(1),
  stderr: outputStream(2),
  cwd: () => readText((bytes) => check(__porf_system('CurrentFolder', undefined, bytes), 'uv_cwd')),
  get exitCode() {
    return exitCode;
  },
  set exitCode(code) {
    exitCode = code;
    __porf_system('Exit', undefined, undefined, Number(code ?? 0) & 255, 0);
  },
  exit(code = exitCode) {
    __porf_system('Exit', undefined, undefined, Number(code ?? 0) & 255, 1);
    throw new Error('A library cannot end the program that it is part of');
  },
};
