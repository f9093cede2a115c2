(module
  (import "env" "log" (func $log (param i32)))
  (memory 1)
  (global $total (mut i32) (i32.const 0))
  (data (i32.const 8) "hi")
  (func $accumulate (export "accumulate") (param $at i32) (param $parts i32) (result i32)
    (global.set $total (i32.add (global.get $total) (i32.load offset=4 (local.get $at))))
    (call $log (i32.load8_u (i32.const 8)))
    (i32.div_u (global.get $total) (local.get $parts))))
