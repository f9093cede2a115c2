//! The public members of classes.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::comments::Comment;
use super::file::File;
use super::functions::Written;
use super::{Place, Reader, export};
use crate::interface::{ExportedFunction, Form, Member, Parameter, Role, Signature, Type};
use crate::scope::tree::bare;
use crate::source::Span;

/// The members of one class, as they are found in it and then in its ancestors.
struct Members {
    definition: usize,
    found: Vec<ExportedFunction>,
    /// What has been seen, public or not. Each hides its namesakes further up.
    seen: FxHashSet<String>,
}

impl Members {
    fn add(&mut self, name: &str, member: Member, doc: String, mut signature: Signature, is_public: bool) {
        let prefix = match member {
            Member::Constructor | Member::Method => "",
            Member::StaticMethod => "static.",
            Member::Getter => "get.",
            Member::Setter => "set.",
            Member::Test => "is.",
        };
        if !matches!(member, Member::Constructor | Member::StaticMethod) {
            let r#type = if member == Member::Test { Type::Any } else { Type::Named(self.definition) };
            signature.parameters.insert(0, Parameter { name: "this".into(), r#type, is_kept: false });
        }
        let symbol = format!("{prefix}{name}");
        if self.seen.insert(symbol.clone()) && is_public {
            self.found.push(export(name, &symbol, doc, Role::Member(self.definition, member), signature));
        }
    }

    fn add_property(&mut self, name: &str, doc: String, r#type: Type, is_read_only: bool, is_public: bool) {
        let value = Parameter { name: "value".into(), r#type: r#type.clone(), is_kept: true };
        self.add(name, Member::Getter, doc.clone(), Signature { parameters: Vec::new(), result: r#type }, is_public);
        let setter = Signature { parameters: vec![value], result: Type::Void };
        self.add(name, Member::Setter, doc, setter, is_public && !is_read_only);
    }
}

fn is_public(accessibility: Option<Accessibility>, comment: &Comment) -> bool {
    accessibility.is_none_or(|it| it == Accessibility::Public) && comment.tag(&["private", "protected"]).is_none()
}

fn name_of(key: &PropName) -> Option<&str> {
    let name = key.as_ident().map(|name| name.sym.as_str()).or_else(|| key.as_str()?.value.as_str())?;
    // A property operation takes no key that may be an index.
    Some(name).filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()))
}

impl Reader<'_> {
    /// The definition of the class at `span`, if it exists at run time.
    pub fn class(&mut self, span: Span) -> Option<usize> {
        if let Some(&(_, known)) = self.classes.iter().find(|class| class.0 == span) {
            return Some(known);
        }
        self.available.get(&span)?;
        self.with_declaration(span, |this, file, declaration| {
            let index = this.interface.definitions.len();
            this.define(&Place::new(file, &declaration.name), this.comment(declaration.start).doc(), Form::Class);
            this.classes.push((span, index));
            Some(index)
        })
    }

    /// The functions through which the host uses one of [`Self::classes`].
    pub fn members(&mut self, (span, definition): (Span, usize)) -> Vec<ExportedFunction> {
        let mut members = Members { definition, found: Vec::new(), seen: FxHashSet::default() };
        let test = Signature { parameters: Vec::new(), result: Type::Boolean };
        members.add("instance", Member::Test, String::new(), test, true);
        let (mut next, mut lineage, mut is_concrete) = (Some(span), FxHashSet::default(), true);
        while let Some(own) = next.take().filter(|&own| lineage.insert(own)) {
            next = self.with_declaration(own, |this, file, declaration| {
                let class = &bare(declaration.value.as_deref()?).as_class()?.class;
                let place = Place::new(file, &declaration.name).with_generics(class.type_params.as_deref());
                is_concrete &= own != span || !class.is_abstract;
                class.body.iter().for_each(|member| _ = this.member(member, &place, is_concrete, &mut members));
                this.parent(file, class.super_class.as_deref()?)
            });
        }
        let constructor = Signature { parameters: Vec::new(), result: Type::Named(definition) };
        members.add("constructor", Member::Constructor, String::new(), constructor, is_concrete);

        let definitions = &self.interface.definitions;
        let name = &definitions[definition].name;
        let namesakes = definitions[..definition].iter().filter(|it| it.name == *name).count();
        let owner = crate::wasm::export_name(&format!("{name}{}.", ".".repeat(namesakes)));
        let prefix = crate::wasm::export_name("");
        members.found.iter_mut().for_each(|member| member.export = member.export.replacen(&prefix, &owner, 1));
        members.found
    }

    fn parent(&mut self, file: &Rc<File>, parent: &Expr) -> Option<Span> {
        let Type::Named(parent) = self.named(file, &bare(parent).as_ident()?.sym)? else { return None };
        self.classes.iter().find(|class| class.1 == parent).map(|class| class.0)
    }

    fn member(&mut self, member: &ClassMember, place: &Place, is_concrete: bool, members: &mut Members) -> Option<()> {
        let comment = self.comment(member.span().lo.0);
        match member {
            ClassMember::Constructor(it) if it.body.is_some() => {
                let mut signature = self.signature(&Written::constructor(Some(it)), &comment, place);
                for (written, read) in it.params.iter().zip(&signature.parameters) {
                    if let Some(property) = written.as_ts_param_prop() {
                        let is_public = is_public(property.accessibility, &Comment::default());
                        members.add_property(
                            &read.name,
                            String::new(),
                            read.r#type.clone(),
                            property.readonly,
                            is_public,
                        );
                    }
                }
                signature.result = Type::Named(members.definition);
                let is_public = is_concrete && is_public(it.accessibility, &comment);
                members.add("constructor", Member::Constructor, comment.doc(), signature, is_public);
            }
            ClassMember::Method(it) if it.function.body.is_some() || it.is_abstract => {
                let (name, is_public) = (name_of(&it.key)?, is_public(it.accessibility, &comment));
                let member = match (it.kind, it.is_static) {
                    _ if !is_public && !it.is_static => Member::Method,
                    (MethodKind::Method, true) if is_public => Member::StaticMethod,
                    (_, true) => return None,
                    (MethodKind::Method, _) => Member::Method,
                    (MethodKind::Getter, _) => Member::Getter,
                    (MethodKind::Setter, _) => Member::Setter,
                };
                let written = if is_public { Written::function(&it.function) } else { Written::default() };
                let mut signature = self.signature(&written, &comment, &place.inner(name));
                if it.function.return_type.as_ref().is_some_and(|it| it.type_ann.is_ts_this_type()) {
                    signature.result = Type::Named(members.definition);
                } else if member == Member::Getter && signature.result == Type::Undeclared {
                    signature.result = self.annotated(None, &comment, &place.inner(name));
                } else if member == Member::Setter {
                    signature.result = Type::Void;
                    signature.parameters.first_mut()?.is_kept = true;
                }
                members.add(name, member, comment.doc(), signature, is_public);
            }
            ClassMember::ClassProp(it) if !it.is_static && is_public(it.accessibility, &comment) => {
                let name = name_of(&it.key)?;
                if let Some(written) = it.value.as_deref().and_then(Written::of) {
                    let signature = self.signature(&written, &comment, &place.inner(name));
                    members.add(name, Member::Method, comment.doc(), signature, true);
                } else {
                    let r#type = self.annotated(it.type_ann.as_deref(), &comment, &place.inner(name));
                    let r#type = if it.is_optional { r#type.optional() } else { r#type };
                    let is_read_only = it.readonly || comment.tag(&["readonly"]).is_some();
                    members.add_property(name, comment.doc(), r#type, is_read_only, true);
                }
            }
            _ => {}
        }
        None
    }
}
