//! An overlay's CEL as a condition.

use serde_json::Value;

use super::Compiled;
use crate::cel::Expr;
use crate::graph::node::{Graph, NodeId};
use crate::lower::cond::Cond;
use crate::lower::constraints::overlay::Formats;
use crate::lower::defaulting::View;
use crate::overlay::Overlays;
use crate::overlay::item::{Route, Rule};

pub(crate) fn compile_rule(
    graph: &Graph,
    overlays: &Overlays,
    subject: NodeId,
    route: &Route,
    tree: &Expr,
) -> Compiled {
    let (view, formats) = (View::for_rule(graph, &graph[subject], route), Formats::new(overlays, route.layer));
    let spot_checks = route.rule().and_then(|rule| rule.spot_checks);
    let compile = |tree: &Expr| {
        super::compile(view, Some(&|name| formats.condition(view, name)), Some(subject), tree, spot_checks)
    };
    let mut compiled = compile(tree);
    if route.rule().is_some_and(Rule::ignores_errors) {
        // An error passes, so only what is surely false may be refused. A part that was left out may be an error.
        let negation = compile(&tree.clone().negated());
        let is_exact = compiled.shortfall.is_none() && negation.shortfall.is_none();
        compiled.valid = if is_exact { Cond::any([compiled.valid, !negation.valid]) } else { Cond::TRUE };
        compiled.shortfall = compiled.shortfall.or(negation.shortfall);
    }
    compiled
}

/// Whether a value breaks the rule of this route, as far as the rule can be expressed.
pub(crate) fn breaks_rule(graph: &Graph, overlays: &Overlays, id: NodeId, route: &Route, value: &Value) -> bool {
    let Some(Ok(tree)) = route.rule().map(|rule| rule.expression.tree()) else { return false };
    !compile_rule(graph, overlays, id, route, tree).valid.holds(value)
}

/// Whether the compiler has had to leave out any of this route's rule.
pub(crate) fn falls_short(graph: &Graph, overlays: &Overlays, id: NodeId, route: &Route) -> bool {
    let Some(Ok(tree)) = route.rule().map(|rule| rule.expression.tree()) else { return false };
    compile_rule(graph, overlays, id, route, tree).shortfall.is_some()
}
