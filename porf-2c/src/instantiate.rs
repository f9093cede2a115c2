//! The C that sets up an instance, in the order that the specification gives, and the C that releases it.

use wasmparser::{DataKind, ElementKind, ExternalKind, Operator, TypeRef};

use crate::code::{Uses, function_name};
use crate::function::Expr;
use crate::instance::{self, function_position, type_name};
use crate::module::{Source, constant};
use crate::units::Interface;
use crate::{Context, Error, literal};

struct Setup<'a> {
    context: Context<'a>,
    /// The constant arrays that the body reads.
    arrays: String,
    body: String,
    uses: &'a mut Uses,
}

pub fn write(context: Context, import_fields: &[String], interface: &mut Interface) -> Result<(), Error> {
    let (module, prefix) = (context.module, &context.options.prefix);
    let mut setup = Setup { context, arrays: String::new(), body: String::new(), uses: &mut interface.setup.uses };
    setup.functions();
    setup.imports(import_fields);
    setup.objects();
    setup.exports();
    setup.segments();
    setup.copy_active_segments()?;
    if let Some(start) = module.start {
        setup.line(format!("{}(_instance)", function_name(start)));
    }
    let Setup { arrays, body, uses, .. } = setup;

    let instantiate = format!(
        "  void (*volatile _call)(void*, const {prefix}_imports*) = wasm_set_up;\n  \
           {}(_instance, 0, sizeof *_instance);\n  \
           _instance->context = _shared;\n  \
           {}(_call(_instance, _imports));\n",
        uses.helper("fill_bytes"),
        uses.helper("CATCH_TRAPS"),
    );
    let mut release = String::new();
    for index in module.imported_memories..module.memories.len() {
        release += &format!("  {}(&_instance->memory{index});\n", uses.helper("memory_release"));
    }
    for index in module.imported_tables..module.tables.len() {
        release += &format!("  {}(&_instance->table{index});\n", uses.helper("table_release"));
    }

    interface.setup.text += &format!(
        "{arrays}\nstatic void wasm_set_up(void* _instance, const {prefix}_imports* _imports) {{\n{body}}}\n\n"
    );
    let parameters = format!("{prefix}_instance* _instance, wasm_context* _shared, const {prefix}_imports* _imports");
    interface.add_to_setup(&format!("wasm_status {prefix}_instantiate({parameters})"), &instantiate);
    interface.add_to_setup(&format!("void {prefix}_release({prefix}_instance* _instance)"), &release);
    Ok(())
}

impl Setup<'_> {
    fn line(&mut self, statement: String) {
        self.body.extend(["  ", &statement, ";\n"]);
    }

    fn call(&mut self, helper: &'static str, arguments: String) {
        self.uses.helper(helper);
        self.line(format!("{helper}({arguments})"));
    }

    fn functions(&mut self) {
        let module = self.context.module;
        let Some(&first) = module.referable.first() else { return };
        self.arrays += "static const wasm_function wasm_functions[] = {\n";
        for &index in &module.referable {
            let code = match module.functions[index as usize].source {
                Source::Import(_) => "0".to_owned(),
                _ => format!("(wasm_code){}", function_name(index)),
            };
            self.arrays +=
                &format!("  {{\"{}\", {code}, 0}},\n", instance::function_type_name(module.function_type(index)));
        }
        self.arrays += "};\n";
        let functions = instance::function(self.context, first, self.uses);
        self.call("bind_functions", format!("_instance, &{functions}, wasm_functions, {}", module.referable.len()));
    }

    fn imports(&mut self, fields: &[String]) {
        let context = self.context;
        if !fields.is_empty() {
            self.call("TRAP_IF", "!_imports, WASM_LINK_ERROR".to_owned());
        }
        for (&(import, index), field) in context.module.imports.iter().zip(fields) {
            let arguments = format!("_instance, _imports->{field}, \"{}\"", type_name(context, import.ty));
            let uses = &mut *self.uses;
            let (target, helper, limits) = match import.ty {
                TypeRef::Memory(ty) => {
                    (instance::memory(context, index, uses) + " = ", "link_memory", limits(ty.initial, ty.maximum))
                }
                TypeRef::Table(ty) => {
                    (instance::table(context, index, uses) + " = ", "link_table", limits(ty.initial, ty.maximum))
                }
                TypeRef::Global(_) => {
                    (instance::global_field(context, index, uses) + " = ", "link_item", String::new())
                }
                _ => (instance::function(context, index, uses) + " = *(wasm_function*)", "link_item", String::new()),
            };
            let link = format!("{target}{}({arguments}{limits})", uses.helper(helper));
            self.line(link);
        }
    }

    fn objects(&mut self) {
        let (context, module) = (self.context, self.context.module);
        for (ty, index) in module.memories.iter().zip(0..).skip(module.imported_memories) {
            let memory = instance::memory(context, index, self.uses);
            self.call("memory_create", format!("_instance, {memory}{}", limits(ty.initial, ty.maximum)));
        }
        for (ty, index) in module.tables.iter().zip(0..).skip(module.imported_tables) {
            let table = instance::table(context, index, self.uses);
            self.call("table_create", format!("_instance, {table}{}", limits(ty.initial, ty.maximum)));
        }
        for (global, index) in module.globals.iter().zip(0..) {
            if let Some(value) = &global.value {
                let assignment = format!("{} = {}", instance::global(context, index, self.uses), self.constant(value));
                self.line(assignment);
            }
        }
    }

    fn exports(&mut self) {
        let (context, module) = (self.context, self.context.module);
        for export in &module.exports {
            let (index, at) = (export.index, export.index as usize);
            let (ty, item) = match export.kind {
                ExternalKind::Memory => {
                    (TypeRef::Memory(module.memories[at]), instance::memory(context, index, self.uses))
                }
                ExternalKind::Table => (TypeRef::Table(module.tables[at]), instance::table(context, index, self.uses)),
                ExternalKind::Global => (
                    TypeRef::Global(module.globals[at].ty),
                    format!("&{}", instance::global(context, index, self.uses)),
                ),
                _ => (
                    TypeRef::Func(module.functions[at].ty),
                    format!("&{}", instance::function(context, index, self.uses)),
                ),
            };
            let field = instance::export_field(export.name);
            self.line(format!("SELF->{field} = (wasm_extern){{\"{}\", {item}}}", type_name(context, ty)));
        }
    }

    fn segments(&mut self) {
        let (context, module) = (self.context, self.context.module);
        let mut positions = Vec::new();
        let mut from_globals = Vec::new();
        for (element, index) in module.elements.iter().zip(0..) {
            let size = if matches!(element.kind, ElementKind::Declared) { 0 } else { element.items.len() };
            let segment = instance::element(context, index, self.uses);
            self.line(format!("{segment} = (wasm_segment){{SELF->references + {}, {size}}}", positions.len()));
            for item in &element.items {
                if let Operator::GlobalGet { .. } = item {
                    from_globals.push(format!("SELF->references[{}] = {}", positions.len(), self.constant(item)));
                }
                positions.push(match item {
                    Operator::RefFunc { function_index } => function_position(context, *function_index).to_string(),
                    _ => "-1".to_owned(),
                });
            }
        }
        if !positions.is_empty() && !module.referable.is_empty() {
            let rows: String = positions.chunks(20).map(|row| format!("  {},\n", row.join(", "))).collect();
            self.arrays += &format!("static const i32 wasm_positions[] = {{\n{rows}}};\n");
            self.call(
                "bind_references",
                format!("SELF->references, SELF->functions, wasm_positions, {}", positions.len()),
            );
        }
        from_globals.into_iter().for_each(|assignment| self.line(assignment));
        for (data, index) in module.data.iter().zip(0..) {
            self.arrays += &literal::array(&format!("data{index}"), data.data);
            let segment = instance::data(context, index, self.uses);
            self.line(format!("{segment} = (wasm_segment){{data{index}, {}}}", data.data.len()));
        }
    }

    fn copy_active_segments(&mut self) -> Result<(), Error> {
        let (context, module) = (self.context, self.context.module);
        for (element, index) in module.elements.iter().zip(0..) {
            if let ElementKind::Active { table_index, offset_expr } = &element.kind {
                let table = instance::table(context, table_index.unwrap_or(0), self.uses);
                let segment = instance::element(context, index, self.uses);
                self.copy_segment("table_init", &table, &segment, &constant(offset_expr)?);
            }
        }
        for (data, index) in module.data.iter().zip(0..) {
            if let DataKind::Active { memory_index, offset_expr } = &data.kind {
                let memory = instance::memory(context, *memory_index, self.uses);
                let segment = instance::data(context, index, self.uses);
                self.copy_segment("memory_init", &memory, &segment, &constant(offset_expr)?);
            }
        }
        Ok(())
    }

    fn copy_segment(&mut self, helper: &'static str, target: &str, segment: &str, offset: &Operator) {
        let offset = self.constant(offset);
        self.call(helper, format!("_instance, {target}, &{segment}, {offset}, 0, {segment}.size"));
        self.line(format!("{segment}.size = 0"));
    }

    fn constant(&mut self, operator: &Operator) -> String {
        match *operator {
            Operator::GlobalGet { global_index } => instance::global(self.context, global_index, self.uses),
            Operator::RefFunc { function_index } => {
                format!("&{}", instance::function(self.context, function_index, self.uses))
            }
            _ => {
                let value = Expr::constant(operator, self.uses).expect("validation allows only constants here");
                value.beside(crate::code::Sign::Unsigned).text
            }
        }
    }
}

/// Two more arguments.
fn limits(initial: u64, maximum: Option<u64>) -> String {
    format!(", {initial}u, {}", maximum.map_or("UINT64_MAX".to_owned(), |maximum| format!("{maximum}u")))
}
