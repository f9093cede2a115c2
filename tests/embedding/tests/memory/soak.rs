//! Memory stays flat over many calls and many instances. `PORF_SOAK=full` runs a hundred times as many calls.

use std::sync::Barrier;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs, thread};

use porf::{Function, Result, Value};
use porf_embedding_tests::{shop, values};

use crate::allocator::HELD;

const THREADS: usize = 8;
const CALLS_PER_ROUND: usize = 20;
const STAGES: usize = 10;

fn is_full() -> bool {
    env::var_os("PORF_SOAK").is_some_and(|size| size == "full")
}

/// The kilobytes that are resident, and those that the allocator has handed out.
fn memory() -> [usize; 2] {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let resident =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok());
    [resident.unwrap(), HELD.load(Relaxed) >> 10]
}

/// Heaps grow between collections, so the peaks of the two halves are compared.
fn assert_is_flat(samples: &[[usize; 2]], slack: [usize; 2]) {
    println!("resident and allocated KB: {samples:?}");
    let (early, late) = samples.split_at(samples.len() / 2);
    for which in 0..2 {
        let peak = |samples: &[[usize; 2]]| samples.iter().map(|sample| sample[which]).max().unwrap();
        assert!(peak(late) <= peak(early) + slack[which], "{samples:?}");
    }
}

/// Makes [`CALLS_PER_ROUND`] calls, on this thread's instances and through a handle that all threads share.
fn round(number: usize, shared: &Value) -> Result<()> {
    let (n, mut numbers) = ((number % 1000) as f64, [1.0; 16]);
    for term in 0..6 {
        assert_eq!(values::add(n, term)?.value, n + f64::from(term));
    }
    assert_eq!(String::try_from(values::add("€", number)?)?, format!("€{number}"));
    assert_eq!(values::manhattan(values::make_point(n, 1)?)?.value, n + 1.0);
    values::scale(&mut numbers, &[2.0; 16], n)?;
    assert_eq!(shop::mean(&numbers)?, 2.0 * n);
    assert_eq!(shop::shout(&["a", "é"])?, ["A", "É"]);
    assert_eq!(shop::sum_over(3, |index| Ok(index + n))?, 3.0 + 3.0 * n);
    assert_eq!(values::raise(number).unwrap_err().message(), number.to_string());
    assert_eq!(values::type_of(Function::new(move |_| Ok(n)))?.to_string(), "function");
    let parsed = shop::evaluate(&format!("{{\"name{number}\": [{n}]}}"))?;
    assert_eq!(parsed.get(format!("name{number}"))?.get(0)?.to::<f64>()?, n);
    shared.set("last", format!("text {number}"))?;
    assert!(shared.get("last")?.to::<String>()?.starts_with("text "));
    Ok(())
}

#[test]
fn many_calls_on_many_threads() -> Result<()> {
    if !crate::is_alone("many_calls_on_many_threads", "true") {
        return Ok(());
    }
    let rounds = if is_full() { 100_000_000 } else { 1_000_000 } / CALLS_PER_ROUND / THREADS / STAGES;
    let (shared, pause) = (shop::evaluate("{}")?, Barrier::new(THREADS + 1));
    let work = || {
        for stage in 0..STAGES {
            let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                (stage * rounds..(stage + 1) * rounds).for_each(|number| round(number, &shared).unwrap());
            }));
            // The others would wait for ever.
            done.unwrap_or_else(|_| std::process::exit(1));
            pause.wait();
            pause.wait();
        }
    };
    let samples: Vec<_> = thread::scope(|scope| {
        (0..THREADS).for_each(|_| drop(scope.spawn(work)));
        (0..STAGES).map(|_| (pause.wait(), memory(), pause.wait()).1).collect()
    });
    // In the short run the heaps have yet to reach their usual size.
    assert_is_flat(&samples, [if is_full() { 10 << 10 } else { 24 << 10 }, 5 << 10]);
    Ok(())
}

#[test]
fn many_instances() -> Result<()> {
    if !crate::is_alone("many_instances", "true") {
        return Ok(());
    }
    let count = if is_full() { 100_000 } else { 400 } / THREADS / STAGES;
    let live = || -> Result<()> {
        let mut js = shop::Instance::new()?;
        js.listen(Some(Box::new(Ok)))?;
        let outliving = js.evaluate("map")?;
        assert_eq!(js.notify("text")?.as_deref(), Some("text"));
        drop(js);
        assert!(outliving.get("size").is_err());
        Ok(())
    };
    let stage = |_| {
        let work = move || (0..count).try_for_each(|_| live()).and_then(|()| shop::calls());
        let workers: Vec<_> = (0..THREADS).map(|_| thread::spawn(work)).collect();
        workers.into_iter().for_each(|worker| assert_eq!(worker.join().unwrap(), Ok(0.0)));
        memory()
    };
    let samples: Vec<_> = (0..STAGES).map(stage).collect();
    assert_is_flat(&samples, [8 << 10, 1]);
    Ok(())
}
