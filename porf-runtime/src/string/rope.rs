//! Concatenation, which is put off until the code units are needed.

use alloc::vec::Vec;

use porf_abi::layout::string::{DATA, HASH, LENGTH, MAX_LENGTH};

use super::{LEFT, MIN_SHARED, RIGHT};
use crate::{JsString, Result, Vm, grow};

/// The cell holds the code units of flattened ropes and is no value itself. Its length says how many are in use, and
/// its hash how many there is room for, so that a loop that appends to a string and reads it copies only what it adds.
const BUFFER: u16 = 8;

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
        let string = self.new_flat(length, wide)?;
        string.fill(self, 0, left.flat_view(self));
        string.fill(self, split, right.flat_view(self));
        Ok(string)
    }

    #[inline(never)]
    pub(crate) fn flatten(self, rope: JsString) -> Result<()> {
        let (length, wide) = (rope.len(self), rope.is_wide(self));
        let mut first = rope;
        while first.data(self) == 0 {
            first = self.load(first.address() + LEFT);
        }
        let owner = first.owner(self);
        let appends = self.flags(owner.address()) & BUFFER != 0
            && (first.data(self), first.len(self)) == (owner.data(self), owner.len(self));
        let (buffer, kept) = if appends && owner.is_wide(self) == wide && length <= self.capacity(owner) {
            (owner, first.len(self))
        } else {
            let room = if appends { length.max(first.len(self) / 2 * 3).min(MAX_LENGTH as usize) } else { length };
            let buffer = self.new_flat(room, wide)?;
            self.set_flags(buffer.address(), self.flags(buffer.address()) | BUFFER);
            self.store(buffer.address() + HASH, room as u32);
            (buffer, 0)
        };
        self.store(buffer.address() + LENGTH, length as u32);
        if !self.copy_leaves(rope, buffer, kept) {
            self.store(buffer.address() + LENGTH, kept as u32);
            return Err(self.out_of_memory());
        }
        self.store(rope.address() + DATA, buffer.data(self));
        self.store(rope.address() + LEFT, [buffer.address(), 0]);
        self.barrier(rope.address());
        Ok(())
    }

    fn capacity(self, buffer: JsString) -> usize {
        self.load::<u32>(buffer.address() + HASH) as usize
    }

    /// Copies all but the first `kept` code units, from the right, since ropes mostly lean left. Gives false if there
    /// is no memory to walk the rope.
    fn copy_leaves(self, rope: JsString, buffer: JsString, kept: usize) -> bool {
        let mut pending = Vec::<u32>::new();
        let (mut node, mut end) = (rope, rope.len(self));
        while end > kept {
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
            buffer.fill(self, end, leaf.flat_view(self));
        }
        true
    }
}
