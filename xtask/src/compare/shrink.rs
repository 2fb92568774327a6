//! Cuts an object down to what a disagreement needs.

use anyhow::Result;
use serde_json::Value;

/// The library's way of shrinking, for a test that can fail. Nothing more is asked after its first error.
pub(super) fn shrink(object: Value, mut persists: impl FnMut(&Value) -> Result<bool>) -> Result<Value> {
    let mut failure = None;
    let shrunk = kubeschema::internals::shrink(object, |smaller| {
        failure.is_none() && persists(smaller).map_err(|error| failure = Some(error)).unwrap_or(false)
    });
    failure.map_or(Ok(shrunk), Err)
}
