//! `localeCompare`: letters decide first, then accents, then case, as in Unicode's root collation.
//!
//! It has that collation's order for ASCII and for accented Latin letters. Other letters go by their code points.

use alloc::vec::Vec;
use core::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::this_string;
use crate::{Call, Result, Value, View, Vm};

/// The weights of a character at each level. One that is 0 is passed over.
type Weights = [u32; 3];

/// Control characters that are not here are ignored.
const ASCII_ORDER: &[u8] = b"\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
const ACCENT_ORDER: &str =
    "\u{301}\u{300}\u{306}\u{302}\u{30c}\u{30a}\u{308}\u{30b}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}";

/// Symbols beyond ASCII come between ASCII's symbols and its digits, and letters beyond it come last.
const BAND: u32 = 1 << 21;

static ASCII_WEIGHTS: [u32; 128] = {
    let (mut weights, mut rank) = ([0; 128], 0);
    while rank < ASCII_ORDER.len() {
        let unit = ASCII_ORDER[rank];
        let weight = 1 + rank as u32 + if unit.is_ascii_alphanumeric() { 2 * BAND } else { 0 };
        (weights[unit as usize], weights[unit.to_ascii_uppercase() as usize]) = (weight, weight);
        rank += 1;
    }
    weights
};

/// The Latin letters that sort as others although they have no decomposition.
fn spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "s\u{36f}s",
        'æ' => "a\u{36f}e",
        'œ' => "o\u{36f}e",
        'ø' => "o\u{338}",
        'ł' => "l\u{338}",
        'đ' | 'ð' => "d\u{338}",
        _ => return None,
    })
}

/// `character` is in lower case.
fn weigh(character: char, capital: bool) -> Weights {
    let code_point = u32::from(character);
    let primary = match ASCII_WEIGHTS.get(code_point as usize) {
        Some(0) => return [0; 3],
        Some(&weight) => weight,
        None if is_combining_mark(character) => {
            let rank = ACCENT_ORDER.chars().position(|accent| accent == character);
            return [0, rank.map_or(code_point, |rank| 2 + rank as u32), 1];
        }
        None if character.is_alphanumeric() => 3 * BAND + code_point,
        None => BAND + code_point,
    };
    [primary, 1, 1 + u32::from(capital)]
}

fn weights(vm: Vm, units: View) -> Result<Vec<Weights>> {
    vm.check_room(units.len().saturating_mul(8 * size_of::<Weights>()))?;
    let mut weights = Vec::with_capacity(units.len());
    for character in units.to_utf8_lossy().nfd() {
        let small = character.to_lowercase().next().unwrap_or(character);
        match spelling(small) {
            Some(parts) => weights.extend(parts.chars().map(|part| weigh(part, small != character))),
            None => weights.push(weigh(small, small != character)),
        }
    }
    Ok(weights)
}

#[inline]
fn compare<I: Iterator<Item = Weights> + Clone>(left: I, right: I) -> Ordering {
    let at = |weights: &I, level: usize| weights.clone().map(move |all| all[level]).filter(|&weight| weight != 0);
    (0..3).map(|level| at(&left, level).cmp(at(&right, level))).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

pub fn locale_compare(vm: Vm, call: &Call) -> Result {
    let (left, right) = (this_string(vm, call)?, vm.to_string(call.arg(0))?);
    let order = match (vm.view(left)?, vm.view(right)?) {
        (View::Narrow(left), View::Narrow(right)) if left.is_ascii() && right.is_ascii() => {
            let weigh = |unit: &u8| match ASCII_WEIGHTS[usize::from(unit & 127)] {
                0 => [0; 3],
                primary => [primary, 1, 1 + u32::from(unit.is_ascii_uppercase())],
            };
            compare(left.iter().map(weigh), right.iter().map(weigh))
        }
        (left, right) => compare(weights(vm, left)?.iter().copied(), weights(vm, right)?.iter().copied()),
    };
    Ok(Value::int(order as i32))
}
