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

/// A narrow string, and its wide copy once that has been needed.
struct Examined {
    string: JsString,
    is_ascii: bool,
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

    fn widened_size(&self) -> usize {
        self.0.iter().flatten().flat_map(|known| &known.widened).map(|units| size_of_val(&**units)).sum()
    }

    #[inline]
    fn bring_forward(&mut self, index: usize) {
        (0..index).rev().for_each(|index| self.0.swap(index, index + 1));
    }
}

fn widen(units: View) -> Rc<[u16]> {
    units.units().collect()
}

impl<'a> Subject<'a> {
    /// `wide` asks for UTF-16 even if the string is ASCII.
    #[inline]
    pub fn new(vm: Vm, string: JsString, wide: bool) -> Result<Self> {
        let units = match vm.view(string)? {
            View::Wide(units) => return Ok(Self::Wide(units)),
            View::Narrow(units) => units,
        };
        let widened = if units.len() < MIN_REMEMBERED {
            (wide || !units.is_ascii()).then(|| (widen(View::Narrow(units)), 0))
        } else {
            examine(vm, string, units, wide)?
        };
        Ok(match widened {
            Some((widened, offset)) => Self::Widened(widened, offset..offset + units.len()),
            // SAFETY: all but ASCII has been widened, and ASCII is UTF-8.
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

/// A wide copy that holds the string, and its offset there, unless it can be read as ASCII.
fn examine(vm: Vm, string: JsString, units: &[u8], wide: bool) -> Result<Option<(Rc<[u16]>, usize)>> {
    let state = State::get(vm)?;
    let recent = &mut state.get_mut(vm).recent;
    let offset = recent.recall(vm, string).unwrap_or_else(|| {
        recent.bring_forward(recent.0.len() - 1);
        recent.0[0] = Some(Examined { string, is_ascii: units.is_ascii(), widened: None });
        0
    });
    let Some(known) = recent.0[0].as_ref().filter(|known| wide || !known.is_ascii) else { return Ok(None) };
    let whole = known.string.flat_view(vm);
    if known.widened.is_none() {
        state.charge(vm, recent.widened_size() + 2 * whole.len())?;
    }
    let known = state.get_mut(vm).recent.0[0].as_mut();
    Ok(known.map(|known| (known.widened.get_or_insert_with(|| widen(whole)).clone(), offset)))
}
