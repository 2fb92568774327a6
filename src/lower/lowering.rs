//! Compiles each node of a graph to a shape, by running the passes on it.
//!
//! A node's passes ask about its children, so nodes are taken in order of their height above the leaves. Those of one
//! height are compiled in parallel.

use rayon::prelude::*;
use serde_json::Value;

use super::cel::{Environment, SpotChecks};
use super::cond::Cond;
use super::defaulting::settle;
use super::findings::Findings;
use super::notes::Notes;
use super::passes::PASSES;
use super::passes::builder::{EmptyError, ShapeBuilder, waiver};
use super::shape::{Allowed, Children, Edge, Field, Guard, Shape};
use super::walk::{Visit, Walk};
use crate::cel::Expression;
use crate::graph::node::{self, Graph, Node, NodeId};
use crate::inventory::immutability_in_words;
use crate::model::types::Types;
use crate::overlay::Overlays;
use crate::overlay::item::Route;

pub(crate) struct Lowering<'g, 'a> {
    graph: &'g Graph<'a>,
    overlays: &'a Overlays,
    spot_checks: SpotChecks,
    empty_errors: Vec<Option<EmptyError>>,
    /// A node's shape has the node's id. The shapes that pin a kind's `apiVersion` and `kind` come after those.
    pub shapes: Vec<Shape<'a>>,
    pub findings: Findings,
}

impl<'g, 'a> Lowering<'g, 'a> {
    /// Compiles all that the roots lead to.
    pub(crate) fn of(graph: &'g Graph<'a>, roots: &[NodeId], overlays: &'a Overlays, spot_checks: SpotChecks) -> Self {
        let mut lowering = Self {
            graph,
            overlays,
            spot_checks,
            empty_errors: vec![None; graph.nodes.len()],
            shapes: graph.nodes.iter().map(|_| Shape::default()).collect(),
            findings: Findings::default(),
        };
        let walk = Walk::of(graph, roots);
        for visits in walk.by_height() {
            let lowered: Vec<_> = visits.par_iter().with_max_len(1).map(|visit| lowering.lower(visit)).collect();
            for (visit, (mut shape, empty_error, findings)) in visits.iter().zip(lowered) {
                lowering.pin_kind(&graph[visit.id], &mut shape.children.fields);
                lowering.shapes[visit.id] = Shape { is_recursive: walk.closes_cycle(visit.id), ..shape };
                lowering.empty_errors[visit.id] = empty_error;
                lowering.findings.append(findings);
            }
        }
        lowering
    }

    pub(crate) fn edge_to(&self, id: NodeId) -> Edge {
        Edge { description: self.graph[id].description().cloned(), ..Edge::to(id) }
    }

    fn lower(&self, Visit { id, path, .. }: &Visit<'a>) -> (Shape<'a>, Option<EmptyError>, Findings) {
        let (graph, node, mut findings) = (self.graph, &self.graph[*id], Findings::default());
        let shape = Shape {
            children: self.children(node),
            cases: &node.schema.cases,
            is_struct: (node.is_struct() && node.schema.types == Types::OBJECT) || !node.fields.is_empty(),
            takes_unknown_fields: node.takes_unknown_fields,
            type_name: node.type_name.filter(|_| !node.fields.is_empty()).map(Into::into),
            is_builtin: node.is_go(),
            ..Shape::default()
        };
        let mut builder = ShapeBuilder {
            graph,
            overlays: self.overlays,
            spot_checks: self.spot_checks,
            id: *id,
            node,
            path,
            empty_errors: &self.empty_errors,
            findings: &mut findings,
            waiver: waiver(graph, node),
            is_item_skipped: graph.discardable_items(node).map(|(_, guard)| self.guard(guard).is_skipped),
            empty_error: None,
            shape,
        };
        PASSES.iter().for_each(|pass| pass(&mut builder));
        let ShapeBuilder { empty_error, shape, .. } = builder;
        (Shape { guard: node.guard.as_ref().map(|guard| self.guard(guard)), ..shape }, empty_error, findings)
    }

    fn children(&self, node: &Node<'a>) -> Children {
        let field = |(name, id): &(&str, NodeId)| {
            let on_update = immutability_in_words(self.graph, node, name, &self.graph[self.graph.checked(*id)]);
            Field { name: (*name).to_owned(), edge: Edge { on_update, ..self.edge_to(*id) } }
        };
        let (fields, element) = (node.fields.iter().map(field).collect(), node.element.map(|id| self.edge_to(id)));
        match node.schema.items {
            Some(_) => Children { fields, items: element, values: None },
            None => Children { fields, items: None, values: element },
        }
    }

    /// A kind's file is for that kind alone.
    fn pin_kind(&mut self, node: &Node, fields: &mut Vec<Field>) {
        let Some(kind) = node.root_kind() else { return };
        let pinned = [("apiVersion", kind.name.api_version()), ("kind", kind.name.kind.clone())];
        for (position, (name, value)) in pinned.into_iter().enumerate() {
            let shape = self.shapes.len();
            self.shapes.push(Shape {
                allowed: Allowed::Choices { types: Some(Types::STRING), choices: vec![value.as_str().into()] },
                takes_unknown_fields: true,
                is_builtin: true,
                notes: Notes {
                    values: vec![(value, None)],
                    off_by_default: node.off_by_default.clone().filter(|_| name == "apiVersion"),
                    ..Notes::default()
                },
                ..Shape::default()
            });
            match fields.iter_mut().find(|field| field.name == name) {
                Some(field) => field.edge.shape = shape,
                None => {
                    let field = Field { name: name.into(), edge: Edge::to(shape) };
                    fields.insert(position.min(fields.len()), field);
                }
            }
        }
    }

    fn guard(&self, guard: &node::Guard) -> Guard {
        let holds = |(route, condition): &(&Route, &Expression)| {
            let environment = Environment::of_route(self.graph, self.overlays, guard.checked, route, self.spot_checks);
            environment.compile(condition.tree_or_unknown()).valid
        };
        let any_holds = Cond::any(guard.conditions.iter().map(holds));
        let is_near = |route: &Route| route.application().is_some_and(|applied| applied.item.path.len() < 2);
        Guard {
            is_skipped: settle(&self.graph[guard.checked], any_holds, &Value::Null, false),
            checked: guard.checked,
            skips_own_checks: guard
                .conditions
                .iter()
                .any(|(route, _)| is_near(route) || route.reach.exemption.is_some()),
            parts: guard.parts.iter().map(|part| self.guard(part)).collect(),
        }
    }
}
