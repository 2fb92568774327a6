//! Spot checks across loops. A loop is compiled once as it is, and then again for each spot check that it asks for.

use std::mem::{replace, take};

use serde_json::Value;

use super::thresholds;
use crate::cel::Macro;
use crate::lower::cel::access::Key;
use crate::lower::cel::compiler::{Compiler, Family};
use crate::lower::cel::loops::Body;
use crate::lower::cel::loops::maps;
use crate::lower::cel::term::{Sequence, Term};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::model::constraint::Constraint;

/// A round counts as this much less work than it takes.
const ROUNDS_FOR_ONE: usize = 16;

impl<'c, 'a> Compiler<'c, 'a> {
    pub(crate) fn iterate(&mut self, kind: Macro, range: &Term, body: &mut Body<'_, 'c, 'a>) -> Term {
        let is_tally = usize::from(!matches!(kind, Macro::All | Macro::Exists));
        let is_outermost = is_tally == 0 && !self.spots.is_in_loop && !matches!(range, Term::List(_));
        if is_outermost {
            self.spots.is_in_loop = true;
            self.spots.wanted.clear();
        }
        self.spots.open_tallies += is_tally;
        let mut term = self.iterate_once(kind, range, body);
        self.spots.open_tallies -= is_tally;
        if is_outermost {
            if let Term::Truth(plain) = term {
                term = Term::Truth(self.in_rounds(plain, &mut |this| this.iterate_once(kind, range, body)));
            }
            self.spots.is_in_loop = false;
        }
        term
    }

    fn in_rounds(&mut self, plain: Truth, compile: &mut dyn FnMut(&mut Self) -> Term) -> Truth {
        let (mut yes, mut no) = (vec![plain.yes.clone()], vec![plain.no.clone()]);
        let mut wanted = take(&mut self.spots.wanted);
        wanted.sort_by_key(|(family, count)| (*family, std::cmp::Reverse(*count)));
        wanted.dedup_by_key(|(family, _)| *family);
        for (family, count) in wanted {
            for index in 0..count.min(self.spots.rounds_left) {
                let before = self.work;
                self.spots.round = Some((family, index));
                let term = compile(self);
                let found = self.as_truth(term);
                let tells_nothing = |found: &Cond, plain: &Cond| *found == Cond::TRUE || found == plain;
                let is_idle =
                    index == 0 && tells_nothing(&found.yes, &plain.yes) && tells_nothing(&found.no, &plain.no);
                if is_idle || self.is_exhausted() {
                    break;
                }
                self.work = before + (self.work - before) / ROUNDS_FOR_ONE;
                self.spots.rounds_left -= 1;
                yes.extend((!tells_nothing(&found.yes, &plain.yes)).then_some(found.yes));
                no.extend((!tells_nothing(&found.no, &plain.no)).then_some(found.no));
            }
        }
        self.spots.round = None;
        Truth { yes: Cond::all(yes), no: Cond::all(no), ..plain }
    }

    /// `exists`, in a round. It says only what the spot check does, since the plain loop has said the rest.
    pub(crate) fn search_in_round(&mut self, sequence: &Sequence, mut sought: Vec<Cond>) -> Truth {
        sought.retain(|test| matches!(test, Cond::On(variable, _) if *variable < sequence.variable));
        let yes = if sought.is_empty() {
            Cond::TRUE
        } else {
            let unmatched =
                sought.iter().fold(sequence.is_kept.yes.clone(), |kept, test| maps::assuming(&kept, test, false));
            let found = self.lift(sequence, &unmatched, &mut |this, inner| !this.every(sequence, !inner, false));
            Cond::any([found].into_iter().chain(sought))
        };
        Truth { yes, no: Cond::TRUE, never_fails: true }
    }

    /// A schema can look up only the keys that it names. So where `all` looks a map's keys up in another map, this is
    /// what its body says of the customary ones.
    pub(crate) fn for_customary_keys(&mut self, map: &Term, body: &mut Body<'_, 'c, 'a>) -> Cond {
        let looks_up_labels = self.spots.wanted.iter().any(|(family, _)| *family == Family::Entries);
        let keys: Vec<(&str, usize)> = match () {
            () if self.spots.round.is_some() || self.spots.most == 0 => Vec::new(),
            () if take(&mut self.spots.looks_up_amounts) => thresholds::RESOURCES.into(),
            () if looks_up_labels => thresholds::LABELS.map(|key| (key, 0)).into(),
            () => Vec::new(),
        };
        let mut cases = Vec::new();
        for (key, most) in keys {
            if self.may_have_key(map, key) {
                let (is_absent, value) = (self.has(map, Key::Text(key)).no, self.select(map, Key::Text(key)));
                let most = most.min(self.spots.most);
                let most = replace(&mut self.spots.most, most);
                let result = body(self, Term::Literal(key.into()), Some(value));
                cases.push(Cond::any([is_absent, self.as_truth(result).yes]));
                self.spots.most = most;
            }
        }
        Cond::all(cases)
    }

    fn may_have_key(&self, map: &Term, key: &str) -> bool {
        let routes = map.source().and_then(|place| self.node(place)).into_iter().flat_map(|node| &node.in_force);
        let constraints = routes.filter_map(|route| route.keywords()?.keys.as_ref()).flat_map(|keys| &keys.constraints);
        let mut names =
            constraints.filter_map(|one| if let Constraint::NamedFormat(name) = one { Some(name) } else { None });
        names.all(|name| self.formats.and_then(|find| find(name).ok()).is_none_or(|is| is.holds(&Value::from(key))))
    }
}
