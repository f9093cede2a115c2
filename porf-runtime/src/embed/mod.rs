//! The interface to whatever runs a program.

mod exchange;
mod halt;
mod host;
mod instance;
#[cfg(any(feature = "c-exports", feature = "everything"))]
mod links;
mod records;

pub(crate) use self::exchange::Exchange;
pub use self::exchange::{ErrorReport, TICKETS, ticket_instance};
pub use self::host::{CallFn, Host, InitializeFn, Link, Program, RunFn, Stream};
pub use self::instance::{Instance, Options};
#[cfg(feature = "everything")]
pub use self::links::{ALL_FUNCTIONS, ALL_NATIVES};
