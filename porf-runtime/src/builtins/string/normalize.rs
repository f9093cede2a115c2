//! `String.prototype.normalize`.

use unicode_normalization::UnicodeNormalization;

use super::{map_text, this_string};
use crate::{Call, Result, View, Vm};

pub fn normalize(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let form = call.arg(0).defined().map_or(Ok(View::Narrow(b"NFC")), |form| vm.view(vm.to_string(form)?))?;
    let Some(form) = ["NFC", "NFD", "NFKC", "NFKD"].iter().position(|name| form.is(name)) else {
        return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD"));
    };
    match vm.view(string)? {
        View::Narrow(units) if form == 0 || units.is_ascii() => Ok(string.into()),
        // A run of combining marks is sorted in a buffer.
        units => map_text(vm, units, 48, &|piece, text| {
            let characters: &mut dyn Iterator<Item = char> = match form {
                0 => &mut piece.nfc(),
                1 => &mut piece.nfd(),
                2 => &mut piece.nfkc(),
                _ => &mut piece.nfkd(),
            };
            for character in characters {
                text.push_code_point(character.into())?;
            }
            Ok(())
        }),
    }
}
