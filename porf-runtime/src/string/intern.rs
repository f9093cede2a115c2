//! The table of interned strings, which does not keep them alive.

use porf_abi::atoms::{self, cell_size};
use porf_abi::layout::cell;
use porf_abi::layout::string::{HASH, INLINE, INTERNED, LENGTH};
use porf_abi::memory::{self, program};

use super::{INDIRECT, TWINNED};
use crate::heap::kind;
use crate::heap::system::grow;
use crate::{JsString, Result, Symbol, View, Vm};

/// One line for each atom, then one for each well-known symbol.
static NAMES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/atoms.txt"));
const ATOM_COUNT: usize = atoms::TEXTS.len();
const ATOMS_END: u32 = atoms::ADDRESSES[ATOM_COUNT];

fn names() -> impl Iterator<Item = &'static [u8]> {
    NAMES.split(|&byte| byte == b'\n')
}

pub(crate) fn well_known_symbol_name(index: u32) -> &'static [u8] {
    names().nth(ATOM_COUNT + index as usize).unwrap_or_default()
}

impl Vm {
    pub(crate) fn lay_out_static_keys(self) {
        for unit in 0..=u8::MAX {
            self.lay_out_string(JsString::character(unit).address(), &[unit]);
        }
        let mut address = memory::ATOMS;
        for text in names().take(ATOM_COUNT) {
            self.lay_out_string(address, text);
            address += cell_size(text.len());
        }
        for index in 0..atoms::SYMBOLS.len() as u32 {
            self.store(Symbol::well_known(index).address(), kind::SYMBOL);
        }
    }

    #[inline(always)]
    fn lay_out_string(self, cell: u32, text: &[u8]) {
        self.store(cell, cell::KIND_STRING);
        self.set_flags(cell, INTERNED);
        self.store(cell + LENGTH, [text.len() as u32, cell + INLINE]);
        self.slice(cell + INLINE, text.len() as u32).copy_from_slice(text);
    }

    /// Many programs never need the table, so it is filled on first use.
    #[cold]
    fn intern_static_strings(self) -> bool {
        for (mut cell, end) in
            [(memory::ATOMS, ATOMS_END), (self.load(program::STRINGS), self.load(program::STRINGS_END))]
        {
            while cell < end {
                let string = JsString::at(cell);
                if !self.state().interned.reserve(1) {
                    self.state().interned = Default::default();
                    return false;
                }
                self.state().interned.insert(self.hash_view(string.flat_view(self)), cell);
                cell += cell_size(string.len(self) << u32::from(string.is_wide(self)));
            }
        }
        true
    }

    fn find_interned(self, view: View, hash: u32) -> Result<Option<JsString>> {
        if let (1, Some(unit @ ..256)) = (view.len(), view.get(0)) {
            return Ok(Some(JsString::character(unit as u8)));
        }
        if self.state().interned.is_empty() {
            self.insist(|| self.intern_static_strings())?;
        }
        let found = self.state().interned.find(hash, |cell| JsString::at(cell).flat_view(self) == view);
        Ok(found.map(JsString::at))
    }

    fn add_interned(self, string: JsString, hash: u32) -> Result<JsString> {
        self.insist(|| self.state().interned.reserve(1) && grow(&mut self.state().young_interned, 1))?;
        let cell = string.address();
        self.set_flags(cell, self.flags(cell) | INTERNED);
        self.set_hash(string, hash);
        self.state().interned.insert(hash, cell);
        self.state().young_interned.push(cell);
        Ok(string)
    }

    /// The one interned string with the same contents.
    #[inline]
    pub fn intern(self, string: JsString) -> Result<JsString> {
        if string.is_interned(self) {
            Ok(string)
        } else {
            self.twin(string).map_or_else(|| self.intern_slowly(string), Ok)
        }
    }

    #[inline(always)]
    pub(super) fn twin(self, string: JsString) -> Option<JsString> {
        (self.flags(string.address()) & TWINNED != 0).then(|| self.load(string.address() + HASH))
    }

    fn intern_slowly(self, string: JsString) -> Result<JsString> {
        let (view, hash, cell) = (self.view(string)?, self.string_hash(string)?, string.address());
        let may_serve = self.flags(cell) & INDIRECT == 0 && !(string.is_wide(self) && view.fits_narrow());
        let twin = match self.find_interned(view, hash)? {
            Some(interned) => interned,
            None if may_serve => return self.add_interned(string, hash),
            None => self.add_interned(self.string_from(view)?, hash)?,
        };
        self.set_flags(cell, self.flags(cell) | TWINNED);
        self.store(cell + HASH, twin);
        self.barrier(cell);
        Ok(twin)
    }

    /// Allocates only if there is no such interned string yet.
    pub fn intern_view(self, view: View) -> Result<JsString> {
        let hash = self.hash_view(view);
        match self.find_interned(view, hash)? {
            Some(interned) => Ok(interned),
            None => self.add_interned(self.string_from(view)?, hash),
        }
    }

    pub(crate) fn sweep_interned(self, major: bool) {
        while let Some(cell) = self.state().young_interned.pop() {
            if !major && !self.is_marked(cell) {
                self.state().interned.remove(self.load(cell + HASH), cell);
            }
        }
        if major {
            let mut interned = core::mem::take(&mut self.state().interned);
            interned.retain(&mut |cell| self.is_marked(cell));
            self.state().interned = interned;
        }
    }
}
