//! Regular expressions as Wasm functions; see [`porf_abi::matcher`].

mod classes;
mod function;
mod plan;
mod segment;

use porf_abi::matcher;
use porf_regex::{Program, Syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use self::classes::Tables;
use super::data::Data;
use super::module::Definition;
use super::symbols::digest;
use crate::ir;
use crate::patterns::{Pattern, Patterns};

/// The bytes of a code unit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Narrow = 1,
    Wide = 2,
}

struct Record {
    pattern: Pattern,
    program: Program,
    tables: Tables,
    /// For each width, the position of its function among all.
    functions: [Option<u32>; 2],
}

#[derive(Default)]
pub struct Matchers {
    records: Vec<Record>,
    pub functions: Vec<Option<Definition>>,
}

impl Matchers {
    /// Compiles as many as the budget allows, in order; first for narrow subjects, which are far more common.
    pub fn new(whole: &ir::Program) -> Self {
        let Patterns { list, budgets } = &whole.patterns;
        let (mut records, mut functions, mut spent, mut seen) = (Vec::new(), Vec::new(), 0, FxHashSet::default());
        let mut add = |record: &mut Record, width: Width| {
            let total =
                Some(spent + record.program.code.len()).filter(|&total| total <= budgets[width as usize - 1])?;
            let code = function::write(&record.program, width, &mut record.tables, whole.is_interruptible)?;
            let identity = digest((whole.strings.units(record.pattern.source), record.pattern.flags));
            record.functions[width as usize - 1] = Some(functions.len() as u32);
            functions.push(Some(Definition { name: format!("match{}_{identity}", 8 * width as u32), code }));
            spent = total;
            Some(())
        };
        for &pattern in list.iter().filter(|&&pattern| seen.insert(pattern)) {
            let source = whole.strings.units(pattern.source);
            let checked = Syntax::new(source, pattern.flags).check().ok();
            if let Some(program) = checked.and_then(|()| Program::new(source, pattern.flags)) {
                let mut record = Record { pattern, program, tables: Tables::default(), functions: [None; 2] };
                records.extend(add(&mut record, Width::Narrow).map(|()| record));
            }
        }
        records.iter_mut().for_each(|record| _ = add(record, Width::Wide));
        Self { records, functions }
    }

    /// Writes the list. The functions are in the table from `first_code` on. It must be the last to ask for strings.
    pub fn lay_out(&self, data: &mut Data, first_code: u32) {
        if self.records.is_empty() {
            return;
        }
        let sources: Vec<_> = self.records.iter().map(|record| data.string(record.pattern.source)).collect();
        let mut bytes = vec![0; self.records.len() * matcher::SIZE as usize + 4];
        let mut shared = FxHashMap::default();
        for (index, (record, source)) in self.records.iter().zip(sources).enumerate() {
            let tables = *shared.entry(record.tables.bytes()).or_insert_with_key(|tables| {
                bytes.extend(tables);
                data.strings_end() + (bytes.len() - tables.len()) as u32
            });
            let [narrow, wide] = record.functions.map(|function| function.map_or(0, |index| first_code + index));
            let first = (matcher::FIRST..).step_by(4).zip(record.program.next[0].narrow_words());
            for (field, value) in first.chain([
                (matcher::SOURCE, source),
                (matcher::FLAGS, record.pattern.flags.0.into()),
                (matcher::GROUPS, record.program.group_count),
                (matcher::TABLES, tables),
                (matcher::NARROW, narrow),
                (matcher::WIDE, wide),
                (matcher::NAMES, record.program.names.len() as u32),
                (matcher::ANCHORED, record.program.anchored.into()),
            ]) {
                bytes[index * matcher::SIZE as usize + field as usize..][..4].copy_from_slice(&value.to_le_bytes());
            }
        }
        data.matchers = bytes;
    }
}
