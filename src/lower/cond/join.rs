//! Builds "all of", "any of" and "exactly one of" from their operands, merging those that are about the same thing.
//!
//! All of `a.b > 1` and `a.c > 2` becomes one condition on `a`, and all of `x` and `!x` becomes false.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::{Cond, Selector};

/// Operands past this many are found through an index, or a long join would take quadratic time.
const UNINDEXED: usize = 32;

impl Cond {
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Join::of(&mut parts.into_iter(), true)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Join::of(&mut parts.into_iter(), false)
    }

    pub(crate) fn exactly_one(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| *part != Self::FALSE);
        if let Some(position) = parts.iter().position(|part| *part == Self::TRUE) {
            parts.remove(position);
            return !Self::any(parts);
        }
        let are_all_on = |variable| parts.iter().all(|part| matches!(part, Self::On(own, _) if *own == variable));
        match parts[..] {
            [] | [_] => Self::any(parts),
            [Self::On(variable, _), ..] if are_all_on(variable) => {
                Self::on(variable, Self::ExactlyOne(parts.iter().map(Self::without_variables).collect()))
            }
            _ => Self::ExactlyOne(parts.into()),
        }
    }
}

struct Join {
    /// True for "all", false for "any". It is also the constant that leaves the result as it is.
    is_all: bool,
    operands: Vec<Cond>,
    /// The positions of the indexed operands, by `merge_key`.
    index: HashMap<u64, Vec<usize>, FixedState>,
}

impl Join {
    fn of(parts: &mut dyn Iterator<Item = Cond>, is_all: bool) -> Cond {
        let mut join = Self { is_all, operands: Vec::new(), index: HashMap::default() };
        for part in parts {
            if !join.add(part) {
                return Cond::Const(!is_all);
            }
        }
        join.operands.retain(|operand| *operand != Cond::Const(is_all));
        match join.operands.len() {
            0 | 1 => join.operands.pop().unwrap_or(Cond::Const(is_all)),
            _ if is_all => Cond::All(join.operands.into()),
            _ => Cond::Any(join.operands.into()),
        }
    }

    /// Returns false if the operand decides the result.
    fn add(&mut self, part: Cond) -> bool {
        match (&part, self.is_all) {
            (Cond::Const(value), _) => return *value == self.is_all,
            (Cond::All(parts), true) | (Cond::Any(parts), false) => {
                return parts.iter().all(|part| self.add(part.clone()));
            }
            _ => {}
        }
        let key = (self.operands.len() >= UNINDEXED).then(|| merge_key(&part));
        let indexed = key.and_then(|key| self.index.get(&key)).into_iter().flatten().copied();
        let mut candidates = (0..self.operands.len().min(UNINDEXED)).chain(indexed);
        if candidates.clone().any(|at| are_opposite(&self.operands[at], &part)) {
            return false;
        }
        if let Some((at, merged)) = candidates.find_map(|at| Some((at, self.merge(&self.operands[at], &part)?))) {
            self.operands[at] = merged;
            return self.operands[at] != Cond::Const(!self.is_all);
        }
        if let Some(key) = key {
            self.index.entry(key).or_default().push(self.operands.len());
        }
        self.operands.push(part);
        true
    }

    /// The two as one operand, if they are about the same thing.
    fn merge(&self, old: &Cond, new: &Cond) -> Option<Cond> {
        let join =
            |a: &Arc<Cond>, b: &Arc<Cond>| Self::of(&mut [a, b].into_iter().map(|part| Cond::clone(part)), self.is_all);
        match (old, new) {
            _ if old == new => Some(old.clone()),
            (Cond::On(variable, a), Cond::On(other, b)) if variable == other => Some(Cond::on(*variable, join(a, b))),
            // Under "any", that is right only for a selector that picks one value.
            (Cond::Each(selector, a), Cond::Each(other, b))
                if selector == other && (self.is_all || matches!(selector, Selector::Field(_))) =>
            {
                Some(Cond::each(selector.clone(), join(a, b)))
            }
            (Cond::In(values), Cond::In(more)) if !self.is_all => Some(Cond::In(
                values.iter().chain(more.iter().filter(|value| !values.contains(value))).cloned().collect(),
            )),
            _ => None,
        }
    }
}

fn are_opposite(a: &Cond, b: &Cond) -> bool {
    matches!((a, b), (Cond::Not(inner), other) | (other, Cond::Not(inner)) if **inner == *other)
}

/// It is the same for any two operands that merge or are opposite.
fn merge_key(part: &Cond) -> u64 {
    let hasher = FixedState::default();
    match part {
        Cond::Not(inner) => merge_key(inner),
        Cond::On(variable, _) => hasher.hash_one(variable),
        Cond::Each(selector, _) => hasher.hash_one(selector),
        Cond::In(_) => 0,
        other => hasher.hash_one(other),
    }
}
