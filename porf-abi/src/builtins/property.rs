//! The vocabulary of the tables.
//!
//! A `name` that starts with `@@` is a well-known symbol. A `path` names a function below `porf_runtime::builtins`.

use crate::intrinsics::Intrinsic;

pub const WRITABLE: u8 = 1;
pub const ENUMERABLE: u8 = 2;
pub const CONFIGURABLE: u8 = 4;

/// The variants of `eval` and `Function.prototype[Symbol.hasInstance]`. No other function has one this high.
pub const EVAL: u8 = 250;
pub const HAS_INSTANCE: u8 = 251;

/// The variant of the `next` method of generators or built-in iterators with this prototype: from 240 to below [`EVAL`].
pub const fn next_variant(prototype: Intrinsic) -> u8 {
    240 + (prototype as u8).saturating_sub(Intrinsic::AsyncFromSyncIteratorPrototype as u8)
}

/// Built-in objects, each with properties in the order in which they are listed. Several tables may add to one object.
pub type Table = &'static [(Intrinsic, &'static [Property])];

#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub name: &'static str,
    pub kind: Kind,
    pub attributes: u8,
    /// The `length` of a function.
    pub length: u8,
    pub variant: u8,
    pub needs: Needs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Constructor(&'static str),
    Method(&'static str),
    Getter(&'static str),
    Setter(&'static str),
    Computed(&'static str),
    Hook(&'static str),
    /// An accessor whose getter and setter are both %ThrowTypeError%.
    Restricted,
    Alias(Intrinsic, &'static str),
    Object(Intrinsic),
    Symbol,
    Number(f64),
    Text(&'static str),
    Undefined,
}

/// What a function may reach besides its arguments; see [`crate::reach`].
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// It may look up any atom or well-known symbol, and make an object with any prototype of its own table.
    pub implicit: bool,
    pub names: &'static [&'static str],
    pub objects: &'static [Intrinsic],
    pub reflects: bool,
}

impl Needs {
    pub const NOTHING: Self = Self { implicit: false, names: &[], objects: &[], reflects: false };
    pub const IMPLICIT: Self = Self { implicit: true, ..Self::NOTHING };
}

const fn property(name: &'static str, kind: Kind, attributes: u8, length: u8) -> Property {
    Property { name, kind, attributes, length, variant: 0, needs: Needs::IMPLICIT }
}

/// Makes the owner a constructor, with `length`, `name` and `prototype`, and gives that prototype its `constructor`.
pub const fn constructor(name: &'static str, length: u8, path: &'static str) -> Property {
    property(name, Kind::Constructor(path), 0, length)
}

pub const fn method(name: &'static str, length: u8, path: &'static str) -> Property {
    property(name, Kind::Method(path), WRITABLE | CONFIGURABLE, length)
}

/// A method that is a [`Property::leaf`].
pub const fn leaf(name: &'static str, length: u8, path: &'static str) -> Property {
    method(name, length, path).leaf()
}

pub const fn getter(name: &'static str, path: &'static str) -> Property {
    property(name, Kind::Getter(path), CONFIGURABLE, 0)
}

/// Comes right after the getter of the same name.
pub const fn setter(name: &'static str, path: &'static str) -> Property {
    property(name, Kind::Setter(path), CONFIGURABLE, 1)
}

/// `get [Symbol.species]() { return this }`
pub const fn species() -> Property {
    getter("@@species", "function::return_this").leaf()
}

/// A data property whose value is what the function gives, the first time that it is read.
pub const fn computed(name: &'static str, path: &'static str) -> Property {
    property(name, Kind::Computed(path), CONFIGURABLE, 0).leaf()
}

/// No property, but a function that the core calls, linked if the program names the owner.
pub const fn hook(path: &'static str) -> Property {
    property("", Kind::Hook(path), 0, 0).leaf()
}

pub const fn restricted(name: &'static str) -> Property {
    property(name, Kind::Restricted, CONFIGURABLE, 0)
}

/// The very function that `owner` has as its method `original`.
pub const fn alias(name: &'static str, owner: Intrinsic, original: &'static str) -> Property {
    property(name, Kind::Alias(owner, original), WRITABLE | CONFIGURABLE, 0)
}

pub const fn object(name: &'static str, value: Intrinsic) -> Property {
    property(name, Kind::Object(value), WRITABLE | CONFIGURABLE, 0)
}

/// A constant that holds the well-known symbol of the same name.
pub const fn symbol(name: &'static str) -> Property {
    property(name, Kind::Symbol, 0, 0)
}

/// A constant.
pub const fn number(name: &'static str, value: f64) -> Property {
    property(name, Kind::Number(value), 0, 0)
}

pub const fn text(name: &'static str, value: &'static str) -> Property {
    property(name, Kind::Text(value), WRITABLE | CONFIGURABLE, 0)
}

/// A constant.
pub const fn undefined(name: &'static str) -> Property {
    property(name, Kind::Undefined, 0, 0)
}

/// The usual `Symbol.toStringTag`.
pub const fn tag(value: &'static str) -> Property {
    text("@@toStringTag", value).attributes(CONFIGURABLE)
}

impl Property {
    pub const fn attributes(self, attributes: u8) -> Self {
        Self { attributes, ..self }
    }

    /// Tells one Rust function, through `Call::variant`, which of several built-ins it is called as.
    pub const fn variant(self, variant: u8) -> Self {
        Self { variant, ..self }
    }

    /// Promises that it looks up only what conversions do and what [`Self::looks_up`] lists, and makes only
    /// primitives, plain objects, arrays, functions, errors, typed arrays and what [`Self::makes`] lists.
    pub const fn leaf(self) -> Self {
        Self { needs: Needs { implicit: false, ..self.needs }, ..self }
    }

    /// Names that it looks up, beyond the atoms and well-known symbols.
    pub const fn looks_up(self, names: &'static [&'static str]) -> Self {
        Self { needs: Needs { names, ..self.needs }, ..self }
    }

    /// Built-in objects of other tables that it uses, or gives to objects as their prototype.
    pub const fn makes(self, objects: &'static [Intrinsic]) -> Self {
        Self { needs: Needs { objects, ..self.needs }, ..self }
    }

    /// It reads properties by keys that are not known before it runs.
    pub const fn reflects(self) -> Self {
        Self { needs: Needs { reflects: true, ..self.needs }, ..self }
    }

    pub const fn path(&self) -> Option<&'static str> {
        use Kind::*;
        match self.kind {
            Constructor(path) | Method(path) | Getter(path) | Setter(path) | Computed(path) | Hook(path) => Some(path),
            _ => None,
        }
    }
}
