//! The state that the steps of one `publish` run share: the tree, its index, the schema builder and the summary.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

use super::config::Config;
use super::summary::Summary;
use crate::catalog::resolve::Drift;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::overlay::{Layers, Overlays};
use crate::pipeline::{Builder, Output, Settings};
use crate::source::Document;
use crate::store::index::{Index, Part};
use crate::store::tree::Tree;
use crate::terminal::warn;

/// The result of publishing one source.
pub(super) type Outcome<T> = std::result::Result<T, Failure>;

pub(super) enum Failure {
    /// The source keeps its last good output, and the others go on.
    Source(Vec<Error>),
    /// The overlays cannot be used, which ends the run.
    Fatal(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Source(vec![error])
    }
}

/// Fails with these errors, if there are any.
pub(super) fn fail_on(errors: Vec<Error>) -> Outcome<()> {
    if errors.is_empty() { Ok(()) } else { Err(Failure::Source(errors)) }
}

pub(super) fn show_warnings(name: impl fmt::Display, output: &Output) {
    output.warnings.iter().for_each(|warning| warn(format_args!("{name}: {warning}")));
}

pub(super) struct Job<'a> {
    pub config: &'a Config,
    pub dry_run: bool,
    pub tree: Tree,
    pub index: Index,
    pub summary: Summary,
    pub engine: Engine,
    /// Whether every source has been built in this run.
    built_all: bool,
    /// The pinned folders that the config takes, by project and version.
    pub wanted_pins: BTreeSet<(String, String)>,
}

/// The schema builder, which a run with nothing new never starts.
pub(super) struct Engine {
    layers: Layers,
    settings: Settings,
    /// The digest of everything besides a source that decides the output.
    pub digest: Digest,
    builder: OnceCell<Result<Builder>>,
}

impl Engine {
    fn new(config: &Config) -> Result<Self> {
        let (layers, settings) = (config.layers.clone(), config.settings.clone());
        Ok(Self { digest: settings.digest(&layers)?, layers, settings, builder: OnceCell::new() })
    }

    pub(super) fn builder(&self) -> Outcome<&Builder> {
        self.started().map_err(Failure::Fatal)
    }

    pub(super) fn overlays(&self) -> Result<&Overlays> {
        self.started().map(Builder::overlays)
    }

    fn started(&self) -> Result<&Builder> {
        let builder = self.builder.get_or_init(|| {
            let mut builder = Builder::new(&self.layers, self.settings.clone())?;
            // The examples on a kind's page are validated.
            builder.keeps_models = true;
            Ok(builder)
        });
        builder.as_ref().map_err(Error::clone)
    }
}

impl<'a> Job<'a> {
    pub(super) fn start(config: &'a Config, dry_run: bool) -> Result<Self> {
        let engine = Engine::new(config)?;
        let (tree, index) = Tree::open(&config.out, dry_run)?;
        let (summary, wanted_pins) = (Summary::default(), BTreeSet::new());
        Ok(Self { config, dry_run, tree, index, summary, engine, built_all: true, wanted_pins })
    }

    /// Runs one step. If its source fails, that goes into the summary under `name`, and the run goes on.
    pub(super) fn attempt(
        &mut self,
        name: impl fmt::Display,
        step: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Result<()> {
        match step(self) {
            Ok(()) => {}
            Err(Failure::Source(errors)) => self.summary.fail(name, errors),
            Err(Failure::Fatal(error)) => return Err(error),
        }
        Ok(())
    }

    /// Whether a source's part can be left as it is.
    pub(super) fn skips(&mut self, part: Option<&Part>, inputs: Digest) -> bool {
        let is_current = part.is_some_and(|part| self.tree.is_current(part, inputs));
        self.built_all &= !is_current;
        is_current
    }

    /// Builds one source, and shows its warnings.
    pub(super) fn build(
        &self,
        name: impl fmt::Display,
        documents: &[Document],
        release: Option<Release>,
    ) -> Outcome<Output> {
        let output = self.engine.builder()?.run(documents, release).map_err(|error| error.in_file(&name))?;
        show_warnings(name, &output);
        Ok(output)
    }

    /// Warns, once for each version, that a pinned tag is no longer what it was.
    pub(super) fn report_drift(&mut self, title: &str, tag: &str, drift: Option<Drift>) {
        let what = match drift {
            Some(Drift::Moved) => "has moved",
            Some(Drift::Vanished) => "has vanished",
            None => return,
        };
        if self.summary.drifted.insert(title.to_owned(), what).is_none() {
            warn(format_args!("{title}: the tag {tag} {what} since it was published, and the pinned schemas are kept"));
        }
    }

    /// Only a run that built every source can tell that an entry matches nothing. A change to an overlay makes one.
    pub(super) fn report_unmatched_overlays(&mut self, is_wanted: impl Fn(&Release) -> bool) {
        let Some(Ok(builder)) = self.engine.builder.get() else { return };
        builder.rules.warnings().iter().for_each(warn);
        if !self.built_all || !self.summary.errors.is_empty() {
            return;
        }
        builder.unused_skips().iter().for_each(|glob| warn(format_args!("skipRules: `{glob}` matches no rule")));
        let unmatched = builder.rules.unmatched_overlays();
        if !unmatched.is_empty() {
            self.summary.fail("overlays", unmatched);
            // So that every run fails until the overlay is mended, and not just this one.
            self.rebuild_all_next_time(is_wanted);
        }
    }

    fn rebuild_all_next_time(&mut self, is_wanted: impl Fn(&Release) -> bool) {
        for (_, entry) in self.index.releases.iter_mut().filter(|(release, _)| is_wanted(release)) {
            entry.output.inputs = None;
        }
        for (_, entry) in self.index.crds.iter_mut().filter(|(name, _)| self.config.crds.contains_key(*name)) {
            entry.output.inputs = None;
        }
        for (name, version) in &self.wanted_pins {
            if let Some(entry) = self.index.projects.get_mut(name).and_then(|versions| versions.get_mut(version)) {
                entry.output.inputs = None;
            }
        }
    }

    /// Fails each part that is still damaged after all the steps.
    pub(super) fn report_damage(&mut self) {
        for (name, part) in self.index.parts() {
            let Some(damage) = self.tree.damage(part).filter(|_| !self.summary.has_failed(&name)) else { continue };
            let cause = format!("{damage}, and cannot be made again without its source; restore either, or --prune");
            self.summary.fail(&name, [Error::new(cause).in_file(&name)]);
        }
    }
}
