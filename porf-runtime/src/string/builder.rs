//! Builds a string piece by piece, on the heap, so that it counts towards the instance's limits.

use porf_abi::layout::string::{LENGTH, MAX_LENGTH};

use super::{SHORT, WORD, copy_bytes};
use crate::{JsString, Result, View, Vm};

/// It stays narrow until it is given a code unit that is not Latin-1.
pub struct StringBuilder {
    vm: Vm,
    buffer: JsString,
    length: usize,
    capacity: usize,
    wide: bool,
}

impl StringBuilder {
    pub fn new(vm: Vm) -> Self {
        Self { vm, buffer: JsString::EMPTY, length: 0, capacity: 0, wide: false }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// What it holds so far.
    pub fn view(&self) -> View<'_> {
        self.buffer.flat_view(self.vm).slice(0..self.length)
    }

    /// Makes room for `more` code units, and for wide ones if `wide`.
    #[inline]
    pub fn reserve(&mut self, more: usize, wide: bool) -> Result<()> {
        if more > self.capacity - self.length || (wide && !self.wide) { self.grow(more, wide) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(&mut self, more: usize, wide: bool) -> Result<()> {
        let capacity = self.length.saturating_add(more).max((2 * self.length).clamp(48, MAX_LENGTH as usize));
        let buffer = self.vm.new_flat(capacity, self.wide || wide)?;
        buffer.fill(self.vm, 0, self.view());
        (self.buffer, self.capacity, self.wide) = (buffer, capacity, self.wide || wide);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, unit: impl Into<u16>) -> Result<()> {
        let unit = unit.into();
        self.reserve(1, unit > 255)?;
        let (data, at) = (self.buffer.data(self.vm), self.length as u32);
        if self.wide {
            self.vm.store(data + 2 * at, unit);
        } else {
            self.vm.store(data + at, unit as u8);
        }
        self.length += 1;
        Ok(())
    }

    /// It may be a lone surrogate.
    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) -> Result<()> {
        match code_point.checked_sub(0x10000) {
            None => self.push(code_point as u16),
            Some(above) => {
                self.push_view(View::Wide(&[0xd800 | (above >> 10) as u16, 0xdc00 | (above & 0x3ff) as u16]))
            }
        }
    }

    pub fn push_str(&mut self, text: &str) -> Result<()> {
        if text.is_ascii() {
            return self.push_view(View::Narrow(text.as_bytes()));
        }
        text.chars().try_for_each(|character| self.push_code_point(character.into()))
    }

    #[inline(never)]
    pub fn push_view(&mut self, view: View) -> Result<()> {
        match view {
            View::Narrow(units) if !self.wide && units.len() <= (self.capacity - self.length).min(SHORT) => {
                let start = self.buffer.data(self.vm) + self.length as u32;
                self.length += units.len();
                copy_bytes(self.vm.slice(start, units.len() as u32), units);
                Ok(())
            }
            _ => self.push_other_view(view),
        }
    }

    #[inline(never)]
    fn push_other_view(&mut self, view: View) -> Result<()> {
        self.reserve(view.len(), !self.wide && !view.fits_narrow())?;
        self.buffer.fill(self.vm, self.length, view);
        self.length += view.len();
        Ok(())
    }

    #[inline]
    pub fn push_string(&mut self, string: JsString) -> Result<()> {
        let (vm, length) = (self.vm, string.len(self.vm));
        // No string this short is a rope.
        if length <= WORD
            && self.capacity - self.length >= WORD
            && !(self.wide || string.is_wide(vm))
            && let Some(word) = vm.word_at(string.data(vm))
        {
            vm.store(self.buffer.data(vm) + self.length as u32, word.to_le_bytes());
            self.length += length;
            return Ok(());
        }
        self.push_other_string(string)
    }

    #[inline(never)]
    fn push_other_string(&mut self, string: JsString) -> Result<()> {
        self.push_view(self.vm.view(string)?)
    }

    pub fn finish(self) -> Result<JsString> {
        if self.length < 2 || self.capacity - self.length > 48.max(self.length / 2) {
            return self.vm.string_from(self.view());
        }
        self.vm.store(self.buffer.address() + LENGTH, self.length as u32);
        Ok(self.buffer)
    }
}
