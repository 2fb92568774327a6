//! Stores each source's outline (its fields and rules), so that a later run can tell what has changed without it.

use crate::diff::{self, Diff, Side};
use crate::error::Error;
use crate::inventory::Inventory;
use crate::model::release::Minor;
use crate::overlay::Overlays;
use crate::site::page::slug;
use crate::store::paths::OUTLINES;
use crate::store::plan::PlannedFile;
use crate::store::tree::Tree;

/// What a source is compared with while it keeps its version.
pub(super) const LAST_RUN: &str = "the last run";

// Not `.json`, which in a tree means a schema.
pub(super) fn of_minor(section: &str) -> String {
    format!("{OUTLINES}/{section}.outline")
}

pub(super) fn of_source(name: &str) -> String {
    format!("{OUTLINES}/crds/{}.outline", slug(name))
}

pub(super) fn of_pin(name: &str, version: &str) -> String {
    format!("{OUTLINES}/projects/{name}/{version}.outline")
}

pub(super) fn planned(path: String, outline: &Inventory) -> PlannedFile<'_> {
    PlannedFile::new(path, move |bytes| serde_json::to_writer(bytes, outline).map_err(Error::new))
}

/// What was published before outlines were has none.
pub(super) fn read(tree: &Tree, path: &str) -> Option<Inventory> {
    Inventory::parse_outline(&tree.read(path)?)
}

/// `release` is that of the built-in kinds, if the outlines have those.
pub(super) fn compare_with_stored(
    tree: &Tree,
    path: &str,
    new: &Inventory,
    release: Option<Minor>,
    overlays: &Overlays,
) -> Option<Diff> {
    let old = Side { is_from_earlier_run: true, ..Side::of_outline(read(tree, path)?, release) };
    Some(diff::compare(&old, &Side::of_outline(new.clone(), release), overlays))
}
