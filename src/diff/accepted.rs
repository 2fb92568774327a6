//! Examples of the changes that refuse no value: to what is served, to a scope, and to what the server stores.

use serde_json::Value;

use super::change::{Aspect, Difference, Effect, Place};
use super::example::{Example, Verdict};
use super::side::Judge;
use crate::example::Edit;
use crate::field_path::{Step, follow};

/// Any valid manifest of a kind that only the old side has.
pub(super) fn of_removed_kind(old: &Judge) -> Option<Example> {
    let is_valid = |manifest: &Value| old.generator.errors(manifest).is_empty();
    let manifest = old.generator.shrink(old.generator.reaching(&[])?, is_valid);
    Some(Example::new(manifest, Verdict::Accepted, Verdict::Unserved { off_by_default: false }))
}

/// A manifest that both sides take, and do different things with.
pub(super) fn example(old: &Judge, new: &Judge, difference: &Difference, place: &Place) -> Option<Example> {
    let path = old.generator.path(&place.path)?;
    let has_value = |manifest: &Value| follow(manifest, &path).is_some_and(|value| !value.is_null());
    let with_value = || accepted_by_both(old, new, &path, &[], &has_value);
    let with = |edit: Edit, value: Option<&Value>| {
        let (_, parent) = path.split_last()?;
        accepted_by_both(old, new, parent, &[edit], &|manifest| {
            follow(manifest, parent).is_some() && follow(manifest, &path) == value
        })
    };
    let nodes = || old.generator.node_at(&path).zip(new.generator.node_at(&path));
    let (manifest, [before, after]) = match (difference.aspect, difference.effect) {
        (_, Effect::Undeprecated) => (with_value()?, [Verdict::Deprecated, Verdict::Accepted]),
        (Aspect::Serving, effect) => {
            let mut verdicts = [Verdict::Accepted, Verdict::Unserved { off_by_default: true }];
            verdicts.rotate_left((effect == Effect::Loosened).into());
            (with_value()?, verdicts)
        }
        (Aspect::Scope, _) => {
            let verdict =
                |scope: &Value| if scope == "namespaced" { Verdict::Namespaced } else { Verdict::ClusterWide };
            (with_value()?, [&difference.old, &difference.new].map(verdict))
        }
        (Aspect::Default, _) if matches!(path.last(), Some(Step::Field(_))) && old.is_known() && new.is_known() => {
            let (before, after) = nodes().filter(|(before, after)| before.default != after.default)?;
            (with(Edit::Remove(path.clone()), None)?, [before, after].map(|node| Verdict::storing(&path, node.default)))
        }
        (Aspect::Treatment, _) => {
            let (before, after) = nodes().filter(|(before, after)| before.is_dropped != after.is_dropped)?;
            let manifest = with_value()?;
            let value = follow(&manifest, &path).cloned();
            (manifest, [before, after].map(|node| Verdict::storing(&path, value.as_ref().filter(|_| !node.is_dropped))))
        }
        (Aspect::Limit, _) => {
            let (before, after) = nodes().filter(|(before, after)| before.is_nullable() != after.is_nullable())?;
            let stored = [before, after].map(|node| if node.is_nullable() { Some(&Value::Null) } else { node.default });
            (
                with(Edit::Put(path.clone(), Value::Null), Some(&Value::Null))?,
                stored.map(|value| Verdict::storing(&path, value)),
            )
        }
        _ => return None,
    };
    Some(Example::new(manifest, before, after))
}

fn accepted_by_both(
    old: &Judge,
    new: &Judge,
    path: &[Step],
    edits: &[Edit],
    persists: &dyn Fn(&Value) -> bool,
) -> Option<Value> {
    let of = |(first, second): (&Judge, &Judge)| {
        let manifest = first.generator.edited(&first.generator.reaching(path)?, edits);
        let manifest = first.generator.repair(manifest, &|_| false, persists)?;
        second.generator.repair(manifest, &|_| false, &|repaired| persists(repaired) && first.surely_accepts(repaired))
    };
    let is_accepted = |manifest: &Value| old.surely_accepts(manifest) && new.surely_accepts(manifest);
    let found = [(new, old), (old, new)].into_iter().filter_map(of).find(is_accepted)?;
    Some(old.generator.shrink(found, |smaller| persists(smaller) && is_accepted(smaller)))
}
