use std::fmt;

/// Why a module was not translated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a valid module, or use a feature beyond Wasm 2.0 with multiple and 64-bit memories.
    Invalid(String),
    /// A hint is malformed, or the module does something that its hints rule out.
    Hints(String),
    /// The prefix does not give usable C symbols.
    Prefix(String),
}

impl Error {
    pub(crate) fn hosted(what: impl fmt::Display) -> Self {
        Error::Hints(format!("a `hosted` module cannot {what}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(message) => write!(f, "invalid WebAssembly: {message}"),
            Error::Hints(message) => write!(f, "{}: {message}", crate::HINTS_SECTION),
            Error::Prefix(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

impl From<wasmparser::Error> for Error {
    fn from(error: wasmparser::Error) -> Self {
        Error::Invalid(error.to_string())
    }
}
