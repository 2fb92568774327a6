//! The steps of `publish` that write schemas: releases and their aliases, CRDs, pinned projects and profiles.

pub(super) mod aliases;
pub(super) mod crds;
pub(super) mod profiles;
mod projects;
pub(super) mod releases;
mod shared_folder;
