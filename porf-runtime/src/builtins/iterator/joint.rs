//! The functions that join several iterables: `Iterator.concat`, `zip` and `zipKeyed`.

use super::flattenable;
use super::helper::{Behaviour, OWN, new_helper, record_at, set_record};
use crate::{
    Call, DenseArray, IteratorRecord, Key, List, NativeIterator, Object, Prototype, Result, Throw, Value, Vm, atom,
};

pub fn concat(vm: Vm, call: &Call) -> Result {
    /// The fields: the record that is being read, and a list of the iterables that are left, each with its method.
    const CURRENT: u32 = OWN;
    const WAITING: u32 = OWN + 2;
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        let waiting = vm.as_list(helper.get(vm, WAITING));
        loop {
            if let Some(value) = record_at(vm, helper, CURRENT).map_or(Ok(None), |current| current.step(vm))? {
                return Ok(Some(value));
            }
            let Some(&[iterable, method]) = waiting.items(vm).first_chunk() else { return Ok(None) };
            waiting.drop_front(vm, 2);
            set_record(vm, helper, CURRENT, Some(IteratorRecord::from_method(vm, iterable, method.known_object())?));
        }
    }
    fn close(vm: Vm, helper: NativeIterator) -> Result<()> {
        record_at(vm, helper, CURRENT).map_or(Ok(()), |current| current.close(vm))
    }
    let waiting = vm.new_array(2 * call.args.len())?;
    for &iterable in call.args {
        vm.require_object(iterable, "An iterable")?;
        waiting.extend(vm, &[iterable, vm.iterator_method(iterable)?.into()])?;
    }
    new_helper(vm, &Behaviour { step, close }, &[Value::UNDEFINED, Value::UNDEFINED, waiting.into()])
}

/// The fields of a zip. The keys are `undefined` unless it is keyed, and are packed.
const INPUTS: u32 = OWN;
const MODE: u32 = OWN + 1;
const PADDING: u32 = OWN + 2;
const KEYS: u32 = OWN + 3;

const MODES: [&str; 3] = ["shortest", "longest", "strict"];
const SHORTEST: Value = Value::int(0);
const LONGEST: Value = Value::int(1);

/// A list of iterators, each followed by its `next`. One that has ended is `null`.
#[derive(Clone, Copy)]
struct Inputs(DenseArray);

impl Inputs {
    fn count(self, vm: Vm) -> usize {
        self.0.len(vm) / 2
    }

    fn get(self, vm: Vm, index: usize) -> Option<IteratorRecord> {
        let items = self.0.items(vm);
        items[2 * index].as_object().map(|iterator| IteratorRecord { iterator, next: items[2 * index + 1] })
    }

    fn add(self, vm: Vm, value: Value) -> Result<()> {
        let record = flattenable(vm, value)?;
        self.0.extend(vm, &[record.iterator.into(), record.next])
    }

    /// Steps one that is open. If that ends it or throws, it is open no longer.
    fn step<T>(self, vm: Vm, index: usize, step: fn(IteratorRecord, Vm) -> Result<Option<T>>) -> Result<Option<T>> {
        let result = self.get(vm, index).map_or(Ok(None), |record| step(record, vm));
        if !matches!(result, Ok(Some(_))) {
            self.0.items_mut(vm)[2 * index] = Value::NULL;
        }
        result
    }

    /// IteratorCloseAll.
    fn close(self, vm: Vm, mut completion: Result<()>) -> Result<()> {
        for record in (0..self.count(vm)).rev().filter_map(|index| self.get(vm, index)) {
            completion = if completion.is_ok() { record.close(vm) } else { Err(record.abort(vm)) };
        }
        completion
    }

    /// IfAbruptCloseIterators.
    fn close_on_error<T>(self, vm: Vm, result: Result<T>) -> Result<T> {
        result.inspect_err(|_| _ = self.close(vm, Err(Throw)))
    }
}

/// Gives the mode and the `padding` option.
fn read_options(vm: Vm, options: Value) -> Result<(Value, Option<Object>)> {
    let Some(options) = options.defined() else { return Ok((SHORTEST, None)) };
    let options = vm.require_object(options, "The options")?;
    let Some(mode) = vm.get(options, atom::mode)?.defined() else { return Ok((SHORTEST, None)) };
    let mode = mode.as_string().map(|mode| vm.view(mode)).transpose()?;
    let mode = mode.and_then(|mode| MODES.iter().position(|known| mode.is(known))).map(Value::from);
    let mode = mode.ok_or_else(|| vm.type_error("The mode must be \"shortest\", \"longest\" or \"strict\""))?;
    let padding = if mode == LONGEST { vm.get(options, atom::padding)?.defined() } else { None };
    Ok((mode, padding.map(|padding| vm.require_object(padding, "The padding")).transpose()?))
}

static ZIP: Behaviour =
    Behaviour { step: step_zip, close: |vm, helper| Inputs(vm.as_list(helper.get(vm, INPUTS))).close(vm, Ok(())) };

pub fn zip(vm: Vm, call: &Call) -> Result {
    vm.require_object(call.arg(0), "The iterables")?;
    let (mode, option) = read_options(vm, call.arg(1))?;
    let (inputs, padding) = (Inputs(vm.new_array(0)?), vm.new_array(0)?);
    let iterables = IteratorRecord::open(vm, call.arg(0))?;
    while let Some(value) = inputs.close_on_error(vm, iterables.step(vm))? {
        iterables.close_on_error(vm, inputs.close_on_error(vm, inputs.add(vm, value)))?;
    }
    if let Some(option) = option {
        inputs.close_on_error(vm, read_padding(vm, option, padding, inputs.count(vm)))?;
    }
    new_helper(vm, &ZIP, &[inputs.0.into(), mode, padding.into()])
}

fn read_padding(vm: Vm, iterable: Object, padding: DenseArray, count: usize) -> Result<()> {
    let record = IteratorRecord::open(vm, iterable.into())?;
    while padding.len(vm) < count {
        let Some(value) = record.step(vm)? else { return Ok(()) };
        padding.push(vm, value)?;
    }
    record.close(vm)
}

pub fn zip_keyed(vm: Vm, call: &Call) -> Result {
    let iterables = vm.require_object(call.arg(0), "The iterables")?;
    let (mode, option) = read_options(vm, call.arg(1))?;
    let (inputs, padding, keys) = (Inputs(vm.new_array(0)?), vm.new_array(0)?, vm.new_array(0)?);
    let open = || {
        for &key in vm.own_keys(iterables)?.iter() {
            if vm.has_enumerable(iterables, key)?
                && let Some(value) = vm.get(iterables, key)?.defined()
            {
                keys.push(vm, key.packed())?;
                inputs.add(vm, value)?;
            }
        }
        let pad =
            |option| keys.items(vm).iter().try_for_each(|&key| padding.push(vm, vm.get(option, Key::unpack(key))?));
        option.map_or(Ok(()), pad)
    };
    inputs.close_on_error(vm, open())?;
    new_helper(vm, &ZIP, &[inputs.0.into(), mode, padding.into(), keys.into()])
}

fn step_zip(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
    let inputs = Inputs(vm.as_list(helper.get(vm, INPUTS)));
    let Some(values) = inputs.close_on_error(vm, next_values(vm, helper, inputs))? else {
        return inputs.close(vm, Ok(())).map(|()| None);
    };
    let Some(keys) = helper.get(vm, KEYS).defined() else { return Ok(Some(vm.array_from(&values)?.into())) };
    let result = vm.new_object_with(Prototype::NULL, values.len())?;
    for (&key, &value) in vm.as_list(keys).items(vm).iter().zip(values.iter()) {
        vm.create_data_property(result, Key::unpack(key), value)?;
    }
    Ok(Some(result.into()))
}

fn next_values(vm: Vm, helper: NativeIterator, inputs: Inputs) -> Result<Option<List>> {
    let (mode, count) = (helper.get(vm, MODE), inputs.count(vm));
    let uneven = || vm.type_error("The iterables of a strict zip must have the same length");
    let (mut values, mut any_open) = (List::with_capacity(vm, count)?, false);
    for index in 0..count {
        let value = inputs.step(vm, index, IteratorRecord::step)?;
        any_open |= value.is_some();
        match (value, mode) {
            (Some(value), _) => values.push(vm, value)?,
            (None, SHORTEST) => return Ok(None),
            (None, LONGEST) => {
                let padding = vm.as_list(helper.get(vm, PADDING)).items(vm).get(index).copied();
                values.push(vm, padding.unwrap_or(Value::UNDEFINED))?;
            }
            _ if index > 0 => return Err(uneven()),
            _ => {
                for other in 1..count {
                    inputs.step(vm, other, IteratorRecord::step_result)?.map_or(Ok(()), |_| Err(uneven()))?;
                }
                return Ok(None);
            }
        }
    }
    Ok(any_open.then_some(values))
}
