//! The state of one rule's rewriting: its names, what is known to be present, and its limit.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use serde_json::Value;

use super::cases::{Cases, Leaf, is_presence_test};
use crate::cel::{Access, Expr, Function};
use crate::graph::node::{Graph, Node, NodeId};
use crate::model::Kind;
use crate::model::schema::Encoding;
use crate::overlay::policy::Account;
use crate::overlay::policy::rules::Admission;

/// The most steps that one rule may take. What is left after them is unknown.
const MAX_WORK: usize = 50_000;

/// How the rule, as it is written, sees the object.
#[derive(Clone, Copy)]
pub(super) enum Reading<'s> {
    /// As the server would store it: with its defaults, and with an error for a field that is missing.
    Policy(&'s Admission, &'s Kind),
    /// As Go structs, though it is part of a custom resource. These are the nodes of the structs' types.
    Go(&'s HashMap<&'s str, NodeId>),
}

pub(super) struct Rewriter<'s, 'a> {
    pub graph: &'s Graph<'a>,
    pub reading: Reading<'s>,
    pub root: NodeId,
    pub names: Vec<(String, Cases)>,
    pub account: Account,
    /// The fields that a mutation may set, each with its parent.
    pub mutated: HashSet<(NodeId, &'a str)>,
    /// The presence tests whose outcome is known here.
    facts: Vec<(Expr, bool)>,
    work: usize,
    variables: usize,
}

impl<'s, 'a> Rewriter<'s, 'a> {
    pub(super) fn new(graph: &'s Graph<'a>, root: NodeId, reading: Reading<'s>) -> Self {
        Self {
            graph,
            reading,
            root,
            names: Vec::new(),
            account: Account::None,
            mutated: HashSet::new(),
            facts: Vec::new(),
            work: 0,
            variables: 0,
        }
    }

    pub(super) fn subject(&self) -> Leaf {
        Leaf::Place(Expr::variable("self"), Some(self.root))
    }

    pub(super) fn node(&self, leaf: &Leaf) -> Option<&'s Node<'a>> {
        if let Leaf::Place(_, Some(id)) = leaf { Some(&self.graph[*id]) } else { None }
    }

    pub(super) fn is_exhausted(&mut self) -> bool {
        self.work += 1;
        self.work > MAX_WORK
    }

    /// No name of the rule's own can be the same.
    pub(super) fn fresh_variable(&mut self) -> String {
        self.variables += 1;
        format!("@{}", self.variables)
    }

    pub(super) fn with_names<T>(&mut self, names: Vec<(&str, Cases)>, job: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        self.names.extend(names.into_iter().map(|(name, value)| (name.to_owned(), value)));
        let result = job(self);
        self.names.truncate(outer);
        result
    }

    /// Does a job that only matters unless `test` is the opposite of `outcome`.
    pub(super) fn assuming<T>(&mut self, test: &Expr, outcome: bool, job: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.facts.len();
        self.learn(test, outcome);
        let result = job(self);
        self.facts.truncate(outer);
        result
    }

    fn learn(&mut self, test: &Expr, outcome: bool) {
        match (test, outcome) {
            _ if is_presence_test(test) => self.facts.push((test.clone(), outcome)),
            (Expr::Not(operand), _) => self.learn(operand, !outcome),
            (Expr::And(parts), true) | (Expr::Or(parts), false) => {
                parts.iter().for_each(|part| self.learn(part, outcome))
            }
            // Whatever asks about the inner field asks about its parent first.
            (Expr::Conditional(parts), _) if is_presence_test(&parts[0]) && parts[2] == Expr::Error => {
                self.learn(&parts[1], outcome);
            }
            _ => {}
        }
    }

    pub(super) fn branch(&mut self, test: Expr, mut arm: impl FnMut(&mut Self, bool) -> Cases) -> Cases {
        let known = self.facts.iter().rfind(|(fact, _)| *fact == test).map(|(_, outcome)| *outcome);
        match (Leaf::computed(test.clone()), known) {
            (Leaf::Constant(Value::Bool(outcome)), _) | (_, Some(outcome)) => arm(self, outcome),
            (Leaf::Error | Leaf::Constant(_), _) => Leaf::Error.into(),
            _ => {
                let arms = [true, false].map(|outcome| self.assuming(&test, outcome, |this| arm(this, outcome)));
                self.without_needless_test(test, arms)
            }
        }
    }

    pub(super) fn either(&mut self, test: Expr, then: Leaf, otherwise: Leaf) -> Cases {
        self.branch(test, |_, outcome| if outcome { then.clone() } else { otherwise.clone() }.into())
    }

    /// `has(a.list) ? a.list : []` is what Go reads there anyway.
    fn without_needless_test(&self, test: Expr, arms: [Cases; 2]) -> Cases {
        if let (
            Expr::Select(owner, name, Access::Has),
            [Cases::Only(place @ Leaf::Place(read, _)), Cases::Only(Leaf::Constant(empty))],
        ) = (&test, &arms)
            && *read == owner.clone().field(name)
            && self
                .node(place)
                .is_some_and(|node| node.is_go() && node.element.is_some() && node.defaults.zero == empty)
        {
            return place.clone().into();
        }
        Cases::Branch(test, Box::new(arms))
    }

    /// Goes on from each case that has a value.
    pub(super) fn then(&mut self, cases: &Cases, next: &mut dyn FnMut(&mut Self, &Leaf) -> Cases) -> Cases {
        match cases {
            _ if self.is_exhausted() => Leaf::Unknown.into(),
            Cases::Only(stopped @ (Leaf::Error | Leaf::Unknown)) => stopped.clone().into(),
            Cases::Only(leaf) => next(self, leaf),
            Cases::Branch(test, arms) => {
                self.branch(test.clone(), |this, outcome| this.then(&arms[usize::from(!outcome)], next))
            }
        }
    }

    /// Goes on from each combination of cases.
    pub(super) fn then_all(&mut self, all: &[Cases], next: &mut dyn FnMut(&mut Self, &[Leaf]) -> Cases) -> Cases {
        match all.split_last() {
            _ if all
                .iter()
                .all(|cases| matches!(cases, Cases::Only(leaf) if !matches!(leaf, Leaf::Error | Leaf::Unknown))) =>
            {
                next(self, &all.iter().flat_map(Cases::leaves).cloned().collect::<Vec<_>>())
            }
            // Each level of a long list would take a part of the stack.
            Some((last, earlier)) if earlier.len() < 64 => self.then_all(earlier, &mut |this, leaves| {
                this.then(last, &mut |this, leaf| next(this, &[leaves, std::slice::from_ref(leaf)].concat()))
            }),
            _ => Leaf::Unknown.into(),
        }
    }

    /// The server rewrites a built-in kind's quantities and times, and which fields a struct has depends on its defaults.
    /// In a custom resource, a policy sees the text that the CRD's own rules see parsed.
    fn is_seen_as_written(&self, id: NodeId) -> bool {
        let differs = |node: &Node| {
            let is_rewritten = !matches!(node.schema.encoding, None | Some(Encoding::IntOrString));
            if node.is_go() { node.is_struct() || is_rewritten } else { node.is_parsed_by_cel() }
        };
        // A list or a map may hold its own type.
        let mut visited = HashSet::new();
        let mut nested = successors(Some(id), |id| self.graph[*id].element).take_while(|id| visited.insert(*id));
        matches!(self.reading, Reading::Go(_)) || !nested.any(|id| differs(&self.graph[id]))
    }

    /// What a function can be given in the leaf's place.
    pub(super) fn expression(&self, leaf: &Leaf) -> Expr {
        let each = |leaves: &[Leaf]| leaves.iter().map(|leaf| self.expression(leaf)).collect::<Vec<_>>();
        match leaf {
            Leaf::Constant(value) if matches!(self.reading, Reading::Policy(..)) && holds_null(value) => Expr::UNKNOWN,
            Leaf::Constant(value) => Expr::of(value),
            Leaf::Place(_, Some(id)) | Leaf::Items(_, id) if !self.is_seen_as_written(*id) => Expr::UNKNOWN,
            Leaf::Place(expr, _) | Leaf::Items(expr, _) | Leaf::Computed(expr) => expr.clone(),
            Leaf::List(items) => Expr::List(each(items)),
            Leaf::Joined(parts) if self.is_list(leaf) => {
                each(parts).into_iter().reduce(|all, part| all.call(Function::Plus, [part])).unwrap_or(Expr::UNKNOWN)
            }
            Leaf::Optional(None) => Expr::Call(Function::OptionalNone, Vec::new()),
            Leaf::Optional(Some(value)) => self.expression(value).call(Function::OptionalOf, []),
            Leaf::Error => Expr::Error,
            Leaf::Joined(_) | Leaf::Blank(_) | Leaf::Variables | Leaf::Request | Leaf::Unknown => Expr::UNKNOWN,
        }
    }

    pub(super) fn flatten(&self, cases: &Cases) -> Expr {
        cases.flattened(&|leaf| self.expression(leaf))
    }

    pub(super) fn is_list(&self, leaf: &Leaf) -> bool {
        match leaf {
            Leaf::Constant(value) => value.is_array(),
            Leaf::List(_) | Leaf::Items(..) => true,
            Leaf::Joined(parts) => parts.iter().any(|part| self.is_list(part)),
            other => self.node(other).is_some_and(Node::is_list),
        }
    }
}

/// Inside a policy's parameters, a null stands for what is unknown.
fn holds_null(value: &Value) -> bool {
    let parts =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
    parts.into_iter().any(|part| part.is_null() || holds_null(part))
}
