//! Fields, map entries and list items: reading them, and testing for them.

use std::rc::Rc;

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::Test;
use super::term::{Access, Derivation, Place, Term};
use crate::cel::Name;
use crate::graph::node::{Node, NodeId};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::{COUNTED_POSITIONS, Truth};

/// How a field or a map's key is written.
#[derive(Clone, Copy)]
pub(super) enum Key<'k> {
    /// After a dot, where a field's name may be escaped.
    Name(&'k Name),
    Text(&'k str),
}

impl Key<'_> {
    fn as_written(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Text(text) => text,
        }
    }

    fn undeclared(self) -> String {
        format!("reads `{}`, which the schema does not declare", self.as_written())
    }
}

impl Compiler<'_, '_> {
    /// The name and the node of a field or a map's entry.
    fn child(&self, place: &Place, key: Key) -> Option<(Rc<str>, NodeId)> {
        let node = self.node(place)?;
        if node.is_map() {
            return Some((key.as_written().into(), node.element?));
        }
        let field = if let Key::Name(name) = key { name.unescaped() } else { key.as_written().into() };
        node.field(&field).map(|id| (field.into(), id))
    }

    fn lacks_fields_silently(&self, place: &Place) -> bool {
        self.node(place).is_some_and(|node| node.is_go() && !node.fields.is_empty())
    }

    pub(super) fn select(&mut self, operand: &Term, key: Key) -> Term {
        match operand {
            Term::Value(place) => match self.child(place, key) {
                Some((name, node)) => Term::Value(place.then(Access::Field(name), node)),
                None if self.lacks_fields_silently(place) => Term::Absent,
                None => self.opaque(key.undeclared(), &[operand]),
            },
            Term::Optional(optional) => {
                let is_set = self.has(operand, key);
                Term::Optional(Rc::new((is_set, self.select(&optional.1, key))))
            }
            Term::Choice(choice) if !self.is_exhausted() => {
                Term::choice(choice.0.clone(), self.select(&choice.1, key), self.select(&choice.2, key))
            }
            Term::Absent => Term::Absent,
            other => self.opaque("reads a field of a computed value", &[other]),
        }
    }

    pub(super) fn has(&mut self, operand: &Term, key: Key) -> Truth {
        match operand {
            Term::Value(place) => match (self.child(place, key), place.node()) {
                (Some((name, node)), Some(parent)) => {
                    let is_set = self.view.is_set(&name, node);
                    let truth = match (self.view.is_vague(parent, &name, node), self.view.graph[node].is_uncertain) {
                        (false, _) => self.view.unless_applied_away(&name, node, is_set),
                        (true, true) => Truth { yes: is_set, no: Cond::TRUE, never_fails: true },
                        (true, false) => Truth { yes: Cond::TRUE, no: !is_set, never_fails: true },
                    };
                    self.truth_at(place, truth)
                }
                _ if self.lacks_fields_silently(place) => Truth::constant(false),
                _ => self.give_up(key.undeclared(), &[operand]),
            },
            Term::Optional(optional) => optional.0.clone().choose(self.has(&optional.1, key), Truth::constant(false)),
            Term::Choice(choice) if !self.is_exhausted() => {
                choice.0.clone().choose(self.has(&choice.1, key), self.has(&choice.2, key))
            }
            Term::Absent => Truth::constant(false),
            other => {
                let unknown = self.opaque("reads a field of a computed value", &[other]);
                self.test(&unknown, &Test::is(true.into()))
            }
        }
    }

    /// `list[size(list) - 1]`, by the cases of a short list's size.
    fn item_from_end(&mut self, list: &Place, index: &[Term]) -> Option<Term> {
        let [size @ Term::Derived(Derivation::Size, measured), Term::Literal(offset)] = index else { return None };
        let (node, back) = (self.node(list)?, usize::try_from(offset.as_i64()?.checked_neg()?).ok()?);
        let (item, longest) = (node.element?, node.max_items()?);
        let fits =
            matches!(&**measured, Term::Value(place) if place == list) && back > 0 && longest <= COUNTED_POSITIONS;
        let by_size = |rest, length: usize| {
            Term::choice(
                self.test(size, &Test::is(length.into())),
                Term::Value(list.then(Access::Item(length - back), item)),
                rest,
            )
        };
        fits.then(|| (back..=longest).fold(Term::error(), by_size))
    }

    pub(super) fn index(&mut self, operand: &Term, index: &Term) -> Term {
        const LAST_POSITION: u64 = 64;
        let position = match index {
            Term::Literal(Value::String(key)) => return self.select(operand, Key::Text(key)),
            Term::Literal(number) => {
                number.as_u64().filter(|position| *position < LAST_POSITION).map(|position| position as usize)
            }
            _ => None,
        };
        let element = |place: &Place| self.node(place).and_then(|node| node.element);
        let found = match (operand, index, position) {
            (Term::Absent, ..) => Some(Term::Absent),
            (Term::List(items), _, Some(position)) => items.get(position).cloned(),
            (Term::Derived(Derivation::Split(separator), text), _, Some(0)) => {
                Some(Term::Derived(Derivation::Head(*separator), Rc::clone(text)))
            }
            (Term::Value(place), _, Some(position)) if self.node(place).is_some_and(Node::is_list) => {
                element(place).map(|item| Term::Value(place.then(Access::Item(position), item)))
            }
            (Term::Value(list), Term::Sum(parts), _) => self.item_from_end(list, parts),
            (Term::Value(map), Term::Value(key), _) if self.node(map).is_some_and(Node::is_map) && key.is_key() => {
                Some(match self.loops.contains(&(key.variable, map.clone())) {
                    true => Term::Value(Place::of_variable(key.variable + 1, element(map))),
                    false => operand.clone().derived(Derivation::Under(key.variable)),
                })
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.opaque("looks one value up by another", &[operand, index]))
    }
}
