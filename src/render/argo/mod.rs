//! Argo CD's own steps: from an ApplicationSet to its Applications, and from an Application to its objects.

mod application;
mod generators;
mod template;

use std::sync::Arc;

pub(super) use self::application::render as render_application;
pub(super) use self::generators::generate as generate_applications;
use super::downloads::Revision;
use super::files::Tree;
use super::target::{Rendered, Run};
use super::trace::Site;

/// The files of the repository whose address is written at a site. `path` is what is wanted from it.
fn files_at(run: &mut Run, address: &Site, revision: &Site, path: &str) -> Rendered<Arc<Tree>> {
    if run.repository.is_at(&address.to_text(), path) {
        return Ok(Arc::clone(&run.repository.tree));
    }
    let name = revision.to_text();
    let is_range = name.contains(['*', '<', '>', '=', '~', '^']) || name.ends_with(".x");
    run.download_repository(
        &address.to_text(),
        &if is_range { Revision::Range(name) } else { Revision::Named(name) },
        address,
    )
}
