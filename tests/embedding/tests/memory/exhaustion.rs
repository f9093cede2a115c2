//! Memory that the system refuses is an error, and the instance goes on.

use porf::{ErrorKind, Options, Result};
use porf_embedding_tests::hungry;

use crate::allocator::with_allowance;

fn assert_is_refusal<T>(result: Result<T>, what: &str) {
    let error = result.err().unwrap_or_else(|| panic!("{what} did not run out of memory"));
    assert!(error.name() == "RangeError" || error.message() == "out of memory", "{what}: {error:?}");
}

#[test]
fn whatever_the_allocator_refuses_is_an_error() -> Result<()> {
    for name in hungry::appetites()? {
        for allowance in [100 << 10, 1300 << 10, 2200 << 10] {
            let mut js = hungry::Instance::new()?;
            eprintln!("{name} with {allowance} bytes");
            let (result, refusals) = with_allowance(allowance, || js.eat(&name));
            assert_is_refusal(result, &name);
            assert!(refusals > 0, "{name}");
            js.forget()?;
            assert_eq!(js.results(1)?.len(), 1);
        }
    }
    Ok(())
}

#[test]
fn results_and_errors_that_do_not_fit_are_errors() -> Result<()> {
    for allowance in [1300 << 10, 4 << 20, 9 << 20] {
        let mut js = hungry::Instance::new()?;
        assert_is_refusal(with_allowance(allowance, || js.results(30_000)).0, "results");
        assert!(with_allowance(allowance, || js.shout(10 << 20)).0.is_err());
    }
    assert_eq!(with_allowance(100 << 10, hungry::Instance::new).0.unwrap_err().kind(), ErrorKind::Unavailable);
    Ok(())
}

#[test]
fn the_collector_needs_no_memory() -> Result<()> {
    for (options, count, rounds) in [(Options::new(), 6000, 8), (Options::new().collect_always(), 40, 2)] {
        let mut js = hungry::Instance::with_options(options)?;
        js.build(count)?;
        // The tables of blocks and shapes do need memory, so they first grow to their full size.
        js.churn(1)?;
        js.drain(1, 2 << 20)?;
        for allowance in [isize::MIN / 2, 2000, 100_000] {
            let (sum, refusals) = with_allowance(allowance, || js.churn(rounds));
            assert_eq!(sum?.value, f64::from(count * (count - 1)));
            assert!(refusals > 0 || count < 1000 && allowance > 0);
        }
    }
    Ok(())
}

/// It would take minutes if each link needed a pass over all the others.
#[test]
fn a_long_chain_of_weak_entries_survives() -> Result<()> {
    let mut js = hungry::Instance::new()?;
    js.build(100_000)?;
    assert_eq!(js.churn(2)?.value, 100_000.0 * 99_999.0);
    Ok(())
}

#[test]
fn an_emptied_array_gives_back_its_storage() -> Result<()> {
    let mut js = hungry::Instance::with_options(Options::new().memory_limit(8 << 20))?;
    assert_eq!(js.drain(150, 40_000)?.value, 300.0);
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_address_space_is_an_error() -> Result<()> {
    if !crate::is_alone("a_cap_on_address_space", "ulimit -v 400000") {
        return Ok(());
    }
    assert_eq!(hungry::Instance::new().unwrap_err().kind(), ErrorKind::Unavailable);
    for name in ["buffers", "resizable", "jobs", "timers", "bigint"] {
        let mut js = hungry::Instance::with_options(Options::new().reservation(0))?;
        // This leaves the allocator a few megabytes.
        let mut ballast = Vec::with_capacity(400);
        ballast.extend(std::iter::from_fn(|| {
            Some(Vec::<u8>::new()).and_then(|mut it| it.try_reserve(4 << 20).ok().map(|()| it))
        }));
        ballast.pop();
        let result = js.eat(name);
        drop(ballast);
        assert_is_refusal(result, name);
    }
    Ok(())
}
