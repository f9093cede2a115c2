const attempt = (action) => { try { return action(); } catch (error) { return error.name; } };
console.log(global === globalThis, btoa("a\xff"), atob(" YW\nI "), attempt(() => btoa("€")), attempt(() => atob("Y")));

const encoder = new TextEncoder(), bytes = encoder.encode("\ufeffaé€😀\ud800");
console.log(bytes.join(), encoder.encodeInto("a€b", new Uint8Array(3)));
const decoder = new TextDecoder();
console.log(Array.from(bytes, (byte) => decoder.decode(new Uint8Array([byte]), { stream: true })).join("|"), decoder.decode());
console.log(decoder.decode(new DataView(bytes.buffer, 3, 4)), attempt(() => new TextDecoder("utf8", { fatal: true }).decode(bytes.slice(1))));
console.log(new TextDecoder("UTF-16LE").decode(new Uint16Array([0xfeff, 0x41, 0xd83d, 0xde00])), attempt(() => new TextDecoder("x")));

const buffer = new ArrayBuffer(4);
const original = { views: [new Uint8Array(buffer), new Int16Array(buffer, 2)], when: new Date(5), pattern: /a/g, holes: [, 1] };
original.map = new Map([[original, new Set([original.when])]]);
const copy = structuredClone(original, { transfer: [buffer] });
copy.views[1][0] = -1;
console.log(copy.views[0], copy.when, copy.pattern, copy.holes, copy.map.get(copy).has(copy.when), buffer.byteLength);
console.log(structuredClone(new RangeError("r")) instanceof RangeError, attempt(() => structuredClone([() => {}])));

const exception = new DOMException("why", "AbortError");
console.log(exception instanceof Error, exception.code, String(exception), performance.now() <= performance.now());
console.log(crypto.getRandomValues(new Uint32Array(8)).some(Boolean), attempt(() => crypto.getRandomValues(new Float32Array(1))));

setTimeout(() => queueMicrotask(() => console.log("microtask of a timer")));
let ticks = 0;
const interval = setInterval(() => {
  console.log("tick", ++ticks);
  if (ticks < 2) return;
  clearInterval(interval);
  setTimeout((a, b) => console.log(a, b), 5, "with", "arguments");
}, 2);
clearTimeout(setTimeout(() => console.log("cleared")));
queueMicrotask(() => console.log("microtask"));
