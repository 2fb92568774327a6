//! Rewrites a pattern that searches a text into one that spells the whole text, so that it can stand inside another.
//!
//! For a part between slashes, `^a|b$` becomes `a[^/]*|[^/]*b`.

use regex_syntax::hir::Look;

use super::print::{Fit, Printer};
use crate::go::regex::class::{Range, complement};
use crate::go::regex::{self, Branches, Class, Node};

/// Taking a character off the front can multiply the branches.
const MOST_BRANCHES: usize = 64;

pub(crate) struct Whole {
    branches: Branches,
    /// Whether the added padding lets a text match in several ways. Repeated, that takes a backtracking engine
    /// exponential time.
    pub is_ambiguous: bool,
}

#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

impl Whole {
    /// For the texts without any of the `stops` in which `portable` finds a match. None if it has an anchor in its middle.
    pub(crate) fn of(portable: &str, stops: &[char]) -> Option<Self> {
        let mut branches = regex::parse(portable).ok()?;
        let is_ambiguous = branches.iter().any(|nodes| match (Edge::Start.anchors(nodes), Edge::End.anchors(nodes)) {
            (true, true) => false,
            (false, false) => true,
            _ => branches.len() > 1 || !nodes.iter().all(has_one_length),
        });
        for nodes in &mut branches {
            Edge::Start.extend(nodes);
            Edge::End.extend(nodes);
        }
        if branches.iter().flatten().any(has_anchor) {
            return None;
        }
        branches.iter_mut().flatten().for_each(|node| exclude(node, stops));
        Some(Self { branches, is_ambiguous })
    }

    /// For what follows `head` in those texts.
    pub(crate) fn after(mut self, head: &str) -> Option<Self> {
        for letter in head.chars() {
            self.branches = self.branches.iter().flat_map(|nodes| sequence_after(nodes, letter)).collect();
            if self.branches.len() > MOST_BRANCHES {
                return None;
            }
        }
        Some(self)
    }

    /// One group, without anchors.
    pub(crate) fn print(&self) -> Option<String> {
        if self.branches.is_empty() {
            return Some(r"([^\s\S])".to_owned());
        }
        Printer::print(&self.branches, Fit::Exact).ok().map(|(pattern, _)| format!("({pattern})"))
    }
}

impl Edge {
    fn position(self, nodes: &[Node]) -> Option<usize> {
        let last = nodes.len().checked_sub(1)?;
        Some(if matches!(self, Self::Start) { 0 } else { last })
    }

    fn is_anchor(self, node: &Node) -> bool {
        matches!((self, node), (Self::Start, Node::Assertion(Look::Start)) | (Self::End, Node::Assertion(Look::End)))
    }

    fn anchors(self, nodes: &[Node]) -> bool {
        self.position(nodes).is_some_and(|at| self.is_anchor(&nodes[at]))
    }

    /// Makes a sequence reach this edge of the text: it loses its anchor, or else gains padding.
    fn extend(self, nodes: &mut Vec<Node>) {
        if let Some(at) = self.position(nodes) {
            if self.is_anchor(&nodes[at]) {
                nodes.remove(at);
                return;
            }
            if has_anchor(&nodes[at])
                && let Node::Group { branches, .. } = &mut nodes[at]
            {
                return branches.iter_mut().for_each(|inner| self.extend(inner));
            }
        }
        let anything = Box::new(Node::Class(Class { negated: true, ..Class::default() }));
        let padding = Node::Repeat { node: anything, min: 0, max: None, is_lazy: false };
        nodes.insert(if matches!(self, Self::Start) { 0 } else { nodes.len() }, padding);
    }
}

fn has_one_length(node: &Node) -> bool {
    match node {
        Node::Group { branches, .. } if branches.len() > 1 => false,
        Node::Repeat { min, max, .. } if Some(*min) != *max => false,
        _ => node.parts().all(has_one_length),
    }
}

fn has_anchor(node: &Node) -> bool {
    matches!(node, Node::Assertion(_)) || node.parts().any(has_anchor)
}

/// A portable pattern has no Unicode class.
fn takes(class: &Class, letter: char) -> bool {
    class.ranges.iter().any(|(first, last)| (*first..=*last).contains(&letter)) != class.negated
}

fn exclude(node: &mut Node, stops: &[char]) {
    match node {
        Node::Char(letter) if stops.contains(letter) => *node = Node::Class(Class::default()),
        Node::Class(class) => {
            let taken: Vec<Range> =
                stops.iter().filter(|stop| takes(class, **stop)).map(|stop| (*stop, *stop)).collect();
            if class.negated {
                class.ranges.extend(taken);
            } else if !taken.is_empty() {
                class.ranges = complement(&[complement(&class.ranges), taken].concat());
            }
        }
        Node::Group { branches, .. } => branches.iter_mut().flatten().for_each(|inner| exclude(inner, stops)),
        Node::Repeat { node, .. } => exclude(node, stops),
        Node::Char(_) | Node::Assertion(_) => {}
    }
}

/// Brzozowski's derivative: what may follow `letter` in a match that starts with it.
fn sequence_after(nodes: &[Node], letter: char) -> Branches {
    let mut branches = Branches::new();
    for (at, node) in nodes.iter().enumerate() {
        branches.extend(node_after(node, letter).into_iter().map(|rest| [&rest, &nodes[at + 1..]].concat()));
        if !node.may_be_empty() {
            break;
        }
    }
    branches
}

fn node_after(node: &Node, letter: char) -> Branches {
    match node {
        Node::Char(own) if *own == letter => vec![Vec::new()],
        Node::Class(class) if takes(class, letter) => vec![Vec::new()],
        Node::Group { branches, .. } => branches.iter().flat_map(|nodes| sequence_after(nodes, letter)).collect(),
        Node::Repeat { node, min, max, .. } if *max != Some(0) => {
            let (min, max) = (min.saturating_sub(1), max.map(|max| max - 1));
            let further = (max != Some(0)).then(|| Node::Repeat { node: node.clone(), min, max, is_lazy: false });
            let with_further = |rest: Vec<Node>| rest.into_iter().chain(further.clone()).collect();
            node_after(node, letter).into_iter().map(with_further).collect()
        }
        _ => Branches::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::pattern::portable;

    /// Every text of up to four of these letters.
    fn texts() -> Vec<String> {
        let longer = |texts: &Vec<String>| {
            Some(texts.iter().flat_map(|text| "ab/.".chars().map(move |letter| format!("{text}{letter}"))).collect())
        };
        std::iter::successors(Some(vec![String::new()]), longer).take(5).flatten().collect()
    }

    #[test]
    fn a_whole_pattern_takes_the_texts_in_which_the_search_finds_a_match() {
        let patterns =
            ["", "^", "$", "^$", "a", "^a|b$", "^(a|b$)", "(^|/)a(\\.|$)", "^.{2}$", "^[^a]+/?$", "^(a?b){2,3}"];
        for re2 in patterns {
            for (head, stops) in [("", &[][..]), ("", &['/']), ("a", &['/', '.']), ("/a", &[])] {
                let whole = Whole::of(&portable(re2).unwrap(), stops).unwrap().after(head).unwrap().print().unwrap();
                for text in texts() {
                    let is_found = regex::search(re2, &format!("{head}{text}")).unwrap() && !text.contains(stops);
                    assert_eq!(regex::search(&format!("^{whole}$"), &text), Ok(is_found), "{re2}, {whole}, {text}");
                }
            }
        }
        assert!(Whole::of("a$b", &[]).is_none() && Whole::of("(^a)*b", &[]).is_none());
    }
}
