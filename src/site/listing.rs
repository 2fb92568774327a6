//! Arranges the kinds in `index.json` for the pages that list them: by API group, or by the releases that have them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::page::page_path;
use crate::emit::Flavor;
use crate::store::index::{Index, KindEntry, ReleaseEntry};

/// The core group comes first.
pub(super) fn groups<'a>(section: &str, kinds: impl IntoIterator<Item = &'a KindEntry>) -> Vec<Value> {
    let mut groups: BTreeMap<&str, BTreeMap<&str, Vec<&KindEntry>>> = BTreeMap::new();
    for kind in kinds.into_iter().filter(|kind| !kind.list) {
        groups.entry(&kind.group).or_default().entry(&kind.kind).or_default().push(kind);
    }
    let kind = |versions: &Vec<&KindEntry>| {
        let links = Value::from_iter(versions.iter().map(|kind| link(section, kind)));
        json!({"kind": versions[0].kind, "deprecated": versions.iter().all(|kind| kind.deprecated), "versions": links})
    };
    let group = |(name, kinds): (&str, BTreeMap<_, _>)| {
        let name = if name.is_empty() { "core" } else { name };
        json!({"name": name, "kinds": Value::from_iter(kinds.values().map(kind))})
    };
    groups.into_iter().map(group).collect()
}

/// A kind without a page links to its schema.
pub(super) fn link(section: &str, kind: &KindEntry) -> Value {
    let page = match kind.pageless {
        true => format!("{}/{}", Flavor::StandaloneStrict.custom_folder(), kind.file),
        false => page_path(section, &kind.file),
    };
    json!({"section": section, "version": kind.version, "page": page, "deprecated": kind.deprecated})
}

/// The releases that have pages, newest first, by section.
pub(super) fn sections(index: &Index) -> Vec<(&str, &ReleaseEntry)> {
    let by_release: BTreeMap<_, _> = index.pages.iter().map(|(section, pages)| (pages.release, section)).collect();
    by_release
        .iter()
        .rev()
        .filter_map(|(release, section)| Some((section.as_str(), index.releases.get(release)?)))
        .collect()
}

/// Each built-in kind, as each section that has it does, newest first.
pub(super) fn built_in_kinds(index: &Index) -> Vec<Vec<(&str, &KindEntry)>> {
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (section, entry) in sections(index) {
        for kind in entry.kinds.iter().filter(|kind| !kind.list) {
            kinds.entry((&kind.kind, &kind.group, &kind.version, &kind.file)).or_default().push((section, kind));
        }
    }
    kinds.into_values().collect()
}
