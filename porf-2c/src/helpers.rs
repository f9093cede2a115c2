//! The C that generated code relies on, cut into definitions so that a unit carries only those that it uses.
//!
//! In the files under `c/`, a definition is an unindented line with the indented or `}` lines after it, or a whole
//! `#if` group. It is named by its first identifier that means nothing yet, and needs every definition that it mentions.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::names::{c_words, is_identifier_byte};

pub struct Helpers {
    c_words: HashSet<&'static str>,
    /// In source order, so each comes after those that it needs.
    definitions: Vec<&'static str>,
    by_name: HashMap<&'static str, usize>,
}

impl Helpers {
    pub fn new(memcpy: bool) -> Self {
        let mut helpers = Helpers { c_words: c_words(), definitions: Vec::new(), by_name: HashMap::new() };
        helpers.add_file(include_str!("c/compiler.h"));
        helpers.add_file(include_str!("c/numeric.h"));
        helpers.add_file(include_str!("c/simd.h"));
        helpers.add_file(if memcpy { include_str!("c/access_memcpy.h") } else { include_str!("c/access_cast.h") });
        helpers.add_file(include_str!("c/traps.h"));
        helpers.add_file(include_str!("c/state.h"));
        helpers
    }

    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn is_c_word(&self, name: &str) -> bool {
        name.ends_with("_t") || self.c_words.contains(name)
    }

    /// Appends the named definitions and all that they need.
    pub fn write(&self, names: &BTreeSet<&'static str>, out: &mut String) {
        let mut wanted = vec![false; self.definitions.len()];
        for name in names {
            wanted[*self.by_name.get(name).unwrap_or_else(|| panic!("no helper is named {name}"))] = true;
        }
        for (index, definition) in self.definitions.iter().enumerate().rev() {
            if wanted[index] {
                for needed in identifiers(definition).filter_map(|name| self.by_name.get(name)) {
                    // A later definition's name can only be a coincidence, such as a parameter.
                    wanted[*needed.min(&index)] = true;
                }
            }
        }
        out.extend(
            self.definitions.iter().zip(wanted).filter_map(|(definition, wanted)| wanted.then_some(*definition)),
        );
    }

    fn add_file(&mut self, file: &'static str) {
        let (mut start, mut end, mut open_groups) = (0, 0, 0);
        for line in file.split_inclusive('\n') {
            if open_groups == 0 && !line.starts_with([' ', '}']) {
                self.add(&file[start..end]);
                start = end;
            }
            open_groups += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
            end += line.len();
        }
        self.add(&file[start..]);
    }

    fn add(&mut self, definition: &'static str) {
        let code = definition
            .lines()
            .filter(|line| !line.starts_with("//") && (!line.starts_with('#') || line.starts_with("#define")));
        let is_new = |name: &&str| {
            !["_", "PORF_", "wasm_"].iter().any(|start| name.starts_with(start))
                && !self.is_c_word(name)
                && !self.defines(name)
        };
        if let Some(name) = code.flat_map(identifiers).find(is_new) {
            self.by_name.insert(name, self.definitions.len());
            self.definitions.push(definition);
        }
    }
}

fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !is_identifier_byte(c as u8)).filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}
