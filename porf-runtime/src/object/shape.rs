//! Shapes: a tree of transitions for each root, and the private shapes of dictionaries.

use core::mem::offset_of;
use core::num::NonZeroU32;

use porf_abi::layout::{cell, object, shape as abi};

use super::{Class, Prototype, attribute};
use crate::table::mix;
use crate::{Key, List, Object, Result, Tracer, Value, Values, Vm};

pub(crate) mod flag {
    /// The shape is one object's alone, and its properties are in a table.
    pub const DICTIONARY: u16 = 1;
    pub const NOT_EXTENSIBLE: u16 = 2;
    /// An array's `length` is not writable.
    pub const FIXED_LENGTH: u16 = 4;
    /// A function that has not been given its `length`, `name` and `prototype` yet.
    pub const LAZY: u16 = 8;
    /// The internal methods are those of an [`crate::Exotic`].
    pub const EXOTIC: u16 = 16;
    /// A dictionary that is a prototype or an intrinsic, so that caches must hear of every change.
    pub const WATCHED: u16 = 32;
    /// A dictionary whose elements are in its table.
    pub const SPARSE: u16 = 64;
    /// Caches know where a dictionary keeps some property, so it needs a new shape when that changes.
    pub const OWN_CACHED: u16 = 128;
    /// Caches know that a dictionary lacks some property, so it needs a new shape when it gains one.
    pub const INHERITED_CACHED: u16 = 256;
    pub const CACHED: u16 = OWN_CACHED | INHERITED_CACHED;
}

/// An object with more properties becomes a dictionary; sooner if their names were made at run time.
pub(super) const MAX_PROPERTIES: u32 = 128;
const MAX_COMPUTED_PROPERTIES: u32 = 24;
const MAX_CHILDREN: u16 = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Shape(NonZeroU32);

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ShapeData {
    pub kind: u8,
    pub gc_state: u8,
    pub flags: u16,
    pub parent: Option<Shape>,
    pub key: u32,
    pub capacity: u32,
    pub origin: u32,
    pub owner: u32,
    pub prototype: Prototype,
    /// How many slots are in use.
    pub count: u32,
    pub table: u32,
    /// The next root with the same prototype, or the next shape of the same static tree.
    pub next: Option<Shape>,
    /// In a prototype's shape: the first root whose prototype it is.
    pub roots: Option<Shape>,
    /// The enumerable names, once they have been asked for.
    pub names: Option<Values>,
    /// In a prototype's shape: what `for`-`in` has found of its chain.
    pub enumeration: Option<Values>,
    pub class: Class,
    /// Those of the last property.
    pub attributes: u8,
    /// Those of every dense element.
    pub element_attributes: u8,
    /// The offset of the inline slots; in a typed array, which has none, its element kind.
    pub slots: u8,
    /// In a prototype's shape, which has none: the most properties that an object with this prototype has had.
    pub children: u16,
    /// One more than the intrinsic that has this shape, or 0.
    pub intrinsic: u8,
    /// How often the dictionary has needed a new shape.
    pub renewals: u8,
}

const _: () = {
    assert!(size_of::<ShapeData>() <= abi::SIZE as usize);
    assert!(offset_of!(ShapeData, parent) == abi::PARENT as usize && offset_of!(ShapeData, key) == abi::KEY as usize);
    assert!(offset_of!(ShapeData, capacity) == abi::CAPACITY as usize);
    assert!(
        offset_of!(ShapeData, origin) == abi::ORIGIN as usize && offset_of!(ShapeData, owner) == abi::OWNER as usize
    );
};

/// What tells the roots with one prototype apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub class: Class,
    pub slots: u8,
    pub capacity: u8,
    pub element_attributes: u8,
    pub flags: u16,
}

impl Layout {
    pub const fn new(class: Class, fields: u8, capacity: u8) -> Self {
        Self {
            class,
            slots: object::SLOTS as u8 + 8 * fields,
            capacity,
            element_attributes: attribute::PLAIN,
            flags: 0,
        }
    }

    /// The inline slots fill the last granule, and leave room for the properties that the class always has.
    pub const fn with_fields(class: Class, fields: usize) -> Self {
        let usual =
            if matches!(class, Class::Error | Class::RegExp | Class::String | Class::Arguments) { 2 } else { 0 };
        Self::new(class, fields as u8, usual + fields as u8 % 2)
    }
}

impl ShapeData {
    pub fn layout(&self) -> Layout {
        let Self { class, slots, element_attributes, flags, .. } = *self;
        Layout { class, slots, capacity: self.capacity as u8, element_attributes, flags }
    }

    pub fn set_layout(&mut self, layout: Layout) {
        Layout {
            class: self.class,
            slots: self.slots,
            element_attributes: self.element_attributes,
            flags: self.flags,
            ..
        } = layout;
        self.capacity = layout.capacity.into();
    }

    #[inline(always)]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }
}

impl Shape {
    #[inline(always)]
    pub const fn at(address: u32) -> Self {
        // SAFETY: no cell lies at address 0.
        Self(unsafe { NonZeroU32::new_unchecked(address) })
    }

    #[inline(always)]
    pub const fn address(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    pub fn data<'a>(self, vm: Vm) -> &'a ShapeData {
        // SAFETY: the cell is a shape.
        unsafe { &*vm.pointer(self.address()) }
    }

    /// Changes the shape, and passes the write barrier.
    #[inline]
    pub fn edit(self, vm: Vm, change: impl FnOnce(&mut ShapeData)) {
        // SAFETY: the cell is a shape.
        change(unsafe { &mut *vm.pointer(self.address()) });
        vm.barrier(self.address());
    }

    /// The shapes from this one up that have a property.
    pub fn lineage(self, vm: Vm) -> impl Iterator<Item = ShapeData> {
        core::iter::successors(Some(*self.data(vm)), move |shape| shape.parent.map(|parent| *parent.data(vm)))
            .take_while(|shape| shape.key != 0)
    }

    /// The slot and attributes of a property.
    #[inline(never)]
    pub fn find(self, vm: Vm, key: Key) -> Option<(u32, u8)> {
        let mut shape = self.data(vm);
        if shape.has(flag::DICTIONARY) {
            return super::dictionary::Table::of(shape).find(vm, key);
        }
        if key.as_index().is_some() {
            return None;
        }
        while shape.key != key.address() {
            shape = shape.parent?.data(vm);
        }
        Some((shape.count - 1, shape.attributes))
    }

    pub fn trace(self, vm: Vm, tracer: &mut Tracer) {
        let shape = self.data(vm);
        let address = |shape: Option<Self>| shape.map_or(0, Self::address);
        let [names, enumeration] = [shape.names, shape.enumeration].map(|keys| keys.map_or(0, Values::address));
        let (parent, next, roots) = (address(shape.parent), address(shape.next), address(shape.roots));
        for cell in [parent, shape.key, shape.owner, shape.prototype.0, shape.table, next, roots, names, enumeration] {
            tracer.cell(cell);
        }
    }
}

impl Object {
    #[inline(always)]
    pub(crate) fn shape_id(self, vm: Vm) -> Shape {
        vm.load(self.address() + object::SHAPE)
    }

    /// Stale once anything has changed the object.
    #[inline(always)]
    pub(crate) fn shape<'a>(self, vm: Vm) -> &'a ShapeData {
        self.shape_id(vm).data(vm)
    }

    #[inline]
    pub(crate) fn set_shape(self, vm: Vm, shape: Shape) {
        vm.store(self.address() + object::SHAPE, shape);
        vm.barrier(self.address());
    }
}

fn transition_hash(parent: Shape, key: u32) -> u32 {
    mix(u64::from(parent.address()) << 32 | u64::from(key))
}

impl Vm {
    #[inline(never)]
    pub(super) fn new_shape(self, layout: Layout, prototype: Prototype) -> Result<Shape> {
        let shape = Shape::at(self.allocate(cell::KIND_SHAPE, abi::SIZE)?);
        self.initialize_shape(shape, layout, prototype);
        Ok(shape)
    }

    pub(super) fn initialize_shape(self, shape: Shape, layout: Layout, prototype: Prototype) {
        self.store(shape.address() + offset_of!(ShapeData, class) as u32, layout.class);
        shape.edit(self, |shape| {
            shape.set_layout(layout);
            shape.prototype = prototype;
        });
    }

    /// The shape of an object that has no properties.
    #[inline(never)]
    pub(crate) fn root_shape(self, layout: Layout, prototype: Prototype) -> Result<Shape> {
        let prototype = prototype.canonical(self);
        let mut next = self.first_root(prototype);
        while let Some(root) = next {
            if root.data(self).layout() == layout {
                return Ok(root);
            }
            next = root.data(self).next;
        }
        self.watch_prototype(prototype)?;
        let root = self.new_shape(layout, prototype)?;
        self.add_root(root);
        Ok(root)
    }

    /// How many properties the objects with this prototype are likely to get.
    pub(crate) fn usual_count(self, prototype: Prototype) -> usize {
        let shape = (prototype.0 >= 256).then(|| Object::at(prototype.0).shape(self));
        shape.filter(|shape| shape.has(flag::WATCHED)).map_or(0, |shape| shape.children.into())
    }

    fn first_root(self, prototype: Prototype) -> Option<Shape> {
        match self.state().root_shapes.get(prototype.0 as usize) {
            Some(&root) => NonZeroU32::new(root).map(Shape),
            None => Object::at(prototype.0).shape(self).roots,
        }
    }

    pub(super) fn add_root(self, root: Shape) {
        let prototype = root.data(self).prototype;
        let first = self.first_root(prototype);
        root.edit(self, |root| root.next = first);
        match self.state().root_shapes.get_mut(prototype.0 as usize) {
            Some(first) => *first = root.address(),
            None => Object::at(prototype.0).shape_id(self).edit(self, |shape| shape.roots = Some(root)),
        }
    }

    /// Readies an object to be a prototype. Intrinsics start out ready.
    #[inline(never)]
    pub(crate) fn watch_prototype(self, prototype: Prototype) -> Result<()> {
        if prototype.0 >= 256 && !Object::at(prototype.0).shape(self).has(flag::WATCHED) {
            let object = Object::at(prototype.0);
            self.materialize(object)?;
            self.own_shape(object, flag::CACHED)?.edit(self, |shape| shape.flags |= flag::WATCHED);
        }
        Ok(())
    }

    /// The shape with one more property, unless the object had better become a dictionary.
    pub(super) fn transition(self, parent: Shape, key: Key, attributes: u8) -> Result<Option<Shape>> {
        if let Some(child) = self.find_transition(parent, key, attributes) {
            return Ok(Some(child));
        }
        let computed = key.address() >= self.load(porf_abi::memory::program::END) && key.as_name().is_some();
        let limit = if computed { MAX_COMPUTED_PROPERTIES } else { MAX_PROPERTIES };
        if parent.data(self).count >= limit || parent.data(self).children >= MAX_CHILDREN {
            return Ok(None);
        }
        self.new_transition(parent, key, attributes).map(Some)
    }

    pub(super) fn find_transition(self, parent: Shape, key: Key, attributes: u8) -> Option<Shape> {
        let matches = |child| {
            let child = Shape::at(child).data(self);
            child.parent == Some(parent) && child.key == key.address() && child.attributes == attributes
        };
        self.state().transitions.find(transition_hash(parent, key.address()), matches).map(Shape::at)
    }

    fn new_transition(self, parent: Shape, key: Key, attributes: u8) -> Result<Shape> {
        self.insist(|| self.state().transitions.reserve(1))?;
        let child = self.new_shape(parent.data(self).layout(), parent.data(self).prototype)?;
        child.edit(self, |child| (child.parent, child.key) = (Some(parent), key.address()));
        self.add_transition(parent, child, attributes);
        self.pin(child.address());
        let ShapeData { prototype, count, .. } = *child.data(self);
        if prototype.0 >= 256 {
            Object::at(prototype.0)
                .shape_id(self)
                .edit(self, |shape| shape.children = shape.children.max(count as u16));
        }
        Ok(child)
    }

    /// The table must have room.
    pub(super) fn add_transition(self, parent: Shape, child: Shape, attributes: u8) {
        let count = parent.data(self).count + 1;
        child.edit(self, |child| (child.count, child.attributes) = (count, attributes));
        parent.edit(self, |parent| parent.children = parent.children.saturating_add(1));
        self.state().transitions.insert(transition_hash(parent, child.data(self).key), child.address());
    }

    pub(crate) fn sweep_transitions(self) {
        let mut transitions = core::mem::take(&mut self.state().transitions);
        transitions.retain(&mut |child| {
            let alive = self.is_marked(child);
            if let Some(parent) = Shape::at(child).data(self).parent.filter(|_| !alive) {
                let children = parent.address() + offset_of!(ShapeData, children) as u32;
                self.store(children, self.load::<u16>(children).saturating_sub(1));
            }
            alive
        });
        self.state().transitions = transitions;
    }

    /// Keeps an object's properties in their slots, but takes the attributes `removed` from them, and gives it this
    /// prototype, and a layout that `change` has altered.
    pub(crate) fn reshape(
        self,
        object: Object,
        prototype: Prototype,
        removed: u8,
        change: fn(&mut Layout),
    ) -> Result<()> {
        let prototype = prototype.canonical(self);
        self.watch_prototype(prototype)?;
        let kept = |key: Key, attributes: u8| if key.is_private(self) { attributes } else { attributes & !removed };
        let changed = |mut layout: Layout| {
            layout.element_attributes &= !removed;
            change(&mut layout);
            layout
        };
        if object.shape(self).has(flag::DICTIONARY) {
            self.own_shape(object, flag::CACHED)?.edit(self, |shape| {
                shape.set_layout(changed(shape.layout()));
                shape.prototype = prototype;
            });
            if removed != 0 {
                super::dictionary::Table::of(object.shape(self)).map_attributes(self, &kept);
            }
            return Ok(());
        }
        let mut steps = List::<Value>::new();
        for step in object.shape_id(self).lineage(self) {
            steps.extend(self, &[Key::at(self, step.key).packed(), step.attributes.into()])?;
        }
        let mut shape = self.root_shape(changed(object.shape(self).layout()), prototype)?;
        for step in steps.chunks_exact(2).rev() {
            let key = Key::unpack(step[0]);
            let attributes = kept(key, step[1].payload() as u8);
            shape = self
                .find_transition(shape, key, attributes)
                .map_or_else(|| self.new_transition(shape, key, attributes), Ok)?;
        }
        object.set_shape(self, shape);
        Ok(())
    }
}
