const fs = require('fs');
const path = require('node:path');

// Its routes run side by side, so each has a folder of its own.
const top = `scratch-${crypto.randomUUID()}`;
const attempt = (call) => {
  try {
    return call();
  } catch (error) {
    return [error.name, error.code, error.syscall, error.errno && error.message].join(' ').replaceAll(top, 'TOP');
  }
};
const show = (...values) => console.log(JSON.stringify(values));

const paths = ['', '.', '..', '/', '//', '/a', 'a/', '/a/b.c.d/', '../a/./b//../..', '/../a', '.rc', 'a.', 'a/..', 'a//b'];
for (const it of paths) {
  show(it, path.normalize(it), path.dirname(it), path.basename(it), path.extname(it), path.resolve('/x/y', it));
  show(path.parse(it), path.format(path.parse(it)), path.join('a', '', it), path.relative('/a/b', '/a/c/' + it));
}
show(path.basename('a/b.js', '.js'), path.basename('a/.js', '.js'), attempt(() => path.join(1)));

for (const encoding of ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le']) {
  show(encoding, Buffer.from('é€?>>𝄞z').toString(encoding), [...Buffer.from('c3A9-_ Zg==', encoding)]);
}
const bytes = Buffer.concat([Buffer.from([1, 2, 255]), Buffer.alloc(5, 'ab')]);
bytes.slice(1).writeInt16BE(-2, 4);
show(bytes, bytes.readUInt32LE(1), bytes.readInt8(2), bytes.indexOf('ab'), bytes.includes(7), bytes.write('€€', 4));
show(Buffer.byteLength('é'), bytes.equals(Buffer.from(bytes)), attempt(() => bytes.readUInt16LE(7)));

const at = (name) => path.join(top, name);
try {
  fs.mkdirSync(at('a/b'), { recursive: true });
  fs.writeFileSync(at('a/é.txt'), '\ufeffone\r\n');
  fs.appendFileSync(at('a/é.txt'), Buffer.from('two'));
  fs.writeFileSync(at('large'), new Uint32Array(50_000).map((_, index) => index));
  fs.copyFileSync(at('large'), at('a/b/copy'));
  fs.renameSync(at('large'), at('moved'));
  show(fs.readFileSync(at('a/é.txt'), 'utf8'), fs.readFileSync(at('a/b/copy')).readUInt32LE(199_996));
  show(fs.readdirSync(top, { recursive: true }).sort(), fs.existsSync(at('large')), fs.statSync(at('moved')).size);
  show(fs.readdirSync(at('a'), { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory()]));

  const [fd, piece] = [fs.openSync(at('a/é.txt'), 'r+'), Buffer.alloc(4)];
  show(fs.writeSync(fd, 'N', 4), fs.readSync(fd, piece, 1, 3, 3), piece, fs.readSync(fd, piece), fs.fstatSync(fd).isFile());
  fs.closeSync(fd);

  show(attempt(() => fs.readFileSync(at('missing'))));
  show(attempt(() => fs.writeFileSync(at('moved'), '', { flag: 'wx' })));
  show(attempt(() => fs.mkdirSync(at('a'))));
  show(attempt(() => fs.rmdirSync(at('a'))));
  show(attempt(() => fs.readdirSync(at('moved'))));
  show(attempt(() => fs.renameSync(at('missing'), at('other'))));
  show(attempt(() => fs.rmSync(at('a'))), attempt(() => fs.writeFileSync(at('moved'), 5)));
  show(fs.statSync(at('missing'), { throwIfNoEntry: false }), fs.statSync(at('moved')).size);
} finally {
  fs.rmSync(top, { recursive: true, force: true });
}
process.stdout.write(`${fs.existsSync(top)} ${process.argv.length} ${typeof process.env.PATH}\n`);
