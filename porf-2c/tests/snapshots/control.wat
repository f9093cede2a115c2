(module
  (@custom "2c.hints" "trusted\nhosted")
  (func $classify (export "classify") (param $kind i32) (result i32)
    (block $other
      (block $odd
        (block $zero (br_table $zero $odd $other $odd $other (local.get $kind)))
        (return (i32.const 10)))
      (return (i32.const 20)))
    (select (i32.const 1) (i32.const -1) (i32.gt_s (local.get $kind) (i32.const 0))))
  (func $collatz (export "collatz") (param $n i64) (result i32) (local $steps i32)
    (loop $again
      (local.set $steps (i32.add (local.get $steps) (i32.const 1)))
      (block $even
        (br_if $even (i64.eqz (i64.and (local.get $n) (i64.const 1))))
        (local.set $n (i64.add (i64.mul (local.get $n) (i64.const 3)) (i64.const 1)))
        (br $again))
      (br_if $again (i64.gt_u (local.tee $n (i64.shr_u (local.get $n) (i64.const 1))) (i64.const 1))))
    (local.get $steps))
  (func $search (export "search") (param $target i32) (result i32) (local $i i32) (local $j i32)
    (block $found
      (loop $rows
        (local.set $j (i32.const 0))
        (loop $columns
          (br_if $found (i32.eq (i32.mul (local.get $i) (local.get $j)) (local.get $target)))
          (br_if $columns (i32.lt_u (local.tee $j (i32.add (local.get $j) (i32.const 1))) (local.get $i))))
        (local.set $i (i32.add (local.get $i) (i32.const 1)))
        (br $rows)))
    (local.get $i)))
