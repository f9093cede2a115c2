//! The hash table of a `Map` or a `Set`, which keeps its keys in the order in which they came.
//!
//! It is one values cell: a header, the entries, and an index into them that is probed linearly and is at most half
//! full. A deleted entry is a hole until the table is rebuilt. Each entry has a serial number, by which a [`Cursor`]
//! finds its place again after that, so a table need not know who is iterating over it.
//!
//! Keys are hashed the quick way until a search is implausibly long, and from then on with a secret.

use crate::table::mix;
use crate::{Object, Result, Unboxed, Value, Values, View, Vm};

/// The index is at its smallest with twice as many slots.
const MIN_CAPACITY: u32 = 4;
const MAX_CAPACITY: u32 = 1 << 25;
/// By chance, fewer than one search in 10^10 is longer.
const LONGEST_PROBE: u32 = 128;

/// A slot is one of these, or the bits of a hash above the mask and an entry's position plus `FIRST_ENTRY` below it.
const EMPTY: u32 = 0;
const DELETED: u32 = 1;
const FIRST_ENTRY: u32 = 2;

/// The collector reads headers, serial numbers and slots as values, so none of their words has its top bit set.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Header {
    capacity: u32,
    /// How many entries have been made, holes included.
    used: u32,
    size: u32,
    /// Every entry before this one is a hole.
    first: u32,
    next_serial: u64,
    /// 0 while keys are hashed the quick way.
    secret: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entry {
    pub key: Value,
    /// In a set, the key again.
    pub value: Value,
    serial: u64,
}

const HEADER_ITEMS: u32 = size_of::<Header>() as u32 / 8;
const ENTRY_ITEMS: u32 = size_of::<Entry>() as u32 / 8;

/// A place in a table's order, which stays right whatever is done to the table.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// Where the next entry is, unless the table has been rebuilt.
    pub position: u32,
    /// The least serial number that has not been visited.
    pub serial: u64,
}

/// A `Map` or `Set` object, whose only field holds its storage.
#[derive(Clone, Copy)]
pub struct Table(pub Object);

#[derive(Clone, Copy)]
struct Storage(Values);

/// The outcome of a search: the slot that leads to the entry, or the one that a new entry would take.
struct Found {
    storage: Storage,
    hash: u32,
    slot: u32,
    position: Option<u32>,
}

impl Storage {
    fn new(vm: Vm, capacity: u32, earlier: Header) -> Result<Self> {
        let storage = Self(vm.new_values((HEADER_ITEMS + (ENTRY_ITEMS + 1) * capacity) as usize)?);
        *storage.header(vm) = Header { capacity, used: 0, size: 0, first: 0, ..earlier };
        Ok(storage)
    }

    #[inline(always)]
    fn header<'a>(self, vm: Vm) -> &'a mut Header {
        // SAFETY: the cell starts with a header.
        unsafe { &mut *vm.pointer(self.0.item_address(0)) }
    }

    #[inline(always)]
    fn entry<'a>(self, vm: Vm, position: u32) -> &'a mut Entry {
        debug_assert!(position < self.header(vm).capacity);
        // SAFETY: there is room for `capacity` entries after the header.
        unsafe { &mut *vm.pointer(self.0.item_address(HEADER_ITEMS + ENTRY_ITEMS * position)) }
    }

    fn entries<'a>(self, vm: Vm) -> &'a [Entry] {
        vm.slice(self.0.item_address(HEADER_ITEMS), self.header(vm).used)
    }

    #[inline(always)]
    fn mask(self, vm: Vm) -> u32 {
        2 * self.header(vm).capacity - 1
    }

    /// The address of a slot; `index` wraps around.
    #[inline(always)]
    fn slot(self, vm: Vm, index: u32) -> u32 {
        self.0.item_address(HEADER_ITEMS + ENTRY_ITEMS * self.header(vm).capacity) + 4 * (index & self.mask(vm))
    }

    #[inline(always)]
    fn append(self, vm: Vm, slot: u32, hash: u32, entry: Entry) {
        let mask = self.mask(vm);
        let position = self.header(vm).used;
        *self.entry(vm, position) = entry;
        vm.store(slot, (hash & !mask) | (position + FIRST_ENTRY));
        let header = self.header(vm);
        (header.used, header.size) = (position + 1, header.size + 1);
    }
}

/// CanonicalizeKeyedCollectionKey. After it, equal numbers have equal bits.
#[inline(always)]
pub fn canonical(key: Value) -> Value {
    match key.as_number() {
        Some(number) if key.as_int().is_none() => Value::number(number + 0.0),
        _ => key,
    }
}

#[inline(always)]
fn have_same_contents(vm: Vm, key: Value, other: Value) -> Result<bool> {
    match (key.as_string(), other.as_string()) {
        (Some(key), Some(other)) => Ok(key.flat_view(vm) == other.flat_view(vm)),
        _ => Ok(key.is_bigint() && vm.strict_equals(key, other)?),
    }
}

/// It flattens a string.
#[inline(always)]
fn hash(vm: Vm, key: Value, secret: u64) -> Result<u32> {
    let bits = match key.as_string() {
        _ if secret != 0 || key.is_bigint() => hash_contents(vm, key, secret)?,
        Some(string) => vm.string_hash(string)?.into(),
        None => key.bits(),
    };
    Ok(mix(bits) >> 1)
}

/// Evaluates the key's words as a polynomial at the secret, modulo a prime, where no two keys agree at many points.
#[inline(never)]
fn hash_contents(vm: Vm, key: Value, secret: u64) -> Result<u64> {
    const PRIME: u64 = (1 << 61) - 1;
    let point = u128::from((secret ^ 0x0a5c_93d1_7be2_4f69) & PRIME);
    let mut sum = 1;
    let mut add = |word: u32| {
        let product = u128::from(sum + u64::from(word)) * point;
        let folded = (product as u64 & PRIME) + (product >> 61) as u64;
        sum = (folded & PRIME) + (folded >> 61);
    };
    match key.unbox() {
        Unboxed::String(string) => match vm.view(string)? {
            View::Narrow(units) => units.iter().for_each(|&unit| add(unit.into())),
            View::Wide(units) => units.iter().for_each(|&unit| add(unit.into())),
        },
        Unboxed::BigInt(integer) => integer.digits(vm).iter().copied().for_each(&mut add),
        _ => [key.tag(), key.payload()].into_iter().for_each(&mut add),
    }
    Ok(sum)
}

impl Table {
    /// Empties the table, which is also how it starts.
    pub fn clear(self, vm: Vm) -> Result<()> {
        let earlier = self.0.field(vm, 0).as_values().map_or_else(Header::default, |cell| *Storage(cell).header(vm));
        self.0.set_field(vm, 0, Storage::new(vm, MIN_CAPACITY, earlier)?.0);
        Ok(())
    }

    /// Gives it the entries of another table.
    pub fn copy_from(self, vm: Vm, source: Self) -> Result<()> {
        self.0.set_field(vm, 0, vm.values_from(source.storage(vm).0.items(vm))?);
        Ok(())
    }

    #[inline(always)]
    fn storage(self, vm: Vm) -> Storage {
        Storage(Values::at(self.0.field(vm, 0).payload()))
    }

    #[inline]
    pub fn size(self, vm: Vm) -> u32 {
        self.storage(vm).header(vm).size
    }

    /// `key` is canonical.
    #[inline(always)]
    fn find(self, vm: Vm, key: Value) -> Result<Found> {
        loop {
            let storage = self.storage(vm);
            let hash = hash(vm, key, storage.header(vm).secret)?;
            let mask = storage.mask(vm);
            let mut vacant = 0;
            for index in hash..hash + LONGEST_PROBE {
                let slot = storage.slot(vm, index);
                let contents: u32 = vm.load(slot);
                if contents < FIRST_ENTRY {
                    vacant = if vacant == 0 { slot } else { vacant };
                    if contents == EMPTY {
                        return Ok(Found { storage, hash, slot: vacant, position: None });
                    }
                } else if contents ^ hash <= mask {
                    let position = (contents & mask) - FIRST_ENTRY;
                    let other = storage.entry(vm, position).key;
                    if other == key || have_same_contents(vm, key, other)? {
                        return Ok(Found { storage, hash, slot, position: Some(position) });
                    }
                }
            }
            self.choose_secret(vm)?;
        }
    }

    #[cold]
    fn choose_secret(self, vm: Vm) -> Result<()> {
        let header = *self.storage(vm).header(vm);
        let mut bytes = [0; 8];
        (vm.host().random)(&mut bytes);
        // It differs from the last one even if the host has no randomness.
        let secret = u64::from_le_bytes(bytes).wrapping_add(header.secret).wrapping_add(0x1234_5678_9abc_def1);
        self.rebuild(vm, header.capacity, secret >> 3 | 1)
    }

    #[inline(never)]
    fn rebuild(self, vm: Vm, capacity: u32, secret: u64) -> Result<()> {
        if capacity > MAX_CAPACITY {
            return Err(vm.range_error("Maximum size of a Map or Set exceeded"));
        }
        let old = self.storage(vm);
        let new = Storage::new(vm, capacity, Header { secret, ..*old.header(vm) })?;
        // Keys are flat already, so hashing them allocates nothing.
        for &entry in old.entries(vm).iter().filter(|entry| !entry.key.is_hole()) {
            let hash = hash(vm, entry.key, secret)?;
            let mut index = hash;
            while vm.load::<u32>(new.slot(vm, index)) != EMPTY {
                index += 1;
            }
            new.append(vm, new.slot(vm, index), hash, entry);
        }
        self.0.set_field(vm, 0, new.0);
        Ok(())
    }

    #[inline(never)]
    pub fn get(self, vm: Vm, key: Value) -> Result<Option<Value>> {
        let Found { storage, position, .. } = self.find(vm, canonical(key))?;
        Ok(position.map(|position| storage.entry(vm, position).value))
    }

    #[inline]
    pub fn has(self, vm: Vm, key: Value) -> Result<bool> {
        Ok(self.get(vm, key)?.is_some())
    }

    #[inline(never)]
    pub fn set(self, vm: Vm, key: Value, value: Value) -> Result<()> {
        let key = canonical(key);
        loop {
            let Found { storage, hash, slot, position } = self.find(vm, key)?;
            let Header { capacity, used, size, next_serial, secret, .. } = *storage.header(vm);
            if let Some(position) = position {
                storage.entry(vm, position).value = value;
            } else if used < capacity {
                storage.append(vm, slot, hash, Entry { key, value, serial: next_serial });
                storage.header(vm).next_serial += 1;
            } else {
                // Small tables grow faster, since rebuilding is most of their cost.
                let growth = if capacity < 256 { 4 } else { 2 };
                self.rebuild(vm, if size > capacity / 2 { growth * capacity } else { capacity }, secret)?;
                continue;
            }
            if key.is_cell() || value.is_cell() {
                vm.barrier(storage.0.address());
            }
            return Ok(());
        }
    }

    #[inline]
    pub fn add(self, vm: Vm, key: Value) -> Result<()> {
        let key = canonical(key);
        self.set(vm, key, key)
    }

    #[inline(never)]
    pub fn delete(self, vm: Vm, key: Value) -> Result<bool> {
        let Found { storage, slot, position: Some(position), .. } = self.find(vm, canonical(key))? else {
            return Ok(false);
        };
        vm.store(slot, DELETED);
        let entry = storage.entry(vm, position);
        (entry.key, entry.value) = (Value::HOLE, Value::HOLE);
        let Header { capacity, used, size, mut first, secret, .. } = *storage.header(vm);
        while first < used && storage.entry(vm, first).key.is_hole() {
            first += 1;
        }
        let header = storage.header(vm);
        (header.first, header.size) = (first, size - 1);
        if size <= capacity / 8 && capacity > 4 * MIN_CAPACITY {
            self.rebuild(vm, capacity / 4, secret)?;
        }
        Ok(true)
    }

    /// Gives the entry after the cursor, and moves the cursor past it.
    #[inline]
    pub fn next(self, vm: Vm, cursor: &mut Cursor) -> Option<Entry> {
        let storage = self.storage(vm);
        let entries = storage.entries(vm);
        let mut position = cursor.position as usize;
        // The entry that was visited last is still just before the cursor, unless the table has been rebuilt.
        if position > 0 && entries.get(position - 1).is_none_or(|last| last.serial + 1 != cursor.serial) {
            position = entries.partition_point(|entry| entry.serial < cursor.serial);
        }
        position = position.max(storage.header(vm).first as usize);
        while entries.get(position)?.key.is_hole() {
            position += 1;
        }
        *cursor = Cursor { position: position as u32 + 1, serial: entries[position].serial + 1 };
        Some(entries[position])
    }

    /// Visits each entry in order, those that `visit` adds included.
    pub fn for_each(self, vm: Vm, visit: &mut dyn FnMut(Value, Value) -> Result<()>) -> Result<()> {
        let mut cursor = Cursor::default();
        while let Some(entry) = self.next(vm, &mut cursor) {
            visit(entry.key, entry.value)?;
        }
        Ok(())
    }
}
