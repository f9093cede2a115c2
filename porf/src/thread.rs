//! What a call needs to know about the thread that makes it.

use std::cell::Cell;

use porf_runtime::Stack;

use crate::error::{Error, ErrorKind, Result};

thread_local! {
    /// Empty until the thread's first call. It has no destructor, so it can be read while the thread exits.
    static STACK: Cell<Stack> = const { Cell::new(Stack { limit: 0, base: 0 }) };
}

/// A number that no other living thread has.
#[inline]
pub fn id() -> usize {
    STACK.with(|cell| cell.as_ptr() as usize)
}

/// The bounds of the stack that the caller runs on.
#[inline]
pub fn stack() -> Result<Stack> {
    let stack = STACK.get();
    if is_on(stack) { Ok(stack) } else { find_stack() }
}

#[inline]
fn is_on(stack: Stack) -> bool {
    (stack.limit..stack.base).contains(&porf_host::stack_address())
}

/// The collector reads the stack up to its base, so JS cannot run on one whose bounds are unknown.
#[cold]
fn find_stack() -> Result<Stack> {
    const MESSAGE: &str = "too little of this thread's stack is left to run JS, or the call comes from another stack";
    let stack = porf_host::stack().filter(|&stack| is_on(stack));
    stack.inspect(|&stack| STACK.set(stack)).ok_or_else(|| Error::new(ErrorKind::Unavailable, MESSAGE))
}
