//! The overlays of every layer, ready to be applied.

use std::sync::Arc;

use rayon::prelude::*;

use super::index::Index;
use super::item::{Effect, Format, Route, RouteId};
use super::layer::Layer;
use super::names::Names;
use super::skips::Skip;
use super::{builtin, link, parse, patterns};
use crate::error::Result;
use crate::model::gates::FeatureGates;
use crate::model::{Kind, short_name};
use crate::source::Document;

pub(crate) struct OverlayFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub layer: Layer,
}

pub(crate) struct Overlays {
    pub routes: Vec<Route>,
    formats: Names<Format>,
    patterns: Names<String>,
    index: Index,
    /// Whether the built-in entries apply. Their sets and formats are there for users either way.
    pub has_builtin: bool,
    skips: Vec<Skip>,
}

impl Overlays {
    pub(crate) fn load(has_builtin: bool, users: &[Document], skip_rules: &[String]) -> Result<Self> {
        let builtin = if has_builtin || !users.is_empty() { builtin::files()? } else { Vec::new() };
        let builtin = builtin.iter().map(|(name, text)| OverlayFile { name, text, layer: Layer::BuiltIn });
        let users = users.iter().map(|file| OverlayFile { name: &file.name, text: &file.text, layer: Layer::User });
        Self::from_files(&builtin.chain(users).collect::<Vec<_>>(), has_builtin, skip_rules)
    }

    /// The same, quickly, for a caller that never shows the line of a built-in item.
    pub(crate) fn load_without_lines(has_builtin: bool, users: &[Document], skip_rules: &[String]) -> Result<Self> {
        let Some(prepared) = builtin::prepared().filter(|_| has_builtin) else {
            return Self::load(has_builtin, users, skip_rules);
        };
        let builtin = prepared.par_iter().map(|(name, json)| parse::parse_prepared(name, json));
        let users = users.par_iter().map(|file| parse::parse_file(&file.name, &file.text, Layer::User));
        Self::from_parsed(builtin.chain(users).collect(), has_builtin, skip_rules)
    }

    pub(crate) fn from_files(files: &[OverlayFile], has_builtin: bool, skip_rules: &[String]) -> Result<Self> {
        let parse = |file: &OverlayFile| parse::parse_file(file.name, file.text, file.layer);
        Self::from_parsed(files.par_iter().with_max_len(1).map(parse).collect(), has_builtin, skip_rules)
    }

    fn from_parsed(parsed: Vec<Result<Vec<parse::Entry>>>, has_builtin: bool, skip_rules: &[String]) -> Result<Self> {
        let mut entries: Vec<parse::Entry> =
            parsed.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        entries.retain(|entry| has_builtin || !entry.layer.is_builtin() || entry.targets.is_empty());
        let (mut formats, mut patterns) = (Names::new("format"), Names::new("pattern"));
        for entry in &mut entries {
            for (name, re2, location) in &entry.patterns {
                let expanded = patterns::expand(re2, &patterns, entry.layer).map_err(|cause| location.error(cause))?;
                patterns.define(name, entry.layer, expanded, location)?;
            }
            for (name, format) in entry.formats.drain(..) {
                let location = format.location.clone();
                formats.define(&name, entry.layer, format, &location)?;
            }
        }
        let mut routes = link::link(&entries)?;
        let skips: Vec<Skip> = skip_rules.iter().map(|glob| Skip::new(glob)).collect();
        let skipped: Vec<RouteId> = skips.iter().flat_map(|skip| skip.routes(&routes)).collect();
        for id in skipped {
            if let Effect::Apply(application) = &mut routes[id].effect {
                application.is_skipped = true;
            }
        }
        Ok(Self { index: Index::new(&routes), routes, formats, patterns, has_builtin, skips })
    }

    /// Without this, each release has its default gates.
    pub(crate) fn with_gates(mut self, gates: &FeatureGates) -> Self {
        let gated =
            self.routes.iter_mut().filter(|route| !gates.is_empty() && !route.reach.range.conditions.is_empty());
        for condition in gated.flat_map(|route| &mut Arc::make_mut(&mut route.reach).range.conditions) {
            condition.choice = gates.choice(condition.gate);
        }
        self
    }

    /// Whether `--skip-rule` leaves out this rule of a source.
    pub(crate) fn skips(&self, id: &str) -> bool {
        self.skips.iter().any(|skip| skip.matches_id(id))
    }

    pub(crate) fn has_item_for_skip(&self, glob: &str) -> bool {
        Skip::new(glob).routes(&self.routes).next().is_some()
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

    /// A pattern with the named ones in it written out.
    pub(crate) fn pattern(&self, re2: &str, layer: Layer) -> std::result::Result<String, String> {
        patterns::expand(re2, &self.patterns, layer)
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
        let routes = Overlays::load(true, &[], &[]).unwrap().routes;
        let former = routes.iter().flat_map(Route::former_ids).cloned();
        let ids: HashSet<String> = routes.iter().map(Route::id).chain(former).collect();
        let released = include_str!("../../tests/fixtures/overlays/released-ids.txt").lines();
        assert_eq!(released.filter(|id| !ids.contains(*id)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_prepared_overlays_are_the_written_ones() {
        let line = regex_lite::Regex::new(r"line: \d+ ").unwrap();
        let [written, prepared] = [Overlays::load, Overlays::load_without_lines].map(|load| {
            let overlays = load(true, &[], &[]).unwrap();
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
