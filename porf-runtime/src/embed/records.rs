//! The objects that the host makes from its structs. It uses the same names and shapes over and over.

use porf_abi::layout::{object, shape};
use porf_abi::memory::program;

use crate::builtins::json::make_object;
use crate::object::Shape;
use crate::{Gc, Key, Object, Payload, Result, Root, Tracer, Value, Vm};

const NAMES: usize = 256;

struct Known {
    /// By the address of the text.
    names: [Option<(&'static str, Key)>; NAMES],
    shapes: [Option<Shape>; 32],
    /// By half their capacity, the roots of the program's literals. Compiled code expects a struct to grow from one.
    roots: [Option<Shape>; object::MAX_CAPACITY as usize / 2 + 1],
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
        let mut known = Known { names: [None; _], shapes: [None; _], roots: [None; _] };
        for address in (self.load::<u32>(program::SHAPES)..self.load(program::SHAPES_END)).step_by(shape::SIZE as usize)
        {
            let data = Shape::at(address).data(self);
            if data.parent.is_none()
                && data.origin == shape::LITERAL
                && let Some(root) = known.roots.get_mut(data.capacity as usize / 2)
            {
                *root = Some(Shape::at(address));
            }
        }
        let known = Gc::new(self, known)?;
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
        let root = known.get(self).roots.get(members.len().div_ceil(2)).copied().flatten();
        make_object(self, members, &mut shapes, root).inspect(|_| known.get_mut(self).shapes = shapes)
    }
}
