//! Rules for imports and exports.

use rustc_hash::FxHashSet;
use swc_atoms::Wtf8Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Checker;
use super::scopes::Binding;
use super::statements::Place;
use crate::syntax::text::skip_trivia;

#[derive(Default)]
struct Exports<'a> {
    names: FxHashSet<Wtf8Atom>,
    /// The variables that `export { ... }` names, which may be declared further down.
    locals: Vec<&'a Ident>,
}

impl Checker<'_> {
    pub(super) fn module(&mut self, module: &Module) {
        let mut exports = Exports::default();
        self.module_items(&module.body, &mut exports);
        // TypeScript may also export types, which have no binding.
        for name in exports.locals {
            if !self.is_typescript && !self.is_declared_here(&name.sym) {
                self.error(name, format!("`{}` is exported but not declared", name.sym));
            }
        }
    }

    /// Checks the body of one of TypeScript's namespaces.
    pub(super) fn namespace(&mut self, items: &[ModuleItem]) {
        self.module_items(items, &mut Exports::default());
    }

    fn module_items<'m>(&mut self, items: &'m [ModuleItem], exports: &mut Exports<'m>) {
        for item in items {
            match item {
                ModuleItem::Stmt(statement) => self.statement(statement, Place::Block),
                ModuleItem::ModuleDecl(declaration) => self.module_declaration(declaration, exports),
            }
        }
    }

    fn module_declaration<'m>(&mut self, declaration: &'m ModuleDecl, exports: &mut Exports<'m>) {
        if !matches!(declaration, ModuleDecl::ExportDecl(_) | ModuleDecl::ExportDefaultDecl(_)) {
            self.terminated(declaration.span());
        }
        match declaration {
            ModuleDecl::Import(import) => self.import(import),
            ModuleDecl::ExportDecl(export) => {
                self.declaration(&export.decl, Place::Block);
                if export.decl.is_using() {
                    self.error(export, "a `using` declaration cannot be exported");
                }
                for name in declared_names(&export.decl) {
                    self.export(name.sym.clone().into(), name.span, exports);
                }
            }
            ModuleDecl::ExportNamed(export) => self.named_export(export, exports),
            ModuleDecl::ExportDefaultDecl(export) => {
                match &export.decl {
                    DefaultDecl::Class(class) => self.class_declaration(class.ident.as_ref(), &class.class),
                    DefaultDecl::Fn(function) if function.function.body.is_some() => {
                        self.function_declaration(function.ident.as_ref(), &function.function);
                    }
                    DefaultDecl::Fn(_) | DefaultDecl::TsInterfaceDecl(_) => return,
                }
                self.export("default".into(), export.span, exports);
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                export.expr.visit_with(self);
                self.export("default".into(), export.span, exports);
            }
            ModuleDecl::ExportAll(export) => self.request(&export.src, export.with.as_deref()),
            ModuleDecl::TsExportAssignment(export) => export.expr.visit_with(self),
            ModuleDecl::TsImportEquals(_) | ModuleDecl::TsNamespaceExport(_) => {}
        }
    }

    fn import(&mut self, import: &ImportDecl) {
        self.import_phase(import.phase, import.span);
        self.request(&import.src, import.with.as_deref());
        if let [ImportSpecifier::Default(only)] = &import.specifiers[..]
            && let Some(rest) = self.following(only.span.hi).text.strip_prefix(',')
            && !skip_trivia(rest).text.starts_with('{')
        {
            self.error(only, "expected `{` or `*` after the comma");
        }
        for specifier in &import.specifiers {
            if let ImportSpecifier::Named(ImportNamedSpecifier { imported: Some(name), .. }) = specifier {
                self.export_name(name);
            }
            // In TypeScript an imported type may share its name with a variable.
            if !self.is_typescript {
                self.bind(specifier.local(), Binding::Lexical);
            }
        }
    }

    pub(super) fn import_phase(&mut self, phase: ImportPhase, span: Span) {
        if phase != ImportPhase::Evaluation {
            self.error(span, "`import source` and `import defer` are not part of ECMAScript 2026");
        }
    }

    fn request(&mut self, specifier: &Str, attributes: Option<&ObjectLit>) {
        self.string(specifier);
        if let Some(attributes) = attributes.filter(|attributes| !self.text(attributes.span).starts_with('{')) {
            self.error(attributes, "expected `{`");
        }
        let mut keys = FxHashSet::<Wtf8Atom>::default();
        for attribute in attributes.iter().flat_map(|attributes| &attributes.props) {
            let pair = attribute.as_prop().and_then(|attribute| attribute.as_key_value());
            let key = match pair.filter(|pair| matches!(*pair.value, Expr::Lit(Lit::Str(_)))).map(|pair| &pair.key) {
                Some(PropName::Ident(key)) => key.sym.clone().into(),
                Some(PropName::Str(key)) => key.value.clone(),
                _ => return self.error(attribute, "an import attribute is a name and a string"),
            };
            attribute.visit_with(self);
            if !keys.insert(key) {
                self.error(attribute, "this import attribute is given twice");
            }
        }
    }

    fn named_export<'m>(&mut self, export: &'m NamedExport, exports: &mut Exports<'m>) {
        if let Some(specifier) = &export.src {
            self.request(specifier, export.with.as_deref());
        }
        for specifier in &export.specifiers {
            let exported = match specifier {
                ExportSpecifier::Namespace(namespace) => &namespace.name,
                ExportSpecifier::Default(_) => return self.error(specifier, "this needs braces"),
                ExportSpecifier::Named(named) => {
                    self.export_name(&named.orig);
                    match &named.orig {
                        _ if export.src.is_some() => {}
                        ModuleExportName::Ident(local) => exports.locals.push(local),
                        ModuleExportName::Str(name) => self.error(name, "only a name can be exported without `from`"),
                    }
                    if named.is_type_only {
                        continue;
                    }
                    named.exported.as_ref().unwrap_or(&named.orig)
                }
            };
            let name = self.export_name(exported);
            if !export.type_only {
                self.export(name, exported.span(), exports);
            }
        }
    }

    fn export_name(&mut self, name: &ModuleExportName) -> Wtf8Atom {
        match name {
            ModuleExportName::Ident(name) => name.sym.clone().into(),
            ModuleExportName::Str(name) => {
                self.string(name);
                if name.value.as_str().is_none() {
                    self.error(name, "the name of an export cannot hold a lone surrogate");
                }
                name.value.clone()
            }
        }
    }

    fn export(&mut self, name: Wtf8Atom, span: Span, exports: &mut Exports<'_>) {
        if let Some(name) = exports.names.replace(name) {
            self.error(span, format!("`{}` is exported twice", name.to_string_lossy()));
        }
    }
}

fn declared_names(declaration: &Decl) -> Vec<&Ident> {
    let mut patterns: Vec<&Pat> = match declaration {
        Decl::Class(class) if !class.declare => return vec![&class.ident],
        Decl::Fn(function) if function.function.body.is_some() => return vec![&function.ident],
        Decl::Var(variables) if !variables.declare => variables.decls.iter().map(|variable| &variable.name).collect(),
        _ => Vec::new(),
    };
    let mut names = Vec::new();
    while let Some(pattern) = patterns.pop() {
        match pattern {
            Pat::Ident(name) => names.push(&name.id),
            Pat::Array(array) => patterns.extend(array.elems.iter().flatten()),
            Pat::Rest(RestPat { arg: inner, .. }) | Pat::Assign(AssignPat { left: inner, .. }) => patterns.push(inner),
            Pat::Object(object) => {
                for property in &object.props {
                    match property {
                        ObjectPatProp::KeyValue(property) => patterns.push(&property.value),
                        ObjectPatProp::Assign(property) => names.push(&property.key.id),
                        ObjectPatProp::Rest(rest) => patterns.push(&rest.arg),
                    }
                }
            }
            Pat::Expr(_) | Pat::Invalid(_) => {}
        }
    }
    names
}
