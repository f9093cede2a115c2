//! Function objects: closures of compiled code, and natives.

use porf_abi::call::NATIVE_CODE;
use porf_abi::layout::{function, function_info as info};

use crate::object::{Layout, Shape, flag};
use crate::{Call, Class, Intrinsic, JsString, Key, Object, Result, Root, Value, Vm, atom, attribute};

/// A built-in function.
pub type NativeFn = fn(Vm, &Call) -> Result;

/// A native has its name where a closure has its scope.
const NAME: u32 = function::SCOPE;
const LENGTH: u32 = 24;
const VARIANT: u32 = 28;
const RUN: u32 = 32;
pub(crate) const CAPTURES: u32 = 40;

pub(crate) const PLAIN_SHAPE: Shape = Shape::at(porf_abi::layout::shape::FUNCTION);
pub(crate) const LAZY: Layout = Layout { flags: flag::LAZY, ..Layout::new(Class::Function, 0, 0) };

#[derive(Clone, Copy)]
pub(crate) struct NativeSpec {
    pub run: NativeFn,
    pub name: JsString,
    pub length: u32,
    pub variant: u8,
}

/// Stands in for the built-ins that [`porf_abi::reach`] left out.
pub(crate) fn unlinked(vm: Vm, call: &Call) -> Result {
    let name = call.callee.as_object().and_then(|callee| callee.native_name(vm)).unwrap_or(JsString::EMPTY);
    Err(vm.type_error_with("The built-in '{}' was not linked into this program", &[name.into()]))
}

impl Object {
    /// The address of a compiled function's [`porf_abi::layout::function_info`].
    #[inline]
    pub fn compiled_info(self, vm: Vm) -> Option<u32> {
        let compiled = self.is(vm, Class::Function) && vm.load::<u32>(self.address() + function::CODE) != NATIVE_CODE;
        compiled.then(|| vm.load(self.address() + function::INFO))
    }

    /// The flags of [`porf_abi::layout::function_info`], for a compiled function.
    pub fn compiled_flags(self, vm: Vm) -> Option<u32> {
        self.compiled_info(vm).map(|at| vm.load(at + info::FLAGS))
    }

    /// What a native function runs.
    #[inline]
    pub fn native(self, vm: Vm) -> Option<NativeFn> {
        let native = self.is(vm, Class::Function) && vm.load::<u32>(self.address() + function::CODE) == NATIVE_CODE;
        native.then(|| vm.load(self.address() + RUN))
    }

    /// The name that a native function started with.
    pub fn native_name(self, vm: Vm) -> Option<JsString> {
        self.native(vm).and_then(|_| vm.load(self.address() + NAME))
    }

    pub(crate) fn variant(self, vm: Vm) -> u8 {
        vm.load(self.address() + VARIANT)
    }

    /// A value that a native function was made with.
    #[inline]
    pub fn capture(self, vm: Vm, index: u32) -> Value {
        vm.load(self.address() + CAPTURES + 8 * index)
    }

    pub fn set_capture(self, vm: Vm, index: u32, value: impl Into<Value>) {
        vm.write(self.address(), self.address() + CAPTURES + 8 * index, value.into());
    }

    /// Says whether `new` may be used on a function that has just been made.
    pub fn set_constructor(self, vm: Vm, constructor: bool) {
        vm.set_flags(self.address(), if constructor { function::CONSTRUCTOR } else { 0 });
    }
}

impl Vm {
    /// CreateBuiltinFunction. `run` finds the captured values with [`Call::capture`].
    pub fn new_function(self, run: NativeFn, name: JsString, length: u32, captures: &[Value]) -> Result<Object> {
        self.new_native(NativeSpec { run, name, length, variant: 0 }, captures)
    }

    #[inline(never)]
    pub(crate) fn new_native(self, spec: NativeSpec, captures: &[Value]) -> Result<Object> {
        let function = self.allocate_object(PLAIN_SHAPE, CAPTURES + 8 * captures.len() as u32)?;
        self.slice(function.address() + CAPTURES, captures.len() as u32).copy_from_slice(captures);
        self.set_native(function, spec);
        Ok(function)
    }

    pub(crate) fn set_native(self, function: Object, spec: NativeSpec) {
        self.store(function.address() + NAME, spec.name);
        self.store(function.address() + LENGTH, spec.length);
        self.store(function.address() + VARIANT, spec.variant);
        self.store(function.address() + RUN, spec.run);
        self.barrier(function.address());
    }

    #[inline]
    pub(crate) fn new_closure(self, at: u32, scope: u32) -> Result<Object> {
        let flags: u32 = self.load(at + info::FLAGS);
        let prototype = match (flags & info::ASYNC != 0, flags & info::GENERATOR != 0) {
            (false, false) => Intrinsic::FunctionPrototype,
            (false, true) => Intrinsic::GeneratorFunctionPrototype,
            (true, false) => Intrinsic::AsyncFunctionPrototype,
            (true, true) => Intrinsic::AsyncGeneratorFunctionPrototype,
        };
        let shape = if prototype == Intrinsic::FunctionPrototype {
            PLAIN_SHAPE
        } else {
            self.root_shape(LAZY, prototype.into())?
        };
        let closure = self.allocate_object(shape, function::SIZE)?;
        self.store(closure.address() + function::CODE, self.load::<u32>(at + info::CODE));
        self.store(closure.address() + function::SCOPE, scope);
        self.store(closure.address() + function::INFO, at);
        closure.set_constructor(self, flags & info::CONSTRUCTOR != 0);
        Ok(closure)
    }

    /// Gives a function its `length`, `name` and `prototype`, unless it has them. A class gets no `prototype` here.
    #[inline]
    pub(crate) fn materialize(self, object: Object) -> Result<()> {
        if object.shape(self).has(flag::LAZY) { self.materialize_function(object) } else { Ok(()) }
    }

    #[inline(never)]
    fn materialize_function(self, function: Object) -> Result<()> {
        let (length, name): (u32, JsString) = match function.compiled_info(self) {
            Some(at) => (self.load(at + info::LENGTH), self.load(at + info::NAME)),
            None => (self.load(function.address() + LENGTH), self.load(function.address() + NAME)),
        };
        function.set_shape(self, self.root_shape(Layout { flags: 0, ..LAZY }, function.prototype(self))?);
        self.add_property(function, atom::length, length.into(), attribute::CONFIGURABLE)?;
        self.add_property(function, atom::name, name.into(), attribute::CONFIGURABLE)?;
        let flags = function.compiled_flags(self).unwrap_or(0);
        let parent = match flags & (info::GENERATOR | info::CONSTRUCTOR | info::CLASS) {
            info::CONSTRUCTOR => Intrinsic::ObjectPrototype,
            info::GENERATOR if flags & info::ASYNC != 0 => Intrinsic::AsyncGeneratorPrototype,
            info::GENERATOR => Intrinsic::GeneratorPrototype,
            _ => return Ok(()),
        };
        let prototype = self.new_object_with(parent, 2)?;
        if parent == Intrinsic::ObjectPrototype {
            self.add_property(prototype, atom::constructor, function.into(), attribute::HIDDEN)?;
        }
        self.add_property(function, atom::prototype, prototype.into(), attribute::WRITABLE)?;
        self.watch_prototype(prototype.into())
    }

    /// The name that SetFunctionName gives. `prefix` is empty or ends with a space.
    #[inline(never)]
    pub fn function_name(self, key: Key, prefix: &str) -> Result<JsString> {
        let name = match key.as_symbol() {
            None => self.to_string(key.into())?,
            Some(symbol) => match symbol.description(self)? {
                Some(text) if symbol.is_private(self) => text,
                Some(text) => self.concat(self.concat(JsString::character(b'['), text)?, JsString::character(b']'))?,
                None => JsString::EMPTY,
            },
        };
        self.concat(self.string(prefix)?, name)
    }

    /// SetFunctionName. `prefix` is empty or ends with a space.
    pub fn set_function_name(self, function: Object, key: Key, prefix: &str) -> Result<()> {
        self.define_data(function, atom::name, self.function_name(key, prefix)?.into(), attribute::CONFIGURABLE)
    }

    /// %ThrowTypeError%.
    pub fn throw_type_error(self) -> Result<Object> {
        if let Some(function) = self.root(Root::ThrowTypeError).and_then(Value::as_object) {
            return Ok(function);
        }
        let function = self.new_function(restricted, JsString::EMPTY, 0, &[])?;
        let fixed = Layout { flags: flag::NOT_EXTENSIBLE, ..LAZY };
        function.set_shape(self, self.root_shape(fixed, Intrinsic::FunctionPrototype.into())?);
        self.add_property(function, atom::length, Value::int(0), 0)?;
        self.add_property(function, atom::name, JsString::EMPTY.into(), 0)?;
        self.set_root(Root::ThrowTypeError, function);
        Ok(function)
    }
}

/// Old code reads the `caller` and `arguments` of sloppy functions, so for those it gives `undefined`.
fn restricted(vm: Vm, call: &Call) -> Result {
    match call.this.as_object().and_then(|function| function.compiled_flags(vm)) {
        Some(info::CONSTRUCTOR) if call.args.is_empty() => Ok(Value::UNDEFINED),
        _ => {
            Err(vm
                .type_error("'caller', 'callee' and 'arguments' cannot be used on strict functions or their arguments"))
        }
    }
}

/// The variants by which the core knows a few native functions, without linking them.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Mark {
    Eval = porf_abi::builtins::property::EVAL,
    HasInstance = porf_abi::builtins::property::HAS_INSTANCE,
    /// A bound function, whose first capture is its target.
    Bound,
}

impl Object {
    pub(crate) fn is_marked_as(self, vm: Vm, mark: Mark) -> bool {
        self.native(vm).is_some() && self.variant(vm) == mark as u8
    }
}
