//! The environment variables that sources read.

use std::time::Duration;

use crate::error::{Error, Result};

/// Ends a download or a program that keeps sending a little for ever.
pub(super) const MAX_DURATION: Duration = Duration::from_secs(30 * 60);

/// An environment variable. An empty one counts as unset.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// How long to wait for a connection, or for more data.
pub(super) fn timeout() -> Result<Duration> {
    let seconds = number("KUBESCHEMA_HTTP_TIMEOUT", 30)?;
    Ok(Duration::from_secs(seconds.max(1).into()))
}

/// How often a download is tried again.
pub(super) fn retries() -> Result<u32> {
    number("KUBESCHEMA_HTTP_RETRIES", 3)
}

fn number(name: &str, default: u32) -> Result<u32> {
    let Some(text) = variable(name) else { return Ok(default) };
    text.parse().map_err(|_| Error::new(format!("{name} must be a whole number, not `{text}`")))
}
