//! Which characters are the same when case is ignored.

/// The characters that are not the lower case of their upper case, though they have that in common with it.
const VARIANTS: &str = "µǅǈǋǲ\u{345}ςϐϑϕϖϰϱϵᲀᲁᲂᲃᲄᲅᲆᲇᲈẛ\u{1fbe}";

fn single(mut characters: impl ExactSizeIterator<Item = char>) -> Option<u32> {
    if characters.len() == 1 { characters.next().map(u32::from) } else { None }
}

/// Canonicalize, without a Unicode flag.
pub(super) fn canonical(unit: u32) -> u32 {
    let upper = char::from_u32(unit).and_then(|character| single(character.to_uppercase()));
    upper.filter(|&upper| upper <= 0xffff && (unit < 128 || upper >= 128)).unwrap_or(unit)
}

/// Whether `test` holds for any code unit with the same [`canonical`] form.
pub(super) fn any_case(unit: u32, mut test: impl FnMut(u32) -> bool) -> bool {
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
    fn every_unit_is_found_from_its_canonical_form() {
        for unit in 0..=0xffff {
            assert!(any_case(canonical(unit), |other| other == unit), "U+{unit:04X}");
        }
    }
}
