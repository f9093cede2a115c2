//! What a training run has seen: which code is hot, and the types, shapes and callees in it.
//!
//! Nothing here need be true. It only replaces guesses, and specialised code checks every guess.

mod parse;
mod sites;

use std::collections::BTreeMap;

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind;

pub use self::sites::Outlines;
use crate::diagnostic::{Diagnostic, Severity};

/// The share of a profile that may be out of date before the build warns.
const STALE: f64 = 0.2;

/// The contents of a profile, or of several that have been joined.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub(crate) functions: BTreeMap<u32, Record>,
    pub(crate) shapes: Vec<Shape>,
    /// How often each source was used with each set of flags.
    patterns: BTreeMap<(Vec<u16>, String), f64>,
}

/// What was seen of one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub calls: f64,
    /// By their letters and places.
    pub sites: BTreeMap<(u8, u32), Site>,
}

/// One operation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Site {
    pub count: f64,
    /// For each of the values that [`sites::Outline::site`] lists.
    pub fields: [Seen; 3],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// See [`porf_abi::profile::seen`].
    pub flags: u16,
    /// The most bits that an integer's magnitude had, if there was any integer.
    pub bits: Option<u8>,
    pub has_negative: bool,
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    TypedArray(ElementKind),
    /// With its function's id.
    Closure(u32),
    Intrinsic(Intrinsic),
    Method(Intrinsic, Vec<u16>),
    /// With its index in [`Profile::shapes`].
    Shaped(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub root: Root,
    pub keys: Vec<Vec<u16>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Root {
    /// With its number of inline slots.
    Literal(u32),
    /// With its constructor's id.
    Instance(u32),
}

impl Profile {
    /// The regular expressions, most used first: each source and flags, with its share of all uses.
    pub fn patterns(&self) -> Vec<(&[u16], &str, f64)> {
        let total: f64 = self.patterns.values().sum();
        let shares = self.patterns.iter().map(|((source, flags), count)| (&source[..], &flags[..], count / total));
        let mut patterns: Vec<_> = shares.collect();
        patterns.sort_by(|a, b| b.2.total_cmp(&a.2));
        patterns
    }

    /// A warning, if much of the recorded work was done in functions that the program no longer has.
    pub(crate) fn staleness(&self, outlines: &Outlines) -> Option<Diagnostic> {
        let gone = self.functions.iter().filter(|(id, _)| outlines.function(**id).is_none());
        let share =
            gone.map(|(_, record)| record.work()).sum::<f64>() / self.functions.values().map(Record::work).sum::<f64>();
        (share > STALE).then(|| {
            let message = format!("{:.0}% of the profile is about functions that have changed", 100.0 * share);
            let warning = Diagnostic { severity: Severity::Warning, ..Diagnostic::without_location(message) };
            warning.with_help("train the program again, to get all of its speed")
        })
    }
}

impl Record {
    pub fn work(&self) -> f64 {
        self.calls + self.sites.values().map(|site| site.count).sum::<f64>()
    }
}
