//! Replaces the rules in force that need [specialising](super::specialise) with their rewritten forms.

use std::collections::HashMap;

use super::{go_rule, policy_rule};
use crate::graph::node::{Graph, NodeId};
use crate::model::Kind;
use crate::overlay::Overlays;
use crate::overlay::item::Route;

/// `root` is the kind's node, with all its children made.
pub(crate) fn admit<'a>(graph: &mut Graph<'a>, overlays: &'a Overlays, root: NodeId, kind: &Kind) {
    let rewritten = |route: &&'a Route| match route.rule().and_then(|rule| Some((rule, rule.admission.as_ref()?))) {
        Some((rule, admission)) => {
            policy_rule(graph, root, kind, rule, admission).map(|rule| overlays.keep(route.with_rule(rule)))
        }
        None => Some(*route),
    };
    graph.nodes[root].in_force = graph[root].in_force.iter().filter_map(rewritten).collect();
}

/// For the rules of built-in types that have reached a custom resource.
pub(crate) fn embed<'a>(graph: &mut Graph<'a>, overlays: &'a Overlays, go_types: &HashMap<&str, NodeId>) {
    for id in 0..graph.nodes.len() {
        let is_embedded =
            |route: &Route| !graph[id].is_go() && go_types.keys().any(|name| route.target.matches_type(name));
        let rewritten = |route: &&'a Route| match route.rule().filter(|_| is_embedded(route)) {
            Some(rule) => overlays.keep(route.with_rule(go_rule(graph, id, go_types, rule))),
            None => *route,
        };
        graph.nodes[id].in_force = graph[id].in_force.iter().map(rewritten).collect();
    }
}
