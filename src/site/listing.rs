//! Lists of kinds, by group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::page::page_path;
use crate::emit::Flavor;
use crate::store::index::{Index, KindEntry, ReleaseEntry};

#[derive(Serialize)]
pub(super) struct Group<'a> {
    name: &'a str,
    kinds: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    kind: &'a str,
    /// In every version.
    deprecated: bool,
    versions: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    version: &'a str,
    page: String,
    deprecated: bool,
}

/// From the root of the tree.
fn link_to(section: &str, kind: &KindEntry) -> String {
    match kind.pageless {
        true => format!("{}/{}", Flavor::StandaloneStrict.custom_folder(), kind.file),
        false => page_path(section, &kind.file),
    }
}

pub(super) fn groups<'a>(section: &str, kinds: impl IntoIterator<Item = &'a KindEntry>) -> Vec<Group<'a>> {
    let mut groups: BTreeMap<&str, BTreeMap<&str, Vec<Link<'_>>>> = BTreeMap::new();
    for kind in kinds.into_iter().filter(|kind| !kind.list) {
        let link = Link { version: &kind.version, page: link_to(section, kind), deprecated: kind.deprecated };
        let group = if kind.group.is_empty() { "core" } else { &kind.group };
        groups.entry(group).or_default().entry(&kind.kind).or_default().push(link);
    }
    let listed = |(kind, versions): (_, Vec<Link<'a>>)| Listed {
        kind,
        deprecated: versions.iter().all(|link| link.deprecated),
        versions,
    };
    let mut groups: Vec<Group> = groups
        .into_iter()
        .map(|(name, kinds)| Group { name, kinds: kinds.into_iter().map(listed).collect() })
        .collect();
    groups.sort_by_key(|group| Reverse(group.name == "core"));
    groups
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
