//! Instances, threads and limits.

use std::sync::mpsc;
use std::thread;

use porf::{ErrorKind, Options, Result};
use porf_embedding_tests::{state, values};
use rayon::prelude::*;

#[test]
fn instances_share_nothing() -> Result<()> {
    let mut instances = (0..1000).map(|_| state::Instance::new()).collect::<Result<Vec<_>>>()?;
    instances[0].next()?;
    let counts = instances.iter_mut().map(|js| Ok(js.next()?.value)).collect::<Result<Vec<_>>>()?;
    assert_eq!((counts[0], counts.iter().sum()), (2.0, 1001.0));
    drop(instances);
    assert_eq!(state::Instance::new()?.next()?.value, 1.0);
    Ok(())
}

#[test]
fn each_thread_has_its_own() {
    let count = || (0..3).map(|_| state::next().unwrap().value).collect::<Vec<_>>();
    for worker in [thread::spawn(count), thread::spawn(count)] {
        assert_eq!(worker.join().unwrap(), [1.0, 2.0, 3.0]);
    }
}

#[test]
fn an_instance_moves_between_threads() -> Result<()> {
    let mut js = state::Instance::with_options(Options::new().collect_always())?;
    js.keep("here")?;
    let mut js = thread::spawn(move || js.keep("elsewhere").map(|_| js)).join().unwrap()?;
    assert_eq!(js.kept_length()?.value, 9.0);
    Ok(())
}

#[test]
fn nested_rayon_jobs_may_call_js() -> Result<()> {
    let row = |y| (0..200).into_par_iter().map(|x| Ok(String::try_from(values::add(format!("{y}:"), x)?)?.len())).sum();
    let total = (100..200).into_par_iter().map(row).map(|row: Result<usize>| row).sum::<Result<usize>>()?;
    assert_eq!(total, 100 * (200 * 4 + 10 + 90 * 2 + 100 * 3));
    Ok(())
}

#[test]
fn a_call_from_an_exiting_thread_works_or_says_why_not() {
    struct Farewell(mpsc::Sender<Result<f64>>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0.send(state::next().map(|count| count.value)).unwrap();
            self.0.send(state::Instance::new().and_then(|mut js| js.next()).map(|count| count.value)).unwrap();
        }
    }
    thread_local!(static FAREWELL: std::cell::OnceCell<Farewell> = const { std::cell::OnceCell::new() });

    for registered_first in [true, false] {
        let (sender, results) = mpsc::channel();
        let worker = thread::spawn(move || {
            let register = || FAREWELL.with(|cell| cell.get_or_init(|| Farewell(sender.clone())).0.clone());
            registered_first.then(register);
            state::next().unwrap();
            register();
        });
        worker.join().unwrap();
        // The platform chooses the order of the destructors.
        let shared = results.recv().unwrap().map_err(|error| error.kind());
        assert!(shared == Ok(2.0) || shared == Err(ErrorKind::Unavailable), "{shared:?}");
        assert_eq!(results.recv().unwrap(), Ok(1.0));
    }
}

#[test]
fn a_slice_that_js_keeps_is_empty_after_the_call() -> Result<()> {
    let mut js = state::Instance::new()?;
    js.keep(&[1, 2, 3])?;
    assert_eq!(js.kept_length()?.value, 0.0);
    Ok(())
}

#[test]
fn promise_jobs_run_before_a_call_returns() -> Result<()> {
    let mut js = state::Instance::new()?;
    assert_eq!((js.next_later()?.value, js.next()?.value), (0.0, 2.0));
    assert_eq!(js.fail_later().unwrap_err().to_string(), "Error: later");
    assert_eq!(js.next()?.value, 3.0);
    Ok(())
}

#[test]
fn endless_recursion_is_an_error_on_any_stack() {
    let descend = |size| thread::Builder::new().stack_size(size).spawn(|| state::descend(0)).unwrap().join().unwrap();
    assert_eq!(descend(256 << 10).unwrap_err().name(), "RangeError");
    assert_eq!(descend(8 << 20).unwrap_err().name(), "RangeError");
    assert!(descend(64 << 10).is_err());
}

#[test]
fn running_out_of_memory_is_an_error() -> Result<()> {
    for options in [Options::new().memory_limit(8 << 20), Options::new().reservation(0)] {
        let mut js = state::Instance::with_options(options)?;
        assert_eq!(js.hoard().unwrap_err().to_string(), "RangeError: out of memory");
        assert!(js.next()?.value > 1000.0);
    }
    Ok(())
}

#[test]
fn top_level_code_that_throws_fails_every_call() {
    porf::porf_js! {
        mod broken {
            function ready() { return true; }
            throw new Error("no configuration");
        }
    }
    assert_eq!(broken::Instance::new().unwrap_err().message(), "no configuration");
    for _ in 0..2 {
        assert_eq!(broken::ready().unwrap_err().message(), "no configuration");
    }
}
