//! Describes a program to Rust and to C, for `build.rs` and `porf_js!` alike.
//!
//! The Rust is a list of facts. The `porf::__bindings!` macro that receives them holds all of the code.

mod names;

use porf_2c::export_symbol;
use porf_abi::layout::ElementKind;
use porf_abi::tags;

use crate::program::{Program, entry_symbols};

/// The methods that every `Instance` has.
const METHODS: &[&str] = &["new", "with_options", "call_raw"];

pub struct RustBindings {
    /// The contents of a module in which `__porf` names the `porf` crate.
    pub code: String,
    /// The identifiers of the functions.
    pub functions: Vec<String>,
}

/// `library` is the static library to link, where no build script tells cargo to.
pub fn rust_bindings(program: &Program, prefix: &str, library: Option<&str>) -> RustBindings {
    let exports = &program.compiled.exports;
    let functions = names::identifiers(exports.iter().map(|export| export.name.as_str()), METHODS);
    let declarations = exports.iter().zip(&functions).map(|(export, name)| {
        let doc = format!("Calls the JS function `{}`.", export.name.escape_debug());
        let parameters = names::identifiers(export.parameters.iter().map(String::as_str), &[]).join(", ");
        format!("#[doc = {doc:?}] {name}({parameters}) = {}", export_symbol(prefix, &export.export))
    });
    let runtime = program.compiled.runtime_functions.iter();
    let runtime = runtime.map(|&function| format!("{} => r#{}", function as usize, function.signature().name));
    let natives = program.natives().into_iter();
    let natives = natives.map(|native| format!("{} => r#{}", native.id, native.path.replace("::", "::r#")));

    let fields = [
        ("library", list(library.map(|name| format!("{name:?}")))),
        ("entry_symbols", format!("{:?}", entry_symbols(prefix))),
        ("entries", program.entries.to_string()),
        ("runtime", list(runtime)),
        ("natives", list(natives)),
        ("functions", list(declarations)),
    ];
    let fields = fields.map(|(name, value)| format!("    {name}: {value},\n")).concat();
    RustBindings { code: format!("__porf::__bindings! {{\n{fields}}}\n"), functions }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[\n{}    ]", items.into_iter().map(|item| format!("        {item},\n")).collect::<String>())
}

/// Adds the tags of `struct ReturnValue` to 2c's declarations.
pub fn c_header(declarations: &str) -> String {
    use heck::ToShoutySnakeCase;

    macro_rules! named {
        ($($tag:ident)*) => { [$((stringify!($tag).to_owned(), tags::$tag)),*] };
    }
    let plain = named!(THROW UNDEFINED NUMBER BOOLEAN BIGINT SYMBOL FUNCTION OBJECT STRING BYTE_STRING ARRAY);
    let typed_arrays =
        ElementKind::ALL.map(|kind| (format!("{kind:?}Array").to_shouty_snake_case(), tags::TYPED_ARRAY + kind as i32));
    let tags = plain.into_iter().chain(typed_arrays).map(|(name, tag)| format!("#define PORF_{name} ({tag})\n"));
    format!("/* The values of `type`. */\n{}\n{declarations}", tags.collect::<String>())
}
