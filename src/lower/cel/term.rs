//! What an expression denotes, before any question is asked of it.

use std::rc::Rc;

use serde_json::Value;

use crate::cel::Function;
use crate::graph::node::NodeId;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Variable};
use crate::model::types::Types;

#[derive(Debug, Clone)]
pub(super) enum Term {
    Literal(Value),
    /// A part of the object.
    Value(Place),
    Truth(Truth),
    List(Vec<Term>),
    /// A map that the rule writes out, of literals.
    Table(Vec<(Value, Value)>),
    Sequence(Rc<Sequence>),
    Choice(Rc<(Truth, Term, Term)>),
    /// Whether it has a value, and that value.
    Optional(Rc<(Truth, Term)>),
    Sum(Vec<Term>),
    /// A count of which only the least value is known.
    AtLeast(usize),
    Derived(Derivation, Rc<Term>),
    /// A built-in type's field that this release lacks. It reads as the zero of whatever it meets.
    Absent,
    /// Beyond JSON Schema, for this reason. It is an error unless the condition holds.
    Opaque(Cond, Rc<str>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Derivation {
    Size,
    /// A list of which only the size, its operand, is known.
    ListOfSize,
    Type,
    Remainder(u64),
    LowerCase,
    UpperCase,
    /// The parts between occurrences of a character.
    Split(char),
    /// What precedes the first occurrence of a character.
    Head(char),
    Read(Reading),
    Quantity,
    /// What `compareTo` gives for a list of two.
    Order,
    /// A map's value under the key that this variable stands for, in a loop over another map.
    Under(Variable),
}

/// A value that CEL reads out of a string.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Reading {
    Trimmed,
    /// The characters from one position up to another, or to the end.
    Slice(usize, Option<usize>),
    /// One of the parts between occurrences of a character, after the first.
    Part(char, usize),
    /// The first match of a pattern that cannot match nothing.
    Found(String),
    Position(String),
    Integer,
    Duration,
    /// A URL, an address or a range, by the function that tests for one.
    Parsed(Function),
    Scheme,
    Family(Function),
    PrefixLength,
}

/// A list or a map of the object, after any `filter` and `map`.
#[derive(Debug, Clone)]
pub(super) struct Sequence {
    pub place: Place,
    pub collection: NodeId,
    pub element_node: NodeId,
    /// Stands for an item, or for a map's key. The next variable stands for that key's value.
    pub variable: Variable,
    pub is_kept: Truth,
    pub element: Term,
}

/// A path from a variable.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Place {
    pub variable: Variable,
    /// None for a map's key, or the subject of a format.
    start: Option<NodeId>,
    steps: Vec<(Access, NodeId)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Access {
    Field(Rc<str>),
    Item(usize),
}

impl Place {
    pub(super) fn of_variable(variable: Variable, start: Option<NodeId>) -> Self {
        Self { variable, start, steps: Vec::new() }
    }

    pub(super) fn node(&self) -> Option<NodeId> {
        self.steps.last().map(|(_, node)| *node).or(self.start)
    }

    pub(super) fn is_key(&self) -> bool {
        self.node().is_none() && self.variable > 0
    }

    /// That of the last field on the way.
    pub(super) fn name(&self) -> &str {
        let mut accesses = self.steps.iter().rev().map(|(access, _)| access);
        accesses.find_map(|access| if let Access::Field(name) = access { Some(&**name) } else { None }).unwrap_or("")
    }

    pub(super) fn parent(&self) -> Option<Self> {
        Some(Self { steps: self.steps.split_last()?.1.to_vec(), ..*self })
    }

    pub(super) fn then(&self, access: Access, node: NodeId) -> Self {
        let mut next = self.clone();
        next.steps.push((access, node));
        next
    }

    /// Each step with the node that it leaves, from the last to the first.
    pub(super) fn steps_back(&self) -> impl Iterator<Item = (NodeId, &Access, NodeId)> {
        let parent =
            |index: usize| index.checked_sub(1).map_or(self.start.unwrap_or_default(), |before| self.steps[before].1);
        self.steps.iter().enumerate().rev().map(move |(index, (access, node))| (parent(index), access, *node))
    }
}

impl Term {
    pub(super) fn error() -> Self {
        Self::Opaque(Cond::FALSE, "".into())
    }

    pub(super) fn nothing() -> Self {
        Self::Optional(Rc::new((Truth::constant(false), Self::error())))
    }

    pub(super) fn choice(test: Truth, then: Self, otherwise: Self) -> Self {
        match (&test.yes, &test.no) {
            (Cond::Const(true), Cond::Const(false)) => then,
            (Cond::Const(false), Cond::Const(true)) => otherwise,
            _ => Self::Choice(Rc::new((test, then, otherwise))),
        }
    }

    /// Counts its parts against `room`, and stops where that runs out.
    pub(super) fn fits(&self, room: &mut usize) -> bool {
        *room = room.saturating_sub(1);
        *room > 0
            && match self {
                Self::List(parts) | Self::Sum(parts) => parts.iter().all(|part| part.fits(room)),
                Self::Choice(choice) => choice.1.fits(room) && choice.2.fits(room),
                Self::Optional(optional) => optional.1.fits(room),
                Self::Derived(_, operand) => operand.fits(room),
                _ => true,
            }
    }

    pub(super) fn is_quantity(&self) -> bool {
        matches!(self, Self::Derived(Derivation::Quantity, _))
    }

    /// The one part of the object that it is read from.
    pub(super) fn source(&self) -> Option<&Place> {
        match self {
            Self::Value(place) => Some(place),
            Self::Derived(_, operand) => operand.source(),
            _ => None,
        }
    }

    pub(super) fn derived(self, derivation: Derivation) -> Self {
        Self::Derived(derivation, Rc::new(self))
    }
}

pub(super) fn literal_of(term: &Term) -> Option<Value> {
    match term {
        Term::Literal(value) => Some(value.clone()),
        Term::List(items) => items.iter().map(literal_of).collect(),
        _ => None,
    }
}

pub(super) fn type_named(name: &str) -> Option<Types> {
    Some(match name {
        "string" => Types::STRING,
        "int" => Types::INTEGER,
        "double" => Types::NUMBER,
        "bool" => Types::BOOLEAN,
        "list" => Types::ARRAY,
        "map" => Types::OBJECT,
        _ => return None,
    })
}
