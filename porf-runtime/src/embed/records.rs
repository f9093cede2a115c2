//! The objects that the host makes from its structs. It uses the same names and shapes over and over.

use crate::builtins::json::make_object;
use crate::object::Shape;
use crate::{Gc, Key, Object, Payload, Result, Root, Tracer, Value, Vm};

const NAMES: usize = 256;

struct Known {
    /// By the address of the text.
    names: [Option<(&'static str, Key)>; NAMES],
    shapes: [Option<Shape>; 32],
}

impl Payload for Known {
    fn trace(&self, tracer: &mut Tracer) {
        self.names.iter().flatten().for_each(|(_, key)| tracer.value(key.packed()));
        self.shapes.iter().flatten().for_each(|shape| tracer.cell(shape.address()));
    }
}

impl Vm {
    #[inline]
    fn known_records(self) -> Result<Gc<Known>> {
        self.root(Root::HostRecords).map_or_else(|| self.start_records(), |known| Ok(Gc::from_value(known)))
    }

    #[cold]
    fn start_records(self) -> Result<Gc<Known>> {
        let known = Gc::new(self, Known { names: [None; _], shapes: [None; _] })?;
        self.set_root(Root::HostRecords, known);
        Ok(known)
    }

    /// [`Vm::key`], remembered.
    #[inline]
    pub fn static_key(self, name: &'static str) -> Result<Key> {
        let (known, place) = (self.known_records()?, name.as_ptr().addr() % NAMES);
        match known.get(self).names[place] {
            Some((text, key)) if core::ptr::eq(text, name) => Ok(key),
            _ => self.key(name).inspect(|&key| known.get_mut(self).names[place] = Some((name, key))),
        }
    }

    /// A plain object. Each member is a packed key and its value.
    pub fn new_record(self, members: &[[Value; 2]]) -> Result<Object> {
        let known = self.known_records()?;
        let mut shapes = known.get(self).shapes;
        make_object(self, members, &mut shapes).inspect(|_| known.get_mut(self).shapes = shapes)
    }
}
