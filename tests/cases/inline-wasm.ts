export const add_i32 = (a: any, b: any) => {
  Porffor.wasm`
  local aCasted i32
  local bCasted i32
  returns i32 i32

  ;; if both types are number
  local.get ${a+1}
  i32.const 1
  i32.eq
  local.get ${b+1}
  i32.const 1
  i32.eq
  i32.and
  if
    local.get ${a}
    i32.from
    local.set aCasted

    local.get ${b}
    i32.from
    local.set bCasted

    local.get aCasted
    local.get bCasted
    i32.add
    i32.const 1
    return
  end

  ;; return (0, 0) otherwise
  i32.const 0
  i32.const 0
  return`;
}
console.log('add_i32', add_i32(2, 3), add_i32(2.9, -7), add_i32(2 ** 31 - 1, 1), add_i32('2', 3));

function fragments(value: i32, myNumber, condition: i32) {
  const sum = Porffor.wasm`
    ;; This is a comment, and ${value * 2} is not looked at
    local.get ${value}
    i32.const 42  ;; inline comment
    i32.add`;
  Porffor.wasm`
    local aCasted i32
    local result f64`;
  const whole = Porffor.wasm`
    local myInt i32
    local.get ${myNumber}
    i32.from
    local.set myInt
    local.get myInt
    i32.to`;
  let counter: i32 = 0;
  Porffor.wasm`
    local.get ${condition}
    if
    end
    local.get ${condition}
    if
    else
    end
    loop
      local.get ${counter}
      i32.const 1
      i32.add
      local.set ${counter}
      local.get ${counter}
      i32.const 10
      i32.lt_s
      br_if 0  ;; continue loop if true
    end`;
  return [sum, whole, counter];
}
console.log('fragments', fragments(1, -3.75, 1));

// Every kind of value survives the trip through a pair.
const tagOf = (x) => Porffor.wasm`local.get ${x+1}`;
function copy(from) {
  let to;
  Porffor.wasm`(local.set ${to} (local.get ${from})) (local.set ${to+1} (local.get ${from+1}))`;
  return to;
}
const same = (x) => Porffor.wasm`local.get ${x} local.get ${x+1} return`;
const rope = 'a long string that is made '.repeat(2) + String(Math.max(1, 2));
const values = [undefined, null, true, false, -0, NaN, 2 ** 53, 7, 1n, Symbol(), tagOf, {}, [], 'é', '€', rope];
values.push(new Uint8Array(1), new Float32Array(1));
console.log('tags', values.map(tagOf).join(' '));
console.log('pairs', values.every((x) => Object.is(copy(x), x) && Object.is(same(x), x)));

// Setting only the value makes a number, and a path that sets nothing changes nothing.
function maybeSet(x, sets: i32) {
  Porffor.wasm`local.get ${sets} if f64.const 1.5 local.set ${x} end`;
  return x;
}
console.log('set', maybeSet('kept', 0), maybeSet('kept', 1));

function conversions(x) {
  return [
    Porffor.wasm`local.get ${x} i32.to`,
    Porffor.wasm`local.get ${x} i32.to_u i32.from_u`,
    Porffor.wasm`local.get ${x} i64.from f64.to`,
    Porffor.wasm`local.get ${x} f64.from f64.to`,
  ].join(' ');
}
console.log('conversions', conversions(4e9), '|', conversions(-1.5), '|', conversions(NaN));
console.log('NaN', Porffor.wasm`i64.const -1 f64.reinterpret_i64`, Porffor.wasm`i32.const ${-5}`);

// A return runs the clean-ups around it.
function early(x: i32) {
  try {
    Porffor.wasm`returns f64 local.get ${x} if f64.const 0.5 return end`;
    return 'went on';
  } finally {
    console.log('finally');
  }
}
console.log('return', early(1), early(0));

function captured() {
  let count: i32 = 0;
  const bump = () => { Porffor.wasm`(local.set ${count} (i32.add (local.get ${count}) (i32.const 2)))`; };
  for (let i = 0; i < 1000; i++) bump();
  return count;
}
function* counting(n: i64) {
  for (;;) yield Porffor.wasm`(local.tee ${n} (i64.mul (local.get ${n}) (i64.const 65536)))`;
}
const powers = counting(1);
console.log('closures', captured(), powers.next().value, powers.next().value, powers.next().value);

// Pointers stay good until the function returns, though it allocates and no longer names their owners.
function lastUnit(prefix) {
  const str: bytestring = prefix + 'hello, this ends with a z';
  const ptr: i32 = Porffor.wasm`local.get ${str}`;
  for (let i = 0; i < 50; i++) values[0] = prefix + i + 'something to allocate here';
  const length = Porffor.wasm.i32.load(ptr, 0, 4);
  return String.fromCharCode(Porffor.wasm.i32.load8_u(Porffor.wasm.i32.load(ptr, 0, 8) + length - 1, 0, 0)) + length;
}
console.log('string', lastUnit('well, '));

function firstOf(array) {
  return [Porffor.wasm.i32.load(array, 0, 16), Porffor.wasm.f64.load(Porffor.wasm.i32.load(array, 0, 12), 0, 0)];
}
console.log('array', firstOf([2.5, 1, 0]));

function squares(count) {
  const array = new Float32Array(count);
  const data: i64 = Porffor.wasm.i64.load(array, 0, 16);
  for (let i = 0; i < count; i++) Porffor.wasm.f32.store(data + 4 * i, i, 0, 0);
  Porffor.wasm.v128.store(data, Porffor.wasm.f32x4.mul(Porffor.wasm.v128.load(data), Porffor.wasm.f32x4.splat(0.5)));
  Porffor.wasm.memory.copy(data + 16, data + 4, 8, 0, 0);
  Porffor.wasm.memory.fill(data + 24, 0, 4, 0);
  Porffor.wasm`(v128.store32_lane 0 28 1 (local.get ${data}) (v128.const f32x4 1 9 3 4))`;
  return array.join(' ');
}
console.log('typed array', squares(8));
console.log(
  'calls',
  Porffor.wasm.i32.rotl(1, 33),
  Porffor.wasm.f64.copysign(2, -0),
  Porffor.wasm.i32.wrap_i64(Porffor.wasm.i64.shr_u(Porffor.wasm.i64.const(-1n), 60)),
  Porffor.wasm.i32x4.extract_lane(Porffor.wasm.i32x4.shl(Porffor.wasm.v128.const('i32x4', 1, 2, 3, 4), 4), 2),
);

for (const trap of [
  () => Porffor.wasm`unreachable`,
  () => Porffor.wasm.i32.rem_u(1, 0),
  () => Porffor.wasm.i32.div_s(-(2 ** 31), -1),
  () => Porffor.wasm.i32.div_s(-7, 2),
  () => Porffor.wasm.i64.div_s(1, 0),
  () => Porffor.wasm.i32.trunc_f64_s(2 ** 31),
  () => Porffor.wasm.i32.trunc_f32_u(-0.5),
  () => Porffor.wasm.i64.trunc_f64_u(NaN),
  () => Porffor.wasm.i64.shl(1, 53),
  () => Porffor.wasm.i64.add(1n, 1),
  () => Porffor.wasm.i32.load(2 ** 40),
]) {
  try {
    console.log(trap());
  } catch (error) {
    console.log(String(error));
  }
}

{
  const Porffor = { wasm: (parts) => parts[0] };
  console.log(Porffor.wasm`a program's own Porffor is left alone`);
}
