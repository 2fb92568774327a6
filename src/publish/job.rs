//! The state that the steps of a run share.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

use super::config::Config;
use super::summary::{Change, Summary};
use crate::catalog::resolve::Drift;
use crate::digest::Digest;
use crate::error::{Error, Result, Warn};
use crate::model::release::Release;
use crate::pipeline::{Builder, Output, Settings, load_overlays};
use crate::source::Document;
use crate::store::index::{Index, Part};
use crate::store::tree::Tree;

/// The result for one source, whose errors do not stop the others.
pub(super) type Outcome<T> = std::result::Result<T, Vec<Error>>;

pub(super) struct Job<'a> {
    pub config: &'a Config,
    pub dry_run: bool,
    pub tree: Tree,
    pub index: Index,
    pub summary: Summary,
    pub engine: Engine,
    pub warn: Warn<'a>,
    /// Whether every source has been through the engine in this run.
    built_all: bool,
    /// The pinned folders that the config takes, by project and version.
    pub wanted_pins: BTreeSet<(String, String)>,
}

/// The builder, which a run with nothing new never starts.
pub(super) struct Engine {
    settings: Settings,
    /// The digest of everything besides a source that decides the output.
    pub digest: Digest,
    builder: OnceCell<Result<Builder>>,
}

impl<'a> Job<'a> {
    pub(super) fn start(config: &'a Config, dry_run: bool, warn: Warn<'a>) -> Result<Self> {
        let engine = Engine::new(config)?;
        let (tree, index) = Tree::open(&config.out, dry_run, warn)?;
        let (summary, wanted_pins) = (Summary::default(), BTreeSet::new());
        Ok(Self { config, dry_run, tree, index, summary, engine, warn, built_all: true, wanted_pins })
    }

    /// Whether a part can be left as it is.
    pub(super) fn skips(&mut self, part: Option<&Part>, inputs: Digest) -> bool {
        let current = part.is_some_and(|part| self.tree.is_current(part, inputs));
        self.built_all &= !current;
        current
    }

    /// Builds one source, and shows its warnings. The outer error is the overlays', and ends the run.
    pub(super) fn build(
        &mut self,
        name: impl fmt::Display,
        documents: &[Document],
        release: Option<Release>,
    ) -> Result<Result<Output>> {
        let builder = self.engine.builder()?;
        let output = builder.run(documents, release).map_err(|error| error.in_file(&name));
        if let Ok(output) = &output {
            output.warnings.iter().for_each(|warning| (self.warn)(&format!("{name}: {warning}")));
        }
        Ok(output)
    }

    /// Adds a line to the summary if `new` differs from `old`, or if `old` was damaged.
    pub(super) fn note_change(&mut self, name: String, detail: String, old: Option<Before>, new: &Part) {
        let change = match old {
            None => Change::Add,
            Some(old) if old.sha256 != new.sha256 => Change::Update,
            Some(old) if old.damaged => Change::Mend,
            Some(_) => return,
        };
        self.summary.changes.push((change, name, Some(detail)));
    }

    /// Warns, once for each version, that a pinned tag is no longer what it was.
    pub(super) fn report_drift(&mut self, title: &str, tag: &str, drift: Option<Drift>) {
        let what = match drift {
            Some(Drift::Moved) => "has moved",
            Some(Drift::Vanished) => "has vanished",
            None => return,
        };
        if self.summary.drifted.insert(title.to_owned(), what).is_none() {
            (self.warn)(&format!(
                "{title}: the tag {tag} {what} since it was published, and the pinned schemas are kept"
            ));
        }
    }

    pub(super) fn before(&self, part: &Part) -> Before {
        Before { sha256: part.sha256, damaged: self.tree.damage(part).is_some() }
    }

    /// Only a run that built every source can tell that an entry matches nothing. A change to an overlay makes one.
    pub(super) fn report_unmatched_overlays(&mut self, is_wanted: impl Fn(&Release) -> bool) {
        let Some(Ok(builder)) = self.engine.builder.get() else { return };
        builder.warnings().iter().for_each(|warning| (self.warn)(warning));
        if !self.built_all || !self.summary.errors.is_empty() {
            return;
        }
        builder.unused_skips().iter().for_each(|glob| (self.warn)(&format!("skipRules: `{glob}` matches no rule")));
        let unmatched = builder.unmatched_overlays();
        if unmatched.is_empty() {
            return;
        }
        self.summary.fail("overlays", unmatched);
        // So that every run fails until the overlay is mended, and not just this one.
        let releases = self.index.releases.iter_mut().filter(|(release, _)| is_wanted(release));
        releases.for_each(|(_, entry)| entry.output.inputs = None);
        let crds = self.index.crds.iter_mut().filter(|(name, _)| self.config.crds.contains_key(*name));
        crds.for_each(|(_, entry)| entry.output.inputs = None);
        for (name, version) in &self.wanted_pins {
            let pinned = self.index.projects.get_mut(name).and_then(|versions| versions.get_mut(version));
            pinned.into_iter().for_each(|entry| entry.output.inputs = None);
        }
    }

    pub(super) fn settle_dropped_sources(&mut self, is_wanted: impl Fn(&Release) -> bool, prune: bool) {
        let releases = self.index.releases.keys().filter(|release| !is_wanted(release)).map(Release::to_string);
        let crds = self.index.crds.keys().filter(|name| !self.config.crds.contains_key(*name));
        let dropped: Vec<String> = releases.chain(crds.map(|name| format!("CRDs {name}"))).collect();
        let pinned = self.index.pinned().map(|(name, version, _)| (name.to_owned(), version.to_owned()));
        let dropped_pins: Vec<(String, String)> = pinned.filter(|pin| !self.wanted_pins.contains(pin)).collect();
        if prune {
            for (name, version) in dropped_pins {
                self.summary.changes.push((Change::Remove, format!("{name} {version}"), None));
                self.index.projects.entry(name).or_default().remove(&version);
            }
            self.index.projects.retain(|_, versions| !versions.is_empty());
            self.index.releases.retain(|release, _| is_wanted(release));
            self.index.crds.retain(|name, _| self.config.crds.contains_key(name));
            self.summary.changes.extend(dropped.into_iter().map(|name| (Change::Remove, name, None)));
        } else if self.summary.errors.is_empty() {
            (self.summary.kept, self.summary.kept_pins) = (dropped, dropped_pins.len());
        }
    }

    pub(super) fn report_damage(&mut self) {
        for (name, part) in self.index.parts() {
            let Some(damage) = self.tree.damage(part).filter(|_| !self.summary.has_failed(&name)) else { continue };
            let cause = format!("{damage}, and cannot be made again without its source; restore either, or --prune");
            self.summary.fail(&name, [Error::new(cause).in_file(&name)]);
        }
    }
}

/// The state of a part before it is written again.
#[derive(Clone, Copy)]
pub(super) struct Before {
    sha256: Digest,
    damaged: bool,
}

impl Engine {
    fn new(config: &Config) -> Result<Self> {
        let settings = Settings { overlays: load_overlays(&config.overlays)?, ..config.settings.clone() };
        Ok(Self { digest: settings.digest()?, settings, builder: OnceCell::new() })
    }

    pub(super) fn builder(&self) -> Result<&Builder> {
        self.builder.get_or_init(|| Builder::new(self.settings.clone())).as_ref().map_err(Error::clone)
    }
}
