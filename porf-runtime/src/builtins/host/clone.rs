//! `structuredClone`.

use super::{bytes_of, dom_exception};
use crate::builtins::binary::data_view::DataView;
use crate::builtins::collections::Table;
use crate::{Buffer, Call, Class, Gc, Intrinsic, List, Object, Result, Throw, Value, Vm, atom};

const ERRORS: [Intrinsic; 6] = [
    Intrinsic::EvalError,
    Intrinsic::RangeError,
    Intrinsic::ReferenceError,
    Intrinsic::SyntaxError,
    Intrinsic::TypeError,
    Intrinsic::UriError,
];

pub fn structured_clone(vm: Vm, call: &Call) -> Result {
    let value = *call.args.first().ok_or_else(|| vm.type_error("The value to clone is missing"))?;
    let transferred = transfer_list(vm, call.arg(1))?;
    let cloner = Cloner { vm, copies: Table::new(vm, Class::Map, Intrinsic::MapPrototype)? };
    let copy = cloner.value(value)?;
    for buffer in transferred.iter().filter_map(|&buffer| vm.buffer_of(buffer)) {
        vm.detach(buffer)?;
    }
    Ok(copy)
}

fn transfer_list(vm: Vm, options: Value) -> Result<List> {
    let list = if options.is_nullish() { options } else { vm.get(options, vm.key("transfer")?)? };
    let list = if list.is_nullish() { List::new() } else { vm.iterable_to_list(list)? };
    let can_move = |&item: &Value| {
        vm.buffer_of(item).is_some_and(|buffer| !buffer.get(vm).is_shared() && !buffer.get(vm).is_detached())
    };
    match list.iter().find(|item| !can_move(item)) {
        Some(&item) => Err(refuse(vm, item)),
        None => Ok(list),
    }
}

fn refuse(vm: Vm, value: Value) -> Throw {
    let message = vm.describe(value).and_then(|shown| vm.check_room(6 * shown.len(vm)).and_then(|()| vm.utf8(shown)));
    message.map_or(Throw, |shown| dom_exception::throw(vm, "DataCloneError", &(shown + " could not be cloned.")))
}

struct Cloner {
    vm: Vm,
    /// The copy of each object that has been met.
    copies: Table,
}

impl Cloner {
    fn value(&self, value: Value) -> Result {
        let vm = self.vm;
        let Some(object) = value.as_object() else {
            return if value.is_symbol() { Err(refuse(vm, value)) } else { Ok(value) };
        };
        if let Some(copy) = self.copies.get(vm, value)? {
            return Ok(copy);
        }
        vm.check_stack()?;
        let copy = self.shell(object)?;
        self.copies.set(vm, value, copy.into())?;
        self.fill(object, copy)?;
        Ok(copy.into())
    }

    /// A copy without the contents that could lead back to the object.
    fn shell(&self, object: Object) -> Result<Object> {
        let (vm, value) = (self.vm, object.value());
        if let Some(array) = value.as_typed_array(vm).filter(|array| !array.is_out_of_bounds(vm)) {
            let (kind, offset) = (array.kind(vm), array.byte_offset(vm) as u64);
            let length = (!array.is_length_tracking(vm)).then(|| array.len(vm) as u64);
            let prototype = Intrinsic::typed_array_prototype(kind).into();
            return Ok(vm.new_view(kind, prototype, self.buffer(array.buffer(vm)?)?, offset, length)?.object());
        }
        if let Some(view) = DataView::of(vm, value).filter(|view| view.byte_length(vm).is_some()) {
            let (prototype, buffer) = (Intrinsic::DataViewPrototype.into(), self.buffer(view.buffer(vm))?);
            return Ok(DataView::new(vm, prototype, buffer, view.byte_offset(vm), view.fixed_length(vm))?.object());
        }
        match object.class(vm) {
            Class::Object => vm.new_object(),
            Class::Array => vm.array_create(object.array_length(vm).into(), Intrinsic::ArrayPrototype),
            Class::Boolean | Class::Number | Class::String | Class::BigInt => vm.new_wrapper(object.field(vm, 0), None),
            Class::Date => vm.new_instance(Class::Date, Intrinsic::DatePrototype, &[object.field(vm, 0)]),
            Class::RegExp => vm.construct(vm.intrinsic(Intrinsic::RegExp)?, &[value]),
            Class::Map => Ok(Table::new(vm, Class::Map, Intrinsic::MapPrototype)?.0),
            Class::Set => Ok(Table::new(vm, Class::Set, Intrinsic::SetPrototype)?.0),
            Class::ArrayBuffer => copy_array_buffer(vm, value),
            Class::SharedArrayBuffer => Ok(object),
            Class::Error => copy_error(vm, object),
            Class::DomException => {
                let prototype = Intrinsic::DomExceptionPrototype.into();
                dom_exception::create(vm, prototype, object.field(vm, 0), object.field(vm, 1))
            }
            _ => Err(refuse(vm, value)),
        }
    }

    fn buffer(&self, buffer: Gc<Buffer>) -> Result<Gc<Buffer>> {
        let copy = self.value(self.vm.buffer_object(buffer, None)?.into())?;
        self.vm.buffer_of(copy).ok_or_else(|| refuse(self.vm, copy))
    }

    fn fill(&self, object: Object, copy: Object) -> Result<()> {
        let vm = self.vm;
        match object.class(vm) {
            Class::Object | Class::Array => {
                for &key in vm.enumerable_keys(object)?.iter() {
                    if vm.has_own_property(object, key)? {
                        vm.create_data_property(copy, key, self.value(vm.get(object, key)?)?)?;
                    }
                }
            }
            class @ (Class::Map | Class::Set) => {
                // Cloning may run getters, which must not change what is cloned.
                let mut entries = List::new();
                Table(object).for_each(vm, &mut |key, value| entries.extend(vm, &[key, value]))?;
                for &[key, value] in entries.as_chunks().0 {
                    match class {
                        Class::Map => Table(copy).set(vm, self.value(key)?, self.value(value)?)?,
                        _ => Table(copy).add(vm, self.value(key)?)?,
                    }
                }
            }
            Class::Error => {
                if let Some(cause) = vm.get_own_property(object, atom::cause)?.and_then(|property| property.value) {
                    vm.define_hidden(copy, atom::cause, self.value(cause)?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn copy_array_buffer(vm: Vm, value: Value) -> Result<Object> {
    let source = vm.buffer_of(value).filter(|buffer| !buffer.get(vm).is_detached()).ok_or_else(|| refuse(vm, value))?;
    let (length, maximum) = (source.get(vm).byte_length(), source.get(vm).max_byte_length());
    let copy = vm.new_buffer(length as u64, maximum.map(|maximum| maximum as u64), false)?;
    // SAFETY: the new buffer is as long as the source, and no JS has run since that was measured.
    unsafe { copy.get(vm).data().copy_from_nonoverlapping(bytes_of(vm, value)?.as_ptr(), length) };
    vm.buffer_object(copy, None)
}

fn copy_error(vm: Vm, error: Object) -> Result<Object> {
    let name = vm.view(vm.to_string(vm.get(error, atom::name)?)?)?;
    let kind = ERRORS.into_iter().find(|kind| kind.global_name().is_some_and(|known| name.is(known)));
    let prototype = kind.and_then(Intrinsic::prototype_property).unwrap_or(Intrinsic::ErrorPrototype);
    let message = vm.get_own_property(error, atom::message)?.and_then(|property| property.value);
    vm.new_error(prototype, message.map(|message| vm.to_string(message)).transpose()?)
}
