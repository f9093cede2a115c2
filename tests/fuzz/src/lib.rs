//! Makes seeded mutants of sample texts. `docs/testing.md` says how to run the tests that use it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

const NUMBERS: &str = "0 1 -1 -0 0.5 31 32 255 65536 2147483647 2147483648 4294967296 9007199254740993 1e308 1e-320 1n 0x7fffffffffffffff";

/// The seeds to try: `PORF_FUZZ=FIRST..END`, or else the first `few`.
pub fn seeds(few: u64) -> Range<u64> {
    let Ok(text) = env::var("PORF_FUZZ") else { return 0..few };
    let ends = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    ends.expect("PORF_FUZZ must be FIRST..END")
}

/// The JS and TS files in these folders of the checkout, with their texts.
pub fn samples(folders: &[&str]) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let paths = folders.iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap()).map(|it| it.unwrap().path());
    let is_source = |path: &PathBuf| path.extension().is_some_and(|it| it == "js" || it == "mjs" || it == "ts");
    let mut samples: Vec<_> =
        paths.filter(is_source).filter_map(|path| fs::read_to_string(&path).ok().map(|text| (path, text))).collect();
    samples.sort();
    samples
}

#[derive(PartialEq)]
enum Class {
    Word,
    Number,
    Space,
    Operator,
    Other,
}

fn class(token: &str) -> Class {
    match token.chars().next().unwrap_or(' ') {
        '0'..='9' => Class::Number,
        first if first.is_alphabetic() || "_$".contains(first) => Class::Word,
        first if first.is_whitespace() => Class::Space,
        first if "+-*%&|^<>=!?~".contains(first) => Class::Operator,
        _ => Class::Other,
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (at, _) in text.char_indices().skip(1) {
        let continues = match (class(&text[start..]), class(&text[at..])) {
            (Class::Word | Class::Number, Class::Word | Class::Number) => true,
            (first, next) => first == next && first != Class::Other,
        };
        if !continues {
            tokens.push(&text[start..at]);
            start = at;
        }
    }
    tokens.push(&text[start..]);
    tokens
}

/// The tokens from the first `opening` at or after `from` to its partner.
fn group(tokens: &[&str], from: usize, [opening, closing]: [&str; 2]) -> Option<Range<usize>> {
    let (start, mut depth) = ((from..tokens.len()).find(|&at| tokens[at] == opening)?, 0);
    let end = (start..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at] == opening) - i32::from(tokens[at] == closing);
        depth == 0
    });
    Some(start..end? + 1)
}

/// The line that the token at `at` is in.
fn line(tokens: &[&str], at: usize) -> Range<usize> {
    let start = tokens[..at].iter().rposition(|token| token.contains('\n')).map_or(0, |before| before + 1);
    start..(at..tokens.len()).find(|&at| tokens[at].contains('\n')).map_or(tokens.len(), |end| end + 1)
}

pub struct Mutator {
    random: fastrand::Rng,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed) }
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.usize(..items.len())]
    }

    /// A few edits, with parts of `donor` and with `words`. Most keep the syntax, so that the later stages are reached.
    pub fn mutate(&mut self, text: &str, donor: &str, words: &[&str]) -> String {
        let (mut text, donor, numbers) = (tokens(text), tokens(donor), Vec::from_iter(NUMBERS.split(' ')));
        for _ in 0..*self.pick(&[1, 1, 2, 2, 3, 5]) {
            let source = if self.random.bool() { text.clone() } else { donor.clone() };
            let (at, from) = (self.random.usize(..text.len()), self.random.usize(..source.len()));
            let next = |tokens: &[&str], start: usize, wanted: &Class| {
                (start..tokens.len()).find(|&at| class(tokens[at]) == *wanted).map(|at| at..at + 1)
            };
            let (place, new) = match self.random.u8(..20) {
                0..4 => {
                    let wanted = self.pick(&[Class::Word, Class::Word, Class::Operator]);
                    (next(&text, at, wanted), next(&source, from, wanted).map(|found| source[found].to_vec()))
                }
                4..6 => (next(&text, at, &Class::Number), Some(vec![*self.pick(&numbers)])),
                6..8 => (next(&text, at, &Class::Word), Some(vec![*self.pick(words)])),
                8..10 => (Some(at..at), Some(vec![" ", *self.pick(words), " "])),
                10..14 => {
                    let brackets = *self.pick(&[["(", ")"], ["{", "}"], ["[", "]"]]);
                    (group(&text, at, brackets), group(&source, from, brackets).map(|found| source[found].to_vec()))
                }
                14..17 => (Some(line(&text, at).start).map(|at| at..at), Some(source[line(&source, from)].to_vec())),
                17 => (Some(line(&text, at)), Some(vec![""])),
                18 => (Some(at..at + 1), Some(vec![source[from]; *self.pick(&[1, 2, 300])])),
                _ => (Some(at..text.len()), Some(vec![""])),
            };
            if let Some((place, new)) = place.zip(new) {
                text.splice(place, new);
            }
        }
        text.concat()
    }
}
