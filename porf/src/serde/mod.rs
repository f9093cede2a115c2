//! Any serde type, to and from JS with no text between.

mod read;
mod write;

use std::fmt::Display;

use porf_runtime::Value as Raw;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::access::Core;
use crate::argument::Pass;
use crate::error::{Error, ErrorKind, Result};
use crate::{ReturnValue, Value, registry};

/// Passes a copy of any serde type as an [`Argument`](crate::Argument). It needs the feature `serde`.
///
/// | Rust | JS |
/// |---|---|
/// | struct, map | a plain object; a field that is `None` is left out |
/// | sequence, tuple | an array |
/// | `None`; `()` | `undefined`; `null` |
/// | enum | as in JSON: `"Variant"` or `{ Variant: contents }` |
/// | `i128`, `u128` | a BigInt |
/// | bytes | a `Uint8Array` |
///
/// `deserialize` also reads a `Map` as a map, and a `Set` or a typed array as a sequence.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Order { item: String, count: u32 }
///
/// porf::porf_js! { function scale(order, factor) { return { ...order, count: order.count * factor }; } }
///
/// let order = Order { item: "tea".into(), count: 3 };
/// assert_eq!(scale(porf::Serde(&order), 2)?.deserialize::<Order>()?.count, 6);
///
/// let error = scale(porf::Serde(&order), 0.5)?.deserialize::<Order>().err().unwrap();
/// assert_eq!(error.to_string(), "count: 1.5 cannot be converted to `u32` exactly");
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Serde<T>(pub T);

impl<T: Serialize> Pass for Serde<T> {
    fn keep(self, core: &Core) -> Result<Raw> {
        write::write(core, &self.0)
    }
}

impl Value {
    /// Copies it into any serde type; see [`Serde`].
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        self.read(read::read)
    }
}

impl ReturnValue {
    /// Copies what it stands for into any serde type; see [`Serde`].
    pub fn deserialize<T: DeserializeOwned>(self) -> Result<T> {
        registry::read(self, read::read)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Conversion, message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Conversion, message.to_string())
    }
}
