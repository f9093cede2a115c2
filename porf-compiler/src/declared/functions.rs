//! The signatures of functions.

use swc_ecma_ast::*;

use super::comments::{self, Comment};
use super::{Place, Reader};
use crate::interface::{Parameter, Signature, Type};
use crate::scope::tree::bare;

/// The head of a function or of a function type.
#[derive(Default)]
pub struct Written<'a> {
    /// A rest parameter is left out.
    parameters: Vec<WrittenParameter<'a>>,
    result: Option<&'a TsTypeAnn>,
    generics: Option<&'a TsTypeParamDecl>,
    is_async: bool,
    /// Whether its body runs on after it has returned, or makes something that does.
    keeps_all: bool,
}

#[derive(Clone, Copy)]
struct WrittenParameter<'a> {
    name: Option<&'a str>,
    annotation: Option<&'a TsTypeAnn>,
    is_optional: bool,
}

impl<'a> WrittenParameter<'a> {
    fn named(it: &'a BindingIdent) -> Self {
        Self { name: Some(&it.id.sym), annotation: it.type_ann.as_deref(), is_optional: it.id.optional }
    }

    fn pattern(annotation: &'a Option<Box<TsTypeAnn>>, is_optional: bool) -> Self {
        Self { name: None, annotation: annotation.as_deref(), is_optional }
    }

    fn of(pattern: &'a Pat) -> Option<Self> {
        match pattern {
            Pat::Ident(it) => Some(Self::named(it)),
            Pat::Array(it) => Some(Self::pattern(&it.type_ann, it.optional)),
            Pat::Object(it) => Some(Self::pattern(&it.type_ann, it.optional)),
            Pat::Assign(it) => Some(Self { is_optional: true, ..Self::of(&it.left)? }),
            _ => None,
        }
    }
}

impl<'a> Written<'a> {
    pub fn of(value: &'a Expr) -> Option<Self> {
        match bare(value) {
            Expr::Fn(it) => Some(Self::function(&it.function)),
            Expr::Arrow(it) => Some(Self {
                parameters: it.params.iter().filter_map(WrittenParameter::of).collect(),
                result: it.return_type.as_deref(),
                generics: it.type_params.as_deref(),
                is_async: it.is_async,
                keeps_all: false,
            }),
            _ => None,
        }
    }

    pub fn function(it: &'a Function) -> Self {
        Self {
            parameters: it.params.iter().filter_map(|it| WrittenParameter::of(&it.pat)).collect(),
            result: it.return_type.as_deref(),
            generics: it.type_params.as_deref(),
            is_async: it.is_async && !it.is_generator,
            keeps_all: it.is_generator,
        }
    }

    pub fn constructor(it: Option<&'a Constructor>) -> Self {
        let parameter = |it: &'a ParamOrTsParamProp| match it {
            ParamOrTsParamProp::Param(it) => WrittenParameter::of(&it.pat),
            ParamOrTsParamProp::TsParamProp(it) => match &it.param {
                TsParamPropParam::Ident(it) => Some(WrittenParameter::named(it)),
                TsParamPropParam::Assign(it) => {
                    Some(WrittenParameter { is_optional: true, ..WrittenParameter::of(&it.left)? })
                }
            },
        };
        let parameters = it.iter().flat_map(|it| &it.params).filter_map(parameter).collect();
        Self { parameters, keeps_all: true, ..Self::default() }
    }

    pub fn function_type(it: &'a TsFnType) -> Self {
        let parameter = |it: &'a TsFnParam| match it {
            TsFnParam::Ident(it) => Some(WrittenParameter::named(it)).filter(|it| it.name != Some("this")),
            TsFnParam::Array(it) => Some(WrittenParameter::pattern(&it.type_ann, it.optional)),
            TsFnParam::Object(it) => Some(WrittenParameter::pattern(&it.type_ann, it.optional)),
            TsFnParam::Rest(_) => None,
        };
        let parameters = it.params.iter().filter_map(parameter).collect();
        Self { parameters, result: Some(&it.type_ann), generics: it.type_params.as_deref(), ..Self::default() }
    }
}

/// Marks the parameters that a `@keeps` tag names, and all those of a function that gives a promise.
pub fn with_keeping(mut signature: Signature, comment: &Comment) -> Signature {
    for parameter in &mut signature.parameters {
        parameter.is_kept |= matches!(signature.result, Type::Promise(_))
            || comment.all(&["keeps"]).any(|tag| tag.name == parameter.name);
    }
    signature
}

impl Place {
    pub fn with_generics(&self, generics: Option<&TsTypeParamDecl>) -> Self {
        let mut place = self.clone();
        place.generics.extend(generics.iter().flat_map(|it| &it.params).map(|it| it.name.sym.clone()));
        place
    }
}

impl Reader<'_> {
    pub(super) fn signature(&mut self, written: &Written<'_>, comment: &Comment, place: &Place) -> Signature {
        let place = place.with_generics(written.generics);
        let mut parameters = Vec::new();
        for (position, it) in written.parameters.iter().enumerate() {
            let tag = comment.parameter(it.name, position);
            let name = it.name.map_or_else(|| format!("argument{position}"), str::to_owned);
            let r#type = self.declared(it.annotation, tag, &place.inner(&name));
            let r#type = if it.is_optional { r#type.optional() } else { r#type };
            parameters.push(Parameter { name, r#type, is_kept: written.keeps_all });
        }
        let result = match self.declared(written.result, comment.tag(comments::RESULT), &place.inner("result")) {
            result @ Type::Promise(_) => result,
            result if written.is_async => Type::Promise(result.into()),
            result => result,
        };
        with_keeping(Signature { parameters, result }, comment)
    }
}
