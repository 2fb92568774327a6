//! Users' rules that are valid, and yet likely to check less than their authors think.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cel::{Expr, Loop, unescape_field};
use crate::error::Error;
use crate::graph::node::{Graph, NodeId, Position};
use crate::overlay::item::{Route, in_order};
use crate::overlay::{Layer, Overlays};

pub(super) fn without_examples(overlays: &Overlays) -> Vec<Error> {
    let is_untested = |route: &&Route| route.application().is_some_and(|applied| !applied.item.has_typed_examples());
    let rules = overlays.routes.iter().filter(|route| route.layer == Layer::User && route.rule().is_some());
    let warning = |route: &Route| format!("the rule {} has no examples; give it `accept` and `reject`", route.id());
    in_order(rules.filter(is_untested).map(|route| (&route.location, warning(route))).collect())
}

/// Those with a test that an unset field passes, where Kubernetes tells "unset" from the zero value.
pub(super) fn passed_by_zero(graph: &Graph) -> Vec<Error> {
    let mut warnings = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.is_go()) {
        for route in node.in_force.iter().filter(|route| route.layer == Layer::User) {
            let Some(Ok(tree)) = route.rule().map(|rule| rule.expression.tree()) else { continue };
            let mut search = Search { graph, rule: tree, names: vec![("self", Some(id))], found: BTreeSet::new() };
            search.visit(tree, true);
            let warning = |(field, zero): (String, String)| {
                format!(
                    "the rule {} passes where `{field}` is unset, which reads as {zero}; test for it with has() or `in`",
                    route.id()
                )
            };
            warnings.extend(search.found.into_iter().map(|found| (&route.location, warning(found))));
        }
    }
    in_order(warnings)
}

struct Search<'s> {
    graph: &'s Graph<'s>,
    rule: &'s Expr,
    names: Vec<(&'s str, Option<NodeId>)>,
    /// Each field with its zero value.
    found: BTreeSet<(String, String)>,
}

impl<'s> Search<'s> {
    /// `wanted` is the outcome that helps the rule to pass.
    fn visit(&mut self, expr: &'s Expr, wanted: bool) {
        match expr {
            Expr::Call { function, args, .. } if ["_&&_", "_||_"].contains(&function.as_str()) => {
                args.iter().for_each(|arg| self.visit(arg, wanted))
            }
            _ if let Some([operand]) = expr.arguments_of("!_") => self.visit(operand, !wanted),
            _ if let Some([_, arms @ ..]) = expr.arguments_of("_?_:_") => {
                arms.iter().for_each(|arm| self.visit(arm, wanted))
            }
            Expr::Loop { kind: Loop::All | Loop::Exists, range, variable, body } => {
                let list = self.node_of(range).map(|id| &self.graph[id]).filter(|node| node.is_list());
                self.names.push((variable, list.and_then(|list| list.element)));
                self.visit(body, wanted);
                self.names.pop();
            }
            test => {
                let Some((read, name, zero)) = self.unguarded_read(test) else { return };
                if test.with(read, &Expr::of(&zero)).constant() == Ok(wanted.into()) {
                    self.found.insert((name.to_owned(), zero.to_string()));
                }
            }
        }
    }

    fn node_of(&self, expr: &Expr) -> Option<NodeId> {
        if let Expr::Name(name) = expr {
            return self.names.iter().rfind(|(known, _)| known == name)?.1;
        }
        let (owner, name) = reading(expr)?;
        let owner = &self.graph[self.node_of(owner)?];
        owner.field(&unescape_field(name)).or(owner.element.filter(|_| owner.is_map()))
    }

    fn unguarded_read(&self, expr: &'s Expr) -> Option<(&'s Expr, &'s str, Value)> {
        let Some(((_, name), id)) = reading(expr).zip(self.node_of(expr)) else {
            return expr.parts().find_map(|part| self.unguarded_read(part));
        };
        let node = &self.graph[id];
        let tells_unset = node.is_pointer && node.default.is_none() || node.position == Position::MapValue;
        (tells_unset && !node.is_struct() && !asks_for(self.rule, name)).then(|| (expr, name, node.zero()))
    }
}

/// The owner and the name, of `a.b` or `a['b']`.
fn reading(expr: &Expr) -> Option<(&Expr, &str)> {
    match (expr, expr.arguments_of("_[_]")) {
        (Expr::Select(owner, name), _) => Some((owner, name)),
        (_, Some([owner, Expr::Literal(Value::String(key))])) => Some((owner, key)),
        _ => None,
    }
}

fn asks_for(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Has(_, field) if field == name)
        || matches!(expr.arguments_of("@in"), Some([Expr::Literal(key), _]) if key == name)
        || expr.parts().any(|part| asks_for(part, name))
}
