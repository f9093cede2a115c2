use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Poll, Waker};
use std::thread;

use porf::{Error, ErrorKind, Options, Result};
use porf_embedding_tests::hosted::Instance;

use crate::callbacks::Till;
use crate::failure;

/// A future that another thread completes.
#[derive(Clone, Default)]
pub struct Answer(Arc<Mutex<Slot>>);

#[derive(Default)]
struct Slot {
    result: Option<Result<String>>,
    waker: Option<Waker>,
}

impl Answer {
    fn give(&self, result: Result<String>) {
        let mut slot = self.0.lock().unwrap();
        slot.result = Some(result);
        slot.waker.take().into_iter().for_each(Waker::wake);
    }
}

impl Future for Answer {
    type Output = Result<String>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut slot = self.0.lock().unwrap();
        slot.waker = Some(context.waker().clone());
        slot.result.take().map_or(Poll::Pending, Poll::Ready)
    }
}

fn is_pending(future: &mut (impl Future + Unpin)) -> bool {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop())).is_pending()
}

#[test]
fn js_awaits_rust_futures_that_finish_in_any_order() -> Result<()> {
    let (downloads, requests) = mpsc::channel();
    let mut till = Till::default();
    till.downloads = Some(downloads);
    let mut js = Instance::with_options(till, Options::new().collect_always())?;
    let (first, second) = (js.gather(&["a", "missing"]), js.gather(&["b"]));
    let waiters = [first, second].map(|promise| thread::spawn(move || promise.wait()));
    for (address, answer) in requests.try_iter().collect::<Vec<_>>().into_iter().rev() {
        answer.give(if address == "missing" { Err(Error::other("404")) } else { Ok(address.to_uppercase()) });
    }
    assert_eq!(waiters.map(|waiter| waiter.join().unwrap()), [Ok("A (404)".into()), Ok("B".into())]);
    Ok(())
}

#[test]
fn timers_run_while_a_promise_is_awaited_and_slices_are_copied() -> Result<()> {
    let mut js = Instance::new(Till::default())?;
    let (slow, quick) = (js.sum_later(&vec![1.0; 1000], 20), js.sum_later(&[], 1));
    assert_eq!(slow.wait()?, 1000.0);
    assert_eq!(failure(quick.wait()), "RangeError: nothing to sum");
    Ok(())
}

#[test]
fn a_rust_future_may_await_the_same_instance() -> Result<()> {
    let mut js = Instance::new(Till::default())?;
    let mut inner = vec![js.sum_later(&[10.0], 5), js.sum_later(&[100.0], 1)];
    let result = js.twice(move |n| {
        let inner = inner.pop().unwrap();
        Box::pin(async move { Ok(n + inner.await?) })
    });
    assert_eq!(result.wait()?.value, 111.0);
    Ok(())
}

#[test]
fn a_later_call_or_the_end_of_the_instance_wakes_a_waiter() -> Result<()> {
    let mut js = Instance::new(Till::default())?;
    let start = |js: &mut Instance| {
        let mut gate = js.gate();
        assert!(is_pending(&mut gate));
        thread::spawn(move || gate.wait())
    };
    let waiter = start(&mut js);
    js.release("open")?;
    assert_eq!(waiter.join().unwrap()?, "open");
    let waiter = start(&mut js);
    drop(js);
    assert_eq!(waiter.join().unwrap().unwrap_err().kind(), ErrorKind::Stale);
    Ok(())
}

#[test]
fn any_value_can_be_awaited() -> Result<()> {
    porf::porf_js! { function thenable(): object { return { then(resolve) { resolve("later"); } }; } }
    assert_eq!(thenable()?.into_future().wait()?.to::<String>()?, "later");
    Ok(())
}

#[test]
fn blocking_inside_the_same_instance_is_an_error() {
    porf::porf_js! {
        async function soon() { await 0; }
        function run(action: () => void): void { action(); }
    }
    assert_eq!(failure(run(|| soon().wait().map(drop))), "Error: cannot wait for a promise while its JS is running");
}
