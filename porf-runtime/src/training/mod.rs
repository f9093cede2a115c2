//! What a program that is built for training records of its values.

mod report;

use alloc::vec::Vec;

use porf_abi::layout::{object, shape};
use porf_abi::memory::program;
use porf_abi::profile::{Label, seen};

use crate::builtins::regexp::source_and_flags;
use crate::object::{Shape, flag};
use crate::{
    Class, ElementKind, Gc, JsString, MAX_SAFE_INTEGER, Object, Payload, Result, Root, Tracer, TypedArray, Unboxed,
    Value, Vm, attribute,
};

/// The most kinds of object that a probe tells apart.
const MAX_KINDS: usize = 8;
/// A program can make any number of regular expressions.
const MAX_PATTERNS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    TypedArray(ElementKind),
    /// With the address of its function's info.
    Closure(u32),
    /// A built-in object or function.
    Native(Object),
    Shaped(Shape),
}

struct Probe {
    label: Label,
    count: u64,
    seen: u16,
    /// The bits of all integers' magnitudes, above a 1 if there was any.
    magnitudes: u64,
    has_negative: bool,
    kinds: [Option<Kind>; MAX_KINDS],
}

#[derive(Default)]
struct Recording {
    /// Per probe of the program, one more than its index in `probes`, or 0 if it has not run.
    indices: Vec<u32>,
    probes: Vec<Probe>,
    /// How often each source has been used with each set of flags, in the order of their addresses and bits.
    patterns: Vec<((u32, u8), u64)>,
}

impl Payload for Recording {
    fn trace(&self, tracer: &mut Tracer) {
        for kind in self.probes.iter().flat_map(|probe| probe.kinds).flatten() {
            match kind {
                Kind::Native(object) => tracer.value(object),
                Kind::Shaped(shape) => tracer.cell(shape.address()),
                Kind::TypedArray(_) | Kind::Closure(_) => {}
            }
        }
        self.patterns.iter().for_each(|&((source, _), _)| tracer.value(JsString::at(source)));
    }
}

impl Recording {
    /// Counts a run of a probe. There is none if there is no memory for it.
    fn hit(&mut self, number: usize, label: Label) -> Option<&mut Probe> {
        if self.indices.len() <= number {
            self.indices.try_reserve(number + 1 - self.indices.len()).ok()?;
            self.indices.resize(number + 1, 0);
        }
        if self.indices[number] == 0 {
            self.probes.try_reserve(1).ok()?;
            let kinds = [None; MAX_KINDS];
            self.probes.push(Probe { label, count: 0, seen: 0, magnitudes: 0, has_negative: false, kinds });
            self.indices[number] = self.probes.len() as u32;
        }
        let probe = &mut self.probes[self.indices[number] as usize - 1];
        probe.count += 1;
        Some(probe)
    }
}

impl Probe {
    fn few_kinds(&self) -> impl Iterator<Item = Kind> {
        self.kinds.into_iter().flatten().filter(|_| self.seen & seen::MANY == 0)
    }

    fn note_number(&mut self, number: f64) {
        let int = number as i64;
        if int as f64 != number || int.unsigned_abs() > MAX_SAFE_INTEGER {
            self.seen |= seen::FLOAT;
        } else if int == 0 && number.is_sign_negative() {
            self.seen |= seen::NEGATIVE_ZERO;
        } else {
            self.magnitudes |= (int.max(!int) as u64) << 1 | 1;
            self.has_negative |= int < 0;
        }
    }

    fn note_kind(&mut self, kind: Kind) {
        match self.kinds.iter_mut().find(|known| known.is_none_or(|known| known == kind)) {
            Some(place) => *place = Some(kind),
            None => self.seen |= seen::MANY,
        }
    }

    fn note_object(&mut self, vm: Vm, object: Object, keeps_shape: bool) {
        let shape = object.shape_id(vm);
        match object.class(vm) {
            Class::Array if shape.address() == shape::ARRAY => self.seen |= seen::ARRAY,
            Class::TypedArray if shape.address() == shape::typed_array(TypedArray(object).kind(vm)) => {
                self.note_kind(Kind::TypedArray(TypedArray(object).kind(vm)))
            }
            _ if object.shape(vm).intrinsic != 0 => self.note_kind(Kind::Native(object)),
            Class::Function => self.note_kind(object.compiled_info(vm).map_or(Kind::Native(object), Kind::Closure)),
            Class::Object if keeps_shape && !object.shape(vm).has(flag::DICTIONARY) => {
                self.note_kind(Kind::Shaped(shape))
            }
            _ => self.seen |= seen::OBJECT,
        }
    }
}

/// The static root of a shape that the compiler could lay out, given room.
fn static_root(vm: Vm, shape: Shape) -> Option<Shape> {
    let root = core::iter::successors(Some(shape), |shape| shape.data(vm).parent).last()?;
    let is_plain = shape.lineage(vm).all(|step| step.attributes == attribute::PLAIN);
    let is_static = (vm.load(program::SHAPES)..vm.load(program::SHAPES_END)).contains(&root.address());
    (is_plain && is_static && shape.data(vm).count <= object::MAX_CAPACITY).then_some(root)
}

impl Vm {
    fn recording(self) -> Result<Gc<Recording>> {
        match self.root(Root::Training) {
            Some(recording) => Ok(Gc::from_value(recording)),
            None => Gc::new(self, Recording::default()).inspect(|&recording| self.set_root(Root::Training, recording)),
        }
    }

    pub(crate) fn observe_call(self, number: u32, label: Label, info: u32) -> Result<()> {
        if let Some(probe) = self.recording()?.get_mut(self).hit(number as usize, label) {
            probe.note_kind(Kind::Closure(info));
        }
        Ok(())
    }

    pub(crate) fn observe(self, number: u32, label: Label, value: Value, key: Value) -> Result<()> {
        let surprise = value.as_object().map_or(Ok(0), |object| self.surprise(object, key))?;
        let Some(probe) = self.recording()?.get_mut(self).hit(number as usize, label) else { return Ok(()) };
        probe.seen |= surprise;
        if value.is_hole() || value.is_internal() {
            probe.seen |= if value.is_hole() { seen::HOLE } else { seen::OTHER };
            return Ok(());
        }
        match value.unbox() {
            Unboxed::Undefined => probe.seen |= seen::UNDEFINED,
            Unboxed::Null => probe.seen |= seen::NULL,
            Unboxed::Boolean(_) => probe.seen |= seen::BOOLEAN,
            Unboxed::Number(number) => probe.note_number(number),
            Unboxed::String(_) => probe.seen |= seen::STRING,
            Unboxed::Symbol(_) | Unboxed::BigInt(_) => probe.seen |= seen::OTHER,
            Unboxed::Object(object) => probe.note_object(self, object, key.is_string() || key == Value::TRUE),
        }
        Ok(())
    }

    /// What is unusual about accessing a property or an element.
    fn surprise(self, object: Object, key: Value) -> Result<u16> {
        let length = match object.class(self) {
            _ if key.is_string() => {
                return Ok(if self.peek(object, crate::Key::unpack(key))?.is_none() { seen::ACCESSOR } else { 0 });
            }
            Class::Array => object.array_length(self) as usize,
            Class::TypedArray => TypedArray(object).len(self),
            _ => return Ok(0),
        };
        let is_missing = key.as_number().is_some_and(|index| !(0.0..length as f64).contains(&index));
        Ok(if is_missing { seen::MISSING } else { 0 })
    }

    pub(crate) fn observe_pattern(self, value: Value) -> Result<()> {
        let Some((source, flags)) = source_and_flags(self, value) else { return Ok(()) };
        let (key, patterns) = ((source.address(), flags.0), &mut self.recording()?.get_mut(self).patterns);
        match patterns.binary_search_by_key(&key, |pattern| pattern.0) {
            Ok(index) => patterns[index].1 += 1,
            Err(index) if patterns.len() < MAX_PATTERNS && patterns.try_reserve(1).is_ok() => {
                patterns.insert(index, (key, 1))
            }
            Err(_) => {}
        }
        Ok(())
    }
}
