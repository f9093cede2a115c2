//! Objects whose internal methods are not the ordinary ones. Their code is linked only with what makes them.
//!
//! Arrays, string wrappers and typed arrays are not among them: the ordinary methods know those.

use super::{Class, Descriptor, Layout, Prototype, flag};
use crate::{Key, List, Object, Result, Value, Vm};

/// The internal methods. Those that are not overridden are the ordinary ones, in terms of those that are.
pub trait Exotic {
    fn get_prototype_of(&self, vm: Vm, object: Object) -> Result<Option<Object>> {
        object.prototype(vm).object(vm)
    }

    fn set_prototype_of(&self, vm: Vm, object: Object, prototype: Option<Object>) -> Result<bool> {
        vm.ordinary_set_prototype_of(object, prototype)
    }

    fn is_extensible(&self, vm: Vm, object: Object) -> Result<bool> {
        Ok(!object.shape(vm).has(flag::NOT_EXTENSIBLE))
    }

    fn prevent_extensions(&self, vm: Vm, object: Object) -> Result<bool> {
        vm.ordinary_prevent_extensions(object)
    }

    fn get_own_property(&self, vm: Vm, object: Object, key: Key) -> Result<Option<Descriptor>> {
        vm.ordinary_get_own_property(object, key)
    }

    fn define_own_property(&self, vm: Vm, object: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        vm.ordinary_define_own_property(object, key, descriptor)
    }

    fn has_property(&self, vm: Vm, object: Object, key: Key) -> Result<bool> {
        if self.get_own_property(vm, object, key)?.is_some() {
            return Ok(true);
        }
        self.get_prototype_of(vm, object)?.map_or(Ok(false), |parent| vm.has_property(parent, key))
    }

    fn get(&self, vm: Vm, object: Object, key: Key, receiver: Value) -> Result {
        match self.get_own_property(vm, object, key)? {
            Some(Descriptor { value: Some(value), .. }) => Ok(value),
            Some(accessor) => vm.call_getter(accessor.get.unwrap_or(Value::UNDEFINED), receiver),
            None => self
                .get_prototype_of(vm, object)?
                .map_or(Ok(Value::UNDEFINED), |parent| vm.get_with(parent, key, receiver)),
        }
    }

    fn set(&self, vm: Vm, object: Object, key: Key, value: Value, receiver: Value) -> Result<bool> {
        match self.get_own_property(vm, object, key)? {
            Some(Descriptor { set: Some(setter), .. }) => vm.call_setter(setter, receiver, value),
            Some(data) if !data.is_writable() => Ok(false),
            Some(_) => vm.set_on_receiver(receiver, key, value),
            None => match self.get_prototype_of(vm, object)? {
                Some(parent) => vm.set_with(parent, key, value, receiver),
                None => vm.set_on_receiver(receiver, key, value),
            },
        }
    }

    fn delete(&self, vm: Vm, object: Object, key: Key) -> Result<bool> {
        vm.ordinary_delete(object, key)
    }

    fn own_keys(&self, vm: Vm, object: Object) -> Result<List<Key>> {
        vm.ordinary_own_keys(object)
    }
}

/// The methods of proxies, arguments objects and namespaces, from when the first of each is made.
#[derive(Default)]
pub(crate) struct Exotics([Option<&'static dyn Exotic>; 3]);

fn position(class: Class) -> usize {
    match class {
        Class::Arguments => 1,
        Class::Namespace => 2,
        _ => 0,
    }
}

/// The slot of a proxy that holds its target, and then that of its handler. A callable one captures them there.
const PROXY_FIELD: u32 = (crate::function::CAPTURES - porf_abi::layout::object::SLOTS) / 8;

impl Object {
    #[inline]
    pub fn exotic(self, vm: Vm) -> Option<&'static dyn Exotic> {
        let shape = self.shape(vm);
        if shape.has(flag::EXOTIC) { vm.state().exotics.0[position(shape.class)] } else { None }
    }

    pub fn is_proxy(self, vm: Vm) -> bool {
        self.shape(vm).has(flag::EXOTIC) && position(self.class(vm)) == 0
    }

    /// A proxy's target and handler, unless it has been revoked.
    pub fn proxy_parts(self, vm: Vm) -> Option<(Object, Object)> {
        self.field(vm, PROXY_FIELD).as_object().zip(self.field(vm, PROXY_FIELD + 1).as_object())
    }

    pub(crate) fn set_proxy_parts(self, vm: Vm, target: Value, handler: Value) {
        self.set_field(vm, PROXY_FIELD, target);
        self.set_field(vm, PROXY_FIELD + 1, handler);
    }
}

impl Vm {
    /// Like [`Vm::new_instance`], for `Class::Arguments` or `Class::Namespace`. Each has one set of methods.
    pub fn new_exotic(
        self,
        class: Class,
        methods: &'static dyn Exotic,
        prototype: impl Into<Prototype>,
        fields: &[Value],
    ) -> Result<Object> {
        self.state().exotics.0[position(class)] = Some(methods);
        self.create(
            Layout { flags: flag::EXOTIC, ..Layout::with_fields(class, fields.len()) },
            prototype.into(),
            fields,
        )
    }

    pub(crate) fn new_blank_proxy(self, callable: bool, methods: &'static dyn Exotic) -> Result<Object> {
        let class = if callable { Class::Function } else { Class::Proxy };
        self.new_exotic(class, methods, Prototype::NULL, &[Value::from_bits(0); PROXY_FIELD as usize + 2])
    }
}
