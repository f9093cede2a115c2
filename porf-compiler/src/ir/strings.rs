//! The program's constant strings, each kept once, as UTF-16.

use rustc_hash::FxHashMap;

use super::StringId;

#[derive(Default)]
pub struct Strings {
    units: Vec<Box<[u16]>>,
    ids: FxHashMap<Box<[u16]>, StringId>,
}

impl Strings {
    pub fn intern(&mut self, text: &str) -> StringId {
        self.intern_units(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn intern_units(&mut self, units: &[u16]) -> StringId {
        if let Some(&id) = self.ids.get(units) {
            return id;
        }
        let id = StringId(self.units.len() as u32);
        self.units.push(units.into());
        self.ids.insert(units.into(), id);
        id
    }

    pub fn find(&self, text: &str) -> Option<StringId> {
        self.find_units(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn find_units(&self, units: &[u16]) -> Option<StringId> {
        self.ids.get(units).copied()
    }

    pub fn units(&self, id: StringId) -> &[u16] {
        &self.units[id.index()]
    }

    /// The string as Rust text, with lone surrogates replaced.
    pub fn text(&self, id: StringId) -> String {
        String::from_utf16_lossy(self.units(id))
    }

    pub fn ids(&self) -> impl Iterator<Item = StringId> + use<> {
        (0..self.units.len() as u32).map(StringId)
    }

    /// Whether the string is the canonical form of a number, as array indices and typed arrays' keys are. It errs
    /// towards yes.
    pub fn may_be_numeric(&self, id: StringId) -> bool {
        let units = self.units(id);
        let is = |text: &str| units.iter().copied().eq(text.encode_utf16());
        matches!(units.first(), Some(0x2d | 0x30..=0x39)) || is("NaN") || is("Infinity")
    }
}
