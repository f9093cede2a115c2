//! Specialises named properties, and the objects that constructors build.

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind;

use super::builder::{Builder, Unfinished};
use super::operands::Operand;
use crate::ir::{KnownShape, Op, Range, Rep, ShapeId, StringId, Typed, Value};
use crate::predict::{Builtin, Cell, Object, Type};

/// More shapes than this at one access are left to an inline cache.
const MAX_SHAPES: usize = 9;
const MAX_SHAPES_IN_LARGE_PROGRAM: usize = 3;

impl Builder<'_, '_, '_> {
    fn shape_of(&mut self, object: Object) -> Option<KnownShape> {
        match object {
            Object::TypedArray(ElementKind::BigInt64 | ElementKind::BigUint64 | ElementKind::Float16) => None,
            _ if self.prediction.is_raised(Cell::Irregular(object)) => None,
            Object::Array(..) => Some(KnownShape::Array),
            Object::TypedArray(kind) => Some(KnownShape::TypedArray(kind)),
            Object::Literal(function, site) => match &self.prediction.program.function(function)[site].op {
                Op::NewObject(keys) => Some(KnownShape::Static(self.plan.shapes.literal(keys))),
                _ => None,
            },
            Object::Record(definition) => {
                Some(KnownShape::Static(self.plan.shapes.literal(&self.prediction.program.records[&definition])))
            }
            Object::Instance(class) => {
                self.plan.shapes.instance(class, self.prediction.instance_keys(class)?).map(KnownShape::Static)
            }
            _ => None,
        }
    }

    /// The shapes that a value is expected to have, if it is an object of a few that are all `suitable`.
    pub fn shapes_of(
        &mut self,
        operand: Operand,
        suitable: impl Fn(&Self, KnownShape) -> bool,
    ) -> Option<Vec<KnownShape>> {
        let mut shapes = Vec::new();
        for &object in self.prediction.objects(operand.expected) {
            let shape = self.shape_of(object).filter(|&shape| suitable(self, shape))?;
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }
        let most = if self.plan.is_large { MAX_SHAPES_IN_LARGE_PROGRAM } else { MAX_SHAPES };
        (operand.expected.is_object() && (1..=most).contains(&shapes.len())).then_some(shapes)
    }

    pub fn by_shape(
        &mut self,
        operand: Operand,
        shapes: &[KnownShape],
        mut arm: impl FnMut(&mut Self, KnownShape, Value) -> Operand,
    ) -> Operand {
        let object = self.object(operand);
        let tests: Vec<_> = shapes.iter().map(|&shape| Typed::HasShape(shape)).collect();
        self.cases(object, &tests, !operand.is_narrowed, &mut |builder, test, object| match test {
            Typed::HasShape(shape) => arm(builder, shape, object),
            _ => unreachable!("only shapes are tested"),
        })
    }

    /// The static shapes that the object of an access is expected to have at this point.
    fn static_shapes(&mut self, access: Value, receiver: Operand) -> Option<Vec<KnownShape>> {
        match self.unfinished.get(&receiver.value) {
            Some(unfinished) => Some(vec![KnownShape::Static(unfinished.shape)]),
            None if self.context().constructs && self.facts().is_this(self.generic()[access].operands[0]) => None,
            None => self.shapes_of(receiver, |_, shape| matches!(shape, KnownShape::Static(_))),
        }
    }

    fn slot(&self, shape: KnownShape, key: StringId) -> Option<u32> {
        if let KnownShape::Static(shape) = shape { self.plan.shapes.slot(shape, key) } else { None }
    }

    /// Leaves the shapes that have the property, if any has.
    fn keep_owners(&self, shapes: &mut Vec<KnownShape>, key: StringId) {
        if shapes.iter().any(|&shape| self.slot(shape, key).is_some()) {
            shapes.retain(|&shape| self.slot(shape, key).is_some());
        }
    }

    /// Whether a load is of a field that nothing is ready to find missing. Large programs mix up unrelated objects.
    fn is_sure_to_be_there(&self, load: Value, key: StringId) -> bool {
        !self.facts().is_tested(load) && self.prediction.peek(Cell::Methods(key)).is_none() && self.plan.is_large
    }

    pub fn get_property(&mut self, value: Value, receiver: Operand, key: StringId) -> Option<Operand> {
        let is_length = self.prediction.names.length == Some(key);
        if let Some(found) =
            if is_length { self.length_property(receiver) } else { self.builtin_property(receiver, key) }
        {
            return Some(found);
        }
        self.doubt_unfinished(value, receiver);
        if let Some(site) = self.site(value).filter(|_| !self.unfinished.contains_key(&receiver.value)) {
            return self.get_seen_property(site, receiver, key);
        }
        let has_accessor = self.prediction.is_raised(Cell::Accessor(key));
        let mut shapes = self.static_shapes(value, receiver);
        if let Some(shapes) = shapes.as_mut().filter(|_| self.is_sure_to_be_there(value, key)) {
            self.keep_owners(shapes, key);
        }
        if let Some(shapes) =
            shapes.filter(|shapes| !has_accessor || shapes.iter().all(|&shape| self.slot(shape, key).is_some()))
        {
            return Some(self.by_shape(receiver, &shapes, |builder, shape, object| {
                let loaded = match (builder.slot(shape, key), builder.unfinished.get(&receiver.value)) {
                    (Some(slot), _) => builder.emit(Typed::LoadField { key, slot }, &[object], Rep::Boxed),
                    (None, Some(&Unfinished { shape, constructor, .. })) => {
                        builder.check_certain(Typed::PeekInstances(shape, key), &[constructor], Rep::Boxed, true)
                    }
                    (None, None) => builder.check_certain(Typed::PeekInherited(key), &[object], Rep::Boxed, true),
                };
                builder.plain(loaded)
            }));
        }
        let ordinary = |object: &Object| {
            matches!(
                object,
                Object::Literal(..)
                    | Object::Record(_)
                    | Object::Instance(_)
                    | Object::Function(_)
                    | Object::Prototype(_)
            )
        };
        let is_data = !is_length && !has_accessor && !self.expected(value).has(crate::predict::types::UNKNOWN);
        (is_data && receiver.expected.is_object() && self.prediction.objects(receiver.expected).iter().all(ordinary))
            .then(|| {
                let object = self.object(receiver);
                let loaded = self.check(Typed::Peek(key), &[object], Rep::Boxed);
                self.plain(loaded)
            })
    }

    fn length_property(&mut self, receiver: Operand) -> Option<Operand> {
        if self.is_string(receiver) {
            let string = self.string(receiver);
            let length = self.string_length(string);
            return Some(self.plain(length));
        }
        let shapes = self.sequence_shapes(receiver)?;
        Some(self.by_shape(receiver, &shapes, |builder, shape, object| {
            if let KnownShape::TypedArray(kind) = shape {
                builder.check_pristine(Intrinsic::typed_array_prototype(kind));
                builder.check_pristine(Intrinsic::TypedArrayPrototype);
            }
            let length = builder.length(shape, object);
            builder.plain(length)
        }))
    }

    pub fn string_length(&mut self, string: Value) -> Value {
        match self.function[string].typed() {
            Some(Typed::String(constant)) => {
                self.function.int(self.prediction.program.strings.units(constant).len() as i64)
            }
            _ => self.emit_int(Typed::StringLength, &[string], Range::LENGTH),
        }
    }

    /// A constant of a built-in object, or one of the methods that are inlined.
    fn builtin_property(&mut self, receiver: Operand, key: StringId) -> Option<Operand> {
        let owner = match self.function[receiver.value].typed() {
            Some(Typed::Intrinsic(owner)) => owner,
            _ if self.is_string(receiver) => Intrinsic::StringPrototype,
            _ => self.shapes_of(receiver, |_, shape| shape == KnownShape::Array).map(|_| Intrinsic::ArrayPrototype)?,
        };
        let builtin = self.prediction.builtin(owner, key)?;
        // Not every name that prediction knows on these is a method.
        if !builtin.is_inlined() && !matches!(owner, Intrinsic::StringPrototype | Intrinsic::ArrayPrototype) {
            return None;
        }
        if self.prediction.is_raised(Cell::Irregular(Object::Intrinsic(owner))) {
            return None;
        }
        match owner {
            Intrinsic::StringPrototype => _ = self.string(receiver),
            Intrinsic::ArrayPrototype => _ = self.plain_array(receiver),
            _ => {}
        }
        self.check_pristine(owner);
        if let Builtin::Constant(number) = builtin {
            return Some(self.constant(crate::ir::Constant::number(number)));
        }
        let method = self.check_certain(Typed::Original(owner, key), &[], Rep::Object, true);
        Some(self.plain(method))
    }

    pub fn field_held(&self, receiver: Operand, key: StringId) -> Type {
        self.prediction
            .objects(receiver.expected)
            .first()
            .map_or(Type::UNKNOWN, |&object| self.prediction.peek(Cell::Field(object, key)))
    }

    pub fn set_property(&mut self, value: Value, receiver: Operand, key: StringId, stored: Operand) -> Option<Operand> {
        self.doubt_unfinished(value, receiver);
        let unfinished = self.unfinished.get(&receiver.value).copied();
        if let Some(object) =
            unfinished.filter(|it| self.site(value).is_some() && self.plan.shapes.slot(it.shape, key).is_none())
        {
            self.plan.shapes.add_property(object.shape, key);
        }
        if let Some((unfinished, shape)) =
            unfinished.and_then(|object| Some((object, self.plan.shapes.child(object.shape, key)?)))
        {
            let stored = self.boxed_for(stored, self.field_held(receiver, key));
            self.add_field(receiver.value, unfinished, shape, stored);
            return Some(self.undefined());
        }
        if let Some(site) = self.site(value) {
            return self.set_seen_property((value, site), receiver, key, stored);
        }
        let mut shapes = self.static_shapes(value, receiver)?;
        self.keep_owners(&mut shapes, key);
        self.slot(shapes[0], key)?;
        let stored = self.boxed_for(stored, self.field_held(receiver, key));
        Some(self.by_shape(receiver, &shapes, |builder, shape, object| {
            let slot = builder.slot(shape, key).expect("every shape has the key");
            builder.emit(Typed::StoreField { key, slot }, &[object, stored], Rep::Unit);
            builder.undefined()
        }))
    }

    fn add_field(&mut self, object: Value, before: Unfinished, shape: ShapeId, stored: Value) {
        // Boxing the stored value may have been the first use of the object.
        let untouched = self.unfinished[&object]
            .untouched
            .filter(|&made| Some(made) == self.block.map(|block| (self.checkpoint, block)));
        if let Some((_, block)) = untouched {
            // Nothing has seen the object, so it can as well be made here, with this property too.
            self.function[block].body.retain(|&other| other != object);
            self.function[object].op = Op::Typed(Typed::NewObject(shape));
            self.function[object].operands.push(stored);
            self.place(object);
        } else {
            self.check(Typed::CheckOwner(before.root), &[before.constructor], Rep::Object);
            let checked = self.check(Typed::CheckShape(KnownShape::Static(before.shape)), &[object], Rep::Object);
            self.emit(Typed::AddField(shape), &[checked, stored], Rep::Unit);
        }
        self.unfinished.insert(object, Unfinished { shape, untouched, ..before });
    }

    pub fn create_this(&mut self, value: Value, new_target: Operand) -> Option<Operand> {
        // Only the first class that is made of one piece of source has static shapes.
        self.site(value).is_none_or(|site| site.flags & porf_abi::profile::seen::OBJECT == 0).then_some(())?;
        let class = self.prediction.only_function(new_target.expected)?;
        if let Some(keys) = self.prediction.instance_keys(class) {
            self.plan.shapes.instance(class, keys);
        }
        let root = self.plan.shapes.instance_root(class)?;
        let mut constructor = self.object(new_target);
        if new_target.code != Some(class) {
            constructor = self.check_certain(Typed::CheckCode(class), &[constructor], Rep::Object, true);
        }
        let constructor = self.check_certain(Typed::CheckOwner(root), &[constructor], Rep::Object, true);
        let object = self.check(Typed::NewObject(root), &[], Rep::Object);
        let untouched = self.block.map(|block| (self.checkpoint, block));
        // Without a profile, nothing would show that the shape is not what is expected.
        if self.prediction.instance_keys(class).is_some() || self.prediction.observed(self.context().function).is_some()
        {
            self.unfinished.insert(object, Unfinished { shape: root, root, constructor, untouched });
        }
        Some(self.plain(object))
    }
}
