//! Follows the names of types, through imports, and defines the structs and enums that they stand for.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::*;

use super::comments::{self, Tag};
use super::file::{File, Named};
use super::{Place, Reader, literal, types};
use crate::interface::{Field, Form, Interface, Literal, Type, Variant};

/// How many aliases may stand for one another in a row.
const MAX_DEPTH: usize = 200;

/// A struct's fields are read after it has been defined, since they may refer to it.
pub struct Unfinished {
    inherited: Vec<usize>,
    properties: Vec<TsPropertySignature>,
    tags: Vec<Tag>,
    place: Place,
}

impl Reader<'_> {
    /// The type that a file declares or imports under this name.
    pub(super) fn named(&mut self, file: &Rc<File>, name: &Atom) -> Option<Type> {
        let ((named, start), key) = (file.types.get(name)?, (file.name.clone(), name.clone()));
        if let Some(known) = self.named.get(&key) {
            return Some(known.clone());
        }
        // What a type is to itself, unless a struct lies between.
        self.named.insert(key.clone(), Type::Any);
        let (place, first_new) = (Place::new(file, name), self.interface.definitions.len());
        self.depth += 1;
        let r#type = if self.depth > MAX_DEPTH { None } else { self.meaning(named, &place) }.unwrap_or(Type::Any);
        self.depth -= 1;
        let doc = if let Named::Typedef(comment) = named { comment.doc() } else { self.comment(*start).doc() };
        if let Type::Named(index) = r#type
            && index >= first_new
            && !doc.is_empty()
        {
            self.interface.definitions[index].doc = doc;
        }
        self.named.insert(key, r#type.clone());
        Some(r#type)
    }

    fn meaning(&mut self, named: &Named, place: &Place) -> Option<Type> {
        Some(match named {
            Named::Import { specifier, name } => self.import(&place.file, specifier, name)?,
            Named::Alias(it) => self.read(&it.type_ann, &place.with_generics(it.type_params.as_deref())),
            Named::Class(span) => Type::Named(self.class(*span)?),
            Named::Enum(it) => self.define(place, String::new(), Form::Enum(self.variants(it)?)),
            Named::Interface(all) => {
                let parent = |it: &TsExprWithTypeArgs| {
                    let type_name = it.expr.as_ident()?.clone().into();
                    Some(TsType::from(TsTypeRef { span: it.span, type_name, type_params: it.type_args.clone() }).into())
                };
                let parents = all.iter().flat_map(|it| &it.extends).map(parent).collect::<Option<_>>()?;
                let members = all.iter().flat_map(|it| it.body.body.clone()).collect();
                self.object(parents, members, &place.with_generics(all.first()?.type_params.as_deref()))
            }
            Named::Typedef(comment) if comment.tag(comments::PROPERTY).is_some() => {
                let tags = comment.all(comments::PROPERTY).filter(|tag| !tag.name.contains('.')).cloned().collect();
                self.add_struct(Unfinished {
                    inherited: Vec::new(),
                    properties: Vec::new(),
                    tags,
                    place: place.clone(),
                })
            }
            Named::Typedef(comment) => self.read(&*types::parse(comment.tags[0].r#type.as_ref()?)?, place),
        })
    }

    pub(super) fn import(&mut self, importer: &File, specifier: &str, name: &Atom) -> Option<Type> {
        let (mut pending, mut seen) = (vec![self.imported(importer, specifier)?], FxHashSet::default());
        while let Some(file) = pending.pop() {
            if let Some(local) = file.exports.get(name) {
                return self.named(&file, local);
            } else if seen.insert(file.name.clone()) {
                pending.extend(file.stars.iter().filter_map(|star| self.imported(&file, star)));
            }
        }
        None
    }

    /// As in `shapes.Point`, after `import * as shapes`.
    pub(super) fn qualified(&mut self, name: &TsQualifiedName, place: &Place) -> Option<Type> {
        match place.file.types.get(&name.left.as_ident()?.sym)? {
            (Named::Import { specifier, name: all }, _) if all == "*" => {
                self.import(&place.file, specifier, &name.right.sym)
            }
            _ => None,
        }
    }

    /// `None` unless there are members, and their values are distinct literals.
    fn variants(&self, declaration: &TsEnumDecl) -> Option<Vec<Variant>> {
        let mut variants = Vec::<Variant>::new();
        for member in &declaration.members {
            let value = match (&member.init, variants.last().map(|last| &last.value)) {
                (Some(value), _) => literal(value).filter(|value| !matches!(value, Literal::Boolean(_)))?,
                (None, None) => Literal::Number(0.0),
                (None, Some(Literal::Number(last))) => Literal::Number(last + 1.0),
                (None, Some(_)) => return None,
            };
            let name = match &member.id {
                TsEnumMemberId::Ident(name) => name.sym.to_string(),
                TsEnumMemberId::Str(name) => name.value.to_string_lossy().into_owned(),
            };
            if variants.iter().any(|known| known.value == value) {
                return None;
            }
            variants.push(Variant { name, doc: self.comment(member.span.lo.0).doc(), value });
        }
        Some(variants).filter(|variants| !variants.is_empty())
    }

    /// The type of objects that have these members and those of the `parents`. It is a struct if they are plain data.
    #[allow(clippy::vec_box)]
    pub(super) fn object(&mut self, parents: Vec<Box<TsType>>, members: Vec<TsTypeElement>, place: &Place) -> Type {
        if let ([], [TsTypeElement::TsIndexSignature(TsIndexSignature { type_ann, .. })]) = (&parents[..], &members[..])
        {
            return Type::Record(self.declared(type_ann.as_deref(), None, &place.inner("value")).into());
        }
        let (mut inherited, mut own) = (Vec::new(), Vec::new());
        for parent in parents {
            match *parent {
                TsType::TsTypeLit(literal) => own.extend(literal.members),
                parent => match self.read(&parent, place) {
                    Type::Named(index) if matches!(self.interface.definitions[index].form, Form::Struct(_)) => {
                        inherited.push(index);
                    }
                    _ => return Type::Any,
                },
            }
        }
        let is_named = |it: &TsPropertySignature| !it.computed && !matches!(&*it.key, Expr::Lit(Lit::Num(_)));
        let properties = own.into_iter().chain(members).map(|it| it.ts_property_signature().filter(is_named));
        match properties.collect::<Option<Vec<_>>>() {
            Some(properties) if properties.len() + inherited.len() > 0 => {
                self.add_struct(Unfinished { inherited, properties, tags: Vec::new(), place: place.clone() })
            }
            _ => Type::Any,
        }
    }

    fn add_struct(&mut self, unfinished: Unfinished) -> Type {
        let r#type = self.define(&unfinished.place, String::new(), Form::Struct(Vec::new()));
        self.unfinished.insert(self.interface.definitions.len() - 1, unfinished);
        r#type
    }

    /// Reads the fields of every struct so far. A parent is defined before its child, so it is finished first.
    pub fn finish_structs(&mut self) {
        let mut index = self.unfinished.keys().copied().min().unwrap_or(0);
        while !self.unfinished.is_empty() {
            if let Some(unfinished) = self.unfinished.remove(&index) {
                self.interface.definitions[index].form = Form::Struct(self.fields(unfinished));
            }
            index += 1;
        }
    }

    fn fields(&mut self, Unfinished { inherited, properties, tags, place }: Unfinished) -> Vec<Field> {
        let mut all: Vec<_> = inherited.iter().flat_map(|&parent| self.interface.fields(parent)).cloned().collect();
        all.extend(properties.iter().filter_map(|property| self.field(property, &place)));
        for tag in &tags {
            let r#type = self.declared(None, Some(tag), &place.inner(&tag.name));
            all.push(Field { name: tag.name.clone(), doc: tag.text.clone(), r#type });
        }
        let mut fields = Vec::<Field>::new();
        for field in all {
            match fields.iter_mut().find(|known| known.name == field.name) {
                Some(known) => *known = field,
                None => fields.push(field),
            }
        }
        fields
    }
}

impl Interface {
    /// Those of a struct. Any other definition has none.
    pub fn fields(&self, definition: usize) -> &[Field] {
        if let Form::Struct(fields) = &self.definitions[definition].form { fields } else { &[] }
    }
}
