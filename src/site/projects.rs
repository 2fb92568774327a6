//! The page that lists the published projects, and the pages of each project or other source of CRDs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::changes::{Upgrade, UpgradePages};
use super::listing::groups;
use super::page::{CRDS, File, Files, data_script, page_path, project_path, render, slug, stem};
use super::setup::{Folders, MOST_KINDS_FOR_EDITORS, Setup, pinned_folder};
use crate::catalog::builtin;
use crate::catalog::version::Version;
use crate::diff::{Aspect, Effect, Place};
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::inventory::{Inventory, Root};
use crate::store::index::{Index, Part};
use crate::store::paths::{OUTLINES, PROJECTS};

/// Oldest first.
pub(crate) fn pinned_versions<'i>(index: &'i Index, name: &str) -> Vec<&'i String> {
    let pins = index.projects.get(name).into_iter().flatten();
    let mut versions: Vec<&String> = pins.filter(|(_, entry)| entry.kinds > 0).map(|(version, _)| version).collect();
    versions.sort_by_key(|version| Version::parse(version));
    versions
}

pub(crate) fn names(index: &Index) -> BTreeSet<&String> {
    index.crds.keys().chain(index.projects.keys()).collect()
}

pub(crate) fn catalog_page(index: &Index) -> Result<File> {
    const GROUPS_SHOWN: usize = 4;
    let project = |name: &String| {
        let entry = index.crds.get(name);
        let kinds = entry.map_or(&[][..], |entry| &entry.kinds);
        let groups: BTreeSet<&str> = kinds.iter().map(|kind| kind.group.as_str()).collect();
        json!({
            "name": name,
            "page": project_path(name),
            "version": entry.and_then(|entry| entry.version.as_ref()),
            "kinds": kinds.len(),
            "groups": groups.iter().take(GROUPS_SHOWN).collect::<Vec<_>>(),
            "more_groups": groups.len().saturating_sub(GROUPS_SHOWN),
        })
    };
    let page = json!({"projects": names(index).into_iter().map(project).collect::<Vec<_>>()});
    render("site/catalog.html".to_owned(), "catalog.html", page)
}

/// All that a project's pages are made from, besides its outlines.
pub(crate) fn inputs(index: &Index, name: &str, pins: &Value, base_url: Option<&str>) -> String {
    let entry = index.crds.get(name).map(|entry| (entry.output.sha256, &entry.version, &entry.sources, &entry.yielded));
    json!([entry, setup(index, base_url), pins]).to_string()
}

/// Each pinned version with its set-up's folder, newest first. `paths_of` lists the files that a part has in the tree.
pub(crate) fn pins(index: &Index, name: &str, paths_of: impl Fn(&Part) -> Vec<String>) -> Value {
    let shared = setup(index, None).custom;
    let pin = |version: &String| {
        let paths = paths_of(&index.projects[name][version].output);
        let has_too_many = index.projects[name][version].kinds > MOST_KINDS_FOR_EDITORS;
        let has_outline = paths.iter().any(|path| path.starts_with(OUTLINES));
        json!({
            "version": version,
            "folder": pinned_folder(index, name, version, &paths, shared.as_deref()),
            "editor": (has_outline && !has_too_many).then(|| editor_path(name, version)),
            "store": (has_too_many || !has_outline).then(|| format!("{PROJECTS}/{name}/{version}")),
        })
    };
    pinned_versions(index, name).into_iter().rev().map(pin).collect()
}

fn editor_path(name: &str, version: &str) -> String {
    format!("site/projects/{}/{version}.json", slug(name))
}

/// The schema for an editor that has the built-in kinds of `master`, and the kinds of one pinned version.
pub(crate) fn editor_schema(index: &Index, name: &str, version: &str, outline: &Inventory) -> Option<File> {
    let path = editor_path(name, version);
    let to_root = "../".repeat(path.matches('/').count());
    let newest = index.releases.values().next_back().and_then(|entry| Folders::of_alias("master", entry));
    let built_in = newest.map(|folders| format!("{to_root}{}/{}", folders.editor, names::ALL));
    let file = |root: &Root| CustomFile {
        api_version: root.api_version.clone(),
        kind: root.kind.clone(),
        path: format!("{to_root}{PROJECTS}/{name}/{version}/{}", root.file),
    };
    let custom: Vec<CustomFile> = outline.kinds.iter().map(file).collect();
    (custom.len() <= MOST_KINDS_FOR_EDITORS)
        .then(|| (path, dispatch::of_tree(built_in.as_deref(), custom, Flavor::StandaloneStrict)))
}

fn setup<'a>(index: &Index, base_url: Option<&'a str>) -> Setup<'a> {
    Setup { helm: None, ..Setup::of_tree(index, base_url) }
}

/// The project's page, one for each upgrade, and a script that says which version brought each field.
/// The newest upgrade comes first.
pub(crate) fn pages<'a>(
    index: &Index,
    name: &str,
    pins: &Value,
    base_url: Option<&str>,
    upgrades: impl Iterator<Item = Upgrade<'a>>,
) -> Result<Files> {
    let entry = index.crds.get(name);
    let kinds = entry.map_or(&[][..], |entry| &entry.kinds);
    let location =
        entry.filter(|entry| entry.sources.len() == 1).and_then(|entry| entry.sources[0].location.as_deref());
    let is_in_catalog =
        builtin::find(name).is_ok_and(|all| matches!(&all[..], [one] if Some(&*one.location) == location));
    let with_pages: HashSet<&str> = kinds.iter().filter(|kind| !kind.pageless).map(|kind| kind.file.as_str()).collect();
    let has_page = |place: &Place| with_pages.contains(&*place.file);
    let page_of = |place: &Place, is_gone: bool| (!is_gone && has_page(place)).then(|| page_path(CRDS, &place.file));

    let mut pages = UpgradePages::default();
    // By a kind's page, and then by a field's path.
    let mut added_in: BTreeMap<String, BTreeMap<String, &str>> = BTreeMap::new();
    for upgrade @ Upgrade { old, new, is_next, .. } in upgrades {
        let operands = is_in_catalog.then(|| format!("{name}@{} {name}@{}", &old[1..], &new[1..]));
        let heading = json!({"project": name, "project_page": project_path(name), "operands": operands});
        pages.add(format!("site/changes/{}/{old}-{new}.html", slug(name)), &upgrade, heading, &page_of)?;
        let changes = upgrade.diff.changes.into_iter();
        let added = changes.filter(|change| is_next && change.difference.effect == Effect::Added);
        let added = added.filter(|change| matches!(change.difference.aspect, Aspect::Kind | Aspect::Field));
        for place in added.flat_map(|change| change.places).filter(has_page) {
            added_in.entry(stem(&place.file).to_owned()).or_default().entry(place.path).or_insert(new);
        }
    }
    let page = json!({
        "name": name,
        "version": entry.and_then(|entry| entry.version.as_ref()),
        "location": location,
        "is_link": location.is_some_and(|location| location.starts_with("https://")),
        "is_in_catalog": is_in_catalog,
        "yielded": entry.map_or(0, |entry| entry.yielded.len()),
        "groups": groups(CRDS, kinds),
        "upgrades": pages.links(),
        "pins": pins,
        "setup": setup(index, base_url),
    });
    pages.files.push(render(project_path(name), "project.html", page)?);
    pages.files.push(data_script(format!("site/projects/{}.js", slug(name)), &added_in));
    Ok(pages.files)
}
