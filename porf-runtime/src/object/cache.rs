//! Named properties by way of caches: a global one, by shape and key, which also fills those of the program.
//!
//! What is known of a shape's own properties holds as long as the shape is used. What is known of its prototypes
//! holds until a property whose key falls in the same bucket changes on any prototype. Shapes and keys that a cache
//! holds are pinned, and a major collection empties all caches.

use alloc::vec::Vec;

use porf_abi::layout::{cache as site, object};
use porf_abi::memory::program;

use super::methods::Search;
use super::properties::Place;
use super::{Class, Shape, attribute, flag};
use crate::{Intrinsic, Key, Object, Result, Value, Vm, atom};

const BUCKETS: usize = 256;
const LOAD_ENTRIES: u32 = 2048;
const STORE_ENTRIES: u32 = 512;
pub(crate) const GLOBAL_CACHE_SIZE: u32 = (LOAD_ENTRIES + STORE_ENTRIES) * ENTRY_STRIDE;

/// A dictionary that has needed this many shapes is no longer cached.
const MAX_RENEWALS: u8 = 100;

/// In an inline cache that is in its bucket's list: the next one, or [`LAST`].
const SITE_NEXT: u32 = 12;
const LAST: u32 = 1;
/// In the inline cache of a field definition: the shape before, and the shape after.
const SITE_TRANSITION: u32 = 24;
/// In the inline cache of a load or a store: a second shape that has the property, and where. The offset of one in
/// the overflow slots is odd.
const SITE_SECOND: u32 = 32;
/// In the inline cache of a load: a second shape that inherits the property, and its value.
const SITE_SECOND_INHERITING: u32 = 24;
const SITE_SECOND_INHERITED: u32 = 40;
/// In the inline cache of a load or a store: how often it has missed.
const SITE_MISSES: u32 = 28;
/// Stands for the shape of every string.
const STRING_SHAPE: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
enum Outcome {
    /// The property is at an offset in the object.
    Inline,
    /// The property is at an offset in the overflow slots.
    Overflow,
    /// The value is inherited, or is the `undefined` of no property.
    Inherited,
    /// The value is an inherited getter or setter.
    Accessor,
    /// A store adds the property; the value's payload is the new shape.
    Added,
}

/// From one entry to the next, so that none lies in two cache lines.
const ENTRY_STRIDE: u32 = size_of::<Entry>().next_power_of_two() as u32;

#[derive(Clone, Copy)]
#[repr(C)]
struct Entry {
    shape: u32,
    key: u32,
    outcome: Outcome,
    /// The offset of an own property; otherwise the epoch of the key's bucket.
    detail: u32,
    value: Value,
}

#[derive(Clone, Copy)]
struct Bucket {
    epoch: u32,
    /// The first inline cache that holds an inherited value, or 0.
    sites: u32,
}

pub(crate) struct Caches {
    pub global: u32,
    /// The static roots that have an owner.
    pub claimed: Vec<u32>,
    buckets: [Bucket; BUCKETS],
}

impl Caches {
    pub fn new(global: u32) -> Self {
        Self { global, claimed: Vec::new(), buckets: [Bucket { epoch: 0, sites: 0 }; BUCKETS] }
    }
}

#[inline(always)]
fn bucket_of(key: Key) -> usize {
    (key.address().wrapping_mul(0x9e37_79b1) >> 24) as usize
}

impl Vm {
    #[inline(always)]
    fn entry_address(self, shape: Shape, key: Key, store: bool) -> u32 {
        // Only the part that depends on the shape is waited for, so the key alone is mixed.
        let hash = shape.address() / porf_abi::layout::shape::SIZE + (key.address().wrapping_mul(0x9e37_79b1) >> 21);
        let index = if store { LOAD_ENTRIES + hash % STORE_ENTRIES } else { hash % LOAD_ENTRIES };
        self.state().caches.global + index * ENTRY_STRIDE
    }

    #[inline(always)]
    fn cached(self, object: Object, key: Key, store: bool) -> Option<Entry> {
        let shape = object.shape_id(self);
        let entry: Entry = self.load(self.entry_address(shape, key, store));
        let is_current = || entry.outcome as u32 <= Outcome::Overflow as u32 || entry.detail == self.epoch(key);
        (entry.shape == shape.address() && entry.key == key.address() && is_current()).then_some(entry)
    }

    #[inline(always)]
    fn epoch(self, key: Key) -> u32 {
        self.state().caches.buckets[bucket_of(key)].epoch
    }

    #[inline(never)]
    fn record(self, shape: Shape, key: Key, store: bool, outcome: Outcome, detail: u32, value: Value) -> Option<Entry> {
        if shape.data(self).has(flag::DICTIONARY) {
            if shape.data(self).renewals >= MAX_RENEWALS {
                return None;
            }
            let own = matches!(outcome, Outcome::Inline | Outcome::Overflow);
            shape.edit(self, |shape| shape.flags |= if own { flag::OWN_CACHED } else { flag::INHERITED_CACHED });
        }
        self.pin(shape.address());
        self.pin(key.address());
        let entry = Entry { shape: shape.address(), key: key.address(), outcome, detail, value };
        self.store(self.entry_address(shape, key, store), entry);
        Some(entry)
    }

    fn record_slot(self, object: Object, key: Key, store: bool, slot: u32) -> Option<Entry> {
        let (outcome, start) = if slot < object.shape(self).capacity {
            (Outcome::Inline, object.address())
        } else {
            (Outcome::Overflow, self.load(object.address() + object::OVERFLOW))
        };
        self.record(
            object.shape_id(self),
            key,
            store,
            outcome,
            object.slot_address(self, slot) - start,
            Value::UNDEFINED,
        )
    }

    /// The address of an own property, which also goes in the inline cache at `site`, if there is one.
    #[inline(always)]
    fn own_address(self, object: Object, entry: Entry, site: u32) -> u32 {
        let place = [entry.shape, entry.detail | u32::from(entry.outcome == Outcome::Overflow)];
        if site != 0 && entry.outcome == Outcome::Overflow {
            self.store(site + SITE_SECOND, place);
        } else if site != 0 {
            self.store(site + SITE_SECOND, self.load::<[u32; 2]>(site + site::SHAPE));
            self.store(site + site::SHAPE, place);
        }
        self.placed_at(object, place[1])
    }

    #[inline(always)]
    fn placed_at(self, object: Object, offset: u32) -> u32 {
        let overflow = self.load::<u32>(object.address() + object::OVERFLOW).wrapping_sub(1);
        core::hint::select_unpredictable(offset & 1 == 0, object.address(), overflow) + offset
    }

    /// Counts a miss, and says whether to fill the cache. One that sees many shapes is rarely worth it.
    #[inline(always)]
    pub(crate) fn should_fill(self, site: u32) -> bool {
        let misses = self.load::<u32>(site + SITE_MISSES).wrapping_add(1);
        self.store(site + SITE_MISSES, misses);
        misses < 8 || misses.is_multiple_of(61)
    }

    /// The address of an own property, if the inline cache knows it.
    #[inline(always)]
    pub(crate) fn own_at_site(self, object: Object, site: u32) -> Option<u32> {
        let shape = object.shape_id(self).address();
        if shape == self.load(site + site::SHAPE) {
            return Some(object.address() + self.load::<u32>(site + site::OFFSET));
        }
        (shape == self.load(site + SITE_SECOND)).then(|| self.placed_at(object, self.load(site + SITE_SECOND + 4)))
    }

    /// The value of a property, if the inline cache knows it.
    #[inline(always)]
    pub(crate) fn load_at_site(self, target: Value, site: u32) -> Option<Value> {
        let shape = match target.as_object() {
            Some(object) => match self.own_at_site(object, site) {
                Some(address) => return Some(self.load(address)),
                None => object.shape_id(self).address(),
            },
            None => target.is_string().then_some(STRING_SHAPE)?,
        };
        if shape == self.load(site + site::INHERITING_SHAPE) {
            return Some(self.load(site + site::INHERITED_VALUE));
        }
        (shape == self.load(site + SITE_SECOND_INHERITING)).then(|| self.load(site + SITE_SECOND_INHERITED))
    }

    /// The shape that a store leads to by adding its property, if the inline cache knows it.
    #[inline(always)]
    pub(crate) fn added_at_site(self, object: Object, site: u32) -> Option<Shape> {
        (object.shape_id(self).address() == self.load(site + site::INHERITING_SHAPE))
            .then(|| Shape::at(self.load::<Value>(site + site::INHERITED_VALUE).payload()))
    }

    /// Notes in an inline cache what holds until the key changes on some prototype.
    #[inline(always)]
    fn remember_inherited(self, site: u32, shape: u32, key: Key, value: Value) {
        self.store(site + SITE_SECOND_INHERITING, self.load::<u32>(site + site::INHERITING_SHAPE));
        self.store(site + SITE_SECOND_INHERITED, self.load::<Value>(site + site::INHERITED_VALUE));
        self.store(site + site::INHERITING_SHAPE, shape);
        self.store(site + site::INHERITED_VALUE, value);
        if self.load::<u32>(site + SITE_NEXT) == 0 {
            let first = core::mem::replace(&mut self.state().caches.buckets[bucket_of(key)].sites, site);
            self.store(site + SITE_NEXT, first.max(LAST));
        }
    }

    #[inline(always)]
    fn use_load(self, object: Object, key: Key, entry: Entry, receiver: Value, site: u32) -> Result {
        match entry.outcome {
            Outcome::Inline | Outcome::Overflow => Ok(self.load(self.own_address(object, entry, site))),
            Outcome::Inherited => {
                if site != 0 {
                    self.remember_inherited(site, entry.shape, key, entry.value);
                }
                Ok(entry.value)
            }
            _ => self.call_getter(entry.value, receiver),
        }
    }

    /// A property of a string, by a key that is neither an index nor `length`.
    pub(crate) fn get_from_string(self, string: Value, key: Key, site: u32) -> Result {
        let prototype = self.intrinsic(Intrinsic::StringPrototype)?;
        let Some(value) = self.peek(prototype, key)? else { return self.get_named(prototype, key, string, 0) };
        self.remember_inherited(site, STRING_SHAPE, key, value);
        Ok(value)
    }

    /// Assigns to an own property, if the global cache knows it.
    #[inline(always)]
    pub(crate) fn store_cached(self, object: Object, key: Key, value: Value) -> Option<()> {
        let entry =
            self.cached(object, key, true).filter(|it| matches!(it.outcome, Outcome::Inline | Outcome::Overflow))?;
        self.write(object.address(), self.own_address(object, entry, 0), value);
        Some(())
    }

    /// A data property or its absence, if the global cache knows it.
    #[inline(always)]
    pub(crate) fn load_cached(self, object: Object, key: Key) -> Option<Value> {
        let entry = self.cached(object, key, false)?;
        match entry.outcome {
            Outcome::Inline => Some(self.load(object.address() + entry.detail)),
            Outcome::Overflow => Some(self.load(self.own_address(object, entry, 0))),
            Outcome::Inherited => Some(entry.value),
            _ => None,
        }
    }

    /// `[[Get]]` of a key that is no index. `site` is an inline cache, or 0.
    #[inline]
    pub(crate) fn get_named(self, object: Object, key: Key, receiver: Value, site: u32) -> Result {
        match self.cached(object, key, false) {
            Some(entry) => self.use_load(object, key, entry, receiver, site),
            None => self.get_uncached(object, key, receiver, site),
        }
    }

    #[inline(never)]
    fn get_uncached(self, object: Object, key: Key, receiver: Value, site: u32) -> Result {
        let search = self.search(object, key)?;
        match self.record_load(object, key, &search) {
            Some(entry) => self.use_load(object, key, entry, receiver, site),
            None => self.finish_get(&search, key, receiver),
        }
    }

    fn record_load(self, object: Object, key: Key, search: &Search) -> Option<Entry> {
        let inherited =
            |outcome, value| self.record(object.shape_id(self), key, false, outcome, self.epoch(key), value);
        match *search {
            Search::Absent => inherited(Outcome::Inherited, Value::UNDEFINED),
            Search::Found(holder, found) if found.attributes & attribute::ALIAS == 0 => match found.place {
                Place::Slot(slot) if holder == object && !found.is_accessor() => {
                    self.record_slot(object, key, false, slot)
                }
                Place::Slot(_) if holder == object => None,
                Place::Slot(_) if found.is_accessor() => inherited(Outcome::Accessor, found.getter(self)),
                Place::Slot(_) => inherited(Outcome::Inherited, found.value),
                _ => None,
            },
            _ => None,
        }
    }

    /// `object[key]` for a key that is no index. A dictionary's own table is as quick as the cache, and larger.
    #[inline]
    pub(crate) fn get_keyed(self, object: Object, key: Key) -> Result {
        if object.shape(self).flags & (flag::DICTIONARY | flag::WATCHED) == flag::DICTIONARY {
            return self.finish_get(&self.search(object, key)?, key, object.into());
        }
        self.get_named(object, key, object.into(), 0)
    }

    /// The value of a data property, or `undefined` if there is none, or `None` if that takes running JS.
    pub fn peek(self, object: Object, key: Key) -> Result<Option<Value>> {
        self.peek_at_site(object, key, 0)
    }

    pub(crate) fn peek_at_site(self, object: Object, key: Key, site: u32) -> Result<Option<Value>> {
        let named = key.as_index().is_none();
        if !named || self.cached(object, key, false).is_none_or(|entry| entry.outcome == Outcome::Accessor) {
            let search = self.search(object, key)?;
            match search {
                Search::Exotic(..) => return Ok(None),
                Search::Found(_, found) if found.is_accessor() => return Ok(None),
                _ if named && self.record_load(object, key, &search).is_some() => {}
                _ => return self.finish_get(&search, key, object.into()).map(Some),
            }
        }
        self.get_named(object, key, object.into(), site).map(Some)
    }

    /// Where in an object an own property lies, if the global cache knows that, and so has pinned the shape and the key.
    pub(crate) fn cached_offset(self, object: Object, key: Key) -> Option<u32> {
        self.cached(object, key, false).filter(|entry| entry.outcome == Outcome::Inline).map(|entry| entry.detail)
    }

    pub(super) fn find_own_slot(self, object: Object, key: Key) -> Option<u32> {
        if let Some(entry) = self.cached(object, key, false) {
            return Some(self.own_address(object, entry, 0));
        }
        let (slot, _) = object.shape_id(self).find(self, key)?;
        self.record_slot(object, key, false, slot);
        Some(object.slot_address(self, slot))
    }

    /// `[[Set]]` of a key that is no index, on the object itself. `site` is an inline cache, or 0.
    pub(crate) fn set_named(self, object: Object, key: Key, value: Value, site: u32) -> Result<bool> {
        let Some(entry) = self.cached(object, key, true) else { return self.set_uncached(object, key, value, site) };
        match entry.outcome {
            Outcome::Added => {
                if site != 0 {
                    self.remember_inherited(site, entry.shape, key, entry.value);
                }
                self.append_slot(object, Shape::at(entry.value.payload()), value)?
            }
            Outcome::Accessor => return self.call_setter(entry.value, object.into(), value),
            _ => self.write(object.address(), self.own_address(object, entry, site), value),
        }
        Ok(true)
    }

    #[inline(never)]
    fn set_uncached(self, object: Object, key: Key, value: Value, site: u32) -> Result<bool> {
        let search = self.search(object, key)?;
        let before = object.shape_id(self);
        let observed = before.data(self).has(flag::WATCHED | flag::LAZY)
            || (key == atom::prototype && object.is(self, Class::Function));
        let mut adds = false;
        match search {
            _ if observed || (site == 0 && before.data(self).has(flag::DICTIONARY)) => {}
            Search::Found(holder, found) if holder == object => {
                if let (Place::Slot(slot), attribute::WRITABLE) =
                    (found.place, found.attributes & (attribute::WRITABLE | attribute::ALIAS))
                    && self.record_slot(object, key, true, slot).is_some()
                {
                    return self.set_named(object, key, value, site);
                }
            }
            Search::Found(_, found) if found.is_accessor() => {
                self.record(before, key, true, Outcome::Accessor, self.epoch(key), found.setter(self));
            }
            Search::Found(..) | Search::Absent => adds = true,
            _ => {}
        }
        let done = self.finish_set(&search, object, key, value, object.into())?;
        if adds && object.shape(self).parent == Some(before) {
            self.record(
                before,
                key,
                true,
                Outcome::Added,
                self.epoch(key),
                Value::int(object.shape_id(self).address() as i32),
            );
        }
        Ok(done)
    }

    /// Whether assigning to a key that the object lacks just adds it. The inline cache then has the object's shape.
    pub(crate) fn may_add_at_site(self, object: Object, key: Key, site: u32) -> Result<bool> {
        let adds = match self.search(object, key)? {
            Search::Found(holder, found) => holder != object && found.attributes & attribute::WRITABLE != 0,
            search => matches!(search, Search::Absent),
        };
        if adds {
            self.remember_inherited(site, object.shape_id(self).address(), key, Value::UNDEFINED);
        }
        Ok(adds)
    }

    /// CreateDataPropertyOrThrow, with an inline cache.
    pub(crate) fn define_at_site(self, object: Object, key: Key, value: Value, site: u32) -> Result<()> {
        let before = object.shape_id(self);
        let [from, to]: [u32; 2] = self.load(site + SITE_TRANSITION);
        if from == before.address() {
            return self.append_slot(object, Shape::at(to), value);
        }
        self.create_data_property(object, key, value)?;
        let after = object.shape(self);
        if after.parent == Some(before) && !after.has(flag::EXOTIC) {
            self.pin(before.address());
            self.store(site + SITE_TRANSITION, [before, object.shape_id(self)]);
        }
        Ok(())
    }

    /// A property has been added, changed or deleted. `before` are its attributes if it existed.
    #[inline]
    pub(super) fn note_change(self, object: Object, key: Key, before: Option<u8>, after: u8) {
        if object.shape(self).has(flag::WATCHED) && key.as_index().is_none() {
            self.note_watched_change(object, key, before, after);
        }
    }

    fn note_watched_change(self, object: Object, key: Key, before: Option<u8>, after: u8) {
        self.invalidate(bucket_of(key));
        if after & attribute::WRITABLE == 0 && !key.is_private(self) {
            self.revoke_claims();
        }
        self.note_intrinsic_change(object, key, before);
    }

    /// The object's prototype, or any number of its properties, have changed.
    pub(super) fn note_sweeping_change(self, object: Object) {
        if object.shape(self).has(flag::WATCHED) {
            (0..BUCKETS).for_each(|bucket| self.invalidate(bucket));
            self.revoke_claims();
            self.mark_patched(object);
        }
    }

    #[inline(never)]
    fn invalidate(self, bucket: usize) {
        let bucket = &mut self.state().caches.buckets[bucket];
        bucket.epoch = bucket.epoch.wrapping_add(1);
        let (mut site, wrapped) = (core::mem::take(&mut bucket.sites), bucket.epoch == 0);
        while site > LAST {
            self.store(site + site::INHERITING_SHAPE, 0u32);
            self.store(site + SITE_SECOND_INHERITING, 0u32);
            let next = self.load(site + SITE_NEXT);
            self.store(site + SITE_NEXT, 0u32);
            site = next;
        }
        if wrapped {
            self.clear_caches();
        }
    }

    #[inline(never)]
    pub(crate) fn clear_caches(self) {
        let sites: u32 = self.load(program::CACHES);
        // Pages that were never written stay that way.
        for word in self.slice::<u32>(sites, (self.load::<u32>(program::CACHES_END) - sites) / 4) {
            if *word != 0 {
                *word = 0;
            }
        }
        self.slice::<u8>(self.state().caches.global, GLOBAL_CACHE_SIZE).fill(0);
        self.state().caches.buckets.iter_mut().for_each(|bucket| bucket.sites = 0);
    }
}
