//! A type that is promoted to a new API version takes after its older versions, whose rules are known.

use std::collections::HashMap;

use crate::model::history::{self, FieldHistory, TypeHistory};
use crate::model::release::Minor;
use crate::model::schema::Schema;
use crate::model::{GroupVersionKind, Kind, Model, is_builtin_type};

/// For each type that no proven release has, the older versions of it that it inherits from, newest first.
#[derive(Default)]
pub(crate) struct Lineage<'a>(HashMap<&'a str, Vec<&'static str>>);

/// `io.k8s.api.apps`, `v1` and `Deployment`.
fn parts(type_name: &str) -> Option<(&str, &str, &str)> {
    let (package, name) = type_name.rsplit_once('.')?;
    let (group, version) = package.rsplit_once('.')?;
    Some((group, version, name))
}

fn first_release(history: &TypeHistory) -> Option<Minor> {
    history.values().map(|field| field.first).min()
}

fn is_proven(type_name: &str) -> bool {
    history::types().get(type_name).and_then(first_release).is_some_and(history::is_proven)
}

impl<'a> Lineage<'a> {
    pub(crate) fn new(model: &'a Model, release: Minor) -> Self {
        if release <= history::newest_release() {
            return Self::default();
        }
        let unproven = model.types.iter().filter(|(name, _)| is_builtin_type(name) && !is_proven(name));
        let mut lineage = Self(unproven.map(|(name, found)| (name.as_str(), ancestors(name, &found.schema))).collect());
        // A rule may read deep into its value, so a type is the same only if those beneath it are.
        while let Some((name, ancestor)) = lineage.find_changed_beneath(model) {
            lineage.0.entry(name).or_default().retain(|other| *other != ancestor);
        }
        lineage
    }

    fn find_changed_beneath(&self, model: &Model) -> Option<(&'a str, &'static str)> {
        let mut pairs = self.0.iter().flat_map(|(name, ancestors)| ancestors.iter().map(|old| (*name, *old)));
        pairs.find(|(name, ancestor)| {
            let fields = model.types[*name].schema.properties.iter();
            let mut is_changed = false;
            for (_, schema) in fields.filter(|(field, _)| history::field_history(ancestor, field).is_some()) {
                schema.each_reference(&mut |beneath| {
                    let has_fields = model.types.get(beneath).is_some_and(|found| !found.schema.properties.is_empty());
                    is_changed |= has_fields && self.0.get(beneath).is_some_and(Vec::is_empty);
                });
            }
            is_changed
        })
    }

    pub(crate) fn ancestors(&self, type_name: &str) -> &[&'static str] {
        self.0.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The kind as it was in each of its older versions.
    pub(crate) fn older_kinds(&self, kind: &Kind) -> Vec<Kind> {
        let older = |ancestor: &&str| {
            let name = GroupVersionKind { version: parts(ancestor)?.1.to_owned(), ..kind.name.clone() };
            Some(Kind { name, type_name: (*ancestor).to_owned(), ..kind.clone() })
        };
        self.ancestors(&kind.type_name).iter().filter_map(older).collect()
    }

    pub(crate) fn field_history(&self, type_name: &str, field: &str) -> Option<FieldHistory> {
        let mut names = std::iter::once(type_name).chain(self.ancestors(type_name).iter().copied());
        names.find_map(|name| history::field_history(name, field))
    }
}

/// The newest of the type's older versions, and the newest proven one, among those whose every field it still has.
fn ancestors(type_name: &str, schema: &Schema) -> Vec<&'static str> {
    let born = history::types().get(type_name).and_then(first_release);
    let without_version = |name| parts(name).map(|(group, _, name)| (group, name));
    let mut candidates: Vec<(Minor, &'static str)> = Vec::new();
    for (name, fields) in
        history::types().iter().filter(|(name, _)| without_version(name) == without_version(type_name))
    {
        let last = fields.values().map(|field| field.last).max();
        let mut last_fields = fields.iter().filter(|(_, field)| Some(field.last) == last);
        let is_kept = last_fields.all(|(field, _)| schema.properties.contains_key(*field));
        let first = first_release(fields).filter(|first| is_kept && born.is_none_or(|born| *first < born));
        candidates.extend(first.map(|first| (first, *name)));
    }
    candidates.sort_unstable();
    let mut names = candidates.iter().map(|(_, name)| *name);
    let mut chosen: Vec<_> = names.clone().next_back().into_iter().chain(names.rfind(|name| is_proven(name))).collect();
    chosen.dedup();
    chosen
}
