//! Compares the API versions and the kinds of two outlines, and then walks the kinds that both have.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::change::{Aspect, Change, Diff, Difference, Effect};
use super::confirm::confirm;
use super::object::deprecation;
use super::side::Side;
use super::versions::Outlines;
use super::{places, walk};
use crate::inventory::{Inventory, Root};
use crate::overlay::Overlays;
use crate::pipeline::on_large_stacks;

/// By API version and kind.
type Roots<'o> = BTreeMap<(&'o str, &'o str), &'o Root>;

/// Examples are judged with these overlays.
pub(crate) fn compare(old: &Side, new: &Side, overlays: &Overlays) -> Diff {
    let mut changes = on_large_stacks(|| {
        let changes = confirm(suggested(&old.outline, &new.outline), old, new, overlays);
        places::add_newly_validated(changes, &new.outline)
    });
    changes.sort_by_key(|change| (change.section(), change.difference.aspect));
    Diff { changes }
}

/// The differences between two outlines.
fn suggested(old: &Inventory, new: &Inventory) -> Vec<Change> {
    let (old_roots, new_roots, outlines) = (roots(old), roots(new), Outlines { old, new });
    let mut changes = api_versions(&old_roots, &new_roots, Effect::Removed, "is gone");
    changes.extend(api_versions(&new_roots, &old_roots, Effect::Added, "is new"));
    changes.extend(removed_kinds(&old_roots, &new_roots, new));
    let mut in_both = Vec::new();
    for (name, &root) in &new_roots {
        let Some(&before) = old_roots.get(name) else {
            let message = if root.off_by_default.is_some() { "is new, and off by default" } else { "is new" };
            changes.push(Change::of_kinds(Difference::new(Aspect::Kind, Effect::Added, message), &[root]));
            continue;
        };
        let deprecation = deprecation(outlines, Aspect::Kind, &before.slot, &root.slot, root.is_custom);
        let differences = [scope(before, root), serving(before, root), deprecation].into_iter().flatten();
        changes.extend(differences.map(|difference| Change::of_kinds(difference, &[root])));
        in_both.push((before, root));
    }
    changes.extend(walk::changes(outlines, &in_both));
    changes
}

fn roots(outline: &Inventory) -> Roots<'_> {
    // Some specs give this answer of the server only one API version, which makes it look like an object.
    let is_manifest = |root: &&Root| (&*root.api_version, &*root.kind) != ("v1", "Status");
    outline.kinds.iter().filter(is_manifest).map(|root| ((&*root.api_version, &*root.kind), root)).collect()
}

/// Those that only `these` have, each with its kinds as its places.
fn api_versions(these: &Roots, others: &Roots, effect: Effect, verb: &str) -> Vec<Change> {
    let known: HashSet<&str> = others.keys().map(|(api_version, _)| *api_version).collect();
    let lone: Vec<&Root> = these.values().copied().filter(|root| !known.contains(&*root.api_version)).collect();
    let difference = Difference::new(Aspect::ApiVersion, effect, format!("{verb} as an API version"));
    lone.chunk_by(|a, b| a.api_version == b.api_version)
        .map(|roots| Change::of_kinds(difference.clone(), roots))
        .collect()
}

/// Each says where the kind is still served: in its own group or, if it is built in, in any. A version that is on by
/// default is preferred.
fn removed_kinds(old_roots: &Roots, new_roots: &Roots, new: &Inventory) -> Vec<Change> {
    fn group(root: &Root) -> &str {
        root.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }
    let mut served: HashMap<(&str, Option<&str>), Vec<&Root>> = HashMap::new();
    for root in &new.kinds {
        for group in [Some(group(root)), None] {
            served.entry((&root.kind, group)).or_default().push(root);
        }
    }
    let change = |gone: &Root| {
        let in_any_group = || served.get(&(&*gone.kind, None)).filter(|_| !gone.is_custom);
        let mut best = served.get(&(&*gone.kind, Some(group(gone)))).or_else(in_any_group).cloned().unwrap_or_default();
        if best.iter().any(|root| root.off_by_default.is_none()) {
            best.retain(|root| root.off_by_default.is_none());
        }
        let versions = best.iter().map(|root| root.api_version.as_str()).collect::<Vec<_>>().join(" and ");
        let message = if best.is_empty() { "is gone".into() } else { format!("is gone; it is served as {versions}") };
        Change::of_kinds(Difference::new(Aspect::Kind, Effect::Removed, message), &[gone])
    };
    old_roots.iter().filter(|(name, _)| !new_roots.contains_key(*name)).map(|(_, gone)| change(gone)).collect()
}

fn scope(old: &Root, new: &Root) -> Option<Difference> {
    let name = |is_namespaced| if is_namespaced { "namespaced" } else { "cluster-wide" };
    let (was, now) = (name(old.is_namespaced?), name(new.is_namespaced?));
    (was != now).then(|| Difference::new(Aspect::Scope, Effect::Changed, format!("is now {now}")).between(was, now))
}

fn serving(old: &Root, new: &Root) -> Option<Difference> {
    match (&old.off_by_default, &new.off_by_default) {
        (None, Some(advice)) => Some(Difference::new(Aspect::Serving, Effect::Tightened, format!("is now {advice}"))),
        (Some(_), None) => Some(Difference::new(Aspect::Serving, Effect::Loosened, "is now served by default")),
        _ => None,
    }
}
