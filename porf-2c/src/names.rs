//! Turns names from the module, which are arbitrary text, into C identifiers that clash with nothing.

use std::collections::{HashMap, HashSet};

use crate::Error;
use crate::helpers::Helpers;
use crate::module::{Module, Source};

/// What follows `{prefix}_` in symbols and types of our own.
const OWN_SYMBOLS: &[&str] = &["initialize", "table", "instance", "imports", "instantiate", "release"];

/// Follows `{prefix}_` in the symbol of a function that several units share.
const SHARED: &str = "fn_";

/// Follows `{prefix}_` in the symbol of a linked global.
const LINKED: &str = "g_";

/// Longer names are cut, because a name is repeated at every use.
const LONGEST_NAME: usize = 64;

/// The C symbol of the export `name`. Different names give different symbols.
///
/// It is `{prefix}_{name}`, except that a byte which cannot be in an identifier becomes `0x` and two hex digits. So
/// does the first byte of a literal `0x`, and of a name that 2c uses itself, such as `initialize`.
pub fn export_symbol(prefix: &str, name: &str) -> String {
    let taken = OWN_SYMBOLS.contains(&name) || name.starts_with(SHARED) || name.starts_with(LINKED);
    let mut symbol = format!("{prefix}_");
    for (at, byte) in name.bytes().enumerate() {
        if !is_identifier_byte(byte) || name.as_bytes()[at..].starts_with(b"0x") || (at == 0 && taken) {
            symbol += &format!("0x{byte:02x}");
        } else {
            symbol.push(byte.into());
        }
    }
    symbol
}

pub fn check_prefix(prefix: &str, module: &Module, helpers: &Helpers) -> Result<(), Error> {
    let refuse = |why: &str| Err(Error::Prefix(format!("the prefix {prefix:?} {why}")));
    if !prefix.starts_with(|c: char| c.is_ascii_alphabetic()) || !prefix.bytes().all(is_identifier_byte) {
        return refuse("must be an ASCII letter followed by letters, digits or `_`");
    }
    if prefix == "wasm" {
        return refuse("is taken by the types that all modules share");
    }
    let mut symbols = module.exports.iter().map(|export| export_symbol(prefix, export.name));
    match symbols.find(|symbol| helpers.defines(symbol)) {
        Some(symbol) => refuse(&format!("gives an export the name of a helper, `{symbol}`; choose another")),
        None => Ok(()),
    }
}

pub fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The identifiers given out in one C scope, each with the last suffix tried for a namesake.
#[derive(Default)]
pub struct Scope(HashMap<String, u32>);

pub struct Names<'a> {
    prefix: String,
    helpers: &'a Helpers,
    file_scope: Scope,
    functions: Vec<String>,
    globals: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &Module, prefix: &str, helpers: &'a Helpers) -> Self {
        let mut names = Names {
            prefix: format!("{prefix}_"),
            helpers,
            file_scope: Scope::default(),
            functions: vec![],
            globals: vec![],
        };
        let exported = module.exports.iter().filter(|export| export.kind == wasmparser::ExternalKind::Func);
        let exported: HashMap<_, _> = exported.rev().map(|export| (export.index, export.name)).collect();
        let mut scope = Scope::default();
        for (function, index) in module.functions.iter().zip(0..) {
            let imported = if let Source::Import(name) = &function.source { Some(name) } else { None };
            let name = match module.function_names.get(&index).or(imported).or(exported.get(&index)) {
                Some(name) => names.declare(name, &mut scope),
                None => format!("fn{index}"),
            };
            names.functions.push(name);
        }
        let mut linked = Scope::default();
        for index in 0..module.globals.len() as u32 {
            let name = names.declare(module.global_names.get(&index).unwrap_or(&"global"), &mut linked);
            names.globals.push(format!("{prefix}_{LINKED}{name}"));
        }
        names.file_scope = scope;
        names
    }

    pub fn function(&self, index: u32) -> &str {
        &self.functions[index as usize]
    }

    pub fn linked_global(&self, index: u32) -> &str {
        &self.globals[index as usize]
    }

    /// The name of a function that is linked across units.
    pub fn shared_function(&self, index: u32) -> String {
        format!("{}{SHARED}{}", self.prefix, self.function(index))
    }

    /// The name under which a hosted module calls an import.
    pub fn import_macro(&self, index: u32) -> String {
        format!("_host_{}", self.function(index))
    }

    /// An identifier like `name` that is new in `scope` and hides nothing outside it.
    pub fn declare(&self, name: &str, scope: &mut Scope) -> String {
        let mut base = self.identifier(name);
        // Not a number, which would depend on how many functions share the name.
        if self.file_scope.0.contains_key(&base) {
            base.push('_');
        }
        let mut suffix = scope.0.get(&base).copied().unwrap_or(1);
        let mut candidate = base.clone();
        while scope.0.contains_key(&candidate)
            || self.file_scope.0.contains_key(&candidate)
            || self.helpers.defines(&candidate)
        {
            suffix += 1;
            candidate = format!("{base}_{suffix}");
        }
        if let Some(last) = scope.0.get_mut(&base) {
            *last = suffix;
        }
        scope.0.insert(candidate.clone(), 1);
        candidate
    }

    fn identifier(&self, name: &str) -> String {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut identifier = words.collect::<Vec<_>>().join("_");
        identifier.truncate(LONGEST_NAME);
        if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
            identifier.insert(0, 'x');
        }
        // A suffix must not complete the prefix either.
        while [self.prefix.as_str(), "wasm_"].iter().any(|ours| format!("{identifier}_").starts_with(ours)) {
            identifier.insert(0, 'x');
        }
        let like_a_macro = identifier.len() > 2 && !identifier.bytes().any(|byte| byte.is_ascii_lowercase());
        if like_a_macro || is_generated(&identifier) || self.helpers.is_c_word(&identifier) {
            identifier.push('_');
        }
        identifier
    }
}

/// What a local or parameter with no name is called. `v128` is a type.
pub fn unnamed(index: usize) -> String {
    if index == 128 { "_v128".into() } else { format!("v{index}") }
}

/// Whether we might give this name to something that has none.
fn is_generated(identifier: &str) -> bool {
    let stem = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < identifier.len() && ["fn", "v", "t", "data"].contains(&stem)
}

/// Words that C, its compilers or its library give a meaning to.
pub fn c_words() -> HashSet<&'static str> {
    let lines = include_str!("c/reserved.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_ascii_whitespace).collect()
}
