//! Works out the term that an expression denotes. What is the same for every object is evaluated on the way.

use std::rc::Rc;

use serde_json::Value;

use super::compiler::{Compiler, MAX_SIZE, TOO_LARGE};
use super::policy;
use super::predicate::{Comparison, type_named};
use super::term::{Derivation, Term};
use crate::cel::value::Stop;
use crate::cel::{Access, Comprehension, Expr, Function, Macro};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;

/// A long run of operands would take quadratic time.
const MOST_PREMISES: usize = 32;

impl Compiler<'_, '_> {
    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        if self.is_exhausted() {
            return self.opaque(TOO_LARGE, &[]);
        }
        let term = match expr {
            Expr::Variable(name) => return self.variable(name),
            Expr::Select(owner, name, access) => return self.select(owner, name, *access),
            Expr::Literal(value) => Term::of_json(value, &Term::Literal(Value::Null)),
            Expr::Type(name) if type_named(name).is_some() => Term::literal(*name),
            Expr::Type(name) => self.opaque(format!("uses `{name}`"), &[]),
            Expr::List(items) if !items.iter().any(|item| matches!(item, Expr::OptionalElement(_))) => {
                Term::List(items.iter().map(|item| self.term(item)).collect())
            }
            Expr::Map(entries) if let Some(entries) = self.entries(entries) => Term::Map(entries),
            Expr::Not(operand) => Term::Truth(!self.truth(operand)),
            Expr::And(operands) => Term::Truth(self.conjunction(operands, false)),
            Expr::Or(operands) => Term::Truth(!self.conjunction(operands, true)),
            Expr::Conditional(parts) => {
                let ([_, then, otherwise], test) = (&**parts, self.truth(&parts[0]));
                self.branch(&test, &mut |this, outcome| this.term(if outcome { then } else { otherwise }))
            }
            Expr::Call(Function::Validate, args) if let Some(errors) = self.format_errors(args) => errors,
            Expr::Call(function, args) if self.errors_admit() && function.may_get_wrong_overload(args) => {
                policy::unknown()
            }
            Expr::Call(function, args) => {
                let terms: Vec<Term> = args.iter().map(|arg| self.term(arg)).collect();
                self.call(*function, &terms)
            }
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::UndefinedCall(name, _) => self.opaque(format!("calls {name}()"), &[]),
            Expr::Unknown(_) if self.request.is_some() => policy::unknown(),
            Expr::List(_) | Expr::Map(_) | Expr::OptionalElement(_) | Expr::Bytes(_) | Expr::Unknown(_) => {
                self.opaque("builds a map, a message or bytes", &[])
            }
        };
        let term = match term {
            Term::Truth(truth) => Term::Truth(self.bounded(truth)),
            // Each `map(x, [x, x])` doubles a term in one step.
            other if !other.fits(&mut { MAX_SIZE }) => self.opaque(TOO_LARGE, &[]),
            other => other,
        };
        self.note_hidden_errors(&term);
        term
    }

    fn variable(&mut self, name: &str) -> Term {
        match self.names.iter().rfind(|(own, _)| own == name) {
            Some((_, term)) => term.clone(),
            None => self.variable_of_request(name).unwrap_or_else(|| self.opaque(format!("uses `{name}`"), &[])),
        }
    }

    fn select(&mut self, owner: &Expr, name: &str, access: Access) -> Term {
        let owner = self.declared_variables(owner, name).unwrap_or_else(|| self.term(owner));
        self.access(&owner, &Term::literal(name), access)
    }

    /// Those of a map whose keys are constants.
    fn entries(&mut self, entries: &[[Expr; 2]]) -> Option<Rc<[(Value, Term)]>> {
        let mut entry = |[key, value]: &[Expr; 2]| match value {
            Expr::OptionalElement(_) => None,
            _ => Some((self.term(key).as_json()?, self.term(value))),
        };
        entries.iter().map(&mut entry).collect()
    }

    /// `a && b`, or `!a && !b` if `negates`. Each operand matters only where the earlier ones are not false.
    fn conjunction(&mut self, operands: &[Expr], negates: bool) -> Truth {
        let (shortfall, mut truths, mut premise) = (self.shortfall.clone(), Vec::new(), Cond::TRUE);
        for operand in operands {
            let truth = self.assuming(&premise, |this| this.truth(operand));
            let truth = if negates { !truth } else { truth };
            if truth.as_constant() == Some(false) && !self.is_too_large {
                // What could not be said of the earlier operands makes no difference.
                self.shortfall = shortfall;
                return truth;
            }
            // Where an operand is an error, a later one can still make the result false.
            if truth.never_fails && truths.len() < MOST_PREMISES {
                premise = Cond::all([premise, truth.yes.clone()]);
            }
            truths.push(truth);
        }
        Truth::all(truths)
    }

    fn comprehension(&mut self, own: &Comprehension) -> Term {
        let range = self.term(&own.range);
        let body =
            |this: &mut Self, value: &Term| this.with_name(&own.variable, value.clone(), |this| this.term(&own.body));
        if own.kind == Macro::Bind {
            return body(self, &range);
        }
        let is_test = matches!(own.kind, Macro::All | Macro::Exists | Macro::ExistsOne);
        self.by_cases(&range, &mut |this, range| match (own.kind, &own.key, range) {
            (Macro::OptMap | Macro::OptFlatMap, _, Term::Optional(None)) => Term::NONE,
            (Macro::OptMap, _, Term::Optional(Some(value))) => body(this, value).some(),
            (Macro::OptFlatMap, _, Term::Optional(Some(value))) => body(this, value),
            (kind, None, _) if is_test || matches!(kind, Macro::Filter | Macro::Map) => {
                this.iterate(kind, range, &mut |this, element| body(this, element))
            }
            (kind, Some(first), _) if is_test => this.iterate(kind, range, &mut |this, element| {
                let (key, value) = match this.is_list(range) {
                    true => (this.opaque("uses an item's position", &[]), element.clone()),
                    false => (element.clone(), this.access(range, element, Access::Read)),
                };
                this.with_name(first, key, |this| body(this, &value))
            }),
            _ => this.opaque("transforms or sorts a collection", &[range]),
        })
    }

    fn call(&mut self, function: Function, args: &[Term]) -> Term {
        // A fallback is evaluated only where it is needed.
        let evaluated = if matches!(function, Function::Or | Function::OrValue) { &args[..1] } else { args };
        // The cases of a sum would multiply, and a comparison goes through them itself.
        let keeps_choices = function == Function::Plus || Comparison::of(function).is_some();
        if let Some(at) = evaluated.iter().position(|arg| matches!(arg, Term::Choice(_)) && !keeps_choices) {
            let with_case = |case: &Term| [&args[..at], std::slice::from_ref(case), &args[at + 1..]].concat();
            return self.by_cases(&args[at], &mut |this, case| this.call(function, &with_case(case)));
        }
        let term = self.evaluate(function, args).or_else(|| self.call_in_policy(function, args));
        let term = term.or_else(|| self.operator(function, args)).or_else(|| self.quantity_function(function, args));
        let term = term.or_else(|| self.text_function(function, args)).or_else(|| self.text_test(function, args));
        term.unwrap_or_else(|| {
            let reason = function.name().map_or("calculates with values".into(), |name| format!("calls {name}()"));
            self.opaque(reason, &Vec::from_iter(evaluated))
        })
    }

    /// The value of a call whose arguments are all constants.
    fn evaluate(&self, function: Function, args: &[Term]) -> Option<Term> {
        let args = args.iter().map(|arg| Some(Expr::of(&arg.as_json()?))).collect::<Option<_>>()?;
        match Expr::Call(function, args).constant() {
            Ok(value) => Some(Term::of_json(&value, &Term::Literal(Value::Null))),
            Err(Stop::Error(_)) if self.view.is_custom || self.request.is_some() => Some(Term::error()),
            Err(_) => None,
        }
    }

    /// The operators, and the functions of CEL's core.
    fn operator(&mut self, function: Function, args: &[Term]) -> Option<Term> {
        if let (Some(comparison), [left, right]) = (Comparison::of(function), args) {
            return Some(Term::Truth(self.compare(left, comparison, right)));
        }
        Some(match (function, args) {
            (Function::In, [item, collection]) => Term::Truth(self.is_in(item, collection)),
            (Function::Index, [owner, key]) => self.access(owner, key, Access::Read),
            (Function::OptionalIndex, [owner, key]) => self.access(owner, key, Access::Optional),
            (Function::OptionalNone, []) => Term::NONE,
            (Function::OptionalOf, [value]) => value.clone().some(),
            (Function::HasValue, [Term::Optional(value)]) => Term::literal(value.is_some()),
            (Function::Value, [Term::Optional(None)]) => Term::error(),
            (Function::Value | Function::OrValue, [Term::Optional(Some(value)), ..]) => Term::clone(value),
            (Function::Or | Function::OrValue, [Term::Optional(None), fallback]) => fallback.clone(),
            // The server passes on a value that is no optional, too.
            (Function::Or | Function::OrValue | Function::Dyn, [value, ..]) => value.clone(),
            (Function::Size, [operand]) => operand.derived(Derivation::Size),
            (Function::Type, [operand]) => operand.derived(Derivation::Type),
            (Function::Remainder, [operand, Term::Literal(divisor)]) => {
                operand.derived(Derivation::Remainder(divisor.as_u64().filter(|divisor| *divisor > 0)?))
            }
            (Function::Plus, [first, second]) if self.is_list(first) || self.is_list(second) => {
                self.join(first, second)?
            }
            (Function::Plus, [Term::Sum(parts), last]) => Term::Sum([parts, std::slice::from_ref(last)].concat()),
            (Function::Plus, [_, _]) => Term::Sum(args.to_vec()),
            (Function::Minus, [number, less]) => {
                Term::Sum(vec![number.clone(), Term::literal(less.as_constant()?.as_i64()?.checked_neg()?)])
            }
            (Function::Sum, [Term::List(parts)]) => Term::Sum(parts.to_vec()),
            (Function::SetsContains, [all, some]) => Term::Truth(self.are_in(Macro::All, some, all)),
            (Function::SetsIntersects, [a, b]) => Term::Truth(self.are_in(Macro::Exists, a, b)),
            (Function::SetsEquivalent, [a, b]) => {
                Term::Truth(Truth::all([self.are_in(Macro::All, b, a), self.are_in(Macro::All, a, b)]))
            }
            _ => return None,
        })
    }
}
