//! Runs the driver whose file name is the argument, or the manual's example.

porf::include_js!(letters);

macro_rules! drivers {
    ($($file:literal => $module:ident,)*) => {
        $(porf::include_js!($module);)*

        fn main() -> porf::Result<()> {
            match std::env::args().nth(1).as_deref() {
                $(Some($file) => $module::Instance::new().map(drop),)*
                Some("letters") => letters::greet("A & B").map(|letter| println!("{letter}")),
                other => panic!("there is no driver {other:?}"),
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/drivers.rs"));
