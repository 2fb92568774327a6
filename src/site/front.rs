//! The front page, and the pages that list the built-in kinds. All are made from the index alone.

use serde_json::{Value, json};

use super::changes::OVERVIEW;
use super::listing::{built_in_kinds, groups};
use super::page::{CRDS, page_path, profile_path, project_path, render, render_file};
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

pub(crate) fn minor_page(
    section: &str,
    entry: &ReleaseEntry,
    base_url: Option<&str>,
    into: &mut Vec<u8>,
) -> Result<()> {
    let page = json!({
        "root": "../../",
        "section": section,
        "is_unproven": Minor::parse(section).is_some_and(|minor| !history::is_proven(minor)),
        "is_read": Minor::parse(section).is_some_and(history::is_read),
        "groups": groups(section, &entry.kinds),
        "setup": Setup { is_open: true, ..Setup::of_release(Folders::of_alias(section, entry), base_url) },
    });
    render("minor.html", &page, into)
}

pub(crate) fn kinds_page(index: &Index) -> Result<(String, Vec<u8>)> {
    let row = |versions: &Vec<(&str, &KindEntry)>| {
        let link = |(section, kind): &(&str, &KindEntry)| json!({"section": section, "page": page_path(section, &kind.file), "deprecated": kind.deprecated});
        let (kind, links) = (versions[0].1, versions.iter().map(link).collect::<Vec<_>>());
        json!({"kind": kind.kind, "api_version": kind.api_version(), "deprecated": kind.deprecated, "links": links})
    };
    let rows: Vec<Value> = built_in_kinds(index).iter().map(row).collect();
    render_file("site/kinds.html".to_owned(), "kinds.html", json!({"kinds": rows}))
}

pub(crate) fn front_page(
    index: &Index,
    base_url: Option<&str>,
    is_published: impl Fn(&str) -> bool,
) -> Result<Vec<u8>> {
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
        "has_changes": is_published(OVERVIEW),
        "profiles": profiles.collect::<Vec<_>>(),
        "project_count": projects.len(),
        "kind_count": custom_kinds.len(),
        "projects": (projects.len() <= MOST_LISTED).then_some(&projects),
        "groups": (custom_kinds.len() <= MOST_LISTED).then(|| groups(CRDS, custom_kinds)),
        "setup": Setup::of_tree(index, base_url),
    });
    render_file(FRONT_PAGE.to_owned(), "front.html", page).map(|(_, bytes)| bytes)
}

/// The tree's own `all.json`, if it has custom kinds.
pub(crate) fn all_kinds(index: &Index, is_published: impl Fn(&str) -> bool) -> Option<Vec<u8>> {
    let release =
        index.aliases.get("master").and_then(|alias| Folders::of_alias("master", index.releases.get(&alias.release)?));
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
