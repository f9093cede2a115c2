//! Property keys, atoms and symbols.

use porf_abi::layout::cell;
use porf_abi::value as abi;

use crate::heap::kind;
use crate::vm::SYMBOLS;
use crate::{JsString, Result, Symbol, Value, Vm};

/// An array index, an interned string that is no array index, or a symbol. Equal keys have equal bits.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Key(Value);

pub const MAX_INDEX: u32 = u32::MAX - 1;

macro_rules! define_atoms {
    ($($name:ident $(= $text:literal)?,)*) => {$(
        pub const $name: crate::Key = crate::Key::name(crate::JsString::at(ADDRESSES[Atom::$name as usize]));
    )*};
}

/// The keys that [`porf_abi::atoms`] lists.
#[allow(non_upper_case_globals)]
pub mod atom {
    use porf_abi::atoms::{ADDRESSES, Atom};

    porf_abi::for_each_atom!(define_atoms);
}

macro_rules! define_symbols {
    ($($name:ident $(= $text:literal)?,)*) => {$(
        pub const $name: crate::Key = crate::Key::symbol(crate::Symbol::well_known(WellKnownSymbol::$name as u32));
    )*};
}

/// The well-known symbols, as keys.
#[allow(non_upper_case_globals)]
pub mod symbol {
    use porf_abi::atoms::WellKnownSymbol;

    porf_abi::for_each_symbol!(define_symbols);
}

impl Key {
    /// `index` is at most [`MAX_INDEX`]; [`Vm::index_key`] takes any.
    #[inline(always)]
    pub const fn index(index: u32) -> Self {
        Self(Value::new(abi::INT, index))
    }

    /// `name` is interned, and is no array index.
    #[inline(always)]
    pub const fn name(name: JsString) -> Self {
        Self(name.value())
    }

    #[inline(always)]
    pub const fn symbol(symbol: Symbol) -> Self {
        Self(symbol.value())
    }

    /// A form that can be stored among values, but not shown to a program; for that see [`Vm::key_value`].
    #[inline(always)]
    pub const fn packed(self) -> Value {
        self.0
    }

    #[inline(always)]
    pub const fn unpack(packed: Value) -> Self {
        Self(packed)
    }

    #[inline(always)]
    pub const fn as_index(self) -> Option<u32> {
        if self.0.tag() == abi::INT { Some(self.0.payload()) } else { None }
    }

    #[inline(always)]
    pub const fn as_name(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline(always)]
    pub const fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    /// The string of an atom.
    #[inline(always)]
    pub const fn string(self) -> JsString {
        JsString::at(self.0.payload())
    }

    /// The address of a name or symbol.
    #[inline(always)]
    pub const fn address(self) -> u32 {
        self.0.payload()
    }

    pub(crate) fn at(vm: Vm, address: u32) -> Self {
        Self(Value::new(if vm.kind(address) == cell::KIND_STRING { abi::STRING } else { abi::SYMBOL }, address))
    }

    pub fn is_private(self, vm: Vm) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.is_private(vm))
    }
}

impl From<Symbol> for Key {
    fn from(symbol: Symbol) -> Self {
        Self::symbol(symbol)
    }
}

/// For atoms and messages: an index becomes a number.
impl From<Key> for Value {
    #[inline]
    fn from(key: Key) -> Self {
        key.as_index().map_or(key.0, Self::from)
    }
}

impl Symbol {
    pub(crate) const DESCRIPTION: u32 = 4;
    const SIZE: u32 = 16;
    const PRIVATE: u16 = 1;
    pub(crate) const REGISTERED: u16 = 2;

    pub(crate) const fn well_known(index: u32) -> Self {
        Self::at(SYMBOLS + Self::SIZE * index)
    }

    pub fn description(self, vm: Vm) -> Result<Option<JsString>> {
        if self.address() < porf_abi::memory::PROGRAM {
            let name = crate::string::well_known_symbol_name((self.address() - SYMBOLS) / Self::SIZE);
            return vm.concat(vm.string("Symbol.")?, vm.latin1(name)?).map(Some);
        }
        Ok(vm.load(self.address() + Self::DESCRIPTION))
    }

    /// SymbolDescriptiveString.
    pub fn to_string(self, vm: Vm) -> Result<JsString> {
        let description = self.description(vm)?.unwrap_or(JsString::EMPTY);
        vm.concat(vm.concat(vm.string("Symbol(")?, description)?, vm.string(")")?)
    }

    pub fn is_private(self, vm: Vm) -> bool {
        vm.flags(self.address()) & Self::PRIVATE != 0
    }

    /// Whether `Symbol.for` made it.
    pub fn is_registered(self, vm: Vm) -> bool {
        vm.flags(self.address()) & Self::REGISTERED != 0
    }
}

impl Vm {
    pub fn new_symbol(self, description: Option<JsString>) -> Result<Symbol> {
        let address = self.allocate(kind::SYMBOL, Symbol::SIZE)?;
        self.store(address + Symbol::DESCRIPTION, description);
        Ok(Symbol::at(address))
    }

    /// A key that reflection does not list; see [`Vm::add_private`].
    pub fn new_private_name(self, description: JsString) -> Result<Symbol> {
        let name = self.new_symbol(Some(description))?;
        self.set_flags(name.address(), Symbol::PRIVATE);
        Ok(name)
    }

    /// The key with this text. For a name that is used often, add an atom.
    pub fn key(self, text: &str) -> Result<Key> {
        self.string_key(self.string(text)?)
    }

    #[inline]
    pub fn string_key(self, string: JsString) -> Result<Key> {
        let view = self.view(string)?;
        if view.get(0).is_some_and(|unit| unit.wrapping_sub(0x30) < 10)
            && let Some(index) = view.to_array_index()
        {
            return Ok(Key::index(index));
        }
        self.intern(string).map(Key::name)
    }

    /// The key of an integer up to 2^53. Every loop over an array-like comes here, so this is where one is halted.
    #[inline]
    pub fn index_key(self, index: u64) -> Result<Key> {
        if self.is_halted() {
            return Err(self.stack_overflow());
        }
        if index <= MAX_INDEX.into() { Ok(Key::index(index as u32)) } else { self.to_key_slowly(index.into()) }
    }

    /// ToPropertyKey.
    #[inline]
    pub fn to_key(self, value: Value) -> Result<Key> {
        match value.as_int() {
            Some(0..) => Ok(Key(value)),
            _ => self.to_key_slowly(value),
        }
    }

    #[allow(clippy::wrong_self_convention)]
    fn to_key_slowly(self, value: Value) -> Result<Key> {
        if let Some(string) = value.as_string() {
            return self.string_key(string);
        }
        let primitive = self.to_primitive(value, crate::Hint::String)?;
        match primitive.as_number() {
            Some(number) if f64::from(number as u32) == number && number as u32 <= MAX_INDEX => {
                Ok(Key::index(number as u32))
            }
            _ if primitive.is_symbol() => Ok(Key(primitive)),
            _ => self.string_key(self.to_string(primitive)?),
        }
    }

    /// The string or symbol that a program sees.
    pub fn key_value(self, key: Key) -> Result {
        match key.as_index() {
            Some(index) => self.number_to_string(index.into()).map(Value::from),
            None => Ok(key.0),
        }
    }
}
