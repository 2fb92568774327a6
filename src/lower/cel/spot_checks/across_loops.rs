//! Spot checks between an item of one list and those of another. A schema inside a list cannot look out of it, so each
//! question needs its own copy of the loops: "if every volume's name matches this pattern, so does every mount's".
//!
//! The outermost loop is first compiled as it is, which finds the questions to ask, and then once for each of them.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use super::{Questions, thresholds};
use crate::cel::Macro;
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::loops::Body;
use crate::lower::cel::term::{Sequence, Term};
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Variable};
use crate::model::constraint::Constraint;

/// A copy counts as this much less work than it takes.
const COPIES_FOR_ONE: usize = 16;

#[derive(Default)]
pub(super) struct State {
    is_in_loop: bool,
    /// How many loops that count or transform enclose what is being compiled. They are not copied.
    open_counts: usize,
    /// How many questions from each list the outermost loop has a use for.
    wanted: BTreeMap<Questions, usize>,
    /// The question that the outermost loop is being copied for.
    copy: Option<(Questions, usize)>,
    /// All the rule's loops share its limit.
    copies_made: usize,
    /// How many comparisons across loops have been met.
    comparisons: usize,
    /// In a copy: its tests of the values that the innermost `exists` searches for.
    pub sought: Vec<Cond>,
}

/// How far the compiler had come when a loop began.
pub(in crate::lower::cel) struct Search {
    comparisons: usize,
    sought: usize,
}

impl super::State {
    pub(crate) fn is_in_copy(&self) -> bool {
        self.loops.copy.is_some()
    }

    pub(in crate::lower::cel) fn start_search(&self) -> Search {
        Search { comparisons: self.loops.comparisons, sought: self.loops.sought.len() }
    }
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(in crate::lower::cel) fn iterate(&mut self, kind: Macro, range: &Term, body: &mut Body<'_, 'c, 'a>) -> Term {
        let (state, is_count) = (&mut self.spot_checks.loops, !matches!(kind, Macro::All | Macro::Exists));
        if is_count || state.is_in_loop || matches!(range, Term::List(_)) {
            state.open_counts += usize::from(is_count);
            let term = self.iterate_once(kind, range, body);
            self.spot_checks.loops.open_counts -= usize::from(is_count);
            return term;
        }
        state.is_in_loop = true;
        let term = match self.iterate_once(kind, range, body) {
            Term::Truth(plain) => {
                Term::Truth(self.with_copies(plain, &mut |this| this.iterate_once(kind, range, body)))
            }
            other => other,
        };
        let state = &mut self.spot_checks.loops;
        (state.is_in_loop, state.copy, state.wanted) = (false, None, BTreeMap::new());
        term
    }

    fn with_copies(&mut self, plain: Truth, compile: &mut dyn FnMut(&mut Self) -> Term) -> Truth {
        let (mut yes, mut no) = (vec![plain.yes.clone()], vec![plain.no.clone()]);
        for (questions, count) in take(&mut self.spot_checks.loops.wanted) {
            for index in 0..count.min(self.spot_checks.limit - self.spot_checks.loops.copies_made) {
                self.spot_checks.loops.copy = Some((questions, index));
                let (before, term) = (self.work, compile(self));
                let copy = self.as_truth(term);
                let news = |side: Cond, plain: &Cond| Some(side).filter(|side| *side != Cond::TRUE && side != plain);
                let (new_yes, new_no) = (news(copy.yes, &plain.yes), news(copy.no, &plain.no));
                if index == 0 && new_yes.is_none() && new_no.is_none() || self.is_exhausted() {
                    break;
                }
                self.work = before + (self.work - before) / COPIES_FOR_ONE;
                self.spot_checks.loops.copies_made += 1;
                yes.extend(new_yes);
                no.extend(new_no);
            }
        }
        Truth { yes: Cond::all(yes), no: Cond::all(no), ..plain }
    }

    /// In a copy, its one question. Outside one there is none to ask, but copies are ordered.
    pub(super) fn ask_across_loops(
        &mut self,
        questions: Questions,
        count: usize,
        variables: [Variable; 2],
    ) -> Range<usize> {
        let ([first, second], state) = (variables.map(|own| self.loops.range_of(own)), &mut self.spot_checks.loops);
        state.comparisons += 1;
        match state.copy {
            // Rules that compare a list's items with each other are about repeats, which spot checks cannot see.
            _ if state.open_counts > 0 || first.is_some() && first == second => {}
            Some((asked, index)) if asked == questions && index < count => return index..index + 1,
            Some(_) => {}
            None => _ = state.wanted.entry(questions).and_modify(|most| *most = count.max(*most)).or_insert(count),
        }
        0..0
    }

    /// `exists`, in a copy that asks of texts. It says only what the spot check does, since the plain loop has said the
    /// rest: the sought text matches the pattern, or some element does not.
    pub(in crate::lower::cel) fn search_in_copy(&mut self, sequence: &Sequence, start: Search) -> Option<Truth> {
        let state = &mut self.spot_checks.loops;
        state
            .copy
            .filter(|(questions, _)| *questions != Questions::Thresholds && state.comparisons > start.comparisons)?;
        let mut sought = state.sought.split_off(start.sought);
        sought.retain(|test| matches!(test, Cond::On(variable, _) if *variable < sequence.variable));
        if sought.is_empty() {
            return Some(Truth::unknown(Cond::TRUE));
        }
        let unmatched = sought.iter().fold(sequence.is_kept.yes.clone(), |kept, test| kept.assuming(test, false));
        let found = self.some_may(sequence, &unmatched);
        Some(Truth::bounded_by(Cond::any([found].into_iter().chain(sought)), Cond::TRUE))
    }

    /// A schema can look up only the keys that it names. So where `all` looks a map's keys up in another map, this is
    /// what its body says of the customary ones.
    pub(in crate::lower::cel) fn for_customary_keys(&mut self, map: &Term, body: &mut Body<'_, 'c, 'a>) -> Cond {
        let (state, limit) = (&self.spot_checks.loops, self.spot_checks.limit);
        let keys = match () {
            () if state.copy.is_some() || limit == 0 => return Cond::TRUE,
            () if self.spot_checks.looks_up_amounts => thresholds::RESOURCES,
            () if state.wanted.contains_key(&Questions::Entries) => thresholds::LABELS,
            () => return Cond::TRUE,
        };
        let mut cases = Vec::new();
        for (key, own_limit) in keys {
            if self.may_have_key(map, key) {
                self.spot_checks.limit = limit.min(*own_limit);
                let (is_absent, result) = (self.has(map, key).no, body(self, &Term::literal(*key)));
                cases.push(Cond::any([is_absent, self.as_truth(result).yes]));
            }
        }
        (self.spot_checks.limit, self.spot_checks.looks_up_amounts) = (limit, false);
        Cond::all(cases)
    }

    fn may_have_key(&self, map: &Term, key: &str) -> bool {
        let routes = self.node_of(map).into_iter().flat_map(|node| &node.in_force);
        let mut constraints =
            routes.filter_map(|route| route.keywords()?.keys.as_ref()).flat_map(|keys| &keys.constraints);
        constraints.all(|constraint| match (constraint, self.formats) {
            (Constraint::NamedFormat(name), Some(formats)) => {
                formats.named(name).ok().is_none_or(|format| format.valid.holds(&key.into()))
            }
            _ => true,
        })
    }
}
