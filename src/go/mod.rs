//! The texts that the API server parses, each read as Go reads it.

pub(crate) mod bytes;
pub(crate) mod quantity;
pub(crate) mod regex;
pub(crate) mod times;
pub(crate) mod url;
