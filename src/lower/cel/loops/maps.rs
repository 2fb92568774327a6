//! Compiles a loop over a map, whose body may tie each value to its key, as in `!k.startsWith('x') || self[k] > 0`.
//! A schema can choose values by one pattern for their keys, or by none of several.

use std::sync::Arc;

use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::term::Sequence;
use crate::lower::cond::{Cond, Selector, Variable};
use crate::lower::pattern;

const MOST_CASES: usize = 32;

impl Compiler<'_, '_> {
    /// As [`Self::every`].
    pub(super) fn every_entry(&mut self, map: &Sequence, cond: &Cond, is_lenient: bool) -> Cond {
        let Some(cases) = split_by_keys(cond, map.variable) else {
            self.fall_short("has too many cases for a map's keys");
            return Cond::Const(is_lenient);
        };
        let reads_keys = test_of(map.variable, cond).is_some();
        let mut parts = Vec::new();
        for (keys, values) in cases {
            let forbids_keys = values == Cond::FALSE && reads_keys;
            let values = if forbids_keys { values } else { self.on_element(map, values, is_lenient) };
            parts.push(if is_lenient {
                self.at_least_under(map, &keys, values)
            } else {
                values_under(&keys, values).0
            });
        }
        let node = &self.view.graph[map.collection];
        match (reads_keys, is_lenient) {
            (false, _) => Cond::all(parts),
            (true, true) => self.view.unless_pruned(node, Cond::all(parts)),
            (true, false) => !self.view.unless_pruned(node, !Cond::all(parts)),
        }
    }

    /// Holds at least where the values under `keys` satisfy `values`, be it in a create or in `kubectl apply`.
    fn at_least_under(&mut self, map: &Sequence, keys: &Cond, values: Cond) -> Cond {
        let as_applied = self.view.sparing_nulls(map.element_node, &values).map(|values| values_under(keys, values));
        let (cond, picks_rightly) = values_under(keys, values);
        if picks_rightly != Cond::TRUE {
            self.fall_short("ties a map's values to more of their keys than one pattern can say");
        }
        match as_applied {
            Some((spared, Cond::Const(true))) => spared,
            _ => Cond::any([!picks_rightly, cond].into_iter().chain(as_applied.map(|(spared, _)| spared))),
        }
    }
}

fn test_of(key: Variable, cond: &Cond) -> Option<&Cond> {
    cond.find(&mut |part| matches!(part, Cond::On(variable, _) if *variable == key))
}

/// Splits a condition on a key and its value into pairs: which keys, and what their values must satisfy.
fn split_by_keys(cond: &Cond, key: Variable) -> Option<Vec<(Cond, Cond)>> {
    let (mut pending, mut cases) = (vec![(Cond::TRUE, cond.clone())], Vec::new());
    while let Some((keys, rest)) = pending.pop() {
        match (&rest, test_of(key, &rest)) {
            (Cond::Const(true), _) => {}
            (_, None) => cases.push((keys, rest.without_variables())),
            (Cond::All(parts), _) => pending.extend(parts.iter().rev().map(|part| (keys.clone(), part.clone()))),
            (_, Some(test)) => {
                for (outcome, passing) in [(false, !test.clone()), (true, test.clone())] {
                    pending
                        .push((Cond::all([keys.clone(), passing.without_variables()]), rest.assuming(test, outcome)));
                }
            }
        }
        if pending.len() + cases.len() > MOST_CASES {
            return None;
        }
    }
    Some(cases)
}

/// The values under `keys` satisfy `values`. The selector may pick more keys than those, and the second condition holds
/// for the maps in which it does not.
fn values_under(keys: &Cond, values: Cond) -> (Cond, Cond) {
    if let Cond::Const(_) = values {
        return (Cond::each(Selector::Keys, Cond::any([!keys.clone(), values])), Cond::TRUE);
    }
    let mut tests = keys.conjuncts();
    let (selector, is_picked) = match tests.iter().enumerate().find_map(|(at, test)| Some((at, as_pattern(test)?))) {
        Some((at, pattern)) => {
            tests.remove(at);
            (Selector::ValuesMatching(Arc::clone(&pattern)), Cond::Pattern(pattern))
        }
        None => {
            let excluded: Vec<Arc<str>> = tests.iter().filter_map(|test| as_pattern(&!test.clone())).collect();
            tests.retain(|test| as_pattern(&!test.clone()).is_none());
            (Selector::ValuesExcept(excluded.clone()), !Cond::any(excluded.into_iter().map(Cond::Pattern)))
        }
    };
    (Cond::each(selector, values), Cond::each(Selector::Keys, Cond::any([!is_picked, Cond::all(tests)])))
}

fn as_pattern(test: &Cond) -> Option<Arc<str>> {
    let alternatives: Option<Vec<Arc<str>>> = match test {
        Cond::Pattern(pattern) => return Some(Arc::clone(pattern)),
        Cond::In(keys) => {
            keys.iter().map(|key| Some(format!("^{}$", pattern::literal(key.as_str()?)).into())).collect()
        }
        Cond::Any(parts) => parts.iter().map(as_pattern).collect(),
        Cond::Not(inner) if let Cond::All(parts) = &**inner => {
            parts.iter().map(|part| as_pattern(&!part.clone())).collect()
        }
        _ => None,
    };
    Some(alternatives?.join("|").into())
}
