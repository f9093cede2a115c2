//! Turns JS names, which can be any text, into distinct Rust identifiers.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

/// What even a raw identifier cannot be, and what a parameter cannot be called because the prelude has it.
const UNUSABLE: &[&str] = &["_", "self", "Self", "super", "crate", "Ok", "Err", "Some", "None"];

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Shouting,
    Camel,
}

/// Each name takes the case, unless several would become the same: those keep their spelling. A name that is
/// still taken gains a `_`. All come out raw, so that no edition's keywords matter.
pub fn identifiers<'a>(names: impl Iterator<Item = &'a str>, case: Case, reserved: &[&str]) -> Vec<String> {
    let forms: Vec<_> = names.map(|name| (name, identifier(&recase(name, case)))).collect();
    let mut namesakes = HashMap::<&str, usize>::new();
    forms.iter().for_each(|(_, snake)| *namesakes.entry(snake).or_default() += 1);
    let mut chosen: Vec<_> = forms
        .iter()
        .map(|(name, snake)| if namesakes[&**snake] > 1 { identifier(name) } else { snake.clone() })
        .collect();

    // A name that needs no change has the first claim to itself.
    let mut taken: HashSet<_> = UNUSABLE.iter().chain(reserved).map(|&name| name.to_owned()).collect();
    let settled: Vec<_> =
        forms.iter().zip(&chosen).map(|(form, name)| form.0 == name && taken.insert(name.clone())).collect();
    for (name, _) in chosen.iter_mut().zip(settled).filter(|(_, settled)| !settled) {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
    }
    chosen.iter().map(|name| format!("r#{name}")).collect()
}

/// The identifiers without their `r#`.
pub fn plain(identifiers: &[String]) -> Vec<&str> {
    identifiers.iter().map(|name| name.trim_start_matches("r#")).collect()
}

/// heck alone would drop underscores and combining marks.
fn recase(name: &str, case: Case) -> String {
    let is_separator = |c: char| !c.is_alphanumeric();
    let convert = |piece: &str| {
        let word = piece.trim_end_matches(is_separator);
        match (case, &piece[word.len()..]) {
            (Case::Snake, separator) => word.to_snake_case() + separator,
            (Case::Shouting, separator) => word.to_shouty_snake_case() + separator,
            (Case::Camel, separator) if separator.is_ascii() => word.to_upper_camel_case(),
            (Case::Camel, separator) => word.to_upper_camel_case() + separator,
        }
    };
    name.split_inclusive(is_separator).map(convert).collect()
}

fn identifier(name: &str) -> String {
    let start = if name.starts_with(|c| is_xid_start(c) || c == '_' || !is_xid_continue(c)) { "" } else { "_" };
    start.to_owned() + &name.replace(|c| !is_xid_continue(c), "_")
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(js: &[&str], rust: &[&str]) {
        let expected: Vec<_> = rust.iter().map(|name| format!("r#{name}")).collect();
        assert_eq!(super::identifiers(js.iter().copied(), super::Case::Snake, &["new"]), expected);
    }

    #[test]
    fn names_become_snake_case() {
        check(
            &["toHTML", "parseXMLFile", "crc32", "_privateName"],
            &["to_html", "parse_xml_file", "crc32", "_private_name"],
        );
        check(&["größeÄndern", "面积", "नमस्ते"], &["größe_ändern", "面积", "नमस्ते"]);
    }

    #[test]
    fn any_text_becomes_an_identifier() {
        check(&["type", "self", "new", "$", "a-b", "3d", ""], &["type", "self_", "new_", "__", "a_b", "_3d", "___"]);
    }

    #[test]
    fn namesakes_keep_their_spelling() {
        check(&["fooBar", "foo_bar", "FooBar"], &["fooBar", "foo_bar", "FooBar"]);
        check(&["a$", "a_", "a_"], &["a__", "a_", "a___"]);
        check(&["ok", "Ok"], &["ok", "Ok_"]);
    }
}
