//! `RegExp`: the objects and their constructor. The matching is in [`crate::regex`].

pub mod accessors;
pub mod escape;
pub mod exec;
pub mod matching;
mod pattern;
pub mod replace;
pub mod split;
mod state;

use self::pattern::Pattern;
use self::state::State;
use super::string::search::is_regexp;
use crate::regex::Flags;
use crate::{Call, Class, Gc, Intrinsic, JsString, Object, Prototype, Result, Value, Vm, atom, attribute};

/// An object of `Class::RegExp`. Its one field is its pattern, and its first property is `lastIndex`.
#[derive(Clone, Copy)]
struct RegExp(Object);

impl RegExp {
    #[inline]
    fn of(vm: Vm, value: impl Into<Value>) -> Option<Self> {
        value.into().of_class(vm, Class::RegExp).map(Self)
    }

    #[inline]
    fn this(vm: Vm, call: &Call) -> Result<Self> {
        vm.this_of_class(call.this, Class::RegExp).map(Self)
    }

    /// The object, if nothing can tell whether its methods and flags are looked up, and `lastIndex` is a plain integer.
    #[inline]
    fn pristine(vm: Vm, object: Object) -> Option<Self> {
        let is_pristine =
            |regexp: &Self| regexp.last_index_address(vm).is_some_and(|at| vm.load::<Value>(at).is_number());
        let inherits = object.prototype(vm) == Intrinsic::RegExpPrototype.into();
        Self::of(vm, object).filter(|_| inherits && vm.are_pristine(&[Intrinsic::RegExpPrototype])).filter(is_pristine)
    }

    /// Like [`Self::pristine`], and its species is `RegExp` too.
    fn pristine_with_species(vm: Vm, object: Object) -> Option<Self> {
        Self::pristine(vm, object).filter(|_| vm.are_pristine(&[Intrinsic::RegExp]))
    }

    #[inline]
    fn allocate(vm: Vm, prototype: Prototype, pattern: Gc<Pattern>) -> Result<Self> {
        let (state, usual) = (State::get(vm)?, prototype == Intrinsic::RegExpPrototype.into());
        if let Some(shape) = state.get(vm).regexp_shape.filter(|_| usual) {
            let object = vm.allocate_object(shape, u32::from(shape.data(vm).slots) + 8 * shape.data(vm).capacity)?;
            object.set_field(vm, 0, pattern);
            vm.store(object.slot_address(vm, 0), Value::int(0));
            return Ok(Self(object));
        }
        let object = vm.new_instance(Class::RegExp, prototype, &[pattern.into()])?;
        vm.add_property(object, atom::lastIndex, Value::int(0), attribute::WRITABLE)?;
        if usual && object.shape(vm).flags == 0 {
            state.get_mut(vm).regexp_shape = Some(object.shape_id(vm));
        }
        Ok(Self(object))
    }

    /// RegExpCreate.
    fn create(vm: Vm, source: Value, flags: Value) -> Result<Self> {
        Self::allocate(vm, Intrinsic::RegExpPrototype.into(), to_pattern(vm, source, flags)?)
    }

    #[inline]
    fn pattern(self, vm: Vm) -> Gc<Pattern> {
        self.0.payload(vm, 0)
    }

    #[inline]
    fn flags(self, vm: Vm) -> Flags {
        self.pattern(vm).get(vm).flags
    }

    /// Where `lastIndex` is, if it is writable and the only property.
    #[inline]
    fn last_index_address(self, vm: Vm) -> Option<u32> {
        let shape = self.0.shape(vm);
        (shape.count == 1 && shape.flags == 0 && shape.attributes == attribute::WRITABLE)
            .then(|| self.0.address() + u32::from(shape.slots))
    }

    #[inline]
    fn set_last_index(self, vm: Vm, index: usize) -> Result<()> {
        let Some(address) = self.last_index_address(vm) else { return vm.set(self.0, atom::lastIndex, index) };
        vm.store(address, Value::int(index as i32));
        Ok(())
    }
}

/// The conversions and checks of RegExpInitialize.
fn to_pattern(vm: Vm, source: Value, flags: Value) -> Result<Gc<Pattern>> {
    let text = |value: Value| value.defined().map_or(Ok(JsString::EMPTY), |value| vm.to_string(value));
    let (source, letters) = (text(source)?, text(flags)?);
    State::pattern(vm, source, to_flags(vm, letters)?, false)
}

fn to_flags(vm: Vm, letters: JsString) -> Result<Flags> {
    let invalid = || vm.error(Intrinsic::SyntaxError, "Invalid regular expression flags '{}'", &[letters.into()]);
    Flags::parse(vm.view(letters)?.units()).ok_or_else(invalid)
}

pub(crate) fn literal(vm: Vm, source: JsString, letters: JsString) -> Result<Object> {
    let pattern = State::literal(vm, source, letters)?;
    Ok(RegExp::allocate(vm, Intrinsic::RegExpPrototype.into(), pattern)?.0)
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let (mut source, mut flags) = (call.arg(0), call.arg(1));
    let is_regexp = is_regexp(vm, source)?;
    let may_reuse = call.new_target.is_undefined() && is_regexp && flags.is_undefined();
    if may_reuse && vm.get(source, atom::constructor)? == call.callee {
        return Ok(source);
    }
    let mut same = None;
    if let Some(regexp) = RegExp::of(vm, source) {
        same = Some(regexp.pattern(vm)).filter(|_| flags.is_undefined());
        source = regexp.pattern(vm).get(vm).source.into();
    } else if is_regexp {
        source = vm.get(call.arg(0), atom::source)?;
        flags = flags.defined().map_or_else(|| vm.get(call.arg(0), atom::flags), Ok)?;
    }
    let prototype = vm.prototype_for(call, Intrinsic::RegExpPrototype)?;
    Ok(RegExp::allocate(vm, prototype, same.map_or_else(|| to_pattern(vm, source, flags), Ok)?)?.0.into())
}

pub fn compile(vm: Vm, call: &Call) -> Result {
    let regexp = RegExp::this(vm, call)?;
    let pattern = match RegExp::of(vm, call.arg(0)) {
        Some(other) if call.arg(1).is_undefined() => other.pattern(vm),
        Some(_) => return Err(vm.type_error("Cannot supply flags when compiling one RegExp from another")),
        None => to_pattern(vm, call.arg(0), call.arg(1))?,
    };
    regexp.0.set_field(vm, 0, pattern);
    regexp.set_last_index(vm, 0).map(|()| call.this)
}

/// `this`, for a method that works on any object.
#[inline]
fn this_object(vm: Vm, call: &Call) -> Result<Object> {
    call.this.as_object().ok_or_else(|| vm.incompatible_receiver(call.this))
}

/// The `flags` property as a string, and what it mentions.
fn read_flags(vm: Vm, object: Object) -> Result<(JsString, Flags)> {
    let letters = vm.to_string(vm.get(object, atom::flags)?)?;
    Ok((letters, Flags::mentioned(vm.view(letters)?.units())))
}

pub(crate) fn source_and_flags(vm: Vm, value: Value) -> Option<(JsString, Flags)> {
    RegExp::of(vm, value).map(|regexp| regexp.0.payload::<Pattern>(vm, 0).get(vm)).map(|it| (it.source, it.flags))
}
