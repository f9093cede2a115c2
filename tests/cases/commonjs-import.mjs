import counter, { next, sloppy } from "./commonjs/counter.cjs";
import marked, { next as passedOn } from "./commonjs/marked.cjs";
import * as ping from "./commonjs/ping.cjs";
import { first } from "./commonjs/umd.js";
import { number } from "./commonjs/lazy.mjs";

console.log(next(), sloppy, counter.next === next, passedOn === next, marked.default, first, number);
console.log(ping.before, ping.seen, ping.default.after);
console.log((await import("./commonjs/pong.js")).default);
