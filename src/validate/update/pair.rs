//! A value of the new object together with its counterpart in the old one.
//!
//! Fields and a map's values pair by name. A list's items pair by its keys, so those of a list without keys have no
//! counterpart. Kubernetes calls this correlation.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::cel::value::Value;
use crate::field_path::Step;
use crate::graph::node::{Graph, Node, NodeId};
use crate::unknown;
use crate::validate::constraints::is_same;
use crate::validate::repeats::key_of;

/// A value in one state of the object.
#[derive(Clone, Copy)]
pub(in crate::validate) struct State<'v> {
    /// Null where the manifest has nothing.
    pub written: &'v Json,
    /// With a custom resource's defaults.
    pub json: &'v Json,
    /// As rules see it.
    pub value: &'v Value<'v>,
}

#[derive(Clone, Copy)]
pub(in crate::validate) struct Pair<'v> {
    graph: &'v Graph<'v>,
    pub id: NodeId,
    pub node: &'v Node<'v>,
    pub new: State<'v>,
    pub old: State<'v>,
}

impl<'v> State<'v> {
    pub(in crate::validate) fn exists(self) -> bool {
        !matches!(self.value, Value::Absent | Value::Null)
    }

    fn at(self, name: &str) -> Self {
        Self { written: &self.written[name], json: &self.json[name], value: self.value.at(name) }
    }

    fn items(self) -> &'v [Value<'v>] {
        self.value.items().unwrap_or_default()
    }

    fn item(self, index: Option<usize>) -> Self {
        match index.and_then(|index| Some((index, self.items().get(index)?))) {
            Some((index, value)) => Self { written: &self.written[index], json: &self.json[index], value },
            None => Self { written: &Json::Null, json: &Json::Null, value: const { &Value::Absent } },
        }
    }
}

impl<'v> Pair<'v> {
    pub(super) fn new(graph: &'v Graph<'v>, id: NodeId, new: State<'v>, old: State<'v>) -> Self {
        let id = graph.checked(id);
        Self { graph, id, node: &graph[id], new, old }
    }

    /// A field, or the value under a map's key.
    pub(in crate::validate) fn at(self, name: &str) -> Option<Self> {
        let id = self.node.field(name).or(self.node.element.filter(|_| !self.node.is_list()))?;
        Some(Self::new(self.graph, id, self.new.at(name), self.old.at(name)))
    }

    /// The step that leads to [`Self::at`].
    pub(in crate::validate) fn step_to<S: AsRef<str>>(self, name: S) -> Step<S> {
        if self.node.field(name.as_ref()).is_some() { Step::Field(name) } else { Step::Key(name) }
    }

    fn keys(self) -> Option<&'v [String]> {
        self.node.schema.list_keys().filter(|keys| !keys.is_empty())
    }

    /// Each item of the new list.
    pub(in crate::validate) fn items(self) -> Vec<Self> {
        let Some(element) = self.node.element.filter(|_| self.node.is_list()) else { return Vec::new() };
        let key = |item: &Value| key_of(item, self.keys()?).ok();
        let old_items = self.old.items().iter().enumerate().rev();
        let positions: HashMap<String, usize> = old_items.filter_map(|(at, item)| Some((key(item)?, at))).collect();
        let pair = |(index, item): (usize, &Value)| {
            let partner = key(item).and_then(|key| positions.get(&key).copied());
            Self::new(self.graph, element, self.new.item(Some(index)), self.old.item(partner))
        };
        self.new.items().iter().enumerate().map(pair).collect()
    }

    pub(super) fn step(self, step: &Step) -> Option<Self> {
        let Step::Item(index) = *step else { return self.at(step.name()?) };
        let key = |item: &Value| key_of(item, self.keys()?).ok();
        // An item mostly stays where it was, so the search starts there.
        let (own, old_items) = (key(self.new.items().get(index)?), self.old.items());
        let mut positions = (index..old_items.len()).chain(0..index.min(old_items.len()));
        let partner = own.and_then(|own| positions.find(|at| key(&old_items[*at]).as_ref() == Some(&own)));
        Some(Self::new(self.graph, self.node.element?, self.new.item(Some(index)), self.old.item(partner)))
    }

    /// As a custom resource's ratcheting has it: the order of a keyed list is no change.
    pub(super) fn is_unchanged(self) -> bool {
        match (self.new.json, self.old.json) {
            _ if self.node.is_dropped || self.new.json == self.old.json => true,
            (Json::Array(new), Json::Array(old)) if self.keys().is_some() => {
                new.len() == old.len() && self.items().into_iter().all(Self::is_unchanged)
            }
            (Json::Object(new), Json::Object(old)) => {
                new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))).all(|key| {
                    self.at(key).map_or_else(|| is_same(&self.new.json[key], &self.old.json[key]), Self::is_unchanged)
                })
            }
            (new, old) => is_same(new, old) || unknown::is_anywhere_in(new) || unknown::is_anywhere_in(old),
        }
    }
}
