;; Conditions that C compilers are quick to warn about.
(module
  (func (export "narrow product") (param f32 i32) (result i32)
    (if (result i32) (i32.extend8_s (i32.mul (i32.reinterpret_f32 (local.get 0)) (local.get 1)))
      (then (i32.const 1))
      (else (i32.const 2)))))

(assert_return (invoke "narrow product" (f32.const 0x1p-149) (i32.const 3)) (i32.const 1))
(assert_return (invoke "narrow product" (f32.const 0x1p-149) (i32.const 256)) (i32.const 2))
