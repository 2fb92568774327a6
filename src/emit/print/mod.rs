//! Prints a tree of schemas as one file of JSON.

mod file;
mod pretty;
mod printer;

pub(crate) use self::file::{FileBody, Placement, write};
pub(crate) use self::printer::Style;
