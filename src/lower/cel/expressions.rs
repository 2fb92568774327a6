//! From an expression to the term that it denotes.

use std::rc::Rc;

use serde_json::Value;

use super::access::Key;
use super::compiler::{Compiler, MAX_SIZE};
use super::predicate::{Comparison, Test};
use super::term::{Access, Derivation, Place, Term, type_named};
use crate::cel::{self, Comprehension, Expr, Function, Macro};
use crate::graph::node::{Need, Node, NodeId, Position};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;

impl<'a> Compiler<'_, 'a> {
    pub(super) fn node(&self, place: &Place) -> Option<&Node<'a>> {
        place.node().map(|id| &self.view.graph[id])
    }

    /// The place can be read, and its value satisfies `cond`.
    pub(super) fn at(&self, place: &Place, cond: Cond) -> Cond {
        let on_variable = place.steps_back().fold(cond, |cond, (parent, access, node)| match access {
            Access::Field(name) => self.view.read(parent, name, node, cond),
            Access::Item(index) => self.view.read_item(*index, node, cond),
        });
        Cond::on(place.variable, on_variable)
    }

    /// Lifts a truth about the value at a place to one about its variable.
    pub(super) fn truth_at(&self, place: &Place, truth: Truth) -> Truth {
        let graph = self.view.graph;
        let is_vague = |(parent, access, node): (NodeId, &Access, NodeId)| matches!(access, Access::Field(name) if self.view.is_vague(parent, name, node));
        if place.steps_back().all(|step| graph[step.2].is_go() && !is_vague(step)) && truth.no == !truth.yes.clone() {
            return Truth::exactly(self.at(place, truth.yes));
        }
        let always_reads = |node: &Node| {
            let is_there = node.position == Position::Field && (node.need != Need::Optional || node.default.is_some());
            node.is_go() || (is_there && !node.schema.nullable && !node.is_dropped)
        };
        let never_fails = truth.never_fails && place.steps_back().all(|(_, _, node)| always_reads(&graph[node]));
        Truth { yes: self.at(place, truth.yes), no: self.at(place, truth.no), never_fails }
    }

    /// When evaluating the term is not an error.
    pub(super) fn defined(&self, term: &Term) -> Cond {
        match term {
            Term::Value(place) => self.at(place, Cond::TRUE),
            Term::Truth(truth) => truth.defined(),
            Term::List(parts) | Term::Sum(parts) => Cond::all(parts.iter().map(|part| self.defined(part))),
            Term::Sequence(sequence) => self.at(&sequence.place, Cond::TRUE),
            Term::Choice(choice) => choice.0.defined(),
            Term::Optional(optional) => optional.0.defined(),
            Term::Derived(_, operand) => self.defined(operand),
            Term::Opaque(needs, _) => needs.clone(),
            Term::Literal(_) | Term::Table(_) | Term::AtLeast(_) | Term::Absent => Cond::TRUE,
        }
    }

    pub(super) fn opaque(&self, reason: impl Into<Rc<str>>, operands: &[&Term]) -> Term {
        // The first reason is the cause; the rest follow from it.
        let first = operands.iter().find_map(|operand| match operand {
            Term::Opaque(_, reason) if !reason.is_empty() => Some(Rc::clone(reason)),
            _ => None,
        });
        Term::Opaque(
            Cond::all(operands.iter().map(|operand| self.defined(operand))),
            first.unwrap_or_else(|| reason.into()),
        )
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        if self.is_exhausted() {
            return self.opaque("is too large to compile", &[]);
        }
        let term = match expr {
            Expr::Literal(value) => Term::Literal(value.clone()),
            Expr::Type(name) if type_named(name).is_some() => Term::Literal((*name).into()),
            Expr::Type(name) => self.opaque(format!("uses `{name}`"), &[]),
            Expr::Variable(name) => match self.names.iter().rfind(|(known, _)| **known == **name) {
                Some((_, term)) => term.clone(),
                None => self.opaque(format!("uses `{name}`"), &[]),
            },
            Expr::List(items) if !items.iter().any(|item| matches!(item, Expr::OptionalElement(_))) => {
                Term::List(items.iter().map(|item| self.term(item)).collect())
            }
            Expr::Map(entries) if let Some(table) = table_of(entries) => Term::Table(table),
            Expr::Select(owner, name, access) => {
                let owner = self.term(owner);
                self.access(&owner, Key::Name(name), *access)
            }
            Expr::Not(operand) => Term::Truth(!self.truth(operand)),
            Expr::And(operands) => Term::Truth(Truth::all(operands.iter().map(|operand| self.truth(operand)))),
            Expr::Or(operands) => Term::Truth(Truth::any(operands.iter().map(|operand| self.truth(operand)))),
            Expr::Conditional(parts) => Term::choice(self.truth(&parts[0]), self.term(&parts[1]), self.term(&parts[2])),
            Expr::Call(function, args) => self.call(*function, args),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::UndefinedCall(name, _) => self.opaque(format!("calls {name}()"), &[]),
            Expr::Error => Term::error(),
            Expr::List(_) | Expr::Map(_) | Expr::OptionalElement(_) | Expr::Bytes(_) | Expr::Unknown(_) => {
                self.opaque("builds a map, a message or bytes", &[])
            }
        };
        match term {
            Term::Truth(truth) => Term::Truth(self.bounded(truth)),
            // Each `map(x, [x, x])` doubles a term in one step.
            other if !other.fits(&mut { MAX_SIZE }) => self.opaque("is too large to compile", &[]),
            other => other,
        }
    }

    fn comprehension(&mut self, own: &Comprehension) -> Term {
        match (own.kind, self.term(&own.range), &own.key) {
            (Macro::All | Macro::Exists | Macro::ExistsOne | Macro::Filter | Macro::Map, range, None) => {
                self.run_loop(own.kind, &range, &own.variable, &own.body)
            }
            (Macro::All | Macro::Exists | Macro::ExistsOne, range, Some(key)) => {
                self.run_pair_loop(own.kind, &range, (key, &own.variable), &own.body)
            }
            (Macro::OptMap | Macro::OptFlatMap, Term::Optional(optional), _) => {
                let mapped = self.with_name(&own.variable, optional.1.clone(), |this| this.term(&own.body));
                self.optional(optional.0.clone(), mapped)
            }
            // A bound value that is never read need not have one.
            (Macro::Bind, ..) => self.opaque("calls bind()", &[]),
            (_, range, _) => self.opaque("transforms or sorts a collection", &[&range]),
        }
    }

    fn call(&mut self, function: Function, args: &[Expr]) -> Term {
        match (function, args) {
            (Function::Quantity | Function::ResourceAmount, [operand]) => return self.quantity(operand),
            (Function::OptionalNone, []) => return Term::nothing(),
            (Function::OptionalOf, [value]) => {
                return Term::Optional(Rc::new((Truth::constant(true), self.term(value))));
            }
            _ => {}
        }
        if let Some(term) = self.format_library(function, args).or_else(|| self.sets_library(function, args)) {
            return term;
        }
        let terms: Vec<Term> = args.iter().map(|arg| self.term(arg)).collect();
        self.apply(function, &terms).unwrap_or_else(|| {
            let has_fallback = matches!(function, Function::Or | Function::OrValue);
            let evaluated: Vec<&Term> = terms.iter().take(if has_fallback { 1 } else { terms.len() }).collect();
            let reason = function.name().map_or("calculates with values".into(), |name| format!("calls {name}()"));
            self.opaque(reason, &evaluated)
        })
    }

    fn access(&mut self, owner: &Term, key: Key, access: cel::Access) -> Term {
        match access {
            cel::Access::Read => self.select(owner, key),
            cel::Access::Has => Term::Truth(self.has(owner, key)),
            cel::Access::Optional => {
                let (is_set, value) = (self.has(owner, key), self.select(owner, key));
                self.optional(is_set, value)
            }
        }
    }

    fn apply(&mut self, function: Function, terms: &[Term]) -> Option<Term> {
        if let (Some(comparison), [left, right]) = (Comparison::of(function), terms) {
            return Some(Term::Truth(self.compare(left, comparison, right)));
        }
        if let Some(term) = self.reading(function, terms).or_else(|| self.quantity_method(function, terms)) {
            return Some(term);
        }
        Some(match (function, terms) {
            (Function::Index, [Term::Table(entries), key]) => {
                entries.iter().rev().fold(Term::error(), |rest, (known, value)| {
                    Term::choice(self.test(key, &Test::is(known.clone())), Term::Literal(value.clone()), rest)
                })
            }
            (Function::Minus, [number, Term::Literal(less)]) => {
                Term::Sum(vec![number.clone(), Term::Literal(less.as_i64()?.checked_neg()?.into())])
            }
            (Function::In, [item, collection]) => Term::Truth(self.is_in(item, collection)),
            (Function::Index, [operand, index]) => self.index(operand, index),
            (Function::OptionalIndex, [owner, Term::Literal(Value::String(key))]) => {
                self.access(owner, Key::Text(key), cel::Access::Optional)
            }
            (Function::HasValue, [Term::Optional(optional)]) => Term::Truth(optional.0.clone()),
            (Function::Value, [Term::Optional(optional)]) => {
                Term::choice(optional.0.clone(), optional.1.clone(), Term::error())
            }
            (Function::OrValue, [Term::Optional(optional), fallback]) => {
                Term::choice(optional.0.clone(), optional.1.clone(), fallback.clone())
            }
            (Function::Or, [Term::Optional(first), Term::Optional(second)]) => {
                let has_value = first.0.clone().choose(Truth::constant(true), second.0.clone());
                Term::Optional(Rc::new((has_value, Term::choice(first.0.clone(), first.1.clone(), second.1.clone()))))
            }
            (Function::Size, [operand]) => operand.clone().derived(Derivation::Size),
            (Function::Type, [operand]) => operand.clone().derived(Derivation::Type),
            (Function::Dyn, [operand]) => operand.clone(),

            (Function::Remainder, [Term::Literal(number), Term::Literal(divisor)]) => {
                Term::Literal(number.as_i64()?.checked_rem(divisor.as_i64()?)?.into())
            }
            (Function::Remainder, [operand, Term::Literal(divisor)]) => {
                operand.clone().derived(Derivation::Remainder(divisor.as_u64().filter(|by| *by > 0)?))
            }
            (Function::Plus, [Term::Sum(parts), last]) => Term::Sum([parts, std::slice::from_ref(last)].concat()),
            (Function::Plus, [_, _]) => Term::Sum(terms.to_vec()),
            (Function::Sum, [Term::List(parts)]) => Term::Sum(parts.clone()),
            _ => return self.string_function(function, terms),
        })
    }

    fn optional(&mut self, has_value: Truth, value: Term) -> Term {
        Term::Optional(Rc::new(match value {
            Term::Optional(inner) => (has_value.choose(inner.0.clone(), Truth::constant(false)), inner.1.clone()),
            value => (has_value, value),
        }))
    }
}

/// The entries of a short map of literals.
fn table_of(entries: &[[Expr; 2]]) -> Option<Vec<(Value, Value)>> {
    const MOST_ENTRIES: usize = 16;
    let entry = |entry: &[Expr; 2]| match entry {
        [Expr::Literal(key), Expr::Literal(value)] => Some((key.clone(), value.clone())),
        _ => None,
    };
    entries.iter().map(entry).collect::<Option<Vec<_>>>().filter(|entries| entries.len() <= MOST_ENTRIES)
}
