//! The site that `publish` writes: a page for each kind of each minor's newest patch and of each CRD, the changes between versions,
//! the pages that list things, and the scripts that search reads.
//!
//! A kind's page depends on its own source alone. What spans sources is in scripts that the page loads, so a new
//! release rewrites no other release's pages.

pub(crate) mod changes;
mod examples;
pub(crate) mod front;
pub(crate) mod ids;
pub(crate) mod kind_page;
mod listing;
pub(crate) mod navigation;
pub(crate) mod page;
pub(crate) mod profiles;
pub(crate) mod projects;
pub(crate) mod search;
mod setup;
