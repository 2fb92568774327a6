//! The API versions and the kinds of two outlines.

use std::collections::{BTreeMap, HashSet};

use super::change::{Aspect, Change, Diff, Effect, Finding, Place};
use super::values::Sides;
use super::walk::Walk;
use crate::account::outline::{Outline, Root};
use crate::pipeline::on_large_stacks;

type Roots<'o> = BTreeMap<(&'o str, &'o str), &'o Root>;

pub(crate) fn compare(old: &Outline, new: &Outline) -> Diff {
    on_large_stacks(|| {
        let (old_roots, new_roots, sides) = (roots(old), roots(new), Sides { old, new });
        let mut changes = api_versions(&old_roots, &new_roots, Effect::Removed, "is gone");
        changes.extend(api_versions(&new_roots, &old_roots, Effect::Added, "is new"));
        let mut add = |root: &Root, finding: Finding| {
            changes.push(Change::new(finding, None, String::new(), vec![Place::in_kind(root, String::new())]));
        };
        for (_, gone) in old_roots.iter().filter(|(name, _)| !new_roots.contains_key(*name)) {
            add(gone, Finding::new(Aspect::Kind, Effect::Removed, format!("is gone{}", successors(gone, new))));
        }
        let mut walk = Walk::new(sides);
        for (name, root) in &new_roots {
            let Some(before) = old_roots.get(name) else {
                let advice = root.off_by_default.as_ref().map_or("", |_| ", and off by default");
                add(root, Finding::new(Aspect::Kind, Effect::Added, format!("is new{advice}")));
                continue;
            };
            let deprecation = sides.deprecation(Aspect::Kind, &before.slot, &root.slot);
            [scope(before, root), serving(before, root), deprecation]
                .into_iter()
                .flatten()
                .for_each(|one| add(root, one));
            walk.add_kind(before, root);
        }
        changes.extend(walk.into_changes());
        changes.sort_by_key(|change| (change.section(), change.finding.aspect));
        Diff { changes }
    })
}

fn roots(outline: &Outline) -> Roots<'_> {
    outline.kinds.iter().map(|root| ((&*root.api_version, &*root.kind), root)).collect()
}

/// Those that only `these` have, each with its kinds as its places.
fn api_versions(these: &Roots, others: &Roots, effect: Effect, verb: &str) -> Vec<Change> {
    let known: HashSet<&str> = others.keys().map(|(api_version, _)| *api_version).collect();
    let lone: Vec<&Root> = these.values().copied().filter(|root| !known.contains(&*root.api_version)).collect();
    let change = |roots: &[&Root]| {
        let finding = Finding::new(Aspect::ApiVersion, effect, format!("{verb} as an API version"));
        let places = roots.iter().map(|root| Place::in_kind(root, String::new())).collect();
        Change::new(finding, None, String::new(), places)
    };
    lone.chunk_by(|a, b| a.api_version == b.api_version).map(change).collect()
}

/// Where a kind that is gone is still served: in its own group, or else in another, and best without a switch.
fn successors(gone: &Root, new: &Outline) -> String {
    let group = |root: &Root| root.api_version.rsplit_once('/').map(|(group, _)| group.to_owned());
    let distance = |root: &Root| (group(root) != group(gone), root.off_by_default.is_some());
    let is_related = |root: &&Root| root.kind == gone.kind && (!gone.is_custom || group(root) == group(gone));
    let nearest = new.kinds.iter().filter(is_related).map(distance).min();
    let best = new.kinds.iter().filter(is_related).filter(|root| Some(distance(root)) == nearest);
    let versions: Vec<&str> = best.map(|root| root.api_version.as_str()).collect();
    if versions.is_empty() { String::new() } else { format!("; it is served as {}", versions.join(" and ")) }
}

fn scope(old: &Root, new: &Root) -> Option<Finding> {
    let name = |is_namespaced| if is_namespaced { "namespaced" } else { "cluster-wide" };
    let (was, now) = (name(old.is_namespaced?), name(new.is_namespaced?));
    (was != now).then(|| Finding::new(Aspect::Scope, Effect::Changed, format!("is now {now}")).between(was, now))
}

fn serving(old: &Root, new: &Root) -> Option<Finding> {
    match (&old.off_by_default, &new.off_by_default) {
        (None, Some(advice)) => Some(Finding::new(Aspect::Serving, Effect::Tightened, format!("is now {advice}"))),
        (Some(_), None) => Some(Finding::new(Aspect::Serving, Effect::Loosened, "is now served by default")),
        _ => None,
    }
}
