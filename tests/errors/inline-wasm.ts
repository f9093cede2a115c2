export function faults(x, n: i32) {
  const fixed: i32 = 1;
  Porffor.wasm`
    i32.const 1
    i32.ad`;
  Porffor.wasm`local.get count`;
  Porffor.wasm`local.get ${missing}`;
  Porffor.wasm`
    local.get ${x}
    local.get ${n}
    i32.add`;
  Porffor.wasm`i32.const 1 i32.add`;
  Porffor.wasm`i32.const 1 i32.const 2`;
  Porffor.wasm`v128.const i64x2 0 0`;
  Porffor.wasm`returns i32 i32 i32.const 1 return`;
  Porffor.wasm`i32.const 1 i32.const 1 return`;
  Porffor.wasm`local.get ${n} if nop`;
  Porffor.wasm`end`;
  Porffor.wasm`br 0`;
  Porffor.wasm`(nop)) (func (nop)`;
  Porffor.wasm`local wide i128`;
  Porffor.wasm`local.get ${n} i32.load 4`;
  Porffor.wasm`i32.const 2 local.set ${fixed}`;
  Porffor.wasm`i32.const ${x * 2}`;
  Porffor.wasm`i32.const 1 memory.grow`;
  Porffor.wasm.i32.nothing(1);
  Porffor.wasm.i32.load(n, 0, n);
}
Porffor.wasm`f64.const 1 i32.const 1 return`;
faults();
