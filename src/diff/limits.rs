//! Compares the limits on one value: bounds, patterns, formats, uniqueness, and `oneOf` and its kin.

use std::collections::HashSet;
use std::hash::Hash;
use std::mem::discriminant;

use indexmap::IndexMap;
use serde_json::{Number, Value};

use super::MOST_CANDIDATES;
use super::change::{Aspect, Difference, Effect};
use super::versions::Versions;
use crate::inventory::{Author, Lead, Restriction, Rule};
use crate::model::constraint::{Branch, Constraint, Junctor, Limit};
use crate::model::types::Types;

/// Each with the overlay's rule that states it, unless the source does.
type Limits<'o> = IndexMap<Restriction, Option<&'o Rule>>;
type Stated<'l> = (&'l Restriction, &'l Option<&'l Rule>);

pub(super) fn compare(versions: Versions, old_rules: &[&Rule], new_rules: &[&Rule]) -> Vec<Difference> {
    // The limits of a family, such as `minimum` and `exclusiveMinimum`, can stand in for each other.
    let mut families: IndexMap<_, [Limits; 2]> = IndexMap::new();
    for (side, (node, rules)) in [(versions.old, old_rules), (versions.new, new_rules)].into_iter().enumerate() {
        let of_source = node.limits.iter().map(|limit| (limit.clone(), None));
        for (limit, rule) in of_source.chain(rules.iter().flat_map(|rule| limits_of(rule))) {
            let family = match limit.constraint() {
                Some(Constraint::Limit(own, bound)) if own.is_size() && own.is_lower() && *bound == 0.into() => {
                    continue;
                }
                constraint => (discriminant(&limit), constraint.map(|own| own.id().to_owned())),
            };
            families.entry(family).or_default()[side].entry(limit).or_insert(rule);
        }
    }
    let was_forbidden = families.values().any(|[old, _]| old.contains_key(&Restriction::Value(Constraint::Forbidden)));
    let differences = families.values().flat_map(|[old, new]| compare_family(versions, old, new));
    differences.filter(|difference| !was_forbidden || difference.effect != Effect::Tightened).collect()
}

/// A decoder's syntax counts as a format, but for int-or-string, which is compared as a type.
fn limits_of(rule: &Rule) -> impl Iterator<Item = (Restriction, Option<&Rule>)> {
    let is_format = rule.author == Author::Decoder && rule.id != "int-or-string";
    let format = is_format.then(|| (Restriction::Value(Constraint::NamedFormat(rule.id.clone())), None));
    rule.limits.iter().map(move |limit| (limit.clone(), Some(rule))).chain(format)
}

fn compare_family(versions: Versions, old: &Limits, new: &Limits) -> Vec<Difference> {
    let removed: Vec<Stated> = old.iter().filter(|(limit, _)| !new.contains_key(*limit)).collect();
    let added: Vec<Stated> = new.iter().filter(|(limit, _)| !old.contains_key(*limit)).collect();
    let is_implied = |known: &Limits, wanted: Option<&Constraint>, types: Types| {
        let mut candidates = known.keys().take(MOST_CANDIDATES).filter_map(Restriction::constraint);
        wanted.is_some_and(|wanted| candidates.any(|known| implies(known, wanted, types)))
    };
    let is_tighter = |(limit, _): &Stated| {
        let on_old_manifests = limit.constraint().map(|own| without_new_branches(versions, own));
        !is_implied(old, on_old_manifests.as_ref(), versions.old.types)
    };
    let is_looser = |(limit, _): &Stated| !is_implied(new, limit.constraint(), versions.new.types);
    let tighter: Vec<Stated> = added.iter().copied().filter(is_tighter).collect();
    let looser: Vec<Stated> = removed.iter().copied().filter(is_looser).collect();
    match (&looser[..], &tighter[..]) {
        ([old], [new]) => vec![difference(Effect::Changed, Some(old), Some(new))],
        ([], [new]) => vec![difference(Effect::Tightened, removed.first(), Some(new))],
        ([old], []) => vec![difference(Effect::Loosened, Some(old), added.first())],
        _ => {
            let tightened = tighter.iter().map(|new| difference(Effect::Tightened, None, Some(new)));
            tightened.chain(looser.iter().map(|old| difference(Effect::Loosened, Some(old), None))).collect()
        }
    }
}

fn difference(effect: Effect, old: Option<&Stated>, new: Option<&Stated>) -> Difference {
    let is_nullable = matches!(old.or(new), Some((Restriction::Nullable, _)));
    let (effect, message) = match (old.map(in_words), new.map(in_words)) {
        (_, None) if is_nullable => (Effect::Tightened, "may no longer be null".to_owned()),
        _ if is_nullable => (Effect::Loosened, "may now be null".to_owned()),
        (Some(old), Some(new)) => (effect, format!("must now be {new}, and had to be {old}")),
        (Some(old), None) => (effect, format!("no longer has to be {old}")),
        (None, new) => (effect, format!("must now be {}", new.unwrap_or_default())),
    };
    let as_json = |(limit, _): &Stated| Value::from_iter([limit.to_keyword()]);
    let rule = new.or(old).and_then(|(_, rule)| **rule);
    Difference {
        rule: rule.map(|rule| rule.id.clone()),
        gates: rule.map(|rule| rule.gates.clone()).unwrap_or_default(),
        ..Difference::new(Aspect::Limit, effect, message).between(old.map(as_json), new.map(as_json))
    }
}

/// The message of a rule with no other limit says it better than a format's name or a pattern does.
fn in_words((limit, rule): &Stated) -> String {
    match rule {
        Some(rule) if rule.limits.len() == 1 && rule.message.lead != Lead::Colon => rule.message.words.clone(),
        _ => limit.to_string(),
    }
}

/// Whether every value of these types that meets `known` is sure to meet `wanted`, which is of the same family.
fn implies(known: &Constraint, wanted: &Constraint, types: Types) -> bool {
    match (known, wanted) {
        _ if known == wanted => true,
        (Constraint::Limit(Limit::MultipleOf, known), Constraint::Limit(_, wanted)) => {
            known.as_f64().zip(wanted.as_f64()).is_some_and(|(known, wanted)| known % wanted == 0.0)
        }
        (Constraint::Limit(limit, bound), Constraint::Limit(wanted_limit, wanted_bound)) => {
            strictness(*limit, bound, types) >= strictness(*wanted_limit, wanted_bound, types)
        }
        // With no keys, only whole items must differ.
        (Constraint::Unique(known), Constraint::Unique(wanted)) => {
            wanted.is_empty() || !known.is_empty() && is_subset(known, wanted)
        }
        (Constraint::Junctor(junctor, known), Constraint::Junctor(_, wanted)) => match junctor {
            Junctor::AnyOf => is_subset(known, wanted),
            Junctor::AllOf => is_subset(wanted, known),
            Junctor::OneOf => is_subset(wanted, known) && is_subset(known, wanted) && known.len() == wanted.len(),
            Junctor::Not => false,
        },
        _ => false,
    }
}

pub(super) fn is_subset<T: Hash + Eq>(part: &[T], whole: &[T]) -> bool {
    HashSet::<&T>::from_iter(part).is_subset(&whole.iter().collect())
}

/// The higher it is, the fewer values pass the bound.
fn strictness(limit: Limit, bound: &Number, types: Types) -> (f64, bool) {
    let bound = bound.as_f64().unwrap_or_default() * if limit.is_lower() { 1.0 } else { -1.0 };
    let is_exclusive = limit != limit.inclusive();
    if is_exclusive && types == Types::INTEGER { (bound.floor() + 1.0, false) } else { (bound, is_exclusive) }
}

/// Leaves out the alternatives that require a new field, since no manifest that was valid before takes those.
fn without_new_branches(versions: Versions, constraint: &Constraint) -> Constraint {
    let Constraint::Junctor(junctor, branches) = constraint else { return constraint.clone() };
    let requires_new_field = |own: &Constraint| match own {
        Constraint::Required(names) => names.iter().any(|name| versions.is_surely_unset(name)),
        _ => false,
    };
    let is_choice = matches!(junctor, Junctor::AnyOf | Junctor::OneOf);
    let possible = branches.iter().filter(|branch| !is_choice || !branch.iter().any(requires_new_field));
    let simplify = |branch: &Branch| branch.iter().map(|own| without_new_branches(versions, own)).collect();
    Constraint::Junctor(*junctor, possible.map(simplify).collect())
}
