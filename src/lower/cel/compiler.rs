//! The state of one rule's compilation, its limits, and how it goes through the cases of a choice.

use std::rc::Rc;

use super::Environment;
use super::loops::Loops;
use super::policy::Request;
use super::predicate::Predicate;
use super::spot_checks;
use super::term::{Choice, Path, Term};
use crate::cel::Expr;
use crate::graph::node::Node;
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::constraints::overlay::Formats;
use crate::lower::defaulting::View;

/// The most parts that a condition may have. Past it, an expression counts as one that cannot be expressed.
pub(super) const MAX_SIZE: usize = 6_000;
/// The most steps that one rule may take to compile.
const MAX_WORK: usize = 20_000;
pub(super) const TOO_LARGE: &str = "is too large to compile";

pub(super) struct Compiler<'c, 'a> {
    pub view: View<'c, 'a>,
    pub formats: Option<Formats<'c>>,
    /// `self`, or a policy's `object`.
    pub subject: Path,
    /// The variables in scope. A later one hides an earlier one.
    pub names: Vec<(String, Term)>,
    /// Present while an admission policy's expression is compiled.
    pub request: Option<Rc<Request<'c>>>,
    pub loops: Loops,
    pub spot_checks: spot_checks::State,
    /// What holds wherever the present expression matters, as `has(a)` does in `has(a) && …`.
    premises: Vec<Cond>,
    pub work: usize,
    /// Whether a part was given up for its size or its work.
    pub is_too_large: bool,
    pub shortfall: Option<String>,
    pub format_shortfall: Option<String>,
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(super) fn new(Environment { view, formats, subject, spot_checks }: Environment<'c, 'a>) -> Self {
        let subject = Path::of_variable(0, subject);
        Self {
            view,
            formats,
            names: vec![("self".into(), Term::Value(subject.clone())), ("oldSelf".into(), Term::NONE)],
            subject,
            request: None,
            loops: Loops::default(),
            spot_checks: spot_checks::State::new(spot_checks),
            premises: Vec::new(),
            work: 0,
            is_too_large: false,
            shortfall: None,
            format_shortfall: None,
        }
    }

    pub(super) fn node(&self, path: &Path) -> Option<&'c Node<'a>> {
        path.node.map(|id| &self.view.graph[id])
    }

    /// The node of a term that is a part of the object.
    pub(super) fn node_of(&self, term: &Term) -> Option<&'c Node<'a>> {
        if let Term::Value(path) = term { self.node(path) } else { None }
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Truth {
        let term = self.term(expr);
        self.as_truth(term)
    }

    pub(super) fn as_truth(&mut self, term: Term) -> Truth {
        match term {
            Term::Truth(truth) => truth,
            other => self.test(&other, &Predicate::is(true)),
        }
    }

    /// Notes that the schema will say less than the rule.
    pub(super) fn fall_short(&mut self, reason: impl Into<String>) {
        self.shortfall.get_or_insert_with(|| reason.into());
    }

    /// Gives up on a question about these terms, but keeps that reading them must not fail.
    pub(super) fn give_up(&mut self, reason: &str, operands: &[&Term]) -> Truth {
        let unknown = self.opaque(reason, operands);
        self.as_truth(unknown)
    }

    /// A value that is computed from these terms in a way that a schema cannot follow.
    pub(super) fn opaque(&self, reason: impl Into<Rc<str>>, operands: &[&Term]) -> Term {
        // The first reason is the cause; the rest follow from it.
        let first = operands.iter().find_map(|operand| match operand {
            Term::Opaque(_, reason) if !reason.is_empty() => Some(Rc::clone(reason)),
            _ => None,
        });
        let needs = Cond::all(operands.iter().map(|operand| self.defined(operand)));
        Term::Opaque(needs, first.unwrap_or_else(|| reason.into()))
    }

    /// Holds at least where evaluating the term is no error.
    pub(super) fn defined(&self, term: &Term) -> Cond {
        match term {
            Term::Value(path) => self.at(path, Cond::TRUE),
            Term::Sequence(sequence) => self.at(&sequence.path, Cond::TRUE),
            Term::Truth(truth) => truth.defined(),
            Term::Opaque(needs, _) => needs.clone(),
            Term::Choice(choice) => choice.test.select(self.defined(&choice.then), self.defined(&choice.otherwise)),
            other => Cond::all(other.parts().into_iter().map(|part| self.defined(part))),
        }
    }

    /// Counts one step, and says whether the rule has had its share.
    pub(super) fn is_exhausted(&mut self) -> bool {
        self.work += 1;
        if self.work > MAX_WORK {
            self.is_too_large = true;
            self.fall_short(TOO_LARGE);
        }
        self.work > MAX_WORK
    }

    pub(super) fn bounded(&mut self, truth: Truth) -> Truth {
        if truth.size() <= MAX_SIZE {
            return truth;
        }
        // Large parts are slow to combine, so they use up the rule's share sooner.
        self.work += MAX_WORK / 8;
        self.is_too_large = true;
        self.give_up("would need too large a schema", &[])
    }

    pub(super) fn with_name(&mut self, name: &str, term: Term, body: impl FnOnce(&mut Self) -> Term) -> Term {
        self.names.push((name.to_owned(), term));
        let result = body(self);
        self.names.pop();
        result
    }

    pub(super) fn assuming<T>(&mut self, premise: &Cond, job: impl FnOnce(&mut Self) -> T) -> T {
        self.premises.push(premise.clone());
        let result = job(self);
        self.premises.pop();
        result
    }

    /// `test ? arm(true) : arm(false)`. An arm that cannot be reached is not compiled.
    pub(super) fn branch(&mut self, test: &Truth, arm: &mut dyn FnMut(&mut Self, bool) -> Term) -> Term {
        let is_implied = |side: &Cond| self.premises.iter().any(|premise| premise.implies(side));
        let implied = [true, false].into_iter().find(|outcome| is_implied(test.side(*outcome)) && test.is_two_valued());
        if let Some(outcome) = test.as_constant().or(implied) {
            return arm(self, outcome);
        }
        let [then, otherwise] =
            [true, false].map(|outcome| self.assuming(test.side(outcome), |this| arm(this, outcome)));
        Term::choice(test.clone(), then, otherwise)
    }

    /// Goes on from each term that this one may turn out to be. What is opaque stays so.
    pub(super) fn by_cases(&mut self, term: &Term, next: &mut dyn FnMut(&mut Self, &Term) -> Term) -> Term {
        match term {
            Term::Choice(_) if self.is_exhausted() => self.opaque(TOO_LARGE, &[]),
            Term::Choice(choice) => {
                self.branch(&choice.test, &mut |this, outcome| this.by_cases(choice.arm(outcome), next))
            }
            Term::Opaque(..) => term.clone(),
            _ => next(self, term),
        }
    }

    /// Asks the same question of both arms.
    pub(super) fn ask_arms(&mut self, choice: &Choice, ask: &mut dyn FnMut(&mut Self, &Term) -> Truth) -> Truth {
        let answer = self.branch(&choice.test, &mut |this, outcome| Term::Truth(ask(this, choice.arm(outcome))));
        let truth = self.as_truth(answer);
        self.bounded(truth)
    }
}
