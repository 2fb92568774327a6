//! Whether one CEL rule follows from another. It errs only towards "no".

use crate::cel::{Expr, Loop};

/// Each `&&` and `||` doubles the ways to try, so a long rule is given up on.
const MOST_STEPS: usize = 100_000;

/// The tree does not hold all of every syntax, so two that look alike may not be.
pub(super) fn is_same(a: &Expr, b: &Expr) -> bool {
    fn is_whole(expr: &Expr) -> bool {
        !matches!(expr, Expr::Other(_)) && expr.parts().all(is_whole)
    }
    a == b && is_whole(a)
}

/// Whether `wanted` is true wherever `known` is.
pub(super) fn implies(known: &Expr, wanted: &Expr) -> bool {
    Prover { steps: 0 }.implies(known, wanted)
}

pub(super) fn operands<'e>(expr: &'e Expr, operator: &str) -> Option<&'e [Expr]> {
    match expr {
        Expr::Call { function, args, .. } if function == operator => Some(args),
        _ => None,
    }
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
        if let Some(parts) = operands(wanted, "_&&_") {
            return parts.iter().all(|part| self.implies(known, part));
        }
        if let Some(parts) = operands(known, "_||_") {
            return parts.iter().all(|part| self.implies(part, wanted));
        }
        operands(wanted, "_||_").is_some_and(|parts| parts.iter().any(|part| self.implies(known, part)))
            || operands(known, "_&&_").is_some_and(|parts| parts.iter().any(|part| self.implies(part, wanted)))
            || self.is_narrower(known, wanted)
    }

    /// Of two expressions of one form.
    fn is_narrower(&mut self, known: &Expr, wanted: &Expr) -> bool {
        match (known, wanted) {
            (
                Expr::Loop { kind: kind @ (Loop::All | Loop::Exists), range, variable, body },
                Expr::Loop { kind: other_kind, range: other_range, variable: other_variable, body: other_body },
            ) => {
                (kind, variable) == (other_kind, other_variable)
                    && is_same(range, other_range)
                    && self.implies(body, other_body)
            }
            (Expr::Call { function, args, .. }, _) => {
                match (function.as_str(), &args[..], operands(wanted, function)) {
                    ("_?_:_", [test, yes, no], Some([other_test, other_yes, other_no])) => {
                        is_same(test, other_test) && self.implies(yes, other_yes) && self.implies(no, other_no)
                    }
                    (operator, [subject, bound], Some([other_subject, other_bound]))
                        if is_same(subject, other_subject) =>
                    {
                        is_within(operator, bound, other_bound)
                    }
                    _ => allowed_values(known).zip(allowed_values(wanted)).is_some_and(|((a, few), (b, many))| {
                        is_same(a, b) && few.iter().all(|value| many.iter().any(|other| is_same(value, other)))
                    }),
                }
            }
            _ => false,
        }
    }
}

/// Whether `x OPERATOR known` implies `x OPERATOR wanted`.
fn is_within(operator: &str, known: &Expr, wanted: &Expr) -> bool {
    match (operator, known, wanted) {
        ("@in", Expr::List(few), Expr::List(many)) => {
            few.iter().all(|one| many.iter().any(|other| is_same(one, other)))
        }
        (_, Expr::Literal(known), Expr::Literal(wanted)) => match (operator, known.as_f64().zip(wanted.as_f64())) {
            ("_<_" | "_<=_", Some((known, wanted))) => known <= wanted,
            ("_>_" | "_>=_", Some((known, wanted))) => known >= wanted,
            _ => false,
        },
        _ => false,
    }
}

/// The subject and the values of `x == a` or `x in [a, b]`.
fn allowed_values(expr: &Expr) -> Option<(&Expr, &[Expr])> {
    match (operands(expr, "_==_"), operands(expr, "@in")) {
        (Some([subject, value]), _) => Some((subject, std::slice::from_ref(value))),
        (_, Some([subject, Expr::List(values)])) => Some((subject, values)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::parse_shared;
    use crate::pipeline::on_large_stacks;

    fn follows(known: &str, wanted: &str) -> bool {
        on_large_stacks(|| implies(&parse_shared(known).unwrap(), &parse_shared(wanted).unwrap()))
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
