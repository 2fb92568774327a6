//! The state of one rule's compilation, and its limits.

use serde_json::Value;

use super::predicate::Test;
use super::term::{Place, Term};
use crate::cel::Expr;
use crate::graph::node::NodeId;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Variable};
use crate::lower::defaulting::View;

/// The most parts that a condition may have. Past it, an expression counts as one that cannot be expressed.
pub(super) const MAX_SIZE: usize = 6_000;

/// The most steps that one rule may take to compile.
const MAX_WORK: usize = 20_000;

/// The condition of a named format, or why there is none.
pub(crate) type NamedFormats<'f> = &'f dyn Fn(&str) -> Result<Cond, String>;

pub(super) struct Compiler<'c, 'a> {
    pub view: View<'c, 'a>,
    /// Present for overlays, whose rules can name formats.
    pub formats: Option<NamedFormats<'c>>,
    pub names: Vec<(String, Term)>,
    /// For each loop: the variable of its items or keys, and the list or map. The next variable is that of a map's values.
    pub loops: Vec<(Variable, Place)>,
    /// The lists that `all` is looping over, each with its item.
    pub open_loops: Vec<OpenLoop>,
    /// How many `exists_one` enclose what is being compiled.
    pub open_counts: usize,
    pub variables: Variable,
    pub work: usize,
    /// Whether a part was given up for its size or its work.
    pub is_overgrown: bool,
    pub spots: Spots,
    pub shortfall: Option<String>,
}

/// The spot checks of comparisons between two values.
#[derive(Default)]
pub(super) struct Spots {
    /// The most for one comparison.
    pub most: usize,
    /// The same number, less the rounds that the rule's loops have had.
    pub rounds_left: usize,
    pub is_in_loop: bool,
    /// How many loops that count or transform enclose what is being compiled. They get no rounds.
    pub open_tallies: usize,
    /// The rounds that the outermost loop has asked for.
    pub wanted: Vec<(Family, usize)>,
    /// The spot check that the outermost loop is being compiled for.
    pub round: Option<(Family, usize)>,
    /// How many comparisons across loops have been met.
    pub crossings: usize,
    /// The round's tests of the values that the innermost `exists` searches for.
    pub sought: Vec<Cond>,
    /// Whether a quantity has been read under the key of another map.
    pub looks_up_amounts: bool,
    pub what_passes: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    Entries,
    Names,
    Rungs,
}

/// A loop of `all` over a list, while its body is compiled.
pub(super) struct OpenLoop {
    pub list: Place,
    pub item: Term,
    pub assumption: Assumption,
    /// Whether the body counts items of the same list.
    pub is_searched_again: bool,
    /// A part of the item that has few values, and that an inner loop compares with its own items.
    pub key: Option<(Place, Vec<Value>)>,
}

pub(super) enum Assumption {
    Nothing,
    /// The list holds the item twice.
    Repeated,
    KeyIs(Place, Value),
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(super) fn new(
        view: View<'c, 'a>,
        formats: Option<NamedFormats<'c>>,
        subject: Option<NodeId>,
        most: usize,
    ) -> Self {
        let names = vec![
            ("self".to_owned(), Term::Value(Place::of_variable(0, subject))),
            ("oldSelf".to_owned(), Term::nothing()),
        ];
        Self {
            view,
            formats,
            names,
            loops: Vec::new(),
            open_loops: Vec::new(),
            open_counts: 0,
            variables: 1,
            work: 0,
            is_overgrown: false,
            spots: Spots { most, rounds_left: most, ..Spots::default() },
            shortfall: None,
        }
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Truth {
        let term = self.term(expr);
        self.as_truth(term)
    }

    pub(super) fn as_truth(&mut self, term: Term) -> Truth {
        match term {
            Term::Truth(truth) => truth,
            other => self.test(&other, &Test::is(true.into())),
        }
    }

    /// Notes that the schema will say less than the rule.
    pub(super) fn fall_short(&mut self, reason: impl Into<String>) {
        self.shortfall.get_or_insert_with(|| reason.into());
    }

    /// Gives up on a question about these terms, but keeps that reading them must not fail.
    pub(super) fn give_up(&mut self, reason: impl Into<String>, operands: &[&Term]) -> Truth {
        self.fall_short(reason);
        Truth::unknown(Cond::all(operands.iter().map(|operand| self.defined(operand))))
    }

    /// Counts one step, and says whether the rule has had its share.
    pub(super) fn is_exhausted(&mut self) -> bool {
        self.work += 1;
        if self.work > MAX_WORK {
            self.is_overgrown = true;
            self.fall_short("is too large to compile");
        }
        self.work > MAX_WORK
    }

    pub(super) fn bounded(&mut self, truth: Truth) -> Truth {
        if truth.size() > MAX_SIZE {
            // Large parts are slow to combine, so they use up the rule's share sooner.
            self.work += MAX_WORK / 8;
            self.is_overgrown = true;
            return self.give_up("would need too large a schema", &[]);
        }
        truth
    }

    pub(super) fn with_name<T>(&mut self, name: &str, term: Term, body: impl FnOnce(&mut Self) -> T) -> T {
        self.names.push((name.to_owned(), term));
        let result = body(self);
        self.names.pop();
        result
    }
}
