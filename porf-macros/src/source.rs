//! Turns the macro's tokens back into the JS that the user wrote.
//!
//! Tokens stand on the lines and columns that they have in the Rust file, because line breaks end JS statements and
//! operators such as `===` are several Rust tokens.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// Where each token lies in `text`. A string literal, whose parts Rust cannot point at, has none.
    tokens: Vec<(Range<usize>, Span)>,
    /// The last token written.
    previous: Option<Place>,
    /// Whether that token is the start of a longer operator.
    joint: bool,
    /// Where in `text` the last `///` comment ended.
    line_comment_end: Option<usize>,
}

/// Line and column.
type Position = (usize, usize);

#[derive(Clone, Copy)]
struct Place {
    end: Position,
    /// Whether a `macro_rules!` macro has put it here from somewhere else.
    substituted: bool,
}

impl Source {
    pub fn from_literal(literal: &syn::LitStr) -> Self {
        let (line, column) = start(literal.span());
        let opening = literal.token().to_string().find('"').unwrap_or(0);
        let text = "\n".repeat(line.saturating_sub(1)) + &" ".repeat(column + opening) + &literal.value();
        Self { text, ..Self::default() }
    }

    pub fn from_tokens(tokens: TokenStream) -> Self {
        let mut source = Self { previous: Some(Place { end: (1, 1), substituted: false }), ..Self::default() };
        source.stream(tokens, None);
        source
    }

    /// The first and last of the tokens that cover `range`.
    pub fn spans(&self, range: &Range<usize>) -> Option<(Span, Span)> {
        let last = self.tokens.len().checked_sub(1)?;
        let first = self.tokens.partition_point(|(token, _)| token.end <= range.start).min(last);
        let after = self.tokens.partition_point(|(token, _)| token.start < range.end);
        Some((self.tokens[first].1, self.tokens[after.max(first + 1) - 1].1))
    }

    fn stream(&mut self, tokens: TokenStream, within: Option<Span>) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while let [token, others @ ..] = rest {
            rest = others;
            match token {
                TokenTree::Punct(punct) => match doc_comment(punct.as_char(), others) {
                    Some((length, text)) => {
                        self.comment(&text, others[length - 1].span(), within);
                        rest = &others[length..];
                    }
                    None => {
                        self.token(&punct.to_string(), punct.span(), within);
                        self.joint = punct.spacing() == Spacing::Joint;
                    }
                },
                TokenTree::Group(group) => self.group(group, within),
                _ => self.token(&token.to_string(), token.span(), within),
            }
        }
    }

    /// Lines that start with `///` join in one block.
    fn comment(&mut self, text: &str, span: Span, within: Option<Span>) {
        let is_line = span.source_text().is_some_and(|source| source.starts_with("//"));
        let continues = is_line && self.line_comment_end == Some(self.text.len());
        if continues {
            self.text.truncate(self.text.len() - " */".len());
        }
        self.token(&[if continues { "*" } else { "/**" }, &text.replace("*/", "* /"), " */"].concat(), span, within);
        self.tokens.pop();
        self.line_comment_end = is_line.then_some(self.text.len());
    }

    fn group(&mut self, group: &Group, within: Option<Span>) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            // A substituted expression keeps its precedence, as it would in Rust.
            Delimiter::None if is_compound_expression(group) => ("(", ")"),
            Delimiter::None => return self.stream(group.stream(), within),
        };
        self.token(open, group.span_open(), within);
        self.previous = Some(Place { end: end(group.span_open()), substituted: false });
        self.stream(group.stream(), Some(group.span()));
        self.token(close, group.span_close(), Some(group.span()));
        self.previous = Some(Place { end: end(group.span_close()), substituted: is_outside(group.span(), within) });
    }

    fn token(&mut self, text: &str, span: Span, within: Option<Span>) {
        let (line, column) = start(span);
        let substituted = is_outside(span, within);
        let gap = match self.previous.filter(|previous| previous.substituted == substituted) {
            _ if self.joint => String::new(),
            Some(Place { end, .. }) if line > end.0 => "\n".repeat(line - end.0) + &" ".repeat(column.max(1) - 1),
            // An editor may give every token the same empty position.
            Some(previous) if line == previous.end.0 && column >= previous.end.1 && start(span) != end(span) => {
                " ".repeat(column - previous.end.1)
            }
            _ => " ".into(),
        };
        self.text += &gap;
        self.tokens.push((self.text.len()..self.text.len() + text.len(), span));
        self.text += text;
        self.previous = Some(Place { end: end(span), substituted });
        self.joint = false;
    }
}

/// Rust hands `/** */` and `///` over as `#[doc = ...]` or `#![doc = ...]`, neither of which can be JS. Gives the
/// number of tokens after the `#`, and the text.
fn doc_comment(first: char, others: &[TokenTree]) -> Option<(usize, String)> {
    let inner = usize::from(matches!(others, [TokenTree::Punct(punct), ..] if punct.as_char() == '!'));
    let TokenTree::Group(group) = others.get(inner)? else { return None };
    let mut tokens = group.stream().into_iter();
    let is_doc = matches!(tokens.next(), Some(TokenTree::Ident(name)) if name == "doc");
    let text = || syn::parse2::<syn::LitStr>(tokens.skip(1).collect()).map(|text| text.value()).unwrap_or_default();
    (first == '#' && group.delimiter() == Delimiter::Bracket && is_doc).then(|| (inner + 1, text()))
}

fn is_compound_expression(group: &Group) -> bool {
    group.stream().into_iter().nth(1).is_some()
}

fn is_outside(span: Span, within: Option<Span>) -> bool {
    within.is_some_and(|outer| {
        span.unwrap().file() != outer.unwrap().file() || start(span) < start(outer) || end(span) > end(outer)
    })
}

fn start(span: Span) -> Position {
    (span.unwrap().line(), span.unwrap().column())
}

fn end(span: Span) -> Position {
    let end = span.unwrap().end();
    (end.line(), end.column())
}
