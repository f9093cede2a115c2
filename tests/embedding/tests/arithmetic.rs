//! Programs of pure arithmetic run with no heap when they are given numbers. They must do what an instance does.

use porf::ReturnValue;

porf::porf_js! {
    mod sums {
        const SCALE = 2.5;
        const square = (x) => x * x;
        function mix(a, b) {
            let n = (a + b) * SCALE - a / b + a % b + a ** 2 + (a & b | a ^ ~b) + (a << b) + (a >> b) + (a >>> b) - -a;
            n += (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a === b) + 64 * !a;
            return a++ > --b ? n : n + square(+a);
        }
        function same(a, b) { return a == b ? a === b : a ?? null; }
        function maths(a, b) {
            const rounded = Math.floor(a) + Math.ceil(b) + Math.round(a) + Math.trunc(b) + Math.fround(a) + Math.sign(b);
            const others = Math.imul(a, b) + Math.clz32(a) + Math.abs(b) + Math.hypot(a, b) + Math.sin(a) * Math.PI;
            return rounded + others + Math.sqrt(Math.max(a, b, 0.5)) + 1 / Math.min(a, b);
        }
        function endless(n) { return endless(n + 1) + 1; }
    }
}

// A string keeps this one from being arithmetic, so it looks `Math` up.
porf::porf_js! {
    mod looked_up {
        function maths(a, b) {
            const rounded = Math.floor(a) + Math.ceil(b) + Math.round(a) + Math.trunc(b) + Math.fround(a) + Math.sign(b);
            const others = Math.imul(a, b) + Math.clz32(a) + Math.abs(b) + Math.hypot(a, b) + Math.sin(a) * Math.PI;
            return rounded + others + Math.sqrt(Math.max(a, b, 0.5)) + 1 / Math.min(a, b);
        }
        function label() { return "maths"; }
    }
}

porf::porf_js! {
    mod early {
        const first = half();
        const second = 1;
        function half() { return second / 2; }
    }
}

fn shown(result: porf::Result<ReturnValue>) -> String {
    format!("{:?}", result.unwrap())
}

#[test]
fn agrees_with_an_instance() {
    let mut instance = sums::Instance::new().unwrap();
    macro_rules! compare {
        ($a:expr, $b:expr) => {
            assert_eq!(shown(sums::mix($a, $b)), shown(instance.mix($a, $b)));
            assert_eq!(shown(sums::same($a, $b)), shown(instance.same($a, $b)));
            assert_eq!(shown(sums::maths($a, $b)), shown(looked_up::maths($a, $b)));
        };
    }
    let numbers = [0.0, -0.0, 1.0, -7.0, 2.5, -2.5, 4294967297.0, 1e300, f64::INFINITY, f64::NAN];
    for a in numbers {
        for b in numbers {
            compare!(a, b);
        }
        compare!(a, true);
        compare!(false, a);
        compare!((), a);
        compare!(a, "3");
    }
    compare!((), ());
    assert_eq!(sums::mix(1, 2).unwrap().value, 17.0);
}

#[test]
fn fails_as_an_instance_does() {
    let error = sums::endless(0).unwrap_err();
    assert_eq!(error.stack(), sums::Instance::new().unwrap().endless(0).unwrap_err().stack());
    assert_eq!(error.name(), "RangeError");
    assert_eq!(early::half().unwrap_err().stack(), early::Instance::new().unwrap_err().stack());
}
