//! The object shapes that are laid out at compile time.

use porf_abi::layout::object::MAX_CAPACITY;
use rustc_hash::FxHashMap;

use super::{FunctionId, ShapeId, StringId};

/// An empty literal is about to be filled, so it gets room for this many properties.
const EMPTY_LITERAL_CAPACITY: u32 = 4;

pub struct Shape {
    /// The shape without the last property, and that property's name.
    pub parent: Option<(ShapeId, StringId)>,
    pub count: u32,
    pub capacity: u32,
    /// The constructor whose instances have this shape; none for literals.
    pub constructor: Option<FunctionId>,
}

/// A parent always comes before its children.
#[derive(Default)]
pub struct Shapes {
    pub all: Vec<Shape>,
    literal_roots: FxHashMap<u32, ShapeId>,
    instance_roots: FxHashMap<FunctionId, ShapeId>,
    children: FxHashMap<(ShapeId, StringId), ShapeId>,
}

impl Shapes {
    fn add(all: &mut Vec<Shape>, shape: Shape) -> ShapeId {
        all.push(shape);
        ShapeId(all.len() as u32 - 1)
    }

    pub fn get(&self, shape: ShapeId) -> &Shape {
        &self.all[shape.index()]
    }

    pub fn literal(&mut self, keys: &[StringId]) -> ShapeId {
        let capacity = if keys.is_empty() { EMPTY_LITERAL_CAPACITY } else { (keys.len() as u32).next_multiple_of(2) };
        self.literal_with(capacity, keys)
    }

    /// The shape of a literal with an even `capacity`, once it has these keys.
    pub fn literal_with(&mut self, capacity: u32, keys: &[StringId]) -> ShapeId {
        assert!(keys.len() <= capacity as usize);
        let root = Shape { parent: None, count: 0, capacity, constructor: None };
        let root = *self.literal_roots.entry(capacity).or_insert_with(|| Self::add(&mut self.all, root));
        self.extend(root, keys)
    }

    /// Gives a constructor a root with room for `count` properties, unless it has a root.
    pub fn reserve_instances(&mut self, constructor: FunctionId, count: usize) -> ShapeId {
        let capacity = (count as u32).next_multiple_of(2).clamp(2, MAX_CAPACITY);
        let root = Shape { parent: None, count: 0, capacity, constructor: Some(constructor) };
        *self.instance_roots.entry(constructor).or_insert_with(|| Self::add(&mut self.all, root))
    }

    /// The shape of an instance of `constructor` that has these keys, if its root has room for them.
    pub fn instance(&mut self, constructor: FunctionId, keys: &[StringId]) -> Option<ShapeId> {
        let root = self.reserve_instances(constructor, keys.len());
        (keys.len() <= self.get(root).capacity as usize).then(|| self.extend(root, keys))
    }

    /// The shape with one more property, which it must lack, if there is room for it.
    pub fn add_property(&mut self, shape: ShapeId, key: StringId) -> Option<ShapeId> {
        (self.get(shape).count < self.get(shape).capacity).then(|| self.extend(shape, &[key]))
    }

    pub fn root(&self, shape: ShapeId) -> ShapeId {
        self.get(shape).parent.map_or(shape, |(parent, _)| self.root(parent))
    }

    pub fn instance_root(&self, constructor: FunctionId) -> Option<ShapeId> {
        self.instance_roots.get(&constructor).copied()
    }

    fn extend(&mut self, mut shape: ShapeId, keys: &[StringId]) -> ShapeId {
        for &key in keys {
            let parent = self.get(shape);
            let child = Shape { parent: Some((shape, key)), count: parent.count + 1, ..*parent };
            shape = *self.children.entry((shape, key)).or_insert_with(|| Self::add(&mut self.all, child));
        }
        shape
    }

    pub fn child(&self, shape: ShapeId, key: StringId) -> Option<ShapeId> {
        self.children.get(&(shape, key)).copied()
    }

    /// The shape's keys with their slots, last first.
    pub fn properties(&self, shape: ShapeId) -> impl Iterator<Item = (StringId, u32)> {
        std::iter::successors(self.get(shape).parent, |&(parent, _)| self.get(parent).parent)
            .map(|(parent, key)| (key, self.get(parent).count))
    }

    pub fn slot(&self, shape: ShapeId, key: StringId) -> Option<u32> {
        self.properties(shape).find(|property| property.0 == key).map(|property| property.1)
    }
}
