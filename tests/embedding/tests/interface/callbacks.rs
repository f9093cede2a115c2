use std::cell::RefCell;
use std::error::Error as _;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use porf::{Error, Options, Result, Stream};
use porf_embedding_tests::hosted::{self, Context, RecordEntry};
use porf_embedding_tests::shop::*;

use crate::{failure, stressed};

#[derive(Default)]
pub struct Till {
    entries: RefCell<Vec<RecordEntry>>,
    /// Each download sends its address, and the way to answer it.
    pub downloads: Option<mpsc::Sender<(String, crate::futures::Answer)>>,
}

impl hosted::Host for Till {
    fn price_of(&self, _: Context<'_>, name: String) -> Result<f64> {
        name.parse().map_err(Error::other)
    }

    fn record(&self, _: Context<'_>, entry: RecordEntry) -> Result<()> {
        self.entries.borrow_mut().push(entry);
        Ok(())
    }

    fn factorial_in_rust(&self, js: Context<'_>, n: f64) -> Result<f64> {
        assert!(n != 1000.0, "too many");
        js.factorial(n)
    }

    fn download(&self, _: Context<'_>, address: String) -> impl Future<Output = Result<String>> + Send + 'static {
        let answer = crate::futures::Answer::default();
        self.downloads.as_ref().map(|downloads| downloads.send((address, answer.clone())));
        answer
    }
}

#[test]
fn imports_are_typed_and_have_state() -> Result<()> {
    let mut js = hosted::Instance::with_options(Till::default(), Options::new().collect_always())?;
    assert_eq!(js.checkout(&["1.5", "2"])?, 3.5);
    assert_eq!(
        js.with_host(|till: &Till| till.entries.borrow()[1].clone())?,
        RecordEntry { name: "2".into(), price: 2.0 }
    );
    assert_eq!(
        failure(js.misuse()),
        "TypeError: arguments[0]: a JS value of kind Number cannot be converted to `String`"
    );
    Ok(())
}

#[test]
fn rust_and_js_call_each_other_to_any_depth() -> Result<()> {
    let mut js = hosted::Instance::new(Till::default())?;
    assert_eq!(js.factorial(10)?, 3_628_800.0);
    assert!(js.factorial(1e9).unwrap_err().message().contains("stack"));
    assert_eq!(sum_over(3, |i| sum_over(i, |j| halve(2 * j as i32 + 2).map(f64::from)))?, 4.0);
    Ok(())
}

#[test]
fn a_rust_error_is_an_exception_and_keeps_its_source() -> Result<()> {
    assert_eq!(attempt(|| Err(Error::named("RangeError", "too far")))?, "true RangeError: too far");
    assert_eq!(attempt(|| Err(Error::named("Missing", "no key")))?, "false Missing: no key");
    let error = hosted::Instance::new(Till::default())?.checkout(&["free"]).unwrap_err();
    assert!(error.source().is_some_and(|source| source.is::<std::num::ParseFloatError>()));
    assert!(
        error.stack().starts_with("Error: invalid float literal\n    at checkout (hosted.ts:"),
        "{}",
        error.stack()
    );
    Ok(())
}

#[test]
fn an_error_has_its_causes_even_if_they_go_round() {
    porf::porf_js! {
        function fail() {
            const error = new Error("outer", { cause: new TypeError("inner") });
            error.cause.cause = error;
            throw error;
        }
    }
    let error = fail().unwrap_err();
    let messages: Vec<_> =
        std::iter::successors(Some(&error), |error| Error::cause(error)).map(Error::message).collect();
    assert_eq!((&messages[..3], messages.len()), (&["outer", "inner", "outer"][..], 17));
}

#[test]
fn a_panic_passes_every_handler_and_resumes_in_rust() -> Result<()> {
    let mut js = Instance::new()?;
    let panic = |call: &mut dyn FnMut() -> Result<()>| {
        *catch_unwind(AssertUnwindSafe(call)).unwrap_err().downcast::<&str>().unwrap()
    };
    assert_eq!(panic(&mut || js.retry(|| panic!("first"))), "first");
    assert_eq!(panic(&mut || js.in_promise(|| panic!("second"))), "second");
    assert_eq!((js.calls()?, js.attempt(|| Ok(()))?), (0.0, "done".into()));

    let mut js = hosted::Instance::new(Till::default())?;
    assert_eq!(panic(&mut || js.factorial(1005).map(drop)), "too many");
    assert_eq!(js.factorial(3)?, 6.0);
    Ok(())
}

#[test]
fn a_closure_may_borrow_and_is_taken_back() -> Result<()> {
    let (mut js, mut seen) = (stressed()?, Vec::new());
    let sum = js.sum_over(3, |i| {
        seen.push(i);
        Ok(i * i)
    });
    assert_eq!((sum?, seen), (5.0, vec![0.0, 1.0, 2.0]));

    let local = String::from("local");
    js.listen_briefly(|_| Ok(local.clone()))?;
    assert!(js.notify("late").unwrap_err().message().contains("@keeps"));
    Ok(())
}

#[test]
fn a_kept_closure_lives_until_js_drops_it() -> Result<()> {
    let (mut js, witness) = (Instance::new()?, Arc::new(()));
    let keep = |js: &mut Instance| {
        let witness = witness.clone();
        js.listen(Some(Box::new(move |text| Ok(format!("{text} {}", Arc::strong_count(&witness))))))
    };
    keep(&mut js)?;
    let mut js = std::thread::spawn(move || js.churn().map(|()| js)).join().unwrap()?;
    assert_eq!(js.notify("count")?.as_deref(), Some("count 2"));

    // The collector is conservative, so a few may stay.
    (0..100).try_for_each(|_| keep(&mut js))?;
    js.churn()?;
    assert!(Arc::strong_count(&witness) < 10);
    drop(js);
    assert_eq!(Arc::strong_count(&witness), 1);
    Ok(())
}

#[test]
fn a_closure_cannot_run_inside_itself() -> Result<()> {
    listen(Some(Box::new(|text| Ok(notify(&text)?.unwrap_or_default()))))?;
    assert_eq!(failure(notify("again")), "TypeError: A Rust closure cannot be called while it is running");
    Ok(())
}

#[test]
fn the_console_can_be_captured() -> Result<()> {
    porf::porf_js! { mod chatty { console.log("start", [1]); function warn() { console.error("a\nb"); } } }
    let (sender, lines) = mpsc::channel();
    let options = Options::new().console(move |stream, line| sender.send((stream, line.to_owned())).unwrap());
    chatty::Instance::with_options(options)?.warn()?;
    assert_eq!(
        lines.iter().collect::<Vec<_>>(),
        [(Stream::Output, "start [ 1 ]".into()), (Stream::Error, "a\nb".into())]
    );
    Ok(())
}
