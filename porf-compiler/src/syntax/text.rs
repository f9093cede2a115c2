//! Reads source text directly, for the rules that the tree has too little to decide.

/// The text from the next token on.
pub(crate) struct Following<'a> {
    pub text: &'a str,
    pub on_new_line: bool,
}

/// Skips white space and comments.
pub(crate) fn skip_trivia(start: &str) -> Following<'_> {
    let ends_line = |c| matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    let mut next = Following { text: start, on_new_line: false };
    loop {
        let text = next.text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        next.on_new_line |= next.text[..next.text.len() - text.len()].contains(ends_line);
        if let Some((comment, rest)) = text.strip_prefix("/*").and_then(|text| text.split_once("*/")) {
            next = Following { text: rest, on_new_line: next.on_new_line || comment.contains(ends_line) };
        } else if text.starts_with("//") || text.starts_with("<!--") || next.on_new_line && text.starts_with("-->") {
            next.text = text.trim_start_matches(|c| !ends_line(c));
        } else {
            return Following { text, ..next };
        }
    }
}

/// The text from after each backslash that starts an escape.
pub(super) fn escapes(mut raw: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, escape) = raw.split_once('\\')?;
        raw = escape.strip_prefix('\\').unwrap_or(escape);
        Some(escape)
    })
}

/// swc reads the digits of `\u{...}` as it does a number, which may hold `_`.
pub(super) fn has_separator_in_escape(raw: &str) -> bool {
    let mut code_points = escapes(raw).filter_map(|escape| escape.strip_prefix("u{"));
    code_points.any(|digits| digits.trim_start_matches(|c: char| c.is_ascii_hexdigit()).starts_with('_'))
}
