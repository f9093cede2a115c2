// Runs the modules on standard input, one per line in hex, and prints a .wast script of what V8 made of them.
// Before each module's bytes comes a JSON list of its exports: [name, parameter types or null, result types].
import { readFileSync } from 'node:fs';

const TRAPS = [
  [/^unreachable/, 'unreachable'],
  [/memory access out of bounds|data segment/, 'out of bounds memory access'],
  [/\btable|element segment/, 'out of bounds table access'],
  [/null function|signature/, 'uninitialized element|indirect call type mismatch'],
  [/by zero/, 'integer divide by zero'],
  [/divide result/, 'integer overflow'],
  [/float unrepresentable/, 'integer overflow|invalid conversion to integer'],
];
const ARGUMENTS = [0, 1, -1, 7, 255, -40000, 65528];

const trapOf = error => TRAPS.find(([pattern]) => pattern.test(error.message))?.[1] ?? `unknown: ${error.message}`;
const numberOf = value => (Object.is(value, -0) ? '-0' : String(value).replace('Infinity', 'inf'));
const constant = (type, value) =>
  type.endsWith('ref') ? `(ref.null ${type.slice(0, -3)})` : `(${type}.const ${numberOf(value)})`;

// JavaScript cannot see the bits of a NaN or name a reference, so the list stops at the first.
function results(types, values) {
  const opaque = values.findIndex(value => Number.isNaN(value) || typeof value === 'function');
  return types.slice(0, opaque < 0 ? undefined : opaque).map((type, at) => constant(type, values[at])).join(' ');
}

function record(exports, [name, parameters, types], turn) {
  const item = exports[name];
  if (item instanceof WebAssembly.Memory) {
    const sum = new Uint8Array(item.buffer).reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
    return `(assert_return (get "${name}") (i32.const ${sum}))`;
  }
  if (!parameters) return `(assert_return (get "${name}") ${results(types, [item.value])})`;
  const values = parameters.map((type, at) => {
    const number = ARGUMENTS[(turn + at) % ARGUMENTS.length];
    return type.endsWith('ref') ? null : type === 'i64' ? BigInt(number) : number;
  });
  const call = `(invoke "${name}" ${parameters.map((type, at) => constant(type, values[at])).join(' ')})`;
  try {
    const returned = item(...values);
    return `(assert_return ${call} ${results(types, types.length > 1 ? returned : [returned])})`;
  } catch (error) {
    return `(assert_trap ${call} "${trapOf(error)}")`;
  }
}

for (const line of readFileSync(0, 'utf8').trim().split('\n')) {
  const [list, hex] = line.split('\t');
  const source = `(module binary "${hex.replace(/../g, '\\$&')}")`;
  const module = new WebAssembly.Module(Buffer.from(hex, 'hex'));
  let instance;
  try {
    instance = new WebAssembly.Instance(module);
  } catch (error) {
    console.log(`(assert_trap ${source} "${trapOf(error)}")`);
    continue;
  }
  const all = JSON.parse(list);
  const calls = all.filter(([, parameters]) => parameters);
  const steps = [...calls, ...calls, ...all.filter(([, parameters]) => !parameters)];
  console.log(source, ...steps.map((step, turn) => record(instance.exports, step, turn)));
}
