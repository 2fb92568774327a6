//! The crate's error type: a cause, with the file and the place in it where they are known.

use std::fmt;

use crate::credentials::without_credentials;

/// Why a job failed. It prints as `file: place: cause`, and holds no credential of a URL that it quotes.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    file: Option<String>,
    position: Option<Position>,
    /// A JSON pointer, a type's name or a key of a config file.
    path: Option<String>,
    cause: String,
}

/// A place in a text. Lines and columns count from 1, and columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: u64,
    pub column: Option<u64>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Each of the methods that add a file or a place keeps the one that a deeper layer has already named.
impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, position: None, path: None, cause: without_credentials(&cause.to_string()).into() }
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| without_credentials(&file.to_string()).into());
        self
    }

    /// Names a place that is no line: a JSON pointer, a type or a key.
    pub(crate) fn at(self, path: impl fmt::Display) -> Self {
        let path = Some(without_credentials(&path.to_string()).into());
        if self.has_place() { self } else { Self { path, ..self } }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        self.at_position(Position::line(line))
    }

    pub(crate) fn at_position(self, position: Position) -> Self {
        if self.has_place() { self } else { Self { position: Some(position), ..self } }
    }

    /// For an error in a part of a file, which has this many lines before it.
    pub(crate) fn after_lines(mut self, lines: u64) -> Self {
        self.position.get_or_insert(Position::line(1)).line += lines;
        self
    }

    fn has_place(&self) -> bool {
        self.position.is_some() || self.path.is_some()
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub(crate) fn position(&self) -> Option<Position> {
        self.position
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position.map(|position| position.to_string());
        for part in [&self.file, &position, &self.path].into_iter().flatten() {
            write!(formatter, "{part}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

impl Position {
    pub(crate) fn new(line: u64, column: u64) -> Self {
        Self { line, column: Some(column) }
    }

    /// A whole line.
    pub(crate) fn line(line: u64) -> Self {
        Self { line, column: None }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}", self.line)?;
        self.column.map_or(Ok(()), |column| write!(formatter, ", column {column}"))
    }
}

/// Takes the warnings that a long job shows as it goes.
pub(crate) type Warn<'a> = &'a (dyn Fn(&str) + Sync);
