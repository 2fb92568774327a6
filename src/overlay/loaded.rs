//! The overlays of every layer, ready to be applied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use elsa::sync::FrozenVec;
use rayon::prelude::*;

use super::file::{parse, patterns};
use super::item::{Body, Effect, Format, Item, Route, RouteId};
use super::link::index::Index;
use super::link::names::Names;
use super::link::skips::Skip;
use super::pod_security::Level;
use super::policy::Policies;
use super::scope::exemption::Exemption;
use super::scope::layer::Layer;
use super::{builtin, link};
use crate::digest::Digest;
use crate::error::Result;
use crate::model::gates::{FeatureGates, Gate};
use crate::model::release::Minor;
use crate::model::{Kind, short_name};
use crate::source::{self, Document, Source};

pub(crate) struct OverlayFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub layer: Layer,
}

/// What a cluster holds objects to, besides the schemas of their kinds.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    pub has_builtin: bool,
    pub feature_gates: FeatureGates,
    pub pod_security: Option<Level>,
    pub policies: Vec<Source>,
    pub users: Vec<Source>,
    pub skip_rules: Vec<String>,
    /// Whether objects may be compared with an earlier state.
    pub has_updates: bool,
}

impl Layers {
    pub(crate) fn builtin() -> Self {
        Self { has_builtin: true, ..Self::default() }
    }

    /// It changes with each setting, and with the content of each file.
    pub(crate) fn digest(&self) -> Result<Digest> {
        let settings = serde_json::json!([self.has_builtin, self.feature_gates, self.pod_security, self.skip_rules]);
        let builtin = builtin::files()?.into_iter().map(|(_, text)| Digest::of(&*text));
        let [policies, users] = [source::load_whole(&self.policies)?, source::load_whole(&self.users)?]
            .map(|files| Document::digest_of(&files));
        Ok(Digest::combine(builtin.chain([Digest::of(settings.to_string()), policies, users])))
    }

    /// The layer of a built-in file, unless this run does without it.
    pub(crate) fn of_builtin(&self, name: &str) -> Option<Layer> {
        match Level::of_file(name) {
            Some(level) => (Some(level) <= self.pod_security).then_some(Layer::PodSecurity),
            // Only a policy and an update see what the server stores.
            None => {
                (!name.contains("/stored") || !self.policies.is_empty() || self.has_updates).then_some(Layer::BuiltIn)
            }
        }
    }
}

pub(crate) struct Overlays {
    pub routes: Vec<Route>,
    formats: Names<Format>,

    index: Index,
    /// Whether the built-in entries apply. Their sets and formats are there for users either way.
    pub has_builtin: bool,
    skips: Vec<Skip>,
    feature_gates: FeatureGates,
    pub policies: Policies,
    rewritten: FrozenVec<Box<Route>>,
}

impl Overlays {
    pub(crate) fn load(layers: &Layers) -> Result<Self> {
        let is_needed = layers.has_builtin || layers.pod_security.is_some() || !layers.users.is_empty();
        let builtin = if is_needed { builtin::files()? } else { Vec::new() };
        let builtin =
            builtin.iter().filter_map(|(name, text)| Some(OverlayFile { name, text, layer: layers.of_builtin(name)? }));
        let users = source::load_whole(&layers.users)?;
        let users = users.iter().map(|file| OverlayFile { name: &file.name, text: &file.text, layer: Layer::User });
        Self::from_files(&builtin.chain(users).collect::<Vec<_>>(), layers)
    }

    /// The same, quickly, for a caller that never shows the line of a built-in item.
    pub(crate) fn load_without_lines(layers: &Layers) -> Result<Self> {
        let Some(prepared) = builtin::prepared().filter(|_| layers.has_builtin) else { return Self::load(layers) };
        let builtin = prepared
            .par_iter()
            .filter_map(|(name, json)| Some(parse::parse_prepared(name, json, layers.of_builtin(name)?)));
        let users = source::load_whole(&layers.users)?;
        let users = users.par_iter().map(|file| parse::parse_file(&file.name, &file.text, Layer::User));
        Self::from_parsed(builtin.chain(users).collect(), layers)
    }

    pub(crate) fn from_files(files: &[OverlayFile], layers: &Layers) -> Result<Self> {
        let parse = |file: &OverlayFile| parse::parse_file(file.name, file.text, file.layer);
        Self::from_parsed(files.par_iter().with_max_len(1).map(parse).collect(), layers)
    }

    fn from_parsed(parsed: Vec<Result<Vec<parse::Entry>>>, layers: &Layers) -> Result<Self> {
        let has_builtin = layers.has_builtin;
        let mut entries: Vec<parse::Entry> =
            parsed.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        entries.retain(|entry| has_builtin || !entry.layer.is_builtin() || entry.targets.is_empty());
        let (mut formats, mut patterns) = (Names::new("format"), Names::new("pattern"));
        for entry in &mut entries {
            for (name, re2, location) in &entry.patterns {
                let expanded = patterns::expand(re2, &patterns, entry.layer).map_err(|cause| location.error(cause))?;
                patterns.define(name, entry.layer, expanded, location)?;
            }
        }
        for entry in &mut entries {
            let expand = |re2: &str| patterns::expand(re2, &patterns, entry.layer);
            for (item, _) in &mut entry.items {
                if let Item { body: Body::Field(keywords), location, .. } = Arc::make_mut(item) {
                    keywords.read_constraints(&expand).map_err(|cause| location.error(cause))?;
                }
            }
            for (name, mut format) in entry.formats.drain(..) {
                let location = format.location.clone();
                format.keywords.read_constraints(&expand).map_err(|cause| location.error(cause))?;
                formats.define(&name, entry.layer, format, &location)?;
            }
        }
        let mut overlays = Self {
            index: Index::new(&[]),
            routes: Vec::new(),
            formats,
            has_builtin,
            skips: layers.skip_rules.iter().map(|glob| Skip::new(glob)).collect(),
            feature_gates: layers.feature_gates.clone(),
            policies: Policies::read(&source::load_whole(&layers.policies)?)?,
            rewritten: FrozenVec::new(),
        };
        overlays.add_routes(link::link(&entries)?);
        Ok(overlays.with_gates(&layers.feature_gates))
    }

    fn add_routes(&mut self, routes: Vec<Route>) {
        self.routes.extend(routes);
        let skipped: Vec<RouteId> = self.skips.iter().flat_map(|skip| skip.routes(&self.routes)).collect();
        for id in skipped {
            if let Effect::Apply(application) = &mut self.routes[id].effect {
                application.is_skipped = true;
            }
        }
        self.index = Index::new(&self.routes);
    }

    /// For the schemas. The validator runs the policies themselves.
    pub(crate) fn add_rules_of_policies(&mut self) -> Result<()> {
        let numbered = self.policies.rules().into_iter().zip(self.routes.len()..);
        let routes = numbered.map(|(rule, id)| link::link_policy(rule, id)).collect::<Result<Vec<_>>>()?;
        if !routes.is_empty() {
            self.add_routes(routes);
        }
        Ok(())
    }

    fn with_gates(mut self, gates: &FeatureGates) -> Self {
        let gated =
            self.routes.iter_mut().filter(|route| !gates.is_empty() && !route.reach.range.conditions.is_empty());
        for condition in gated.flat_map(|route| &mut Arc::make_mut(&mut route.reach).range.conditions) {
            condition.choice = gates.choice(condition.gate);
        }
        self
    }

    pub(crate) fn is_gate_on(&self, name: &str, release: Minor) -> bool {
        Gate::named(name).is_ok_and(|gate| gate.is_on(release, self.feature_gates.choice(gate)))
    }

    /// Gives a route that was made for one node the same life as the others.
    pub(crate) fn keep(&self, route: Route) -> &Route {
        self.rewritten.push_get(Box::new(route))
    }

    /// A route for each different list of exempt namespaces, by its number.
    pub(crate) fn exemptions(&self) -> Vec<(&Route, &Exemption)> {
        let exempting = self.routes.iter().filter_map(|route| Some((route, route.reach.exemption.as_deref()?)));
        exempting.map(|pair| (pair.1.number, pair)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Of those that can refuse an object.
    pub(crate) fn policy_names(&self) -> Vec<String> {
        let names = self.policies.validating.iter().map(|policy| policy.name.clone());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether `--skip-rule` leaves out this rule of a source.
    pub(crate) fn skips(&self, id: &str) -> bool {
        self.skips.iter().any(|skip| skip.matches_id(id))
    }

    /// The globs of `--skip-rule` that match no rule of an overlay or a policy.
    pub(crate) fn unmatched_skips(&self) -> impl Iterator<Item = &str> {
        let has_match = |skip: &Skip| {
            skip.routes(&self.routes).next().is_some()
                || self.policies.rules().iter().any(|rule| skip.matches_id(&rule.id))
        };
        self.skips.iter().filter(move |skip| !has_match(skip)).map(|skip| skip.written.as_str())
    }

    pub(crate) fn routes_from_type(&self, name: &str) -> Vec<RouteId> {
        self.index.candidates(short_name(name)).filter(|id| self.routes[*id].target.matches_type(name)).collect()
    }

    pub(crate) fn routes_from_kind(&self, kind: &Kind) -> Vec<RouteId> {
        self.index.candidates(&kind.name.kind).filter(|id| self.routes[*id].target.matches_kind(kind)).collect()
    }

    pub(crate) fn routes_from_embedded_resources(&self) -> Vec<RouteId> {
        self.index.candidates("").filter(|id| self.routes[*id].target.is_embedded()).collect()
    }

    pub(crate) fn format(&self, name: &str, layer: Layer) -> std::result::Result<&Format, String> {
        self.formats.get(name, layer)
    }

    /// Sorted by name.
    pub(crate) fn formats(&self) -> Vec<(&str, &Format)> {
        self.formats.sorted()
    }

    pub(crate) fn has_layer(&self, layer: Layer) -> bool {
        self.routes.iter().any(|route| route.layer == layer)
            || self.formats().iter().any(|(_, format)| format.layer == layer)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Users keep ids in `skipRules`.
    #[test]
    fn every_released_id_still_names_an_item() {
        let routes = Overlays::load(&Layers::builtin()).unwrap().routes;
        let former = routes.iter().flat_map(Route::former_ids).cloned();
        let ids: HashSet<String> = routes.iter().map(Route::id).chain(former).collect();
        let released = include_str!("../../tests/fixtures/overlays/released-ids.txt").lines();
        assert_eq!(released.filter(|id| !ids.contains(*id)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_prepared_overlays_are_the_written_ones() {
        let line = regex::Regex::new(r"line: \d+ ").unwrap();
        let [written, prepared] = [Overlays::load, Overlays::load_without_lines].map(|load| {
            let overlays = load(&Layers::builtin()).unwrap();
            let routes = overlays.routes.iter().map(|route| format!("{route:?}"));
            let formats = overlays.formats().into_iter().map(|format| format!("{format:?}"));
            routes.chain(formats).map(|text| line.replace_all(&text, "").into_owned()).collect::<Vec<_>>()
        });
        assert_eq!(written.len(), prepared.len());
        written.iter().zip(prepared).for_each(|(written, prepared)| assert_eq!(*written, prepared));
    }

    #[test]
    fn every_built_in_file_names_what_it_mirrors() {
        for (name, text) in builtin::files().unwrap() {
            assert!(text.starts_with("# Upstream: ") || name.starts_with("overlays/generated/"), "{name}");
        }
    }
}
