//! What an expression denotes, before any question is asked of it. `size(self.ports)` is the term "the size of the
//! value at `ports`", and only `> 0` turns that into a condition.

use std::rc::Rc;

use serde_json::Value;

use super::strings::{TextFunction, numerals};
use crate::graph::node::NodeId;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Variable};
use crate::lower::pattern::amounts;

#[derive(Debug, Clone)]
pub(super) enum Term {
    /// A scalar.
    Literal(Value),
    /// A part of the object.
    Value(Path),
    Truth(Truth),
    /// A list or a map that the rule or its parameters write out.
    List(Rc<[Term]>),
    Map(Rc<[(Value, Term)]>),
    Sequence(Rc<Sequence>),
    /// Lists one after the other, or maps of which the first to have a key counts.
    Joined(Vec<Term>),
    Choice(Rc<Choice>),
    Optional(Option<Rc<Term>>),
    Sum(Vec<Term>),
    /// A count of which only the least value is known.
    AtLeast(usize),
    Derived(Derivation, Rc<Term>),
    /// A built-in type's field that this release lacks. It reads as the zero of whatever it meets.
    Absent,
    /// Beyond JSON Schema, for this reason. It is an error unless the condition holds.
    Opaque(Cond, Rc<str>),
}

/// `test ? then : otherwise`.
#[derive(Debug)]
pub(super) struct Choice {
    pub test: Truth,
    pub then: Term,
    pub otherwise: Term,
}

/// A function of one term.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Derivation {
    Size,
    /// A list of which only the size, its operand, is known.
    ListOfSize,
    Type,
    Remainder(u64),
    Text(TextFunction),
    /// `string(x)`, of a value that may be a number.
    AsString,
    Quantity,
    /// What `compareTo` gives for a list of two.
    Order,
    /// A map's value under the key that this variable stands for, in a loop over another map.
    Under(Variable),
}

/// A list or a map of the object, after any `filter` and `map`.
#[derive(Debug, Clone)]
pub(super) struct Sequence {
    pub path: Path,
    pub collection: NodeId,
    pub element_node: NodeId,
    /// Stands for an item, or for a map's key. The next variable stands for that key's value.
    pub variable: Variable,
    pub is_kept: Truth,
    pub element: Term,
}

/// The fields and items that lead from a variable to a value.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Path {
    pub variable: Variable,
    /// The node of the value. None for a map's key, or the subject of a format.
    pub node: Option<NodeId>,
    pub last_step: Option<Rc<(Path, Step)>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Step {
    Field(Rc<str>),
    Item(usize),
}

impl Path {
    pub(super) fn of_variable(variable: Variable, node: Option<NodeId>) -> Self {
        Self { variable, node, last_step: None }
    }

    pub(super) fn then(&self, step: Step, node: NodeId) -> Self {
        Self { variable: self.variable, node: Some(node), last_step: Some(Rc::new((self.clone(), step))) }
    }

    pub(super) fn is_key(&self) -> bool {
        self.node.is_none() && self.variable > 0
    }

    /// Each step with the nodes that it leaves and reaches, from the last to the first.
    pub(super) fn steps_back(&self) -> impl Iterator<Item = (NodeId, &Step, NodeId)> {
        let paths = std::iter::successors(Some(self), |path| Some(&path.last_step.as_ref()?.0));
        paths.filter_map(|path| {
            let (parent, step) = path.last_step.as_deref()?;
            Some((parent.node?, step, path.node?))
        })
    }

    /// That of the last field on the way.
    pub(super) fn name(&self) -> &str {
        let name =
            self.steps_back().find_map(|(_, step, _)| if let Step::Field(name) = step { Some(name) } else { None });
        name.map_or("", |name| name)
    }
}

impl Choice {
    pub(super) fn arm(&self, outcome: bool) -> &Term {
        if outcome { &self.then } else { &self.otherwise }
    }
}

impl Term {
    pub(super) const NONE: Self = Self::Optional(None);

    pub(super) fn literal(scalar: impl Into<Value>) -> Self {
        Self::Literal(scalar.into())
    }

    /// `null` stands for each null inside the value.
    pub(super) fn of_json(value: &Value, null: &Self) -> Self {
        let part = |part: &Value| if part.is_null() { null.clone() } else { Self::of_json(part, null) };
        match value {
            Value::Array(items) => Self::List(items.iter().map(part).collect()),
            Value::Object(entries) => {
                Self::Map(entries.iter().map(|(key, value)| (key.as_str().into(), part(value))).collect())
            }
            scalar => Self::Literal(scalar.clone()),
        }
    }

    pub(super) fn error() -> Self {
        Self::Opaque(Cond::FALSE, "".into())
    }

    pub(super) fn some(self) -> Self {
        Self::Optional(Some(Rc::new(self)))
    }

    pub(super) fn derived(&self, derivation: Derivation) -> Self {
        Self::Derived(derivation, Rc::new(self.clone()))
    }

    pub(super) fn choice(test: Truth, then: Self, otherwise: Self) -> Self {
        match (test.as_constant(), then, otherwise) {
            (Some(true), arm, _) | (Some(false), _, arm) => arm,
            (_, Self::Truth(then), Self::Truth(otherwise)) => Self::Truth(test.choose(then, otherwise)),
            (_, then, otherwise) => Self::Choice(Rc::new(Choice { test, then, otherwise })),
        }
    }

    /// The number of these tests that hold.
    pub(super) fn count_of(tests: impl IntoIterator<Item = Truth>) -> Self {
        Self::Sum(tests.into_iter().map(|test| Self::choice(test, Self::literal(1), Self::literal(0))).collect())
    }

    /// Its value, if that is JSON and the same for every object.
    pub(super) fn as_json(&self) -> Option<Value> {
        match self {
            Self::Literal(value) => Some(value.clone()),
            Self::Truth(truth) => truth.as_constant().map(Value::Bool),
            Self::List(items) => items.iter().map(Self::as_json).collect(),
            Self::Map(entries) => entries.iter().map(|(key, value)| Some((key.as_str()?, value.as_json()?))).collect(),
            _ => None,
        }
    }

    /// The same, and also the number that a constant quantity or duration is compared as.
    pub(super) fn as_constant(&self) -> Option<Value> {
        let Self::Derived(derivation, operand) = self else { return self.as_json() };
        match (derivation, operand.as_json()?) {
            (Derivation::Quantity, Value::String(text)) => amounts::number(amounts::parse(&text)?).map(Value::Number),
            (Derivation::Text(TextFunction::Duration), Value::String(text)) => {
                numerals::nanoseconds(&text).map(Value::from)
            }
            _ => None,
        }
    }

    /// The terms directly inside this one.
    pub(super) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            Self::Joined(parts) | Self::Sum(parts) => parts.iter().collect(),
            Self::Choice(choice) => vec![&choice.then, &choice.otherwise],
            Self::Optional(Some(operand)) | Self::Derived(_, operand) => vec![operand],
            _ => Vec::new(),
        }
    }

    /// Why a part of it is beyond JSON Schema, if one is.
    pub(super) fn first_opaque_part(&self) -> Option<&str> {
        match self {
            Self::Opaque(_, reason) => Some(&**reason).filter(|reason| !reason.is_empty()),
            Self::Sequence(sequence) => sequence.element.first_opaque_part(),
            Self::Derived(Derivation::Text(TextFunction::Parsed(_)), _) => Some("parses a text"),
            _ => self.parts().into_iter().find_map(Self::first_opaque_part),
        }
    }

    /// Counts its parts against `room`, and stops where that runs out.
    pub(super) fn fits(&self, room: &mut usize) -> bool {
        *room = room.saturating_sub(1);
        *room > 0 && self.parts().into_iter().all(|part| part.fits(room))
    }

    pub(super) fn is_quantity(&self) -> bool {
        matches!(self, Self::Derived(Derivation::Quantity, _))
    }

    /// The one part of the object that it is read from.
    pub(super) fn source(&self) -> Option<&Path> {
        match self {
            Self::Value(path) => Some(path),
            Self::Derived(_, operand) => operand.source(),
            _ => None,
        }
    }
}
