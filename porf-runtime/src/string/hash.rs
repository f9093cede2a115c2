//! The hash of a string's contents. It has a random seed, so that nobody can choose keys that collide.

use porf_abi::layout::string::HASH;

use crate::{JsString, Result, View, Vm};

/// In a string's flags: its hash has been computed.
const HASHED: u16 = 16;

#[inline(always)]
fn fold(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// Of fewer than eight bytes. Loads that overlap take the place of a loop.
#[inline(always)]
fn big_endian(bytes: &[u8]) -> u64 {
    let byte = |index: usize| u64::from(bytes[index]) << (8 * (bytes.len() - 1 - index));
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&high), Some(&low)) => {
            u64::from(u32::from_be_bytes(high)) << (8 * (bytes.len() - 4)) | u64::from(u32::from_be_bytes(low))
        }
        _ if bytes.is_empty() => 0,
        _ => byte(0) | byte(bytes.len() / 2) | byte(bytes.len() - 1),
    }
}

impl Vm {
    #[inline]
    pub fn string_hash(self, string: JsString) -> Result<u32> {
        let string = self.twin(string).unwrap_or(string);
        if self.flags(string.address()) & HASHED == 0 {
            self.set_hash(string, self.hash_view(self.view(string)?));
        }
        Ok(self.load(string.address() + HASH))
    }

    pub(super) fn set_hash(self, string: JsString, hash: u32) {
        self.set_flags(string.address(), self.flags(string.address()) | HASHED);
        self.store(string.address() + HASH, hash);
    }

    /// Each step takes the low bytes and the high bytes of eight code units, so the width makes no difference.
    pub(super) fn hash_view(self, view: View) -> u32 {
        if self.state().hash_seed == [0; 2] {
            self.state().hash_seed = self.new_seed();
        }
        let [start, factor] = self.state().hash_seed;
        let step = |state: u64, low: u64, high: u64| fold(state ^ low, factor ^ high);
        let state = match view {
            View::Narrow(units) => {
                let (words, rest) = units.as_chunks();
                let state = words.iter().fold(start, |state, &word| step(state, u64::from_be_bytes(word), 0));
                step(state, big_endian(rest), 0)
            }
            View::Wide(units) => {
                let bytes = |units: &[u16], shift: u32| {
                    units.iter().fold(0, |word, &unit| word << 8 | u64::from(unit >> shift & 0xff))
                };
                let (words, rest) = units.as_chunks::<8>();
                let state = words.iter().fold(start, |state, word| step(state, bytes(word, 0), bytes(word, 8)));
                step(state, bytes(rest, 0), bytes(rest, 8))
            }
        };
        (fold(state ^ view.len() as u64, 0x9e37_79b9_7f4a_7c15) >> 16) as u32
    }
}
