//! The process's variables and its standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::words::visible;

/// An environment variable. An empty one counts as unset.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Warns at once, since the wait that follows may be long.
pub(super) fn note(text: impl Display) {
    // A closed standard error is no reason to fail.
    let _ = writeln!(io::stderr(), "warning: {}", visible(text));
}
