//! Concatenation, which is put off until the code units are needed.

use alloc::vec::Vec;
use core::ops::Range;

use porf_abi::layout::string::{DATA, HASH, INLINE, LENGTH, MAX_LENGTH};

use super::{LEFT, MIN_SHARED, RIGHT, WORD};
use crate::{JsString, Result, Vm, grow};

/// The cell holds the code units of flattened ropes and is no value itself. Its length says how many are in use, and
/// its hash how many there is room for, so that a loop that appends to a string and reads it copies only what it adds.
/// For a loop that prepends, the room is before them.
const BUFFER: u16 = 8;

// The fields of a buffer are read and written together.
const _: () = assert!(DATA == LENGTH + 4 && HASH == DATA + 4);

impl Vm {
    #[inline(never)]
    pub fn concat(self, left: JsString, right: JsString) -> Result<JsString> {
        let (split, length) = (left.len(self), left.len(self) + right.len(self));
        if split == 0 || split == length {
            return Ok(if split == 0 { right } else { left });
        }
        let wide = left.is_wide(self) || right.is_wide(self);
        if length >= MIN_SHARED {
            self.check_string_length(length)?;
            return self.new_indirect(length, wide, 0, [left.address(), right.address()]);
        }
        if length <= WORD
            && !wide
            && let (Some(head), Some(tail)) = (self.word_at(left.data(self)), self.word_at(right.data(self)))
        {
            return self.string_of_word(length, head & !(u128::MAX << (8 * split)) | tail << (8 * split));
        }
        self.copy_both(left, right, wide)
    }

    #[inline(never)]
    fn copy_both(self, left: JsString, right: JsString, wide: bool) -> Result<JsString> {
        let split = left.len(self);
        let string = self.new_flat(split + right.len(self), wide)?;
        if string.len(self) > WORD
            && !wide
            && let [Some(head), Some(tail)] = [left, right].map(|half| self.bytes_at::<MIN_SHARED>(half.data(self)))
        {
            // The cell has room for two words. What does not belong goes after the string's end.
            self.store(string.data(self), head);
            for (index, &part) in tail.as_chunks::<8>().0.iter().enumerate() {
                self.store(string.data(self) + (split + 8 * index).min(2 * WORD - 8) as u32, part);
            }
            return Ok(string);
        }
        string.fill(self, 0, left.flat_view(self));
        string.fill(self, split, right.flat_view(self));
        Ok(string)
    }

    #[inline(never)]
    pub(crate) fn flatten(self, rope: JsString) -> Result<()> {
        let (length, wide) = (rope.len(self), rope.is_wide(self));
        let [first, last] = [LEFT, RIGHT].map(|side| {
            let mut leaf = rope;
            while leaf.data(self) == 0 {
                leaf = self.load(leaf.address() + side);
            }
            leaf
        });
        let shift = u32::from(wide);
        let appends = self.margins(first).is_some_and(|[_, after]| after == 0);
        let prepends = self.margins(last).is_some_and(|[before, _]| before == 0)
            && !(appends && first.len(self) >= last.len(self));
        let kept = if prepends { last } else { first };
        let (owner, added) = (kept.owner(self), length - kept.len(self));
        let has_room = match prepends {
            true => (owner.data(self) - owner.address() - INLINE) >> shift >= added as u32,
            false => appends && owner.len(self) + added <= self.capacity(owner),
        };
        let in_place = has_room && owner.is_wide(self) == wide;
        let buffer = if in_place {
            owner
        } else {
            let grown = if appends || prepends { kept.len(self) / 2 * 3 } else { 0 };
            let room = length.max(grown).min(MAX_LENGTH as usize);
            let buffer = self.new_flat(room, wide)?;
            let front = if prepends { (room - length) as u32 } else { 0 };
            self.set_flags(buffer.address(), self.flags(buffer.address()) | BUFFER);
            self.store(buffer.address() + LENGTH, [0, buffer.data(self) + (front << shift), room as u32 - front]);
            buffer
        };
        let before @ [used, data, capacity]: [u32; 3] = self.load(buffer.address() + LENGTH);
        // How far the buffer grows at its front, where the rope starts in it, and what of the rope is not there yet.
        let (front, start, new) = match (in_place, prepends) {
            (false, _) => (0, 0, 0..length),
            (true, false) => (0, used as usize - kept.len(self), length - added..length),
            (true, true) => (added as u32, 0, 0..added),
        };
        self.store(buffer.address() + LENGTH, [used + new.len() as u32, data - (front << shift), capacity + front]);
        if !self.copy_leaves(rope, new, buffer, start) {
            self.store(buffer.address() + LENGTH, before);
            return Err(self.out_of_memory());
        }
        self.store(rope.address() + DATA, buffer.data(self) + ((start as u32) << shift));
        self.store(rope.address() + LEFT, [buffer.address(), 0]);
        self.barrier(rope.address());
        Ok(())
    }

    /// If a flat string lies in a buffer: how many of the bytes in use there come before it, and how many after.
    fn margins(self, string: JsString) -> Option<[u32; 2]> {
        let owner = Some(string.owner(self)).filter(|owner| self.flags(owner.address()) & BUFFER != 0)?;
        let end = |part: JsString| part.data(self) + ((part.len(self) as u32) << u32::from(part.is_wide(self)));
        Some([string.data(self) - owner.data(self), end(owner) - end(string)])
    }

    fn capacity(self, buffer: JsString) -> usize {
        self.load::<u32>(buffer.address() + HASH) as usize
    }

    /// Copies the leaves in a range of code units, from the right, since ropes mostly lean left. Gives false if there
    /// is no memory to walk the rope.
    fn copy_leaves(self, rope: JsString, range: Range<usize>, buffer: JsString, start: usize) -> bool {
        let mut pending = Vec::<u32>::new();
        let (mut node, mut end) = (rope, rope.len(self));
        while end > range.start {
            let leaf = if node.data(self) != 0 {
                core::mem::replace(&mut node, pending.pop().map_or(rope, JsString::at))
            } else {
                let (left, right): (JsString, JsString) =
                    (self.load(node.address() + LEFT), self.load(node.address() + RIGHT));
                if right.data(self) == 0 {
                    if !grow(&mut pending, 1) {
                        return false;
                    }
                    pending.push(left.address());
                    node = right;
                    continue;
                }
                node = left;
                right
            };
            end -= leaf.len(self);
            if end < range.end {
                buffer.fill(self, start + end, leaf.flat_view(self));
            }
        }
        true
    }
}
