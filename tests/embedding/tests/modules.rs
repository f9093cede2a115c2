//! What `build.rs` makes of files, and the names that it gives.

use porf::{Result, ReturnValue, tags};
use porf_embedding_tests::{geometry, names, scripts};

#[test]
fn a_module_offers_its_exports() -> Result<()> {
    assert_eq!((geometry::hypotenuse(3, 4)?.value, geometry::square_of(3)?.value), (5.0, 9.0));
    Ok(())
}

#[test]
fn scripts_run_in_order_and_share_their_globals() -> Result<()> {
    assert_eq!((String::try_from(scripts::describe()?)?.as_str(), scripts::base()?.value), ("first second 10", 10.0));
    Ok(())
}

#[test]
fn every_function_gets_a_name() -> Result<()> {
    use names::*;
    let results = [
        parse_html_text(-1, 1)?,
        r#match()?,
        self_()?,
        write()?,
        initialize()?,
        fooBar()?,
        foo_bar()?,
        größe(7)?,
        __()?,
        call_raw_()?,
        patterns("a", 3, (), 4)?,
    ];
    assert!(results.map(|result| result.value).into_iter().eq((0..=10).map(f64::from)), "{results:?}");
    Ok(())
}

#[test]
fn the_c_functions_can_be_called_from_rust_and_from_c() -> Result<()> {
    unsafe extern "C" {
        fn cube_diagonal(memory: *mut u8, side: f64) -> ReturnValue;
    }
    let mut js = geometry::Instance::new()?;
    // SAFETY: the memory is that of an instance of this module, and is used only while it is lent.
    unsafe {
        assert_eq!(js.call_raw(|memory| geometry::ffi::square_of(memory, 5.0, tags::NUMBER))?.value, 25.0);
        assert!((js.call_raw(|memory| cube_diagonal(memory, 1.0))?.value - 3f64.sqrt()).abs() < 1e-15);
        assert_eq!(js.call_raw(|memory| cube_diagonal(memory, -1.0)).unwrap_err().name(), "RangeError");
    }
    Ok(())
}

#[test]
fn only_a_build_that_asks_reaches_the_system() {
    porf::include_js!(system);
    porf::porf_js! { function variable(name) { return process.env[name]; } }
    assert_eq!(String::try_from(system::variable("CARGO_PKG_NAME").unwrap()).unwrap(), env!("CARGO_PKG_NAME"));
    assert_eq!(system::leave().unwrap_err().message(), "A library cannot end the program that it is part of");
    assert_eq!(variable("CARGO_PKG_NAME").unwrap_err().message(), "process is not defined");
}
