/** The dot product of two arrays, eight elements at a time. */
export function dot(a: Float32Array, b: Float32Array): number {
  // The tags and lengths come from the cells, since JS can override `length` and `instanceof`.
  const length: i32 = Porffor.wasm`
    local.get ${a+1}
    i32.const 89 ;; Float32Array
    i32.eq
    local.get ${b+1}
    i32.const 89
    i32.eq
    i32.and
    if (result i32)
      (i32.load offset=24 (i32.from_u (local.get ${a})))
      i32.const -1
      (i32.eq (i32.load offset=24 (i32.from_u (local.get ${a}))) (i32.load offset=24 (i32.from_u (local.get ${b}))))
      select
    else
      i32.const -1
    end`;
  if (length < 0) throw new TypeError('dot needs two Float32Arrays of one length');

  const whole: i32 = length & ~7;
  let sum = Porffor.wasm`
    local left i64
    local right i64
    local at i64
    local end i64
    local low v128
    local high v128

    (local.set left (i64.load offset=16 (i32.from_u (local.get ${a}))))
    (local.set right (i64.load offset=16 (i32.from_u (local.get ${b}))))
    (local.set end (i64.mul (i64.extend_i32_u (local.get ${whole})) (i64.const 4)))
    local.get ${whole}
    if
      loop
        (v128.load (i64.add (local.get left) (local.get at)))
        (v128.load (i64.add (local.get right) (local.get at)))
        f32x4.mul
        (local.set low (f32x4.add (local.get low)))

        (v128.load offset=16 (i64.add (local.get left) (local.get at)))
        (v128.load offset=16 (i64.add (local.get right) (local.get at)))
        f32x4.mul
        (local.set high (f32x4.add (local.get high)))

        (br_if 0 (i64.lt_u (local.tee at (i64.add (local.get at) (i64.const 32))) (local.get end)))
      end
    end
    (local.set low (f32x4.add (local.get low) (local.get high)))
    (f32.add (f32x4.extract_lane 0 (local.get low)) (f32x4.extract_lane 1 (local.get low)))
    (f32.add (f32x4.extract_lane 2 (local.get low)) (f32x4.extract_lane 3 (local.get low)))
    f32.add`;
  for (let i = whole; i < length; i++) sum += a[i] * b[i];
  return sum;
}
