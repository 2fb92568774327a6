//! Walks a graph from its roots, to find the order in which its nodes can be compiled, and its cycles.

use crate::graph::node::{Graph, Guard, NodeId};

pub(super) struct Visit<'a> {
    pub id: NodeId,
    /// The root's type and then the fields down to the node, on the first way that led to it.
    pub path: Vec<&'a str>,
    /// 0 for a leaf, and otherwise more than that of any child.
    height: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Open,
    Done { height: usize },
}

pub(super) struct Walk<'g, 'a> {
    graph: &'g Graph<'a>,
    states: Vec<State>,
    closes_cycle: Vec<bool>,
    path: Vec<&'a str>,
    visits: Vec<Visit<'a>>,
}

impl<'g, 'a> Walk<'g, 'a> {
    pub(super) fn of(graph: &'g Graph<'a>, roots: &[NodeId]) -> Self {
        let (states, closes_cycle) = (vec![State::Unseen; graph.nodes.len()], vec![false; graph.nodes.len()]);
        let mut walk = Self { graph, states, closes_cycle, path: Vec::new(), visits: Vec::new() };
        for root in roots {
            walk.step(graph[*root].type_name.unwrap_or_default(), *root);
        }
        walk.visits.sort_by_key(|visit| visit.height);
        walk
    }

    /// The leaves first.
    pub(super) fn by_height(&self) -> impl Iterator<Item = &[Visit<'a>]> {
        self.visits.chunk_by(|a, b| a.height == b.height)
    }

    /// Every cycle has such a node.
    pub(super) fn closes_cycle(&self, id: NodeId) -> bool {
        self.closes_cycle[id]
    }

    fn step(&mut self, name: &'a str, id: NodeId) -> Option<usize> {
        self.path.push(name);
        let height = self.visit(id);
        self.path.pop();
        height
    }

    /// The node's height, unless the walk is still inside it.
    fn visit(&mut self, id: NodeId) -> Option<usize> {
        match self.states[id] {
            State::Done { height } => return Some(height),
            State::Open => {
                self.closes_cycle[id] = true;
                return None;
            }
            State::Unseen => self.states[id] = State::Open,
        }
        let node = &self.graph[id];
        let children = node.fields.iter().copied().chain(node.element.map(|element| ("[]", element)));
        let height = children.filter_map(|(name, child)| self.step(name, child)).max().map_or(0, |highest| highest + 1);
        self.visits.push(Visit { id, path: self.path.clone(), height });
        node.guard.iter().for_each(|guard| self.visit_variants(guard));
        self.states[id] = State::Done { height };
        Some(height)
    }

    fn visit_variants(&mut self, guard: &Guard) {
        self.visit(guard.checked);
        guard.parts.iter().for_each(|part| self.visit_variants(part));
    }
}
