//! Guesses the type of every value, by running the whole program on types until nothing changes.
//!
//! A function is analysed once per *context*: one kind of arguments. Nothing here need be right, because specialised
//! code checks each guess before it relies on it; a wrong one costs speed alone.

mod arithmetic;
mod builtins;
mod calls;
mod declared;
mod exports;
mod facts;
mod habits;
mod heap;
mod inline_wasm;
mod instances;
mod library;
mod observed;
mod transfer;
pub mod types;

use std::collections::{BTreeMap, VecDeque};

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use rustc_hash::FxHashMap;

pub use self::arithmetic::{as_binary, int_op};
pub use self::builtins::{Builtin, math_builtin, typed_array_kind};
use self::calls::Class;
pub use self::facts::Facts;
pub use self::heap::Cell;
pub use self::observed::Site;
pub use self::types::{Object, Type};
use self::types::{ObjectSets, Objects, UNKNOWN};
use crate::bindings::Bindings;
use crate::ir::{FunctionId, Op, Program, StringId, Value};
use crate::profile::{Outlines, Profile};

/// How many instructions are visited before the analysis gives up, and the program is left generic.
const MAX_STEPS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContextId(u32);

pub struct Context {
    pub function: FunctionId,
    pub constructs: bool,
    /// Per value of the function.
    pub types: Vec<Type>,
    /// Per block.
    pub reached: Vec<bool>,
    /// The context that each call leads to, per function that it may call or have a built-in call.
    pub callees: BTreeMap<(Value, FunctionId), ContextId>,
    /// Whether its arguments are just some of those that a profile has seen, whose types are then too wide for it.
    pub is_narrow: bool,
    key: Vec<Class>,
    queued: bool,
}

pub struct Prediction<'p> {
    pub program: &'p Program,
    pub bindings: &'p Bindings,
    /// The contexts of the entries.
    pub entries: Vec<ContextId>,
    /// The contexts in which the host calls functions, and those in which unknown code does.
    pub exported: Vec<ContextId>,
    pub escaped: Vec<ContextId>,
    pub has_bigints: bool,
    pub names: Names,
    facts: Vec<Option<Facts>>,
    habits: habits::Habits,
    observed: BTreeMap<FunctionId, observed::Observed>,
    contexts: Vec<Context>,
    contexts_of: FxHashMap<FunctionId, Vec<ContextId>>,
    sets: ObjectSets,
    /// What each part of the heap holds, and the contexts that have read it.
    cells: FxHashMap<Cell, (Type, Vec<ContextId>)>,
    keys_of: FxHashMap<Object, Vec<StringId>>,
    layouts: FxHashMap<FunctionId, instances::Layout>,
    builtins: FxHashMap<(Intrinsic, StringId), Option<Builtin>>,
    declared_arrays: Vec<crate::interface::Type>,
    queue: VecDeque<ContextId>,
    current: ContextId,
    /// Whether everything has been seen once, so that what has not been written by now never is.
    settled: bool,
    steps: usize,
}

/// The property names that mean something here, if the program has them.
pub struct Names {
    pub length: Option<StringId>,
    pub prototype: Option<StringId>,
}

impl<'p> Prediction<'p> {
    pub fn new(
        program: &'p Program,
        live: &[FunctionId],
        bindings: &'p Bindings,
        profile: Option<(&Profile, &Outlines)>,
    ) -> Option<Self> {
        let live: Vec<_> = live.iter().chain(program.loops.values()).copied().collect();
        let mut facts: Vec<Option<Facts>> = program.functions.iter().map(|_| None).collect();
        live.iter().for_each(|&id| facts[id.index()] = Some(Facts::new(program.function(id))));
        let mut instructions = live.iter().flat_map(|&id| &program.function(id).instructions);
        let has_bigints =
            ["BigInt", "BigInt64Array", "BigUint64Array"].iter().any(|name| program.strings.find(name).is_some())
                || instructions.any(|instruction| instruction.op == Op::Runtime(RuntimeFn::NewBigInt));
        let graphs = live.iter().filter_map(|&id| Some((id, &facts[id.index()].as_ref()?.cfg)));
        let habits = habits::Habits::new(program, graphs, has_bigints);
        let mut prediction = Self {
            habits,
            observed: BTreeMap::new(),
            program,
            bindings,
            entries: Vec::new(),
            exported: Vec::new(),
            escaped: Vec::new(),
            has_bigints,
            names: Names { length: program.strings.find("length"), prototype: program.strings.find("prototype") },
            facts,
            contexts: Vec::new(),
            contexts_of: FxHashMap::default(),
            sets: ObjectSets::new(),
            cells: FxHashMap::default(),
            keys_of: FxHashMap::default(),
            layouts: FxHashMap::default(),
            builtins: FxHashMap::default(),
            declared_arrays: Vec::new(),
            queue: VecDeque::new(),
            current: ContextId(0),
            settled: false,
            steps: 0,
        };
        if let Some((profile, outlines)) = profile {
            prediction.read_profile(profile, outlines);
        }
        prediction.solve().map(|()| prediction)
    }

    fn solve(&mut self) -> Option<()> {
        for &entry in &self.program.entries {
            let context = self.enter(entry, &calls::Arguments::plain(&[]), false);
            self.entries.push(context);
        }
        self.drain()?;
        for with_objects in [false, true] {
            self.enter_exports(with_objects);
            self.drain()?;
        }
        for function in self.observed.keys().copied().collect::<Vec<_>>() {
            if !self.program.entries.contains(&function) {
                self.enter_from_unknown(function);
            }
        }
        self.drain()?;
        self.settled = true;
        (0..self.contexts.len() as u32).for_each(|id| self.enqueue(ContextId(id)));
        self.drain()
    }

    fn drain(&mut self) -> Option<()> {
        while let Some(id) = self.queue.pop_front() {
            self.contexts[id.0 as usize].queued = false;
            self.current = id;
            self.analyse();
            if self.steps > MAX_STEPS {
                return None;
            }
        }
        Some(())
    }

    fn enqueue(&mut self, id: ContextId) {
        if !std::mem::replace(&mut self.contexts[id.0 as usize].queued, true) {
            self.queue.push_back(id);
        }
    }

    pub fn context(&self, id: ContextId) -> &Context {
        &self.contexts[id.0 as usize]
    }

    pub fn facts(&self, function: FunctionId) -> &Facts {
        self.facts[function.index()].as_ref().expect("only live functions have closures")
    }

    /// The operations that a profile has counted in the program's functions.
    pub fn observed_work(&self) -> f64 {
        self.observed.values().map(|observed| observed.work).sum()
    }

    pub fn contexts(&self) -> impl Iterator<Item = ContextId> + use<> {
        (0..self.contexts.len() as u32).map(ContextId)
    }

    /// Whether the function has any context.
    pub fn is_called(&self, function: FunctionId) -> bool {
        self.contexts_of.contains_key(&function)
    }

    pub fn objects(&self, of: Type) -> &[Object] {
        self.sets.get(of.objects)
    }

    /// The one function that a type stands for, if it does.
    pub fn only_function(&self, of: Type) -> Option<FunctionId> {
        match self.objects(of) {
            [Object::Function(function)] if of.is_object() => Some(*function),
            _ => None,
        }
    }

    /// Whether the functions that a call leads to are called by a built-in, and so over and over.
    pub fn calls_back(&self, id: ContextId, site: Value) -> bool {
        let (context, function) = (self.context(id), self.program.function(self.context(id).function));
        self.objects(context.type_of(function, function[site].operands[0]))
            .iter()
            .any(|callee| matches!(callee, Object::Method(..)))
    }

    /// What a cell holds in the end.
    pub fn peek(&self, cell: Cell) -> Type {
        self.cells.get(&cell).map_or(Type::NONE, |entry| entry.0)
    }

    pub fn builtin(&self, owner: Intrinsic, key: StringId) -> Option<Builtin> {
        self.builtins.get(&(owner, key)).copied().flatten()
    }

    fn join(&mut self, a: Type, b: Type) -> Type {
        let objects = self.sets.union(a.objects, b.objects);
        let lost = objects == Objects::MANY;
        if lost {
            self.escape(a);
            self.escape(b);
        }
        Type { bits: a.bits | b.bits | if lost { UNKNOWN } else { 0 }, range: a.range.union(b.range), objects }
    }

    /// A join whose range grows in few steps.
    fn widen(&mut self, old: Type, new: Type) -> Type {
        Type {
            range: old.range.widen(new.range).intersect(types::UNBOUNDED.union(old.range).union(new.range)),
            ..self.join(old, new)
        }
    }
}
