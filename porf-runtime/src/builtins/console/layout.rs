//! Decides where the entries of an object go: on one line, in columns, or one to a line.

use super::text::{Part, contains, item, join, text, width};
use crate::{JsString, List, Result, Value, Vm};

pub const LINE_WIDTH: usize = 80;
/// Lists no longer than this are never set in columns.
const SHORT_LIST: usize = 6;
const MAX_COLUMNS: usize = 12;
/// A comma and a space.
const GAP: usize = 2;

/// An object whose entries have been turned to text.
pub struct Block {
    /// What stands before the entries, and ends in `{` or `[`.
    pub opening: JsString,
    /// The part of the opening's length that does not count towards the line's.
    pub uncounted: usize,
    pub entries: List,
    pub is_list: bool,
    pub is_numeric: bool,
    /// The last entry is a note that stays out of the columns.
    pub is_cut: bool,
}

impl Block {
    pub fn lay_out(&self, vm: Vm, indentation: usize, may_share_line: bool) -> Result<JsString> {
        let closing = if self.is_list { "]" } else { "}" };
        let rows = if self.is_list && self.entries.len() > SHORT_LIST { self.rows(vm, indentation)? } else { None };
        if rows.is_none() && may_share_line {
            let entries = join(vm, &self.entries, vm.string(", ")?)?;
            let length = indentation + self.opening.len(vm) - self.uncounted + entries.len(vm) + GAP + 10;
            if length <= LINE_WIDTH && !contains(vm.view(entries)?, b'\n') && !contains(vm.view(self.opening)?, b'\n') {
                return text!(vm, self.opening, " ", entries, " ", closing);
            }
        }
        let new_line = text!(vm, "\n", Part::Spaces(indentation))?;
        let lines = join(vm, rows.as_ref().unwrap_or(&self.entries), text!(vm, ",", new_line, "  ")?)?;
        text!(vm, self.opening, new_line, "  ", lines, new_line, closing)
    }

    /// Sets short entries of similar widths in a roughly square table.
    fn rows(&self, vm: Vm, indentation: usize) -> Result<Option<List>> {
        let (cells, note) = self.entries.split_at(self.entries.len() - usize::from(self.is_cut));
        let (mut total, mut widest) = (0, 0);
        for &cell in cells {
            let width = width(vm, item(cell))? + GAP;
            (total, widest) = (total + width, widest.max(width));
        }
        if 3 * widest + indentation >= LINE_WIDTH || total <= 5 * widest && widest > SHORT_LIST + GAP {
            return Ok(None);
        }
        let unevenness = libm::sqrt(widest as f64 - total as f64 / self.entries.len() as f64);
        let typical = (widest as f64 - 3.0 - unevenness).max(1.0);
        // A character is about two and a half times as high as it is wide.
        let square = (libm::sqrt(2.5 * typical * cells.len() as f64) / typical + 0.5) as usize;
        let columns = square.min((LINE_WIDTH - indentation) / widest).min(MAX_COLUMNS);
        if columns <= 1 {
            return Ok(None);
        }

        let mut widths = [0; MAX_COLUMNS];
        for (index, &cell) in cells.iter().enumerate() {
            widths[index % columns] = widths[index % columns].max(width(vm, item(cell))?);
        }
        let mut rows = List::<Value>::new();
        for row in cells.chunks(columns) {
            let mut line = JsString::EMPTY;
            for (index, (&cell, column)) in row.iter().zip(widths).enumerate() {
                let (padding, is_last) = (Part::Spaces(column - width(vm, item(cell))?), index + 1 == row.len());
                line = match (self.is_numeric, is_last) {
                    (true, _) => text!(vm, line, padding, item(cell), if is_last { "" } else { ", " }),
                    (false, true) => text!(vm, line, item(cell)),
                    (false, false) => text!(vm, line, item(cell), ", ", padding),
                }?;
            }
            rows.push(vm, line)?;
        }
        rows.extend(vm, note)?;
        Ok(Some(rows))
    }
}
