//! The pages that list things, and the catalog that search reads. All are made from the index alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::page::{CRDS, page_path, render};
use super::setup::{Folders, Setup};
use crate::catalog::version::Version;
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::model::history;
use crate::model::release::Minor;
use crate::store::index::{Index, KindEntry, PinnedEntry, ReleaseEntry};

/// An editor downloads every file that `all.json` refers to before it checks anything.
const MOST_KINDS_FOR_EDITORS: usize = 300;

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    kinds: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    kind: &'a str,
    versions: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    version: &'a str,
    page: String,
}

/// A built-in kind across releases, or a custom one.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CatalogEntry<'a> {
    kind: &'a str,
    api_version: String,
    /// The page's path inside a section.
    page: String,
    /// The sections that have this page, newest first.
    sections: Vec<&'a str>,
}

/// From the root of the tree.
fn link_to(section: &str, kind: &KindEntry) -> String {
    match kind.pageless {
        true => format!("{}/{}", Flavor::StandaloneStrict.custom_folder(), kind.file),
        false => page_path(section, &kind.file),
    }
}

fn groups<'a>(section: &str, kinds: impl IntoIterator<Item = &'a KindEntry>) -> Vec<Group<'a>> {
    let mut groups: BTreeMap<&str, BTreeMap<&str, Vec<Link<'_>>>> = BTreeMap::new();
    for kind in kinds.into_iter().filter(|kind| !kind.list) {
        let link = Link { version: &kind.version, page: link_to(section, kind) };
        groups.entry(&kind.group).or_default().entry(&kind.kind).or_default().push(link);
    }
    let listed = |(kind, versions)| Listed { kind, versions };
    groups.into_iter().map(|(name, kinds)| Group { name, kinds: kinds.into_iter().map(listed).collect() }).collect()
}

/// The releases that have pages, newest first, by section.
fn sections(index: &Index) -> Vec<(&str, &ReleaseEntry)> {
    let by_release: BTreeMap<_, _> = index.pages.iter().map(|(section, pages)| (pages.release, section)).collect();
    by_release
        .iter()
        .rev()
        .filter_map(|(release, section)| Some((section.as_str(), index.releases.get(release)?)))
        .collect()
}

fn entries(index: &Index) -> Vec<CatalogEntry<'_>> {
    let built_in = sections(index).into_iter().map(|(section, entry)| (section, &entry.kinds));
    let mut entries = BTreeMap::new();
    for (section, kinds) in built_in.chain(index.crds.values().map(|entry| (CRDS, &entry.kinds))) {
        for kind in kinds.iter().filter(|kind| !kind.list) {
            let entry = entries.entry((&kind.kind, &kind.group, &kind.version, &kind.file));
            let entry = entry.or_insert_with(|| CatalogEntry {
                kind: &kind.kind,
                api_version: kind.api_version(),
                page: match link_to(section, kind).strip_prefix(&format!("site/{section}/")) {
                    Some(page) => page.to_owned(),
                    None => format!("../../{}", link_to(section, kind)),
                },
                sections: Vec::new(),
            });
            entry.sections.push(section);
        }
    }
    entries.into_values().collect()
}

/// A script and not JSON, since a page opened from the disk may not fetch.
pub(crate) fn catalog(index: &Index) -> String {
    let lines: Vec<String> = entries(index).iter().map(|entry| json!(entry).to_string()).collect();
    format!("window.kubeschemaCatalog = [\n{}\n];\n", lines.join(",\n"))
}

fn alias_folders(alias: &str, entry: &ReleaseEntry) -> Option<Folders> {
    let flavors = entry.flavors.iter().filter_map(|name| name.parse::<Flavor>().ok());
    Folders::choose(&flavors.map(|flavor| flavor.folder(alias)).collect::<Vec<_>>())
}

pub(crate) fn minor_page(section: &str, entry: &ReleaseEntry, base_url: Option<&str>) -> Result<Vec<u8>> {
    let page = json!({
        "root": "../../",
        "section": section,
        "is_unproven": Minor::parse(section).is_some_and(|minor| !history::is_proven(minor)),
        "is_read": Minor::parse(section).is_some_and(history::is_read),
        "groups": groups(section, &entry.kinds),
        "setup": Setup { base_url, built_in: alias_folders(section, entry), custom: None, file: None },
    });
    let mut bytes = Vec::new();
    render("minor.html", &page, &mut bytes).map(|()| bytes)
}

pub(crate) fn front_page(index: &Index, base_url: Option<&str>) -> Result<Vec<u8>> {
    let minors = index.newest_patches().into_iter().rev().map(|(section, newest)| {
        let patches = index.releases.keys().rev().filter(|release| release.minor == newest.minor);
        let kinds: Vec<&KindEntry> = index.releases[&newest].kinds.iter().filter(|kind| !kind.list).collect();
        json!({
            "has_pages": index.pages.contains_key(&section),
            "section": section,
            "patches": patches.collect::<Vec<_>>(),
            "kinds": kinds.len(),
        })
    });
    let crd_paths = index.crds.values().flat_map(|entry| &entry.output.files);
    let crd_folders: BTreeSet<&str> = crd_paths.filter_map(|path| path.split('/').next()).collect();
    let crd_folders: Vec<String> = crd_folders.into_iter().filter(|top| *top != "site").map(str::to_owned).collect();
    let page = json!({
        "root": "",
        "minors": minors.collect::<Vec<_>>(),
        "projects": projects(index),
        "is_large": index.crds.values().map(|entry| entry.kinds.len()).sum::<usize>() > MOST_KINDS_FOR_EDITORS,
        "groups": groups(CRDS, index.crds.values().flat_map(|entry| &entry.kinds)),
        "built_in": entries(index).into_iter().filter(|entry| entry.sections != [CRDS]).collect::<Vec<_>>(),
        "setup": Setup {
            base_url,
            built_in: index.releases.values().next_back().and_then(|entry| alias_folders("master", entry)),
            custom: Folders::choose(&crd_folders),
            file: None,
        },
    });
    let mut bytes = Vec::new();
    render("front.html", &page, &mut bytes).map(|()| bytes)
}

/// The tree's own `all.json`, if it has custom kinds.
pub(crate) fn all_kinds(index: &Index, is_published: impl Fn(&str) -> bool) -> Option<Vec<u8>> {
    let release =
        index.aliases.get("master").and_then(|alias| alias_folders("master", index.releases.get(&alias.release)?));
    let mut custom = Vec::new();
    for entry in index.crds.values() {
        for kind in &entry.kinds {
            let mut paths =
                Flavor::FOR_EDITORS.iter().map(|flavor| format!("{}/{}", flavor.custom_folder(), kind.file));
            let file = |path| CustomFile { api_version: kind.api_version(), kind: kind.kind.clone(), path };
            custom.extend(paths.find(|path| entry.output.files.contains(path)).map(file));
        }
    }
    let release = release.map(|folders| format!("{}/{}", folders.editor, names::ALL)).filter(|path| is_published(path));
    (!custom.is_empty()).then(|| dispatch::of_tree(release.as_deref(), custom))
}

/// Each with its pinned versions, newest first.
fn projects(index: &Index) -> Vec<Value> {
    let project = |(name, versions): (&String, &BTreeMap<String, PinnedEntry>)| {
        let mut pinned: Vec<&String> =
            versions.iter().filter(|(_, entry)| entry.kinds > 0).map(|(version, _)| version).collect();
        pinned.sort_by_key(|version| Reverse(Version::parse(version)));
        json!({"name": name, "versions": pinned})
    };
    index.projects.iter().map(project).collect()
}
