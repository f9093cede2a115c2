//! The modules of Node that porf has. They are JS, over one function that the C in `c/files.c` supplies.

use porf_abi::functions::RuntimeFn;
use porf_abi::system::{MODULE_PREFIX, OPEN_FLAGS, Operation, STATUS_FIELDS};

use crate::program::{Program, system_symbol};

/// How much of the system a program may reach. `path` and `buffer` need none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    #[default]
    None,
    /// Arguments, the environment and the standard streams.
    Process,
    Files,
}

const MODULES: [(&str, &str, System); 5] = [
    ("buffer", include_str!("buffer.js"), System::None),
    ("fs", include_str!("fs.js"), System::Files),
    ("path", include_str!("path.js"), System::None),
    ("process", include_str!("process.js"), System::Process),
    // Only the others can ask for it.
    ("./system.js", include_str!("system.js"), System::Process),
];

/// The name of the module that a specifier means, if it is one of these.
pub(crate) fn find(specifier: &str, importer: &str) -> Option<String> {
    let name = specifier.strip_prefix("node:").unwrap_or(specifier);
    let name = if name == "path/posix" { "path" } else { name };
    let is_visible = !name.starts_with('.') || importer.starts_with(MODULE_PREFIX);
    MODULES.iter().find(|module| module.0 == name && is_visible).map(|_| format!("{MODULE_PREFIX}{name}"))
}

pub(crate) fn load(name: &str, allowed: System) -> Option<Result<String, String>> {
    let name = name.strip_prefix(MODULE_PREFIX)?;
    let &(_, text, needed) = MODULES.iter().find(|module| module.0 == name)?;
    Some(match allowed {
        _ if needed <= allowed => Ok(text.into()),
        System::None => Err("a crate reaches the system only if its build.rs calls `allow_system`".into()),
        _ => Err("a secure build cannot reach files".into()),
    })
}

impl Program {
    /// If the program calls the system: C that defines that function as `symbol`.
    pub(crate) fn system_source(&self, symbol: &str, is_library: bool) -> Option<String> {
        let define = |(name, value): (String, usize)| format!("#define {name} {value}\n");
        let operations = Operation::ALL.iter().map(|&(operation, name)| (format!("Do{name}"), operation as usize));
        let flags = OPEN_FLAGS.iter().enumerate().map(|(bit, name)| (format!("Open{name}"), 1 << bit));
        let others = [("STATUS_FIELDS".into(), STATUS_FIELDS), ("IS_LIBRARY".into(), is_library.into())];
        let macros: String = operations.chain(flags).chain(others).map(define).collect();
        let source = format!("#define SYSTEM {symbol}\n{macros}\n{}", include_str!("../c/files.c"));
        self.uses_system().then_some(source)
    }

    pub(crate) fn system_unit(&self, prefix: &str, is_library: bool) -> Option<porf_2c::Unit> {
        let name = system_symbol(prefix);
        self.system_source(&name, is_library).map(|source| porf_2c::Unit { name, source, cold: true })
    }

    pub(crate) fn uses_system(&self) -> bool {
        self.compiled.runtime_functions.contains(&RuntimeFn::System)
    }
}
