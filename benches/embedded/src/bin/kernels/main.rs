//! `kernels ROUTE NAME` prints what `benches/numeric/NAME.js` prints, with the hot loops in JS and the rest in Rust.

macro_rules! both_routes {
    ($($name:ident)*) => {
        mod build_script {
            $(porf::include_js!($name);)*
            include!("drivers.rs");
        }

        mod inline {
            $(include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".inline.rs"));)*
            include!("drivers.rs");
        }

        fn main() -> Result<(), Box<dyn std::error::Error>> {
            let arguments: Vec<_> = std::env::args().skip(1).collect();
            match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                $(
                    ["build", stringify!($name)] => Ok(build_script::$name()?),
                    ["macro", stringify!($name)] => Ok(inline::$name()?),
                )*
                _ => Err("usage: kernels build|macro NAME".into()),
            }
        }
    };
}

both_routes!(blur crc32 fib levenshtein mandelbrot matmul nbody sieve);
