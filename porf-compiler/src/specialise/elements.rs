//! Specialises access to the elements of arrays, typed arrays and strings.
//!
//! An index is checked to be in bounds, unless the program looks at whether the element is there.

use porf_abi::layout::ElementKind;
use porf_abi::{memory, value};

use super::builder::Builder;
use super::operands::{Numeric, Operand};
use crate::ir::{Comparison, Constant, IntOp, KnownShape, Range, Rep, Typed, Value};
use crate::predict::types::UNDEFINED;
use crate::predict::{Cell, Object, Type};

impl Builder<'_, '_, '_> {
    pub fn sequence_shapes(&mut self, operand: Operand) -> Option<Vec<KnownShape>> {
        self.shapes_of(operand, |_, shape| !matches!(shape, KnownShape::Static(_)))
    }

    pub fn plain_array(&mut self, operand: Operand) -> Value {
        let object = self.object(operand);
        self.check_certain(Typed::CheckShape(KnownShape::Array), &[object], Rep::Object, !operand.is_narrowed)
    }

    pub fn length(&mut self, shape: KnownShape, object: Value) -> Value {
        let length =
            if shape == KnownShape::Array { Typed::ArrayLength } else { Typed::TypedLength { writable: false } };
        self.emit_int(length, &[object], Range::LENGTH)
    }

    /// What the elements of arrays of a type are expected to be.
    pub fn elements_held(&self, arrays: Type) -> Type {
        self.prediction
            .objects(arrays)
            .first()
            .map_or(Type::UNKNOWN, |&array| self.prediction.peek(Cell::Elements(array)))
    }

    pub fn check_bounds(&mut self, index: Value, length: Value) -> Value {
        let checked = self.check(Typed::CheckBounds, &[index, length], Rep::Int);
        self.function[checked].range = Range::LENGTH;
        checked
    }

    pub fn pin_index(&mut self, index: Value) -> Value {
        self.emit_int(Typed::Pin, &[index], Range::LENGTH)
    }

    fn index(&mut self, key: Operand) -> Option<Value> {
        (self.numeric(key) != Numeric::No && self.rep(key) != Rep::Bool).then(|| self.as_int(key))
    }

    /// Loads from an index that is in bounds. An array may give a hole.
    pub fn load_element(&mut self, shape: KnownShape, object: Value, index: Value) -> Operand {
        let loaded = match shape {
            KnownShape::TypedArray(kind) => {
                let data = self.emit(Typed::TypedData, &[object], Rep::Pointer);
                match Range::of_elements(kind) {
                    Some(range) => self.emit_int(Typed::LoadTyped(kind), &[data, index], range),
                    None => self.emit(Typed::LoadTyped(kind), &[data, index], Rep::Float),
                }
            }
            _ => {
                let elements = self.emit(Typed::Elements, &[object], Rep::Pointer);
                self.emit(Typed::LoadElement, &[elements, index], Rep::Boxed)
            }
        };
        self.plain(loaded)
    }

    /// Checks that an element is what is expected, and so no hole.
    pub fn present(&mut self, element: Operand, expected: Type) -> Operand {
        let element = self.settle(Operand { expected, ..element });
        if self.rep(element) != Rep::Boxed {
            return element;
        }
        let checked = self.check(Typed::CheckNotHole, &[element.value], Rep::Boxed);
        self.operand(checked, expected)
    }

    /// Builds the access for an index below the length, and gives `missing` for any other.
    pub fn if_in_bounds(
        &mut self,
        index: Value,
        length: Value,
        missing: Constant,
        load: impl FnOnce(&mut Self, Value) -> Operand,
    ) -> Operand {
        let inside = self.compare(Comparison::Below, index, length);
        let then = |builder: &mut Self| {
            let index = builder.pin_index(index);
            load(builder, index)
        };
        self.either(inside, then, |builder| builder.constant(missing))
    }

    pub fn get_element(&mut self, value: Value, receiver: Operand, key: Operand) -> Option<Operand> {
        let expected = self.expected(value);
        let tested = self.facts().is_tested(value) || self.site(value).is_some() && expected.has(UNDEFINED);
        if self.is_string(receiver) {
            let (index, string) = (self.index(key)?, self.string(receiver));
            if tested {
                self.check_flag(memory::INDEXED_PROTOTYPES);
            }
            return Some(self.at_character(string, index, tested.then_some(Constant::Undefined), Self::character));
        }
        let shapes = self.sequence_shapes(receiver)?;
        let index = self.index(key)?;
        // Where only its truth matters, a missing number can as well be 0, which needs no box.
        let only_truth = self.facts().only_truth(value);
        Some(self.by_shape(receiver, &shapes, |builder, shape, object| {
            let length = builder.length(shape, object);
            if !tested {
                let index = builder.check_bounds(index, length);
                let element = builder.load_element(shape, object, index);
                return builder.present(element, expected);
            }
            if shape != KnownShape::Array {
                let missing = if only_truth { Constant::number(0.0) } else { Constant::Undefined };
                return builder
                    .if_in_bounds(index, length, missing, |builder, index| builder.load_element(shape, object, index));
            }
            builder.check_flag(memory::INDEXED_PROTOTYPES);
            builder.if_in_bounds(index, length, Constant::Undefined, |builder, index| {
                let element = builder.load_element(shape, object, index);
                let is_hole = builder.has_tag(element, (value::HOLE, value::HOLE));
                builder.either(is_hole, Self::undefined, |_| element)
            })
        }))
    }

    /// `key in receiver`, for an index and an array.
    pub fn has_element(&mut self, receiver: Operand, key: Operand) -> Option<Operand> {
        (self.rep(key) == Rep::Int && self.sequence_shapes(receiver)? == [KnownShape::Array]).then_some(())?;
        let array = self.plain_array(receiver);
        self.check_flag(memory::INDEXED_PROTOTYPES);
        let length = self.length(KnownShape::Array, array);
        let load = |builder: &mut Self, index| {
            let element = builder.load_element(KnownShape::Array, array, index);
            let is_hole = builder.has_tag(element, (value::HOLE, value::HOLE));
            let is_there = builder.not(is_hole);
            builder.plain(is_there)
        };
        // An array that shrinks under a loop over it is too rare to be worth a branch.
        Some(if self.prediction.program.is_loop(self.context().function) {
            let index = self.check_bounds(key.value, length);
            load(self, index)
        } else {
            self.if_in_bounds(key.value, length, Constant::Boolean(false), load)
        })
    }

    /// Applies `use_unit` to a string's code unit. An index out of bounds gives `missing`, or fails if there is none.
    pub fn at_character(
        &mut self,
        string: Value,
        index: Value,
        missing: Option<Constant>,
        use_unit: fn(&mut Self, Value) -> Operand,
    ) -> Operand {
        let length = self.string_length(string);
        let flat = self.check_certain(Typed::Flatten, &[string], Rep::String, true);
        let load = |builder: &mut Self, index| {
            let data = builder.emit(Typed::StringData, &[flat], Rep::Pointer);
            let width = builder.emit(Typed::StringWidth, &[flat], Rep::Bool);
            let unit = builder.emit_int(Typed::CodeUnit, &[data, index, width], Range::CODE_UNIT);
            use_unit(builder, unit)
        };
        match missing {
            Some(missing) => self.if_in_bounds(index, length, missing, load),
            None => {
                let index = self.check_bounds(index, length);
                load(self, index)
            }
        }
    }

    pub fn character(&mut self, unit: Value) -> Operand {
        let string = self.check(Typed::FromCodeUnit, &[unit], Rep::String);
        self.plain(string)
    }

    pub fn set_element(&mut self, value: Value, receiver: Operand, key: Operand, stored: Operand) -> Option<Operand> {
        // A typed array ignores a store past its end.
        let is_number = self.numeric(stored) != Numeric::No && !self.has_missed(value);
        let shapes = self.shapes_of(receiver, |_, shape| {
            shape == KnownShape::Array || is_number && matches!(shape, KnownShape::TypedArray(_))
        })?;
        let index = self.index(key)?;
        let may_grow =
            self.has_missed(value) || self.site(value).is_none() && self.may_grow_by_stores(receiver.expected);
        Some(self.by_shape(receiver, &shapes, |builder, shape, object| {
            match shape {
                KnownShape::TypedArray(kind) => builder.store_typed(kind, object, index, stored),
                _ => {
                    let stored = builder.boxed_for(stored, builder.elements_held(receiver.expected));
                    builder.check_flag(memory::INDEXED_PROTOTYPES);
                    let index = if may_grow {
                        let index = builder.within(index, Range::LENGTH);
                        builder.check(Typed::Extend, &[object, index], Rep::Unit);
                        index
                    } else {
                        let length = builder.length(shape, object);
                        builder.check_bounds(index, length)
                    };
                    builder.store_element(object, index, stored);
                }
            }
            builder.undefined()
        }))
    }

    /// Whether a store is likely to be past the end: nothing else makes the array longer, or this is the function
    /// that builds it.
    fn may_grow_by_stores(&self, arrays: Type) -> bool {
        let (objects, raised) = (self.prediction.objects(arrays), |flag| self.prediction.is_raised(flag));
        let any_sized = objects.iter().any(|&object| raised(Cell::Sized(object)));
        objects.iter().any(|&object| match object {
            Object::Array(maker, _) if !raised(Cell::Sized(object)) => {
                !raised(Cell::Pushed(object)) || maker == self.frames[self.frame].context && !any_sized
            }
            _ => false,
        })
    }

    pub fn store_element(&mut self, array: Value, index: Value, boxed: Value) {
        let elements = self.emit(Typed::Elements, &[array], Rep::Pointer);
        self.emit(Typed::StoreElement, &[elements, index, boxed, array], Rep::Unit);
    }

    fn store_typed(&mut self, kind: ElementKind, object: Value, index: Value, stored: Operand) {
        let number = self.as_number(stored);
        let stored = match (kind, self.rep(number)) {
            (ElementKind::Float32 | ElementKind::Float64, _) => self.as_float(number),
            (ElementKind::Uint8Clamped, Rep::Float) => {
                self.emit_int(Typed::ClampToByte, &[number.value], Range::new(0, 255))
            }
            (ElementKind::Uint8Clamped, _) => {
                let (low, high) = (self.function.int(0), self.function.int(255));
                let positive = self.int(IntOp::Max, &[number.value, low]);
                self.int(IntOp::Min, &[positive, high])
            }
            _ => self.as_bits(number),
        };
        let length = self.emit_int(Typed::TypedLength { writable: true }, &[object], Range::LENGTH);
        let index = self.check_bounds(index, length);
        let data = self.emit(Typed::TypedData, &[object], Rep::Pointer);
        self.emit(Typed::StoreTyped(kind), &[data, index, stored], Rep::Unit);
    }
}
