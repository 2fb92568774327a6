//! The texts that the API server parses, each read as Go reads it.

pub(crate) mod bytes;
pub(crate) mod quantity;
pub(crate) mod re2;
pub(crate) mod times;
pub(crate) mod url;
