//! Tests of the real binary, one module a topic.

mod account;
mod as_installed;
mod bad_input;
mod build;
mod cluster;
mod convert;
mod crds;
mod layout;
mod mixed_input;
mod network;
mod overlays;
mod publish;
mod publish_repo;
mod publish_safety;
mod releases;
mod sandbox;
