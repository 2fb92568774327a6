//! The overlay format: its files are parsed, linked into routes, and linted.

pub(crate) mod builtin;
pub(crate) mod exemption;
mod index;
pub(crate) mod item;
mod layer;
mod link;
pub(crate) mod lint;
mod loaded;
pub(crate) mod message;
mod names;
mod parse;
pub(crate) mod patch;
mod patterns;
pub(crate) mod pod_security;
pub(crate) mod policy;
pub(crate) mod ranges;
mod skips;
pub(crate) mod syntax;
pub(crate) mod target;

pub(crate) use self::layer::Layer;
#[cfg(test)]
pub(crate) use self::loaded::OverlayFile;
pub(crate) use self::loaded::{Layers, Overlays};
