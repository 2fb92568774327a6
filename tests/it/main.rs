//! Tests of the real binary, one module a topic.

mod account;
mod as_installed;
mod bad_input;
mod build;
mod catalog;
mod charts;
mod check;
mod cluster;
mod convert;
mod crds;
mod file_server;
mod gates;
mod hints;
mod kustomize;
mod layout;
mod mixed_input;
mod network;
mod operator;
mod overlays;
mod publish;
mod publish_losses;
mod publish_projects;
mod publish_repo;
mod publish_safety;
mod releases;
mod sandbox;
