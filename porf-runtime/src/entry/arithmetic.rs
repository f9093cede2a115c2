//! Arithmetic on doubles. It gives the same bits on every platform.

use crate::{Vm, number};

macro_rules! forward {
    ($($name:ident($($parameter:ident),*) = $function:path,)*) => {$(
        pub extern "C" fn $name(_: Vm, $($parameter: f64),*) -> f64 {
            $function($($parameter),*)
        }
    )*};
}

forward! {
    float_remainder(left, right) = number::remainder,
    math_pow(base, exponent) = number::exponentiate,
    math_atan2(y, x) = libm::atan2,
    math_hypot(x, y) = libm::hypot,
    math_sin(x) = libm::sin,
    math_cos(x) = libm::cos,
    math_tan(x) = libm::tan,
    math_asin(x) = libm::asin,
    math_acos(x) = libm::acos,
    math_atan(x) = libm::atan,
    math_sinh(x) = libm::sinh,
    math_cosh(x) = libm::cosh,
    math_tanh(x) = libm::tanh,
    math_asinh(x) = libm::asinh,
    math_acosh(x) = libm::acosh,
    math_atanh(x) = libm::atanh,
    math_exp(x) = libm::exp,
    math_expm1(x) = libm::expm1,
    math_log(x) = libm::log,
    math_log1p(x) = libm::log1p,
    math_log2(x) = libm::log2,
    math_log10(x) = libm::log10,
    math_cbrt(x) = libm::cbrt,
}

pub extern "C" fn wrap_to_int32(_: Vm, number: f64) -> u32 {
    number::wrap_to_int32(number) as u32
}

pub extern "C" fn math_random(vm: Vm) -> f64 {
    vm.random()
}
