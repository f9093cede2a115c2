//! The one function through which Node's `fs` and `process` reach the system. A program has it only if it is allowed to.

/// `(operation, path, bytes, size, first, second)`. `path` ends in a zero. `bytes` has `size` bytes, or is a second path.
/// It gives a number that is not negative, or an error's number in WASI, negated.
pub type SystemFn = unsafe extern "C" fn(u32, *const u8, *mut u8, usize, f64, f64) -> f64;

/// The function that porf's own JS modules call, with the name of an operation and then its arguments.
pub const JS_NAME: &str = "__porf_system";
/// Starts the name of each of those modules. No path gives such a name.
pub const MODULE_PREFIX: &str = "/node/";

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One that gives text writes it to `bytes` if it fits, and gives its size either way.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operation { $($(#[$doc])* $name,)* }

        impl Operation {
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, stringify!($name)),)*];
        }
    };
}

operations! {
    /// With [`OPEN_FLAGS`] and a mode. Gives the descriptor.
    Open,
    Close,
    /// With a descriptor, and a position or -1. Gives the number of bytes.
    Read,
    Write,
    /// With whether to follow a link. Writes [`STATUS_FIELDS`] doubles: the POSIX mode, the size, the inode, the number of
    /// links, and the times of access, modification and change in milliseconds.
    Status,
    /// The same for a descriptor.
    OpenStatus,
    /// With the bits of POSIX's `access`.
    Access,
    /// With a mode.
    MakeFolder,
    RemoveFolder,
    Unlink,
    Rename,
    /// Gives text: each name, followed by a zero. So do the next two.
    List,
    Arguments,
    Environment,
    /// Gives text, and so do the next two.
    CurrentFolder,
    RealPath,
    Platform,
    IsTerminal,
    /// Sets the status that the program ends with, and ends it now if the second number is not 0.
    Exit,
}

pub const STATUS_FIELDS: usize = 7;

/// From the lowest bit up.
pub const OPEN_FLAGS: [&str; 6] = ["Read", "Write", "Create", "Exclusive", "Truncate", "Append"];
