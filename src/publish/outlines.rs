//! Stores each source's outline (its fields and rules), so that a later run can tell what has changed without it.

use crate::diff::{self, Diff};
use crate::error::Error;
use crate::inventory::Inventory;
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

pub(super) fn compare_with_stored(tree: &Tree, path: &str, new: &Inventory) -> Option<Diff> {
    read(tree, path).map(|old| diff::compare(&old, new))
}
