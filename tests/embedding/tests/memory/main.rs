//! What happens when memory runs out, and that it does not run out by itself.

mod allocator;
mod exhaustion;
