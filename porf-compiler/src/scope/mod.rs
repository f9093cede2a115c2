//! Finds every scope and binding of a program, and how each binding is used.
//!
//! Scripts, modules and the texts of `eval` are added one by one. Names are resolved only at the end, because a later
//! text can declare a variable in an earlier function. The result holds no syntax: lowering finds a scope by its span.

mod classes;
mod declare;
mod functions;
mod guess;
mod inline_wasm;
mod namespaces;
mod resolve;
mod texts;
pub mod tree;
mod uses;
mod walk;

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::Span;

pub use guess::{Site, SiteKind};
pub use inline_wasm::wasm_path;
#[cfg(feature = "inline-wasm")]
pub use inline_wasm::{Annotation, interpolated};
pub use resolve::Resolution;
pub use uses::free_identifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeIndex(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// The top-level declarations of all the scripts that are analysed together.
    Global,
    Script,
    Module,
    DirectEval,
    /// An indirect `eval`, or the code that makes a function out of text.
    IndirectEval,
    /// The outermost scope of a function: its own name, `this` and the like.
    Function,
    Arrow,
    /// Also holds the declarations of the body, unless a parameter has an expression.
    Parameters,
    /// The declarations of a function's body or of a static block.
    Body,
    Block,
    Switch,
    Catch,
    With,
    Class,
    ObjectLiteral,
    /// All the instance field initialisers of a class.
    Fields,
    /// All the static field initialisers and static blocks of a class.
    StaticFields,
    /// The members of a TypeScript namespace or enum.
    Namespace,
}

/// What a binding is found by: a name in the program, or the part that it plays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Identifier(Atom),
    /// The key of a private field, or a private method or getter.
    Private(Atom),
    PrivateSetter(Atom),
    /// The key that marks the objects that have a class's private methods.
    Brand {
        is_static: bool,
    },
    This,
    NewTarget,
    /// The derived constructor that is running.
    Constructor,
    HomeObject {
        is_static: bool,
    },
    /// The object of a `with`, a namespace or an enum.
    WithObject,
    /// The computed key at this position.
    FieldKey(u32),
    /// The function that initialises a class's instance fields, where the constructor cannot do so itself.
    Initializer,
    /// The object of the tagged template at this position.
    Template(u32),
    ImportMeta,
    DefaultExport,
    Namespace,
    /// The closure that runs a CommonJS module, and its `module`.
    Load,
    ModuleObject,
    /// The closure that evaluates a module on demand.
    Evaluate,
    /// What `require` gives of an ES module, and the `true` of its `__esModule`.
    Required,
    EsModuleMark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Var,
    /// A `var` of a direct `eval`, which does not exist while it holds a hole.
    EvalVar,
    /// A function declaration at the top of a function, script or module.
    Function,
    BlockFunction,
    Let,
    Const,
    Parameter,
    /// The parameter of a `catch`, if it is a plain name.
    CatchParameter,
    Arguments,
    /// The name of a function expression, as seen from inside it.
    FunctionName,
    /// What it refers to is set by linking.
    Import(Option<BindingId>),
    /// A property of the namespace or enum that this binding holds.
    Member(BindingId),
    /// Set before anything can read it.
    Hidden,
    /// Hidden, and a hole until it is set.
    Late,
    PrivateField,
    PrivateMethod {
        is_static: bool,
    },
    PrivateAccessor {
        is_static: bool,
        has_getter: bool,
    },
}

impl BindingKind {
    /// Whether a `var` of the same name may not be declared at or below it.
    fn is_lexical(self) -> bool {
        matches!(self, Self::Let | Self::Const | Self::BlockFunction)
    }
}

pub struct Binding {
    pub name: Name,
    pub kind: BindingKind,
    pub scope: ScopeIndex,
    /// The outermost scope of the compiled function that makes it.
    pub owner: ScopeIndex,
    pub used: bool,
    /// Whether it must be in memory, because something besides its owner uses it.
    pub captured: bool,
    /// Whether a use may come before it is initialised.
    pub checked: bool,
    /// Whether it is a global that the runtime keeps, by name.
    pub in_runtime: bool,
    /// Whether the runtime may write it, as a property of the global object or of `arguments`.
    pub aliased: bool,
    assigned: bool,
    /// Whether anything is done with it but reading `length` or an element.
    escapes: bool,
    /// The position from which on it is initialised.
    ready: u32,
    /// No code of its scope before this position can get at its value.
    first_use: u32,
}

/// When the code of a scope can run, relative to the code around it.
#[derive(Clone, Copy)]
enum Runs {
    /// Not before its own position.
    InPlace,
    /// Not before this position.
    From(u32),
    /// Only once this binding, which holds the function or class, has been used.
    HeldBy(BindingId),
}

/// The class or object literal that `super` starts from.
#[derive(Clone, Copy)]
pub struct Home {
    pub scope: ScopeIndex,
    pub is_static: bool,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeIndex>,
    /// The outermost scope of the compiled function that this is part of.
    pub owner: ScopeIndex,
    /// The scope whose object holds this one's captured bindings. It is entered exactly as often.
    pub host: ScopeIndex,
    /// Where a `var` goes.
    pub var_scope: ScopeIndex,
    /// The scope that gives `this` its meaning.
    pub receiver: ScopeIndex,
    pub strict: bool,
    /// Whether an instance enters it at most once.
    pub once: bool,
    pub bindings: Vec<BindingId>,
    /// What a script or sloppy `eval` declares outside itself, with codes of [`porf_abi::functions::language::declaration`].
    pub declared: Vec<(Atom, i32)>,
    /// A `var` that this `eval` may not declare.
    pub clash: Option<Atom>,
    /// In a receiver: where `super` starts from.
    pub home: Option<Home>,
    /// In a receiver: whether it is a derived constructor.
    pub derived: bool,
    /// In an owner: whether it uses the scope objects around it.
    pub closes: bool,
    /// In an owner: whether it awaits.
    pub awaits: bool,
    /// In a module: whether its code can be called before it has been evaluated.
    pub cyclic: bool,
    /// In parameters: whether the elements of `arguments` alias them.
    pub maps_arguments: bool,
    /// In a receiver: whether it has a direct `eval`.
    has_eval: bool,
    /// In a receiver: the scopes that call `super`.
    super_calls: Vec<ScopeIndex>,
    names: FxHashMap<Name, BindingId>,
    start: u32,
    runs: Runs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    /// Reads only `length` or an element.
    Peek,
    Write,
}

struct Reference {
    scope: ScopeIndex,
    name: Atom,
    position: u32,
    access: Access,
}

#[derive(Default)]
pub struct Analysis {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    /// Calls that need text at compile time, and have not been taken yet.
    pub sites: Vec<Site>,
    pub annotations: FxHashMap<BindingId, inline_wasm::Annotation>,
    open_world: bool,
    by_span: FxHashMap<(u32, u32, ScopeKind), ScopeIndex>,
    references: Vec<Reference>,
    /// The positions of the functions in blocks that are also assigned to a `var` (Annex B).
    hoisted_functions: FxHashSet<u32>,
    guesses: guess::Guesses,
    /// Whether the program may get hold of the global object.
    exposes_global: bool,
}

impl Index<ScopeIndex> for Analysis {
    type Output = Scope;

    fn index(&self, index: ScopeIndex) -> &Scope {
        &self.scopes[index.0]
    }
}

impl IndexMut<ScopeIndex> for Analysis {
    fn index_mut(&mut self, index: ScopeIndex) -> &mut Scope {
        &mut self.scopes[index.0]
    }
}

impl Index<BindingId> for Analysis {
    type Output = Binding;

    fn index(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0]
    }
}

impl IndexMut<BindingId> for Analysis {
    fn index_mut(&mut self, id: BindingId) -> &mut Binding {
        &mut self.bindings[id.0]
    }
}

impl Analysis {
    pub fn new(open_world: bool) -> Self {
        Self { open_world, ..Self::default() }
    }

    /// The scope that a node opens. A block that declares nothing has none.
    pub fn scope_at(&self, span: Span, kind: ScopeKind) -> Option<ScopeIndex> {
        self.by_span.get(&(span.lo.0, span.hi.0, kind)).copied()
    }

    /// A binding of this very scope.
    pub fn own(&self, scope: ScopeIndex, name: &Name) -> Option<BindingId> {
        self[scope].names.get(name).copied()
    }

    pub fn own_identifier(&self, scope: ScopeIndex, name: &Atom) -> Option<BindingId> {
        self.own(scope, &Name::Identifier(name.clone()))
    }

    /// The scope and those around it, from the inside out.
    pub fn chain(&self, scope: ScopeIndex) -> impl Iterator<Item = ScopeIndex> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub fn lookup(&self, scope: ScopeIndex, name: &Name) -> Option<BindingId> {
        self.chain(scope).find_map(|scope| self.own(scope, name))
    }

    /// The declaration of a private name. A class's own are not in scope in its heritage.
    pub fn private(&self, scope: ScopeIndex, name: &Atom, position: u32) -> Option<BindingId> {
        let name = Name::Private(name.clone());
        self.chain(scope).filter_map(|scope| self.own(scope, &name)).find(|&id| self[id].ready <= position)
    }

    /// Whether the function declared at this position, in a block, is also assigned to a `var`.
    pub fn is_hoisted(&self, position: u32) -> bool {
        self.hoisted_functions.contains(&position)
    }

    /// The scope in which the declarations that stand directly in `scope` are bound.
    pub fn declaration_scope(&self, scope: ScopeIndex, is_function: bool) -> ScopeIndex {
        match self[scope].kind {
            ScopeKind::Script => self[scope].var_scope,
            ScopeKind::DirectEval | ScopeKind::IndirectEval if is_function => self[scope].var_scope,
            _ => scope,
        }
    }
}
