//! What an expression may denote, by the tests that decide it.

use serde_json::Value;

use crate::cel::{Access, Expr, Function};
use crate::graph::node::NodeId;

#[derive(Clone, PartialEq)]
pub(super) enum Leaf {
    Constant(Value),
    /// A part of the object that is there, with its node unless no schema declares it.
    Place(Expr, Option<NodeId>),
    /// A Go struct with no field set.
    Blank(NodeId),
    /// A computed list whose items are places of this node.
    Items(Expr, NodeId),
    /// Scalars, or lists and maps of them.
    Computed(Expr),
    /// Lists one after the other, or maps of which the first to have a key counts. An unknown part may hold anything.
    Joined(Vec<Leaf>),
    List(Vec<Leaf>),
    Optional(Option<Box<Leaf>>),
    /// A policy's `variables`.
    Variables,
    /// A policy's `request`.
    Request,
    Error,
    Unknown,
}

#[derive(Clone, PartialEq)]
pub(super) enum Cases {
    Only(Leaf),
    Branch(Expr, Box<[Cases; 2]>),
}

impl From<Leaf> for Cases {
    fn from(leaf: Leaf) -> Self {
        Self::Only(leaf)
    }
}

impl Leaf {
    pub(super) const NONE: Self = Self::Optional(None);

    pub(super) fn constant(value: impl Into<Value>) -> Self {
        Self::Constant(value.into())
    }

    pub(super) fn some(self) -> Self {
        Self::Optional(Some(Box::new(self)))
    }

    /// Sees through the expressions that are plainly one of the other leaves.
    pub(super) fn computed(expr: Expr) -> Self {
        match expr {
            Expr::Literal(value) => Self::Constant(value),
            Expr::Unknown(_) => Self::Unknown,
            Expr::Error => Self::Error,
            _ => Self::Computed(expr),
        }
    }
}

impl Cases {
    pub(super) fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Only(leaf) => vec![leaf],
            Self::Branch(_, arms) => arms.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// As one expression, given that of each leaf.
    pub(super) fn flattened(&self, of_leaf: &impl Fn(&Leaf) -> Expr) -> Expr {
        match self {
            Self::Only(leaf) => of_leaf(leaf),
            Self::Branch(test, arms) => match [&arms[0], &arms[1]].map(|arm| arm.flattened(of_leaf)) {
                [then, otherwise] if then == otherwise && is_presence_test(test) => then,
                [then, otherwise] => test.clone().choose(then, otherwise),
            },
        }
    }
}

/// Such a test is never an error.
pub(super) fn is_presence_test(expr: &Expr) -> bool {
    matches!(expr, Expr::Select(_, _, Access::Has))
        || matches!(expr.as_call(), Some((Function::In, [Expr::Literal(_) | Expr::Variable(_), _])))
}
