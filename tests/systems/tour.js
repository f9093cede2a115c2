// Touches everything that the standalone C asks of the system.
const fs = require('fs');

console.log(process.argv.slice(2), process.env.GREETING);

fs.mkdirSync('folder');
fs.writeFileSync('folder/first.txt', 'é\r\n\x1a\n');
fs.writeFileSync('folder/é中.txt', 'replaced');
fs.renameSync('folder/first.txt', 'folder/é中.txt');
console.log(fs.readdirSync('folder'), fs.statSync('folder/é中.txt').size, [fs.readFileSync('folder/é中.txt', 'utf8')]);
fs.rmSync('folder', { recursive: true });
try {
  fs.readFileSync('folder/é中.txt');
} catch (error) {
  console.log(error.code);
}

function descend(depth) {
  return descend(depth + 1) + 1;
}
try {
  descend(0);
} catch (error) {
  console.log(error.name);
}

// More than the heap starts with.
const kept = [];
for (let i = 0; i < 100; i++) kept.push(new Array(100_000).fill(i));
console.log(kept[99][99_999]);

const [a, b, c] = new Float64Array([0.1, 10, -1]);
console.log(a * b + c, Math.sqrt(b), Math.floor(-a), Math.random() !== Math.random(), Date.now() > 1.7e12);

setTimeout(() => {
  console.log('later');
  process.exitCode = 3;
}, 5);
