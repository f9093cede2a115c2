//! What a program offers its host and asks of it, with the types that its text declares.
//!
//! A declared type is a promise that nothing has checked. The compiler takes it as a hint, and the host tests it.

use porf_abi::layout::ElementKind;

/// All of the interface but the exported functions.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// What [`Type::Named`] refers to.
    pub definitions: Vec<Definition>,
    /// The functions that are declared with `declare function`. The host makes each a global.
    pub imports: Vec<ImportedFunction>,
    /// The exported constants whose values are literals.
    pub constants: Vec<Constant>,
}

/// A JS function, or a use of a variable or class, that the host can call.
#[derive(Clone, Debug)]
pub struct ExportedFunction {
    /// Its name in JS.
    pub name: String,
    /// Its Wasm export, which takes one `(f64, i32)` pair per parameter and gives one.
    pub export: String,
    pub doc: String,
    pub role: Role,
    pub signature: Signature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Function,
    /// Reads an exported variable.
    Variable,
    /// Of the class with this definition.
    Member(usize, Member),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Constructor,
    StaticMethod,
    // The rest take the object as their first parameter.
    Method,
    Getter,
    Setter,
    /// `instanceof`.
    Test,
}

#[derive(Clone, Debug)]
pub struct ImportedFunction {
    pub name: String,
    pub doc: String,
    pub signature: Signature,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub doc: String,
    pub value: Literal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Boolean(bool),
    Number(f64),
    String(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub r#type: Type,
    /// Whether the function may use it after it has returned.
    pub is_kept: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Undeclared,
    /// `any`, and whatever has no other form here.
    Any,
    Void,
    Boolean,
    Number,
    /// A number whose type is called `i32`, `f32` or the like.
    Sized(&'static str),
    BigInt,
    String,
    TypedArray(ElementKind),
    Array(Box<Type>),
    Tuple(Vec<Type>),
    /// An object with any string keys.
    Record(Box<Type>),
    /// It may be `undefined`, and perhaps `null` as well.
    Optional(Box<Type>),
    Nullable(Box<Type>),
    /// An index in [`Interface::definitions`].
    Named(usize),
    Promise(Box<Type>),
    Function(Box<Signature>),
}

#[derive(Clone, Debug)]
pub struct Definition {
    /// Its own, or one made from where it stands. Several may have the same.
    pub name: String,
    pub doc: String,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
    Class,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub doc: String,
    pub r#type: Type,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub doc: String,
    pub value: Literal,
}

impl Type {
    pub(crate) fn optional(self) -> Self {
        match self {
            Self::Undeclared | Self::Void => self,
            Self::Optional(inner) | Self::Nullable(inner) => Self::Optional(inner),
            _ => Self::Optional(self.into()),
        }
    }

    /// Whether the host makes a promise when it gives a value of this type.
    fn brings_promise(&self) -> bool {
        match self {
            Self::Optional(inner) | Self::Nullable(inner) => inner.brings_promise(),
            Self::Function(signature) => matches!(signature.result, Self::Promise(_)),
            _ => false,
        }
    }
}

impl Interface {
    /// Whether the host may hand the program a promise.
    pub(crate) fn has_host_promises<'a>(&self, exports: impl Iterator<Item = &'a ExportedFunction>) -> bool {
        self.imports.iter().any(|import| matches!(import.signature.result, Type::Promise(_)))
            || exports.flat_map(|export| &export.signature.parameters).any(|it| it.r#type.brings_promise())
    }
}
