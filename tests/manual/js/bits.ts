export function countOnes(bits: i32) {
  return Porffor.wasm`
    local.get ${bits}
    i32.popcnt`;
}

export function roots(floats: Float32Array) {
  const data: i64 = Porffor.wasm.i64.load(floats, 0, 16);
  Porffor.wasm.v128.store(data, Porffor.wasm.f32x4.sqrt(Porffor.wasm.v128.load(data + 16)));
}
