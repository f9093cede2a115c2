use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use porf::{ErrorKind, Options, Result};
use porf_embedding_tests::{endless, shop};

use crate::failure;

fn limited() -> Result<endless::Instance> {
    endless::Instance::with_options(Options::new().time_limit(Duration::from_millis(100)))
}

/// Without the limit, each of these would run for a very long time.
#[test]
fn a_time_limit_stops_loops_calls_and_built_ins() -> Result<()> {
    let mut js = limited()?;
    for name in endless::names()? {
        assert_eq!(js.run(&name).map_err(|error| error.kind()), Err(ErrorKind::TimedOut), "{name}");
    }
    assert_eq!(js.cleanup_count()?, 0.0, "a `finally` has run");
    Ok(())
}

#[test]
fn a_time_limit_fails_the_promise_that_it_cuts_short() -> Result<()> {
    let mut js = limited()?;
    let promises = [js.spin_later(), js.spin_later()];
    assert_eq!(promises.map(|promise| promise.wait().unwrap_err().kind()), [ErrorKind::TimedOut; 2]);
    Ok(())
}

#[test]
fn a_bigint_too_large_to_stop_is_refused() -> Result<()> {
    assert_eq!(endless::power(1000)?, 397.0);
    assert_eq!(failure(endless::power(100_000_000)), "RangeError: Maximum BigInt size exceeded");
    Ok(())
}

#[test]
fn another_thread_can_interrupt_until_it_resets() -> Result<()> {
    let mut js = endless::Instance::new()?;
    let (interrupter, (signal, signals)) = (js.interrupter(), mpsc::channel());
    thread::scope(|scope| {
        let interrupter = &interrupter;
        scope.spawn(move || signals.recv().map(|()| interrupter.interrupt()));
        let stopped = js.signal_then_spin(|| signal.send(()).map_err(porf::Error::other));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    });
    assert_eq!(js.cleanup_count().unwrap_err().kind(), ErrorKind::Interrupted);
    interrupter.reset();
    assert_eq!(js.cleanup_count()?, 0.0);
    drop(js);
    interrupter.interrupt();
    Ok(())
}

#[test]
fn a_time_limit_needs_interruptible_code() {
    let options = Options::new().time_limit(Duration::MAX);
    assert_eq!(
        failure(shop::Instance::with_options(options.clone())),
        "a time limit needs a module that is built as interruptible"
    );
    assert!(endless::Instance::with_options(options).is_ok());
}

#[test]
fn a_time_limit_covers_top_level_code() {
    porf::porf_js! { mod stuck { #![interruptible] for (;;) {} } }
    let options = Options::new().time_limit(Duration::from_millis(10));
    assert_eq!(stuck::Instance::with_options(options).unwrap_err().kind(), ErrorKind::TimedOut);
}
