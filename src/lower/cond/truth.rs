//! Three-valued logic with room for doubt.

use super::{Cond, Limit, Selector};
use crate::lower::pattern;

/// When an expression may be true, and when it may be false. Where neither holds it is an error, and where both do
/// we cannot tell. Each side errs only towards holding, so refusing what "may not be true" never refuses a valid object.
#[derive(Debug, Clone)]
pub(crate) struct Truth {
    pub yes: Cond,
    pub no: Cond,
    /// Whether one of the two always holds.
    pub never_fails: bool,
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self { yes: self.no, no: self.yes, never_fails: self.never_fails }
    }
}

impl Truth {
    pub(crate) fn exactly(cond: Cond) -> Self {
        Self { no: !cond.clone(), yes: cond, never_fails: true }
    }

    pub(crate) fn constant(value: bool) -> Self {
        Self::exactly(Cond::Const(value))
    }

    /// Either value, provided that `needs` holds.
    pub(crate) fn unknown(needs: Cond) -> Self {
        Self { never_fails: needs == Cond::TRUE, yes: needs.clone(), no: needs }
    }

    /// A match of a pattern that has no portable equal, bounded from both sides where that can be done.
    pub(crate) fn roughly_matching(re2: &str) -> Self {
        let yes = pattern::wider(re2).map_or(Cond::TRUE, Cond::pattern);
        Self { yes, no: !pattern::narrower(re2).map_or(Cond::FALSE, Cond::pattern), never_fails: true }
    }

    pub(crate) fn is_two_valued(&self) -> bool {
        self.no == !self.yes.clone()
    }

    pub(crate) fn size(&self) -> usize {
        self.yes.size() + self.no.size()
    }

    /// When it is not an error.
    pub(crate) fn defined(&self) -> Cond {
        if self.never_fails { Cond::TRUE } else { Cond::any([self.yes.clone(), self.no.clone()]) }
    }

    /// An error unless `needs` holds.
    pub(crate) fn given(self, needs: Cond) -> Self {
        if needs == Cond::TRUE {
            return self;
        }
        Self { yes: Cond::all([needs.clone(), self.yes]), no: Cond::all([needs, self.no]), never_fails: false }
    }

    /// CEL's `&&`, where a false operand outweighs an error in another.
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut never_fails = true;
        let (yes, no): (Vec<_>, Vec<_>) =
            parts.into_iter().inspect(|part| never_fails &= part.never_fails).map(|part| (part.yes, part.no)).unzip();
        Self { yes: Cond::all(yes), no: Cond::any(no), never_fails }
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(parts.into_iter().map(|part| !part))
    }

    /// `self ? then : otherwise`.
    pub(crate) fn choose(self, then: Self, otherwise: Self) -> Self {
        let side = |then: Cond, otherwise: Cond| match (&then, &otherwise) {
            (Cond::Const(true), _) if self.never_fails => Cond::any([self.yes.clone(), otherwise]),
            (_, Cond::Const(true)) if self.never_fails => Cond::any([self.no.clone(), then]),
            _ => Cond::any([Cond::all([self.yes.clone(), then]), Cond::all([self.no.clone(), otherwise])]),
        };
        let never_fails = self.never_fails && then.never_fails && otherwise.never_fails;
        Self { yes: side(then.yes, otherwise.yes), no: side(then.no, otherwise.no), never_fails }
    }

    /// Whether the number of true parts lies in a range. An error in any part is an error of the whole.
    /// Gives nothing where that would take too large a schema.
    pub(crate) fn count_within(parts: &[Self], least: usize, most: usize) -> Option<Self> {
        let defined = Cond::all(parts.iter().map(Self::defined));
        let yes = || parts.iter().map(|part| part.yes.clone()).collect::<Vec<_>>();
        let within = if most == 1 && parts.len() > 2 && parts.iter().all(Self::is_two_valued) {
            let none = if least == 0 { !Cond::any(yes()) } else { Cond::FALSE };
            Self::exactly(Cond::any([none, Cond::exactly_one(yes())]))
        } else if (least, most) == (1, 1) && parts.iter().all(Self::is_two_valued) {
            Self::exactly(Cond::exactly_one(yes()))
        } else {
            Self::all([Self::at_least(parts, least)?, !Self::at_least(parts, most.saturating_add(1))?])
        };
        Some(Self { never_fails: true, ..within }.given(defined))
    }

    fn at_least(parts: &[Self], count: usize) -> Option<Self> {
        const MOST_SUBSETS: f64 = 300.0;
        if count > parts.len() {
            return Some(Self::constant(false));
        }
        let subsets: f64 = (0..count).map(|taken| (parts.len() - taken) as f64 / (taken + 1) as f64).product();
        if subsets > MOST_SUBSETS {
            return None;
        }
        if count == 0 {
            return Some(Self::constant(true));
        }
        if count == parts.len() {
            return Some(Self::all(parts.iter().cloned()));
        }
        let starting_at =
            |first: usize| Some(Self::all([parts[first].clone(), Self::at_least(&parts[first + 1..], count - 1)?]));
        Some(Self::any((0..=parts.len() - count).map(starting_at).collect::<Option<Vec<_>>>()?))
    }
}

/// ShapeBuilder-07 cannot count, so "at most one" names each position in turn, up to this many.
pub(crate) const COUNTED_POSITIONS: usize = 16;

/// No item that satisfies `cond`, among the first `positions`, is followed by another that does.
pub(crate) fn at_most_one_item(cond: &Cond, positions: usize) -> Cond {
    let is_last_match = |index: usize| {
        let others = |selector| Cond::each(selector, !cond.clone());
        Cond::any([others(Selector::ItemAt(index)), others(Selector::ItemsFrom(index + 1))])
    };
    Cond::any([
        Limit::MaxItems.of(1),
        Cond::each(Selector::ITEMS, !cond.clone()),
        Cond::all((0..positions).map(is_last_match)),
    ])
}
