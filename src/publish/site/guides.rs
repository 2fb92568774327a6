//! Publishes the site's guides: the changes between minors, each project's page with the changes between its versions,
//! and the search indexes. They are made from stored outlines, so they need no source.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::{self, Diff};
use crate::digest::Digest;
use crate::error::Result;
use crate::inventory::Inventory;
use crate::publish::job::Job;
use crate::publish::outlines;
use crate::site::changes::{self, Upgrade};
use crate::site::page::{CRDS, Files};
use crate::site::projects::ProjectPages;
use crate::site::search::SearchIndex;
use crate::store::index::{CrdEntry, Index, Part};
use crate::store::plan::{Plan, PlannedFile};
use crate::store::tree::Tree;

pub(super) fn publish(job: &mut Job<'_>) {
    let mut guides = Guides { earlier: std::mem::take(&mut job.index.guides), job };
    guides.changes_between_minors();
    let index = &guides.job.index;
    let projects: BTreeSet<String> = index.crds.keys().chain(index.projects.keys()).cloned().collect();
    projects.iter().for_each(|name| guides.project(name));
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

/// A part that has a whole outline.
#[derive(Clone)]
struct Outlined {
    /// A section, a version or a source.
    name: String,
    path: String,
    digest: Digest,
}

impl Outlined {
    fn of(tree: &Tree, name: &str, path: String, part: &Part) -> Option<Self> {
        let is_whole = part.files.contains(&path) && tree.damage(part).is_none();
        is_whole.then(|| Self { name: name.to_owned(), path, digest: part.sha256 })
    }

    fn read(&self, tree: &Tree) -> Option<Inventory> {
        outlines::read(tree, &self.path)
    }

    fn compare_with(&self, new: &Self, tree: &Tree) -> Option<Diff> {
        Some(diff::compare(&self.read(tree)?, &new.read(tree)?))
    }
}

impl Guides<'_, '_> {
    /// Makes a guide again unless it is current. `from` are its outlines, and `context` is whatever else it is made from.
    fn keep_current(
        &mut self,
        name: String,
        from: &[Outlined],
        context: &str,
        make: impl FnOnce(&mut Job) -> Result<Files>,
    ) {
        let each = from.iter().flat_map(|outlined| [Digest::of(&outlined.name), outlined.digest]);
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
    fn minors(&self) -> Vec<Outlined> {
        let mut sections: Vec<_> = self.job.index.pages.iter().collect();
        sections.sort_by_key(|(_, pages)| pages.release);
        let tree = &self.job.tree;
        sections
            .into_iter()
            .filter_map(|(name, pages)| Outlined::of(tree, name, outlines::of_minor(name), &pages.output))
            .collect()
    }

    fn changes_between_minors(&mut self) {
        let minors = self.minors();
        if minors.len() < 2 {
            return;
        }
        self.keep_current("changes between minors".to_owned(), &minors, "", |job| {
            let (mut files, mut upgrades) = (Files::new(), Vec::new());
            for (position, new) in minors.iter().enumerate().rev() {
                for old in minors[..position].iter().rev() {
                    let Some(diff) = old.compare_with(new, &job.tree) else { continue };
                    let release = job.index.pages[&new.name].release.to_string();
                    if old.name == minors[position - 1].name && job.summary.has_added(&release) {
                        job.summary.compare(&release, &old.name, &diff);
                    }
                    let upgrade = Upgrade::of_minors(&old.name, &new.name, &diff);
                    files.push(changes::between_minors(&upgrade, &diff)?);
                    upgrades.push(upgrade);
                }
            }
            files.push(changes::overview(&upgrades)?);
            Ok(files)
        });
    }

    fn project(&mut self, name: &str) {
        let (tree, index, base_url) = (&self.job.tree, &self.job.index, self.job.config.settings.base_url.as_deref());
        let pages = ProjectPages::new(index, name, base_url);
        let outlined = |version: &String| {
            Outlined::of(tree, version, outlines::of_pin(name, version), &index.projects[name][version].output)
        };
        let versions: Vec<Outlined> = pages.versions().filter_map(outlined).collect();
        let context = pages.context();
        self.keep_current(format!("pages of the project {name}"), &versions, &context, |job| {
            let mut pages = ProjectPages::new(&job.index, name, base_url);
            for (position, new) in versions.iter().enumerate() {
                let earlier: Vec<&str> = versions[..position].iter().map(|old| old.name.as_str()).collect();
                for old in changes::baselines(&earlier, &new.name) {
                    let Some(diff) = versions[old].compare_with(new, &job.tree) else { continue };
                    let (title, is_next) = (format!("{name} {}", new.name), old + 1 == position);
                    if is_next && job.summary.has_added(&title) {
                        job.summary.compare(&title, earlier[old], &diff);
                    }
                    pages.add_upgrade(earlier[old], &new.name, &diff, is_next)?;
                }
            }
            pages.finish()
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
        let outlined = |(name, entry): (&String, &CrdEntry)| {
            Outlined::of(&self.job.tree, name, outlines::of_source(name), &entry.output)
        };
        let sources: Vec<Outlined> = self.job.index.crds.iter().filter_map(outlined).collect();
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
