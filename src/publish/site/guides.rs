//! Publishes the site's guides: the changes between minors, each project's page with the changes between its versions,
//! and the search indexes. They are made from stored outlines, so they need no source, but for the examples of a release
//! that is not bundled.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::{self, Side};
use crate::digest::Digest;
use crate::error::Result;
use crate::inventory::Inventory;
use crate::model::release::Release;
use crate::overlay::Overlays;
use crate::publish::job::Job;
use crate::publish::outlines;
use crate::publish::schemas::releases::{self, Wanted};
use crate::publish::summary::Summary;
use crate::read::{self, snapshot};
use crate::site::changes::{self, Upgrade};
use crate::site::page::{CRDS, Files};
use crate::site::projects;
use crate::site::search::SearchIndex;
use crate::source::Source;
use crate::store::index::{CrdEntry, Index, Part};
use crate::store::plan::{Plan, PlannedFile};
use crate::store::tree::Tree;

pub(super) fn publish(job: &mut Job<'_>, wanted: &Wanted) {
    let mut guides = Guides { earlier: std::mem::take(&mut job.index.guides), job };
    guides.changes_between_minors(wanted);
    let names: Vec<String> = projects::names(&guides.job.index).into_iter().cloned().collect();
    names.iter().for_each(|name| guides.project(name));
    guides.search_indexes();
}

pub(super) fn holds(index: &Index, path: &str) -> bool {
    index.guides.values().any(|part| part.files.contains(path))
}

pub(super) fn write(tree: &mut Tree, inputs: Digest, files: Files) -> Result<Part> {
    tree.write(Plan::in_shared_folders(Some(inputs), files.into_iter().map(PlannedFile::from).collect()))
}

struct Guides<'g, 'j> {
    job: &'g mut Job<'j>,
    /// The guides of the last run that this one has not come to yet.
    earlier: BTreeMap<String, Part>,
}

/// An outline in the tree whose checksum is right.
struct StoredOutline {
    /// A section, a version or a source.
    name: String,
    path: String,
    digest: Digest,
}

impl StoredOutline {
    fn of(tree: &Tree, name: &str, path: String, part: &Part) -> Option<Self> {
        let is_whole = part.files.contains(&path) && tree.damage(part).is_none();
        is_whole.then(|| Self { name: name.to_owned(), path, digest: part.sha256 })
    }

    fn read(&self, tree: &Tree) -> Option<Inventory> {
        outlines::read(tree, &self.path)
    }
}

/// Compares each version with the earlier ones that `baselines` chooses, newest first. If this run has added a version,
/// the summary says how it differs from the one before, under its `title`.
fn upgrades<'a>(
    summary: &'a mut Summary,
    overlays: &'a Overlays,
    versions: &'a [StoredOutline],
    side_of: impl Fn(&StoredOutline) -> Option<Side> + 'a,
    baselines: fn(&[&str], &str) -> Vec<usize>,
    title: impl Fn(&str) -> String + 'a,
) -> impl Iterator<Item = Upgrade<'a>> {
    let names: Vec<&str> = versions.iter().map(|version| version.name.as_str()).collect();
    let pairs_to = move |new: usize| baselines(&names[..new], names[new]).into_iter().rev().map(move |old| (old, new));
    // A version is read once, and kept until it has been the new one.
    let mut sides: BTreeMap<usize, Option<Side>> = BTreeMap::new();
    (0..versions.len()).rev().flat_map(pairs_to).filter_map(move |(old, new)| {
        sides.retain(|position, _| *position <= new);
        for position in [old, new] {
            sides.entry(position).or_insert_with(|| side_of(&versions[position]));
        }
        let diff = diff::compare(sides[&old].as_ref()?, sides[&new].as_ref()?, overlays);
        let (is_next, old, new) = (old + 1 == new, &versions[old], &versions[new]);
        if is_next && summary.has_added(&title(&new.name)) {
            summary.compare(&title(&new.name), &old.name, &diff);
        }
        Some(Upgrade { old: &old.name, new: &new.name, is_next, diff })
    })
}

/// A minor's outline, with the model of its spec. The snapshot spares a download, and stands in for a spec that is gone.
fn side_of_minor(outline: Inventory, release: Release, wanted: &Wanted) -> Side {
    let is_bundled = |source: &Source| matches!(source, Source::Upstream(_)) && snapshot::has(release.minor);
    let of_spec = || {
        let (_, documents) = releases::load(wanted.get(&release).filter(|spec| !is_bundled(&spec.source))?).ok()?;
        read::read(&documents).ok()?.spec
    };
    let model = of_spec().or_else(|| snapshot::model(release.minor).ok());
    Side { models: Vec::from_iter(model), ..Side::of_outline(outline, Some(release.minor)) }
}

impl Guides<'_, '_> {
    /// Makes a guide again unless it is current. `from` are its outlines, and `context` is whatever else it is made from.
    fn keep_current(
        &mut self,
        name: String,
        from: &[StoredOutline],
        context: &str,
        make: impl FnOnce(&mut Job) -> Result<Files>,
    ) {
        let each = from.iter().flat_map(|outline| [Digest::of(&outline.name), outline.digest]);
        let inputs = Digest::combine(each.chain([self.job.engine.digest, Digest::of(context)]));
        let mut part = self.earlier.remove(&name);
        if !part.as_ref().is_some_and(|part| self.job.tree.is_current(part, inputs)) {
            match make(self.job).and_then(|files| write(&mut self.job.tree, inputs, files)) {
                Ok(written) => part = Some(written),
                Err(error) => self.job.summary.fail(&name, [error]),
            }
        }
        self.job.index.guides.extend(part.map(|part| (name, part)));
    }

    /// Oldest first.
    fn minors(&self) -> Vec<StoredOutline> {
        let mut sections: Vec<_> = self.job.index.pages.iter().collect();
        sections.sort_by_key(|(_, pages)| pages.release);
        let tree = &self.job.tree;
        sections
            .into_iter()
            .filter_map(|(name, pages)| StoredOutline::of(tree, name, outlines::of_minor(name), &pages.output))
            .collect()
    }

    fn changes_between_minors(&mut self, wanted: &Wanted) {
        let minors = self.minors();
        if minors.len() < 2 {
            return;
        }
        self.keep_current("changes between minors".to_owned(), &minors, "", |job| {
            let all_earlier = |earlier: &[&str], _: &str| (0..earlier.len()).collect();
            let title = |section: &str| job.index.pages[section].release.to_string();
            let side_of = |minor: &StoredOutline| {
                Some(side_of_minor(minor.read(&job.tree)?, job.index.pages[&minor.name].release, wanted))
            };
            changes::pages_of_minors(upgrades(
                &mut job.summary,
                job.engine.overlays()?,
                &minors,
                side_of,
                all_earlier,
                title,
            ))
        });
    }

    fn project(&mut self, name: &str) {
        let (tree, index, base_url) = (&self.job.tree, &self.job.index, self.job.config.settings.base_url.as_deref());
        let stored = |version: &String| {
            StoredOutline::of(tree, version, outlines::of_pin(name, version), &index.projects[name][version].output)
        };
        let versions: Vec<StoredOutline> =
            projects::pinned_versions(index, name).into_iter().filter_map(stored).collect();
        let pins = projects::pins(index, name, |part| tree.files_of(part).files.into_keys().collect());
        let context = projects::inputs(index, name, &pins, base_url);
        self.keep_current(format!("pages of the project {name}"), &versions, &context, |job| {
            let title = |version: &str| format!("{name} {version}");
            let side_of = |version: &StoredOutline| Some(Side::of_outline(version.read(&job.tree)?, None));
            let upgrades =
                upgrades(&mut job.summary, job.engine.overlays()?, &versions, side_of, changes::baselines, title);
            let mut files = projects::pages(&job.index, name, &pins, base_url, upgrades)?;
            let for_editors = |version: &StoredOutline| {
                projects::editor_schema(&job.index, name, &version.name, &version.read(&job.tree)?)
            };
            files.extend(versions.iter().filter_map(for_editors));
            Ok(files)
        });
    }

    fn search_indexes(&mut self) {
        for minor in self.minors() {
            self.keep_current(format!("search index of {}", minor.name), std::slice::from_ref(&minor), "", |job| {
                let mut search = SearchIndex::default();
                search.add(&minor.read(&job.tree).unwrap_or_default(), |_| true);
                Ok(search.into_scripts(&minor.name))
            });
        }
        let stored = |(name, entry): (&String, &CrdEntry)| {
            StoredOutline::of(&self.job.tree, name, outlines::of_source(name), &entry.output)
        };
        let sources: Vec<StoredOutline> = self.job.index.crds.iter().filter_map(stored).collect();
        if sources.is_empty() {
            return;
        }
        self.keep_current(format!("search index of {CRDS}"), &sources, "", |job| {
            let mut search = SearchIndex::default();
            for source in &sources {
                let with_pages = job.index.crds[&source.name].kinds.iter().filter(|kind| !kind.pageless);
                let files: BTreeSet<&str> = with_pages.map(|kind| &*kind.file).collect();
                if !files.is_empty() {
                    search.add(&source.read(&job.tree).unwrap_or_default(), |file| files.contains(file));
                }
            }
            Ok(search.into_scripts(CRDS))
        });
    }
}
