//! Finds and calls the matchers that were compiled with the program; see [`porf_abi::matcher`].

use porf_abi::layout::function;
use porf_abi::{matcher, memory};

use super::{Flags, UNSET};
use crate::{JsString, Vm};

/// The address of a record.
#[derive(Clone, Copy)]
pub struct Native(u32);

impl Native {
    /// The source is interned.
    pub fn of(vm: Vm, source: JsString, flags: Flags) -> Option<Self> {
        let first = Some(vm.load::<u32>(memory::program::MATCHERS)).filter(|&first| first != 0)?;
        let all = (0..).map(|index| Self(first + index * matcher::SIZE));
        let identity = |native: &Self| [matcher::SOURCE, matcher::FLAGS].map(|field| native.field(vm, field));
        let wanted = [source.address(), flags.of_pattern().0.into()];
        all.take_while(|native| native.field(vm, matcher::SOURCE) != 0).find(|native| identity(native) == wanted)
    }

    #[inline(always)]
    fn field(self, vm: Vm, field: u32) -> u32 {
        vm.load(self.0 + field)
    }

    #[inline(always)]
    pub fn group_count(self, vm: Vm) -> usize {
        self.field(vm, matcher::GROUPS) as usize
    }

    pub fn has_names(self, vm: Vm) -> bool {
        self.field(vm, matcher::NAMES) != 0
    }

    /// Like [`super::Regex::find`], on a flat subject. Says whether it matches, unless only the interpreter can.
    #[inline(always)]
    pub fn find(self, vm: Vm, subject: JsString, start: usize, sticky: bool) -> Option<bool> {
        let (begin, shift) = (subject.data(vm), u32::from(subject.is_wide(vm)));
        if shift == 0 && start < subject.len(vm) && (sticky || self.field(vm, matcher::ANCHORED) != 0) {
            // A lexer tries most of its patterns in vain.
            let unit = u32::from(vm.load::<u8>(begin + start as u32));
            if self.field(vm, matcher::FIRST + unit / 32 * 4) >> (unit % 32) & 1 == 0 {
                return Some(false);
            }
        }
        let field = if shift == 0 { matcher::NARROW } else { matcher::WIDE };
        if self.field(vm, field) == 0 {
            return None;
        }
        let info = u64::from(self.field(vm, matcher::TABLES)) << 32 | u64::from(self.0 + field - function::CODE);
        let [end, start] = [subject.len(vm), start].map(|index| u64::from(begin + ((index as u32) << shift)));
        // SAFETY: whoever made the `Program` vouches for its matchers, and the addresses lie in a flat string.
        let outcome = unsafe { (vm.state().program.call)(vm, info, begin.into(), end, start, sticky.into()) };
        (outcome != matcher::GAVE_UP).then_some(outcome == matcher::MATCH)
    }

    /// Gives the groups of the match that has just been found.
    #[inline(always)]
    pub fn read(vm: Vm, subject: JsString, captures: &mut [[u32; 2]]) {
        let (begin, shift) = (subject.data(vm), u32::from(subject.is_wide(vm)));
        for (address, bounds) in (matcher::REGISTERS..).step_by(8).zip(captures) {
            // SAFETY: the registers are aligned and in static memory. Merged loads would stall on the recent stores.
            let found = [address, address + 4].map(|address| unsafe { vm.pointer::<u32>(address).read_volatile() });
            *bounds = found.map(|at| if at == 0 { UNSET } else { (at - begin) >> shift });
        }
    }
}
