//! Runs the driver whose file name is the argument.

macro_rules! drivers {
    ($($file:literal => $module:ident,)*) => {
        $(porf::include_js!($module);)*

        fn main() -> porf::Result<()> {
            match std::env::args().nth(1).as_deref() {
                $(Some($file) => $module::Instance::new().map(drop),)*
                other => panic!("there is no driver {other:?}"),
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/drivers.rs"));
