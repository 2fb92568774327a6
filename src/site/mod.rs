//! The static site: a front page, and a page for each kind of each minor's newest patch and of each CRD.
//!
//! A kind's page depends on its own source alone. What spans releases is in `catalog.js` and on the front page, so a
//! new release rewrites no other release's pages.

pub(crate) mod front;
pub(crate) mod kind_page;
pub(crate) mod page;
mod setup;
