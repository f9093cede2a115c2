//! Runs a `.wast` script. Its modules and one small C function per export become a program; the assertions, of which
//! there can be thousands, reach that program as input, so that they cost the C compiler nothing.

mod values;

use std::collections::{BTreeMap, HashMap};

use porf_2c::{Error, Options, Output, export_symbol};
use wasmparser::{ExternalKind, FuncType, Parser, Payload, ValType, Validator};
use wast::parser::{self, ParseBuffer};
use wast::token::Id;
use wast::{QuoteWat, Wast, WastDirective, WastExecute};

use self::values::Pattern;
use crate::compiler::Compiler;

/// What the scripts call each value of `wasm_status`, by how the message starts.
const STATUSES: &[&[&str]] = &[
    &["ok"],
    &["unreachable"],
    &["out of bounds memory access"],
    &["out of bounds table access", "undefined element"],
    &["uninitialized element"],
    &["indirect call type mismatch"],
    &["integer divide by zero"],
    &["integer overflow"],
    &["invalid conversion to integer"],
    &["call stack exhausted"],
    &["host"],
    &["unknown import", "incompatible import type"],
];

#[derive(Clone, Default)]
pub struct Mode {
    /// Every module gets the `trusted` hint, so calls that must trap are left out.
    pub trusted: bool,
    pub options: Options,
}

#[derive(Default)]
pub struct Script {
    mode: Mode,
    modules: Vec<Module>,
    current: usize,
    by_id: HashMap<String, usize>,
    registered: HashMap<String, usize>,
    /// The index of each C function body in the driver's `steps`.
    steps: HashMap<String, usize>,
    input: String,
    /// One for each line of `input`.
    checks: Vec<Check>,
    /// The line of the script being read.
    line: usize,
    failures: Vec<String>,
}

struct Module {
    output: Output,
    exports: BTreeMap<String, Export>,
}

pub enum Export {
    Function(FuncType),
    Global(ValType),
    Memory,
    Table,
}

struct Check {
    line: usize,
    /// The name of a status, or several with `|` between them.
    status: String,
    results: Vec<Pattern>,
}

impl Script {
    pub fn new(text: &str, mode: &Mode) -> Script {
        let mut script = Script { mode: mode.clone(), ..Script::default() };
        script.instantiate(wat::parse_str(include_str!("spectest.wat")).unwrap(), "ok");
        script.registered.insert("spectest".to_owned(), 0);

        let mut lexer = wast::lexer::Lexer::new(text);
        lexer.allow_confusing_unicode(true);
        let buffer = ParseBuffer::new_with_lexer(lexer).unwrap();
        let line_starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for directive in parser::parse::<Wast>(&buffer).unwrap().directives {
            script.line = line_starts.partition_point(|start| *start < directive.span().offset()) + 1;
            script.add(directive);
        }
        script
    }

    /// What went wrong, each starting with its line in the script.
    pub fn run(&self, compiler: &Compiler) -> Vec<String> {
        let mut main = include_str!("driver.c").to_owned();
        main.extend((0..self.modules.len()).map(|at| format!("m{at}_instance m{at};\n")));
        let mut steps: Vec<_> = self.steps.iter().map(|(body, at)| (at, body)).collect();
        steps.sort();
        main.extend(steps.iter().map(|(at, body)| format!("static wasm_status step{at}(void) {{ {body} }}\n")));
        let list: String = steps.iter().map(|(at, _)| format!("step{at}, ")).collect();
        main += &format!("wasm_status (*const steps[])(void) = {{{list}}};\n");

        let outputs: Vec<_> = self.modules.iter().map(|module| &module.output).collect();
        let printed = match compiler.run(&outputs, &main, &self.input) {
            Ok(printed) => printed,
            Err(error) => return [&[error], &self.failures[..]].concat(),
        };
        assert_eq!(printed.lines().count(), self.checks.len());
        let failed = self.checks.iter().zip(printed.lines()).filter(|(check, line)| !check.accepts(line));
        let failed = failed.map(|(check, line)| {
            format!("{}: {}: expected {} {:x?}, got {line}", check.line, compiler.0, check.status, check.results)
        });
        self.failures.iter().cloned().chain(failed).collect()
    }

    fn add(&mut self, directive: WastDirective) {
        match directive {
            WastDirective::Module(mut module) => {
                if let Some(at) = self.instantiate(module.encode().unwrap(), "ok") {
                    self.current = at;
                    self.by_id.extend(module.name().map(|id| (id.name().to_owned(), at)));
                }
            }
            WastDirective::Register { name, module, .. } => {
                self.registered.insert(name.to_owned(), self.find(module));
            }
            WastDirective::Invoke(invoke) => self.execute(WastExecute::Invoke(invoke), "ok", Vec::new()),
            WastDirective::AssertReturn { exec, results, .. } => {
                self.execute(exec, "ok", results.iter().map(values::result).collect());
            }
            WastDirective::AssertTrap { .. } | WastDirective::AssertExhaustion { .. } if self.mode.trusted => {}
            WastDirective::AssertTrap { exec, message, .. } => self.execute(exec, message, Vec::new()),
            WastDirective::AssertExhaustion { call, message, .. } => {
                self.execute(WastExecute::Invoke(call), message, Vec::new());
            }
            WastDirective::AssertUnlinkable { module, message, .. } => {
                self.execute(WastExecute::Wat(module), message, Vec::new());
            }
            WastDirective::AssertMalformed { module, .. } | WastDirective::AssertInvalid { module, .. } => {
                self.expect_refusal(module);
            }
            _ => self.failures.push(format!("{}: a directive beyond Wasm 2.0", self.line)),
        }
    }

    fn expect_refusal(&mut self, mut module: QuoteWat) {
        // Text that does not parse is not 2c's business.
        if let Ok(wasm) = module.encode()
            && !matches!(porf_2c::translate(&wasm, &Options::default()), Err(Error::Invalid(_)))
        {
            self.failures.push(format!("{}: the module was accepted", self.line));
        }
    }

    fn find(&self, id: Option<Id>) -> usize {
        id.map_or(self.current, |id| self.by_id[id.name()])
    }

    fn instantiate(&mut self, mut wasm: Vec<u8>, status: &str) -> Option<usize> {
        if self.mode.trusted {
            wasm.extend(b"\0\x10\x082c.hintstrusted");
        }
        let at = self.modules.len();
        let output = porf_2c::translate(&wasm, &Options { prefix: format!("m{at}"), ..self.mode.options.clone() });
        let output = output.map_err(|error| self.failures.push(format!("{}: {error}", self.line))).ok()?;

        let (imports, exports) = interface(&wasm);
        let imports = imports.into_iter().map(|(module, name)| match self.registered.get(module) {
            Some(from) if self.modules[*from].exports.contains_key(name) => {
                format!("m{from}.{}, ", export_symbol("export", name))
            }
            _ => "{0, 0}, ".to_owned(),
        });
        let body = match imports.collect::<String>() {
            none if none.is_empty() => format!("return m{at}_instantiate(&m{at}, &context, 0);"),
            list => format!("m{at}_imports all = {{{list}}}; return m{at}_instantiate(&m{at}, &context, &all);"),
        };
        self.modules.push(Module { output, exports });
        self.step(body, &[], status, Vec::new());
        Some(at)
    }

    fn execute(&mut self, action: WastExecute, status: &str, results: Vec<Pattern>) {
        let (at, name, arguments) = match action {
            WastExecute::Wat(mut module) => {
                self.instantiate(module.encode().unwrap(), status);
                return;
            }
            WastExecute::Invoke(call) => (self.find(call.module), call.name, call.args),
            WastExecute::Get { module, global, .. } => (self.find(module), global, Vec::new()),
        };
        let item = format!("m{at}.{}.item", export_symbol("export", name));
        let body = match &self.modules[at].exports[name] {
            Export::Function(ty) => {
                let arguments = ty.params().iter().enumerate().map(|(at, ty)| format!(", in[{at}].{ty}"));
                let results = ty.results().iter().enumerate().map(|(at, ty)| format!(", &out[{at}].{ty}"));
                let list: String = arguments.chain(results).collect();
                format!("return {}(&m{at}{list});", export_symbol(&format!("m{at}"), name))
            }
            Export::Global(ty) => format!("out[0].{ty} = *({ty}*){item}; return WASM_OK;"),
            // Our own extension, for comparing whole memories.
            Export::Memory => format!("out[0].i32 = checksum({item}); return WASM_OK;"),
            Export::Table => panic!("{}: a table has no value", self.line),
        };
        self.step(body, &arguments.iter().map(values::argument).collect::<Vec<_>>(), status, results);
    }

    fn step(&mut self, body: String, arguments: &[u128], status: &str, results: Vec<Pattern>) {
        let next = self.steps.len();
        self.input += &format!("{} {} {}", self.steps.entry(body).or_insert(next), arguments.len(), results.len());
        self.input.extend(arguments.iter().map(|bits| format!(" {:x} {:x}", *bits as u64, bits >> 64)));
        self.input.push('\n');
        self.checks.push(Check { line: self.line, status: status.to_owned(), results });
    }
}

impl Check {
    fn accepts(&self, printed: &str) -> bool {
        let mut numbers = printed.split(' ').map(|word| u128::from_str_radix(word, 16).unwrap());
        let names = STATUSES.get(numbers.next().unwrap() as usize).copied().unwrap_or_default();
        let is_allowed = |allowed: &str| names.iter().any(|name| allowed.starts_with(name));
        self.status.split('|').any(is_allowed)
            && self.results.iter().zip(numbers).all(|(pattern, bits)| pattern.matches(bits))
    }
}

pub fn interface(wasm: &[u8]) -> (Vec<(&str, &str)>, BTreeMap<String, Export>) {
    let types = Validator::new().validate_all(wasm).unwrap();
    let types = types.as_ref();
    let (mut imports, mut exports) = (Vec::new(), BTreeMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload.unwrap() {
            Payload::ImportSection(section) => {
                imports.extend(section.into_imports().map(Result::unwrap).map(|import| (import.module, import.name)));
            }
            Payload::ExportSection(section) => exports.extend(section.into_iter().map(Result::unwrap).map(|export| {
                let kind = match export.kind {
                    ExternalKind::Func => {
                        Export::Function(types[types.core_function_at(export.index)].unwrap_func().clone())
                    }
                    ExternalKind::Global => Export::Global(types.global_at(export.index).content_type),
                    ExternalKind::Memory => Export::Memory,
                    _ => Export::Table,
                };
                (export.name.to_owned(), kind)
            })),
            _ => {}
        }
    }
    (imports, exports)
}
