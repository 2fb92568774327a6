//! Conditions that tie a map's values to their keys. A schema can choose values by one pattern, or by none of several.

use std::sync::Arc;

use crate::lower::cond::{Cond, Selector, Variable};
use crate::lower::pattern;

const MOST_CASES: usize = 32;

/// The condition once `test`, which is a part of it, is decided.
pub(crate) fn assuming(cond: &Cond, test: &Cond, value: bool) -> Cond {
    let opposite = !test.clone();
    cond.rewrite(&|part| {
        (part == test).then_some(Cond::Const(value)).or_else(|| (*part == opposite).then_some(Cond::Const(!value)))
    })
}

/// Splits a condition on a key and its value into pairs: which keys, and what their values must satisfy.
pub(crate) fn cases(body: &Cond, key: Variable) -> Option<Vec<(Cond, Cond)>> {
    let (mut pending, mut cases) = (vec![(Cond::TRUE, body.clone())], Vec::new());
    while let Some((keys, rest)) = pending.pop() {
        match (&rest, rest.find(&mut |part| matches!(part, Cond::On(variable, _) if *variable == key))) {
            (Cond::Const(true), _) => {}
            (_, None) => cases.push((keys, rest.without_variables())),
            (Cond::All(parts), _) => pending.extend(parts.iter().rev().map(|part| (keys.clone(), part.clone()))),
            (_, Some(test)) => {
                for (value, passing) in [(false, !test.clone()), (true, test.clone())] {
                    pending
                        .push((Cond::all([keys.clone(), passing.without_variables()]), assuming(&rest, test, value)));
                }
            }
        }
        if pending.len() + cases.len() > MOST_CASES {
            return None;
        }
    }
    Some(cases)
}

/// The values under `keys` satisfy `values`, and whether that is said exactly.
pub(crate) fn values_under(keys: &Cond, values: Cond, is_lenient: bool) -> (Cond, bool) {
    if values == Cond::FALSE || values == Cond::TRUE {
        return (Cond::each(Selector::Keys, Cond::any([!keys.clone(), values])), true);
    }
    let mut tests = keys.clone().conjuncts();
    let matching = tests.iter().enumerate().find_map(|(index, test)| Some((index, one_pattern(test)?)));
    let selector = match matching {
        Some((index, pattern)) => {
            tests.remove(index);
            Selector::ValuesMatching(pattern)
        }
        None => {
            let excluded = tests.iter().filter_map(|test| one_pattern(&!test.clone())).collect();
            tests.retain(|test| one_pattern(&!test.clone()).is_none());
            Selector::ValuesExcept(excluded)
        }
    };
    let is_selected = match &selector {
        Selector::ValuesMatching(pattern) => Cond::Pattern(Arc::clone(pattern)),
        Selector::ValuesExcept(patterns) => !Cond::any(patterns.iter().cloned().map(Cond::Pattern)),
        _ => Cond::TRUE,
    };
    let too_many = Cond::each(selector, values);
    if tests.is_empty() || !is_lenient {
        return (too_many, tests.is_empty());
    }
    // The selector picks more keys than it should, so it is obeyed only in maps where it picks none of those.
    let picks_rightly = Cond::each(Selector::Keys, Cond::any([!is_selected, Cond::all(tests)]));
    (Cond::any([!picks_rightly, too_many]), false)
}

fn one_pattern(test: &Cond) -> Option<Arc<str>> {
    let alternatives: Vec<String> = match test {
        Cond::Pattern(pattern) => return Some(Arc::clone(pattern)),
        Cond::In(keys) => {
            keys.iter().map(|key| Some(format!("^{}$", pattern::literal(key.as_str()?)))).collect::<Option<_>>()?
        }
        Cond::Any(parts) => parts.iter().map(|part| Some(one_pattern(part)?.to_string())).collect::<Option<_>>()?,
        Cond::Not(inner) => match &**inner {
            Cond::All(parts) => {
                parts.iter().map(|part| Some(one_pattern(&!part.clone())?.to_string())).collect::<Option<_>>()?
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(alternatives.join("|").into())
}
