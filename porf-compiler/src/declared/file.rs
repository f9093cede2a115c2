//! The declarations at the top level of one file, as they were written.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::comments::Comment;
use crate::scope::tree::bare;
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, Goal};

#[derive(Default)]
pub struct File {
    pub name: String,
    /// What each name means as a type, with where its doc comment would end.
    pub types: FxHashMap<Atom, (Named, u32)>,
    /// The key in `types` of each name that is exported.
    pub exports: FxHashMap<Atom, Atom>,
    /// The specifiers of `export *`.
    pub stars: Vec<String>,
    /// Functions, classes and variables, by their spans.
    pub values: FxHashMap<Span, Declaration>,
    /// Each `declare function`, with where it starts.
    pub ambient: Vec<(FnDecl, u32)>,
}

pub enum Named {
    /// Declarations of one name merge.
    Interface(Vec<TsInterfaceDecl>),
    Alias(Box<TsTypeAliasDecl>),
    Enum(Box<TsEnumDecl>),
    /// A comment that starts with a `@typedef`.
    Typedef(Comment),
    Class(Span),
    Import {
        specifier: String,
        name: Atom,
    },
}

pub struct Declaration {
    pub name: Atom,
    /// Where its doc comment would end.
    pub start: u32,
    /// The type of the variable that holds it.
    pub annotation: Option<Box<TsTypeAnn>>,
    pub is_const: bool,
    pub value: Option<Box<Expr>>,
}

impl File {
    /// One that does not parse declares nothing.
    pub fn read(sources: &Sources, id: FileId) -> Self {
        let mut file = Self { name: sources.name(id).into(), ..Self::default() };
        let items = match syntax::parse(sources, id, Goal::ModuleOrCommonJs) {
            Ok(Program::Module(module)) => module.body,
            Ok(Program::Script(script)) => script.body.into_iter().map(ModuleItem::Stmt).collect(),
            Err(_) => Vec::new(),
        };
        items.into_iter().for_each(|item| file.add_item(item));
        Comment::with_typedefs(sources.file_text(id)).for_each(|comment| file.add_typedefs(comment));
        file
    }

    fn add_typedefs(&mut self, mut comment: Comment) {
        while let Some(last) = comment.tags.iter().rposition(|tag| tag.kind == "typedef") {
            let mut own = if last == 0 { comment.clone() } else { Comment::default() };
            own.tags = comment.tags.split_off(last);
            let name = Atom::from(own.tags[0].name.as_str());
            self.exports.insert(name.clone(), name.clone());
            self.types.entry(name).or_insert((Named::Typedef(own), 0));
        }
    }

    fn add_item(&mut self, item: ModuleItem) {
        let (start, default) = (item.span().lo.0, Atom::from("default"));
        let declaration = match item {
            ModuleItem::Stmt(Stmt::Decl(declaration)) => {
                self.add_declaration(declaration, start);
                return;
            }
            // As in `exports.area = function () {}`.
            ModuleItem::Stmt(Stmt::Expr(ExprStmt { expr, .. })) => {
                return expr.assign().into_iter().for_each(|it| self.add_value(default.clone(), start, it.right));
            }
            ModuleItem::Stmt(_) => return,
            ModuleItem::ModuleDecl(declaration) => declaration,
        };
        let specifier = |text: &Str| text.value.to_string_lossy().into_owned();
        match declaration {
            ModuleDecl::ExportDecl(export) => {
                let name = self.add_declaration(export.decl, start);
                self.exports.extend(name.map(|name| (name.clone(), name)));
            }
            ModuleDecl::ExportDefaultExpr(export) => match bare(&export.expr) {
                Expr::Ident(name) => _ = self.exports.insert(default, name.sym.clone()),
                _ => self.add_value(default, start, export.expr),
            },
            ModuleDecl::ExportDefaultDecl(export) => {
                let named = |name: Option<Ident>| name.unwrap_or(Ident::new_no_ctxt(default.clone(), export.span));
                let declaration = match export.decl {
                    DefaultDecl::Class(it) => {
                        ClassDecl { ident: named(it.ident), declare: false, class: it.class }.into()
                    }
                    DefaultDecl::Fn(it) => {
                        FnDecl { ident: named(it.ident), declare: false, function: it.function }.into()
                    }
                    DefaultDecl::TsInterfaceDecl(it) => Decl::TsInterface(it),
                };
                let name = self.add_declaration(declaration, start);
                self.exports.extend(name.map(|name| (default, name)));
            }
            ModuleDecl::Import(import) => {
                for one in &import.specifiers {
                    let name = match one {
                        ImportSpecifier::Named(it) => {
                            it.imported.as_ref().map_or(it.local.sym.clone(), |name| name.atom().into_owned())
                        }
                        ImportSpecifier::Default(_) => default.clone(),
                        ImportSpecifier::Namespace(_) => "*".into(),
                    };
                    let import = Named::Import { specifier: specifier(&import.src), name };
                    self.types.insert(one.local().sym.clone(), (import, 0));
                }
            }
            ModuleDecl::ExportNamed(export) => {
                for one in export.specifiers.iter().filter_map(ExportSpecifier::as_named) {
                    let exported = one.exported.as_ref().unwrap_or(&one.orig).atom().into_owned();
                    let mut name = one.orig.atom().into_owned();
                    if let Some(source) = &export.src {
                        // No type of the file's own can have this name.
                        let import = Named::Import { specifier: specifier(source), name };
                        name = format!("export {exported}").into();
                        self.types.insert(name.clone(), (import, 0));
                    }
                    self.exports.insert(exported, name);
                }
            }
            ModuleDecl::ExportAll(export) => self.stars.push(specifier(&export.src)),
            _ => {}
        }
    }

    /// Gives the name of the type that it declares.
    fn add_declaration(&mut self, declaration: Decl, start: u32) -> Option<Atom> {
        let (name, named) = match declaration {
            Decl::TsInterface(it) => {
                let name = it.id.sym.clone();
                let entry = self.types.entry(name.clone()).or_insert((Named::Interface(Vec::new()), start));
                if let Named::Interface(all) = &mut entry.0 {
                    all.push(*it);
                }
                return Some(name);
            }
            Decl::TsTypeAlias(it) => (it.id.sym.clone(), Named::Alias(it)),
            Decl::TsEnum(it) => (it.id.sym.clone(), Named::Enum(it)),
            Decl::Class(ClassDecl { ident, class, .. }) => {
                let span = class.span.into();
                self.add_value(ident.sym.clone(), start, ClassExpr { ident: None, class }.into());
                (ident.sym, Named::Class(span))
            }
            Decl::Fn(it) if it.declare => {
                self.ambient.push((it, start));
                return None;
            }
            Decl::Fn(FnDecl { ident, function, .. }) => {
                self.add_value(ident.sym, start, FnExpr { ident: None, function }.into());
                return None;
            }
            Decl::Var(variables) => {
                let is_const = variables.kind == VarDeclKind::Const;
                for (index, one) in variables.decls.into_iter().enumerate() {
                    let Pat::Ident(BindingIdent { id, type_ann: annotation }) = one.name else { continue };
                    let start = if index == 0 { start } else { one.span.lo.0 };
                    let span = one.init.as_deref().and_then(own_span).unwrap_or(one.span.into());
                    self.values
                        .insert(span, Declaration { name: id.sym, start, annotation, is_const, value: one.init });
                }
                return None;
            }
            _ => return None,
        };
        self.types.insert(name.clone(), (named, start));
        Some(name)
    }

    fn add_value(&mut self, name: Atom, start: u32, value: Box<Expr>) {
        if let Some(span) = own_span(&value) {
            self.values.insert(span, Declaration { name, start, annotation: None, is_const: true, value: Some(value) });
        }
    }
}

/// The span by which a function or class is known. A variable that holds anything else goes by its declarator.
pub fn own_span(value: &Expr) -> Option<Span> {
    match bare(value) {
        Expr::Fn(it) => Some(it.function.span.into()),
        Expr::Arrow(it) => Some(it.span.into()),
        Expr::Class(it) => Some(it.class.span.into()),
        _ => None,
    }
}
