use std::time::Duration;

use porf::ErrorKind;

porf::include_js!(kernels);
porf::include_js!(rules);

#[test]
fn memory() -> porf::Result<()> {
    let options = porf::Options::new().memory_limit(64 << 20);
    let mut js = kernels::Instance::with_options(options)?; // or Instance::new()
    js.fib(10)?;
    assert_eq!(js.fib(10)?.value, 55.0);
    Ok(())
}

#[test]
fn time() -> porf::Result<()> {
    let mut js = rules::Instance::with_options(porf::Options::new().time_limit(Duration::from_millis(50)))?;
    let interrupter = js.interrupter(); // Clone + Send + Sync
    std::thread::spawn(move || interrupter.interrupt());
    assert!(matches!(js.spin().unwrap_err().kind(), ErrorKind::Interrupted | ErrorKind::TimedOut));
    Ok(())
}
