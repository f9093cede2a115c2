//! Writes a recording as a profile.

use core::fmt::{self, Write};

use porf_abi::layout::{function_info, shape};
use porf_abi::profile::{ESCAPE, FUNCTION, HEADER, PATTERN, VERSION, prefix, seen};

use super::{Kind, Probe, Recording, static_root};
use crate::object::Shape;
use crate::regex::Flags;
use crate::{Gc, Intrinsic, JsString, Key, List, Object, Result, Root, StringBuilder, Throw, Value, Vm};

/// A function is left out if it has run less than one in this many of all the probes.
const NEGLIGIBLE: u64 = 20_000;

struct Report<'a> {
    vm: Vm,
    recording: &'a Recording,
    text: StringBuilder,
    /// The addresses of the shapes that have been given a number.
    shapes: List<Value>,
}

/// The error is the exception of the builder.
impl Write for Report<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text).map_err(|Throw| fmt::Error)
    }
}

impl Vm {
    /// The profile of all that the instance has run, if it is built for training.
    pub fn training_profile(self) -> Result<Option<JsString>> {
        let Some(recording) = self.root(Root::Training) else { return Ok(None) };
        let recording = Gc::<Recording>::from_value(recording).get(self);
        let mut report = Report { vm: self, recording, text: StringBuilder::new(self), shapes: List::new() };
        report.all().map_err(|fmt::Error| Throw)?;
        report.text.finish().map(Some)
    }
}

impl<'a> Report<'a> {
    /// The probes that have run, from the one with this number on.
    fn probes(&self, first: usize) -> impl Iterator<Item = (usize, &'a Probe)> + Clone + use<'a> {
        let Recording { indices, probes, .. } = self.recording;
        (first..)
            .zip(&indices[first..])
            .filter_map(|(number, &index)| Some((number, probes.get(index.checked_sub(1)? as usize)?)))
    }

    fn all(&mut self) -> fmt::Result {
        writeln!(self, "{HEADER} {VERSION}")?;
        let least = self.recording.probes.iter().map(|probe| probe.count).sum::<u64>() / NEGLIGIBLE;
        for (number, start) in self.probes(0).filter(|(_, probe)| probe.label.letter == 0) {
            let own = self.probes(number + 1).map(|(_, probe)| probe).take_while(|probe| probe.label.letter != 0);
            if own.clone().map(|probe| probe.count).sum::<u64>() + start.count >= least {
                self.function(start, own)?;
            }
        }
        let least = self.recording.patterns.iter().map(|pattern| pattern.1).sum::<u64>() / NEGLIGIBLE;
        for &((source, flags), count) in self.recording.patterns.iter().filter(|pattern| pattern.1 >= least) {
            write!(self, "{PATTERN} {} /", count.ilog2())?;
            let mut letters = (0..).zip(Flags::LETTERS).filter(|(bit, _)| flags >> bit & 1 != 0);
            letters.try_for_each(|(_, &letter)| self.write_char(letter.into()))?;
            self.escaped(" ", JsString::at(source))?;
            writeln!(self)?;
        }
        Ok(())
    }

    fn function(&mut self, start: &Probe, probes: impl Iterator<Item = &'a Probe> + Clone) -> fmt::Result {
        for kind in probes.clone().flat_map(Probe::few_kinds) {
            if let Kind::Shaped(shape) = kind {
                self.define_shape(shape)?;
            }
        }
        write!(self, "{FUNCTION} {:08x} {}", start.label.place, start.count.ilog2())?;
        if let Some(Kind::Closure(info)) = start.kinds[0] {
            self.escaped(" ", self.vm.load(info + function_info::NAME))?;
        }
        let mut last = start.label;
        for probe in probes {
            let label = probe.label;
            if (label.letter, label.place) != (last.letter, last.place) || label.field <= last.field {
                write!(self, "\n{}{} {} ", char::from(label.letter), label.place, probe.count.ilog2())?;
                last.field = 0;
            }
            (last.field..label.field).try_for_each(|_| self.write_char(';'))?;
            self.words(probe)?;
            last = label;
        }
        writeln!(self)
    }

    fn words(&mut self, probe: &Probe) -> fmt::Result {
        let (mut separator, mut seen) = ("", probe.seen);
        if probe.magnitudes != 0 {
            let sign = if probe.has_negative { prefix::INTEGER } else { prefix::NATURAL };
            write!(self, "{sign}{}", probe.magnitudes.ilog2())?;
            separator = ",";
        }
        for kind in probe.few_kinds() {
            if self.kind(separator, kind)? { separator = "," } else { seen |= seen::OBJECT }
        }
        for (_, word) in (0..).zip(seen::WORDS).filter(|(bit, _)| seen >> bit & 1 != 0) {
            write!(self, "{}{word}", core::mem::replace(&mut separator, ","))?;
        }
        Ok(())
    }

    /// Gives false, and writes nothing, if a profile has no word for it.
    fn kind(&mut self, separator: &str, kind: Kind) -> core::result::Result<bool, fmt::Error> {
        let name = |intrinsic: Intrinsic| Intrinsic::NAMES[intrinsic as usize];
        let written = match kind {
            Kind::TypedArray(kind) => {
                Some(write!(self, "{separator}{}{}", prefix::TYPED_ARRAY, name(Intrinsic::typed_array(kind))))
            }
            Kind::Closure(info) => {
                self.function_id(|known| known == info).map(|id| write!(self, "{separator}{}{id:08x}", prefix::CLOSURE))
            }
            Kind::Native(object) => match Intrinsic::ALL.iter().find(|&&it| self.vm.is_intrinsic(object, it)) {
                Some(&intrinsic) => Some(write!(self, "{separator}{}{}", prefix::INTRINSIC, name(intrinsic))),
                None => self.method(object).map(|(owner, key)| {
                    write!(self, "{separator}{}{}", prefix::METHOD, name(owner)).and_then(|()| self.escaped(".", key))
                }),
            },
            Kind::Shaped(shape) => {
                self.shape_number(shape).map(|number| write!(self, "{separator}{}{number}", prefix::SHAPE))
            }
        };
        written.transpose().map(|written| written.is_some())
    }

    fn method(&self, function: Object) -> Option<(Intrinsic, JsString)> {
        self.vm.owner_of_original(function).zip(function.native_name(self.vm))
    }

    /// The id of a function that has run, by a test of the address of its info.
    fn function_id(&self, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let starts = |probe: &&Probe| matches!(probe.kinds[0], Some(Kind::Closure(info)) if probe.label.letter == 0 && is_wanted(info));
        self.recording.probes.iter().find(starts).map(|probe| probe.label.place)
    }

    fn shape_number(&self, shape: Shape) -> Option<usize> {
        self.shapes.iter().position(|known| known.payload() == shape.address())
    }

    /// Gives a shape a line and a number, unless it has them or the compiler could not lay it out.
    fn define_shape(&mut self, shape: Shape) -> fmt::Result {
        let vm = self.vm;
        let Some(root) = static_root(vm, shape).filter(|_| self.shape_number(shape).is_none()) else { return Ok(()) };
        let keys = || shape.lineage(vm).map(|step| Key::at(vm, step.key).as_name());
        let (number, is_literal) = (self.shapes.len(), root.data(vm).origin == shape::LITERAL);
        let constructor =
            || self.function_id(|info| vm.load::<u32>(info + function_info::INSTANCE_SHAPE) == root.address());
        if keys().any(|key| key.is_none()) {
            return Ok(());
        } else if is_literal {
            write!(self, "{}{number} {}{}", prefix::SHAPE, prefix::LITERAL, root.data(vm).capacity)?;
        } else if let Some(id) = constructor() {
            write!(self, "{}{number} {}{id:08x}", prefix::SHAPE, prefix::INSTANCE)?;
        } else {
            return Ok(());
        }
        for index in (0..keys().count()).rev() {
            keys().nth(index).flatten().map_or(Ok(()), |key| self.escaped(" ", key))?;
        }
        self.shapes.push(vm, Value::int(shape.address() as i32)).map_err(|Throw| fmt::Error)?;
        writeln!(self)
    }

    /// Writes an interned string as one word.
    fn escaped(&mut self, before: &str, string: JsString) -> fmt::Result {
        self.write_str(before)?;
        if string.is_empty(self.vm) {
            return self.write_char(ESCAPE);
        }
        string.flat_view(self.vm).units().try_for_each(|unit| match char::from_u32(unit.into()) {
            Some(plain) if plain.is_ascii_graphic() && plain != ESCAPE => self.write_char(plain),
            _ => write!(self, "{ESCAPE}{unit:04x}"),
        })
    }
}
