//! The overlays' rules that no schema holds: those for updates, and those that only warn. People are told of them.

use super::{Enforced, Lead, Message, Phase, Rule};
use crate::graph::node::{Graph, Node};
use crate::overlay::file::message::RuleMessage;
use crate::overlay::file::syntax::UpdateCondition;
use crate::overlay::item::{self, Route};

/// Past this many, the fields that may change are not named one by one.
const MOST_EXCEPTIONS: usize = 12;

pub(super) fn rules_of(graph: &Graph, node: &Node) -> Vec<Rule> {
    let describe = |route: &&Route| {
        let Some(rule) = route.rule() else {
            let message = Lead::Colon.then(cannot_change(graph, node, route));
            return Rule { phase: Phase::Update, enforced: Enforced::No, ..Rule::of_overlay(route, message) };
        };
        Rule {
            phase: if rule.is_transition() { Phase::Update } else { Phase::Warning },
            field: rule.field.clone(),
            expression: Some(rule.expression.text.clone()),
            enforced: Enforced::No,
            ..Rule::of_overlay(route, message_of(graph, node, rule))
        }
    };
    let in_force = node.update_checks.iter().filter(|route| !node.is_made_mutable(route));
    in_force.chain(&node.warnings).map(describe).collect()
}

/// A message without a verb of its own is about the value that the rule points at.
fn message_of(graph: &Graph, node: &Node, rule: &item::Rule) -> Message {
    match graph.message_of(node, rule) {
        RuleMessage::Fragment(words) if rule.field.is_some() || !node.is_struct() => Lead::MustBe.then(words),
        other => Lead::Colon.then(other),
    }
}

/// What an editor says of a field of `parent` on hover, if updates to it are limited.
pub(crate) fn immutability_in_words(graph: &Graph, parent: &Node, name: &str, field: &Node) -> Option<String> {
    let own = field.update_checks.iter().filter(|route| !field.is_made_mutable(route));
    let pointing = parent.update_checks.iter().filter(|route| {
        route.rule().and_then(|rule| rule.field.as_deref()).is_some_and(|path| path.split('.').next() == Some(name))
    });
    let of_overlays =
        own.map(|route| (route, field)).chain(pointing.map(|route| (route, parent))).map(|(route, node)| {
            match route.rule() {
                Some(rule) => message_of(graph, node, rule).to_string(),
                None => cannot_change(graph, field, route),
            }
        });
    let of_parent = changed_by_parent(parent, field).then(|| "cannot be changed".to_owned());
    let transitions = field.checked_schemas().flat_map(|schema| &schema.validations);
    let of_crd = transitions.filter(|own| own.rule.reads_old_self());
    let of_crd = of_crd.map(|own| own.message.clone().unwrap_or_else(|| format!("must satisfy {}", own.rule.text)));
    let sentences: Vec<String> = of_overlays.chain(of_parent).chain(of_crd).collect();
    (!sentences.is_empty()).then(|| format!("On an update: {}.", sentences.join("; ").trim_end_matches('.')))
}

/// Whether the field shares its parent's immutability, as most of those in a StatefulSet's spec do.
fn changed_by_parent(parent: &Node, field: &Node) -> bool {
    let is_always = |route: &&Route| {
        let is_stated = route.keywords().is_some_and(|own| matches!(own.immutable, Some(UpdateCondition::Always)));
        is_stated && !parent.is_made_mutable(route) && !field.has_own_immutability(route)
    };
    parent.update_checks.iter().any(is_always) && field.fields.is_empty()
}

fn cannot_change(graph: &Graph, node: &Node, route: &Route) -> String {
    let condition = match route.keywords().and_then(|keywords| keywords.immutable.as_ref()) {
        Some(UpdateCondition::If(condition)) => {
            format!(" {}", route.immutable_when().map_or_else(|| format!("if {}", condition.text), str::to_owned))
        }
        _ => String::new(),
    };
    let mut exceptions = Vec::new();
    add_exceptions(graph, node, route, "", &mut exceptions);
    match exceptions.len() {
        0 => format!("cannot be changed{condition}"),
        1..=MOST_EXCEPTIONS => format!("cannot be changed{condition}, except for {}", exceptions.join(", ")),
        _ => format!("cannot be changed{condition}, except for some of its fields"),
    }
}

/// The paths beneath a node that have an `immutable` of their own. Overlays state those within a few steps.
fn add_exceptions(graph: &Graph, node: &Node, route: &Route, path: &str, found: &mut Vec<String>) {
    const DEEPEST: usize = 4;
    let fields = node.fields.iter().map(|(name, id)| (super::join_path(path, name), *id));
    for (path, id) in fields.chain(node.element.map(|id| (format!("{path}[]"), id))) {
        let child = &graph[graph.checked(id)];
        if child.has_own_immutability(route) {
            found.push(path);
        } else if path.matches(['.', '[']).count() < DEEPEST {
            add_exceptions(graph, child, route, &path, found);
        }
    }
}
