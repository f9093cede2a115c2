//! The text of a program, and positions in it.

use std::sync::{Arc, OnceLock};

/// A range of bytes. All files of a [`Sources`] share one space of positions, so a span also names its file.
///
/// Position 0 is in no file, which makes the default span mean "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<swc_common::Span> for Span {
    fn from(span: swc_common::Span) -> Self {
        Span { start: span.lo.0, end: span.hi.0 }
    }
}

impl From<Span> for swc_common::Span {
    fn from(span: Span) -> Self {
        Self::new(swc_common::BytePos(span.start), swc_common::BytePos(span.end))
    }
}

/// One file of a [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    /// Files are numbered from 0, in the order they were added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a span starts, in the terms that an editor uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: FileId,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

/// Every text that a compilation has read: files, and the strings given to `eval` and `Function`.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: Arc<str>,
    span: Span,
    line_starts: OnceLock<Vec<u32>>,
}

impl Sources {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text under the name that messages will call it by.
    ///
    /// # Panics
    ///
    /// If all texts together pass 4 GB.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        let text = text.into();
        // The gap gives the end of each file a position of its own.
        let start = self.files.last().map_or(0, |file| file.span.end) + 1;
        let end = u32::try_from(start as usize + text.len()).expect("the sources of a program must fit in 4 GB");
        self.files.push(File { name: name.into(), text, span: Span { start, end }, line_starts: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.index()].name
    }

    pub fn file_text(&self, file: FileId) -> &str {
        &self.files[file.index()].text
    }

    pub fn file_span(&self, file: FileId) -> Span {
        self.files[file.index()].span
    }

    /// The file in which `span` starts.
    pub fn file_of(&self, span: Span) -> Option<FileId> {
        let index = self.files.partition_point(|file| file.span.end < span.start);
        let file = self.files.get(index)?;
        (file.span.start <= span.start).then_some(FileId(index as u32))
    }

    /// The file of `span`, and the bytes of that file's text that it covers.
    pub fn range(&self, span: Span) -> Option<(FileId, std::ops::Range<usize>)> {
        let id = self.file_of(span)?;
        let file = &self.files[id.index()];
        let offset = |position: u32| (position - file.span.start) as usize;
        let start = file.text.floor_char_boundary(offset(span.start));
        let end = file.text.ceil_char_boundary(offset(span.end.clamp(span.start, file.span.end)));
        Some((id, start..end))
    }

    /// The text that `span` covers; empty if it is in no file.
    pub fn text(&self, span: Span) -> &str {
        self.range(span).map_or("", |(file, range)| &self.file_text(file)[range])
    }

    /// The file and line of a span's start. Unlike its column, this is quick however long the line is.
    pub fn line(&self, span: Span) -> Option<(FileId, u32)> {
        let (file, range) = self.range(span)?;
        Some((file, self.line_starts(file).partition_point(|&start| start as usize <= range.start).max(1) as u32))
    }

    pub fn position(&self, span: Span) -> Option<Position> {
        let ((file, line), (_, range)) = (self.line(span)?, self.range(span)?);
        let before = self
            .file_text(file)
            .get(self.line_starts(file)[line as usize - 1] as usize..range.start)
            .unwrap_or_default();
        Some(Position { file, line, column: before.chars().count() as u32 + 1 })
    }

    fn line_starts(&self, file: FileId) -> &[u32] {
        let file = &self.files[file.index()];
        file.line_starts.get_or_init(|| line_starts(&file.text))
    }
}

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

fn line_starts(text: &str) -> Vec<u32> {
    let first = text.len() - text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).len();
    let ends_line = |&(at, found): &(usize, &str)| found == "\n" || !text[at..].starts_with("\r\n");
    let rest = text.match_indices(['\n', '\r']).filter(ends_line).map(|(at, _)| at + 1);
    std::iter::once(first).chain(rest).map(|start| start as u32).collect()
}
