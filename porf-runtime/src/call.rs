//! Calls between compiled code and natives; see [`porf_abi::call`].

use porf_abi::call::{CONSTRUCT, COUNT_MASK, MAX_ARGUMENTS, REGISTER_ARGUMENTS, RESUME};
use porf_abi::layout::function;
use porf_abi::memory::ARGUMENTS;

use crate::{Class, Key, Object, Result, Value, Vm};

/// What a native function is called with.
pub struct Call<'a> {
    /// `undefined` under `new`.
    pub this: Value,
    /// `undefined` unless it is called by `new`.
    pub new_target: Value,
    pub callee: Value,
    pub args: &'a [Value],
}

impl Call<'_> {
    pub(crate) fn bare() -> Self {
        Self { this: Value::UNDEFINED, new_target: Value::UNDEFINED, callee: Value::UNDEFINED, args: &[] }
    }

    /// `undefined` if there is no such argument.
    #[inline]
    pub fn arg(&self, index: usize) -> Value {
        self.args.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from this position on, if any.
    #[inline]
    pub fn rest(&self, first: usize) -> &[Value] {
        self.args.get(first..).unwrap_or_default()
    }

    /// See [`porf_abi::builtins::property::Property::variant`].
    #[inline]
    pub fn variant(&self, vm: Vm) -> u8 {
        Object::at(self.callee.payload()).variant(vm)
    }

    /// A value that [`Vm::new_function`] was given.
    #[inline]
    pub fn capture(&self, vm: Vm, index: u32) -> Value {
        Object::at(self.callee.payload()).capture(vm, index)
    }

    pub fn set_capture(&self, vm: Vm, index: u32, value: impl Into<Value>) {
        Object::at(self.callee.payload()).set_capture(vm, index, value);
    }

    /// Gives `new.target`, or throws the TypeError of a constructor that was called without `new`.
    pub fn require_new(&self, vm: Vm, name: &str) -> Result {
        match self.new_target.defined() {
            Some(new_target) => Ok(new_target),
            None => Err(vm.type_error_with("Constructor {} requires 'new'", &[vm.string(name)?.into()])),
        }
    }
}

impl Value {
    #[inline]
    pub fn is_callable(self, vm: Vm) -> bool {
        self.of_class(vm, Class::Function).is_some()
    }

    #[inline]
    pub fn is_constructor(self, vm: Vm) -> bool {
        self.is_callable(vm) && vm.flags(self.payload()) & function::CONSTRUCTOR != 0
    }
}

impl Vm {
    /// Call, with a TypeError if `callee` cannot be called.
    #[inline]
    pub fn call(self, callee: impl Into<Value>, this: impl Into<Value>, args: &[Value]) -> Result {
        self.enter_function(self.require_callable(callee.into())?, 0, this.into(), args)
    }

    /// [`Vm::call`] for loops: `function` is known to be callable, and the call is inlined.
    #[inline(always)]
    pub fn call_back<const N: usize>(self, function: Object, this: Value, args: [Value; N]) -> Result {
        if self.load::<u32>(function.address() + function::CODE) == porf_abi::call::NATIVE_CODE {
            return self.enter_function(function, 0, this, &args);
        }
        for index in REGISTER_ARGUMENTS..N as u32 {
            self.store(ARGUMENTS + 8 * index, args[index as usize]);
        }
        let arg = |index: usize| args.get(index).copied().unwrap_or(Value::UNDEFINED);
        self.call_compiled(function, N as u32, this.bits(), [arg(0), arg(1), arg(2)])
    }

    /// Construct, with a TypeError if `callee` is no constructor.
    #[inline]
    pub fn construct(self, callee: impl Into<Value>, args: &[Value]) -> Result<Object> {
        let callee = callee.into();
        self.construct_with(callee, args, callee)
    }

    pub fn construct_with(self, callee: Value, args: &[Value], new_target: Value) -> Result<Object> {
        let result = self.enter_function(self.require_constructor(callee)?, CONSTRUCT, new_target, args)?;
        self.require_object(result, "What a constructor gives")
    }

    /// Invoke.
    pub fn invoke(self, target: impl Into<Value>, key: Key, args: &[Value]) -> Result {
        let target = target.into();
        self.call(self.get(target, key)?, target, args)
    }

    fn enter_function(self, callee: Object, flags: u32, this: Value, args: &[Value]) -> Result {
        if callee.native(self).is_some() {
            return self.run_native(callee, flags, this, args);
        }
        if let Some(rest @ [_, ..]) = args.get(REGISTER_ARGUMENTS as usize..) {
            if args.len() > MAX_ARGUMENTS as usize {
                return Err(self.range_error("Too many arguments in one call"));
            }
            self.slice(ARGUMENTS + 8 * REGISTER_ARGUMENTS, rest.len() as u32).copy_from_slice(rest);
        }
        let arg = |index: usize| args.get(index).copied().unwrap_or(Value::UNDEFINED);
        self.call_compiled(callee, flags | args.len() as u32, this.bits(), [arg(0), arg(1), arg(2)])
    }

    /// Continues a compiled function at `point`; see [`RESUME`]. To throw into it, send [`Value::EXCEPTION`].
    pub fn resume(self, function: Object, point: u32, saved: u32, sent: Value) -> Result {
        self.call_compiled(function, RESUME | point, saved.into(), [sent, Value::UNDEFINED, Value::UNDEFINED])
    }

    #[inline(always)]
    fn call_compiled(self, callee: Object, high: u32, this: u64, [a0, a1, a2]: [Value; 3]) -> Result {
        let info = u64::from(high) << 32 | u64::from(callee.address());
        // SAFETY: whoever made the `Program` vouches for its `call`, and the callee is one of its functions.
        Value::from_bits(unsafe { (self.state().program.call)(self, info, this, a0.bits(), a1.bits(), a2.bits()) })
            .into_result()
    }

    #[inline]
    fn run_native(self, callee: Object, flags: u32, this: Value, args: &[Value]) -> Result {
        self.check_stack()?;
        let (this, new_target) =
            if flags & CONSTRUCT != 0 { (Value::UNDEFINED, this) } else { (this, Value::UNDEFINED) };
        callee.native(self).unwrap_or(crate::function::unlinked)(
            self,
            &Call { this, new_target, callee: callee.into(), args },
        )
    }

    #[inline]
    pub(crate) fn call_native(self, info: u64, this: Value, registers: &[Value; 3]) -> Result {
        let (callee, high) = (Object::at(info as u32), (info >> 32) as u32);
        match registers.get(..(high & COUNT_MASK) as usize) {
            Some(args) => self.run_native(callee, high, this, args),
            None => self.call_native_with_many(callee, high, this, registers),
        }
    }

    #[inline(never)]
    fn call_native_with_many(self, callee: Object, high: u32, this: Value, registers: &[Value; 3]) -> Result {
        self.slice(ARGUMENTS, REGISTER_ARGUMENTS).copy_from_slice(registers);
        let args = self.with_rooted_arguments(high & COUNT_MASK, |args| self.values_from(args))?;
        self.run_native(callee, high, this, args.items(self))
    }

    /// Keeps the first `count` values at `memory::ARGUMENTS` alive while `copy`, which runs no JS, moves them.
    #[inline]
    pub(crate) fn with_rooted_arguments<T>(self, count: u32, copy: impl FnOnce(&[Value]) -> T) -> T {
        self.state().rooted_arguments = count;
        let copied = copy(self.slice(ARGUMENTS, count));
        self.state().rooted_arguments = 0;
        copied
    }
}
