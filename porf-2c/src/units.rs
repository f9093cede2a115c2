//! Translates the functions that can be reached and lays them out in self-contained C files.
//!
//! Invariant: a unit's text depends only on its own functions and on the names, types and linkage of those that they
//! mention, so that an edit leaves most units byte for byte the same.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::{Code, Uses};
use crate::{Context, Error, Output, Unit, function};

const TYPES: &str = include_str!("c/types.h");
const INSTANCE_TYPES: &str = include_str!("c/instance.h");
const PRELUDE: &str = include_str!("c/prelude.h");
/// In bytes of C: more than a reader would scroll past.
const LONG_SETUP: usize = 8 << 10;

/// The part of the C that faces the embedder.
#[derive(Default)]
pub struct Interface {
    /// Types that the header and every unit need.
    pub types: Code,
    /// Data, tables and the functions that set up an instance.
    pub setup: Code,
    /// The wrappers that export each function.
    exports: BTreeMap<u32, Code>,
    prototypes: Code,
}

impl Interface {
    pub fn export(&mut self, function: u32, head: &Code, body: &Code) {
        let code = self.exports.entry(function).or_default();
        code.text += &format!("{} {{\n{}}}\n\n", head.text, body.text);
        code.uses.extend(&head.uses);
        code.uses.extend(&body.uses);
        self.prototypes.text += &format!("{};\n", head.text);
        self.prototypes.uses.extend(&head.uses);
    }

    pub fn add_to_setup(&mut self, head: &str, body: &str) {
        let gap = if self.setup.text.is_empty() || self.setup.text.ends_with("\n\n") { "" } else { "\n" };
        self.setup.text += &format!("{gap}{head} {{\n{body}}}\n\n");
        self.prototypes.text += &format!("{head};\n");
    }
}

struct Function {
    code: Code,
    mentions: BTreeSet<u32>,
    /// Each unit that mentions it has its own copy.
    inline: bool,
}

/// What one unit holds.
#[derive(Default)]
struct Plan {
    name: String,
    cold: bool,
    /// The functions at home here. Their exports come with them.
    residents: Vec<u32>,
    has_setup: bool,
    defined: BTreeSet<u32>,
    mentioned: BTreeSet<u32>,
}

struct Program<'a> {
    context: Context<'a>,
    interface: Interface,
    functions: BTreeMap<u32, Function>,
}

pub fn assemble(context: Context, interface: Interface) -> Result<Output, Error> {
    let mut program = Program { context, interface, functions: BTreeMap::new() };
    program.translate_reachable()?;
    program.choose_inline();
    let mut plans = program.plan();
    let mut shared = BTreeSet::new();
    for plan in &mut plans {
        program.complete(plan);
        shared.extend(plan.mentioned.difference(&plan.defined));
    }
    let units = plans.into_iter().map(|plan| program.unit(plan, &shared)).collect();
    Ok(Output { units, header: program.header() })
}

impl Program<'_> {
    fn translate_reachable(&mut self) -> Result<(), Error> {
        let mut pending: Vec<_> = self.interface.exports.keys().copied().collect();
        pending.extend(self.interface.setup.functions());
        while let Some(index) = pending.pop() {
            if !self.functions.contains_key(&index) {
                let code = function::translate(self.context, index)?;
                // The first name in a definition is its own.
                let mentions: BTreeSet<u32> = code.functions().skip(1).collect();
                pending.extend(&mentions);
                self.functions.insert(index, Function { code, mentions, inline: false });
            }
        }
        Ok(())
    }

    /// Follows `inline` hints from the leaves up, which leaves out recursion: gcc refuses to force that inline.
    fn choose_inline(&mut self) {
        let hinted = |index: u32| {
            let hints = &self.context.hints.functions[index as usize];
            hints.inline && !hints.noinline
        };
        let mut waiting_for = BTreeMap::new();
        let mut callers = BTreeMap::<u32, Vec<u32>>::new();
        for (&index, function) in self.functions.iter().filter(|(index, _)| hinted(**index)) {
            let callees = function.mentions.iter().filter(|callee| hinted(**callee));
            waiting_for.insert(index, callees.clone().count());
            callees.for_each(|callee| callers.entry(*callee).or_default().push(index));
        }
        let mut ready: Vec<u32> =
            waiting_for.iter().filter(|(_, count)| **count == 0).map(|(index, _)| *index).collect();
        while let Some(index) = ready.pop() {
            self.functions.entry(index).and_modify(|function| function.inline = true);
            for caller in callers.remove(&index).unwrap_or_default() {
                if *waiting_for.entry(caller).and_modify(|count| *count -= 1).or_default() == 0 {
                    ready.push(caller);
                }
            }
        }
    }

    fn plan(&self) -> Vec<Plan> {
        let prefix = &self.context.options.prefix;
        let residents = self
            .functions
            .iter()
            .filter(|(index, function)| !function.inline || self.interface.exports.contains_key(index));
        let residents = residents.map(|(index, _)| *index);
        let Some(unit_size) = self.context.options.unit_size else {
            return vec![Plan {
                name: prefix.clone(),
                residents: residents.collect(),
                has_setup: true,
                ..Plan::default()
            }];
        };
        let (cold, hot) = residents.partition(|index| self.context.hints.functions[*index as usize].cold);
        let mut plans = self.cut(hot, false, unit_size);
        let mut cold_plans = self.cut(cold, true, unit_size);
        // Data changes with almost every edit, so it shares a unit only in a small module.
        match &mut *cold_plans {
            [only] if self.interface.setup.text.len() < unit_size => only.has_setup = true,
            _ => cold_plans.push(Plan {
                name: format!("{prefix}_setup"),
                cold: true,
                has_setup: true,
                ..Plan::default()
            }),
        }
        plans.append(&mut cold_plans);
        plans
    }

    /// Cuts after a function with a chance in proportion to its size, drawn from its name. An edit then moves only
    /// the cuts next to it, where filling each unit to the brim would move all that follow.
    fn cut(&self, functions: Vec<u32>, cold: bool, unit_size: usize) -> Vec<Plan> {
        let smallest = unit_size / 2;
        let mut plans: Vec<Plan> = Vec::new();
        let (mut filled, mut closed) = (0, true);
        for index in functions {
            let hash = hash(self.context.names.function(index));
            let size = self.functions[&index].code.text.len();
            // A huge function stands alone, so that an edit to its neighbours does not compile it again.
            if closed || size >= unit_size {
                let name = format!("{}_{}_{hash:016x}", self.context.options.prefix, if cold { "cold" } else { "hot" });
                plans.push(Plan { name, cold, ..Plan::default() });
                filled = 0;
            }
            plans.last_mut().expect("one was just opened").residents.push(index);
            filled += size;
            closed = filled >= smallest
                && (hash % (smallest as u64 + 1) < size as u64 || filled / 2 >= unit_size || size >= unit_size);
        }
        plans
    }

    /// Adds the inline functions that the unit needs, and notes all that it mentions.
    fn complete(&self, plan: &mut Plan) {
        plan.defined.extend(&plan.residents);
        let mut pending = plan.residents.clone();
        if plan.has_setup {
            pending.extend(self.interface.setup.functions());
        }
        while let Some(index) = pending.pop() {
            let function = &self.functions[&index];
            if plan.mentioned.insert(index) && (function.inline || plan.defined.contains(&index)) {
                plan.defined.insert(index);
                pending.extend(&function.mentions);
            }
        }
    }

    fn unit(&self, plan: Plan, shared: &BTreeSet<u32>) -> Unit {
        let context = self.context;
        let mut uses = Uses::default();
        let mut names = BTreeMap::new();
        let mut prototypes = String::new();
        for &index in &plan.mentioned {
            let (name, linkage) = match shared.contains(&index) {
                true => (context.names.shared_function(index), uses.helper("HIDDEN")),
                false => (context.names.function(index).to_owned(), "static"),
            };
            let inlining = match self.functions[&index].inline {
                true => format!("{} ", uses.helper("ALWAYS_INLINE")),
                false if context.hints.functions[index as usize].noinline => format!("{} ", uses.helper("NOINLINE")),
                false => String::new(),
            };
            let signature = uses.signature(context, context.module.function_type(index), &name);
            prototypes += &format!("{linkage} {inlining}{signature};\n");
            names.insert(index, name);
        }

        let mut definitions = String::new();
        let mut define = |opening: &str, code: &Code| {
            definitions += opening;
            code.write(|index| &names[&index], &mut definitions);
            uses.extend(&code.uses);
        };
        // A reader wants the functions before the data, but no `#line` of a function may cover it.
        let setup_is_last = context.hints.files.is_empty() && self.interface.setup.text.len() > LONG_SETUP;
        if plan.has_setup && !setup_is_last {
            define("", &self.interface.setup);
        }
        plan.residents.iter().filter_map(|index| self.interface.exports.get(index)).for_each(|code| define("", code));
        for index in &plan.defined {
            let origin = context.hints.functions[*index as usize].lines.first();
            let origin = origin.map(|origin| function::line_directive(context, origin)).unwrap_or_default();
            define(&(origin + if shared.contains(index) { "" } else { "static " }), &self.functions[index].code);
        }
        if plan.has_setup && setup_is_last {
            define("", &self.interface.setup);
        }

        let parts = [TYPES, PRELUDE, &self.declarations(&uses), &prototypes, definitions.trim_end()];
        Unit { name: plan.name, source: paragraphs(&parts) + "\n", cold: plan.cold }
    }

    fn declarations(&self, uses: &Uses) -> String {
        let mut helpers = String::new();
        self.context.helpers.write(&(&uses.helpers | &self.interface.types.uses.helpers), &mut helpers);
        let declarations: String = uses.declarations.iter().map(String::as_str).collect();
        let instance_types = if self.context.hints.hosted { "" } else { INSTANCE_TYPES };
        paragraphs(&[instance_types, &helpers, &self.interface.types.text, &declarations])
    }

    fn header(&self) -> String {
        let Code { text, uses } = &self.interface.prototypes;
        let guard = format!("PORF_2C_HEADER_{}", self.context.options.prefix);
        paragraphs(&[
            &format!("#ifndef {guard}\n#define {guard}\n"),
            TYPES,
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
            &self.declarations(uses),
            text,
            "#ifdef __cplusplus\n}\n#endif\n#endif\n",
        ])
    }
}

fn paragraphs(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// FNV-1a with its high bits folded in. The standard library's hash may change between releases, and cuts must not.
fn hash(name: &str) -> u64 {
    let hash =
        name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}
