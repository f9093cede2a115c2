//! Lays out the program's static data, and gives its addresses to the code that needs them.
//!
//! In order: the header, shapes, function infos, source text, lines, variables, inline caches, literals, strings. Strings come last
//! because only writing the code shows which are needed.

use porf_abi::layout::{cache, cell, function_info, shape, string};
use porf_abi::memory::{PROGRAM, program};
use porf_abi::value;
use rustc_hash::FxHashMap;

use super::literals::{Item, Literal};
use super::symbols::digest;
use super::traces::lines_of;
use crate::ir::{Constant, FunctionId, Home, KnownShape, Program, ShapeId, Shapes, StringId, VariableId};
use crate::source::Sources;

pub struct Data<'a> {
    program: &'a Program,
    /// The functions in the table, from index 1 on.
    pub table: Vec<FunctionId>,
    codes: Vec<u32>,
    /// Everything up to the variables.
    front: Vec<u8>,
    infos: u32,
    variables: Vec<u32>,
    pub next_cache: u32,
    pub next_probe: u32,
    /// Per function in the table, the lines that its traces count among.
    lines: Vec<Vec<u32>>,
    /// The addresses of the literals.
    pub literals: Vec<u32>,
    literals_start: u32,
    literal_words: Vec<u64>,
    strings_start: u32,
    strings: Vec<u8>,
    /// Per string, its address once something has asked for it.
    string_addresses: Vec<u32>,
    /// The records and tables of regular expressions, which follow the strings.
    pub matchers: Vec<u8>,
}

impl<'a> Data<'a> {
    pub fn new(
        program: &'a Program,
        shapes: &Shapes,
        sources: &Sources,
        table: Vec<FunctionId>,
        caches: u32,
        literal_bytes: u32,
    ) -> Self {
        let mut codes = vec![0; program.functions.len()];
        (1..).zip(&table).for_each(|(code, function)| codes[function.index()] = code);
        let infos = Self::shape(ShapeId(shapes.all.len() as u32));
        let mut front = vec![0; (infos + function_info::SIZE * table.len() as u32 - PROGRAM) as usize];
        let texts = append_sources(&mut front, program, sources, &table);
        front.resize(front.len().next_multiple_of(4), 0);
        let lines_start = PROGRAM + front.len() as u32;
        let lines: Vec<_> = table.iter().map(|&id| lines_of(program.function(id), sources)).collect();
        front.extend(lines.iter().flatten().flat_map(|line| line.to_le_bytes()));
        let variables_start = (PROGRAM + front.len() as u32).next_multiple_of(8);
        let mut end = variables_start;
        let variables = program.variables.iter().map(|variable| {
            let size = if variable.home == Home::Static { 8 } else { 0 };
            end += size;
            end - size
        });
        let variables = variables.collect();
        let literals_start = end + caches * cache::SIZE;
        let strings_start = literals_start + literal_bytes;
        let string_addresses = vec![0; program.strings.ids().count()];
        let mut data = Self {
            program,
            table,
            codes,
            front,
            infos,
            variables,
            next_cache: end,
            next_probe: 0,
            lines,
            literals: Vec::new(),
            literals_start,
            literal_words: Vec::new(),
            strings_start,
            strings: Vec::new(),
            string_addresses,
            matchers: Vec::new(),
        };
        for (field, address) in [
            (program::SHAPES, Self::shape(ShapeId(0))),
            (program::SHAPES_END, infos),
            (program::VARIABLES, variables_start),
            (program::VARIABLES_END, end),
            (program::CACHES, end),
            (program::STRINGS, strings_start),
        ] {
            data.write(field, address);
        }
        data.write_shapes(shapes);
        data.write_infos(shapes, sources, &texts, lines_start);
        data
    }

    fn write(&mut self, address: u32, value: u32) {
        self.front[(address - PROGRAM) as usize..][..4].copy_from_slice(&value.to_le_bytes());
    }

    fn write_shapes(&mut self, shapes: &Shapes) {
        for (id, record) in (0..).map(ShapeId).zip(&shapes.all) {
            let at = Self::shape(id);
            self.write(at + cell::KIND, cell::KIND_SHAPE.into());
            self.write(at + shape::CAPACITY, record.capacity);
            match record.parent {
                Some((parent, key)) => {
                    let key = self.string(key);
                    self.write(at + shape::PARENT, Self::shape(parent));
                    self.write(at + shape::KEY, key);
                }
                None => self.write(
                    at + shape::ORIGIN,
                    if record.constructor.is_some() { shape::INSTANCE } else { shape::LITERAL },
                ),
            }
        }
    }

    fn write_infos(&mut self, shapes: &Shapes, sources: &Sources, texts: &[(u32, u32)], mut lines: u32) {
        for (id, &(source, source_length)) in self.table.clone().into_iter().zip(texts) {
            let function = self.program.function(id);
            let file = sources
                .file_of(function.span)
                .and_then(|file| self.program.strings.find(sources.name(file)))
                .map_or(0, |name| self.string(name));
            for (field, value) in [
                (function_info::FILE, file),
                (function_info::LINES, lines),
                (function_info::CODE, self.code(id)),
                (function_info::NAME, self.string(function.name)),
                (function_info::LENGTH, function.length),
                (function_info::FLAGS, function.flags),
                (function_info::INSTANCE_SHAPE, shapes.instance_root(id).map_or(0, Self::shape)),
                (function_info::SOURCE, source),
                (function_info::SOURCE_LENGTH, source_length),
            ] {
                self.write(self.info(id) + field, value);
            }
            lines += 4 * self.lines[self.code(id) as usize - 1].len() as u32;
        }
    }

    pub fn shape(id: ShapeId) -> u32 {
        program::HEADER_END.next_multiple_of(shape::SIZE) + shape::SIZE * id.0
    }

    pub fn known_shape(known: KnownShape) -> u32 {
        match known {
            KnownShape::Array => shape::ARRAY,
            KnownShape::TypedArray(kind) => shape::typed_array(kind),
            KnownShape::Static(id) => Self::shape(id),
        }
    }

    /// A function's index in the table.
    pub fn code(&self, function: FunctionId) -> u32 {
        self.codes[function.index()]
    }

    pub fn info(&self, function: FunctionId) -> u32 {
        self.infos + function_info::SIZE * (self.code(function) - 1)
    }

    pub fn variable(&self, variable: VariableId) -> u32 {
        self.variables[variable.index()]
    }

    pub fn new_cache(&mut self) -> u32 {
        self.next_cache += cache::SIZE;
        assert!(self.next_cache <= self.literals_start, "more inline caches than were counted");
        self.next_cache - cache::SIZE
    }

    /// The position of a line among those of its function.
    pub fn line_index(&self, function: FunctionId, line: u32) -> u32 {
        self.lines[self.code(function) as usize - 1].partition_point(|&known| known <= line).saturating_sub(1) as u32
    }

    pub fn boxed(&mut self, constant: Constant) -> u64 {
        match constant {
            Constant::Undefined => value::boxed(value::UNDEFINED, 0),
            Constant::Null => value::boxed(value::NULL, 0),
            Constant::Hole => value::boxed(value::HOLE, 0),
            Constant::Boolean(truth) => value::boxed(value::BOOLEAN, truth.into()),
            Constant::Number(bits) => value::number(f64::from_bits(bits)),
            Constant::String(string) => value::boxed(value::STRING, self.string(string)),
        }
    }

    /// Adds a literal, and gives its address.
    pub fn literal(&mut self, literal: &Literal, shapes: &FxHashMap<Box<[StringId]>, ShapeId>) -> u32 {
        let address = self.literals_start + 8 * self.literal_words.len() as u32;
        self.literals.push(address);
        self.append_literal(literal, shapes);
        assert!(self.literals_start + 8 * self.literal_words.len() as u32 <= self.strings_start, "too many literals");
        address
    }

    fn append_literal(&mut self, literal: &Literal, shapes: &FxHashMap<Box<[StringId]>, ShapeId>) {
        let shape = literal.keys.as_ref().map_or(shape::ARRAY, |keys| Self::shape(shapes[keys]));
        let counts = (literal.defined.len() as u64) << 32 | literal.items.len() as u64;
        self.literal_words.extend([value::boxed(porf_abi::layout::literal::START, shape), counts]);
        let defined = literal.defined.iter().map(|(key, item)| (Some(*key), item));
        for (key, item) in literal.items.iter().map(|item| (None, item)).chain(defined) {
            let key = key.map(|key| self.boxed(key));
            self.literal_words.extend(key);
            match item {
                Item::Literal(inner) => self.append_literal(inner, shapes),
                Item::Constant(constant) => {
                    let word = self.boxed(*constant);
                    self.literal_words.push(word);
                }
            }
        }
    }

    pub fn string(&mut self, id: StringId) -> u32 {
        if self.string_addresses[id.index()] == 0 {
            let units = self.program.strings.units(id);
            self.string_addresses[id.index()] =
                porf_abi::atoms::address(units).unwrap_or_else(|| self.append_string(units));
        }
        self.string_addresses[id.index()]
    }

    fn append_string(&mut self, units: &[u16]) -> u32 {
        let address = self.strings_end();
        let wide = units.iter().any(|&unit| unit > 0xff);
        let flags = string::INTERNED | if wide { string::TWO_BYTE } else { 0 };
        let mut header = [0; string::INLINE as usize];
        for (field, value) in [
            (cell::KIND, u32::from(cell::KIND_STRING) | u32::from(flags) << (8 * cell::FLAGS)),
            (string::LENGTH, units.len() as u32),
            (string::DATA, address + string::INLINE),
        ] {
            header[field as usize..][..4].copy_from_slice(&value.to_le_bytes());
        }
        self.strings.extend(header);
        for unit in units {
            self.strings.extend_from_slice(&unit.to_le_bytes()[..1 + usize::from(wide)]);
        }
        self.strings.resize(self.strings.len().next_multiple_of(8), 0);
        address
    }

    pub fn strings_end(&self) -> u32 {
        self.strings_start + self.strings.len() as u32
    }

    /// The strings that the code and data mention.
    pub fn used_strings(&self) -> impl Iterator<Item = StringId> {
        self.program.strings.ids().filter(|id| self.string_addresses[id.index()] != 0)
    }

    /// A name for each thing in the data but the caches and literals, made from what it is and not from where it lies.
    pub fn symbols(&self, shapes: &Shapes, function_names: &[String]) -> impl Iterator<Item = (u32, String)> {
        let units = |string| self.program.strings.units(string);
        let strings =
            self.used_strings().map(move |id| (self.string_addresses[id.index()], format!("s{}", digest(units(id)))));
        let infos = self.table.iter().map(|&id| (self.info(id), format!("f{}", digest(&function_names[id.index()]))));
        let shapes = (0..).map(ShapeId).zip(&shapes.all).map(move |(id, shape)| {
            let keys: Vec<_> = shapes.properties(id).map(|(key, _)| units(key)).collect();
            (
                Self::shape(id),
                format!("h{}", digest((keys, shape.capacity, shape.constructor.map(|id| &function_names[id.index()])))),
            )
        });
        let mut namesakes: FxHashMap<StringId, u32> = FxHashMap::default();
        let statics =
            self.program.variables.iter().zip(&self.variables).filter(|(variable, _)| variable.home == Home::Static);
        let variables = statics.map(move |(variable, &address)| {
            let ordinal = namesakes.entry(variable.name).or_default();
            *ordinal += 1;
            (address, format!("v{}", digest((units(variable.name), *ordinal))))
        });
        strings.filter(|(address, _)| *address >= PROGRAM).chain(infos).chain(shapes).chain(variables)
    }

    /// The data segments with their addresses, and where the data ends.
    pub fn finish(mut self) -> ([(u32, Vec<u8>); 3], u32) {
        let end = self.strings_end() + self.matchers.len().next_multiple_of(8) as u32;
        self.write(program::CACHES_END, self.next_cache);
        self.write(program::STRINGS_END, self.strings_end());
        self.write(program::MATCHERS, if self.matchers.is_empty() { 0 } else { self.strings_end() });
        self.strings.append(&mut self.matchers);
        self.write(program::END, end);
        let literals = self.literal_words.iter().flat_map(|word| word.to_le_bytes()).collect();
        ([(PROGRAM, self.front), (self.literals_start, literals), (self.strings_start, self.strings)], end)
    }
}

/// Appends the functions' source text, that of nested ones only once, and gives each one's address and length.
fn append_sources(front: &mut Vec<u8>, program: &Program, sources: &Sources, table: &[FunctionId]) -> Vec<(u32, u32)> {
    let mut spans: Vec<_> =
        table.iter().enumerate().map(|(index, &id)| (index, id, program.function(id).span)).collect();
    spans.sort_by_key(|(_, _, span)| (span.start, std::cmp::Reverse(span.end)));
    let mut texts = vec![(0, 0); table.len()];
    let (mut outer, mut outer_address) = (crate::source::Span::default(), 0);
    for (index, _, span) in
        spans.into_iter().filter(|(_, id, span)| span.end > span.start && !program.entries.contains(id))
    {
        if span.end > outer.end {
            (outer, outer_address) = (span, PROGRAM + front.len() as u32);
            front.extend(sources.text(span).as_bytes());
        }
        texts[index] = (outer_address + span.start - outer.start, span.end - span.start);
    }
    texts
}
