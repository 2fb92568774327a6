//! Compiles a CEL rule, whether an overlay's, a CRD's or an admission policy's, to the condition under which it may be
//! true. `self.min <= 3` becomes "`min` is there, and is at most 3".
//!
//! `expressions` works out the [`Term`](term::Term) that an expression denotes, and the other modules ask questions of
//! terms. What JSON Schema cannot say may be true or false, so the rest of the rule is still enforced.

mod access;
mod compare;
mod compiler;
mod expressions;
mod loops;
mod policy;
mod predicate;
mod quantities;
mod spot_checks;
mod strings;
mod term;
mod testing;

use self::compiler::Compiler;
pub(crate) use self::spot_checks::SpotChecks;
use super::cond::Cond;
use super::constraints::overlay::Formats;
use super::defaulting::View;
use crate::cel::Expr;
use crate::graph::node::{Graph, NodeId};
use crate::overlay::Overlays;
use crate::overlay::item::Route;

/// What a rule is compiled in.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'e, 'a> {
    pub view: View<'e, 'a>,
    /// Present for overlays, whose rules can name formats.
    pub formats: Option<Formats<'e>>,
    /// The node of `self`. Without one, `self` is some string or number, as in a named format.
    pub subject: Option<NodeId>,
    /// The most that a comparison of two values gets.
    pub spot_checks: usize,
}

#[derive(Clone)]
pub(crate) struct Compiled {
    pub valid: Cond,
    /// Why `valid` lets through more than the rule does.
    pub shortfall: Option<String>,
    /// The same for the named formats that the rule uses.
    pub format_shortfall: Option<String>,
    /// What its spot checks let through, if it has any.
    what_passes: Option<&'static str>,
}

impl Compiled {
    pub(super) fn unchecked(shortfall: Option<String>) -> Self {
        Self { valid: Cond::TRUE, shortfall, format_shortfall: None, what_passes: None }
    }

    /// A reason why the rule is not enforced in full, with what slips through.
    pub(super) fn explain(&self, reason: String) -> String {
        self.what_passes.map_or_else(|| reason.clone(), |passes| format!("{reason}; {passes}"))
    }
}

impl<'e, 'a> Environment<'e, 'a> {
    pub(crate) fn of_route(
        graph: &'e Graph<'a>,
        overlays: &'e Overlays,
        subject: NodeId,
        route: &Route,
        spot_checks: SpotChecks,
    ) -> Self {
        // The built-in rules on a custom resource are those of its metadata, which Go code checks.
        let view = View { graph, is_custom: !route.layer.is_builtin() && !graph[subject].is_go() };
        let spot_checks = spot_checks.limit(route.rule().and_then(|rule| rule.spot_checks));
        Self { view, formats: Some(Formats::new(overlays, route.layer)), subject: Some(subject), spot_checks }
    }

    pub(crate) fn compile(self, rule: &Expr) -> Compiled {
        self.run(&|compiler| compiler.truth(rule).yes)
    }

    /// Spot checks must not crowd out the rest of a rule, and are not spoken of where they add nothing.
    fn run(self, valid_by: &dyn Fn(&mut Compiler<'e, 'a>) -> Cond) -> Compiled {
        const FEW: usize = 4;
        let attempt = |spot_checks: usize| {
            let mut compiler = Compiler::new(Self { spot_checks, ..self });
            let valid = valid_by(&mut compiler).without_variables();
            let Compiler { shortfall, format_shortfall, spot_checks, is_too_large, .. } = compiler;
            (Compiled { valid, shortfall, format_shortfall, what_passes: spot_checks.what_passes() }, is_too_large)
        };
        let (plain, _) = attempt(0);
        let compares_two_values = plain.what_passes.is_some() && self.spot_checks > 0;
        let budgets = [self.spot_checks, self.spot_checks.min(FEW)].into_iter().filter(|_| compares_two_values);
        match budgets.map(attempt).find(|(_, is_too_large)| !is_too_large) {
            Some((spot_checked, _)) if spot_checked.valid != plain.valid => spot_checked,
            _ => Compiled { what_passes: None, ..plain },
        }
    }
}
