//! What the statements and expressions of the language need at run time; see [`porf_abi::functions::language`].

pub mod arguments;
pub mod classes;
pub mod for_in;
pub mod frame;
pub mod globals;
pub mod iteration;
pub mod literals;
pub mod modules;
pub mod namespace;
pub mod resources;

use crate::{Object, Value, Values, Vm};

/// Operands whose type the compiler, or the code that stored them, vouches for.
impl Value {
    #[inline(always)]
    pub(crate) fn known_object(self) -> Object {
        debug_assert!(self.is_object());
        Object::at(self.payload())
    }

    #[inline(always)]
    pub(crate) fn known_values(self) -> Values {
        debug_assert!(self.is_internal());
        Values::at(self.payload())
    }

    /// An integer that is not negative, however it is boxed.
    #[inline(always)]
    pub(crate) fn as_count(self) -> u64 {
        self.as_int().map_or_else(|| f64::from_bits(self.bits()) as u64, |int| int as u64)
    }

    #[inline(always)]
    fn is_set(self) -> bool {
        self.as_count() != 0
    }
}

/// The items of a list that alternates two kinds.
fn pairs<'a>(vm: Vm, list: Value) -> &'a [[Value; 2]] {
    vm.as_list(list).items(vm).as_chunks().0
}
