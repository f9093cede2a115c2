//! The interface of a `hosted` module, whose only state is the memory that the embedder passes to every call.

use wasmparser::{DataKind, ElementKind, ExternalKind, Operator};

use crate::code::{Code, Sign, Uses, function_name};
use crate::module::{Source, constant};
use crate::units::Interface;
use crate::{Context, Error, export_symbol, literal};

pub fn interface(context: Context) -> Result<Interface, Error> {
    check(context)?;
    let mut interface = Interface::default();
    for export in &context.module.exports {
        match export.kind {
            ExternalKind::Func => {}
            ExternalKind::Memory => continue,
            _ => return Err(Error::hosted(format_args!("export {:?}, which is not a function", export.name))),
        }
        let ty = context.module.function_type(export.index);
        let mut uses = Uses::default();
        let result = uses.result_type(ty.results(), Sign::Signed);
        let (parameters, arguments) = uses.forwarded(ty, Sign::Signed);
        let head = format!("{result} {}(u8* _memory{parameters})", export_symbol(&context.options.prefix, export.name));
        let keyword = if ty.results().is_empty() { "" } else { "return " };
        let body = format!("  {keyword}{}(_memory{arguments});\n", function_name(export.index));
        interface.export(export.index, &Code { text: head, uses }, &Code { text: body, uses: Uses::default() });
    }
    table(context, &mut interface.setup)?;
    define_linked_globals(context, &mut interface.setup);
    initialize(context, &mut interface)?;
    Ok(interface)
}

fn check(context: Context) -> Result<(), Error> {
    let module = context.module;
    if module.globals.iter().any(|global| global.ty.mutable || global.value.is_none()) {
        return Err(Error::hosted("have a mutable or imported global"));
    }
    if module.tables.len() > 1 {
        return Err(Error::hosted("have more than one table"));
    }
    if context.hints.address_space.iter().skip(1).any(|is_address_space| !is_address_space) {
        return Err(Error::hosted("have a second memory without an `address-space` hint"));
    }
    for (function, hints) in module.functions.iter().zip(&context.hints.functions) {
        if let (Source::Import(name), None) = (&function.source, hints.slot) {
            return Err(Error::hosted(format_args!("import the function {name:?} without a `slot` hint")));
        }
    }
    Ok(())
}

/// The name of the constant array that holds table 0.
pub fn table_name(context: Context, uses: &mut Uses) -> String {
    let name = format!("{}_table", context.options.prefix);
    let declaration = format!("extern {} const wasm_code {name}[];\n", uses.helper("HIDDEN"));
    uses.declarations.insert(declaration);
    name
}

fn table(context: Context, code: &mut Code) -> Result<(), Error> {
    let Some(table) = context.module.tables.first() else { return Ok(()) };
    let mut entries = std::collections::BTreeMap::new();
    for element in &context.module.elements {
        if let ElementKind::Active { offset_expr, .. } = &element.kind {
            let start = offset(offset_expr)?;
            if start.saturating_add(element.items.len() as u64) > table.initial {
                return Err(Error::hosted("have an element segment that ends beyond its table"));
            }
            entries.extend((start..).zip(&element.items));
        }
    }
    let name = table_name(context, &mut code.uses);
    let (mut rows, mut next) = (String::new(), 0);
    for (at, entry) in entries {
        if let Operator::RefFunc { function_index } = entry {
            let designator = if at == next { String::new() } else { format!("[{at}] = ") };
            rows += &format!("  {designator}(wasm_code){},\n", function_name(*function_index));
            next = at + 1;
        }
    }
    let rows = if rows.is_empty() { "  0,\n" } else { &rows };
    code.text += &format!("const wasm_code {name}[{}] = {{\n{rows}}};\n\n", table.initial.max(1));
    Ok(())
}

/// The value of a global, if the linker is to supply it.
fn linked_value(context: Context, index: u32) -> Option<(&'static str, u64)> {
    match context.module.globals[index as usize].value.as_ref().filter(|_| context.hints.linked_globals)? {
        Operator::I32Const { value } => Some(("u32", u64::from(*value as u32))),
        Operator::I64Const { value } => Some(("u64", *value as u64)),
        _ => None,
    }
}

/// The name of the constant that holds a global, if it has one.
pub fn linked_global(context: Context, index: u32, uses: &mut Uses) -> Option<String> {
    let ((ty, _), name) = (linked_value(context, index)?, context.names.linked_global(index));
    let declaration = format!("extern {} const {ty} {name};\n", uses.helper("HIDDEN"));
    uses.declarations.insert(declaration);
    Some(name.to_owned())
}

fn define_linked_globals(context: Context, code: &mut Code) {
    for index in 0..context.module.globals.len() as u32 {
        if let Some((ty, value)) = linked_value(context, index) {
            let hidden = code.uses.helper("HIDDEN");
            code.text += &format!("{hidden} const {ty} {} = {value}u;\n", context.names.linked_global(index));
        }
    }
}

fn initialize(context: Context, interface: &mut Interface) -> Result<(), Error> {
    let code = &mut interface.setup;
    let mut body = String::new();
    for (index, segment) in context.module.data.iter().enumerate() {
        if let DataKind::Active { memory_index, offset_expr } = &segment.kind {
            if context.hints.address_space[*memory_index as usize] {
                return Err(Error::hosted("have a data segment for the address space"));
            }
            code.text += &literal::array(&format!("data{index}"), segment.data);
            let copy = code.uses.helper("copy_bytes");
            body += &format!("  {copy}(_memory + {}u, data{index}, {});\n", offset(offset_expr)?, segment.data.len());
        }
    }
    if let Some(start) = context.module.start {
        body += &format!("  {}(_memory);\n", function_name(start));
    }
    interface.add_to_setup(&format!("void {}_initialize(u8* _memory)", context.options.prefix), &body);
    Ok(())
}

fn offset(expression: &wasmparser::ConstExpr) -> Result<u64, Error> {
    match constant(expression)? {
        Operator::I32Const { value } => Ok(u64::from(value as u32)),
        Operator::I64Const { value } => Ok(value as u64),
        _ => Err(Error::hosted("place a segment by a global")),
    }
}

/// The pointer that the embedder keeps for an imported function, as C that can be called.
pub fn import_pointer(context: Context, function: u32, uses: &mut Uses) -> String {
    let slot = context.hints.functions[function as usize].slot.expect("every import has a slot");
    let pointer_type = uses.signature(context, context.module.function_type(function), "(*)");
    format!("(({pointer_type}){}({slot}))", uses.helper("IMPORT_SLOT"))
}
