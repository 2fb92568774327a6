//! The catalog's page, and that of each source of CRDs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::changes::{self, Frame, Upgrade};
use super::listing::groups;
use super::page::{CRDS, Files, data_script, page_path, project_path, render_file, slug, stem};
use super::setup::Setup;
use crate::catalog::builtin;
use crate::catalog::version::Version;
use crate::diff::{Aspect, Diff, Effect, Place};
use crate::error::Result;
use crate::store::index::{CrdEntry, Index};
use crate::store::paths::PROJECTS;

/// Oldest first.
fn pinned_versions<'i>(index: &'i Index, name: &str) -> Vec<&'i String> {
    let pins = index.projects.get(name).into_iter().flatten();
    let mut versions: Vec<&String> = pins.filter(|(_, entry)| entry.kinds > 0).map(|(version, _)| version).collect();
    versions.sort_by_key(|version| Version::parse(version));
    versions
}

pub(super) fn names(index: &Index) -> BTreeSet<&String> {
    index.crds.keys().chain(index.projects.keys()).collect()
}

pub(crate) fn catalog_page(index: &Index) -> Result<(String, Vec<u8>)> {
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
    render_file("site/catalog.html".to_owned(), "catalog.html", page)
}

pub(crate) struct ProjectPages<'a> {
    index: &'a Index,
    name: &'a str,
    entry: Option<&'a CrdEntry>,
    setup: Setup<'a>,
    upgrades: Vec<Upgrade>,
    /// By a kind's page and then by path: the version that brought it.
    arrivals: BTreeMap<String, BTreeMap<String, String>>,
    files: Files,
}

impl<'a> ProjectPages<'a> {
    pub(crate) fn new(index: &'a Index, name: &'a str, base_url: Option<&'a str>) -> Self {
        let (entry, setup) = (index.crds.get(name), Setup { helm: None, ..Setup::of_tree(index, base_url) });
        Self { index, name, entry, setup, upgrades: Vec::new(), arrivals: BTreeMap::new(), files: Files::new() }
    }

    /// The pinned ones, oldest first.
    pub(crate) fn versions(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        pinned_versions(self.index, self.name).into_iter()
    }

    /// All that the pages are made from, besides the outlines.
    pub(crate) fn context(&self) -> String {
        let entry = self.entry.map(|entry| (entry.output.sha256, &entry.version, &entry.sources, &entry.yielded));
        json!([entry, self.setup, self.versions().collect::<Vec<_>>()]).to_string()
    }

    fn location(&self) -> Option<&str> {
        self.entry.filter(|entry| entry.sources.len() == 1)?.sources[0].location.as_deref()
    }

    /// Whether the commands know it by its name.
    fn is_in_catalog(&self) -> bool {
        builtin::find(self.name)
            .is_ok_and(|found| matches!(&found[..], [one] if Some(&*one.location) == self.location()))
    }

    /// `is_next` says that no published version lies between the two.
    pub(crate) fn add_upgrade(&mut self, old: &str, new: &str, diff: &Diff, is_next: bool) -> Result<()> {
        let kinds = self.entry.into_iter().flat_map(|entry| &entry.kinds);
        let with_pages: HashSet<&str> = kinds.filter(|kind| !kind.pageless).map(|kind| kind.file.as_str()).collect();
        let page_of = |place: &Place, is_gone: bool| {
            (!is_gone && with_pages.contains(&*place.file)).then(|| page_path(CRDS, &place.file))
        };
        let frame = Frame {
            product: self.name,
            parent: project_path(self.name),
            operands: self.is_in_catalog().then(|| format!("{0}@{1} {0}@{2}", self.name, &old[1..], &new[1..])),
            is_unproven: false,
            page_of: &page_of,
        };
        let upgrade = Upgrade::of_project(self.name, old, new, diff);
        self.files.push(changes::page(&upgrade, diff, &frame)?);
        self.upgrades.insert(0, upgrade);

        let added = diff.changes.iter().filter(|change| is_next && change.difference.effect == Effect::Added);
        let arrived = added.filter(|change| matches!(change.difference.aspect, Aspect::Kind | Aspect::Field));
        for place in arrived.flat_map(|change| &change.places).filter(|place| with_pages.contains(&*place.file)) {
            self.arrivals.entry(stem(&place.file).to_owned()).or_default().insert(place.path.clone(), new.to_owned());
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Files> {
        let pin =
            |version: &String| json!({"version": version, "folder": format!("{PROJECTS}/{}/{version}", self.name)});
        let pins: Vec<Value> = pinned_versions(self.index, self.name).into_iter().rev().map(pin).collect();
        let page = json!({
            "name": self.name,
            "version": self.entry.and_then(|entry| entry.version.as_ref()),
            "location": self.location(),
            "is_link": self.location().is_some_and(|location| location.starts_with("https://")),
            "is_in_catalog": self.is_in_catalog(),
            "yielded": self.entry.map_or(0, |entry| entry.yielded.len()),
            "groups": groups(CRDS, self.entry.into_iter().flat_map(|entry| &entry.kinds)),
            "upgrades": changes::by_target(&self.upgrades),
            "pins": pins,
            "setup": self.setup,
        });
        self.files.push(render_file(project_path(self.name), "project.html", page)?);
        self.files.push(data_script(format!("site/projects/{}.js", slug(self.name)), &self.arrivals));
        Ok(self.files)
    }
}
