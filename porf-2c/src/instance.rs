//! The interface of a module that is not hosted: the struct that holds an instance, and exports that catch traps.

use wasmparser::{ExternalKind, FuncType, TypeRef, ValType};

use crate::code::{Code, Sign, Uses, function_name, result_field};
use crate::names::Scope;
use crate::units::Interface;
use crate::{Context, Error, export_symbol, instantiate};

pub fn interface(context: Context) -> Result<Interface, Error> {
    let mut interface = Interface::default();
    let import_fields = import_fields(context);
    interface.types = types(context, &import_fields);
    instantiate::write(context, &import_fields, &mut interface)?;
    for export in context.module.exports.iter().filter(|export| export.kind == ExternalKind::Func) {
        let (head, body) = wrapper(context, export.name, export.index);
        interface.export(export.index, &head, &body);
    }
    Ok(interface)
}

fn field(context: Context, uses: &mut Uses, name: std::fmt::Arguments) -> String {
    uses.declarations.insert(format!("#define SELF (({}_instance*)_instance)\n", context.options.prefix));
    format!("SELF->{name}")
}

/// A pointer to a memory.
pub fn memory(context: Context, index: u32, uses: &mut Uses) -> String {
    let address_of = if (index as usize) < context.module.imported_memories { "" } else { "&" };
    address_of.to_owned() + &field(context, uses, format_args!("memory{index}"))
}

/// A pointer to a table.
pub fn table(context: Context, index: u32, uses: &mut Uses) -> String {
    let address_of = if (index as usize) < context.module.imported_tables { "" } else { "&" };
    address_of.to_owned() + &field(context, uses, format_args!("table{index}"))
}

/// Holds the value of a global, or a pointer to it if it is imported.
pub fn global_field(context: Context, index: u32, uses: &mut Uses) -> String {
    field(context, uses, format_args!("global{index}"))
}

pub fn global(context: Context, index: u32, uses: &mut Uses) -> String {
    let field = global_field(context, index, uses);
    if context.module.globals[index as usize].value.is_some() { field } else { format!("(*{field})") }
}

/// The `wasm_function` of a function that can be referred to.
pub fn function(context: Context, index: u32, uses: &mut Uses) -> String {
    field(context, uses, format_args!("functions[{}]", function_position(context, index)))
}

pub fn function_position(context: Context, index: u32) -> usize {
    context.module.referable.binary_search(&index).expect("validation requires references to be declared")
}

pub fn data(context: Context, index: u32, uses: &mut Uses) -> String {
    field(context, uses, format_args!("data[{index}]"))
}

pub fn element(context: Context, index: u32, uses: &mut Uses) -> String {
    field(context, uses, format_args!("elements[{index}]"))
}

pub fn export_field(name: &str) -> String {
    export_symbol("export", name)
}

pub fn function_type_name(ty: &FuncType) -> String {
    let list = |types: &[ValType]| types.iter().map(ValType::to_string).collect::<Vec<_>>().join(" ");
    format!("func({})({})", list(ty.params()), list(ty.results()))
}

/// The text that must be the same on both sides of a link. Limits are compared apart.
pub fn type_name(context: Context, ty: TypeRef) -> String {
    match ty {
        TypeRef::Func(ty) => function_type_name(&context.module.types[ty as usize]),
        TypeRef::Memory(ty) => format!("memory {}", ty.index_type()),
        TypeRef::Table(ty) => format!("table {} {}", ty.index_type(), ty.element_type),
        TypeRef::Global(ty) => format!("global {}{}", if ty.mutable { "mut " } else { "" }, ty.content_type),
        TypeRef::Tag(_) | TypeRef::FuncExact(_) => unreachable!("validation refuses later proposals"),
    }
}

fn import_fields(context: Context) -> Vec<String> {
    let mut scope = Scope::default();
    let imports = context.module.imports.iter();
    imports
        .map(|(import, _)| context.names.declare(&format!("import_{}_{}", import.module, import.name), &mut scope))
        .collect()
}

fn types(context: Context, import_fields: &[String]) -> Code {
    let (module, prefix) = (context.module, &context.options.prefix);
    let mut uses = Uses::default();
    let mut text = format!("#ifndef PORF_2C_INSTANCE_{prefix}\n#define PORF_2C_INSTANCE_{prefix}\n");
    if import_fields.is_empty() {
        text += &format!("typedef struct {prefix}_imports {prefix}_imports;\n\n");
    } else {
        text += &format!("typedef struct {prefix}_imports {{\n");
        for ((import, _), field) in module.imports.iter().zip(import_fields) {
            text += &format!("  wasm_extern {field}; // {}\n", type_name(context, import.ty));
        }
        text += &format!("}} {prefix}_imports;\n\n");
    }

    text += &format!("typedef struct {prefix}_instance {{\n  wasm_context* context;\n");
    let star = |is_imported: bool| if is_imported { "*" } else { "" };
    for index in 0..module.memories.len() {
        text += &format!("  wasm_memory{} memory{index};\n", star(index < module.imported_memories));
    }
    for index in 0..module.tables.len() {
        text += &format!("  wasm_table{} table{index};\n", star(index < module.imported_tables));
    }
    for (index, global) in module.globals.iter().enumerate() {
        let ty = uses.value_type(global.ty.content_type, Sign::Unsigned);
        text += &format!("  {ty}{} global{index};\n", star(global.value.is_none()));
    }
    let arrays = [
        ("wasm_function functions", module.referable.len()),
        ("wasm_segment data", module.data.len()),
        ("wasm_segment elements", module.elements.len()),
        // One more, so that even an empty segment has something to point to.
        (
            "void* references",
            module.elements.iter().map(|element| element.items.len()).reduce(|a, b| a + b).map_or(0, |sum| sum + 1),
        ),
    ];
    for (declaration, length) in arrays.into_iter().filter(|(_, length)| *length > 0) {
        text += &format!("  {declaration}[{length}];\n");
    }
    for export in &module.exports {
        text += &format!("  wasm_extern {};\n", export_field(export.name));
    }
    text += &format!("}} {prefix}_instance;\n#endif\n");
    Code { text, uses }
}

fn wrapper(context: Context, name: &str, function: u32) -> (Code, Code) {
    let (prefix, ty) = (&context.options.prefix, context.module.function_type(function));
    let (mut head, mut body) = (Code::default(), Code::default());
    let (mut parameters, arguments) = head.uses.forwarded(ty, Sign::Signed);
    for (at, result) in ty.results().iter().enumerate() {
        parameters += &format!(", {}* t{at}", head.uses.value_type(*result, Sign::Signed));
    }
    head.text = format!("wasm_status {}({prefix}_instance* _instance{parameters})", export_symbol(prefix, name));

    let call = format!("_call(_instance{arguments})");
    let statements = match ty.results() {
        [] => call,
        [_] => format!("*t0 = {call}"),
        results => {
            let copies: String =
                (0..results.len()).map(|at| format!("; *t{at} = _all.{}", result_field(results, at))).collect();
            format!("{} _all = {call}{copies}", body.uses.result_type(results, Sign::Unsigned))
        }
    };
    // The volatile pointer keeps the function from being inlined beside `setjmp`, where it would optimise badly.
    let pointer = body.uses.signature(context, ty, "(*volatile _call)");
    body.text =
        format!("  {pointer} = {};\n  {}({statements});\n", function_name(function), body.uses.helper("CATCH_TRAPS"));
    (head, body)
}
