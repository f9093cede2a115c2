//! Puts what a profile has seen in the place of guesses.

use porf_abi::profile::seen;
use rustc_hash::FxHashMap;

use super::calls::Class;
use super::types::*;
use super::{Cell, Prediction};
use crate::ir::{BlockId, FunctionId, Op, Range, Value};
use crate::profile::{Kind, Outlines, Profile, Seen};

/// An integer that had no more bits than this in training is expected to fit an `i32` on other inputs too.
const SMALL_BITS: u8 = 24;
/// A function whose operations each ran at most this often in a call loses little when it hands over.
const SHORT_RUN: f64 = 32.0;

/// One function in the profile.
pub struct Observed {
    pub calls: f64,
    /// How many operations it has run.
    pub work: f64,
    /// Every instruction that is recorded, whether or not it has run.
    sites: FxHashMap<Value, Site>,
    is_short: bool,
}

#[derive(Default)]
pub struct Site {
    pub count: f64,
    /// The [`seen`] flags of its first operand.
    pub flags: u16,
    /// The profile's shapes that its first operand had.
    pub shapes: Vec<usize>,
    /// What was seen of each value.
    types: Vec<(Value, Type)>,
}

impl Prediction<'_> {
    pub(super) fn read_profile(&mut self, profile: &Profile, outlines: &Outlines) {
        self.store(Object::ANY_ARRAY, None, Type::UNKNOWN);
        for (id, record) in profile.functions.iter().filter_map(|(&id, record)| Some((outlines.function(id)?, record)))
        {
            let (function, mut sites) = (self.program.function(id), FxHashMap::default());
            for value in function.placed() {
                let Some((label, values)) = outlines.get(id).site(function, value) else { continue };
                let site = record.sites.get(&label).map_or_else(Site::default, |site| {
                    let shaped = |kind: &Kind| if let Kind::Shaped(shape) = *kind { Some(shape) } else { None };
                    let types = values.into_iter().zip(&site.fields).map(|(it, seen)| (it, self.seen(seen, outlines)));
                    let first = &site.fields[0];
                    let shapes: Vec<_> = first.kinds.iter().filter_map(shaped).collect();
                    let flags = first.flags | if shapes.len() < first.kinds.len() { seen::OBJECT } else { 0 };
                    Site { count: site.count, flags, shapes, types: types.collect() }
                });
                sites.insert(value, site);
            }
            let is_short = record.sites.values().all(|site| site.count <= SHORT_RUN * record.calls);
            self.observed.insert(id, Observed { calls: record.calls, work: record.work(), sites, is_short });
        }
    }

    fn seen(&mut self, seen: &Seen, outlines: &Outlines) -> Type {
        let bits = [
            (seen::UNDEFINED, UNDEFINED),
            (seen::NULL, NULL),
            (seen::BOOLEAN, BOOLEAN),
            (seen::NEGATIVE_ZERO, NEGATIVE_ZERO),
            (seen::FLOAT, FRACTION),
            (seen::STRING, STRING),
            (seen::OTHER, UNKNOWN),
        ];
        let bits = bits.iter().filter(|(flag, _)| seen.flags & flag != 0).fold(0, |all, (_, bits)| all | bits);
        let mut all = match seen.bits.map(|bits| (1i64 << bits) - 1) {
            Some(high) if high >= UNBOUNDED.high => Type::int(UNBOUNDED).with(bits | WIDE),
            Some(high) => Type::int(Range::new(if seen.has_negative { !high } else { 0 }, high)).with(bits),
            None if bits & NEGATIVE_ZERO != 0 => Type::int(Range::exactly(0)).with(bits),
            None => Type::of(bits),
        };
        let mut objects: Vec<_> = seen.kinds.iter().map(|kind| self.seen_object(kind, outlines)).collect();
        objects.extend((seen.flags & seen::ARRAY != 0).then_some(Object::ANY_ARRAY));
        objects.extend((seen.flags & (seen::OBJECT | seen::MANY) != 0).then_some(Object::Other));
        for object in objects {
            let one = self.sets.only(object);
            all = self.join(all, one);
        }
        all
    }

    fn seen_object(&mut self, kind: &Kind, outlines: &Outlines) -> Object {
        match *kind {
            Kind::TypedArray(kind) => Object::TypedArray(kind),
            Kind::Closure(id) => outlines.function(id).map_or(Object::Other, Object::Function),
            Kind::Intrinsic(intrinsic) => Object::Intrinsic(intrinsic),
            Kind::Method(owner, ref name) => match self.program.strings.find(&String::from_utf16_lossy(name)) {
                Some(key) if self.method(owner, key).objects != Objects::NONE => Object::Method(owner, key),
                _ => Object::Other,
            },
            Kind::Shaped(_) => Object::Other,
        }
    }

    pub fn observed(&self, function: FunctionId) -> Option<&Observed> {
        self.observed.get(&function)
    }

    /// What a profile says of an instruction that has run.
    pub fn site(&self, function: FunctionId, site: Value) -> Option<&Site> {
        self.observed(function)?.sites.get(&site).filter(|site| site.count > 0.0)
    }

    /// Whether a block has operations, none of which ran in training, and little is lost if it hands over.
    pub fn is_unvisited(&self, id: FunctionId, block: BlockId) -> bool {
        self.observed(id).is_some_and(|observed| {
            let first = self.program.function(id)[block].body.iter().find_map(|value| observed.sites.get(value));
            first.is_some_and(|site| site.count == 0.0)
                && (observed.is_short || self.facts(id).cfg.innermost_loop(block).is_none())
        })
    }

    fn seen_at(&self, function: FunctionId, site: Value, value: Value) -> Option<Type> {
        let found = self.site(function, site)?.types.iter().find(|(seen, _)| *seen == value);
        found.map(|&(_, seen)| seen).filter(|seen| !seen.is_none())
    }

    /// What to expect of a value at the instruction that uses or makes it, given the analysis's own guess.
    pub fn informed(&self, context: super::ContextId, site: Value, value: Value, guess: Type) -> Type {
        let super::Context { function, is_narrow, .. } = *self.context(context);
        let Some(seen) = self.seen_at(function, site, value) else { return guess };
        let op = &self.program.function(function)[value].op;
        match () {
            () if guess.has(UNKNOWN) || guess.is_none() => roomy(seen),
            () if is_narrow || op.is_constant() || site == value && op.is_input() => guess,
            // The operands say more about the range of a result than a few runs do.
            () if site == value && matches!(op, Op::Binary(_) | Op::Unary(_)) && guess.is(NUMBER) => {
                guess.with(seen.bits & (FRACTION | WIDE | NEGATIVE_ZERO))
            }
            () => self.corrected(guess, seen),
        }
    }

    /// What was seen, with whatever detail of the guess agrees with it.
    fn corrected(&self, guess: Type, seen: Type) -> Type {
        if guess.is(FRACTION) && seen.is(NUMBER) {
            return guess;
        }
        let agrees = |&object: &Object| match (object, self.objects(seen)) {
            (Object::Array(..), [Object::ANY_ARRAY]) => !self.is_raised(Cell::Irregular(object)),
            (Object::Literal(..) | Object::Instance(_) | Object::Prototype(_) | Object::Record(_), [Object::Other]) => {
                true
            }
            _ => false,
        };
        let keeps_objects = guess.objects != Objects::NONE && self.objects(guess).iter().all(agrees);
        // The bounds that were seen are rounded up to a power of two.
        let keeps_range = seen.has(INT) && guess.has(INT) && seen.range.within(guess.range);
        Type {
            objects: if keeps_objects { guess.objects } else { seen.objects },
            range: if keeps_range { guess.range.intersect(roomy(seen).range) } else { roomy(seen).range },
            bits: seen.bits,
        }
    }

    /// Whether unknown code is expected to call a function, and whether to use `new` on it.
    pub(super) fn observed_ways(&self, id: FunctionId) -> (bool, bool) {
        let function = self.program.function(id);
        let new_target = function.inputs().iter().find(|&&input| function[input].op == Op::NewTarget);
        let seen = new_target.and_then(|&input| self.seen_at(id, input, input));
        let can_construct = function.flags & porf_abi::layout::function_info::CONSTRUCTOR != 0;
        seen.filter(|_| can_construct)
            .map_or((true, false), |seen| (seen.has(UNDEFINED), seen.objects != Objects::NONE))
    }

    /// What an input of a function is taken to be, and whether that is something that sets this call apart.
    pub(super) fn informed_input(&self, id: FunctionId, input: Value, given: Type, by_host: bool) -> (Type, bool) {
        match self.seen_at(id, input, input).filter(|_| !given.is_none()) {
            None => (given, false),
            Some(seen) if given.has(UNKNOWN) => (roomy(seen), false),
            Some(seen) if self.class(given) == self.class(seen) => (self.corrected(given, seen), false),
            _ if by_host || matches!(self.class(given), Class::TypedArray(_) | Class::Function(_)) => (given, true),
            Some(seen) => (self.corrected(given, seen), false),
        }
    }
}

/// Leaves room for inputs that are larger than those of the training.
fn roomy(seen: Type) -> Type {
    match seen.range {
        _ if !seen.has(INT) => seen,
        range if range.magnitude() <= 1 << SMALL_BITS => Type { range: Range::INT32, ..seen },
        _ => Type { range: UNBOUNDED, ..seen },
    }
}
