const counter = require("./commonjs/counter.cjs");
console.log(counter.next(), counter.sloppy, counter.unreached, counter === require("./commonjs/counter.cjs"));
console.log(require("./commonjs/umd").first, require("./commonjs/ping.cjs"), require("./commonjs/data.json"));
console.log(require.main === module, this === exports, typeof __dirname);

console.log("before");
const lazy = require("./commonjs/lazy.mjs");
console.log(lazy.default, lazy.number, lazy.__esModule, lazy === require("./commonjs/lazy.mjs"));

if (counter.unreached) require("not-installed");
for (const load of [() => require("not-installed"), () => require("./commonjs/throws.cjs")]) {
  try {
    load();
  } catch (error) {
    console.log(error.name, error.code, error.message.split("\n")[0]);
  }
}
const name = counter.sloppy ? "ping.cjs" : "pong.js";
console.log(require("./commonjs/" + name).after, require("dual").kind);
console.log(require("./commonjs/replaced.mjs"), require("./commonjs/parent.cjs"), !module.parent);
for (let i = 0; i < 3; i++) {
  try {
    console.log(require("./commonjs/second-try.cjs"));
  } catch (error) {
    console.log(error.message);
  }
}
