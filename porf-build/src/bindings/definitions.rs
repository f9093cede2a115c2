//! Describes the types, constants and imports of an interface.

use porf_compiler::interface::{Constant, Definition, Field, Form, ImportedFunction, Literal, Type, Variant};

use super::docs::attribute;
use super::names::{Case, identifiers};
use super::types::Types;

/// `test` is the symbol of a class's `instanceof`.
pub fn definition(types: &Types, index: usize, definition: &Definition, test: Option<&str>) -> String {
    let (name, named) = (&types.names[index], Type::Named(index));
    let label = name.trim_start_matches("r#");
    let head = format!("{} {name} = {label:?}", attribute(&definition.doc, "A type that the JS declares."));
    let (is_comparable, is_data) = (types.is_comparable(&named), types.is_data(&named));
    match &definition.form {
        Form::Class => format!("__porf::__class! {{ {head}, test: {} }}\n", test.unwrap_or_default()),
        Form::Struct(fields) => {
            let field = |(field, name): (&Field, String)| {
                let doc = attribute(&field.doc, &format!("The property `{}`.", field.name.escape_debug()));
                let (mapped, is_optional) =
                    (types.owned(&field.r#type, Some(index)), matches!(field.r#type, Type::Optional(_)));
                format!("    {doc} {name} {:?}: {mapped}, is_optional: {is_optional},\n", field.name)
            };
            let names = identifiers(fields.iter().map(|field| field.name.as_str()), Case::Snake, &[]);
            let fields: String = fields.iter().zip(names).map(field).collect();
            format!(
                "__porf::__with_features! {{ __struct {head}, is_comparable: {is_comparable}, is_data: {is_data},\n{fields}}}\n"
            )
        }
        Form::Enum(variants) => {
            let variant = |(variant, name): (&Variant, String)| {
                let value = literal(&variant.value).1;
                let key = if let Literal::String(text) = &variant.value { text } else { &variant.name };
                format!("    {} {name} {key:?} = {value},\n", attribute(&variant.doc, &format!("`{value}`")))
            };
            let names = identifiers(variants.iter().map(|variant| variant.name.as_str()), Case::Camel, &[]);
            let variants: String = variants.iter().zip(names).map(variant).collect();
            format!("__porf::__with_features! {{ __enum {head}, is_data: {is_data},\n{variants}}}\n")
        }
    }
}

pub fn constant(constant: &Constant, name: &str) -> String {
    let doc = attribute(&constant.doc, &format!("The JS constant `{}`.", constant.name.escape_debug()));
    let (rust, value) = literal(&constant.value);
    format!("__porf::__constant! {{ {doc} {name}: {rust} = {value} }}\n")
}

/// Its type and its text.
fn literal(value: &Literal) -> (&'static str, String) {
    match value {
        Literal::Boolean(truth) => ("bool", truth.to_string()),
        Literal::Number(number) => ("f64", format!("{number:?}")),
        Literal::String(text) => ("&str", format!("{text:?}")),
    }
}

/// No parameter may have the name of one of the `constants`.
pub fn host(types: &Types, imports: &[ImportedFunction], constants: &[&str]) -> String {
    if imports.is_empty() {
        return "__porf::__without_host! {}\n".into();
    }
    let import = |(import, name): (&ImportedFunction, String)| {
        let parameters = &import.signature.parameters;
        let names = identifiers(parameters.iter().map(|it| it.name.as_str()), Case::Snake, constants);
        let parameter =
            |(index, name)| format!("{name}: {} = {index}", types.owned(&parameters[index as usize].r#type, None));
        let parameters = (0u32..).zip(names).map(parameter).collect::<Vec<_>>().join(", ");
        let (mut result, mut wrap) = (types.given(&import.signature.result), "::core::convert::identity");
        if let Type::Promise(inner) = &import.signature.result {
            let output = format!("__porf::Result<{}>", types.owned(inner, None).rust);
            result.rust = format!("impl ::core::future::Future<Output = {output}> + ::core::marker::Send + 'static");
            wrap = "::std::boxed::Box::pin";
        }
        let doc = attribute(&import.doc, &format!("What the JS calls `{}`.", import.name));
        format!("    {doc} {name} = {:?}({parameters}) -> {result}, {wrap};\n", import.name)
    };
    let names = identifiers(imports.iter().map(|import| import.name.as_str()), Case::Snake, &[]);
    format!("__porf::__with_host! {{\n{}}}\n", imports.iter().zip(names).map(import).collect::<String>())
}
