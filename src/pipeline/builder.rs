//! Builds the schemas of what has been read: one release's kinds, and any number of custom kinds.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::output::Output;
use super::rules::Rules;
use super::selection::Selection;
use super::settings::Settings;
use super::stacks::on_large_stacks;
use super::unit::{Request, Unit};
use crate::emit::names;
use crate::error::{Error, Result};
use crate::graph::proof::Proof;
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::model::{Model, OBJECT_META, Origin, history};
use crate::overlay::{Layers, Overlays};
use crate::read::{self, CustomKind, Input, snapshot};
use crate::source::{Document, Source};
use crate::words::count;

pub(crate) struct Builder {
    pub rules: Rules,
    /// For a caller who goes on to validate objects.
    pub keeps_models: bool,
    pub(super) settings: Settings,
    pub(super) feature_gates: FeatureGates,
    pub(super) tally: Mutex<Tally>,
}

/// How `--only` and `--skip-rule` have fared in the builds so far.
#[derive(Default)]
pub(super) struct Tally {
    /// For each name of `--only`, why nothing has matched it.
    unmatched_names: Option<Vec<Option<Error>>>,
    has_skipped_source_rule: bool,
}

impl Builder {
    pub(crate) fn new(layers: &Layers, settings: Settings) -> Result<Self> {
        Self::with_overlays(on_large_stacks(|| Overlays::load_without_lines(layers))?, layers, settings)
    }

    /// For work on the built-in overlays, whose errors need their lines.
    pub(crate) fn for_examples(layers: &Layers) -> Result<Self> {
        let layers = &Layers { has_updates: true, ..layers.clone() };
        Self::with_overlays(on_large_stacks(|| Overlays::load(layers))?, layers, Settings::default())
    }

    fn with_overlays(overlays: Overlays, layers: &Layers, mut settings: Settings) -> Result<Self> {
        settings.flavors.sort();
        settings.flavors.dedup();
        let mut rules = Rules::new(overlays)?;
        rules.overlays.add_rules_of_policies()?;
        Ok(Self {
            rules,
            keeps_models: false,
            settings,
            feature_gates: layers.feature_gates.clone(),
            tally: Mutex::default(),
        })
    }

    pub(crate) fn overlays(&self) -> &Overlays {
        &self.rules.overlays
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With no source, the snapshot is built.
    pub(crate) fn load_and_run(&self, sources: &[Source], release: Option<Release>) -> Result<Output> {
        self.build(on_large_stacks(|| read::sources(sources, release))?)
    }

    /// Without a `release`, the spec or its path must name one.
    pub(crate) fn run(&self, documents: &[Document], release: Option<Release>) -> Result<Output> {
        self.build(on_large_stacks(|| read::read(documents))?.for_release(release))
    }

    pub(crate) fn build(&self, mut input: Input) -> Result<Output> {
        on_large_stacks(|| {
            if self.settings.all_types || (input.release.is_ok() && !self.settings.only.is_empty()) {
                input.spec = input.spec.take().or(input.bare_types.take());
            }
            if self.settings.flat.is_some() {
                // Each has its file as a type already.
                input.custom_kinds.retain(|custom| custom.kind().origin != Origin::Aggregated);
            }
            input.require_kinds(self.settings.all_types || !self.settings.only.is_empty())?;
            let selection = Selection::new(&self.settings.only);
            self.note_matches(&selection, &input);
            let mut output = Output::new(&self.settings, self.feature_gates.clone(), &mut input);
            if let Some(spec) = input.spec {
                let release =
                    input.release.clone().or_else(|error| self.guess_release(&spec, &mut output).ok_or(error))?;
                self.add_release(spec, release, &selection, &mut output)?;
            }
            self.add_custom_kinds(input.custom_kinds, output.release.or(input.release.ok()), &selection, &mut output);
            if self.settings.flat.is_some() {
                output.drop_repeated_names();
            }
            let mut seen = HashSet::new();
            output.warnings.retain(|warning| seen.insert(warning.clone()));
            Ok(output)
        })
    }

    /// After the last build: fails on an option that has matched nothing, and gives the warnings that are about no build
    /// in particular.
    pub(crate) fn conclude(&self, has_all_sources: bool) -> Result<Vec<String>> {
        self.tally().unmatched_names.iter().flatten().flatten().next().cloned().map_or(Ok(()), Err)?;
        let unused = self.unused_skips().into_iter().map(|glob| format!("no rule's id matches `{glob}`"));
        Ok(self.rules.conclude(has_all_sources)?.into_iter().chain(unused).collect())
    }

    /// The `--skip-rule` globs that match no overlay's id, and that cannot be meant for a CRD's rules.
    pub(crate) fn unused_skips(&self) -> Vec<&str> {
        if self.tally().has_skipped_source_rule { Vec::new() } else { self.overlays().unmatched_skips().collect() }
    }

    fn note_matches(&self, selection: &Selection, input: &Input) {
        self.rules.note_matches(input.models());
        let (mut tally, unmatched) = (self.tally(), selection.unmatched(input.models()));
        tally.unmatched_names = Some(match tally.unmatched_names.take() {
            Some(earlier) => earlier.into_iter().zip(unmatched).map(|(earlier, now)| now.and(earlier)).collect(),
            None => unmatched,
        });
    }

    /// openapi2jsonschema needs no release, so its users' commands give none.
    fn guess_release(&self, spec: &Model, output: &mut Output) -> Option<Release> {
        let minor = self.settings.flat.as_ref().map(|_| snapshot::closest_release(spec))?;
        output.warnings.push(format!(
            "the spec names no release; its fields look like {minor}, whose rules apply; --kubernetes-version says otherwise"
        ));
        Some(Release { minor, patch: 0 })
    }

    fn add_release(&self, spec: Model, release: Release, selection: &Selection, output: &mut Output) -> Result<()> {
        let (kinds, helpers) = selection.roots(&spec);
        let (flavors, spot_checks) = (self.settings.release_flavors(), self.settings.spot_checks);
        let request = Request { kinds, helpers, flavors, proof: Proof::of(release.minor), spot_checks };
        // A spec of Kubernetes itself needs nearly every rule, and a second core can parse them ahead.
        let is_whole = selection.is_everything() && spec.types.contains_key(OBJECT_META);
        let parse_rules = || {
            self.overlays()
                .routes
                .iter()
                .rev()
                .filter_map(|route| route.rule().filter(|_| is_whole))
                .for_each(|rule| _ = rule.expression.tree())
        };
        let (unit, ()) = rayon::join(|| Unit::new(&spec, self.overlays(), &request), parse_rules);
        let unit = unit?;
        self.tally().has_skipped_source_rule |= unit.findings.has_skipped;
        output.warnings.extend(self.feature_gates.ignored_in(release.minor));
        if self.overlays().has_builtin && !request.proof.is_known() {
            output.warnings.push(lapses(&unit, release));
        }
        output.add_release(release, unit, &self.settings, selection);
        output.models.extend(self.keeps_models.then_some(spec));
        Ok(())
    }

    /// Without a `release`, they are for any.
    fn add_custom_kinds(
        &self,
        mut kinds: Vec<CustomKind>,
        release: Option<Release>,
        selection: &Selection,
        output: &mut Output,
    ) {
        kinds.retain(|custom| selection.has_kind(custom.kind()));
        kinds.iter_mut().for_each(|custom| self.rules.prepare(custom, release.map(|release| release.minor)));
        output.models.extend(kinds.iter().filter(|_| self.keeps_models).map(|custom| custom.model.clone()));

        let (flavors, spot_checks) = (self.settings.custom_flavors(), self.settings.spot_checks);
        let lower = |custom: CustomKind| {
            let proof = Proof::of(history::newest_release());
            let request =
                Request { kinds: vec![custom.kind()], helpers: Vec::new(), flavors: &flavors, proof, spot_checks };
            (
                names::of_custom_kind(&custom.kind().name),
                Unit::new(&custom.model, self.overlays(), &request),
                custom.location,
            )
        };
        let mut written: HashMap<String, (String, usize)> = HashMap::new();
        for (name, unit, location) in kinds.into_par_iter().with_max_len(1).map(lower).collect::<Vec<_>>() {
            match (unit, written.get(&name)) {
                (Err(error), _) => output.failures.push(error),
                (Ok(unit), Some((first, index))) => {
                    if unit.verdict_schema(0) != output.units[*index].verdict_schema(0) {
                        let cause = format!("defines {name} differently from {first}, whose definition is kept");
                        output.failures.push(Error::new(cause).at(location));
                    }
                }
                (Ok(unit), None) => {
                    self.tally().has_skipped_source_rule |= unit.findings.has_skipped;
                    written.insert(name.clone(), (location, output.units.len()));
                    output.add_custom_kind(unit, name, &flavors);
                }
            }
        }
    }
}

fn lapses(unit: &Unit, release: Release) -> String {
    format!(
        "no API server has proven the rules on {}, so doubtful ones are left out: {} lapsed, and a new field passes the \
         one-of lists of {}; `kubeschema rules` lists them as unknown",
        release.minor,
        count(unit.lapsed.len(), "rule"),
        count(unit.findings.waived.len(), "type")
    )
}
