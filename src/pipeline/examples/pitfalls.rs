//! Users' rules that are valid, and yet likely to check less than their authors think.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cel::{Access, Expr, Function, Macro, Scope, Typed};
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
            let mut search = Search { rule: tree, found: BTreeSet::new() };
            search.visit(tree, true, &Scope(vec![("self", Some(Located { graph, id }))]));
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
    rule: &'s Expr,
    /// Each field with its zero value.
    found: BTreeSet<(String, String)>,
}

#[derive(Clone, Copy)]
struct Located<'s> {
    graph: &'s Graph<'s>,
    id: NodeId,
}

impl Typed for Located<'_> {
    fn field(self, name: &str) -> Option<Self> {
        self.graph[self.id].field(name).map(|id| Self { id, ..self }).or(self.map_value())
    }

    fn item(self) -> Option<Self> {
        Some(Self { id: self.graph[self.id].element.filter(|_| self.graph[self.id].is_list())?, ..self })
    }

    fn map_value(self) -> Option<Self> {
        Some(Self { id: self.graph[self.id].element.filter(|_| self.graph[self.id].is_map())?, ..self })
    }
}

impl<'s> Search<'s> {
    /// `wanted` is the outcome that helps the rule to pass.
    fn visit(&mut self, expr: &'s Expr, wanted: bool, scope: &Scope<'s, Located>) {
        match expr {
            Expr::And(operands) | Expr::Or(operands) => operands.iter().for_each(|one| self.visit(one, wanted, scope)),
            Expr::Not(operand) => self.visit(operand, !wanted, scope),
            Expr::Conditional(parts) => parts[1..].iter().for_each(|arm| self.visit(arm, wanted, scope)),
            Expr::Comprehension(own) if matches!(own.kind, Macro::All | Macro::Exists) => {
                self.visit(&own.body, wanted, &scope.inside(own));
            }
            test => {
                let Some((read, name, zero)) = self.unguarded_read(test, scope) else { return };
                if test.replacing(read, &Expr::of(&zero)).constant() == Ok(wanted.into()) {
                    self.found.insert((name.to_owned(), zero.to_string()));
                }
            }
        }
    }

    fn unguarded_read(&self, expr: &'s Expr, scope: &Scope<'s, Located>) -> Option<(&'s Expr, &'s str, Value)> {
        let Some((name, Located { graph, id })) = name_read_by(expr).zip(scope.schema_of(expr)) else {
            return expr.parts().find_map(|part| self.unguarded_read(part, scope));
        };
        let node = &graph[id];
        let tells_unset = node.is_pointer && node.default.is_none() || node.position == Position::MapValue;
        let is_guarded = self.rule.contains(&|part| tests_for(part, name));
        (tells_unset && !node.is_struct() && !is_guarded).then(|| (expr, name, node.defaults.zero.clone()))
    }
}

/// `b`, of `a.b` or `a['b']`.
fn name_read_by(expr: &Expr) -> Option<&str> {
    match (expr, expr.as_call()) {
        (Expr::Select(_, name, Access::Read), _) => Some(name),
        (_, Some((Function::Index, [_, key]))) => key.as_text(),
        _ => None,
    }
}

fn tests_for(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Select(_, field, Access::Has) if field == name)
        || matches!(expr.as_call(), Some((Function::In, [key, _])) if key.as_text() == Some(name))
}
