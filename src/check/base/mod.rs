//! The earlier state that `--base` names, and the partner that each object has there.
//!
//! [`files`] gets that state's files, from git or from a folder. They are rendered as the present ones are, and
//! [`partners`] then pairs the objects of the two.

mod files;
mod partners;

pub(crate) use self::files::{Base, Named};
pub(super) use self::partners::{Partner, Partners, Unit};
