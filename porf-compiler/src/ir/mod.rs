//! The SSA intermediate form.
//!
//! Lowering makes *generic* functions, in which every value is a boxed JS value and every [`Op`] has its full JS
//! meaning. Specialisation makes typed functions from them in the same structure.
//!
//! Invariants: only a jump carries arguments, so a block with several predecessors is reached by jumps alone. An
//! instruction that throws leaves the function, unless it is the last of a block that ends in [`Terminator::Catch`].

mod builder;
mod cfg;
mod effects;
mod function;
mod inline_wasm;
mod liveness;
mod op;
mod part;
mod print;
mod program;
mod range;
mod shapes;
mod strings;
mod typed;
mod verify;

pub use builder::Builder;
pub use cfg::{Cfg, Loop};
pub use effects::{Effects, Heap};
pub use function::{Block, FrameState, Function, Instruction, Point, Terminator};
pub use inline_wasm::{Pair, Trap, WasmBlock, WasmInput};
pub use liveness::Liveness;
pub use op::{BinaryOp, Constant, Op, UnaryOp};
pub use part::{Door, PartOp};
pub use print::print;
pub use program::{Export, Home, Program, Scope, Variable};
pub use range::Range;
pub use shapes::{Shape, Shapes};
pub use strings::Strings;
pub use typed::{Comparison, FloatOp, Input, IntOp, KnownShape, Rep, Stretch, Typed, Variant};
pub use verify::verify;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

ids! {
    /// An instruction, and the value that it defines.
    Value = "v";
    BlockId = "b";
    FunctionId = "f";
    /// A mutable local of one function. None is left after `promote-locals`.
    LocalId = "l";
    /// A binding that outlives a call or is shared between functions.
    VariableId = "var";
    ScopeId = "scope";
    StringId = "s";
    ShapeId = "shape";
    StateId = "state";
    VariantId = "variant";
    WasmBlockId = "wasm";
}
