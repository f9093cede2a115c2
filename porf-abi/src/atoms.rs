//! The names that the runtime itself uses, and the well-known symbols.
//!
//! The runtime lays the atoms out as interned strings from [`memory::ATOMS`] on, so their addresses are constants.

use crate::layout::string;
use crate::memory;

/// Calls a macro with every atom, in the form `identifier,` or `identifier = "text",`. No text is one character long.
#[macro_export]
macro_rules! for_each_atom {
    ($callback:ident) => {
        $callback! {
            // The core.
            empty = "", length, name, message, stack, cause, errors, error, suppressed, prototype, constructor,
            toString, valueOf, toLocaleString, join, callee, caller, arguments, default, Error, NaN, Infinity,
            undefined, null, true_ = "true", false_ = "false", boolean, number, bigint, string, symbol, object, function,
            value, writable, enumerable, configurable, get, set, out_of_memory = "out of memory",
            // Proxies.
            apply, construct, defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, has,
            isExtensible, ownKeys, preventExtensions, setPrototypeOf, proxy, revoke,
            // The language.
            next, done, return_ = "return", throw, raw, with, url,
            // Arrays.
            values,
            // Buffers.
            maxByteLength,
            // Strings and regular expressions.
            lastIndex, index, input, groups, indices, exec, flags, source, global, ignoreCase, multiline, dotAll,
            unicode, unicodeSets, sticky, hasIndices,
            // JSON and dates.
            toJSON, rawJSON, toISOString,
            // Collections and iterators.
            add, size, keys, mode, padding,
            // Promises.
            then, resolve, reject, promise, status, reason, fulfilled, rejected,
            // Host globals.
            code,
        }
    };
}

macro_rules! define {
    (@text $name:ident) => { stringify!($name) };
    (@text $name:ident $text:literal) => { $text };
    ($($name:ident $(= $text:literal)?,)*) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy)]
        pub enum Atom { $($name,)* }

        pub const TEXTS: &[&str] = &[$(define!(@text $name $($text)?),)*];
    };
}

for_each_atom!(define);

/// The size of the cell that holds an atom of this length.
pub const fn cell_size(length: usize) -> u32 {
    (string::INLINE + length as u32).next_multiple_of(8)
}

/// The address of each atom, and then the end of the last.
pub const ADDRESSES: &[u32; TEXTS.len() + 1] = &{
    let mut addresses = [memory::ATOMS; TEXTS.len() + 1];
    let mut index = 0;
    while index < TEXTS.len() {
        assert!(TEXTS[index].len() != 1, "strings of one character are in `memory::CHARACTERS`");
        addresses[index + 1] = addresses[index] + cell_size(TEXTS[index].len());
        index += 1;
    }
    assert!(addresses[index] <= memory::ARGUMENTS);
    addresses
};

const BUCKETS: usize = 1024;

const fn bucket(length: usize, first: u16, last: u16) -> usize {
    (length * 97 + first as usize * 31 + last as usize) % BUCKETS
}

/// An open-addressed table of one more than each non-empty atom's index.
static BY_TEXT: [u16; BUCKETS] = {
    let mut table = [0; BUCKETS];
    let mut index = 1;
    while index < TEXTS.len() {
        let text = TEXTS[index].as_bytes();
        let mut at = bucket(text.len(), text[0] as u16, text[text.len() - 1] as u16);
        while table[at] != 0 {
            at = (at + 1) % BUCKETS;
        }
        index += 1;
        table[at] = index as u16;
    }
    table
};

/// The address of the interned string with these code units, if the runtime has it in every instance.
pub fn address(units: &[u16]) -> Option<u32> {
    let mut at = match *units {
        [] => return Some(ADDRESSES[Atom::empty as usize]),
        [unit] => return (unit < 256).then(|| memory::CHARACTERS + memory::CHARACTER_SIZE * u32::from(unit)),
        [first, .., last] => bucket(units.len(), first, last),
    };
    loop {
        let index = usize::from(BY_TEXT[at]).checked_sub(1)?;
        if TEXTS[index].len() == units.len() && TEXTS[index].bytes().map(u16::from).eq(units.iter().copied()) {
            return Some(ADDRESSES[index]);
        }
        at = (at + 1) % BUCKETS;
    }
}

/// Calls a macro with the name of every well-known symbol.
#[macro_export]
macro_rules! for_each_symbol {
    ($callback:ident) => {
        $callback! {
            asyncDispose, asyncIterator, dispose, hasInstance, isConcatSpreadable, iterator, match_ = "match", matchAll,
            replace, search, species, split, toPrimitive, toStringTag, unscopables,
        }
    };
}

macro_rules! define_symbols {
    ($($name:ident $(= $text:literal)?,)*) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy)]
        pub enum WellKnownSymbol { $($name,)* }

        pub const SYMBOLS: &[&str] = &[$(define!(@text $name $($text)?),)*];
    };
}

for_each_symbol!(define_symbols);

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    fn find(text: &str) -> Option<u32> {
        address(&text.encode_utf16().collect::<Vec<_>>())
    }

    #[test]
    fn finds_each_atom_at_its_own_address() {
        for (text, &expected) in TEXTS.iter().zip(ADDRESSES) {
            assert_eq!(find(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn finds_latin1_characters_and_nothing_else() {
        assert_eq!(find("é"), Some(memory::CHARACTERS + 0xe9 * memory::CHARACTER_SIZE));
        assert_eq!([find("λ"), find("lenght")], [None, None]);
    }
}
