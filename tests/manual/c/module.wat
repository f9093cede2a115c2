(module
  (import "env" "twice" (func $twice (param i32) (result i32)))
  (func (export "divide") (param i32 i32) (result i32)
    (i32.div_s (call $twice (local.get 0)) (local.get 1))))
