//! Takes documents through the stages.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::output::Output;
use super::selection::Selection;
use super::settings::Settings;
use super::stacks::on_large_stacks;
use super::unit::{Request, Unit};
use crate::emit::names;
use crate::error::{Error, Result};
use crate::graph::proof::Proof;
use crate::model::release::{Minor, Release};
use crate::model::schema::Schema;
use crate::model::{Model, OBJECT_META, Origin, history};
use crate::overlay::item::Route;
use crate::overlay::lint::{self, Lint};
use crate::overlay::policy::Policy;
use crate::overlay::scope::target::Step;
use crate::overlay::{Layer, Overlays, builtin};
use crate::read::embedded::builtin_type;
use crate::read::{self, CustomKind, snapshot};
use crate::source::{self, Document, Source};
use crate::validate::store_params;
use crate::words::count;

pub(crate) struct Builder {
    pub(super) settings: Settings,
    pub(super) overlays: Overlays,
    pub(super) tally: Mutex<Tally>,
}

/// How the user's options have fared in the runs so far.
#[derive(Default)]
pub(super) struct Tally {
    lint: Lint,
    /// For each name of `--only`, why nothing has matched it.
    unmatched_names: Option<Vec<Option<Error>>>,
    has_skipped_source_rule: bool,
    /// The policies that are for some kind, by name.
    matched_policies: HashSet<String>,
}

impl Builder {
    pub(crate) fn new(mut settings: Settings) -> Result<Self> {
        settings.flavors.sort();
        settings.flavors.dedup();
        on_large_stacks(|| {
            let load = if settings.models_only { Overlays::load_without_lines } else { Overlays::load };
            let mut overlays = load(&settings.layers())?.with_gates(&settings.feature_gates);
            if overlays.policies.params().any(|params| !params.object.is_null()) {
                let definitions = read::definitions(&settings.policies).custom_kinds;
                let models: Vec<&Model> =
                    definitions.iter().map(|custom| &custom.model).chain([snapshot::newest()]).collect();
                store_params(&mut overlays, &models, history::newest_release());
            }
            if !settings.models_only {
                overlays.add_rules_of_policies()?;
            }
            let mut lint = Lint::default();
            if overlays.has_layer(Layer::User) {
                if let Some(fault) =
                    crate::lower::unusable_parts(&overlays, |layer| layer == Layer::User).into_iter().next()
                {
                    return Err(fault);
                }
                lint.visit(&overlays, &snapshot::all_releases(), is_users_route);
            }
            Ok(Self { settings, overlays, tally: Mutex::new(Tally { lint, ..Tally::default() }) })
        })
    }

    /// One whole build.
    pub(crate) fn run_sources(&self, sources: &[Source], release: Option<Release>) -> Result<Output> {
        let mut output = self.load_and_run(sources, release)?;
        output.warnings.extend(self.conclude(output.failures.is_empty())?);
        Ok(output)
    }

    /// With no source, the snapshot is built.
    pub(crate) fn load_and_run(&self, sources: &[Source], release: Option<Release>) -> Result<Output> {
        let loaded = if sources.is_empty() { snapshot::document(release)?.into() } else { source::load_all(sources)? };
        let mut output = match (self.run(&loaded.documents, release.or(loaded.release)), loaded.failures.first()) {
            // What could not be loaded may have been a part of the release.
            (Ok(Output { release: Some(_), .. }) | Err(_), Some(failure)) => return Err(failure.clone()),
            (outcome, _) => outcome?,
        };
        output.failures.splice(..0, loaded.failures);
        Ok(output)
    }

    /// Holds the options to account after the last run, and gives the warnings that are about no run in particular.
    /// Where a source has failed, what matches nothing may have been meant for it.
    pub(crate) fn conclude(&self, has_all_sources: bool) -> Result<Vec<String>> {
        let unmatched_name = self.tally().unmatched_names.iter().flatten().flatten().next().cloned();
        let unmatched_overlay = || self.unmatched_overlays().into_iter().next().filter(|_| has_all_sources);
        if let Some(fault) = unmatched_name.or_else(unmatched_overlay) {
            return Err(fault);
        }
        // `check` has ids of its own, and says itself which globs match nothing.
        let unused = self
            .unused_skips()
            .into_iter()
            .filter(|_| !self.settings.models_only)
            .map(|glob| format!("no rule's id matches `{glob}`"));
        Ok(self.warnings().into_iter().chain(unused).chain(self.unmatched_policies()).collect())
    }

    fn unmatched_policies(&self) -> Vec<String> {
        let matched = &self.tally().matched_policies;
        let is_unmatched = |policy: &&Policy| {
            !matched.contains(&policy.name) && !snapshot::newest().kinds.iter().any(|kind| policy.may_match(kind))
        };
        let warning = |policy: &Policy| {
            policy
                .location
                .error(format!("the policy `{}` matches the creation of no known kind", policy.name))
                .to_string()
        };
        self.overlays.policies.validating.iter().filter(is_unmatched).map(warning).collect()
    }

    /// Says which places hold built-in types, where any rule could care.
    pub(crate) fn embed(&self, custom: &mut CustomKind, type_name: &str, path: &[Step]) {
        fn follow<'s>(schema: &'s mut Schema, step: &Step) -> Option<&'s mut Schema> {
            match step {
                Step::Field(name) => schema.properties.get_mut(name),
                Step::Element => schema.items.as_deref_mut().or(schema.values.as_deref_mut()),
            }
        }
        let is_wanted = self.settings.pod_security.is_some() || !self.settings.overlays.is_empty();
        if let Some(type_name) = builtin_type(type_name).ok().filter(|_| is_wanted) {
            custom.embed(type_name, |root| path.iter().try_fold(root, follow));
        }
    }

    /// Adds what the release and the overlays say of a custom kind's schema. Without a `release`, it is for any.
    pub(crate) fn prepare(&self, custom: &mut CustomKind, release: Option<Minor>) {
        release.into_iter().for_each(|release| custom.serve_on(release));
        let ids =
            [self.overlays.routes_from_kind(custom.kind()), self.overlays.routes_from_type(&custom.kind().type_name)]
                .concat();
        for route in ids.into_iter().map(|id| &self.overlays.routes[id]) {
            let held = route.keywords().and_then(|keywords| keywords.holds.as_ref());
            held.into_iter().for_each(|type_name| self.embed(custom, type_name, &route.path));
        }
    }

    pub(crate) fn overlays(&self) -> &Overlays {
        &self.overlays
    }

    pub(crate) fn overlays_mut(&mut self) -> &mut Overlays {
        &mut self.overlays
    }

    /// Lets the user's overlays be meant for kinds that no run has read.
    pub(crate) fn admit(&self, kinds: &[CustomKind]) {
        self.tally_models(&Selection::new(&[]), kinds.iter().map(|custom| &custom.model));
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tally_models<'m>(&self, selection: &Selection, models: impl Iterator<Item = &'m Model> + Clone) {
        let (mut tally, unmatched) = (self.tally(), selection.unmatched(models.clone()));
        tally.unmatched_names = Some(match tally.unmatched_names.take() {
            Some(earlier) => earlier.into_iter().zip(unmatched).map(|(earlier, now)| now.and(earlier)).collect(),
            None => unmatched,
        });
        for policy in &self.overlays.policies.validating {
            let mut kinds = models.clone().flat_map(|model| &model.kinds);
            if !tally.matched_policies.contains(&policy.name) && kinds.any(|kind| policy.may_match(kind)) {
                tally.matched_policies.insert(policy.name.clone());
            }
        }
        if self.overlays.has_layer(Layer::User) {
            models.for_each(|model| tally.lint.visit(&self.overlays, model, is_users_route));
        }
    }

    /// The custom kinds among a project's files, whatever else those hold. A kind's first definition counts.
    /// `admit` says whether one is wanted, and may correct it.
    pub(crate) fn run_definitions(
        &self,
        documents: &[Document],
        release: Option<Release>,
        admit: impl Fn(&mut CustomKind) -> bool + Sync,
    ) -> Output {
        on_large_stacks(|| {
            let (selection, mut output) = (Selection::new(&self.settings.only), Output::new(&self.settings));
            let mut seen = HashSet::new();
            for batch in batches(documents) {
                let mut input = read::definitions(batch);
                self.tally_models(&selection, input.custom_kinds.iter().map(|custom| &custom.model));
                output.take_notes(&mut input);
                input.custom_kinds.retain_mut(|custom| admit(custom) && seen.insert(custom.kind().name.clone()));
                self.add_custom_kinds(input.custom_kinds, release, &selection, &mut output);
            }
            output
        })
    }

    /// Without a `release`, the spec or its path must name one.
    pub(crate) fn run(&self, documents: &[Document], release: Option<Release>) -> Result<Output> {
        on_large_stacks(|| {
            let mut input = read::read(documents)?;
            let names_release = release.is_some() || input.release.is_ok();
            if self.settings.all_types || (names_release && !self.settings.only.is_empty()) {
                input.spec = input.spec.take().or(input.bare_types.take());
            }
            if self.settings.flat.is_some() {
                // Each has its file as a type already.
                input.custom_kinds.retain(|custom| custom.kind().origin != Origin::Aggregated);
            }
            let (selection, mut output) = (Selection::new(&self.settings.only), Output::new(&self.settings));
            self.tally_models(
                &selection,
                input.spec.iter().chain(input.custom_kinds.iter().map(|custom| &custom.model)),
            );
            output.take_notes(&mut input);
            if let Some(spec) = input.spec {
                self.check_has_kinds(&spec, documents)?;
                let release = match release.map_or(input.release, Ok) {
                    // openapi2jsonschema needs no release, so its users' commands give none.
                    Err(_) if self.settings.flat.is_some() => {
                        let guess = Release { minor: snapshot::closest_release(&spec), patch: 0 };
                        output.warnings.push(format!("the spec names no release; its fields look like {}, whose rules apply; --kubernetes-version says otherwise", guess.minor));
                        guess
                    }
                    named => named?,
                };
                self.add_release(spec, release, &selection, &mut output)?;
            }
            self.add_custom_kinds(input.custom_kinds, output.release.or(release), &selection, &mut output);
            if self.settings.flat.is_some() {
                output.drop_repeated_names();
            }
            let mut seen = HashSet::new();
            output.warnings.retain(|warning| seen.insert(warning.clone()));
            Ok(output)
        })
    }

    /// What holds for every run.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let unknown = lint::unknown_names(&self.overlays, |layer| !layer.is_builtin());
        let unknown = unknown.into_iter().map(|fault| format!("{fault}; that part checks nothing"));
        builtin::replacement_notice()
            .filter(|_| self.overlays.has_builtin)
            .into_iter()
            .chain(unknown)
            .chain(self.overlays.policies.warnings.clone())
            .collect()
    }

    /// The user's entries that fit nothing in any run so far, nor in a built-in release.
    pub(crate) fn unmatched_overlays(&self) -> Vec<Error> {
        self.tally().lint.findings(&self.overlays, is_users_route)
    }

    /// The `--skip-rule` globs that match no overlay's id, and that cannot be meant for a CRD's rules.
    pub(crate) fn unused_skips(&self) -> Vec<&str> {
        let has_source_rules = self.tally().has_skipped_source_rule;
        let globs = self.settings.skip_rules.iter().map(String::as_str);
        globs.filter(|glob| !has_source_rules && !self.overlays.has_item_for_skip(glob)).collect()
    }

    fn check_has_kinds(&self, spec: &Model, documents: &[Document]) -> Result<()> {
        let wants_types = self.settings.all_types || !self.settings.only.is_empty();
        if !spec.kinds.is_empty() || (wants_types && !spec.types.is_empty()) {
            return Ok(());
        }
        let cause = "no kind was found: no type has x-kubernetes-group-version-kind, and no path creates one; \
                     --all-types writes a file for each type";
        let file = spec.types.values().next().map_or(documents[0].name.as_str(), |found| &found.file);
        Err(Error::new(cause).in_file(file))
    }

    fn add_release(&self, mut spec: Model, release: Release, selection: &Selection, output: &mut Output) -> Result<()> {
        if spec.kinds.iter().all(|kind| kind.scope.is_none()) {
            // The spec was stripped of its paths.
            for kind in spec.kinds.iter_mut().filter(|kind| kind.origin == Origin::BuiltIn) {
                kind.scope =
                    snapshot::newest().kinds.iter().find(|known| known.name == kind.name).and_then(|known| known.scope);
            }
        }
        if self.settings.models_only {
            (output.release, output.spec) = (Some(release), Some(spec));
            return Ok(());
        }
        let (kinds, helpers) = selection.roots(&spec);
        let request =
            Request { kinds, helpers, flavors: self.settings.release_flavors(), proof: Proof::of(release.minor) };
        // A spec of Kubernetes itself needs nearly every rule, and a second core can parse them ahead.
        let is_whole = selection.is_everything() && spec.types.contains_key(OBJECT_META);
        let parse_rules = || {
            self.overlays
                .routes
                .iter()
                .rev()
                .filter_map(|route| route.rule().filter(|_| is_whole))
                .for_each(|rule| _ = rule.expression.tree())
        };
        let (unit, ()) = rayon::join(|| Unit::new(&spec, &self.overlays, &request), parse_rules);
        let unit = unit?;
        self.tally().has_skipped_source_rule |= unit.findings.has_skipped;
        output.warnings.extend(self.settings.feature_gates.ignored_in(release.minor));
        if self.overlays.has_builtin && !request.proof.is_known() {
            output.warnings.push(lapses(&unit, release));
        }
        output.add_release(release, unit, &self.settings, selection);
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
        kinds.iter_mut().for_each(|custom| self.prepare(custom, release.map(|release| release.minor)));
        if self.settings.models_only {
            return output.custom_kinds.extend(kinds);
        }
        let flavors = self.settings.custom_flavors();
        let lower = |custom: CustomKind| {
            let proof = Proof::of(history::newest_release());
            let request = Request { kinds: vec![custom.kind()], helpers: Vec::new(), flavors: &flavors, proof };
            (
                names::of_custom_kind(&custom.kind().name),
                Unit::new(&custom.model, &self.overlays, &request),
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

fn is_users_route(route: &Route) -> bool {
    route.layer == Layer::User
}

/// A model takes many times the memory of its text, so only this much is read at once.
fn batches(documents: &[Document]) -> impl Iterator<Item = &[Document]> {
    const BATCH_BYTES: usize = 8 << 20;
    let mut bytes = 0;
    documents.chunk_by(move |document, _| {
        bytes += document.text.len();
        let has_room = bytes < BATCH_BYTES;
        bytes = if has_room { bytes } else { 0 };
        has_room
    })
}
