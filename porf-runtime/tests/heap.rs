//! Drives the heap, strings and objects from Rust, in an instance whose program is empty.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::Arc;

use porf_runtime::{
    ElementKind, Gc, Host, Instance, Intrinsic, JsString, Key, Options, Payload, Program, Result, Stack, TICKETS,
    Value, Vm, atom,
};

const RESERVATION: usize = 256 << 20;

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, 16).unwrap()
}

static HOST: Host = Host {
    // SAFETY: the size is not 0.
    reserve: |size| unsafe { alloc_zeroed(layout(size)) },
    commit: |_, _| true,
    discard: |_, _| false,
    // SAFETY: `reserve` gave it.
    release: |address, size, _| unsafe { dealloc(address, layout(size)) },
    write: |_, _| {},
    now: || 0.0,
    monotonic: || 0.0,
    sleep: |_| {},
    random: |_| false,
    time_zone_offset: |_| 0.0,
};

extern "C" fn initialize(_: Vm) {}

extern "C" fn call(_: Vm, _: u64, _: u64, _: u64, _: u64, _: u64) -> u64 {
    unreachable!("the program has no functions")
}

extern "C" fn run(_: Vm, _: u32) -> u64 {
    unreachable!("the program has no entries")
}

// SAFETY: an empty program imports nothing.
static PROGRAM: Program = unsafe { Program::new(initialize, call, run, &[], &[]) };

fn with_options(options: Options, test: &dyn Fn(Vm) -> Result<()>) {
    let instance = Instance::new(&PROGRAM, &HOST, Options { reservation: RESERVATION, ..options }).unwrap();
    let vm = instance.vm();
    let base = (&raw const instance).addr();
    // SAFETY: the test runs in frames below this one, and a test thread has a megabyte to spare.
    unsafe { vm.enter(Stack { limit: base - (1 << 20), base }) };
    if let Err(thrown) = vm.catch(black_box(test)(vm)) {
        panic!("{:?}", vm.describe_error(thrown));
    }
}

fn normally(test: impl Fn(Vm) -> Result<()>) {
    with_options(Options::default(), &test);
}

/// Also with a collection at every allocation.
fn both_ways(test: impl Fn(Vm) -> Result<()>) {
    normally(&test);
    with_options(Options { collect_always: true, ..Options::default() }, &test);
}

fn text(vm: Vm, value: impl Into<Value>) -> Result<String> {
    Ok(vm.view(vm.to_string(value.into())?)?.to_utf8_lossy())
}

fn random_below(state: &mut u64, bound: u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state >> 33) % bound
}

#[test]
fn properties_agree_with_a_model() {
    both_ways(|vm| {
        let mut seed = 1;
        for (is_array, spread) in [(false, 4), (false, 150), (true, 40), (true, 5000), (false, 5000)] {
            let object = if is_array { vm.new_array(0)?.object() } else { vm.new_object()? };
            let (mut elements, mut names) = (BTreeMap::new(), Vec::<(String, String)>::new());
            for step in 0..400 {
                let (number, value) = (random_below(&mut seed, spread), format!("value {step}"));
                let name = format!("key{number}");
                match random_below(&mut seed, 6) {
                    0 => _ = (vm.delete(object, Key::index(number as u32))?, elements.remove(&number)),
                    1 => _ = (vm.delete(object, vm.key(&name)?)?, names.retain(|entry| entry.0 != name)),
                    2 | 3 => {
                        _ = (vm.set_index(object, number, vm.string(&value)?.into())?, elements.insert(number, value))
                    }
                    _ => {
                        vm.set(object, vm.key(&name)?, vm.string(&value)?)?;
                        match names.iter_mut().find(|entry| entry.0 == name) {
                            Some(entry) => entry.1 = value,
                            None => names.push((name, value)),
                        }
                    }
                }
            }
            let entry = |&key: &Key| Ok((text(vm, key)?, text(vm, vm.get(object, key)?)?));
            let actual = vm.enumerable_keys(object)?.iter().map(entry).collect::<Result<Vec<_>>>()?;
            let expected = elements.into_iter().map(|(index, value)| (index.to_string(), value)).chain(names);
            assert_eq!(actual, expected.collect::<Vec<_>>());
        }
        Ok(())
    });
}

#[test]
fn ropes_and_slices_agree_with_a_model() {
    both_ways(|vm| {
        let (mut seed, mut strings, mut models) = (7, [JsString::EMPTY; 6], [const { Vec::<u16>::new() }; 6]);
        for step in 0..1500 {
            let [to, left, right] = [(); 3].map(|()| random_below(&mut seed, 6) as usize);
            let piece = if step % 50 == 0 { "λ".to_string() } else { format!("<piece {step}>") };
            (strings[to], models[to]) = match random_below(&mut seed, 5) {
                _ if models[left].len() > 2000 => {
                    (vm.substring(strings[left], 700, 800)?, models[left][700..800].to_vec())
                }
                0 => (vm.concat(strings[left], strings[right])?, [&models[left][..], &models[right]].concat()),
                1 => (vm.intern(strings[left])?, models[left].clone()),
                _ => {
                    let model = models[left].iter().copied().chain(piece.encode_utf16()).collect();
                    (vm.concat(strings[left], vm.string(&piece)?)?, model)
                }
            };
            assert!(vm.view(strings[right])?.units().eq(models[right].iter().copied()), "step {step}");
        }
        Ok(())
    });
}

#[test]
fn a_change_to_a_prototype_reaches_cached_look_ups() {
    both_ways(|vm| {
        let top = vm.new_object()?;
        let middle = vm.new_object_with(top, 2)?;
        let object = vm.new_object_with(middle, 2)?;
        let read = || text(vm, vm.get(object, atom::size)?);
        assert_eq!(read()?, "undefined");
        for (holder, value) in [(top, 1), (top, 2), (middle, 3)] {
            vm.set(holder, atom::size, value)?;
            assert_eq!(read()?, value.to_string());
        }
        vm.delete(middle, atom::size)?;
        assert_eq!(read()?, "2");
        vm.set_prototype_of(middle, None)?;
        assert_eq!(read()?, "undefined");
        Ok(())
    });
}

#[test]
fn garbage_keeps_the_heap_flat_and_a_deep_list_survives() {
    normally(|vm| {
        let mut list = Value::NULL;
        for index in 0..200_000 {
            list = vm.array_from(&[index.into(), list])?.into();
            vm.new_values(100)?;
        }
        assert!(vm.memory_used() < 40 << 20, "{} bytes", vm.memory_used());
        vm.collect_garbage();
        for index in (0..200_000).rev() {
            let items = vm.as_list(list).items(vm);
            assert!(items[0] == index.into());
            list = items[1];
        }
        Ok(())
    });
}

#[test]
fn running_out_of_memory_is_a_range_error_that_can_be_caught() {
    #[inline(never)]
    fn hoard(vm: Vm) -> Result<()> {
        let kept = vm.new_array(0)?;
        loop {
            kept.push(vm, vm.new_values(1000)?)?;
        }
    }
    for memory_limit in [2 << 20, usize::MAX] {
        with_options(Options { memory_limit, ..Options::default() }, &|vm| {
            let report = vm.describe_error(vm.catch(hoard(vm)).unwrap_err());
            assert_eq!((&*report.name, &*report.message), ("RangeError", "out of memory"));
            Ok(())
        });
    }
}

#[test]
fn payloads_are_dropped_when_they_die_or_with_the_instance() {
    struct Counted(#[allow(dead_code)] Arc<()>);
    impl Payload for Counted {}
    let counter = Arc::new(());
    normally(|vm| {
        (0..1000).try_for_each(|_| Gc::new(vm, Counted(counter.clone()))?.charge(vm, 1 << 20))?;
        assert!(Arc::strong_count(&counter) < 50);
        Ok(())
    });
    assert_eq!(Arc::strong_count(&counter), 1);
}

#[test]
fn a_borrowed_slice_and_its_views_end_with_the_call() {
    both_ways(|vm| {
        let (mut data, mark) = ([1.5f64, 2.5], vm.argument_mark());
        // SAFETY: `data` outlives the borrow.
        let array = unsafe { vm.borrow_slice(ElementKind::Float64, data.as_mut_ptr().cast(), 2, false) }?;
        let buffer = array.as_typed_array(vm).unwrap().buffer(vm)?;
        let bytes = vm.new_view(ElementKind::Uint8, Intrinsic::Uint8ArrayPrototype.into(), buffer, 8, None)?;
        assert_eq!((text(vm, vm.get(array, Key::index(1))?)?, bytes.len(vm)), ("2.5".into(), 8));
        assert!(!bytes.set(vm, 0, 1.into())?);
        vm.release_arguments(mark);
        assert!(vm.get(array, Key::index(1))?.is_undefined() && bytes.is_out_of_bounds(vm));
        Ok(())
    });
}

#[test]
fn a_ticket_lasts_for_a_fixed_number_of_others() {
    normally(|vm| {
        let issue = || vm.new_object().map(|object| vm.to_pair(object.into()));
        let (ticket, tag) = issue()?;
        (1..TICKETS).try_for_each(|_| issue().map(drop))?;
        assert!(vm.redeem(ticket, tag).is_some() && vm.redeem(ticket, tag + 1).is_none());
        normally(|other| other.new_object().map(|_| assert!(other.redeem(ticket, tag).is_none())));
        issue()?;
        assert!(vm.redeem(ticket, tag).is_none());
        Ok(())
    });
}
