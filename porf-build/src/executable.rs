//! Links a program with the runtime into an executable for this machine.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use porf_2c::Unit;
use porf_abi::functions::RuntimeFn;
use porf_compiler::Compiled;

use crate::cache::{Cache, fingerprint};
use crate::error::Result;
use crate::program::{Program, entry_symbols, system_symbol};
use crate::toolchain::{Toolchain, file_names};

const PREFIX: &str = "program";

/// `porf-host` with its `standalone` feature, as a static library.
pub struct RuntimeArchive {
    pub bytes: &'static [u8],
    /// A file name that changes whenever the bytes do.
    pub name: &'static str,
}

pub struct Executable<'a> {
    pub program: &'a Program,
    /// Runs the collector at every allocation, to find faults in porf.
    pub collect_always: bool,
    /// Loads and stores go through `memcpy` rather than pointer casts.
    pub memcpy: bool,
}

impl Executable<'_> {
    /// All of the program's C, `main` included.
    pub fn units(&self) -> Result<Vec<Unit>> {
        let mut units = self.program.to_c_with(PREFIX, self.memcpy)?.units;
        units.extend(self.program.system_unit(PREFIX, false));
        if !self.program.compiled.sites.is_empty() {
            units.push(Unit { name: "sampler".into(), source: include_str!("c/sampler.c").into(), cold: true });
        }
        if self.program.compiled.is_training {
            units.push(Unit { name: "trainer".into(), source: include_str!("c/trainer.c").into(), cold: true });
        }
        units.push(Unit { name: "start".into(), source: self.main(), cold: true });
        Ok(units)
    }

    /// Gives the path of the executable in `cache`.
    pub fn link(&self, toolchain: &Toolchain, runtime: &RuntimeArchive, cache: &Cache) -> Result<PathBuf> {
        let mut inputs = toolchain.objects(&self.units()?, cache)?;
        cache.get_or_make(&(fingerprint((file_names(&inputs), runtime.name)) + EXE_SUFFIX), |scratch| {
            inputs.push(cache.get_or_write(runtime.name, runtime.bytes)?);
            cache.prune();
            let output = scratch.join(format!("{PREFIX}{EXE_SUFFIX}"));
            toolchain.link(&inputs, &output).map(|()| output)
        })
    }

    fn main(&self) -> String {
        let link = |id: usize, symbol: String| format!(" \\\n  X({id}, {symbol})");
        let Compiled { runtime_functions: functions, is_arithmetic, .. } = &self.program.compiled;
        let is_bare = *is_arithmetic && functions.iter().all(|one| one.bare_symbol().is_some());
        let symbol = |one: RuntimeFn| one.bare_symbol().filter(|_| is_bare).unwrap_or_else(|| one.symbol());
        let functions = functions.iter().map(|&one| link(one as usize, symbol(one)));
        let natives = if is_bare { Vec::new() } else { self.program.natives() };
        let natives = natives.iter().map(|native| link(native.id.into(), native.symbol()));
        let [initialize, call, run] = entry_symbols(PREFIX);
        let macros = [
            ("INITIALIZE", initialize),
            ("CALL", call),
            ("RUN", run),
            ("MAIN", if is_bare { "porf_bare_main" } else { "porf_main" }.into()),
            ("ENTRIES", self.program.entries.to_string()),
            ("COLLECT_ALWAYS", u8::from(self.collect_always).to_string()),
            ("TRAINING", u8::from(self.program.compiled.is_training).to_string()),
            ("FUNCTIONS(X)", functions.collect()),
            ("NATIVES(X)", natives.collect()),
        ];
        let system = self.program.uses_system().then(|| ("SYSTEM", system_symbol(PREFIX)));
        macros.into_iter().chain(system).map(|(name, value)| format!("#define {name} {value}\n")).collect::<String>()
            + "\n"
            + include_str!("c/main.c")
    }
}
