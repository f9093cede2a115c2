(module
  (@custom "2c.hints" "trusted\nhosted\nfile js\\a \"b\".js\nline 0 0 0 7\nline 0 4 0 8")
  (func $hypot (export "hypot") (param $a f64) (param $b f64) (result f64)
    (local.set $a (f64.mul (local.get $a) (local.get $a)))
    (f64.add (local.get $a) (f64.mul (local.get $b) (local.get $b)))))
