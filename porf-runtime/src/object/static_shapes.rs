//! The shapes that the compiler lays out, and the objects that constructors make with them.

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::{ElementKind, cell, function_info, object, shape as abi};
use porf_abi::memory::program;

use super::{Class, Layout, Prototype, Shape, attribute, flag};
use crate::heap::system::grow;
use crate::{Key, Object, Result, Vm, atom};

/// The inline slots of an instance whose constructor has no static shape, until some have needed more.
const DEFAULT_CAPACITY: usize = 6;

impl Vm {
    /// Gives false if there is no memory for their transitions.
    pub(crate) fn adopt_static_shapes(self) -> bool {
        self.adopt_builtin_shape(abi::ARRAY, Layout::new(Class::Array, 0, 0), Intrinsic::ArrayPrototype);
        self.adopt_builtin_shape(abi::FUNCTION, crate::function::LAZY, Intrinsic::FunctionPrototype);
        for kind in ElementKind::ALL {
            let prototype = Intrinsic::typed_array_prototype(kind);
            self.adopt_builtin_shape(abi::typed_array(kind), crate::typed_array::layout(kind), prototype);
        }
        for address in (self.load::<u32>(program::SHAPES)..self.load(program::SHAPES_END)).step_by(abi::SIZE as usize) {
            let shape = Shape::at(address);
            let mut root = shape;
            while let Some(parent) = self.load(root.address() + abi::PARENT) {
                root = parent;
            }
            let literal = self.load::<u32>(root.address() + abi::ORIGIN) == abi::LITERAL;
            let layout = Layout::new(Class::Object, 0, self.load::<u32>(root.address() + abi::CAPACITY) as u8);
            self.store(address, [cell::KIND_SHAPE, 0]);
            self.initialize_shape(
                shape,
                layout,
                if literal { Intrinsic::ObjectPrototype.into() } else { Prototype::NULL },
            );
            if let Some(parent) = shape.data(self).parent {
                if !self.state().transitions.reserve(1) {
                    return false;
                }
                self.add_transition(parent, shape, attribute::PLAIN);
                let rest = root.data(self).next;
                shape.edit(self, |shape| shape.next = rest);
                root.edit(self, |root| root.next = Some(shape));
            }
        }
        for address in (self.load::<u32>(program::SHAPES)..self.load(program::SHAPES_END)).step_by(abi::SIZE as usize) {
            self.store(address + cell::GC_STATE, cell::NEEDS_BARRIER);
        }
        true
    }

    fn adopt_builtin_shape(self, address: u32, layout: Layout, prototype: Intrinsic) {
        self.store(address, cell::KIND_SHAPE);
        self.initialize_shape(Shape::at(address), layout, prototype.into());
        self.add_root(Shape::at(address));
    }

    fn static_tree(self, root: Shape) -> impl Iterator<Item = Shape> {
        core::iter::successors(Some(root), move |shape| shape.data(self).next)
    }

    pub(crate) fn instance_root(self, function: Object) -> Option<Shape> {
        function.compiled_info(self).and_then(|info| self.load(info + function_info::INSTANCE_SHAPE))
    }

    /// Whether objects with this prototype, which is not `null`, may have the static root.
    fn bind_root(self, root: Shape, prototype: Prototype) -> Result<bool> {
        let prototype = prototype.canonical(self);
        if root.data(self).prototype == Prototype::NULL {
            self.watch_prototype(prototype)?;
            self.static_tree(root).for_each(|shape| shape.edit(self, |shape| shape.prototype = prototype));
        }
        Ok(root.data(self).prototype == prototype)
    }

    /// OrdinaryCreateFromConstructor, for an ordinary object.
    pub fn create_this(self, new_target: Object) -> Result<Object> {
        let root = self.instance_root(new_target);
        if root.is_none_or(|root| root.data(self).owner != new_target.address()) {
            let prototype = self.prototype_from(new_target.into(), Intrinsic::ObjectPrototype)?;
            match root {
                Some(root) if self.bind_root(root, prototype)? => {}
                _ => {
                    let capacity = root.map_or(DEFAULT_CAPACITY, |root| root.data(self).capacity as usize);
                    let capacity = capacity.max(self.usual_count(prototype));
                    return self.new_object_with(prototype, capacity);
                }
            }
        }
        root.map_or_else(|| self.new_object(), |root| self.new_static_object(root))
    }

    pub(crate) fn new_static_object(self, shape: Shape) -> Result<Object> {
        self.allocate_object(shape, object::SLOTS + 8 * shape.data(self).capacity)
    }

    pub(crate) fn claim_shape(self, new_target: Object, root: Shape) -> Result<bool> {
        if self.instance_root(new_target) != Some(root) {
            return Ok(false);
        }
        let own = self.find_own(new_target, atom::prototype)?.filter(|found| !found.is_accessor());
        let Some(prototype) = own.and_then(|found| found.value.as_object()) else { return Ok(false) };
        if !self.bind_root(root, prototype.into())? {
            return Ok(false);
        }
        let mut next = Some(prototype);
        while let Some(holder) = next {
            if holder.shape(self).has(flag::EXOTIC) || !matches!(holder.class(self), Class::Object | Class::Function) {
                return Ok(false);
            }
            for shape in self.static_tree(root).skip(1) {
                let found = holder.shape_id(self).find(self, Key::at(self, shape.data(self).key));
                if found.is_some_and(|(_, attributes)| attributes & attribute::WRITABLE == 0) {
                    return Ok(false);
                }
            }
            next = holder.prototype(self).object(self)?;
        }
        if root.data(self).owner == 0 {
            self.insist(|| grow(&mut self.state().caches.claimed, 1))?;
            self.state().caches.claimed.push(root.address());
        }
        root.edit(self, |root| root.owner = new_target.address());
        Ok(true)
    }

    pub(super) fn revoke_claims(self) {
        while let Some(root) = self.state().caches.claimed.pop() {
            self.store(root + abi::OWNER, 0u32);
        }
    }
}
