//! Turns the iteration protocol on arrays and typed arrays into indexing.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;

use super::builder::Builder;
use super::operands::Operand;
use crate::ir::{BlockId, Comparison, Constant, KnownShape, Op, Point, Rep, Terminator, Typed, UnaryOp, Value};

impl Builder<'_, '_, '_> {
    pub fn iteration(&mut self, value: Value, function: RuntimeFn, operands: &[Operand]) -> Option<Operand> {
        if function == RuntimeFn::IteratorMethod {
            return self.iterator_method(operands[0]);
        }
        // A hole for the method, and so for `next`, says that there is no iterator object.
        self.is_constant(operands[1], Constant::Hole).then_some(())?;
        match function {
            RuntimeFn::IteratorOpen => Some(operands[0]),
            RuntimeFn::IteratorNextMethod => Some(operands[1]),
            RuntimeFn::IteratorStep => self.step(value, operands[0], operands[2]),
            _ => {
                for owner in
                    [Intrinsic::ArrayIteratorPrototype, Intrinsic::IteratorPrototype, Intrinsic::ObjectPrototype]
                {
                    self.check_pristine(owner);
                }
                Some(self.undefined())
            }
        }
    }

    fn iterator_method(&mut self, iterable: Operand) -> Option<Operand> {
        let check_prototypes = |builder: &mut Self, shape| {
            if let KnownShape::TypedArray(kind) = shape {
                builder.check_pristine(Intrinsic::typed_array_prototype(kind));
            }
            builder.check_pristine(if shape == KnownShape::Array {
                Intrinsic::ArrayPrototype
            } else {
                Intrinsic::TypedArrayPrototype
            });
            builder.check_pristine(Intrinsic::ArrayIteratorPrototype);
            builder.undefined()
        };
        if self.literals.contains_key(&iterable.value) {
            check_prototypes(self, KnownShape::Array);
        } else {
            let shapes = self.sequence_shapes(iterable)?;
            self.by_shape(iterable, &shapes, |builder, shape, _| check_prototypes(builder, shape));
        }
        Some(self.constant(Constant::Hole))
    }

    fn step(&mut self, value: Value, sequence: Operand, index: Operand) -> Option<Operand> {
        if let (Some(elements), Some(Typed::Int(index))) =
            (self.literals.get(&sequence.value), self.function[index.value].typed())
        {
            let Some(&element) = elements.get(index as usize) else { return Some(self.constant(Constant::Hole)) };
            if let Some((_, more)) = self.test_of_step(value) {
                self.define(value, element);
                self.go_to(more, Vec::new());
            }
            return Some(element);
        }
        // The step is built together with the test that follows it, so that the element need not be boxed.
        let (done, more) = self.test_of_step(value)?;
        let (shapes, expected) = (self.sequence_shapes(sequence)?, self.expected(value));
        let index = self.as_int(index);
        let length = self.by_shape(sequence, &shapes, |builder, shape, object| {
            let length = builder.length(shape, object);
            builder.plain(length)
        });
        let inside = self.compare(Comparison::Less, index, length.value);
        let [has_more, is_done] = self.branch(inside);
        self.block = is_done;
        if shapes != [KnownShape::Array] {
            // A typed array that is detached or out of bounds has no length, and to iterate over it is an error.
            let nonempty = self.truth(length);
            self.check(Typed::Guard, &[nonempty], Rep::Unit);
        }
        self.go_to(done, Vec::new());
        self.block = has_more;
        let element = self.by_shape(sequence, &shapes, |builder, shape, object| {
            let length = builder.length(shape, object);
            let index = builder.check_bounds(index, length);
            let element = builder.load_element(shape, object, index);
            builder.present(element, expected)
        });
        self.define(value, Operand { expected, ..element });
        self.go_to(more, Vec::new());
        Some(element)
    }

    /// Where the code goes when a step gives a hole and when it does not, if that is all it does with the hole.
    fn test_of_step(&mut self, step: Value) -> Option<(BlockId, BlockId)> {
        let (generic, (block, index)) = (self.generic(), self.here().position);
        let (rest, terminator) = match generic[block].terminator {
            Terminator::Catch { normal, .. } if index as usize == generic[block].body.len() => {
                (&generic[normal].body[..], &generic[normal].terminator)
            }
            ref terminator => (&generic[block].body[index as usize..], terminator),
        };
        let (&[test], &Terminator::Branch { condition, then, otherwise }) = (rest, terminator) else { return None };
        let liveness = self.plan.liveness(self.context().function);
        let live = |block| liveness.at(generic, Point { block, index: 0, awaits_result: false });
        let is_test =
            condition == test && generic[test].op == Op::Unary(UnaryOp::IsHole) && generic[test].operands == [step];
        (is_test && !live(then).iter().any(|value| [step, test].contains(value)) && !live(otherwise).contains(&test))
            .then_some((then, otherwise))
    }
}
