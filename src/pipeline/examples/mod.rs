//! The overlays' examples as whole objects, each with the verdicts of the emitted schema and of `check`.

mod bench;
mod pitfalls;
mod placing;

mod trial;

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::bench::{Bench, kind_of, setting};
use self::trial::{Trial, Unplaced};
use super::builder::Builder;
use super::stacks::on_large_stacks;
use super::unit::{Request, Unit};
use crate::emit::check::Validator;
use crate::error::{Error, Result};
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::proof::Proof;

use crate::lower::compile_errors;
use crate::model::release::{Minor, Release};
use crate::model::{Kind, Model, history};
use crate::overlay::item::{Item, Route, RouteId};
use crate::overlay::lint::{self, Lint};
use crate::overlay::{Layer, Overlays};
use crate::read::{Input, snapshot};

/// What `overlay check` has found.
#[derive(Default)]
pub(crate) struct Review {
    pub faults: Vec<Error>,
    pub warnings: Vec<Error>,
    /// How many ran.
    pub examples: usize,
}

impl Builder {
    /// The trials of the wanted items in one model, and the rules there that are inexpressible without saying so.
    pub(crate) fn trials(
        &self,
        model: &Model,
        release: Minor,
        is_wanted: impl Fn(&Route) -> bool + Sync,
    ) -> Result<(Vec<Trial>, Vec<Error>)> {
        on_large_stacks(|| {
            let (overlays, proof) = (self.overlays(), Proof::of(release));
            let items = items_with_examples(overlays, &is_wanted);
            let settings = items.iter().flat_map(|(item, ids)| ids.iter().map(|id| setting(overlays, item, *id)));
            let sampled: HashSet<_> = settings.filter_map(|setting| kind_of(setting.sample.as_ref()?)).collect();
            let name_of = |kind: &Kind| (kind.name.api_version(), kind.name.kind.clone());

            let (kinds, spot_checks) = (model.kinds.iter().collect(), self.settings.spot_checks);
            let request = Request { kinds, helpers: Vec::new(), flavors: &[], proof, spot_checks };
            let unit = Unit::new(model, overlays, &request)?;
            let mut expansion = Expansion::new(model, overlays, proof);
            let mut roots = Vec::new();
            for (index, kind) in model.kinds.iter().enumerate().filter(|(_, kind)| sampled.contains(&name_of(kind))) {
                roots.push((index, kind, expansion.kind(kind, Purpose::Verdict)?));
            }
            let compile = |(index, kind, node)| Ok((name_of(kind), (node, validator(&unit, index)?)));
            let kinds = roots.into_par_iter().map(compile).collect::<Result<_>>()?;
            let bench = Bench { overlays, graph: &expansion.graph, release, kinds };
            let trials = items.par_iter().map(|(item, ids)| bench.trial(item, ids)).collect();
            Ok((trials, unit.findings.unmarked.into_iter().map(|(_, error)| error).collect()))
        })
    }

    /// Of the overlays whose files are wanted.
    pub(crate) fn check(
        &self,
        input: Option<Input>,
        release: Option<Release>,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Review> {
        let bundled =
            release.map(|release| snapshot::model(release.minor).map(|model| (model, release.minor))).transpose()?;
        let bundled =
            bundled.as_ref().map_or((snapshot::newest(), history::newest_release()), |(model, minor)| (model, *minor));
        let models = models_to_try(input.as_ref(), bundled);
        let is_about_wanted = |error: &Error| error.file().is_some_and(&is_wanted);
        let mut faults = on_large_stacks(|| self.lint_all(&models));
        faults.retain(is_about_wanted);
        if !faults.is_empty() {
            return Ok(Review { faults, ..Review::default() });
        }
        // For each item, its trial in the first model where it has examples.
        let mut best: Vec<Trial> = Vec::new();
        for (model, release) in models {
            let (trials, unmarked) = self.trials(model, release, |route| is_wanted(&route.location.file))?;
            faults.extend(unmarked.into_iter().filter(is_about_wanted));
            let better = |(old, new): (Trial, Trial)| {
                let is_elsewhere = matches!(old.examples, Err(Unplaced::Retired(_)));
                if is_elsewhere || old.examples.is_err() && new.examples.is_ok() { new } else { old }
            };
            best = if best.is_empty() { trials } else { best.into_iter().zip(trials).map(better).collect() };
        }
        best.retain(|trial| trial.applies && !matches!(trial.examples, Err(Unplaced::Retired(_))));
        faults.extend(best.iter().flat_map(Trial::faults));
        let mut seen = HashSet::new();
        faults.retain(|fault| seen.insert(fault.to_string()));
        let mut warnings = self.pitfalls()?;
        warnings.extend(best.iter().filter_map(Trial::doubt));
        Ok(Review { faults, warnings, examples: best.iter().map(Trial::decided).sum() })
    }

    /// What may be a mistake in the user's rules.
    fn pitfalls(&self) -> Result<Vec<Error>> {
        on_large_stacks(|| {
            let model = snapshot::newest();
            let mut expansion = Expansion::new(model, self.overlays(), Proof::of(history::newest_release()));
            for kind in model.kinds.iter().filter(|_| self.overlays().has_layer(Layer::User)) {
                expansion.kind(kind, Purpose::Verdict)?;
            }
            Ok([pitfalls::without_examples(self.overlays()), pitfalls::passed_by_zero(&expansion.graph)].concat())
        })
    }

    fn lint_all(&self, models: &[(&Model, Minor)]) -> Vec<Error> {
        let (mut lint, all_releases) = (Lint::default(), snapshot::all_releases());
        for model in models.iter().map(|(model, _)| *model).chain([&all_releases]) {
            lint.visit(self.overlays(), model, |_| true);
        }
        [
            compile_errors(self.overlays(), |_| true),
            lint::without_effect(self.overlays(), |_| true),
            lint.findings(self.overlays(), |_| true),
        ]
        .concat()
    }
}

/// The user's spec, the snapshot, the user's CRDs, and then the configuration files.
fn models_to_try<'m>(input: Option<&'m Input>, bundled: (&'m Model, Minor)) -> Vec<(&'m Model, Minor)> {
    let newest = history::newest_release();
    let mut models = vec![bundled];
    if let Some(input) = input {
        let release = input.release.as_ref().map_or(newest, |release| release.minor);
        models.splice(..0, input.spec.iter().map(|spec| (spec, release)));
        models.extend(input.custom_kinds.iter().map(|custom| (&custom.model, newest)));
    }
    models.push((snapshot::configuration_files(), newest));
    models
}

/// Each with its routes: an item of a set, or of an entry with several targets, has more than one.
fn items_with_examples(overlays: &Overlays, is_wanted: impl Fn(&Route) -> bool) -> Vec<(&Item, Vec<RouteId>)> {
    let mut items: IndexMap<*const Item, (&Item, Vec<RouteId>)> = IndexMap::new();
    for (id, route) in overlays.routes.iter().enumerate().filter(|(_, route)| is_wanted(route)) {
        let Some(item) = route.application().map(|application| &application.item) else { continue };
        if item.has_typed_examples() || route.keywords().is_none_or(|own| own.tightens() || own.can_be_immutable()) {
            items.entry(Arc::as_ptr(item)).or_insert((item, Vec::new())).1.push(id);
        }
    }
    items.into_values().collect()
}

fn validator(unit: &Unit, root: usize) -> Result<Validator> {
    let schema = serde_json::from_slice(&unit.verdict_schema(root)).map_err(|error| error.to_string());
    let failed = |cause| Error::new(format!("the schema of {} does not compile: {cause}", unit.roots[root].type_name));
    schema.and_then(|schema| Validator::new(&schema)).map_err(failed)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::overlay::{Layer, OverlayFile};

    #[test]
    fn a_derived_valid_example_fails_a_schema_that_is_too_strict() {
        let text =
            "version: 1\nkind: Service\nsample: {apiVersion: v1, kind: Service}\nfields: {spec.type: {maxLength: 3}}";
        let overlays =
            Overlays::from_files(&[OverlayFile { name: "a", text, layer: Layer::User }], &Default::default()).unwrap();
        let (model, release) = (snapshot::newest(), history::newest_release());
        let mut expansion = Expansion::new(model, &overlays, Proof::of(release));
        let service = model.kinds.iter().find(|kind| kind.name.kind == "Service").unwrap();
        let root = expansion.kind(service, Purpose::Verdict).unwrap();
        let faults = |longest: usize| {
            let schema = json!({"properties": {"spec": {"properties": {"type": {"maxLength": longest}}}}});
            let kinds = [(("v1".into(), "Service".into()), (root, Validator::new(&schema).unwrap()))].into();
            let (item, ids) = &items_with_examples(&overlays, |_| true)[0];

            Bench { overlays: &overlays, graph: &expansion.graph, release, kinds }.trial(item, ids).faults()
        };
        assert_eq!(faults(3), []);
        assert!(faults(2)[0].to_string().contains(r#"the valid example "aaa" is refused"#));
    }
}
