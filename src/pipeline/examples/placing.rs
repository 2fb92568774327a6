//! Puts an example's values where they belong in its sample.

use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

use crate::graph::node::{Graph, Node, NodeId};
use crate::merge::merge;
use crate::overlay::item::Route;
use crate::overlay::scope::target::Step;

#[derive(Debug, Clone)]
pub(super) enum Key {
    Field(String),
    Item(usize),
}

/// A place in an object, and the node that governs it.
#[derive(Debug, Clone)]
pub(super) struct Spot {
    /// Each step from the root, with the node that it leaves.
    steps: Vec<(NodeId, Key)>,
    pub node: NodeId,
}

/// Examples are for the checks of a guarded node, so they go into its checked variant.
impl Spot {
    pub(super) fn root(graph: &Graph, node: NodeId) -> Self {
        Self { steps: Vec::new(), node: graph.checked(node) }
    }

    fn then(&self, graph: &Graph, key: Key, node: NodeId) -> Self {
        Self { steps: self.steps.iter().cloned().chain([(self.node, key)]).collect(), node: graph.checked(node) }
    }

    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.steps.iter().map(|(_, key)| key)
    }

    /// The place this many steps above.
    pub(super) fn above(&self, count: usize) -> Option<Self> {
        let length = self.steps.len().checked_sub(count)?;
        let node = self.steps.get(length).map_or(self.node, |(node, _)| *node);
        Some(Self { steps: self.steps[..length].to_vec(), node })
    }

    pub(super) fn get<'v>(&self, object: &'v Value) -> Option<&'v Value> {
        self.keys().try_fold(object, |value, key| match key {
            Key::Field(name) => value.get(name),
            Key::Item(index) => value.get(index),
        })
    }

    /// Makes the maps and lists on the way where the object has none.
    pub(super) fn reach<'v>(&self, object: &'v mut Value) -> &'v mut Value {
        self.keys().fold(object, |value, key| match key {
            Key::Field(name) => {
                if !value.is_object() {
                    *value = json!({});
                }
                &mut value[name]
            }
            Key::Item(index) => {
                if value.get(index).is_none() {
                    *value = Value::Array(vec![Value::Null; index + 1]);
                }
                &mut value[index]
            }
        })
    }

    pub(super) fn merge_into(&self, object: &mut Value, change: &Value) {
        merge(self.reach(object), change);
    }

    /// An element is the first that the object has.
    pub(super) fn follow(&self, graph: &Graph, path: &[Step], object: &Value) -> Option<Self> {
        path.iter().try_fold(self.clone(), |spot, step| {
            let node = &graph[spot.node];
            Some(match step {
                Step::Field(name) => spot.then(graph, Key::Field(node.schema.key_of(name).into()), node.field(name)?),
                Step::Element if node.is_list() => spot.then(graph, Key::Item(0), node.element?),
                Step::Element => {
                    let first = spot.get(object).and_then(Value::as_object).and_then(|map| map.keys().next());
                    spot.then(graph, Key::Field(first.map_or("a", String::as_str).to_owned()), node.element?)
                }
            })
        })
    }

    /// The places beneath this one that a route leads to, whatever its limits: those that the object has, in its
    /// order, and then the others, nearest first.
    pub(super) fn ends_of<'s>(
        &self,
        graph: &'s Graph,
        route: &'s Route,
        object: &'s Value,
    ) -> impl Iterator<Item = Self> + use<'s> {
        let mut written = Vec::new();
        self.visit_written(graph, object, &mut |spot| {
            written.extend(spot.is_end_of(graph, route).then(|| spot.clone()))
        });
        let starts = self.breadth_first(graph, object).filter(|spot| starts_at(route, &graph[spot.node]));
        written.into_iter().chain(starts.filter_map(|start| start.follow(graph, &route.path, object)))
    }

    fn is_end_of(&self, graph: &Graph, route: &Route) -> bool {
        let is_step = |((from, key), step): (&(NodeId, Key), &Step)| match (key, step) {
            (Key::Field(name), Step::Field(wanted)) => name == wanted && graph[*from].field(name).is_some(),
            (Key::Field(name), Step::Element) => graph[*from].field(name).is_none(),
            (Key::Item(_), _) => *step == Step::Element,
        };
        self.steps.iter().rev().zip(route.path.iter().rev()).all(is_step)
            && self.above(route.path.len()).is_some_and(|start| starts_at(route, &graph[start.node]))
    }

    /// One place for each node.
    fn breadth_first<'s>(&self, graph: &'s Graph, object: &'s Value) -> impl Iterator<Item = Self> + use<'s> {
        let (mut pending, mut seen) = (VecDeque::from([self.clone()]), HashSet::from([self.node]));
        std::iter::from_fn(move || {
            let spot = pending.pop_front()?;
            let node = &graph[spot.node];
            let fields = node.fields.iter().map(|(name, id)| (*id, Step::Field((*name).to_owned())));
            let unseen = fields.chain(node.element.map(|id| (id, Step::Element))).filter(|(id, _)| seen.insert(*id));
            pending.extend(unseen.filter_map(|(_, step)| spot.follow(graph, &[step], object)));
            Some(spot)
        })
    }

    fn visit_written(&self, graph: &Graph, value: &Value, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let node = &graph[self.node];
        for (name, inner) in value.as_object().into_iter().flatten() {
            if let Some(id) = node.field(name).or(node.element) {
                self.then(graph, Key::Field(name.clone()), id).visit_written(graph, inner, visit);
            }
        }
        for ((index, inner), id) in
            value.as_array().into_iter().flatten().enumerate().zip(std::iter::repeat(node.element).map_while(|id| id))
        {
            self.then(graph, Key::Item(index), id).visit_written(graph, inner, visit);
        }
    }
}

fn starts_at(route: &Route, node: &Node) -> bool {
    node.type_name.is_some_and(|name| route.target.matches_type(name))
        || node.kind.is_some_and(|kind| route.target.matches_kind(kind))
        || (node.schema.is_embedded_resource && route.target.is_embedded())
}
