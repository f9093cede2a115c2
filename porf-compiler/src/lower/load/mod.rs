//! Finds, parses and analyses all the text that a program can run: entries, modules, and code in strings.

mod graph;
mod host;
mod json;
mod link;
mod sites;
mod table;
mod typescript;

use std::collections::VecDeque;

use porf_abi::intrinsics::Intrinsic;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Function, ModuleItem, Program, Stmt};

use crate::diagnostic::Diagnostic;
use crate::input::{Entry, EntryKind, Loader, Options};
use crate::scope::{Analysis, BindingId, ScopeIndex, Site};
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, Goal};

/// An index in [`Units::modules`].
pub(super) type ModuleId = usize;

#[derive(Default)]
pub(super) struct Units {
    pub entries: Vec<EntryUnit>,
    pub worlds: Vec<World>,
    pub modules: Vec<Module>,
    /// The texts that each call may evaluate.
    pub code: FxHashMap<Span, Vec<Code>>,
    /// The specifiers that each `import()` may be given, and their modules.
    pub imports: FxHashMap<Span, Vec<(String, ModuleId)>>,
}

/// Entries that are known to run together, and so share their globals and modules.
pub(super) struct World {
    global: ScopeIndex,
    pub modules: Vec<ModuleId>,
    /// By name, and whether it is read as JSON.
    by_name: FxHashMap<(String, bool), ModuleId>,
    /// Whether the runtime decides the order in which modules are evaluated.
    pub needs_records: bool,
}

pub(super) struct EntryUnit {
    pub world: usize,
    pub span: Span,
    pub root: Root,
    pub exports: Vec<HostExport>,
}

pub(super) enum Root {
    Script { scope: ScopeIndex, statements: Vec<Stmt> },
    Module(ModuleId),
}

#[derive(Clone)]
pub(super) struct HostExport {
    pub name: String,
    pub binding: BindingId,
    pub parameters: Vec<String>,
    pub span: Span,
}

pub(super) struct Module {
    name: String,
    pub world: usize,
    pub span: Span,
    pub scope: ScopeIndex,
    pub contents: Contents,
    /// The modules that it imports or exports from, in order.
    pub requests: Vec<ModuleId>,
    /// The exports that its namespace has, in order, if it needs one.
    pub members: Vec<(Atom, BindingId)>,
    /// Why it cannot be evaluated: its own fault, or that of a module that it needs.
    pub failure: Option<Failure>,
    errors: Vec<Diagnostic>,
    /// The module that first asked for it.
    importer: Option<ModuleId>,
    table: table::Table,
}

pub(super) enum Contents {
    Items(Vec<ModuleItem>),
    Json(String),
}

/// The error that importing a module at run time gives.
#[derive(Clone)]
pub(super) struct Failure {
    pub constructor: Intrinsic,
    pub message: String,
}

/// A text for `eval`, `Function` or one of its relatives.
pub(super) struct Code {
    /// One of [`porf_abi::functions::language::code`].
    pub kind: i32,
    pub parameters: String,
    pub text: String,
    pub parsed: Parsed,
}

pub(super) enum Parsed {
    Statements(ScopeIndex, Vec<Stmt>),
    Function(ScopeIndex, Box<Function>),
    /// With the message of its SyntaxError.
    Invalid(String),
}

pub(super) struct Loaded {
    pub units: Units,
    pub analysis: Analysis,
    pub warnings: Vec<Diagnostic>,
}

/// Where a piece of code comes from.
#[derive(Clone)]
struct Origin {
    world: usize,
    /// The file that its imports are relative to.
    file: String,
    /// How many strings it is inside of.
    depth: usize,
}

struct Loading<'a> {
    sources: &'a mut Sources,
    loader: &'a mut dyn Loader,
    analysis: Analysis,
    units: Units,
    sites: VecDeque<(Site, Origin)>,
    /// The modules whose imports have yet to be loaded.
    unread: VecDeque<ModuleId>,
    /// How many more bytes of text inside evaluated text may be compiled.
    nested_budget: usize,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn load(
    sources: &mut Sources,
    entries: &[Entry],
    loader: &mut dyn Loader,
    options: &Options,
) -> Result<Loaded, Vec<Diagnostic>> {
    let mut loading = Loading {
        sources,
        loader,
        analysis: Analysis::new(options.open_world),
        units: Units::default(),
        sites: VecDeque::new(),
        unread: VecDeque::new(),
        nested_budget: sites::NESTED_BUDGET,
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    for entry in entries {
        if options.open_world || loading.units.worlds.is_empty() {
            let global = loading.analysis.add_global();
            loading.units.worlds.push(World {
                global,
                modules: Vec::new(),
                by_name: FxHashMap::default(),
                needs_records: false,
            });
        }
        loading.add_entry(entry);
    }
    loop {
        if let Some(module) = loading.unread.pop_front() {
            loading.read_imports(module);
        } else if let Some((site, origin)) = loading.sites.pop_front() {
            loading.expand(&site, &origin);
        } else {
            break;
        }
    }
    loading.link();
    if options.exports && loading.errors.is_empty() {
        loading.find_host_exports();
    }
    let Loading { mut analysis, units, errors, warnings, .. } = loading;
    if !errors.is_empty() {
        return Err(errors);
    }
    analysis.finish();
    Ok(Loaded { units, analysis, warnings })
}

impl Loading<'_> {
    fn add_entry(&mut self, entry: &Entry) {
        let origin = Origin { world: self.units.worlds.len() - 1, file: entry.name.clone(), depth: 0 };
        let file = self.sources.add(entry.name.as_str(), entry.text.as_str());
        let goal = match entry.kind {
            EntryKind::Script => Goal::Script,
            EntryKind::Detect if !entry.name.ends_with(".mjs") && !entry.name.ends_with(".mts") => Goal::Detect,
            EntryKind::Detect | EntryKind::Module => Goal::Module,
        };
        let span = self.sources.file_span(file);
        let root = match self.parse_file(file, goal) {
            Err(errors) => return self.errors.extend(errors),
            Ok(Program::Module(module)) => {
                let known = self.units.worlds[origin.world].by_name.get(&(entry.name.clone(), false)).copied();
                Root::Module(known.unwrap_or_else(|| self.add_module(&origin, span, Contents::Items(module.body))))
            }
            Ok(Program::Script(script)) => {
                let scope = self.analysis.add_script(self.units.worlds[origin.world].global, &script.body, true);
                self.queue_sites(&origin);
                Root::Script { scope, statements: script.body }
            }
        };
        self.units.entries.push(EntryUnit { world: origin.world, span, root, exports: Vec::new() });
    }

    fn parse_file(&self, file: FileId, goal: Goal) -> Result<Program, Vec<Diagnostic>> {
        let mut program = syntax::parse(self.sources, file, goal)?;
        if syntax::is_typescript(self.sources.name(file)) {
            typescript::simplify(&mut program);
        }
        Ok(program)
    }

    /// Takes the sites of the text that was just analysed.
    fn queue_sites(&mut self, origin: &Origin) {
        self.sites.extend(self.analysis.sites.drain(..).map(|site| (site, origin.clone())));
    }
}
