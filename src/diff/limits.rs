//! Compares the limits on one value: bounds, patterns, formats, uniqueness and a CRD's logic.

use std::cmp::Ordering;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::change::{Aspect, Effect, Finding};
use super::unset::Versions;
use crate::account::outline::{Author, Node, Rule};
use crate::lower::restrictions::Stated;
use crate::model::types::Types;

/// With the rule that states it, unless the source does.
type Limit<'o> = (Stated, Option<&'o Rule>);

pub(super) fn compare(versions: Versions, old_rules: &[&Rule], new_rules: &[&Rule]) -> Vec<Finding> {
    let mut families: IndexMap<String, [Vec<Limit>; 2]> = IndexMap::new();
    for (side, (node, rules)) in [(versions.old.1, old_rules), (versions.new.1, new_rules)].into_iter().enumerate() {
        for limit in limits_of(node, rules) {
            families.entry(family(&limit.0.keyword)).or_default()[side].push(limit);
        }
    }
    families.values().flat_map(|[old, new]| compare_family(versions, old, new)).collect()
}

fn limits_of<'o>(node: &Node, rules: &[&'o Rule]) -> Vec<Limit<'o>> {
    let mut limits: Vec<Limit> = node.limits.iter().map(|limit| (limit.clone(), None)).collect();
    for rule in rules {
        limits.extend(rule.limits.iter().map(|limit| (limit.clone(), Some(*rule))));
        let is_syntax = rule.author == Author::Form && rule.id != "int-or-string";
        limits.extend(is_syntax.then(|| (Stated::new("namedFormat", &*rule.id), None)));
    }
    limits.retain(|(limit, _)| !(limit.keyword.starts_with("min") && limit.keyword != "minimum" && limit.value == 0));
    limits
}

/// The keywords of a family stand in for each other.
fn family(keyword: &str) -> String {
    keyword.replace("exclusiveM", "m")
}

fn compare_family(versions: Versions, old: &[Limit], new: &[Limit]) -> Vec<Finding> {
    let (old_node, new_node) = (versions.old.1, versions.new.1);
    // The limits that no limit of the other side makes hold.
    let mut tighter: Vec<&Limit> = new
        .iter()
        .filter(|(limit, _)| {
            let reduced = Stated::new(&limit.keyword, without_new_branches(versions, &limit.keyword, &limit.value));
            !old.iter().any(|(known, _)| known == limit || implies(known, &reduced, old_node.types))
        })
        .collect();
    let mut looser: Vec<&Limit> =
        old.iter().filter(|(limit, _)| !new.iter().any(|(known, _)| implies(known, limit, new_node.types))).collect();
    tighter.dedup_by_key(|(limit, _)| limit);
    looser.dedup_by_key(|(limit, _)| limit);
    let changed = |these: &[Limit], others: &[Limit]| {
        these.iter().position(|(limit, _)| others.iter().all(|(other, _)| other != limit))
    };
    let (before, after) = (changed(old, new).map(|at| &old[at]), changed(new, old).map(|at| &new[at]));
    match (&looser[..], &tighter[..]) {
        ([old], [new]) => vec![told(Effect::Changed, Some(old), Some(new))],
        ([], [new]) => vec![told(Effect::Tightened, before, Some(new))],
        ([old], []) => vec![told(Effect::Loosened, Some(old), after)],
        _ => {
            let tightened = tighter.iter().map(|new| told(Effect::Tightened, None, Some(new)));
            tightened.chain(looser.iter().map(|old| told(Effect::Loosened, Some(old), None))).collect()
        }
    }
}

fn told(effect: Effect, old: Option<&Limit>, new: Option<&Limit>) -> Finding {
    let is_nullable = old.or(new).is_some_and(|(limit, _)| limit.keyword == "nullable");
    // Alone of the keywords, this one lets more pass.
    let (effect, message) = match (old.map(in_words), new.map(in_words)) {
        (_, None) if is_nullable => (Effect::Tightened, "may no longer be null".to_owned()),
        _ if is_nullable => (Effect::Loosened, "may now be null".to_owned()),
        (Some(old), Some(new)) => (effect, format!("must now be {new}, and had to be {old}")),
        (Some(old), None) => (effect, format!("no longer has to be {old}")),
        (None, new) => (effect, format!("must now be {}", new.unwrap_or_default())),
    };
    let as_json = |limit: Option<&Limit>| limit.map(|(limit, _)| json!({&limit.keyword: limit.value}));
    let rule = new.or(old).and_then(|(_, rule)| *rule);
    Finding {
        rule: rule.map(|rule| rule.id.clone()),
        gates: rule.map(|rule| rule.gates.clone()).unwrap_or_default(),
        ..Finding::new(Aspect::Limit, effect, message).between(as_json(old), as_json(new))
    }
}

/// A rule with no other limit says it better than a format's name or a pattern does.
fn in_words((limit, rule): &Limit) -> String {
    let own = rule.filter(|rule| rule.limits.len() == 1).and_then(|rule| rule.text.strip_prefix(" must be "));
    own.map_or_else(|| limit.in_words(), |words| words.trim_start_matches("set; ").to_owned())
}

/// Whether every value of these types that meets `known` is sure to meet `wanted`, which is of the same family.
fn implies(known: &Stated, wanted: &Stated, types: Types) -> bool {
    let keyword = known.keyword.trim_start_matches("keys.");
    let has_all = |these: &[Value], others: &[Value]| others.iter().all(|one| these.contains(one));
    match (keyword, &known.value, &wanted.value) {
        _ if known == wanted => true,
        ("multipleOf", known, wanted) => known.as_f64().zip(wanted.as_f64()).is_some_and(|(a, b)| a % b == 0.0),
        (_, Value::Number(_), Value::Number(_)) => {
            strictness(known, types).partial_cmp(&strictness(wanted, types)).is_some_and(Ordering::is_ge)
        }
        // With no keys, only whole items must differ.
        ("unique", Value::Array(known), Value::Array(wanted)) => {
            wanted.is_empty() || !known.is_empty() && has_all(wanted, known)
        }
        ("anyOf", Value::Array(known), Value::Array(wanted)) => has_all(wanted, known),
        ("allOf", Value::Array(known), Value::Array(wanted)) => has_all(known, wanted),
        ("oneOf", Value::Array(known), Value::Array(wanted)) => has_all(known, wanted) && known.len() == wanted.len(),
        _ => false,
    }
}

/// Of a bound: the higher, the fewer values pass.
fn strictness(limit: &Stated, types: Types) -> (f64, bool) {
    let is_upper = limit.keyword.to_lowercase().contains("max");
    let bound = limit.value.as_f64().unwrap_or_default() * if is_upper { -1.0 } else { 1.0 };
    match (limit.keyword.contains("exclusive"), types == Types::INTEGER) {
        (true, true) => (bound.floor() + 1.0, false),
        (is_exclusive, _) => (bound, is_exclusive),
    }
}

/// A keyword's value, less the alternatives that need a new field: no manifest that was valid before takes those.
fn without_new_branches(versions: Versions, keyword: &str, value: &Value) -> Value {
    let is_possible = |branch: &&Value| {
        let mut needed = branch["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        keyword == "allOf" || !needed.any(|name| versions.is_surely_unset(name))
    };
    let reduce = |schema: &Value| {
        let keywords = schema.as_object().into_iter().flatten();
        Value::Object(keywords.map(|(key, inner)| (key.clone(), without_new_branches(versions, key, inner))).collect())
    };
    match (keyword, value) {
        ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
            branches.iter().filter(is_possible).map(reduce).collect()
        }
        ("not", schema) => reduce(schema),
        _ => value.clone(),
    }
}
