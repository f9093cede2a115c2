//! The `(value, type)` pairs in which values cross to and from the host, and the handles that keep them alive.

use alloc::string::String;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use porf_abi::layout::ElementKind;
use porf_abi::tags;

use crate::{Class, Gc, Intrinsic, Key, Result, Stream, Tracer, TypedArray, Unboxed, Value, Vm, atom, grow};

/// A ticket is good until its instance has issued this many more.
pub const TICKETS: usize = 64;

/// A ticket is a finite double: this bit, then the instance, then the serial number.
const TICKET_BIT: u64 = 1 << 61;
const SERIAL_BITS: u32 = 36;
const SERIAL_MASK: u64 = (1 << SERIAL_BITS) - 1;
const INSTANCE_MASK: u32 = (1 << 25) - 1;

/// The tag of a pair whose value is a position among the arguments.
const ARGUMENT: i32 = -2;

static NEXT_INSTANCE: AtomicU32 = AtomicU32::new(1);

pub(crate) struct Exchange {
    id: u32,
    issued: u64,
    tickets: [Value; TICKETS],
    /// The arguments of the calls in progress, and the buffers that they borrow.
    arguments: Vec<Value>,
    /// A free handle holds a hole with one more than the next free one.
    handles: Vec<Value>,
    free_handle: u32,
    /// The host's own data for this instance.
    embedder: *const (),
    /// Takes each line in place of [`crate::Host::write`].
    pub console: Option<ConsoleFn>,
    pub expects_halts: bool,
}

pub type ConsoleFn = fn(Vm, Stream, &str) -> Result;

impl Exchange {
    pub fn new() -> Self {
        let id = NEXT_INSTANCE.fetch_add(1, Ordering::Relaxed) & INSTANCE_MASK;
        Self {
            id,
            issued: 0,
            tickets: [Value::UNDEFINED; TICKETS],
            arguments: Vec::new(),
            handles: Vec::new(),
            free_handle: 0,
            embedder: core::ptr::null(),
            console: None,
            expects_halts: false,
        }
    }

    pub fn trace(&self, tracer: &mut Tracer) {
        [&self.tickets[..], &self.arguments, &self.handles].into_iter().for_each(|values| tracer.values(values));
    }

    fn issue(&mut self, value: Value) -> f64 {
        self.issued += 1;
        self.tickets[self.issued as usize % TICKETS] = value;
        f64::from_bits(TICKET_BIT | u64::from(self.id) << SERIAL_BITS | self.issued & SERIAL_MASK)
    }

    #[inline]
    fn redeem(&self, ticket: f64) -> Option<Value> {
        let bits = ticket.to_bits();
        let age = self.issued.wrapping_sub(bits) & SERIAL_MASK;
        let ours = bits & !SERIAL_MASK == TICKET_BIT | u64::from(self.id) << SERIAL_BITS;
        (ours && age < self.issued.min(TICKETS as u64)).then(|| self.tickets[bits as usize % TICKETS])
    }
}

/// The [`Vm::id`] of the instance that issued a ticket.
pub fn ticket_instance(ticket: f64) -> u32 {
    (ticket.to_bits() >> SERIAL_BITS) as u32 & INSTANCE_MASK
}

/// What the host is told of a thrown value. For one that is no object, `name` is empty and `message` is its text.
#[derive(Clone, Debug, Default)]
pub struct ErrorReport {
    pub name: String,
    pub message: String,
    pub stack: String,
}

impl Value {
    /// The tag of a value that needs no ticket.
    #[inline]
    pub(crate) fn immediate_tag(self) -> Option<i32> {
        match self.unbox() {
            Unboxed::Undefined if self != Value::EXCEPTION => Some(tags::UNDEFINED),
            Unboxed::Null => Some(tags::OBJECT),
            Unboxed::Boolean(_) => Some(tags::BOOLEAN),
            Unboxed::Number(_) => Some(tags::NUMBER),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn from_immediate_pair(value: f64, tag: i32) -> Option<Self> {
        match tag {
            tags::NUMBER => Some(value.into()),
            tags::UNDEFINED => Some(Value::UNDEFINED),
            tags::BOOLEAN => Some((value != 0.0).into()),
            tags::OBJECT if value == 0.0 => Some(Value::NULL),
            _ => None,
        }
    }
}

impl Vm {
    pub fn id(self) -> u32 {
        self.state().exchange.id
    }

    #[inline]
    pub fn embedder(self) -> *const () {
        self.state().exchange.embedder
    }

    pub fn set_embedder(self, embedder: *const ()) {
        self.state().exchange.embedder = embedder;
    }

    pub fn set_console(self, console: ConsoleFn) {
        self.state().exchange.console = Some(console);
    }

    #[inline]
    pub fn host_tag(self, value: Value) -> i32 {
        match value.unbox() {
            Unboxed::String(string) if string.is_wide(self) => tags::STRING,
            Unboxed::String(_) => tags::BYTE_STRING,
            Unboxed::Symbol(_) => tags::SYMBOL,
            Unboxed::BigInt(_) => tags::BIGINT,
            Unboxed::Object(object) => match object.class(self) {
                Class::Function => tags::FUNCTION,
                Class::Array => tags::ARRAY,
                Class::TypedArray => tags::TYPED_ARRAY + TypedArray(object).kind(self) as i32,
                _ => tags::OBJECT,
            },
            _ => value.immediate_tag().unwrap_or(tags::THROW),
        }
    }

    pub(crate) fn host_value(self, value: Value) -> f64 {
        if value == Value::EXCEPTION {
            let thrown = self.take_exception();
            return self.state().exchange.issue(thrown);
        }
        match value.as_number() {
            Some(number) => number,
            None if value.is_cell() => self.state().exchange.issue(value),
            None => value.payload().into(),
        }
    }

    /// The pair for a value, or for [`Value::EXCEPTION`], in which case it takes the exception.
    pub fn to_pair(self, value: Value) -> (f64, i32) {
        (self.host_value(value), self.host_tag(value))
    }

    /// The value of any pair, or what was thrown; `None` if it is stale, foreign or forged.
    #[inline]
    pub fn redeem(self, value: f64, tag: i32) -> Option<Value> {
        let exchange = &self.state().exchange;
        match tag {
            ARGUMENT => exchange.arguments.get(value as usize).copied().filter(|value| !value.is_internal()),
            tags::THROW => exchange.redeem(value),
            _ => Value::from_immediate_pair(value, tag)
                .or_else(|| exchange.redeem(value).filter(|&value| self.host_tag(value) == tag)),
        }
    }

    /// The value of the pair that an export has just returned.
    #[inline]
    pub fn returned(self, value: f64, tag: i32) -> Value {
        let exchange = &self.state().exchange;
        match tag {
            tags::NUMBER => value.into(),
            tags::UNDEFINED => Value::UNDEFINED,
            tags::BOOLEAN => (value != 0.0).into(),
            _ if value == 0.0 => Value::NULL,
            _ => exchange.tickets[exchange.issued as usize % TICKETS],
        }
    }

    #[inline]
    pub fn argument_mark(self) -> usize {
        self.state().exchange.arguments.len()
    }

    /// A pair that is good until the arguments are released.
    #[inline]
    pub fn argument(self, value: Value) -> Result<(f64, i32)> {
        self.insist(|| grow(&mut self.state().exchange.arguments, 1))?;
        let position = self.argument_mark();
        self.state().exchange.arguments.push(value);
        Ok((position as f64, ARGUMENT))
    }

    /// Ends the arguments, and the borrows, that have begun since [`Vm::argument_mark`].
    #[inline]
    pub fn release_arguments(self, mark: usize) {
        while self.argument_mark() > mark {
            if let Some(buffer) = self.state().exchange.arguments.pop().filter(|value| value.is_internal()) {
                self.detach_now(Gc::from_value(buffer));
            }
        }
    }

    /// A typed array over the host's memory, which is detached when the arguments are released.
    ///
    /// # Safety
    ///
    /// Until then `data` is aligned and good for `length` elements, and nothing else writes them; nor reads them, if
    /// they are `writable`.
    pub unsafe fn borrow_slice(self, kind: ElementKind, data: *mut u8, length: usize, writable: bool) -> Result {
        let buffer = self.borrowed_buffer(data, length * kind.size() as usize, writable)?;
        self.argument(buffer.into())?;
        Ok(self.new_view(kind, Intrinsic::typed_array_prototype(kind).into(), buffer, 0, Some(length as u64))?.into())
    }

    /// Keeps a value alive until the handle is released.
    pub fn retain(self, value: Value) -> Result<u32> {
        let Some(handle) = self.state().exchange.free_handle.checked_sub(1) else {
            self.insist(|| grow(&mut self.state().exchange.handles, 1))?;
            self.state().exchange.handles.push(value);
            return Ok(self.state().exchange.handles.len() as u32 - 1);
        };
        let exchange = &mut self.state().exchange;
        exchange.free_handle = core::mem::replace(&mut exchange.handles[handle as usize], value).payload();
        Ok(handle)
    }

    pub fn retained(self, handle: u32) -> Option<Value> {
        self.state().exchange.handles.get(handle as usize)?.present()
    }

    pub fn release(self, handle: u32) {
        if self.retained(handle).is_some() {
            let exchange = &mut self.state().exchange;
            exchange.handles[handle as usize] = Value::new(porf_abi::value::HOLE, exchange.free_handle);
            exchange.free_handle = handle + 1;
        }
    }

    /// It may run JS, and leaves out what that throws on.
    pub fn describe_error(self, thrown: Value) -> ErrorReport {
        let text = |string: Result<_>| self.catch(string.and_then(|string| self.utf8(string))).ok();
        let field = |key: Key| {
            let value = self.catch(self.get(thrown.as_object()?, key)).ok()?.defined()?;
            text(self.to_string(value))
        };
        let message =
            field(atom::message).or_else(|| text(self.to_string(thrown))).or_else(|| text(self.describe(thrown)));
        ErrorReport {
            name: field(atom::name).unwrap_or_default(),
            message: message.unwrap_or_default(),
            stack: field(atom::stack).unwrap_or_default(),
        }
    }
}
