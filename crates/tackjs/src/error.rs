//! Errors as the host sees them: plain text that can leave the runtime's thread.

use std::fmt;
use std::sync::Arc;

/// The result of anything that can run a script.
pub type Result<T> = std::result::Result<T, Error>;

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script threw, or has a syntax error.
    Exception,
    /// The host's own failure, such as a file that cannot be read.
    Host,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the script.
    Interrupted,
    /// The script asked for more memory than it can have.
    OutOfMemory,
    /// A host function panicked.
    Panic,
}

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name that the script was run under.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in UTF-16 units.
    pub column: u32,
    /// The text of that line, without its terminator.
    pub source_line: String,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Why a script did not finish.
///
/// A host function that returns one throws it. If it came from the latest exception in the same runtime, the script
/// sees the very value that was thrown.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Arc<Details>);

#[derive(Debug)]
pub(crate) struct Details {
    pub(crate) kind: ErrorKind,
    pub(crate) name: String,
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
    pub(crate) stack: String,
}

impl Error {
    /// An error for a host function to throw. A `name` such as `TypeError` or `RangeError` chooses the class.
    pub fn new(name: impl Into<String>, message: impl Into<String>) -> Error {
        Error::without_place(ErrorKind::Exception, name.into(), message.into())
    }

    /// A failure of the host, which a script sees as a plain `Error`.
    pub fn host(cause: impl fmt::Display) -> Error {
        Error::without_place(ErrorKind::Host, String::new(), cause.to_string())
    }

    pub(crate) fn without_place(kind: ErrorKind, name: String, message: String) -> Error {
        Error(Arc::new(Details { kind, name, message, location: None, stack: String::new() }))
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Such as `TypeError`. It is empty unless the script threw something that looks like an error.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The error's message, or a description of whatever else was thrown.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where the error was made or the value was thrown.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The calls that led to the error, innermost first, as lines of the form `    at name (file:line:column)`.
    pub fn stack(&self) -> &str {
        &self.0.stack
    }

    /// The name and the message, without the place.
    pub fn summary(&self) -> String {
        match (self.name(), self.message()) {
            ("", text) | (text, "") => text.to_owned(),
            (name, message) => format!("{name}: {message}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.summary())?;
        self.location().map_or(Ok(()), |location| write!(formatter, " (at {location})"))
    }
}

impl std::error::Error for Error {}
