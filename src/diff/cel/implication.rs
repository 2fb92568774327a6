//! Decides whether one CEL rule follows from another, as `x < 6` does from `x < 5`. When it cannot tell, it says no.

use crate::cel::{Expr, Function, Macro};
use crate::diff::limits::is_subset;

/// Each `&&` and `||` doubles the ways to try, so a long rule is given up on.
const MOST_STEPS: usize = 100_000;

/// Two unknown parts look alike, but may differ.
fn is_same(a: &Expr, b: &Expr) -> bool {
    a == b && !a.has_unknown_part()
}

/// Whether `wanted` is true wherever `known` is.
pub(super) fn implies(known: &Expr, wanted: &Expr) -> bool {
    Prover { steps: 0 }.implies(known, wanted)
}

struct Prover {
    steps: usize,
}

impl Prover {
    fn implies(&mut self, known: &Expr, wanted: &Expr) -> bool {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return false;
        }
        if *wanted == Expr::Literal(true.into()) || is_same(known, wanted) {
            return true;
        }
        match (known, wanted) {
            (_, Expr::And(parts)) => parts.iter().all(|part| self.implies(known, part)),
            (Expr::Or(parts), _) => parts.iter().all(|part| self.implies(part, wanted)),
            (_, Expr::Or(parts)) if parts.iter().any(|part| self.implies(known, part)) => true,
            (Expr::And(parts), _) => parts.iter().any(|part| self.implies(part, wanted)),
            _ => self.is_narrower(known, wanted),
        }
    }

    /// Of two expressions of one form.
    fn is_narrower(&mut self, known: &Expr, wanted: &Expr) -> bool {
        match (known, wanted) {
            (Expr::Comprehension(known), Expr::Comprehension(wanted)) => {
                matches!((known.kind, wanted.kind), (Macro::All, Macro::All) | (Macro::Exists, Macro::Exists))
                    && known.variables().eq(wanted.variables())
                    && is_same(&known.range, &wanted.range)
                    && self.implies(&known.body, &wanted.body)
            }
            (Expr::Conditional(known), Expr::Conditional(wanted)) => {
                is_same(&known[0], &wanted[0])
                    && self.implies(&known[1], &wanted[1])
                    && self.implies(&known[2], &wanted[2])
            }
            _ => has_tighter_bound(known, wanted).or_else(|| allows_fewer_values(known, wanted)).unwrap_or(false),
        }
    }
}

/// Of two comparisons such as `x < 5` and `x < 6`.
fn has_tighter_bound(known: &Expr, wanted: &Expr) -> Option<bool> {
    let ((operator, [subject, Expr::Literal(bound)]), (other_operator, [other_subject, Expr::Literal(other_bound)])) =
        (known.as_call()?, wanted.as_call()?)
    else {
        return None;
    };
    (operator == other_operator && is_same(subject, other_subject)).then_some(())?;
    match operator {
        Function::Less | Function::AtMost => Some(bound.as_f64()? <= other_bound.as_f64()?),
        Function::Greater | Function::AtLeast => Some(bound.as_f64()? >= other_bound.as_f64()?),
        _ => None,
    }
}

fn allows_fewer_values(known: &Expr, wanted: &Expr) -> Option<bool> {
    let ((subject, few), (other_subject, many)) = (allowed_values(known)?, allowed_values(wanted)?);
    Some(is_same(subject, other_subject) && !known.has_unknown_part() && is_subset(few, many))
}

/// The subject and the values of `x == a` or `x in [a, b]`.
fn allowed_values(expr: &Expr) -> Option<(&Expr, &[Expr])> {
    match expr.as_call()? {
        (Function::Equal, [subject, value]) => Some((subject, std::slice::from_ref(value))),
        (Function::In, [subject, Expr::List(values)]) => Some((subject, values)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::Expression;

    fn follows(known: &str, wanted: &str) -> bool {
        implies(Expression::new(known).tree().unwrap(), Expression::new(wanted).tree().unwrap())
    }

    #[test]
    fn the_tighter_implies_the_looser_and_not_the_other_way() {
        for (tighter, looser) in [
            ("self.a && self.b", "self.b"),
            ("self.a || self.b", "self.c || self.b || self.a"),
            ("size(self) <= 5", "size(self) <= 6"),
            ("self.a > 2", "self.a > 1"),
            ("self in ['a']", "self in ['b', 'a']"),
            ("self == 'a'", "self in ['b', 'a']"),
            ("self.all(x, x.a && x.b)", "self.all(x, x.a)"),
            ("self.a ? self.b < 1 : true", "self.a ? self.b < 2 : true"),
        ] {
            assert!(follows(tighter, looser) && !follows(looser, tighter), "{tighter}");
        }
        assert!(!follows("self.a <= 5", "self.b <= 6") && !follows("self.a == 1", "self.a == 2"));
    }
}
