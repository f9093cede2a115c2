//! Lays out the shapes that a profile has seen, and specialises the accesses that saw them.

use porf_abi::layout::function_info::CONSTRUCTOR;
use porf_abi::layout::object::MAX_CAPACITY;
use porf_abi::profile::seen;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::operands::Operand;
use crate::ir::{FunctionId, KnownShape, Op, Rep, ShapeId, Shapes, StringId, Typed, Value};
use crate::predict::{Prediction, Site};
use crate::profile::{Outlines, Profile, Root};

/// More shapes than this at one access are left to the caches.
const MAX_SHAPES: usize = 4;

/// For each of the profile's shapes, the static one that objects will have in its place, if there can be one.
pub fn lay_out(
    prediction: &Prediction,
    (profile, outlines): (&Profile, &Outlines),
    shapes: &mut Shapes,
) -> Vec<Option<ShapeId>> {
    let (program, strings) = (prediction.program, &prediction.program.strings);
    let keys_of = |keys: &[Vec<u16>]| {
        let keys: Vec<_> = keys.iter().map(|key| strings.find_units(key)).collect::<Option<_>>()?;
        let distinct: FxHashSet<_> = keys.iter().filter(|&&key| !strings.may_be_numeric(key)).collect();
        (distinct.len() == keys.len() && keys.len() <= MAX_CAPACITY as usize).then_some(keys)
    };
    let constructor = |id| outlines.function(id).filter(|&it| program.function(it).flags & CONSTRUCTOR != 0);
    let listed: Vec<_> = profile.shapes.iter().map(|shape| (shape.root, keys_of(&shape.keys))).collect();
    let mut counts: FxHashMap<FunctionId, usize> = FxHashMap::default();
    for (root, keys) in &listed {
        if let (&Root::Instance(id), Some(keys)) = (root, keys)
            && let Some(class) = constructor(id)
        {
            let count = counts.entry(class).or_insert_with(|| prediction.instance_keys(class).map_or(0, <[_]>::len));
            // The last property that is added is never seen, if nothing reads it.
            *count = (*count).max(keys.len() + 1);
        }
    }
    let lay_out = |(root, keys): (Root, Option<Vec<StringId>>)| match (root, keys?) {
        (Root::Literal(capacity @ 2..=MAX_CAPACITY), keys) if capacity % 2 == 0 && keys.len() <= capacity as usize => {
            Some(shapes.literal_with(capacity, &keys))
        }
        (Root::Literal(_), _) => None,
        (Root::Instance(id), keys) => {
            let class = constructor(id)?;
            shapes.reserve_instances(class, counts[&class]);
            shapes.instance(class, &keys)
        }
    };
    listed.into_iter().map(lay_out).collect()
}

impl<'a> Builder<'_, 'a, '_> {
    /// What a profile says of an instruction of the current frame, if that has run.
    pub fn site(&self, value: Value) -> Option<&'a Site> {
        self.prediction.site(self.context().function, value)
    }

    /// Whether the profile has seen an index past the end at an access.
    pub fn has_missed(&self, access: Value) -> bool {
        self.site(access).is_some_and(|site| site.flags & seen::MISSING != 0)
    }

    /// The static shapes that the object of an access had, and whether it had no others.
    fn seen_shapes(&self, site: &Site) -> (Vec<ShapeId>, bool) {
        let shapes: Vec<_> = site.shapes.iter().filter_map(|&shape| self.plan.seen_shapes[shape]).collect();
        if shapes.len() > MAX_SHAPES || site.flags & seen::MANY != 0 {
            return (Vec::new(), false);
        }
        let is_complete = shapes.len() == site.shapes.len() && site.flags & (seen::OBJECT | seen::ARRAY) == 0;
        (shapes, is_complete)
    }

    /// Forgets the shape of an object under construction, if the profile has seen it with others here.
    pub fn doubt_unfinished(&mut self, access: Value, receiver: Operand) {
        let (Some(site), Some(object)) = (self.site(access), self.unfinished.get(&receiver.value)) else { return };
        let seen = site.shapes.iter().map(|&shape| self.plan.seen_shapes[shape]);
        let mut related = seen.filter(|shape| shape.is_none_or(|shape| self.plan.shapes.root(shape) == object.root));
        if related.any(|shape| shape != Some(object.shape)) || site.flags & (seen::OBJECT | seen::ACCESSOR) != 0 {
            self.unfinished.remove(&receiver.value);
        }
    }

    /// Builds an arm for each shape. Other inputs bring other shapes to an access that has seen several, so only one
    /// that has seen a single shape does without `otherwise`.
    fn by_seen_shape(
        &mut self,
        receiver: Operand,
        (shapes, is_complete): (Vec<ShapeId>, bool),
        mut arm: impl FnMut(&mut Self, ShapeId, Value) -> Operand,
        mut otherwise: impl FnMut(&mut Self, Value) -> Operand,
    ) -> Operand {
        let object = self.object(receiver);
        if let (&[shape], true) = (&shapes[..], is_complete) {
            let check = Typed::CheckShape(KnownShape::Static(shape));
            let checked = self.check(check, &[object], Rep::Object);
            return arm(self, shape, checked);
        }
        let tests: Vec<_> = shapes.iter().map(|&shape| Typed::HasShape(KnownShape::Static(shape))).collect();
        self.cases_or(object, &tests, &mut |builder, index, object| match shapes.get(index) {
            Some(&shape) => arm(builder, shape, object),
            None => otherwise(builder, object),
        })
    }

    pub fn get_seen_property(&mut self, site: &Site, receiver: Operand, key: StringId) -> Option<Operand> {
        let (shapes, is_complete) = self.seen_shapes(site);
        let may_peek = self.prediction.names.length != Some(key);
        let is_own = |&shape: &ShapeId| self.plan.shapes.slot(shape, key).is_some();
        let suits = may_peek || is_complete && shapes.len() == 1 && shapes.iter().all(is_own);
        if !suits || site.flags & seen::ACCESSOR != 0 || receiver.expected.rep() != Rep::Object {
            return None;
        }
        let load = |builder: &mut Self, shape, object| {
            let loaded = match builder.plan.shapes.slot(shape, key) {
                Some(slot) => builder.emit(Typed::LoadField { key, slot }, &[object], Rep::Boxed),
                None => builder.check_certain(Typed::PeekInherited(key), &[object], Rep::Boxed, true),
            };
            builder.plain(loaded)
        };
        Some(self.by_seen_shape(receiver, (shapes, is_complete), load, |builder, object| {
            let loaded = builder.check(Typed::Peek(key), &[object], Rep::Boxed);
            builder.plain(loaded)
        }))
    }

    pub fn set_seen_property(
        &mut self,
        (value, site): (Value, &Site),
        receiver: Operand,
        key: StringId,
        stored: Operand,
    ) -> Option<Operand> {
        let (mut shapes, mut is_complete) = self.seen_shapes(site);
        shapes.retain(|&shape| {
            let fits =
                self.plan.shapes.slot(shape, key).is_some() || self.plan.shapes.add_property(shape, key).is_some();
            is_complete &= fits;
            fits
        });
        if shapes.is_empty() || site.flags & seen::ACCESSOR != 0 || receiver.expected.rep() != Rep::Object {
            return None;
        }
        let boxed = self.boxed_for(stored, self.field_held(receiver, key));
        let store = |builder: &mut Self, shape, mut object| {
            let store = match (builder.plan.shapes.slot(shape, key), builder.plan.shapes.child(shape, key)) {
                (Some(slot), _) => Typed::StoreField { key, slot },
                (None, child) => {
                    if !matches!(builder.generic()[value].op, Op::DefineField(_)) {
                        object = builder.check(Typed::CheckMayAdd(shape, key), &[object], Rep::Object);
                    }
                    Typed::AddField(child.expect("the shape has room"))
                }
            };
            builder.emit(store, &[object, boxed], Rep::Unit);
            builder.undefined()
        };
        Some(self.by_seen_shape(receiver, (shapes, is_complete), store, |builder, _| {
            let stored = builder.plain(boxed);
            builder.unspecialised(value, &[receiver, stored]);
            builder.undefined()
        }))
    }
}
