//! Why a build failed.

use std::fmt;
use std::path::Path;

use porf_compiler::Diagnostic;

pub type Result<T> = std::result::Result<T, Error>;

/// One or more reasons why a program could not be built. It displays as a compiler's messages do.
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Diagnostic::without_location(message).into()
    }

    /// For `map_err`: says what could not be done to which file.
    pub(crate) fn io<'a>(action: &'a str, path: &'a Path) -> impl FnOnce(std::io::Error) -> Self + 'a {
        move |cause| Self::new(format!("cannot {action} `{}`: {cause}", path.display()))
    }

    /// The messages, with their places in the JS source where they have one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }
}

impl From<cc::Error> for Error {
    fn from(error: cc::Error) -> Self {
        Self::new(format!("cannot use the C toolchain: {error}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

/// The same as `Display`, because this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
