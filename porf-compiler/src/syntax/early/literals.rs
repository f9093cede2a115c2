//! Rules for numbers, strings, templates and regular expressions.

use porf_regex::{Flags, Syntax};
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
        let flags = Flags::mentioned(regex.flags.encode_utf16());
        if flags.has(Flags::UNICODE) && flags.has(Flags::UNICODE_SETS) {
            return self.error(regex, "a regular expression cannot have both the `u` and the `v` flag");
        }
        if regex.exp.contains(['\u{2028}', '\u{2029}']) {
            return self.error(regex, "a regular expression cannot span lines");
        }
        if let Err(error) = Syntax::new(&Vec::from_iter(regex.exp.encode_utf16()), flags).check() {
            self.error(regex, format!("invalid regular expression: {error}"));
        }
    }
}

fn has_legacy_escape(raw: &str) -> bool {
    escapes(raw).any(|escape| matches!(escape.as_bytes(), [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..]))
}
