//! Reads the [`Interface`] from TypeScript's annotations and from JSDoc.
//!
//! It parses files for itself, since it needs what loading erases and the files that only types are imported from. It
//! is no type checker and reports nothing: a type that it does not understand is [`Type::Any`].

mod classes;
mod comments;
mod file;
mod functions;
mod named;
mod types;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Lit, UnaryOp};

use self::comments::Comment;
pub use self::file::own_span;
use self::file::{Declaration, File};
use self::functions::Written;
use crate::input::Loader;
use crate::interface::*;
use crate::scope::tree::bare;
use crate::source::{FileId, Sources, Span};
use crate::syntax;

pub struct Reader<'a> {
    sources: &'a mut Sources,
    loader: &'a mut dyn Loader,
    pub interface: Interface,
    /// The spans of the classes that exist at run time.
    available: FxHashSet<Span>,
    /// The classes that have a definition.
    pub classes: Vec<(Span, usize)>,
    ids: FxHashMap<String, FileId>,
    files: FxHashMap<FileId, Rc<File>>,
    /// By file and name.
    named: FxHashMap<(String, Atom), Type>,
    /// How many named types are being read.
    depth: usize,
    /// The structs whose fields have yet to be read.
    unfinished: FxHashMap<usize, named::Unfinished>,
}

/// Where a type is written.
#[derive(Clone)]
struct Place {
    file: Rc<File>,
    /// What to call a type here that has no name.
    name: String,
    /// The type parameters in scope.
    generics: Vec<Atom>,
}

impl Place {
    fn new(file: &Rc<File>, name: &str) -> Self {
        Self { file: file.clone(), name: name.into(), generics: Vec::new() }
    }

    fn inner(&self, name: &str) -> Self {
        Self { name: format!("{} {name}", self.name), ..self.clone() }
    }
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a mut Sources, loader: &'a mut dyn Loader, available: FxHashSet<Span>) -> Self {
        let ids = sources.files().map(|id| (sources.name(id).to_owned(), id)).collect();
        let (interface, classes, files, named, unfinished) = Default::default();
        Self { sources, loader, interface, available, classes, ids, files, named, depth: 0, unfinished }
    }

    fn file(&mut self, id: FileId) -> Rc<File> {
        self.files.entry(id).or_insert_with(|| Rc::new(File::read(self.sources, id))).clone()
    }

    fn imported(&mut self, importer: &File, specifier: &str) -> Option<Rc<File>> {
        let name = self.loader.resolve(specifier, &importer.name).ok()?;
        if !self.ids.contains_key(&name) {
            let id = self.sources.add(name.as_str(), self.loader.load(&name).ok()?);
            self.ids.insert(name.clone(), id);
        }
        Some(self.file(self.ids[&name]))
    }

    /// The doc comment that ends at a position.
    fn comment(&self, position: u32) -> Comment {
        let place = self.sources.range(Span { start: position, end: position });
        place.map(|(file, range)| Comment::ending(&self.sources.file_text(file)[..range.start])).unwrap_or_default()
    }

    fn with_declaration<T>(
        &mut self,
        span: Span,
        read: impl FnOnce(&mut Self, &Rc<File>, &Declaration) -> Option<T>,
    ) -> Option<T> {
        let file = self.file(self.sources.file_of(span)?);
        read(self, &file, file.values.get(&span)?)
    }

    /// Describes the function at `span`. Its `parameters` serve if it is no declaration at the top level.
    pub fn function(&mut self, name: &str, span: Span, parameters: &[String]) -> ExportedFunction {
        let declared = self.with_declaration(span, |this, file, declaration| {
            let (comment, place) = (this.comment(declaration.start), Place::new(file, name));
            let written = Written::of(declaration.value.as_deref()?)?;
            let signature = match this.annotated(declaration.annotation.as_deref(), &comment, &place) {
                Type::Function(signature) => functions::with_keeping(*signature, &comment),
                _ => this.signature(&written, &comment, &place),
            };
            Some((comment.doc(), signature))
        });
        let (doc, signature) = declared.unwrap_or_else(|| {
            let untyped = |name: &String| Parameter { name: name.clone(), r#type: Type::Undeclared, is_kept: false };
            (
                String::new(),
                Signature { parameters: parameters.iter().map(untyped).collect(), result: Type::Undeclared },
            )
        });
        export(name, name, doc, Role::Function, signature)
    }

    /// Describes the variable at `span`: as a constant, or else as the function that reads it or that it holds.
    pub fn variable(&mut self, name: &str, span: Span) -> Option<ExportedFunction> {
        self.with_declaration(span, |this, file, declaration| {
            let comment = this.comment(declaration.start);
            let r#type = this.annotated(declaration.annotation.as_deref(), &comment, &Place::new(file, name));
            let value = declaration.value.as_deref().and_then(literal).filter(|_| declaration.is_const);
            let (role, signature) = match (r#type, value) {
                (Type::Undeclared, Some(value))
                | (Type::Boolean, Some(value @ Literal::Boolean(_)))
                | (Type::Number, Some(value @ Literal::Number(_)))
                | (Type::String, Some(value @ Literal::String(_))) => {
                    this.interface.constants.push(Constant { name: name.into(), doc: comment.doc(), value });
                    return None;
                }
                (Type::Function(signature), _) => (Role::Function, functions::with_keeping(*signature, &comment)),
                (result, _) => (Role::Variable, Signature { parameters: Vec::new(), result }),
            };
            Some(export(name, name, comment.doc(), role, signature))
        })
    }

    /// Reads each `declare function` of the program's own TypeScript, unless it only restates a built-in.
    pub fn read_imports(&mut self, files: impl Iterator<Item = FileId>) {
        let globals = porf_abi::builtins::properties().swap_remove(porf_abi::intrinsics::Intrinsic::Global as usize);
        let mut taken: FxHashSet<_> =
            globals.iter().map(|it| it.property.name).chain(["require"]).map(Atom::from).collect();
        for id in files {
            let name = self.sources.name(id);
            let is_own = syntax::is_typescript(name) && !name.split('/').any(|folder| folder == "node_modules");
            if !is_own || !self.sources.file_text(id).contains("declare") {
                continue;
            }
            let file = self.file(id);
            for (declaration, start) in file.ambient.iter().filter(|(it, _)| taken.insert(it.ident.sym.clone())) {
                let (name, comment) = (declaration.ident.sym.to_string(), self.comment(*start));
                let written = Written::function(&declaration.function);
                let signature = self.signature(&written, &comment, &Place::new(&file, &name));
                self.interface.imports.push(ImportedFunction { name, doc: comment.doc(), signature });
            }
        }
    }
}

fn export(name: &str, symbol: &str, doc: String, role: Role, signature: Signature) -> ExportedFunction {
    ExportedFunction { name: name.into(), export: crate::wasm::export_name(symbol), doc, role, signature }
}

fn literal(value: &Expr) -> Option<Literal> {
    Some(match bare(value) {
        Expr::Lit(Lit::Bool(it)) => Literal::Boolean(it.value),
        Expr::Lit(Lit::Num(it)) if it.value.is_finite() => Literal::Number(it.value),
        Expr::Lit(Lit::Str(it)) => Literal::String(it.value.as_str()?.into()),
        Expr::Unary(it) if it.op == UnaryOp::Minus => match literal(&it.arg)? {
            Literal::Number(number) => Literal::Number(-number),
            _ => return None,
        },
        _ => return None,
    })
}
