//! Compares the backtracker with `regress` on random patterns.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::*;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn pattern(&mut self, depth: usize) -> String {
        const ATOMS: &[&str] =
            &["a", "b", "a", "B", ".", "[ab]", "[^a]", "\\w", "\\s", "\\x61", "é", "λ", "\\n", "^", "$", "\\b", "\\B"];
        const GROUPS: &[&str] = &["(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:"];
        const QUANTIFIERS: &[&str] = &["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "|"];
        let term = |random: &mut Self| match random.below(3) {
            0 if depth > 0 => {
                let group = format!("{}{})", random.pick(GROUPS), random.pattern(depth - 1));
                // `regress` is no judge of a repeated group within another.
                group + if depth == 2 { random.pick(QUANTIFIERS) } else { "" }
            }
            _ => [random.pick(ATOMS), random.pick(QUANTIFIERS)].concat(),
        };
        (0..=self.below(3)).map(|_| term(self)).collect()
    }
}

fn allowance(has_room: &dyn Fn(usize) -> bool) -> super::Allowance<'_> {
    static NEVER: core::sync::atomic::AtomicU32 = core::sync::atomic::AtomicU32::new(0);
    super::Allowance { has_room, halt: &NEVER }
}

#[test]
fn agrees_with_regress() {
    let (mut random, mut matches) = (Random(1), 0);
    for _ in 0..3000 {
        let pattern = random.pattern(2) + random.pick(&["", "", "", "\\1"]);
        let letters = random.pick(&["", "", "i", "m", "s", "u", "iu", "v"]);
        let units: Vec<u16> = pattern.encode_utf16().collect();
        let (source, flags) = (&units[..], Flags::parse(letters.encode_utf16()).unwrap());
        if Syntax::new(source, flags).check().is_err() {
            continue;
        }
        let mut ours = Regex::new(source, flags).unwrap();
        let theirs = regress::Regex::with_flags(&pattern, flags).unwrap();
        for _ in 0..8 {
            let characters = ["a", "a", "a", "b", "b", "B", " ", "\n", "É", "λ"];
            let text: String = (0..random.below(7)).map(|_| random.pick(&characters)).collect();
            let wide: Vec<u16> = text.encode_utf16().collect();
            let narrow: Option<Vec<u8>> = wide.iter().map(|&unit| unit.try_into().ok()).collect();
            let subject = narrow.as_deref().map_or(View::Wide(&wide), View::Narrow);
            let (start, sticky) = (random.below(3).min(wide.len()), random.below(4) == 0);
            let found = ours.find(subject, start, sticky, allowance(&|_| true)).unwrap();
            let found = found.map(|found| (0..found.0.len()).map(|group| found.get(group)).collect::<Vec<_>>());
            let expected =
                theirs.find_from_utf16(&wide, start).next().filter(|found| !sticky || found.start() == start);
            let expected = expected.map(|found| found.groups().collect());
            assert_eq!(found, expected, "/{pattern}/{letters} on {text:?} from {start}, sticky: {sticky}");
            matches += usize::from(found.is_some());
        }
    }
    assert!(matches > 3000, "only {matches} subjects matched");
}

#[test]
fn stops_when_memory_is_refused() {
    let mut regex = Regex::new(&b"(a|ab)*c".map(u16::from), Flags(0)).unwrap();
    assert!(regex.find(View::Narrow(&[b'a'; 10_000]), 0, true, allowance(&|_| false)).is_err());
    assert!(regex.find(View::Narrow(b"aac"), 0, true, allowance(&|_| false)).unwrap().is_some());
}

#[test]
fn tries_the_longest_string_of_a_class_first() {
    let matched = |pattern: &str, text: &str| {
        let mut regex = Regex::new(&Vec::from_iter(pattern.encode_utf16()), Flags(Flags::UNICODE_SETS)).unwrap();
        let text: Vec<u16> = text.encode_utf16().collect();
        regex.find(View::Wide(&text), 0, false, allowance(&|_| true)).unwrap().map(Captures::whole)
    };
    assert_eq!(matched(r"\p{RGI_Emoji}", "\u{1f426}\u{200d}\u{2b1b}"), Some(0..4));
    assert_eq!(matched(r"\p{RGI_Emoji}\u200d", "\u{1f426}\u{200d}\u{2b1b}"), Some(0..3));
    assert_eq!(matched(r"[\q{ab|a|}]a", "ab"), Some(0..1));
    assert_eq!(matched(r"[\q{|\u{61}}--\q{}]b", "b"), None);
}
