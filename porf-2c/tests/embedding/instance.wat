(module
  (import "env" "check" (func $check (param i32) (result i32)))
  (import "env" "scale" (global $scale f64))
  (memory (export "memory") 1)
  (func (export "divide") (param i32 i32) (result i32 f64) (i32.div_s (local.get 0) (local.get 1)) (global.get $scale))
  (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))
  ;; The host grows the memory in between.
  (func (export "store_checked") (param i32)
    (i32.store (i32.const 0) (i32.const 1))
    (i32.store (call $check (local.get 0)) (i32.const 42)))
  (func $runaway (export "runaway") (call $runaway)))
