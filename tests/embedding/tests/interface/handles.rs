use std::thread;

use porf::{ErrorKind, Kind, Options, Result, Value};
use porf_embedding_tests::shop::*;
use porf_embedding_tests::values;

use crate::{failure, stressed};

#[test]
fn a_value_gets_sets_indexes_and_calls() -> Result<()> {
    let mut js = stressed()?;
    let object = js.evaluate(r#"{ "list": [1, "two", null] }"#)?;
    object.set("bytes", &[1u8, 2])?;
    object.get("list")?.set(3, true)?;
    assert_eq!(object.keys()?, ["list", "bytes"]);
    assert_eq!(object.get("list")?.to::<(u8, String, Option<f64>, bool)>()?, (1, "two".into(), None, true));
    assert_eq!((object.get("bytes")?.to::<Vec<u8>>()?, object.get("list")?.length()?), (vec![1, 2], 4));
    assert_eq!(
        format!("{0} {0:?} {1:?} {2:?}", object.get("list")?, object.get("list")?.get(1)?, object.get(9)?),
        r#"1,two,,true Array String("two") Undefined"#
    );

    let account = js.evaluate("class")?.construct(("Ada", ()))?;
    assert_eq!(account.invoke("deposit", (5,))?.get("balance")?.to::<i32>()?, 5);
    assert_eq!(js.evaluate("class")?.get("shared")?.call(())?.kind(), Kind::Object);
    assert_eq!(account.invoke("deposit", &[Value::from(500)][..]).unwrap_err().name(), "RangeError");
    Ok(())
}

#[test]
fn misusing_a_value_is_an_error() -> Result<()> {
    assert_eq!(evaluate("frozen")?.set("a", 2).unwrap_err().name(), "TypeError");
    assert_eq!(evaluate("{}")?.call(()).unwrap_err().name(), "TypeError");
    assert_eq!(failure(Value::NULL.get("a")), "Null is not an object");
    assert_eq!(failure(evaluate("[1, 2.5]")?.to::<Vec<i32>>()), "[1]: 2.5 cannot be converted to `i32` exactly");
    assert_eq!(evaluate("{}")?.set("out", &mut [0u8]).unwrap_err().kind(), ErrorKind::Conversion);
    Ok(())
}

#[test]
fn a_value_outlives_tickets_but_not_its_instance() -> Result<()> {
    let mut js = values::Instance::with_options(Options::new().collect_always())?;
    let point = Value::try_from(js.make_point(3, 4)?)?;
    for _ in 0..100 {
        js.make_point(0, 0)?;
    }
    assert_eq!(js.manhattan(&point)?.value, 7.0);
    assert_eq!(values::manhattan(&point).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(js.add(Value::from("a"), Value::from(String::from("b")))?.to_string(), "ab");
    drop(js);
    assert_eq!((point.kind(), point.get("x").unwrap_err().kind()), (Kind::Object, ErrorKind::Stale));
    Ok(())
}

#[test]
fn dropping_a_value_frees_what_it_kept() -> Result<()> {
    let mut js = Instance::with_options(Options::new().memory_limit(16 << 20))?;
    let megabyte = vec![0u8; 1 << 20];
    for _ in 0..50 {
        js.to_value(&megabyte)?;
    }
    let kept: Result<Vec<_>> = (0..50).map(|_| js.to_value(&megabyte)).collect();
    assert_eq!(kept.unwrap_err().name(), "RangeError");
    Ok(())
}

#[test]
fn threads_take_turns_with_handles_and_the_owner() -> Result<()> {
    let mut js = Instance::new()?;
    for _ in 0..20 {
        let account = js.account_shared()?;
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| (0..200).for_each(|_| drop(account.deposit(1).unwrap())));
            }
            (0..200).for_each(|_| assert_eq!(js.shout(&["a"]).unwrap(), ["A"]));
        });
        assert_eq!(account.balance()?, 600.0);
        drop(account);
        js.halve(2)?;
    }
    Ok(())
}

#[test]
fn a_handle_that_leaves_during_a_call_waits_for_its_end() -> Result<()> {
    porf::porf_js! {
        function publish(send) {
            const box = { count: 0 };
            send(box);
            for (let i = 0; i < 1e6; i++) box.count = [i + 1][0];
        }
    }
    let (sender, boxes) = std::sync::mpsc::channel::<Value>();
    let reader = thread::spawn(move || boxes.recv().unwrap().get("count")?.to::<u32>());
    publish(porf::Function::new(move |arguments| Ok(sender.send(arguments[0].clone()).is_ok())))?;
    assert_eq!(reader.join().unwrap()?, 1_000_000);
    Ok(())
}
