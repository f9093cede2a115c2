//! Finds, parses and analyses all the text that a program can run: entries, modules, and code in strings.

mod assigned;
mod commonjs;
mod defines;
mod effects;
mod graph;
mod host;
mod json;
mod jsx;
mod link;
mod members;
mod node;
mod shake;
mod sites;
mod table;
mod typescript;

use std::collections::VecDeque;

use porf_abi::intrinsics::Intrinsic;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Function, ModuleItem, Program, Stmt};

pub(super) use self::commonjs::{CommonJs, Imported};
use crate::diagnostic::Diagnostic;
use crate::input::{Entry, EntryKind, Loader, Options, Traits};
use crate::interface::{ExportedFunction, Interface};
use crate::scope::{Analysis, BindingId, ScopeIndex, Site};
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, Goal};

/// Ends the name of a source that is the text of an `eval` or of one of its relatives.
pub(super) const EVALUATED: &str = " (evaluated text)";

/// An index in [`Units::modules`].
pub(super) type ModuleId = usize;

#[derive(Default)]
pub(super) struct Units {
    pub entries: Vec<EntryUnit>,
    pub interface: Interface,
    pub worlds: Vec<World>,
    pub modules: Vec<Module>,
    /// The texts that each call may evaluate.
    pub code: FxHashMap<Span, Vec<Code>>,
    /// The specifiers that each `import()` may be given, and their modules.
    pub imports: FxHashMap<Span, Vec<(String, ModuleId)>>,
    /// For each call of `require`: the module that it is in, and one that it may mean.
    pub requires: FxHashMap<Span, (ModuleId, Option<ModuleId>)>,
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
    /// That of the binding, which holds the function, the variable or the class.
    pub name: String,
    pub binding: BindingId,
    pub function: ExportedFunction,
    pub span: Span,
}

pub(super) struct Module {
    pub name: String,
    traits: Traits,
    pub world: usize,
    pub span: Span,
    pub scope: ScopeIndex,
    pub contents: Contents,
    /// The modules that it imports or exports from, in order.
    pub requests: Vec<ModuleId>,
    /// The exports that its namespace has, in order, if it needs one.
    pub members: Vec<(Atom, BindingId)>,
    /// The members of what `require` gives of it, if it is an ES module.
    pub required_members: Vec<(Atom, BindingId)>,
    /// Whether a `require` may be the first to need it, so that it evaluates its requests and itself on demand.
    pub is_lazy: bool,
    /// Why it cannot be evaluated: its own fault, or that of a module that it needs.
    pub failure: Option<Failure>,
    errors: Vec<Diagnostic>,
    /// The module that first asked for it.
    importer: Option<ModuleId>,
    table: table::Table,
}

impl Module {
    /// The requests that whoever evaluates it must evaluate first.
    pub fn eager_requests(&self) -> &[ModuleId] {
        if self.is_lazy { &[] } else { &self.requests }
    }

    pub fn does_nothing(&self) -> bool {
        !self.is_lazy && matches!(&self.contents, Contents::Items(items) if items.is_empty())
    }
}

pub(super) enum Contents {
    Items(Vec<ModuleItem>),
    CommonJs(Box<CommonJs>),
    Json(String),
}

impl Contents {
    fn of(program: Program, span: Span, is_main: bool) -> Self {
        match program {
            Program::Module(module) => Self::Items(module.body),
            Program::Script(script) => Self::CommonJs(CommonJs::new(script, span.start, is_main)),
        }
    }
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
    defines: defines::Defines,
    analysis: Analysis,
    units: Units,
    sites: VecDeque<(Site, Origin)>,
    /// The modules whose imports have yet to be loaded.
    unread: VecDeque<ModuleId>,
    /// How many more bytes of text inside evaluated text may be compiled.
    nested_budget: usize,
    generators: sites::Generators,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Those about calls, which count only if the call is kept.
    site_warnings: Vec<(Span, Diagnostic)>,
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
        defines: defines::Defines::new(&options.defines)?,
        analysis: Analysis::new(options.open_world),
        units: Units::default(),
        sites: VecDeque::new(),
        unread: VecDeque::new(),
        nested_budget: sites::NESTED_BUDGET,
        generators: sites::Generators::default(),
        errors: Vec::new(),
        warnings: Vec::new(),
        site_warnings: Vec::new(),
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
    loading.refuse_probes();
    loading.link();
    if options.exports && loading.errors.is_empty() {
        loading.find_host_exports();
    }
    if !loading.errors.is_empty() {
        return Err(loading.errors);
    }
    loading.bind_namespace_members();
    loading.drop_unused();
    let Loading { mut analysis, units, mut warnings, site_warnings, .. } = loading;
    warnings.splice(0..0, site_warnings.into_iter().map(|(_, warning)| warning));
    analysis.finish();
    Ok(Loaded { units, analysis, warnings })
}

impl Loading<'_> {
    fn add_entry(&mut self, entry: &Entry) {
        let origin = Origin { world: self.units.worlds.len() - 1, file: entry.name.clone(), depth: 0 };
        let file = self.sources.add(entry.name.as_str(), entry.text.as_str());
        let is_commonjs = entry.name.ends_with(".cjs") || entry.name.ends_with(".cts");
        let goal = match entry.kind {
            EntryKind::Script => Goal::Script,
            EntryKind::Module => Goal::Module,
            EntryKind::Detect if is_commonjs => Goal::ModuleOrCommonJs,
            EntryKind::Detect => Goal::Detect,
        };
        let span = self.sources.file_span(file);
        let (program, has_globals) = match self.parse_file(file, goal) {
            Ok(parsed) => parsed,
            Err(errors) => return self.errors.extend(errors),
        };
        let is_wrapped = entry.kind == EntryKind::Detect
            && program.is_script()
            && (is_commonjs || has_globals || assigned::needs_wrapper(&program, &entry.text));
        let root = match program {
            Program::Script(script) if !is_wrapped => {
                let scope = self.analysis.add_script(self.units.worlds[origin.world].global, &script.body, true);
                self.queue_sites(&origin);
                Root::Script { scope, statements: script.body }
            }
            program => {
                let known = self.units.worlds[origin.world].by_name.get(&(entry.name.clone(), false)).copied();
                let traits = self.loader.traits(&entry.name);
                let contents = Contents::of(program, span, self.units.entries.is_empty());
                Root::Module(known.unwrap_or_else(|| self.add_module(&origin, span, contents, traits)))
            }
        };
        self.units.entries.push(EntryUnit { world: origin.world, span, root, exports: Vec::new() });
    }

    /// Also says whether the file has been given any of Node's globals.
    fn parse_file(&self, file: FileId, goal: Goal) -> Result<(Program, bool), Vec<Diagnostic>> {
        let mut program = syntax::parse(self.sources, file, goal)?;
        let (name, text) = (self.sources.name(file), self.sources.file_text(file));
        if syntax::is_typescript(name) {
            typescript::simplify(&mut program);
        }
        if syntax::has_jsx(name) {
            jsx::rewrite(&mut program, text);
        }
        self.defines.apply(&mut program, text);
        let has_globals = self.loader.has_node_globals(name) && node::import_globals(&mut program, text);
        Ok((program, has_globals))
    }

    /// Takes the sites of the text that was just analysed.
    fn queue_sites(&mut self, origin: &Origin) {
        self.sites.extend(self.analysis.sites.drain(..).map(|site| (site, origin.clone())));
    }
}
