//! Reads the common classes, since asking `regress` about each takes many times as long as the rest of a pattern.

use alloc::vec::Vec;

use crate::Flags;
use crate::parse::Parser;
use crate::set::{LAST, Span, complement, normalise};

const DIGITS: &[Span] = &[[0x30, 0x39]];
const WORD: &[Span] = &[[0x30, 0x39], [0x41, 0x5a], [0x5f, 0x5f], [0x61, 0x7a]];
const LINE_ENDS: &[Span] = &[[10, 10], [13, 13], [0x2028, 0x2029]];
#[rustfmt::skip]
const SPACES: &[Span] = &[
    [9, 13], [0x20, 0x20], [0xa0, 0xa0], [0x1680, 0x1680], [0x2000, 0x200a], [0x2028, 0x2029], [0x202f, 0x202f],
    [0x205f, 0x205f], [0x3000, 0x3000], [0xfeff, 0xfeff],
];

enum Member {
    Character(u32),
    /// It has been added.
    Class,
}

impl Parser<'_> {
    /// The sorted spans of the class that starts here, with case left aside, unless it is one for `regress`.
    pub(crate) fn spans(&mut self) -> Option<Vec<Span>> {
        if self.flags.is_unicode() && self.flags.has(Flags::IGNORE_CASE) {
            return None;
        } else if self.eat(".") {
            return Some(if self.flags.has(Flags::DOT_ALL) { alloc::vec![[0, LAST]] } else { complement(LINE_ENDS) });
        }
        let mut spans = Vec::new();
        if !self.eat("[") {
            return self.member(&mut spans).map(|_| spans);
        } else if self.flags.has(Flags::UNICODE_SETS) {
            return None;
        }
        let negated = self.eat("^");
        while !self.eat("]") {
            let first = self.member(&mut spans)?;
            let is_range = self.source.get(self.at + 1) != Some(&b']'.into()) && self.eat("-");
            match (first, if is_range { Some(self.member(&mut spans)?) } else { None }) {
                (Member::Character(only), None) => spans.push([only; 2]),
                (Member::Character(first), Some(Member::Character(last))) => spans.push([first, last]),
                (Member::Class, None) => {}
                // Next to a class, a dash is itself.
                (Member::Character(only), _) | (_, Some(Member::Character(only))) => {
                    spans.extend([[only; 2], [0x2d; 2]])
                }
                _ => spans.push([0x2d; 2]),
            }
        }
        normalise(&mut spans);
        Some(if negated { complement(&spans) } else { spans })
    }

    fn member(&mut self, spans: &mut Vec<Span>) -> Option<Member> {
        let start = self.at;
        if !self.eat("\\") {
            return self.character().map(Member::Character);
        }
        let letter = self.next()?;
        let class = match letter.to_ascii_lowercase() {
            b'd' => DIGITS,
            b'w' => WORD,
            b's' => SPACES,
            b'p' | b'c' => return None,
            _ if letter == b'b' => return Some(Member::Character(8)),
            _ => return self.escaped_character(letter, start).map(Member::Character),
        };
        if letter.is_ascii_uppercase() {
            spans.extend(complement(class))
        } else {
            spans.extend(class)
        }
        Some(Member::Class)
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use crate::{Flags, Instruction, Program, Syntax};

    #[test]
    fn every_pair_of_members_means_what_it_does_to_regress() {
        #[rustfmt::skip]
        let members = [
            "", "a", "-", "^", "a-f", "--/", r"\d", r"\D", r"\s", r"\S", r"\w", r"\W", r"\b", r"\B", r"\-", r"\]", r"\0",
            r"\18", r"\8", r"\x41", r"\x4", r"\u0100", r"\u{100}", r"\ud83d\ude00", "😀", "λ-ω", r"\t", r"\cJ", r"\k", "[",
        ];
        let samples = || (0..0x130).chain([0x3bb, 0x1680, 0x2028, 0x200b, 0xfeff, 0xd83d, 0xde00, 0x1f600]);
        let mut compared = 0;
        for (first, second) in members.iter().flat_map(|first| members.map(|second| (first, second))) {
            for (pattern, flags) in
                [(format!("[{first}{second}]"), 0), (format!("[^{first}-{second}]"), Flags::UNICODE)]
                    .into_iter()
                    .chain([(format!("[{first}-{second}]"), 0)])
            {
                let (units, flags): (alloc::vec::Vec<u16>, _) = (pattern.encode_utf16().collect(), Flags(flags));
                // `regress` reads `\u{}` and escaped pairs as if there were always a Unicode flag.
                let misread = (pattern.contains('{') || pattern.contains("ud83d")) && !flags.is_unicode();
                if Syntax::new(&units, flags).check().is_err() || misread {
                    continue;
                }
                let mut program = Program::new(&units, flags).unwrap();
                let [Instruction::Set(0), Instruction::Accept] = program.code[..] else { continue };
                let mut theirs = crate::Set::from_source(&units, flags).unwrap();
                for sample in samples().filter(|&sample| flags.is_unicode() || sample <= 0xffff) {
                    assert_eq!(program.sets[0].contains(sample), theirs.contains(sample), "{pattern} on {sample:x}");
                }
                compared += 1;
            }
        }
        assert!(compared > 1500, "only {compared} classes were valid");
    }
}
