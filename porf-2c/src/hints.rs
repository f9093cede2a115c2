//! Reads what the producer of a module says about it in the `2c.hints` section.

use crate::Error;
use crate::module::{Intrinsic, Module, Source};

#[derive(Default)]
pub struct Hints {
    /// The module never traps.
    pub trusted: bool,
    /// The embedder owns the instance.
    pub hosted: bool,
    /// The linker supplies the values of immutable integer globals.
    pub linked_globals: bool,
    /// By memory index.
    pub address_space: Vec<bool>,
    /// By function index.
    pub functions: Vec<FunctionHints>,
    pub files: Vec<String>,
}

#[derive(Clone, Default)]
pub struct FunctionHints {
    pub slot: Option<u32>,
    pub cold: bool,
    pub inline: bool,
    pub noinline: bool,
    /// Ordered by instruction.
    pub lines: Vec<SourceLine>,
}

/// Where the code from an instruction onwards came from.
#[derive(Clone, Copy)]
pub struct SourceLine {
    pub instruction: usize,
    pub file: usize,
    pub line: u32,
}

impl Hints {
    pub fn read(sections: &[&[u8]], module: &Module) -> Result<Self, Error> {
        let mut hints = Hints {
            address_space: vec![false; module.memories.len()],
            functions: vec![FunctionHints::default(); module.functions.len()],
            ..Hints::default()
        };
        for section in sections {
            let text = str::from_utf8(section).map_err(|error| Error::Hints(error.to_string()))?;
            for line in text.lines() {
                hints.add(line, module).map_err(|why| Error::Hints(format!("{line:?}: {why}")))?;
            }
        }
        if hints.hosted && !hints.trusted {
            return Err(Error::Hints("`hosted` needs `trusted`, since a hosted module has no way to trap".to_owned()));
        }
        if !hints.hosted && hints.address_space.contains(&true) {
            return Err(Error::Hints("`address-space` needs `hosted`".to_owned()));
        }
        let asks_address = module.functions.iter().any(|function| {
            matches!(function.source, Source::Intrinsic(Intrinsic::MemoryAddress | Intrinsic::VolatileLoad))
        });
        if !hints.hosted && asks_address {
            return Err(Error::Hints("`memory_address` and `volatile_load` need `hosted`".to_owned()));
        }
        if !hints.hosted && hints.linked_globals {
            return Err(Error::Hints("`linked-globals` needs `hosted`".to_owned()));
        }
        for function in &mut hints.functions {
            function.lines.sort_by_key(|line| line.instruction);
        }
        Ok(hints)
    }

    fn add(&mut self, line: &str, module: &Module) -> Result<(), &'static str> {
        if let Some(path) = line.strip_prefix("file ") {
            self.files.push(path.to_owned());
            return Ok(());
        }
        match *line.split_ascii_whitespace().collect::<Vec<_>>() {
            [] => {}
            ["trusted"] => self.trusted = true,
            ["hosted"] => self.hosted = true,
            ["linked-globals"] => self.linked_globals = true,
            ["cold", function] => self.function(function)?.cold = true,
            ["inline", function] => self.function(function)?.inline = true,
            ["noinline", function] => self.function(function)?.noinline = true,
            ["slot", function, slot] => {
                self.function(function)?.slot = Some(number(slot)?);
                if !matches!(module.functions[number(function)? as usize].source, Source::Import(_)) {
                    return Err("only an imported function has a slot");
                }
            }
            ["address-space", memory] => {
                let memory = number(memory)? as usize;
                if !module.memories.get(memory).is_some_and(|ty| ty.memory64) {
                    return Err("no 64-bit memory has this index");
                }
                self.address_space[memory] = true;
            }
            ["line", function, instruction, file, line] => {
                let (instruction, file, line) = (number(instruction)? as usize, number(file)? as usize, number(line)?);
                if file >= self.files.len() {
                    return Err("no earlier `file` hint has this index");
                }
                if line == 0 {
                    return Err("lines count from 1");
                }
                self.function(function)?.lines.push(SourceLine { instruction, file, line });
            }
            _ => return Err("unknown hint"),
        }
        Ok(())
    }

    fn function(&mut self, index: &str) -> Result<&mut FunctionHints, &'static str> {
        self.functions.get_mut(number(index)? as usize).ok_or("no function has this index")
    }
}

fn number(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|&number| number <= i32::MAX as u32).ok_or("expected a number below 2^31")
}
