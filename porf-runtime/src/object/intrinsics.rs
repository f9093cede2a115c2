//! Makes the built-in objects, and then the values of their properties, when they are first needed.

use core::ops::Range;

use porf_abi::memory;
use porf_abi::value::HOLE;

use super::{Class, Layout, Prototype, attribute, flag};
use crate::function::{NativeSpec, unlinked};
use crate::{Call, Intrinsic, JsString, Key, NativeFn, Object, Result, Root, Symbol, Value, Values, View, Vm, atom};

/// See [`porf_abi::builtins::property::Kind`].
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "the tables need not use every kind")]
enum Kind {
    Constructor,
    Method,
    Getter,
    Setter,
    Computed,
    Hook,
    Restricted,
    Alias,
    Object,
    Symbol,
    Number,
    Text,
    Undefined,
}

/// The `name_length` of an entry whose `name` is the number of a well-known symbol, not a position in `TEXT`.
const SYMBOL: u8 = u8::MAX;

struct Entry {
    name: u16,
    name_length: u8,
    kind: Kind,
    attributes: u8,
    length: u8,
    variant: u8,
    operand: u16,
}

include!(concat!(env!("OUT_DIR"), "/properties.rs"));

fn text(start: u16, length: u8) -> View<'static> {
    View::Narrow(TEXT.get(usize::from(start)..usize::from(start) + usize::from(length)).unwrap_or_default())
}

fn entries_of(intrinsic: Intrinsic) -> Range<usize> {
    STARTS[intrinsic as usize].into()..STARTS[intrinsic as usize + 1].into()
}

impl Entry {
    #[inline(never)]
    fn key(&self, vm: Vm) -> Result<Key> {
        match self.name_length {
            SYMBOL => Ok(Symbol::well_known(self.name.into()).into()),
            length => vm.intern_view(text(self.name, length)).map(Key::name),
        }
    }

    #[inline(never)]
    fn is_named(&self, vm: Vm, key: Key) -> bool {
        match self.name_length {
            SYMBOL => key == Symbol::well_known(self.name.into()).into(),
            length => key.as_name().is_some_and(|name| name.flat_view(vm) == text(self.name, length)),
        }
    }

    fn is_property(&self) -> bool {
        !matches!(self.kind, Kind::Constructor | Kind::Setter | Kind::Hook)
    }

    #[inline(never)]
    fn native(&self, vm: Vm) -> NativeFn {
        vm.state().program.native(self.operand).unwrap_or(unlinked)
    }

    fn spec(&self, vm: Vm, name: JsString) -> NativeSpec {
        NativeSpec { run: self.native(vm), name, length: self.length.into(), variant: self.variant }
    }

    fn function(&self, vm: Vm, prefix: &str) -> Result {
        let name = vm.function_name(self.key(vm)?, prefix)?;
        vm.new_native(self.spec(vm, name), &[]).map(Value::from)
    }
}

impl Vm {
    #[inline]
    pub fn intrinsic(self, intrinsic: Intrinsic) -> Result<Object> {
        match self.state().intrinsics[intrinsic as usize] {
            0 => self.create_intrinsic(intrinsic),
            address => Ok(Object::at(address)),
        }
    }

    /// Whether a value is this built-in object.
    #[inline]
    pub fn is_intrinsic(self, value: impl Into<Value>, intrinsic: Intrinsic) -> bool {
        value.into().as_object().is_some_and(|object| object.address() == self.state().intrinsics[intrinsic as usize])
    }

    pub fn global(self) -> Result<Object> {
        self.intrinsic(Intrinsic::Global)
    }

    /// Whether none of these objects has been patched; see [`memory::PATCHED`].
    #[inline]
    pub fn are_pristine(self, intrinsics: &[Intrinsic]) -> bool {
        intrinsics.iter().all(|&intrinsic| self.load::<u8>(memory::PATCHED + intrinsic as u32) == 0)
    }

    #[cold]
    fn create_intrinsic(self, intrinsic: Intrinsic) -> Result<Object> {
        let (parent, range) = (Prototype(PARENTS[intrinsic as usize].into()), entries_of(intrinsic));
        let constructor = ENTRIES[range.clone()].first().filter(|entry| entry.kind == Kind::Constructor);
        let (class, field) = match intrinsic {
            _ if constructor.is_some() => (Class::Function, None),
            Intrinsic::FunctionPrototype => (Class::Function, None),
            Intrinsic::ArrayPrototype => (Class::Array, None),
            Intrinsic::BooleanPrototype => (Class::Boolean, Some(Value::FALSE)),
            Intrinsic::NumberPrototype => (Class::Number, Some(Value::int(0))),
            Intrinsic::StringPrototype => (Class::String, Some(JsString::EMPTY.into())),
            _ => (Class::Object, None),
        };
        let object =
            self.allocate_object(self.new_shape(Layout::new(class, 0, 0), parent)?, crate::function::CAPTURES)?;
        if class == Class::Function {
            let nothing = NativeSpec { run: |_, _| Ok(Value::UNDEFINED), name: JsString::EMPTY, length: 0, variant: 0 };
            self.set_native(object, constructor.map_or(nothing, |entry| entry.spec(self, JsString::EMPTY)));
            object.set_constructor(self, constructor.is_some());
        }
        field.inspect(|&primitive| object.set_field(self, 0, primitive));
        self.reserve_entries(object, range.len() as u32)?;
        if class == Class::String {
            self.add_entry(object, atom::length, Value::int(0), 0)?;
        }
        for (index, entry) in range.clone().zip(&ENTRIES[range]).filter(|(_, entry)| entry.is_property()) {
            let accessor = if matches!(entry.kind, Kind::Getter | Kind::Restricted) { attribute::ACCESSOR } else { 0 };
            self.add_entry(
                object,
                entry.key(self)?,
                Value::new(HOLE, index as u32),
                entry.attributes | accessor | attribute::ORIGINAL,
            )?;
        }
        object
            .shape_id(self)
            .edit(self, |shape| (shape.flags, shape.intrinsic) = (shape.flags | flag::WATCHED, intrinsic as u8 + 1));
        self.state().intrinsics[intrinsic as usize] = object.address();
        Ok(object)
    }

    /// The value of an entry of the tables, which a slot stands for with a hole that has the entry's number.
    #[cold]
    pub(super) fn original(self, index: u32) -> Result {
        let entry = &ENTRIES[index as usize];
        match entry.kind {
            Kind::Alias => self.original(entry.operand.into()),
            Kind::Object => Ok(self.intrinsic(Intrinsic::ALL[usize::from(entry.operand)])?.into()),
            Kind::Symbol => Ok(Symbol::well_known(entry.operand.into()).into()),
            Kind::Number => Ok(Value::from_bits(NUMBERS[usize::from(entry.operand)])),
            Kind::Text => Ok(self.intern_view(text(entry.operand, entry.length))?.into()),
            Kind::Computed => match self.state().program.native(entry.operand) {
                Some(compute) => compute(self, &Call::bare()),
                // The program can learn that the property exists, but cannot read it.
                None => Ok(Value::UNDEFINED),
            },
            Kind::Restricted => Ok(self.values_from(&[self.throw_type_error()?.into(); 2])?.into()),
            Kind::Method | Kind::Getter => self.original_function(index),
            _ => Ok(Value::UNDEFINED),
        }
    }

    fn original_function(self, index: u32) -> Result {
        if self.root(Root::Originals).is_none() {
            self.set_root(Root::Originals, self.new_values(ENTRIES.len())?);
        }
        let originals = Values::at(self.state().roots[Root::Originals as usize].payload());
        if !originals.get(self, index).is_cell() {
            let entry = &ENTRIES[index as usize];
            let value = if entry.kind == Kind::Getter {
                let setter = ENTRIES.get(index as usize + 1).filter(|next| next.kind == Kind::Setter);
                let setter = setter.map_or(Ok(Value::UNDEFINED), |setter| setter.function(self, "set "))?;
                self.values_from(&[entry.function(self, "get ")?, setter])?.into()
            } else {
                entry.function(self, "")?
            };
            originals.set(self, index, value);
        }
        Ok(originals.get(self, index))
    }

    /// The method or getter that a built-in object started with, whatever has happened to the property since.
    pub fn original_property(self, intrinsic: Intrinsic, key: Key) -> Result {
        let index =
            entries_of(intrinsic).find(|&index| ENTRIES[index].is_property() && ENTRIES[index].is_named(self, key));
        let value = index.map_or(Ok(Value::UNDEFINED), |index| self.original(index as u32))?;
        Ok(value.as_values().map_or(value, |accessors| accessors.get(self, 0)))
    }

    /// The built-in object that started with this method.
    pub(crate) fn owner_of_original(self, function: Object) -> Option<Intrinsic> {
        let originals = self.root(Root::Originals)?.known_values().items(self);
        let index = originals.iter().position(|&original| original == function.into())?;
        Intrinsic::ALL.iter().copied().find(|&owner| entries_of(owner).contains(&index))
    }

    /// Runs the hook of an intrinsic, which throws if it is not linked.
    pub(crate) fn run_hook(self, intrinsic: Intrinsic) -> Result {
        let hook = ENTRIES[entries_of(intrinsic)].iter().find(|entry| entry.kind == Kind::Hook);
        hook.map_or(unlinked as NativeFn, |entry| entry.native(self))(self, &Call::bare())
    }

    /// `before` are the attributes of the property if it existed.
    pub(super) fn note_intrinsic_change(self, object: Object, key: Key, before: Option<u8>) {
        let Some(intrinsic) = Prototype(object.shape(self).intrinsic.into()).as_intrinsic() else { return };
        // Compiled code takes `array[-1]` to be `undefined`, like a hole.
        if key.as_name().is_some_and(|name| name.flat_view(self).get(0) == Some(b'-'.into())) {
            self.note_indexed_property(object);
        }
        let patches = match before {
            Some(attributes) => attributes & attribute::ORIGINAL != 0,
            None if intrinsic == Intrinsic::Global => false,
            None => {
                key.address() < memory::PROGRAM && key.address() >= memory::ATOMS
                    || key.address() < memory::BUILTIN_SHAPES
                    || ENTRIES.iter().any(|entry| entry.is_named(self, key))
            }
        };
        if patches {
            self.mark_patched(object);
        }
    }

    pub(super) fn mark_patched(self, object: Object) {
        if let Some(intrinsic) = object.shape(self).intrinsic.checked_sub(1) {
            self.store(memory::PATCHED + u32::from(intrinsic), 1u8);
        }
    }
}
