//! Which characters are the same when case is ignored.

/// The characters that are not the lower case of their upper case, though they have that in common with it.
const VARIANTS: &str = "µǅǈǋǲ\u{345}ςϐϑϕϖϰϱϵᲀᲁᲂᲃᲄᲅᲆᲇᲈẛ\u{1fbe}";

/// Some of the spans in which no code unit has another case.
pub(crate) const CASELESS: [[u32; 2]; 5] =
    [[0x1100, 0x139f], [0x1400, 0x1c7f], [0x2000, 0x2125], [0x2e00, 0xa63f], [0xac00, 0xff20]];

fn single(mut characters: impl ExactSizeIterator<Item = char>) -> Option<u32> {
    if characters.len() == 1 { characters.next().map(u32::from) } else { None }
}

/// Canonicalize, without a Unicode flag.
pub fn canonical(unit: u32) -> u32 {
    let upper = char::from_u32(unit).and_then(|character| single(character.to_uppercase()));
    upper.filter(|&upper| upper <= 0xffff && (unit < 128 || upper >= 128)).unwrap_or(unit)
}

/// Whether `test` holds for any code unit with the same [`canonical`] form.
pub(crate) fn any_case(unit: u32, mut test: impl FnMut(u32) -> bool) -> bool {
    let upper = canonical(unit);
    let lower = char::from_u32(upper).and_then(|character| single(character.to_lowercase()));
    let variants = if upper > 255 && lower != Some(upper) { VARIANTS } else { "" };
    let mut others =
        lower.into_iter().chain(variants.chars().map(u32::from)).filter(|&other| canonical(other) == upper);
    test(unit) || test(upper) || others.any(test)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caseless_units_have_one_case() {
        for unit in CASELESS.into_iter().flat_map(|[first, last]| first..=last) {
            assert!(!any_case(unit, |other| other != unit), "U+{unit:04X}");
        }
    }

    #[test]
    fn every_unit_is_found_from_its_canonical_form() {
        for unit in 0..=0xffff {
            assert!(any_case(canonical(unit), |other| other == unit), "U+{unit:04X}");
        }
    }
}
