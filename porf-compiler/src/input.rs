//! What the compiler is given. It does no I/O of its own.

/// How to read an entry file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntryKind {
    /// A module if its name ends in `.mjs` or `.mts` or it has module syntax. Else CommonJS if its name ends in
    /// `.cjs` or `.cts` or it counts on `require`, `module` or `exports`. Else a classic script.
    #[default]
    Detect,
    Script,
    Module,
}

/// A file that the program starts from.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Names the file in diagnostics and to the [`Loader`].
    pub name: String,
    pub text: String,
    pub kind: EntryKind,
}

/// Finds the modules that a program imports. An error is a message that names the cause.
pub trait Loader: Send {
    /// The name of the module that `specifier` means in the file `importer`. One module has one name.
    fn resolve(&mut self, specifier: &str, importer: &str) -> Result<String, String>;
    fn load(&mut self, name: &str) -> Result<String, String>;

    /// Like [`Self::resolve`], for `require`, which a package may give another file.
    fn resolve_require(&mut self, specifier: &str, importer: &str) -> Result<String, String> {
        self.resolve(specifier, importer)
    }

    fn traits(&mut self, _name: &str) -> Traits {
        Traits { is_module: true, has_effects: true }
    }

    /// Whether a file that uses `process` or `Buffer` is to get them from `node:process` and `node:buffer`.
    fn has_node_globals(&self, _name: &str) -> bool {
        false
    }

    /// Whether the build has asked to be without a module, so that it is a fault for `importer` even to try for it.
    fn is_forbidden(&self, _name: &str, _importer: &str) -> bool {
        false
    }

    /// Where a debugger finds a file.
    fn path(&self, name: &str) -> String {
        name.into()
    }

    /// The installed package that a file belongs to, unless it is the user's own.
    fn package(&self, _name: &str) -> Option<String> {
        None
    }
}

/// What the `#line` directives of the C name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lines {
    #[default]
    None,
    /// The JS files, for a debugger.
    Files,
    /// [`crate::Site`]s, for the profiler.
    Sites,
}

/// Who may use `Porffor.wasm`, which can reach any memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum InlineWasm {
    /// Nobody has asked for it.
    #[default]
    NotAllowed,
    /// The build has asked to be without it.
    Forbidden,
    /// The user's own files, and these packages.
    Allowed { packages: Vec<String> },
}

/// What a file's name and its package say about it.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Whether it is an ES module whatever its text. Otherwise it is CommonJS unless it has module syntax.
    pub is_module: bool,
    /// Whether it must run even if nothing uses its exports.
    pub has_effects: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Whether to make specialised versions of hot code. The program does the same either way.
    pub optimise: bool,
    /// Whether the host can call the entries' exports, or their top-level functions where they have none.
    pub exports: bool,
    /// Whether every loop and call looks at [`porf_abi::memory::HALT`], so that another thread can stop the program.
    pub interruptible: bool,
    /// Whether the host runs any of the entries that it likes, so that none may assume which others have run, and
    /// may link every built-in. Otherwise it runs them all, in order.
    pub open_world: bool,
    /// Global names such as `process.env.MODE`, each with the text of the literal that replaces it.
    pub defines: Vec<(String, String)>,
    pub inline_wasm: InlineWasm,
    /// Whether to make generic code that records a profile as it runs.
    pub train: bool,
    pub profile: Option<crate::Profile>,
    /// Checks the IR after every pass.
    pub verify: bool,
    /// Names of optimisation passes to leave out.
    pub skip_passes: Vec<String>,
    pub lines: Lines,
    /// Fills [`crate::Compiled::explanation`].
    pub explain: bool,
    /// Fills [`crate::Compiled::ir`].
    pub print_ir: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            exports: false,
            interruptible: false,
            open_world: false,
            defines: Vec::new(),
            inline_wasm: InlineWasm::default(),
            train: false,
            profile: None,
            verify: false,
            skip_passes: Vec::new(),
            lines: Lines::None,
            explain: false,
            print_ir: false,
        }
    }
}
