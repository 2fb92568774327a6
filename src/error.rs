//! The one error type: a cause, with the file and the place where they are known.

use std::fmt;

/// Why a job failed. It prints as `file: place: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    file: Option<String>,
    place: Option<String>,
    cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, place: None, cause: cause.to_string() }
    }

    /// Names the file, unless a deeper layer already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// From a place such as `line 3, column 7`. What it does not name is 1.
    pub(crate) fn line_and_column(&self) -> (u64, u64) {
        let parts = || self.place.iter().flat_map(|place| place.split(", "));
        let number = |label: &str| parts().find_map(|part| part.strip_prefix(label)?.parse().ok()).unwrap_or(1);
        (number("line ").max(1), number("column ").max(1))
    }

    /// Names the place (a line, a pointer), unless a deeper layer already has.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [&self.file, &self.place].into_iter().flatten() {
            write!(formatter, "{part}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

/// Takes the warnings that a long job shows as it goes.
pub(crate) type Warn<'a> = &'a (dyn Fn(&str) + Sync);
