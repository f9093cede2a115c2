//! Chooses the Rust type for each declared one, and the codec or adapter in the `porf` crate that converts it.

use std::collections::HashSet;

use porf_abi::layout::ElementKind;
use porf_compiler::interface::{Form, Interface, Literal, Signature, Type};

use super::names::{self, Case};

/// The types that every module may have.
const TAKEN: &[&str] = &["Instance", "Host", "Context"];
/// The most parameters that a closure can have.
const MAX_CLOSURE_PARAMETERS: usize = 12;

const OPTION: &str = "::core::option::Option";
const VEC: &str = "::std::vec::Vec";
const BOX: &str = "::std::boxed::Box";
const STRING: &str = "::std::string::String";
const PRIVATE: &str = "__porf::__private";

/// A Rust type, and the type that converts it.
pub struct Mapped {
    pub rust: String,
    pub through: String,
}

impl Mapped {
    fn new(rust: impl Into<String>, through: impl Into<String>) -> Self {
        Self { rust: rust.into(), through: through.into() }
    }

    /// One that is its own codec.
    fn itself(rust: &str) -> Self {
        Self::new(rust, rust)
    }

    fn inside(self, rust: &str, through: &str) -> Self {
        Self::new(format!("{rust}<{}>", self.rust), format!("{through}<{}>", self.through))
    }
}

/// As the macros take it.
impl std::fmt::Display for Mapped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} => {}", self.rust, self.through)
    }
}

pub struct Types<'a> {
    interface: &'a Interface,
    /// The identifier of each definition.
    pub names: Vec<String>,
}

impl<'a> Types<'a> {
    pub fn new(interface: &'a Interface) -> Self {
        let names = names::identifiers(interface.definitions.iter().map(|it| it.name.as_str()), Case::Camel, TAKEN);
        Self { interface, names }
    }

    /// An owned value and its codec. `holder` is the struct that it lies in, which must not contain itself.
    pub fn owned(&self, declared: &Type, holder: Option<usize>) -> Mapped {
        match declared {
            Type::Undeclared | Type::Any | Type::Promise(_) | Type::Function(_) => Mapped::itself("__porf::Value"),
            Type::Void => Mapped::itself("()"),
            Type::Boolean => Mapped::itself("bool"),
            Type::Number => Mapped::itself("f64"),
            Type::Sized(name) => Mapped::itself(name),
            Type::BigInt => Mapped::itself("i128"),
            Type::String => Mapped::itself(STRING),
            Type::TypedArray(kind) => {
                let (element, is_clamped) = (element(*kind), *kind == ElementKind::Uint8Clamped);
                Mapped::new(format!("{VEC}<{element}>"), format!("{PRIVATE}::Typed<{element}, {is_clamped}>"))
            }
            Type::Array(item) => self.owned(item, None).inside(VEC, VEC),
            Type::Tuple(items) => tuple(items.iter().map(|item| self.owned(item, holder))),
            Type::Record(value) => {
                let Mapped { rust, through } = self.owned(value, None);
                Mapped::new(
                    format!("::std::collections::BTreeMap<{STRING}, {rust}>"),
                    format!("{PRIVATE}::Record<{through}>"),
                )
            }
            Type::Optional(inner) => self.owned(inner, holder).inside(OPTION, OPTION),
            Type::Nullable(inner) => self.owned(inner, holder).inside(OPTION, &format!("{PRIVATE}::Nullable")),
            Type::Named(index)
                if holder.is_some_and(|holder| self.has_part(declared, false, |it| *it == Type::Named(holder))) =>
            {
                Mapped::itself(&self.names[*index]).inside(BOX, BOX)
            }
            Type::Named(index) => Mapped::itself(&self.names[*index]),
        }
    }

    /// What a generated function returns, and its codec.
    pub fn result(&self, declared: &Type) -> Mapped {
        let value = |declared: &Type| match declared {
            Type::Undeclared => Mapped::itself("__porf::ReturnValue"),
            _ => self.owned(declared, None),
        };
        match declared {
            Type::Promise(inner) => value(inner).inside("__porf::Promise", &format!("{PRIVATE}::Later")),
            _ => Mapped { rust: format!("__porf::Result<{}>", value(declared).rust), ..value(declared) },
        }
    }

    /// What a Rust function returns to JS, and the `Give` that takes it there.
    pub fn given(&self, declared: &Type) -> Mapped {
        match declared {
            Type::Undeclared => self.given(&Type::Void),
            Type::Promise(inner) => self.owned(inner, None).inside("__porf::BoxFuture", &format!("{PRIVATE}::Later")),
            _ => self.owned(declared, None).inside("__porf::Result", &format!("{PRIVATE}::Now")),
        }
    }

    /// What a generated function takes, and its adapter.
    pub fn parameter(&self, declared: &Type, is_kept: bool) -> Mapped {
        self.borrowed(declared, is_kept, true)
    }

    /// In an `Option` nothing is generic, or else a plain `None` would not compile.
    fn borrowed(&self, declared: &Type, is_kept: bool, is_generic: bool) -> Mapped {
        let owned = self.owned(declared, None);
        let lent = |rust: &str| Mapped::new(rust, format!("{PRIVATE}::Lend"));
        let copied = |rust: String| Mapped::new(rust, format!("{PRIVATE}::Copied<{}>", owned.through));
        match declared {
            Type::Optional(inner) | Type::Nullable(inner) if !matches!(**inner, Type::Any) => {
                let Mapped { rust, through } = self.borrowed(inner, is_kept, false);
                let is_null = matches!(declared, Type::Nullable(_));
                Mapped::new(format!("{OPTION}<{rust}>"), format!("{PRIVATE}::Maybe<{through}, {is_null}>"))
            }
            Type::Number if is_generic => lent("impl __porf::Number"),
            Type::Void | Type::Boolean | Type::Number | Type::Sized(_) | Type::BigInt => lent(&owned.rust),
            Type::String => lent("&str"),
            Type::TypedArray(kind) if is_kept => copied(format!("&[{}]", element(*kind))),
            Type::TypedArray(kind) => {
                let [open, close] = if is_generic { ["impl __porf::Slice<", ">"] } else { ["&[", "]"] };
                let adapter = if *kind == ElementKind::Uint8Clamped { "LendClamped" } else { "LendSlice" };
                Mapped::new([open, element(*kind), close].concat(), format!("{PRIVATE}::{adapter}<{}>", element(*kind)))
            }
            Type::Array(item) if is_generic && **item == Type::String => copied("&[impl __porf::Text]".into()),
            Type::Array(item) => copied(format!("&[{}]", self.owned(item, None).rust)),
            Type::Tuple(_) => copied(owned.rust.clone()),
            Type::Named(index) if matches!(self.interface.definitions[*index].form, Form::Enum(_)) => {
                copied(owned.rust.clone())
            }
            Type::Named(_) | Type::Record(_) => copied(format!("&{}", owned.rust)),
            Type::Function(signature) if signature.parameters.len() <= MAX_CLOSURE_PARAMETERS => {
                self.closure(signature, is_kept, is_generic)
            }
            _ if !is_generic => copied("&__porf::Value".into()),
            _ => Mapped::new("impl __porf::Argument", format!("{PRIVATE}::{}", if is_kept { "Keep" } else { "Lend" })),
        }
    }

    fn closure(&self, signature: &Signature, is_kept: bool, is_generic: bool) -> Mapped {
        let parameters = tuple(signature.parameters.iter().map(|it| self.owned(&it.r#type, None)));
        let result = self.given(&signature.result);
        let bound = format!("::core::ops::FnMut{} -> {}", parameters.rust, result.rust);
        let rust = match (is_kept, is_generic) {
            (false, true) => format!("impl {bound}"),
            (false, false) => format!("&mut dyn {bound}"),
            (true, true) => format!("impl {bound} + ::core::marker::Send + 'static"),
            (true, false) => format!("{BOX}<dyn {bound} + ::core::marker::Send>"),
        };
        let adapter = if is_kept { "KeptClosure" } else { "Closure" };
        Mapped::new(rust, format!("{PRIVATE}::{adapter}<{}, {}>", parameters.through, result.through))
    }

    /// Whether a type holds no JS object, so that Rust can compare it.
    pub fn is_comparable(&self, declared: &Type) -> bool {
        !self.has_part(declared, true, |part| match part {
            Type::Named(index) => matches!(self.interface.definitions[*index].form, Form::Class),
            _ => matches!(part, Type::Undeclared | Type::Any | Type::Promise(_) | Type::Function(_)),
        })
    }

    /// Whether the traits that serde derives would give it the form that it has in JS.
    pub fn is_data(&self, declared: &Type) -> bool {
        let is_numeric_enum = |part: &Type| match part {
            Type::Named(index) => matches!(&self.interface.definitions[*index].form, Form::Enum(variants)
                if variants.iter().any(|variant| !matches!(variant.value, Literal::String(_)))),
            _ => false,
        };
        self.is_comparable(declared) && !self.has_part(declared, true, is_numeric_enum)
    }

    /// Whether a type or any part of it is `wanted`. It looks into collections only if `is_deep`.
    fn has_part(&self, declared: &Type, is_deep: bool, wanted: impl Fn(&Type) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![declared], HashSet::new());
        while let Some(part) = pending.pop() {
            match part {
                _ if wanted(part) => return true,
                Type::Optional(inner) | Type::Nullable(inner) => pending.push(inner),
                Type::Array(inner) | Type::Record(inner) if is_deep => pending.push(inner),
                Type::Tuple(items) => pending.extend(items),
                Type::Named(index) if seen.insert(index) => {
                    pending.extend(self.interface.fields(*index).iter().map(|field| &field.r#type));
                }
                _ => {}
            }
        }
        false
    }
}

fn tuple(items: impl Iterator<Item = Mapped>) -> Mapped {
    let (rust, through): (String, String) = items.map(|item| (item.rust + ", ", item.through + ", ")).unzip();
    Mapped::new(format!("({rust})"), format!("({through})"))
}

fn element(kind: ElementKind) -> &'static str {
    use ElementKind::*;
    match kind {
        Uint8 | Uint8Clamped => "u8",
        Int8 => "i8",
        Uint16 | Float16 => "u16",
        Int16 => "i16",
        Uint32 => "u32",
        Int32 => "i32",
        BigUint64 => "u64",
        BigInt64 => "i64",
        Float32 => "f32",
        Float64 => "f64",
    }
}
