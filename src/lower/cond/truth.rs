//! The value of a boolean expression, as two conditions on the object: when it may be true, and when it may be false.
//!
//! Where neither holds the expression is an error, and where both do we cannot tell. Each side errs only towards holding,
//! so refusing what "may not be true" never refuses a valid object.

use super::Cond;
use crate::lower::pattern;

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
    /// For an expression that is never an error.
    pub(crate) fn bounded_by(yes: Cond, no: Cond) -> Self {
        Self { yes, no, never_fails: true }
    }

    pub(crate) fn exactly(cond: Cond) -> Self {
        Self::bounded_by(cond.clone(), !cond)
    }

    pub(crate) fn constant(value: bool) -> Self {
        Self::exactly(Cond::Const(value))
    }

    /// Either value, provided that `needs` holds.
    pub(crate) fn unknown(needs: Cond) -> Self {
        Self { never_fails: needs == Cond::TRUE, yes: needs.clone(), no: needs }
    }

    /// A match of Go's pattern. If it has no portable equal, it is bounded from both sides, and the reason comes too.
    pub(crate) fn matching(re2: &str) -> (Self, Option<String>) {
        match pattern::portable(re2) {
            Ok(portable) => (Self::exactly(Cond::Pattern(portable)), None),
            Err(reason) => {
                let surely = pattern::narrower(re2).map_or(Cond::FALSE, Cond::pattern);
                (Self::bounded_by(pattern::wider(re2).map_or(Cond::TRUE, Cond::pattern), !surely), Some(reason))
            }
        }
    }

    pub(crate) fn side(&self, outcome: bool) -> &Cond {
        if outcome { &self.yes } else { &self.no }
    }

    pub(crate) fn as_constant(&self) -> Option<bool> {
        if let (Cond::Const(yes), Cond::Const(no)) = (&self.yes, &self.no) { (yes != no).then_some(*yes) } else { None }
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

    pub(crate) fn false_on_error(self) -> Self {
        if self.never_fails { self } else { Self::exactly(self.yes) }
    }

    /// With what `other` tells of the same expression.
    pub(crate) fn narrowed(self, other: Self) -> Self {
        Self { yes: Cond::all([self.yes, other.yes]), no: Cond::all([self.no, other.no]), ..self }
    }

    /// CEL's `&&`, where a false operand outweighs an error in another.
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut never_fails = true;
        let (yes, no): (Vec<_>, Vec<_>) =
            parts.into_iter().inspect(|part| never_fails &= part.never_fails).map(|part| (part.yes, part.no)).unzip();
        Self { yes: Cond::all(yes), no: Cond::any(no), never_fails }
    }

    /// The same where an error outweighs all else.
    pub(crate) fn strict_all(parts: Vec<Self>) -> Self {
        let (defined, all) = (Cond::all(parts.iter().map(Self::defined)), Self::all(parts));
        Self { no: Cond::all([defined, all.no]), ..all }
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(parts.into_iter().map(|part| !part))
    }

    /// `self ? then : otherwise`.
    pub(crate) fn choose(&self, then: Self, otherwise: Self) -> Self {
        let never_fails = self.never_fails && then.never_fails && otherwise.never_fails;
        Self { yes: self.select(then.yes, otherwise.yes), no: self.select(then.no, otherwise.no), never_fails }
    }

    /// Holds where this may be true and `then` holds, or this may be false and `otherwise` holds.
    pub(crate) fn select(&self, then: Cond, otherwise: Cond) -> Cond {
        match (&then, &otherwise) {
            _ if self.never_fails && then == otherwise => then,
            (Cond::Const(true), _) if self.never_fails => Cond::any([self.yes.clone(), otherwise]),
            (_, Cond::Const(true)) if self.never_fails => Cond::any([self.no.clone(), then]),
            _ => Cond::any([Cond::all([self.yes.clone(), then]), Cond::all([self.no.clone(), otherwise])]),
        }
    }

    /// Whether the number of true parts lies in a range. An error in any part is an error of the count.
    /// Gives nothing where that would take too large a schema.
    pub(crate) fn count_within(parts: &[Self], least: usize, most: usize) -> Option<Self> {
        let tests = || parts.iter().map(|part| part.yes.clone()).collect::<Vec<_>>();
        let within = match (least, most, parts.iter().all(Self::is_two_valued)) {
            (1, 1, true) => Self::exactly(Cond::exactly_one(tests())),
            (0, 1, true) if parts.len() > 2 => {
                Self::exactly(Cond::any([!Cond::any(tests()), Cond::exactly_one(tests())]))
            }
            _ => Self::all([Self::at_least(parts, least)?, !Self::at_least(parts, most.saturating_add(1))?]),
        };
        Some(Self { never_fails: true, ..within }.given(Cond::all(parts.iter().map(Self::defined))))
    }

    fn at_least(parts: &[Self], count: usize) -> Option<Self> {
        const MOST_SUBSETS: f64 = 300.0;
        if count == 0 || count > parts.len() {
            return Some(Self::constant(count == 0));
        }
        if count == parts.len() {
            return Some(Self::all(parts.iter().cloned()));
        }
        let subsets: f64 = (0..count).map(|taken| (parts.len() - taken) as f64 / (taken + 1) as f64).product();
        if subsets > MOST_SUBSETS {
            return None;
        }
        let starting_at =
            |first: usize| Some(Self::all([parts[first].clone(), Self::at_least(&parts[first + 1..], count - 1)?]));
        Some(Self::any((0..=parts.len() - count).map(starting_at).collect::<Option<Vec<_>>>()?))
    }
}
