//! Lists of arguments, and `arguments` objects.

use porf_abi::layout::{object, values};

use crate::{
    Class, Descriptor, Exotic, Intrinsic, Key, List, Object, Result, Root, Value, Values, Vm, atom, attribute, symbol,
};

pub fn call_spread(vm: Vm, callee: Value, this: Value, list: Value) -> Result {
    vm.call(callee, this, vm.as_list(list).items(vm))
}

pub fn construct_spread(vm: Vm, callee: Value, new_target: Value, list: Value) -> Result<Object> {
    vm.construct_with(callee, vm.as_list(list).items(vm), new_target)
}

pub fn copy_rest(vm: Vm, list: Value, first: Value) -> Result<Object> {
    vm.array_from(vm.as_list(list).items(vm).get(first.as_count() as usize..).unwrap_or_default())
}

/// The fields of an `arguments` object: the scope, how many elements started out mapped, and either `undefined` or a
/// run of values that says which of those no longer are. Its three properties follow, in its inline slots.
const SCOPE: u32 = 0;
const MAPPED: u32 = 1;
const UNMAPPED: u32 = 2;
const LENGTH: u32 = 3;
const CALLEE: u32 = 4;
const ITERATOR: u32 = 5;
const WORDS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Strict,
    Sloppy,
    Mapped,
}

pub fn new_arguments(vm: Vm, list: Value, callee: Value, scope: Value, mapped: Value) -> Result<Object> {
    let items = vm.as_list(list).items(vm);
    let mapped = (mapped.as_count() as usize).min(items.len());
    let form = match mapped {
        _ if callee.is_undefined() => Form::Strict,
        0 => Form::Sloppy,
        _ => Form::Mapped,
    };
    let template = template(vm, form)?;
    let arguments = vm.allocate_object(template.shape_id(vm), object::SLOTS + 8 * WORDS)?;
    vm.store::<[Value; WORDS as usize]>(
        arguments.address() + object::SLOTS,
        vm.load(template.address() + object::SLOTS),
    );
    arguments.set_field(vm, SCOPE, scope);
    arguments.set_field(vm, MAPPED, mapped);
    arguments.set_field(vm, LENGTH, items.len());
    if form != Form::Strict {
        arguments.set_field(vm, CALLEE, callee);
    }
    if !items.is_empty() {
        vm.reallocate_elements(arguments, 0, items.len() as u32)?;
        arguments.dense_elements(vm)[..items.len()].copy_from_slice(items);
    }
    Ok(arguments)
}

/// The object that those of one form are copies of.
#[inline]
fn template(vm: Vm, form: Form) -> Result<Object> {
    let known = vm.root(Root::ArgumentsTemplates).and_then(|all| all.known_values().get(vm, form as u32).as_object());
    known.map_or_else(|| new_template(vm, form), Ok)
}

#[cold]
fn new_template(vm: Vm, form: Form) -> Result<Object> {
    let fields = [Value::UNDEFINED, Value::int(0), Value::UNDEFINED];
    let template = match form {
        Form::Mapped => vm.new_exotic(Class::Arguments, &Mapped, Intrinsic::ObjectPrototype, &fields)?,
        _ => vm.new_instance(Class::Arguments, Intrinsic::ObjectPrototype, &fields)?,
    };
    vm.add_property(template, atom::length, Value::int(0), attribute::HIDDEN)?;
    if form == Form::Strict {
        let accessors = vm.values_from(&[vm.throw_type_error()?.into(); 2])?;
        vm.add_property(template, atom::callee, accessors.into(), attribute::ACCESSOR)?;
    } else {
        vm.add_property(template, atom::callee, Value::UNDEFINED, attribute::HIDDEN)?;
    }
    let values = vm.original_property(Intrinsic::ArrayPrototype, atom::values)?;
    vm.add_property(template, symbol::iterator, values, attribute::HIDDEN)?;
    let templates = vm.root(Root::ArgumentsTemplates).map_or_else(|| vm.new_values(3), |all| Ok(all.known_values()))?;
    templates.set(vm, form as u32, template);
    vm.set_root(Root::ArgumentsTemplates, templates);
    Ok(template)
}

impl Vm {
    /// The elements of an `arguments` object, if reading them by its length or its iterator would do nothing else.
    pub(crate) fn intact_arguments(self, value: Value) -> Result<Option<List>> {
        let elements = || {
            let arguments = value.of_class(self, Class::Arguments)?;
            let templates = self.root(Root::ArgumentsTemplates)?.known_values().items(self);
            let template = templates
                .iter()
                .filter_map(|it| it.as_object())
                .find(|it| it.shape_id(self) == arguments.shape_id(self))?;
            let elements = arguments.dense_elements(self).get(..arguments.field(self, LENGTH).as_int()? as usize)?;
            let is_intact =
                template.field(self, ITERATOR) == arguments.field(self, ITERATOR) && !elements.contains(&Value::HOLE);
            is_intact.then_some((arguments, elements))
        };
        let Some((arguments, elements)) = elements() else { return Ok(None) };
        let mut list = List::from_slice(self, elements)?;
        for index in 0..arguments.field(self, MAPPED).payload().min(elements.len() as u32) {
            if let Some((scope, item)) = parameter(self, arguments, Key::index(index)) {
                list.set(self, index as usize, scope.get(self, item));
            }
        }
        Ok(Some(list))
    }
}

/// The internal methods of an `arguments` object whose elements alias parameters.
struct Mapped;

/// The scope and the item that a key is mapped to.
fn parameter(vm: Vm, arguments: Object, key: Key) -> Option<(Values, u32)> {
    let index = key.as_index().filter(|&index| u64::from(index) < arguments.field(vm, MAPPED).as_count())?;
    let unmapped = arguments.field(vm, UNMAPPED).as_values().is_some_and(|flags| flags.get(vm, index) == Value::TRUE);
    (!unmapped).then(|| (arguments.field(vm, SCOPE).known_values(), values::SCOPE_VARIABLES + index))
}

fn unmap(vm: Vm, arguments: Object, item: u32) -> Result<()> {
    if arguments.field(vm, UNMAPPED).is_undefined() {
        arguments.set_field(vm, UNMAPPED, vm.new_values(arguments.field(vm, MAPPED).as_count() as usize)?);
    }
    arguments.field(vm, UNMAPPED).known_values().set(vm, item - values::SCOPE_VARIABLES, true);
    Ok(())
}

impl Exotic for Mapped {
    fn get_own_property(&self, vm: Vm, object: Object, key: Key) -> Result<Option<Descriptor>> {
        let mut property = vm.ordinary_get_own_property(object, key)?;
        if let (Some(property), Some((scope, item))) = (&mut property, parameter(vm, object, key)) {
            property.value = Some(scope.get(vm, item));
        }
        Ok(property)
    }

    fn get(&self, vm: Vm, object: Object, key: Key, receiver: Value) -> Result {
        if let Some((scope, item)) = parameter(vm, object, key) {
            return Ok(scope.get(vm, item));
        }
        match vm.find_own(object, key)? {
            Some(found) if found.is_accessor() => vm.call_getter(found.getter(vm), receiver),
            Some(found) => Ok(found.value),
            None => object.prototype(vm).object(vm)?.map_or(Ok(Value::UNDEFINED), |it| vm.get_with(it, key, receiver)),
        }
    }

    fn define_own_property(&self, vm: Vm, object: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        let Some((scope, item)) = parameter(vm, object, key) else {
            return vm.ordinary_define_own_property(object, key, descriptor);
        };
        let freezes = descriptor.writable == Some(false);
        let value = descriptor.value.or(freezes.then(|| scope.get(vm, item)));
        if !vm.ordinary_define_own_property(object, key, &Descriptor { value, ..*descriptor })? {
            return Ok(false);
        }
        value.inspect(|&value| scope.set(vm, item, value));
        if freezes || descriptor.is_accessor() {
            unmap(vm, object, item)?;
        }
        Ok(true)
    }

    fn delete(&self, vm: Vm, object: Object, key: Key) -> Result<bool> {
        let deleted = vm.ordinary_delete(object, key)?;
        if let Some((_, item)) = parameter(vm, object, key).filter(|_| deleted) {
            unmap(vm, object, item)?;
        }
        Ok(deleted)
    }
}
