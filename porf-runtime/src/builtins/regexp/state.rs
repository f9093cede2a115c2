//! What an instance keeps about regular expressions: compiled patterns, shapes, and the last match.

use alloc::vec::Vec;

use super::pattern::Pattern;
use crate::object::Shape;
use crate::regex::{Captures, Flags};
use crate::table::{AddressTable, mix};
use crate::{Gc, JsString, Payload, Result, Root, Tracer, Values, Vm};

/// Patterns that are made at run time are forgotten when their sources add up to more code units than this.
const MAX_CACHED: usize = 1 << 16;
/// What a pattern counts for besides its source.
const OVERHEAD: usize = 64;

pub(super) struct State {
    table: AddressTable,
    /// What is in the table, and whether it is a literal.
    patterns: Vec<(Gc<Pattern>, bool)>,
    cached: usize,
    /// Recent literals, by the addresses of their source and flags, which are static.
    literals: [(u64, Option<Gc<Pattern>>); 32],
    /// Those of a new regular expression, and of what `exec` gives.
    pub regexp_shape: Option<Shape>,
    pub result_shape: Option<Shape>,
    /// The last successful match, and `RegExp.input`.
    pub subject: JsString,
    pub groups: usize,
    pub room: Vec<[u32; 2]>,
    pub input: JsString,
}

impl Payload for State {
    fn trace(&self, tracer: &mut Tracer) {
        self.patterns.iter().for_each(|&(pattern, _)| tracer.value(pattern));
        self.literals.iter().filter_map(|literal| literal.1).for_each(|pattern| tracer.value(pattern));
        [self.regexp_shape, self.result_shape].into_iter().flatten().for_each(|shape| tracer.cell(shape.address()));
        tracer.values(&[self.subject.into(), self.input.into()]);
    }
}

fn hash(source: JsString, flags: Flags) -> u32 {
    mix(u64::from(source.address()) << 8 | u64::from(flags.0))
}

impl State {
    #[inline]
    pub fn get(vm: Vm) -> Result<Gc<Self>> {
        vm.root(Root::RegExps).map_or_else(|| Self::create(vm), |state| Ok(Gc::from_value(state)))
    }

    #[cold]
    fn create(vm: Vm) -> Result<Gc<Self>> {
        let state = Self {
            table: AddressTable::default(),
            patterns: Vec::new(),
            cached: 0,
            literals: [(0, None); _],
            regexp_shape: None,
            result_shape: None,
            subject: JsString::EMPTY,
            groups: 0,
            room: Vec::new(),
            input: JsString::EMPTY,
        };
        Gc::new(vm, state).inspect(|&state| vm.set_root(Root::RegExps, state))
    }

    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures(&self.room[..self.groups])
    }

    #[cold]
    pub fn make_room(&mut self, vm: Vm, groups: usize) -> Result<()> {
        if !crate::grow(&mut self.room, groups) {
            return Err(vm.out_of_memory());
        }
        self.room.resize(groups, [0; 2]);
        Ok(())
    }

    #[inline]
    pub fn literal(vm: Vm, source: JsString, letters: JsString) -> Result<Gc<Pattern>> {
        let (state, key) = (Self::get(vm)?, u64::from(source.address()) << 32 | u64::from(letters.address()));
        let slot = mix(key) as usize % state.get(vm).literals.len();
        match state.get(vm).literals[slot] {
            (known, Some(pattern)) if known == key => Ok(pattern),
            _ => Self::pattern(vm, source, super::to_flags(vm, letters)?, true)
                .inspect(|&pattern| state.get_mut(vm).literals[slot] = (key, Some(pattern))),
        }
    }

    /// Throws a SyntaxError if the source is not valid. That of a literal is known to be.
    pub fn pattern(vm: Vm, source: JsString, flags: Flags, literal: bool) -> Result<Gc<Pattern>> {
        let (state, source) = (Self::get(vm)?, vm.intern(source)?);
        let at = |address| Gc::<Pattern>::from_value(Values::at(address).value());
        let is_wanted = |address| (at(address).get(vm).source, at(address).get(vm).flags) == (source, flags);
        if let Some(address) = state.get(vm).table.find(hash(source, flags), is_wanted) {
            return Ok(at(address));
        }
        let pattern = Pattern::create(vm, source, flags, literal)?;
        let state = state.get_mut(vm);
        if state.cached > MAX_CACHED {
            state.forget(vm);
        }
        if !(state.table.reserve(1) && crate::grow(&mut state.patterns, 1)) {
            return Ok(pattern);
        }
        state.cached += if literal { 0 } else { source.len(vm) + OVERHEAD };
        state.table.insert(hash(source, flags), pattern.address());
        state.patterns.push((pattern, literal));
        Ok(pattern)
    }

    fn forget(&mut self, vm: Vm) {
        self.cached = 0;
        self.patterns.retain(|&(pattern, literal)| {
            if !literal {
                self.table.remove(hash(pattern.get(vm).source, pattern.get(vm).flags), pattern.address());
            }
            literal
        });
    }
}
