//! Renders the front page and the pages that list the built-in kinds, from `index.json` alone.

use serde_json::{Value, json};

use super::changes::OVERVIEW;
use super::listing::{built_in_kinds, groups, link};
use super::page::{CRDS, File, page_path, profile_path, project_path, render};
use super::projects;
use super::setup::{Folders, Setup};
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::model::history;
use crate::model::release::Minor;
use crate::store::index::{Index, KindEntry, ReleaseEntry};
use crate::store::paths::FRONT_PAGE;

/// With more custom kinds or projects, the front page leaves them to the catalog's.
const MOST_LISTED: usize = 60;

pub(crate) fn minor_page(section: &str, entry: &ReleaseEntry, base_url: Option<&str>) -> Result<File> {
    let page = json!({
        "section": section,
        "is_unproven": Minor::parse(section).is_some_and(|minor| !history::is_proven(minor)),
        "is_read": Minor::parse(section).is_some_and(history::is_read),
        "groups": groups(section, &entry.kinds),
        "setup": Setup { is_open: true, ..Setup::of_release(Folders::of_alias(section, entry), base_url) },
    });
    render(page_path(section, "index"), "minor.html", page)
}

pub(crate) fn kinds_page(index: &Index) -> Result<File> {
    let row = |versions: &Vec<(&str, &KindEntry)>| {
        let kind = versions[0].1;
        let links: Value = versions.iter().map(|(section, kind)| link(section, kind)).collect();
        json!({"kind": kind.kind, "api_version": kind.api_version(), "deprecated": kind.deprecated, "links": links})
    };
    let rows: Vec<Value> = built_in_kinds(index).iter().map(row).collect();
    render("site/kinds.html".to_owned(), "kinds.html", json!({"kinds": rows}))
}

pub(crate) fn front_page(index: &Index, base_url: Option<&str>, has_file: impl Fn(&str) -> bool) -> Result<File> {
    let minors = index.newest_patches().into_iter().rev().map(|(section, newest)| {
        let patches = index.releases.keys().rev().filter(|release| release.minor == newest.minor);
        json!({
            "has_pages": index.pages.contains_key(&section),
            "section": section,
            "patches": patches.collect::<Vec<_>>(),
            "kinds": index.releases[&newest].kinds.iter().filter(|kind| !kind.list).count(),
        })
    });
    let profiles = index.profiles.iter().map(|(name, entry)| {
        json!({"name": name, "page": profile_path(name), "release": entry.release, "kinds": entry.kinds})
    });
    let custom_kinds: Vec<&KindEntry> = index.crds.values().flat_map(|entry| &entry.kinds).collect();
    let projects: Vec<Value> =
        projects::names(index).into_iter().map(|name| json!([name, project_path(name)])).collect();
    let page = json!({
        "minors": minors.collect::<Vec<_>>(),
        "has_changes": has_file(OVERVIEW),
        "profiles": profiles.collect::<Vec<_>>(),
        "project_count": projects.len(),
        "kind_count": custom_kinds.len(),
        "projects": (projects.len() <= MOST_LISTED).then_some(&projects),
        "groups": (custom_kinds.len() <= MOST_LISTED).then(|| groups(CRDS, custom_kinds)),
        "setup": Setup::of_tree(index, base_url),
    });
    render(FRONT_PAGE.to_owned(), "front.html", page)
}

/// The tree's own `all.json` and `all-unrendered.json`, each if the tree has custom kinds for it.
pub(crate) fn all_kinds(index: &Index, has_file: impl Fn(&str) -> bool) -> Vec<File> {
    let folders =
        index.aliases.get("master").and_then(|alias| Folders::of_alias("master", index.releases.get(&alias.release)?));
    let (editor, unrendered) = folders.map(|folders| (folders.editor, folders.unrendered)).unzip();
    let file = |name: &str, folder: Option<String>, flavors: &[Flavor]| {
        let release = folder.map(|folder| format!("{folder}/{}", names::ALL)).filter(|path| has_file(path));
        let custom = custom_files(index, flavors);
        (!custom.is_empty()).then(|| (name.to_owned(), dispatch::of_tree(release.as_deref(), custom, flavors[0])))
    };
    let all = file(names::ALL, editor, &Flavor::FOR_EDITORS);
    all.into_iter().chain(file(names::ALL_UNRENDERED, unrendered.flatten(), &[Flavor::Unrendered])).collect()
}

/// Each custom kind, in the first of these flavours that it is published in.
fn custom_files(index: &Index, flavors: &[Flavor]) -> Vec<CustomFile> {
    let mut custom = Vec::new();
    for entry in index.crds.values() {
        for kind in &entry.kinds {
            let mut paths = flavors.iter().map(|flavor| format!("{}/{}", flavor.custom_folder(), kind.file));
            let file = |path| CustomFile { api_version: kind.api_version(), kind: kind.kind.clone(), path };
            custom.extend(paths.find(|path| entry.output.files.contains(path)).map(file));
        }
    }
    custom
}
