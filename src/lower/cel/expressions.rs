//! From an expression to the term that it denotes.

use std::rc::Rc;

use serde_json::Value;

use super::compiler::{Compiler, MAX_SIZE};
use super::question::{Comparison, Test};
use super::term::{Access, Derivation, Place, Term, type_named};
use crate::cel::{Expr, Loop};
use crate::graph::node::{Need, Node, NodeId, Position};
use crate::lower::cond::Cond;
use crate::lower::truth::Truth;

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
            Expr::Name(name) => match self.names.iter().rev().find(|(known, _)| known == name) {
                Some((_, term)) => term.clone(),
                None if type_named(name).is_some() => Term::Literal(name.as_str().into()),
                None => self.opaque(format!("uses `{name}`"), &[]),
            },
            Expr::List(items) => Term::List(items.iter().map(|item| self.term(item)).collect()),
            Expr::Select(operand, field) => {
                let operand = self.term(operand);
                self.select(&operand, field, true)
            }
            Expr::Has(operand, field) => {
                let operand = self.term(operand);
                Term::Truth(self.has(&operand, field, true))
            }
            Expr::Loop { kind, range, variable, body } => {
                let range = self.term(range);
                self.run_loop(*kind, &range, variable, body)
            }
            Expr::Call { function, is_method, args } => self.call(function, *is_method, args),
            Expr::Table(entries) => Term::Table(entries.clone()),
            Expr::Other(_) => self.opaque("builds a map, a message or bytes", &[]),
        };
        match term {
            Term::Truth(truth) => Term::Truth(self.bounded(truth)),
            // Each `map(x, [x, x])` doubles a term in one step.
            other if !other.fits(&mut { MAX_SIZE }) => self.opaque("is too large to compile", &[]),
            other => other,
        }
    }

    fn call(&mut self, function: &str, is_method: bool, args: &[Expr]) -> Term {
        match (function, args) {
            ("_&&_", _) => return Term::Truth(Truth::all(args.iter().map(|arg| self.truth(arg)))),
            ("_||_", _) => return Term::Truth(Truth::any(args.iter().map(|arg| self.truth(arg)))),
            ("!_", [operand]) => return Term::Truth(!self.truth(operand)),
            ("_?_:_", [test, then, otherwise]) => {
                return Term::choice(self.truth(test), self.term(then), self.term(otherwise));
            }
            ("optMap" | "optFlatMap", [operand, Expr::Name(name), body]) => {
                if let Term::Optional(optional) = self.term(operand) {
                    let mapped = self.with_name(name, optional.1.clone(), |this| this.term(body));
                    return self.optional(optional.0.clone(), mapped);
                }
            }
            ("all" | "exists" | "existsOne" | "exists_one", [range, Expr::Name(key), Expr::Name(value), body]) => {
                let range = self.term(range);
                return self.run_pair_loop(function, &range, (key, value), body);
            }
            ("existsOne", [range, Expr::Name(variable), body]) => {
                let range = self.term(range);
                return self.run_loop(Loop::ExistsOne, &range, variable, body);
            }
            ("quantity" | "@amount", [operand]) if !is_method => return self.quantity(operand),
            ("none", [Expr::Name(library)]) if library == "optional" => return Term::nothing(),
            ("of", [Expr::Name(library), value]) if library == "optional" => {
                return Term::Optional(Rc::new((Truth::constant(true), self.term(value))));
            }
            _ => {}
        }
        if let Some(term) = self.format_library(function, args).or_else(|| self.sets_library(function, args)) {
            return term;
        }
        let terms: Vec<Term> = args.iter().map(|arg| self.term(arg)).collect();
        self.apply(function, &terms).unwrap_or_else(|| {
            // A method may be a macro, which need not evaluate its other arguments.
            let evaluated: Vec<&Term> = terms.iter().take(if is_method { 1 } else { terms.len() }).collect();
            let is_operator = function.contains('_') && !function.starts_with(char::is_alphabetic);
            self.opaque(
                if is_operator { "calculates with values".into() } else { format!("calls {function}()") },
                &evaluated,
            )
        })
    }

    fn apply(&mut self, function: &str, terms: &[Term]) -> Option<Term> {
        if let (Some(comparison), [left, right]) = (Comparison::named(function), terms) {
            return Some(Term::Truth(self.compare(left, comparison, right)));
        }
        if let Some(term) = self.reading(function, terms).or_else(|| self.quantity_method(function, terms)) {
            return Some(term);
        }
        Some(match (function, terms) {
            ("_[_]", [Term::Table(entries), key]) => {
                entries.iter().rev().fold(Term::error(), |rest, (known, value)| {
                    Term::choice(self.test(key, &Test::is(known.clone())), Term::Literal(value.clone()), rest)
                })
            }
            ("_-_", [number, Term::Literal(less)]) => {
                Term::Sum(vec![number.clone(), Term::Literal(less.as_i64()?.checked_neg()?.into())])
            }
            ("@in", [item, collection]) => Term::Truth(self.is_in(item, collection)),
            ("_[_]", [operand, index]) => self.index(operand, index),
            ("_?._" | "_[?_]", [operand, Term::Literal(Value::String(field))]) => {
                let is_name = function == "_?._";
                let is_set = self.has(operand, field, is_name);
                let value = self.select(operand, field, is_name);
                self.optional(is_set, value)
            }
            ("hasValue", [Term::Optional(optional)]) => Term::Truth(optional.0.clone()),
            ("value", [Term::Optional(optional)]) => {
                Term::choice(optional.0.clone(), optional.1.clone(), Term::error())
            }
            ("orValue", [Term::Optional(optional), fallback]) => {
                Term::choice(optional.0.clone(), optional.1.clone(), fallback.clone())
            }
            ("or", [Term::Optional(first), Term::Optional(second)]) => {
                let has_value = first.0.clone().choose(Truth::constant(true), second.0.clone());
                Term::Optional(Rc::new((has_value, Term::choice(first.0.clone(), first.1.clone(), second.1.clone()))))
            }
            ("size", [operand]) => operand.clone().derived(Derivation::Size),
            ("type", [operand]) => operand.clone().derived(Derivation::Type),
            ("dyn", [operand]) => operand.clone(),
            ("-_", [Term::Literal(Value::Number(number))]) => Term::Literal(match number.as_i64() {
                Some(whole) => whole.checked_neg()?.into(),
                None => (-number.as_f64()?).into(),
            }),
            ("_%_", [operand, Term::Literal(divisor)]) => {
                operand.clone().derived(Derivation::Remainder(divisor.as_u64().filter(|by| *by > 0)?))
            }
            ("_+_", [Term::Sum(parts), last]) => Term::Sum([parts, std::slice::from_ref(last)].concat()),
            ("_+_", [_, _]) => Term::Sum(terms.to_vec()),
            ("sum", [Term::List(parts)]) => Term::Sum(parts.clone()),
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
