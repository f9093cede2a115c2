//! The instructions that join the parts of a function which the back end has split.

/// A place where a part can be entered. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Door(pub u32);

impl Door {
    pub const INDEX_BITS: u32 = 14;

    pub fn new(part: usize, index: usize) -> Self {
        Self((part << Self::INDEX_BITS | (index + 1)) as u32)
    }
}

/// Operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartOp {
    /// `[first]`: a run of so many values.
    NewSlots(u32),
    /// `[slots]`
    Load(u32),
    /// `[slots, value]`
    Store(u32),
    /// `[slots]`: runs parts, from this door on, until one gives the function's result or the exception marker.
    Run(Door),
    /// The slots that the part was called with.
    Slots,
    /// The door that the part was called for.
    Entered,
    /// What the part returns to go on at a door.
    Leave(Door),
    /// `[frame, slots]`: has a generator's frame resume at a door.
    Park(Door),
    /// Gives the value that the frame was resumed with, or throws.
    Resumed,
}
