//! Conditions printed as files. A flavour decides whether to inline or refer, to close or leave open, and to annotate.

pub(crate) mod check;
mod conditions;
mod definitions;
pub(crate) mod dispatch;
mod editor;
mod file;
mod flavor;
mod guards;
mod hoisted;
mod keywords;
mod messages;
pub(crate) mod names;
mod pointer;
pub(crate) mod pretty;
mod printed;
pub(crate) mod templates;
mod writer;

pub(crate) use self::definitions::Definitions;
pub(crate) use self::file::{FileBody, write};
pub use self::flavor::Flavor;
pub(crate) use self::pointer::fragment;
pub(crate) use self::writer::{Placement, Style, exceeds};
