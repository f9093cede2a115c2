//! Evaluates modules that await or are imported at run time: the algorithms of Cyclic Module Records.

use porf_abi::layout::function_info;

use super::pairs;
use crate::builtins::promise::{Handlers, Promise};
use crate::{List, Object, Result, Root, Value, Values, Vm, atom};

/// The items of a record.
const BODY: u32 = 0;
const NAMESPACE: u32 = 1;
const REQUESTS: u32 = 2;
const STATUS: u32 = 3;
/// What its evaluation threw, or a hole.
const ERROR: u32 = 4;
const ANCESTOR_INDEX: u32 = 5;
const CYCLE_ROOT: u32 = 6;
/// Its place among the modules that evaluate asynchronously, as long as it is one of them; else `undefined`.
const ASYNC_ORDER: u32 = 7;
const PROMISE: u32 = 8;
const ASYNC_PARENTS: u32 = 9;
const PENDING_DEPENDENCIES: u32 = 10;

const LINKED: Value = Value::int(0);
const EVALUATING: Value = Value::int(1);
const EVALUATING_ASYNC: Value = Value::int(2);
const EVALUATED: Value = Value::int(3);

pub fn new_module(vm: Vm, body: Value, namespace: Value) -> Result<Values> {
    let (requests, parents, zero) = (vm.new_array(0)?.into(), vm.new_array(0)?.into(), Value::int(0));
    let none = Value::UNDEFINED;
    let module =
        vm.values_from(&[body, namespace, requests, LINKED, Value::HOLE, zero, none, none, none, parents, zero])?;
    module.set(vm, CYCLE_ROOT, module);
    Ok(module)
}

pub fn set_module_requests(vm: Vm, module: Value, list: Value) -> Result<()> {
    module.known_values().set(vm, REQUESTS, list);
    Ok(())
}

fn modules_in(vm: Vm, module: Values, item: u32) -> impl Iterator<Item = Values> {
    let list = vm.as_list(module.get(vm, item));
    (0..).map_while(move |index| list.items(vm).get(index).map(|module| module.known_values()))
}

fn cycle_root(vm: Vm, module: Values) -> Values {
    module.get(vm, CYCLE_ROOT).known_values()
}

fn count(vm: Vm, module: Values, item: u32) -> u64 {
    module.get(vm, item).as_count()
}

fn awaits(vm: Vm, module: Values) -> bool {
    module.get(vm, BODY).known_object().compiled_flags(vm).is_some_and(|flags| flags & function_info::ASYNC != 0)
}

fn rethrow(vm: Vm, module: Values) -> Result<()> {
    module.get(vm, ERROR).present().map_or(Ok(()), |error| Err(vm.throw(error)))
}

pub fn evaluate_module(vm: Vm, module: Value) -> Result<Promise> {
    let module = cycle_root(vm, module.known_values());
    if let Some(promise) = Promise::of(vm, module.get(vm, PROMISE)) {
        return Ok(promise);
    }
    let (promise, mut stack) = (Promise::new(vm)?, List::new());
    module.set(vm, PROMISE, promise);
    if let Err(error) = vm.catch(evaluate(vm, module, &mut stack, &mut 0)) {
        for failed in stack.iter().map(|failed| failed.known_values()) {
            failed.set(vm, STATUS, EVALUATED);
            failed.set(vm, ERROR, error);
        }
        promise.reject(vm, error)?;
    } else if module.get(vm, STATUS) == EVALUATED {
        promise.fulfill(vm, Value::UNDEFINED)?;
    }
    Ok(promise)
}

/// InnerModuleEvaluation.
fn evaluate(vm: Vm, module: Values, stack: &mut List, next_index: &mut u64) -> Result<()> {
    if module.get(vm, STATUS) != LINKED {
        return rethrow(vm, module);
    }
    vm.check_stack()?;
    let index = *next_index;
    *next_index += 1;
    stack.push(vm, module)?;
    module.set(vm, STATUS, EVALUATING);
    module.set(vm, ANCESTOR_INDEX, index);
    for mut required in modules_in(vm, module, REQUESTS) {
        evaluate(vm, required, stack, next_index)?;
        if required.get(vm, STATUS) == EVALUATING {
            module.set(vm, ANCESTOR_INDEX, count(vm, module, ANCESTOR_INDEX).min(count(vm, required, ANCESTOR_INDEX)));
        } else {
            required = cycle_root(vm, required);
            rethrow(vm, required)?;
        }
        if required.get(vm, ASYNC_ORDER).is_number() {
            module.set(vm, PENDING_DEPENDENCIES, count(vm, module, PENDING_DEPENDENCIES) + 1);
            vm.as_list(required.get(vm, ASYNC_PARENTS)).push(vm, module)?;
        }
    }
    let waits = count(vm, module, PENDING_DEPENDENCIES) > 0;
    if waits || awaits(vm, module) {
        let order = vm.root(Root::AsyncModuleCount).map_or(0, Value::as_count) + 1;
        vm.set_root(Root::AsyncModuleCount, order);
        module.set(vm, ASYNC_ORDER, order);
    }
    if !waits {
        execute(vm, module)?;
    }
    while count(vm, module, ANCESTOR_INDEX) == index
        && let Some(member) = stack.pop().map(Value::known_values)
    {
        member.set(vm, STATUS, if member.get(vm, ASYNC_ORDER).is_number() { EVALUATING_ASYNC } else { EVALUATED });
        member.set(vm, CYCLE_ROOT, module);
        if member == module {
            break;
        }
    }
    Ok(())
}

/// ExecuteModule, or ExecuteAsyncModule.
fn execute(vm: Vm, module: Values) -> Result<()> {
    static FINISH: Handlers = Handlers {
        fulfilled: |vm, [module, ..]| fulfilled(vm, module.known_values()),
        rejected: |vm, [module, _, error]| rejected(vm, module.known_values(), error),
    };
    let result = vm.call(module.get(vm, BODY), Value::UNDEFINED, &[])?;
    match Promise::of(vm, result).filter(|_| awaits(vm, module)) {
        Some(promise) => promise.subscribe(vm, &FINISH, module.into(), Value::UNDEFINED),
        None => Ok(()),
    }
}

fn finish(vm: Vm, module: Values) -> Option<Promise> {
    module.set(vm, STATUS, EVALUATED);
    module.set(vm, ASYNC_ORDER, Value::UNDEFINED);
    Promise::of(vm, module.get(vm, PROMISE))
}

/// AsyncModuleExecutionFulfilled.
fn fulfilled(vm: Vm, module: Values) -> Result<()> {
    if module.get(vm, STATUS) == EVALUATED {
        return Ok(());
    }
    finish(vm, module).map_or(Ok(()), |promise| promise.fulfill(vm, Value::UNDEFINED))?;
    let mut ready = available_ancestors(vm, module)?;
    crate::list::small_sort(ready.permute(), |module| count(vm, module.known_values(), ASYNC_ORDER));
    for parent in ready.iter().map(|parent| parent.known_values()).filter(|parent| parent.get(vm, STATUS) != EVALUATED)
    {
        if let Err(error) = vm.catch(execute(vm, parent)) {
            rejected(vm, parent, error)?;
        } else if !awaits(vm, parent) {
            finish(vm, parent).map_or(Ok(()), |promise| promise.fulfill(vm, Value::UNDEFINED))?;
        }
    }
    Ok(())
}

/// GatherAvailableAncestors.
fn available_ancestors(vm: Vm, module: Values) -> Result<List> {
    let (mut ready, mut finished) = (List::new(), List::<Value>::from_slice(vm, &[module.into()])?);
    while let Some(module) = finished.pop() {
        for parent in modules_in(vm, module.known_values(), ASYNC_PARENTS) {
            let pending = count(vm, parent, PENDING_DEPENDENCIES);
            if pending == 0 || !cycle_root(vm, parent).get(vm, ERROR).is_hole() {
                continue;
            }
            parent.set(vm, PENDING_DEPENDENCIES, pending - 1);
            if pending == 1 {
                ready.push(vm, parent)?;
                if !awaits(vm, parent) {
                    finished.push(vm, parent)?;
                }
            }
        }
    }
    Ok(ready)
}

/// AsyncModuleExecutionRejected.
fn rejected(vm: Vm, module: Values, error: Value) -> Result<()> {
    if module.get(vm, STATUS) == EVALUATED {
        return Ok(());
    }
    vm.check_stack()?;
    module.set(vm, ERROR, error);
    finish(vm, module).map_or(Ok(()), |promise| promise.reject(vm, error))?;
    modules_in(vm, module, ASYNC_PARENTS).try_for_each(|parent| rejected(vm, parent, error))
}

pub fn import_module(vm: Vm, specifier: Value, options: Value, list: Value) -> Result<Promise> {
    let promise = Promise::new(vm)?;
    match vm.catch(find_module(vm, specifier, options, list)) {
        Ok(module) => vm.enqueue_job(continue_import, [module.into(), promise.into(), Value::UNDEFINED])?,
        Err(error) => promise.reject(vm, error)?,
    }
    Ok(promise)
}

fn find_module(vm: Vm, specifier: Value, options: Value, list: Value) -> Result<Values> {
    let specifier = vm.to_string(specifier)?.into();
    if !options.is_undefined()
        && let Some(attributes) = vm.get(vm.require_object(options, "The options of import()")?, atom::with)?.defined()
    {
        check_attributes(vm, vm.require_object(attributes, "The 'with' option")?)?;
    }
    for &[known, target] in pairs(vm, list) {
        if vm.strict_equals(known, specifier)? {
            return target.as_values().ok_or_else(|| vm.throw(target));
        }
    }
    Err(vm.type_error_with("Cannot import '{}': the specifier was not known at compile time", &[specifier]))
}

fn check_attributes(vm: Vm, attributes: Object) -> Result<()> {
    let mut entries = List::<Value>::new();
    for &key in vm.own_keys(attributes)?.iter().filter(|key| key.as_symbol().is_none()) {
        if vm.has_enumerable(attributes, key)? {
            entries.extend(vm, &[vm.key_value(key)?, vm.get(attributes, key)?])?;
        }
    }
    for &[name, value] in entries.as_chunks().0 {
        if !value.is_string() {
            return Err(vm.type_error_with("The import attribute '{}' must be a string", &[name]));
        } else if !vm.view(vm.to_string(name)?)?.is("type") {
            return Err(vm.type_error_with("The import attribute '{}' is not supported", &[name]));
        }
    }
    Ok(())
}

/// ContinueDynamicImport.
fn continue_import(vm: Vm, [module, promise, _]: [Value; 3]) -> Result<()> {
    static SETTLE: Handlers = Handlers {
        fulfilled: |vm, [module, promise, _]| {
            Promise::known(promise).resolve(vm, module.known_values().get(vm, NAMESPACE))
        },
        rejected: |vm, [_, promise, error]| Promise::known(promise).reject(vm, error),
    };
    evaluate_module(vm, module)?.subscribe(vm, &SETTLE, module, promise)
}
