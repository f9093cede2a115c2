//! Gives a string to `regress`, which reads ASCII and UTF-16 but not Latin-1.
//!
//! Finding out that a long string is ASCII, or widening it, is done once for it and all its slices, so that a loop over
//! its tokens stays linear.

use alloc::rc::Rc;
use core::ops::Range;

use regress::{Match, Regex};

use super::state::State;
use crate::{JsString, Result, Tracer, View, Vm};

/// A shorter string is examined each time.
const MIN_REMEMBERED: usize = 128;

pub(super) enum Subject<'a> {
    Ascii(&'a str),
    Wide(&'a [u16]),
    Widened(Rc<[u16]>, Range<usize>),
}

/// A narrow string, and its wide copy unless it is ASCII.
struct Examined {
    string: JsString,
    widened: Option<Rc<[u16]>>,
}

/// The latest first.
#[derive(Default)]
pub(super) struct Recent([Option<Examined>; 4]);

impl Recent {
    pub fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().flatten().for_each(|examined| tracer.value(examined.string));
    }

    /// Moves the string that holds these code units to the front, and gives their offset in it.
    #[inline]
    fn recall(&mut self, vm: Vm, string: JsString) -> Option<usize> {
        let (index, offset) = self.0.iter().flatten().enumerate().find_map(|(index, known)| {
            let offset = string.data(vm).checked_sub(known.string.data(vm))? as usize;
            (offset + string.len(vm) <= known.string.len(vm)).then_some((index, offset))
        })?;
        self.bring_forward(index);
        Some(offset)
    }

    #[inline]
    fn bring_forward(&mut self, index: usize) {
        (0..index).rev().for_each(|index| self.0.swap(index, index + 1));
    }
}

fn widen(units: &[u8]) -> Option<Rc<[u16]>> {
    (!units.is_ascii()).then(|| units.iter().map(|&unit| u16::from(unit)).collect())
}

impl<'a> Subject<'a> {
    #[inline]
    pub fn new(vm: Vm, string: JsString) -> Result<Self> {
        let units = match vm.view(string)? {
            View::Wide(units) => return Ok(Self::Wide(units)),
            View::Narrow(units) => units,
        };
        let (widened, offset) =
            if units.len() < MIN_REMEMBERED { (widen(units), 0) } else { examine(vm, string, units)? };
        Ok(match widened {
            Some(widened) => Self::Widened(widened, offset..offset + units.len()),
            // SAFETY: `widen` has found these code units to be ASCII, which is UTF-8.
            None => Self::Ascii(unsafe { core::str::from_utf8_unchecked(units) }),
        })
    }

    #[inline]
    pub fn find(&self, regex: &Regex, start: usize, unicode: bool) -> Option<Match> {
        let units = match self {
            Self::Ascii(text) => return regex.find_from_ascii(text, start).next(),
            Self::Wide(units) => units,
            Self::Widened(units, range) => &units[range.clone()],
        };
        if unicode { regex.find_from_utf16(units, start).next() } else { regex.find_from_ucs2(units, start).next() }
    }
}

/// The wide copy that holds a string that is not ASCII, and its offset there.
fn examine(vm: Vm, string: JsString, units: &[u8]) -> Result<(Option<Rc<[u16]>>, usize)> {
    let state = State::get(vm)?;
    let offset = match state.get_mut(vm).recent.recall(vm, string) {
        Some(offset) => offset,
        None => {
            let kept =
                state.get(vm).recent.0.iter().flatten().flat_map(|known| &known.widened).map(|units| units.len());
            state.charge(vm, 2 * (kept.sum::<usize>() + if units.is_ascii() { 0 } else { units.len() }))?;
            let recent = &mut state.get_mut(vm).recent;
            recent.bring_forward(recent.0.len() - 1);
            recent.0[0] = Some(Examined { string, widened: widen(units) });
            0
        }
    };
    Ok((state.get(vm).recent.0[0].as_ref().and_then(|known| known.widened.clone()), offset))
}
