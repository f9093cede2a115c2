// Node's `path`, for paths with `/`.
'use strict';

/** @param {unknown} path */
function checked(path) {
  if (typeof path === 'string') return path;
  const error = new TypeError('The "path" argument must be of type string');
  throw Object.assign(error, { code: 'ERR_INVALID_ARG_TYPE' });
}

/** @param {string} path */
const isAbsolute = (path) => checked(path).startsWith('/');

/**
 * The names in a path, with `.` and `..` worked out.
 * @param {string} path
 */
function names(path) {
  const kept = [];
  for (const name of path.split('/')) {
    if (name === '..' && kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (name !== '' && name !== '.' && (name !== '..' || !isAbsolute(path))) kept.push(name);
  }
  return kept;
}

/** @param {string} path */
function normalize(path) {
  const [root, middle] = [isAbsolute(path) ? '/' : '', names(path).join('/')];
  return root && !middle ? root : root + (middle || '.') + (path.endsWith('/') ? '/' : '');
}

/** @param {string[]} paths */
const join = (...paths) => normalize(paths.filter(checked).join('/'));

/** @param {string[]} paths */
function resolve(...paths) {
  const start = paths.map(isAbsolute).lastIndexOf(true);
  const parts = start < 0 ? [require('node:process').cwd(), ...paths] : paths.slice(start);
  return '/' + names(parts.join('/')).join('/');
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  const [up, down] = [names(resolve(from)), names(resolve(to))];
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).map(() => '..'), ...down.slice(shared)].join('/');
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  let end = path.length;
  while (end > root.length && path[end - 1] === '/') end--;
  const slash = path.lastIndexOf('/', end - 1);
  const base = path.slice(slash + 1, end);
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  return {
    root,
    dir: slash > 0 ? path.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format({ root, dir, base, name, ext }) {
  const folder = dir || root;
  const file = base || (name ?? '') + (ext && !ext.startsWith('.') ? '.' : '') + (ext ?? '');
  return !folder ? file : folder === root ? folder + file : `${folder}/${file}`;
}

/** @type {(path: string, suffix?: string) => string} */
function basename(path, suffix = '') {
  const { base } = parse(path);
  return path === suffix
    ? ''
    : base !== suffix && base.endsWith(suffix)
      ? base.slice(0, base.length - suffix.length)
      : base;
}

/** @param {string} path */
const dirname = (path) => parse(path).dir || '.';

/** @param {string} path */
const extname = (path) => parse(path).ext;

const [sep, delimiter] = ['/', ':'];
const path = {
  basename,
  delimiter,
  dirname,
  extname,
  format,
  isAbsolute,
  join,
  normalize,
  parse,
  relative,
  resolve,
  sep,
};
module.exports = Object.assign(path, { posix: path });
