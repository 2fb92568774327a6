//! Walks a graph from its roots, and runs the passes on each node after its children.

use serde_json::Value;

use super::cel::{Environment, SpotChecks};
use super::cond::Cond;
use super::defaulting::settle;
use super::findings::Findings;
use super::notes::Notes;
use super::passes::PASSES;
use super::passes::builder::{EmptyError, ShapeBuilder, waiver};
use super::shape::{Allowed, Children, Edge, Field, Guard, Shape, ShapeId};
use crate::cel::Expression;
use crate::graph::node::{self, Graph, Node, NodeId};

use crate::inventory::Rule;
use crate::model::types::Types;
use crate::overlay::Overlays;
use crate::overlay::item::Route;

#[derive(Clone, Copy)]
enum State {
    NotStarted,
    /// With the id that a recursion has been promised, if there has been one.
    Started(Option<ShapeId>),
    Done(ShapeId),
}

pub(crate) struct Lowering<'g, 'a> {
    graph: &'g Graph<'a>,
    overlays: &'a Overlays,
    spot_checks: SpotChecks,
    states: Vec<State>,
    empty_errors: Vec<Option<EmptyError>>,
    /// The root's type and then the fields down to the current node.
    path: Vec<&'a str>,
    pub shapes: Vec<Shape<'a>>,
    pub findings: Findings,
}

impl<'g, 'a> Lowering<'g, 'a> {
    pub(crate) fn new(graph: &'g Graph<'a>, overlays: &'a Overlays, spot_checks: SpotChecks) -> Self {
        Self {
            graph,
            overlays,
            spot_checks,
            states: vec![State::NotStarted; graph.nodes.len()],
            empty_errors: vec![None; graph.nodes.len()],
            path: Vec::new(),
            shapes: Vec::with_capacity(graph.nodes.len()),
            findings: Findings::default(),
        }
    }

    pub(crate) fn root(&mut self, id: NodeId) -> Edge {
        self.beneath(self.graph[id].type_name.unwrap_or_default(), id)
    }

    pub(crate) fn take_rules(&mut self, id: NodeId) -> Vec<Rule> {
        let State::Done(shape) = self.states[id] else { return Vec::new() };
        std::mem::take(&mut self.shapes[shape].notes.rules)
    }

    fn beneath(&mut self, step: &'a str, id: NodeId) -> Edge {
        self.path.push(step);
        let shape = self.shape_of(id);
        self.path.pop();
        Edge { shape, description: self.graph[id].description().cloned() }
    }

    fn push(&mut self, shape: Shape<'a>) -> ShapeId {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    fn shape_of(&mut self, id: NodeId) -> ShapeId {
        match self.states[id] {
            State::Done(shape) => shape,
            State::Started(Some(promised)) => promised,
            State::Started(None) => {
                let promised = self.push(Shape::default());
                self.states[id] = State::Started(Some(promised));
                promised
            }
            State::NotStarted => {
                self.states[id] = State::Started(None);
                let shape = self.lower(id);
                let stored = match self.states[id] {
                    State::Started(Some(promised)) => {
                        self.shapes[promised] = Shape { is_recursive: true, ..shape };
                        promised
                    }
                    _ => self.push(shape),
                };
                self.states[id] = State::Done(stored);
                stored
            }
        }
    }

    fn lower(&mut self, id: NodeId) -> Shape<'a> {
        let (graph, node) = (self.graph, &self.graph[id]);
        let shape = Shape {
            children: self.children(node),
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
            id,
            node,
            path: &self.path,
            empty_errors: &self.empty_errors,
            findings: &mut self.findings,
            waiver: waiver(graph, node),
            empty_error: None,
            shape,
        };
        PASSES.iter().for_each(|pass| pass(&mut builder));
        let ShapeBuilder { empty_error, shape, .. } = builder;
        self.empty_errors[id] = empty_error;
        Shape { guard: node.guard.as_ref().map(|guard| self.guard(guard)), ..shape }
    }

    fn children(&mut self, node: &Node<'a>) -> Children {
        let mut children = Children::default();
        for (name, id) in &node.fields {
            children.fields.push(Field { name: (*name).to_owned(), edge: self.beneath(name, *id) });
        }
        let element = node.element.map(|element| self.beneath("[]", element));
        *(if node.schema.items.is_some() { &mut children.items } else { &mut children.values }) = element;
        self.pin_kind(node, &mut children.fields);
        children
    }

    /// A kind's file is for that kind alone.
    fn pin_kind(&mut self, node: &Node, fields: &mut Vec<Field>) {
        let Some(kind) = node.root_kind() else { return };
        let pinned = [("apiVersion", kind.name.api_version()), ("kind", kind.name.kind.clone())];
        for (position, (name, value)) in pinned.into_iter().enumerate() {
            let shape = self.push(Shape {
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

    fn guard(&mut self, guard: &node::Guard) -> Guard {
        let holds = |(route, condition): &(&Route, &Expression)| {
            let environment = Environment::of_route(self.graph, self.overlays, guard.checked, route, self.spot_checks);
            environment.compile(condition.tree_or_unknown()).valid
        };
        let any_holds = Cond::any(guard.conditions.iter().map(holds));
        let is_near = |route: &Route| route.application().is_some_and(|applied| applied.item.path.len() < 2);
        Guard {
            is_skipped: settle(&self.graph[guard.checked], any_holds, &Value::Null, false),
            checked: self.shape_of(guard.checked),
            skips_own_checks: guard
                .conditions
                .iter()
                .any(|(route, _)| is_near(route) || route.reach.exemption.is_some()),
            parts: guard.parts.iter().map(|part| self.guard(part)).collect(),
        }
    }
}
