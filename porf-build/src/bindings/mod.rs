//! Describes a program to Rust and to C, for `build.rs` and `porf_js!` alike.
//!
//! The Rust is a list of facts. The macros in `porf/src/macros` that receive them hold all of the code.

mod definitions;
mod docs;
mod functions;
mod names;
mod types;

use porf_abi::layout::ElementKind;
use porf_abi::tags;
use porf_compiler::interface::{Member, Role};

use self::functions::Function;
use self::names::Case;
use self::types::Types;
use crate::program::{Program, entry_symbols};

pub struct RustBindings {
    /// The contents of a module in which `__porf` names the `porf` crate.
    pub code: String,
    /// The identifiers of what its user needs: functions, constants and types.
    pub items: Vec<String>,
}

/// `library` is the static library to link.
pub fn rust_bindings(program: &Program, prefix: &str, library: Option<&str>) -> RustBindings {
    let (interface, is_interruptible) = (&program.compiled.interface, program.compiled.is_interruptible);
    let (types, has_host) = (Types::new(interface), !interface.imports.is_empty());
    let functions = functions::named(&program.compiled.exports, interface, prefix);
    let free = functions.iter().filter(|it| !has_host && !it.is_member()).filter_map(|it| it.name.clone());
    let free: Vec<_> = free.collect();
    let constants = interface.constants.iter().map(|constant| constant.name.as_str());
    let constants = names::identifiers(constants, Case::Shouting, &names::plain(&free));
    let taken = names::plain(&constants);

    let mut code = describe_program(program, prefix, library, &functions);
    code += &definitions::host(&types, &interface.imports, &taken);
    for (index, definition) in interface.definitions.iter().enumerate() {
        let test = functions.iter().find(|it| it.export.role == Role::Member(index, Member::Test));
        code += &definitions::definition(&types, index, definition, test.map(|test| test.symbol.as_str()));
    }
    code.extend(interface.constants.iter().zip(&constants).map(|(it, name)| definitions::constant(it, name)));
    code.extend(
        functions.iter().map(|function| function.describe(&types, has_host, program.compiled.is_arithmetic, &taken)),
    );

    let own = [("Instance", has_host || is_interruptible), ("Host", has_host), ("Context", has_host)];
    let own = own.into_iter().filter(|own| own.1).map(|own| own.0.to_owned()).collect();
    RustBindings { code, items: [free, constants, types.names, own].concat() }
}

fn describe_program(program: &Program, prefix: &str, library: Option<&str>, functions: &[Function]) -> String {
    let runtime = program.compiled.runtime_functions.iter();
    let runtime = runtime.map(|&function| format!("{} => r#{}", function as usize, function.signature().name));
    let natives = program.natives().into_iter();
    let natives = natives.map(|native| format!("{} => r#{}", native.id, native.path.replace("::", "::r#")));
    let fields = [
        ("library", list(library.map(|name| format!("{name:?}")))),
        ("entry_symbols", format!("{:?}", entry_symbols(prefix))),
        ("system", list(program.uses_system().then(|| format!("{:?}", crate::program::system_symbol(prefix))))),
        ("entries", program.entries.to_string()),
        ("interruptible", list(program.compiled.is_interruptible.then(|| "watch".into()))),
        ("runtime", list(runtime.clone())),
        ("bare", list(runtime.filter(|_| program.compiled.is_arithmetic))),
        ("natives", list(natives)),
        ("symbols", list(functions.iter().map(Function::declaration))),
    ];
    format!("__porf::__program! {{\n{}}}\n", fields.map(|(name, value)| format!("    {name}: {value},\n")).concat())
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
