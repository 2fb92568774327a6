//! Compiles loops over the parts of `split`. `self.split('.').all(part, size(part) <= 63)` becomes "no run of 64
//! characters without a dot".

use super::TextFunction;
use super::segment::{as_patterns, matching};
use crate::cel::Macro;
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::loops::Body;
use crate::lower::cel::predicate::{Comparison, Predicate};
use crate::lower::cel::term::{Derivation, Path, Term};
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Variable};
use crate::lower::pattern::{self, Whole};

const NO_PATTERN: &str = "asks more of each part of a text than a pattern can";

impl<'c, 'a> Compiler<'c, 'a> {
    /// A loop over `text.split(separator, limit)`.
    pub(in crate::lower::cel) fn iterate_parts(
        &mut self,
        kind: Macro,
        (text, separator, limit): (&Term, char, Option<usize>),
        body: &mut Body<'_, 'c, 'a>,
    ) -> Term {
        let variable = self.loops.variable_without_range(&self.subject);
        let result = body(self, &Term::Value(Path::of_variable(variable, None)));
        let passes = self.as_truth(result);
        // Unlike `exists`, `filter` fails if its test fails on any part.
        if kind == Macro::Filter && !passes.never_fails {
            return self.opaque(NO_PATTERN, &[text]);
        }
        let mut parts = Parts { separator, variable, is_exact: true };
        let on_text = if kind == Macro::All { parts.all(&passes) } else { !parts.all(&!passes) };
        let mut truth = self.test_string(text, on_text);
        if let Some(limit) = limit {
            // Past the limit, the last part holds separators.
            let count = text.derived(Derivation::Text(TextFunction::Split(separator, None))).derived(Derivation::Size);
            let is_within = self.test(&count, &Predicate::Order(Comparison::AtMost, limit.into()));
            truth = is_within.choose(truth, Truth::unknown(Cond::TRUE));
        }
        // Of the parts that `filter` keeps, a pattern tells only whether there are any.
        if !parts.is_exact || limit.is_some() || kind == Macro::Filter {
            self.fall_short(NO_PATTERN);
        }
        if kind != Macro::Filter {
            return Term::Truth(truth);
        }
        let size = Term::choice(truth, Term::AtLeast(1), Term::literal(0));
        size.derived(Derivation::ListOfSize)
    }
}

/// Turns conditions on the variable for a part into conditions on the text. Each errs only towards holding.
struct Parts {
    separator: char,
    variable: Variable,
    is_exact: bool,
}

impl Parts {
    fn all(&mut self, passes: &Truth) -> Truth {
        let [yes, no] = [&passes.yes, &passes.no].map(|side| self.on_part(side));
        let yes = Cond::all(yes.conjuncts().iter().map(|cond| self.every(cond).unwrap_or_else(|| self.give_up())));
        // No part is false if every part meets each of these.
        let demands = (!no).conjuncts();
        let no = Cond::any(demands.iter().map(|cond| self.every(cond).map_or_else(|| self.give_up(), |all| !all)));
        Truth { yes, no, never_fails: passes.never_fails }
    }

    fn give_up(&mut self) -> Cond {
        self.is_exact = false;
        Cond::TRUE
    }

    fn on_part(&mut self, cond: &Cond) -> Cond {
        let other = cond.find(&mut |test| matches!(test, Cond::On(variable, _) if *variable != self.variable));
        let patterns = if other.is_none() { as_patterns(&cond.without_variables()) } else { None };
        patterns.unwrap_or_else(|| self.give_up())
    }

    /// Holds exactly where every part satisfies `cond`.
    fn every(&self, cond: &Cond) -> Option<Cond> {
        let separator = pattern::literal(&self.separator.to_string());
        match cond {
            // There is always a part.
            Cond::Const(_) => Some(cond.clone()),
            Cond::Pattern(portable) => {
                let part = Whole::of(portable, &[self.separator]).filter(|whole| !whole.is_ambiguous)?.print()?;
                matching(&format!("^({part}{separator})*{part}$"))
            }
            Cond::Not(inner) if let Cond::Pattern(portable) = &**inner => {
                let part = Whole::of(portable, &[self.separator])?.print()?;
                matching(&format!("(^|{separator}){part}({separator}|$)")).map(|some| !some)
            }
            _ => None,
        }
    }
}
