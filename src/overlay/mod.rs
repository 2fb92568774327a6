//! The overlay format: its files are parsed, linked into routes, and linted.

pub(crate) mod builtin;
pub(crate) mod file;
pub(crate) mod item;
mod link;
pub(crate) mod lint;
mod loaded;
pub(crate) mod pod_security;
pub(crate) mod policy;
pub(crate) mod scope;

#[cfg(test)]
pub(crate) use self::loaded::OverlayFile;
pub(crate) use self::loaded::{Layers, Overlays};
pub(crate) use self::scope::layer::Layer;
