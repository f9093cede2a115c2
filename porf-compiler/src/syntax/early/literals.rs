//! Rules for numbers, strings, templates and regular expressions.

use swc_common::Span;
use swc_ecma_ast::{Regex, Str, Tpl};

use super::Checker;
use crate::syntax::text::{escapes, has_separator_in_escape};

impl Checker<'_> {
    pub(super) fn number(&mut self, raw: Option<&str>, span: Span, is_bigint: bool) {
        let raw = raw.unwrap_or_default();
        if let [b'0', b'0'..=b'9' | b'_', ..] = raw.as_bytes() {
            let whole_part = raw.split(['.', 'e', 'E']).next().unwrap_or_default();
            if is_bigint || whole_part.contains('_') {
                self.error(span, "this number cannot start with 0");
            } else if self.context.strict {
                self.error(span, "a number cannot start with 0 in strict code; octal is written `0o17`");
            }
        }
    }

    pub(super) fn string(&mut self, string: &Str) {
        let raw = string.raw.as_deref().unwrap_or_default();
        if has_separator_in_escape(raw) {
            self.error(string, "this string has an invalid escape");
        } else if self.context.strict && has_legacy_escape(raw) {
            self.error(string, "strict code does not allow octal escapes, `\\8` or `\\9`");
        }
    }

    pub(super) fn untagged_template(&mut self, template: &Tpl) {
        for part in &template.quasis {
            if part.cooked.is_none() || has_legacy_escape(&part.raw) || has_separator_in_escape(&part.raw) {
                self.error(part, "this template has an invalid escape");
            }
        }
    }

    pub(super) fn regex(&mut self, regex: &Regex) {
        let mut flags = regress::Flags::from(&*regex.flags);
        if flags.unicode && flags.unicode_sets {
            return self.error(regex, "a regular expression cannot have both the `u` and the `v` flag");
        }
        if regex.exp.contains(['\u{2028}', '\u{2029}']) {
            return self.error(regex, "a regular expression cannot span lines");
        }
        flags.no_opt = true;
        let pattern: Vec<u32> = if flags.unicode || flags.unicode_sets {
            regex.exp.chars().map(u32::from).collect()
        } else {
            code_units_outside_names(&regex.exp)
        };
        if let Err(error) = regress::Regex::from_unicode(pattern.into_iter(), flags) {
            self.error(regex, format!("invalid regular expression: {error}"));
        }
    }
}

/// Without a Unicode flag a pattern is made of code units, but the name of a group is still made of code points.
fn code_units_outside_names(pattern: &str) -> Vec<u32> {
    let mut in_name = false;
    let mut units = Vec::with_capacity(pattern.len());
    for character in pattern.chars() {
        in_name = character == '<' || in_name && !matches!(character, '>' | '-');
        if in_name {
            units.push(character.into());
        } else {
            units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit)));
        }
    }
    units
}

fn has_legacy_escape(raw: &str) -> bool {
    escapes(raw).any(|escape| matches!(escape.as_bytes(), [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..]))
}
