//! Slices, closures and instances that JS or Rust uses when or where they are not expected.

use std::sync::{Arc, Mutex};
use std::thread;

use porf::{ErrorKind, Function, Options, Result, ReturnValue, Value};

porf::porf_js! {
    mod js {
        var kept = new Int32Array(0), views = [];

        function keep(slice) {
            kept = slice;
            views = [slice.subarray(1), new Uint8Array(slice.buffer), new DataView(slice.buffer), slice.values()];
        }

        function useKept() {
            const uses = [() => kept[0], () => (kept[0] = 1, kept[0]), () => views[0][0], () => views[1].fill(1),
                () => views[2].getInt8(0), () => views[3].next().value, () => kept.buffer.slice(0), () => new Int32Array(kept)];
            return uses.map((use) => { try { return String(use()); } catch (error) { return error.name; } }).join();
        }

        function during(slice, action) {
            keep(slice);
            return action();
        }

        function sumWhile(action) {
            let sum = 0;
            for (let i = 0, items = kept; i < 8; i++) {
                sum += items[i] ?? 1000;
                items[i] = 0;
                if (i === 3) action();
            }
            return sum;
        }

        function sumOwn(how, action) {
            const buffer = new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 });
            kept = new Int32Array(buffer).fill(1);
            return sumWhile(() => action(() => (how ? buffer.transfer(0) : buffer.resize(8))));
        }

        function add(value) {
            return views.push(value);
        }

        function elementsInView() {
            return views.reduce((sum, view) => sum + (view instanceof Int32Array ? view.length : 0), 0);
        }

        function object() {
            return { run: (action) => { action(); return [1, 2, 3].map(String).join(); } };
        }
    }
}

const AFTERWARDS: &str = "undefined,undefined,undefined,TypeError,TypeError,TypeError,TypeError,TypeError";

#[test]
fn no_view_of_a_slice_outlives_its_call_however_that_ends() -> Result<()> {
    let mut js = js::Instance::with_options(Options::new().collect_always())?;
    js.keep(&mut vec![1; 9])?;
    assert_eq!(js.use_kept()?.to_string(), AFTERWARDS);

    let fail = Function::new(|_| Err::<(), _>(porf::Error::other("no")));
    assert!(js.during(&mut vec![1; 9], fail).is_err());
    assert_eq!(js.use_kept()?.to_string(), AFTERWARDS);

    let panic = Function::new(|_| -> Result<()> { panic!("no") });
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| js.during(&mut vec![1; 9], panic))).is_err());
    assert_eq!(js.use_kept()?.to_string(), AFTERWARDS);
    Ok(())
}

#[test]
fn an_inner_call_takes_back_only_its_own_slice() -> Result<()> {
    let mut outer = [1; 8];
    let inner = || Function::new(|_| js::keep(&mut vec![5; 8]));
    let sum = js::during(&mut outer, Function::new(move |_| js::sum_while(inner())))?;
    assert_eq!((sum.value, outer), (8.0, [0; 8]));
    assert_eq!(js::use_kept()?.to_string(), AFTERWARDS);
    Ok(())
}

#[test]
fn a_loop_sees_a_buffer_that_a_callback_has_detached_or_shrunk() -> Result<()> {
    for transfers in [true, false] {
        let sum = js::sum_own(transfers, Function::new(|arguments| arguments[0].call(()).map(drop)))?;
        assert_eq!(sum.value, 4004.0);
    }
    Ok(())
}

#[test]
fn no_forged_pair_gives_a_lasting_view() -> Result<()> {
    let forge = Function::new(|_| {
        let pairs = (-4..4).flat_map(|r#type| (0..6).map(move |at| ReturnValue { value: at.into(), r#type }));
        // Each is an error, or a value that JS may see.
        pairs.for_each(|pair| _ = (js::add(pair), pair.to_string()));
        Ok(())
    });
    js::during(&mut vec![1; 9], forge)?;
    assert_eq!((js::use_kept()?.to_string().as_str(), js::elements_in_view()?.value), (AFTERWARDS, 0.0));
    Ok(())
}

#[test]
fn an_instance_that_its_own_callback_drops_finishes_the_call() -> Result<()> {
    let mut js = js::Instance::with_options(Options::new().collect_always())?;
    let object = Value::try_from(js.object()?)?;
    let owner = Arc::new(Mutex::new(Some(js)));
    let drop_it = Function::new(move |_| Ok(owner.lock().unwrap().take().is_some()));
    let result = object.invoke("run", (drop_it,))?;
    assert_eq!(result.to::<String>().unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(object.get("run").unwrap_err().kind(), ErrorKind::Stale);
    Ok(())
}

#[test]
fn a_small_stack_gives_a_result_or_an_error() -> Result<()> {
    let mut js = js::Instance::new()?;
    let object = Value::try_from(js.object()?)?;
    for kilobytes in [64, 136, 160, 256] {
        fn descend(object: Value) -> Result<Value> {
            object.clone().invoke("run", (Function::new(move |_| descend(object.clone())),))
        }
        let object = object.clone();
        let thread = thread::Builder::new().stack_size(kilobytes << 10).spawn(|| descend(object).unwrap_err()).unwrap();
        let error = thread.join().unwrap();
        assert!(error.kind() == ErrorKind::Unavailable || error.message().contains("stack"), "{error:?}");
    }
    thread::Builder::new().stack_size(64 << 10).spawn(|| drop(js)).unwrap().join().unwrap();
    Ok(())
}
