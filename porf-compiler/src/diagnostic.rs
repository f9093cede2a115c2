//! Messages about a program: what is wrong, where, why, and what to try.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::source::{Sources, Span};

/// How many characters of a long line are shown before the fault, and at most of the fault and after it.
const CONTEXT: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning. It holds all that it needs to be shown, so it outlives the compilation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// Stands beside the marked source text.
    pub label: Option<String>,
    pub help: Option<String>,
    pub location: Option<Box<Location>>,
}

/// The source text that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    /// In bytes, from the start of the file.
    pub range: Range<usize>,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    snippet: Snippet,
}

/// The first line of a location, cut to a readable length and safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Snippet {
    before: String,
    marked: String,
    after: String,
}

impl Diagnostic {
    /// An error at `span`. With the default span it has no location.
    pub fn error(sources: &Sources, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Diagnostic { location: Location::new(sources, span.into()).map(Box::new), ..Self::without_location(message) }
    }

    pub fn warning(sources: &Sources, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(sources, span, message) }
    }

    /// An error that belongs to no place in the source.
    pub fn without_location(message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Error, message: message.into(), label: None, help: None, location: None }
    }

    #[must_use]
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Diagnostic { label: Some(label.into()), ..self }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Location {
    fn new(sources: &Sources, span: Span) -> Option<Self> {
        let (file, range) = sources.range(span)?;
        let position = sources.position(span)?;
        let snippet = Snippet::new(sources.file_text(file), range.clone(), position.column as usize - 1);
        Some(Location { file: sources.name(file).into(), range, line: position.line, column: position.column, snippet })
    }
}

impl Snippet {
    /// `indent` is the number of characters on the line before `range`.
    fn new(text: &str, range: Range<usize>, indent: usize) -> Self {
        let shown = text[..range.start].char_indices().rev().take(indent.min(CONTEXT));
        let before = &text[shown.last().map_or(range.start, |(at, _)| at)..range.start];
        let marked = start_of_line(&text[range.clone()]);
        let rest = &text[range.start + marked.len()..];
        let after = start_of_line(rest);
        let ellipsis = |cut: bool| if cut { "..." } else { "" };
        Snippet {
            before: ellipsis(indent > CONTEXT).to_owned() + &printable(before),
            marked: printable(marked),
            after: printable(after) + ellipsis(!start_of_line(&rest[after.len()..]).is_empty()),
        }
    }
}

fn start_of_line(text: &str) -> &str {
    let shown = text.chars().take(CONTEXT).take_while(|c| !matches!(c, '\n' | '\r'));
    &text[..shown.map(char::len_utf8).sum()]
}

fn printable(text: &str) -> String {
    // These would move the cursor or reorder the line, and the marks below it would miss.
    let disturbs = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', "    ").replace(disturbs, "\u{fffd}")
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.message)?;
        let gutter = " ".repeat(self.location.as_ref().map_or(1, |location| location.line.to_string().len()));
        if let Some(location) = &self.location {
            let Snippet { before, marked, after } = &location.snippet;
            write!(f, "\n{gutter}--> {location}\n{gutter} |\n")?;
            writeln!(f, "{}", format!("{} | {before}{marked}{after}", location.line).trim_end())?;
            write!(f, "{gutter} | {}{}", " ".repeat(before.width()), "^".repeat(marked.width().max(1)))?;
            if let Some(label) = &self.label {
                write!(f, " {label}")?;
            }
        }
        if let Some(help) = &self.help {
            write!(f, "\n{gutter} = help: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
