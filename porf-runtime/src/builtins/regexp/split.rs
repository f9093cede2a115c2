//! `RegExp.prototype[Symbol.split]`.

use core::ops::Range;

use super::exec::{execute, find};
use super::{RegExp, read_flags, this_object};
use crate::builtins::string::split::to_limit;
use crate::regex::{Flags, advance};
use crate::{Call, DenseArray, Intrinsic, JsString, Object, Result, Value, Vm, atom};

pub fn split(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    let (splitter, flags) = match RegExp::pristine_with_species(vm, object).filter(|_| !call.arg(1).is_object()) {
        Some(regexp) => (Splitter::Pristine(regexp), regexp.flags(vm)),
        None => {
            let species = vm.species_constructor(object, Intrinsic::RegExp)?;
            let (letters, flags) = read_flags(vm, object)?;
            let letters =
                if flags.has(Flags::STICKY) { letters } else { vm.concat(letters, JsString::character(b'y'))? };
            (Splitter::Sticky(vm.construct(species, &[object.into(), letters.into()])?), flags)
        }
    };
    let pieces = Pieces { array: vm.new_array(0)?, limit: to_limit(vm, call.arg(1))?, subject };
    let (units, mut start, mut next) = (vm.view(subject)?, 0, 0);
    if pieces.is_full(vm) || (units.is_empty() && splitter.matches_empty(vm)?) {
        return Ok(pieces.array.into());
    }
    while next < units.len() && !pieces.is_full(vm) {
        match splitter.cut(vm, &pieces, start, next)? {
            Cut::Made(end) => (start, next) = (end, end),
            Cut::NotHere => next = advance(flags, units, next as u64) as usize,
            Cut::NoMore => break,
        }
    }
    pieces.add(vm, &|| pieces.text(vm, start..units.len()))?;
    Ok(pieces.array.into())
}

struct Pieces {
    array: DenseArray,
    limit: usize,
    subject: JsString,
}

impl Pieces {
    fn is_full(&self, vm: Vm) -> bool {
        self.array.len(vm) == self.limit
    }

    fn text(&self, vm: Vm, range: Range<usize>) -> Result {
        Ok(vm.substring(self.subject, range.start.min(range.end), range.end)?.into())
    }

    /// Works out the piece only if there is room for it.
    fn add(&self, vm: Vm, piece: &dyn Fn() -> Result<Value>) -> Result<()> {
        if self.is_full(vm) { Ok(()) } else { self.array.push(vm, piece()?) }
    }
}

#[derive(Clone, Copy)]
enum Splitter {
    /// It is searched with, and its `lastIndex` is left alone.
    Pristine(RegExp),
    /// The copy that the protocol tries at each position.
    Sticky(Object),
}

enum Cut {
    /// The separator ends here.
    Made(usize),
    NotHere,
    NoMore,
}

impl Splitter {
    fn matches_empty(self, vm: Vm) -> Result<bool> {
        Ok(match self {
            Self::Pristine(regexp) => find(vm, regexp.pattern(vm), JsString::EMPTY, 0, true)?.is_some(),
            Self::Sticky(object) => execute(vm, object, JsString::EMPTY)?.is_some(),
        })
    }

    /// Looks for a separator at `next`, and adds the piece from `start` up to it, and its groups.
    fn cut(self, vm: Vm, pieces: &Pieces, start: usize, next: usize) -> Result<Cut> {
        let (subject, length) = (pieces.subject, pieces.subject.len(vm));
        match self {
            Self::Pristine(regexp) => {
                let found = find(vm, regexp.pattern(vm), subject, next as u64, false)?;
                let Some(captures) = found.filter(|found| found.whole().start < length) else { return Ok(Cut::NoMore) };
                if captures.whole().end == start {
                    return Ok(Cut::NotHere);
                }
                pieces.add(vm, &|| pieces.text(vm, start..captures.whole().start))?;
                (1..captures.0.len()).try_for_each(|group| pieces.add(vm, &|| captures.text(vm, subject, group)))?;
                Ok(Cut::Made(captures.whole().end))
            }
            Self::Sticky(object) => {
                vm.set(object, atom::lastIndex, next)?;
                let Some(result) = execute(vm, object, subject)? else { return Ok(Cut::NotHere) };
                let end = vm.to_length(vm.get(object, atom::lastIndex)?)?.min(length as u64) as usize;
                if end == start {
                    return Ok(Cut::NotHere);
                }
                pieces.add(vm, &|| pieces.text(vm, start..next))?;
                let count = if pieces.is_full(vm) { 0 } else { vm.length_of(result)? };
                for group in (1..count).take_while(|_| !pieces.is_full(vm)) {
                    pieces.add(vm, &|| vm.get_index(result, group))?;
                }
                Ok(Cut::Made(end))
            }
        }
    }
}
