//! Rewrites the rules of built-in types that have reached a custom resource, such as Pod Security's in a Rollout's pod
//! template. They are written for Go's structs, in which an unset field reads as its zero value, but in a custom resource
//! reading one is an error. So `self.hostNetwork` becomes `self.?hostNetwork.orValue(false)`.

use std::collections::HashMap;

use super::node::{Graph, NodeId};
use crate::cel::{Access, Comprehension, Expr, Expression, Function, Macro};
use crate::model::schema::Encoding;
use crate::overlay::Overlays;
use crate::overlay::item::{Route, Rule};
use crate::overlay::scope::target::Step;

/// `go_types` has the node of each built-in type that a part of the custom resource stands for.
pub(super) fn rewrite_rules<'a>(graph: &mut Graph<'a>, overlays: &'a Overlays, go_types: &HashMap<&str, NodeId>) {
    for id in 0..graph.nodes.len() {
        let rewritten = |route: &'a Route| {
            let rule = route.rule().filter(|_| !graph[id].is_go())?;
            let start = go_types.iter().filter(|(name, _)| route.target.matches_type(name)).min()?.1;
            let subject = route.path.iter().try_fold(*start, |id, step| match step {
                Step::Field(name) => graph[id].field(name),
                Step::Element => graph[id].element,
            });
            let subject = graph[id].schema.stands_for.as_deref().map(|name| go_types[name]).or(subject);
            let mut rewriter = Rewriter { graph, names: vec![("self", subject.map(GoType::Value))] };
            let (tree, _) = rewriter.rewrite(rule.expression.tree().ok()?);
            let expression = Expression::from_tree(rule.expression.text.clone(), tree);
            Some(overlays.keep(route.with_rule(Rule { expression, ..rule.clone() })))
        };
        let all = |routes: &[&'a Route]| routes.iter().map(|route| rewritten(route).unwrap_or(route)).collect();
        (graph.nodes[id].in_force, graph.nodes[id].warnings) = (all(&graph[id].in_force), all(&graph[id].warnings));
    }
}

/// What an expression would be in a built-in kind.
#[derive(Clone, Copy)]
enum GoType {
    Value(NodeId),
    Optional(NodeId),
    /// A computed list.
    ListOf(NodeId),
}

struct Rewriter<'r> {
    graph: &'r Graph<'r>,
    names: Vec<(&'r str, Option<GoType>)>,
}

impl<'r> Rewriter<'r> {
    fn rewrite(&mut self, expr: &'r Expr) -> (Expr, Option<GoType>) {
        if let Expr::Comprehension(own) = expr {
            return self.comprehension(own);
        }
        let mut types = Vec::new();
        let plain = expr.map_parts(|part| {
            let (part, go_type) = self.rewrite(part);
            types.push(go_type);
            part
        });
        let go_type = match (&plain, &types[..]) {
            (Expr::Variable(name), _) => self.names.iter().rfind(|(own, _)| name == *own).and_then(|(_, own)| *own),
            (Expr::Select(owner, name, access), [Some(of_owner)]) => {
                let lookup = Expr::Select(owner.clone(), name.clone(), Access::Optional);
                return self.access(lookup, *of_owner, &name.unescaped(), *access).unwrap_or((plain, None));
            }
            (Expr::Call(function @ (Function::Index | Function::OptionalIndex), args), [Some(of_owner), _]) => {
                let access = if *function == Function::Index { Access::Read } else { Access::Optional };
                let lookup = Expr::Call(Function::OptionalIndex, args.clone());
                return self
                    .access(lookup, *of_owner, args[1].as_text().unwrap_or_default(), access)
                    .unwrap_or((plain, None));
            }
            // In a custom resource it may be a number.
            (Expr::Call(Function::Quantity, args), [Some(GoType::Value(id))])
                if self.graph[*id].schema.encoding == Some(Encoding::Quantity) =>
            {
                return (args[0].clone().call(Function::String, []).call(Function::Quantity, []), None);
            }
            (Expr::Call(Function::Value | Function::OrValue, _), [Some(GoType::Optional(id)), ..]) => {
                Some(GoType::Value(*id))
            }
            (Expr::List(_), [Some(GoType::Value(id)), ..]) => Some(GoType::ListOf(*id)),
            (Expr::Call(Function::Plus | Function::Or | Function::Dyn, _) | Expr::Conditional(_), _) => {
                types.iter().rev().find_map(|own| *own)
            }
            _ => None,
        };
        (plain, go_type)
    }

    fn comprehension(&mut self, own: &'r Comprehension) -> (Expr, Option<GoType>) {
        let (range, of_range) = self.rewrite(&own.range);
        let element = match of_range {
            _ if own.kind == Macro::Bind => of_range,
            Some(GoType::Optional(id) | GoType::ListOf(id)) => Some(GoType::Value(id)),
            // One variable over a map stands for its keys.
            Some(GoType::Value(id)) if self.graph[id].is_list() || own.key.is_some() => {
                self.graph[id].element.map(GoType::Value)
            }
            _ => None,
        };
        let outer = self.names.len();
        self.names.extend(own.key.iter().map(|key| (&**key, None)).chain([(&*own.variable, element)]));
        let (filter, (body, of_body)) =
            (own.filter.as_ref().map(|filter| self.rewrite(filter).0), self.rewrite(&own.body));
        self.names.truncate(outer);
        let go_type = match (own.kind, element, of_body) {
            (Macro::Filter | Macro::SortBy, Some(GoType::Value(id)), _) | (Macro::Map, _, Some(GoType::Value(id))) => {
                Some(GoType::ListOf(id))
            }
            (Macro::OptMap, _, Some(GoType::Value(id))) => Some(GoType::Optional(id)),
            (Macro::OptFlatMap | Macro::Bind, ..) => of_body,
            _ => None,
        };
        (Expr::Comprehension(Box::new(Comprehension { range, filter, body, ..own.clone() })), go_type)
    }

    /// `lookup` is `owner.?name`, which finds what is written.
    fn access(&self, mut lookup: Expr, owner: GoType, name: &str, access: Access) -> Option<(Expr, Option<GoType>)> {
        let id = match owner {
            GoType::Value(id) | GoType::Optional(id) => self.graph[id].field(name).or(self.graph[id].element)?,
            GoType::ListOf(item) => item,
        };
        let (node, gives_value) = (&self.graph[id], access == Access::Read && !matches!(owner, GoType::Optional(_)));
        let (zero, default) = (Expr::of(node.defaults.zero), node.defaults.default().map(Expr::of));
        let hides_zero = node.defaults.means_unset(node.defaults.zero) && node.schema.encoding.is_none();
        // Where the zero value would be read anyway, it makes no difference whether it is written.
        if hides_zero && (!gives_value || default.is_some()) {
            let value = Expr::variable("written");
            let is_zero = match node.element {
                Some(_) => value.clone().call(Function::Size, []).call(Function::Equal, [Expr::literal(0)]),
                None => value.clone().call(Function::Equal, [zero.clone()]),
            };
            let unless_zero =
                is_zero.choose(Expr::Call(Function::OptionalNone, Vec::new()), value.call(Function::OptionalOf, []));
            lookup = lookup.over(Macro::OptFlatMap, "written", unless_zero);
        }
        if let Some(default) = default {
            lookup = lookup.call(Function::Or, [default.call(Function::OptionalOf, [])]);
        }
        Some(match access {
            _ if gives_value => (lookup.call(Function::OrValue, [zero]), Some(GoType::Value(id))),
            Access::Has => (lookup.call(Function::HasValue, []), None),
            _ => (lookup, Some(GoType::Optional(id))),
        })
    }
}
