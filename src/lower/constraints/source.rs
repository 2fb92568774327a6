//! Compiles the constraints that a CRD or a spec states, such as `maximum` and `oneOf`. The server applies them after it
//! has dropped nulls and filled in defaults, so `required: [a]` in a branch holds wherever `a` has a default.

use serde_json::Number;

use crate::graph::defaults::Null;
use crate::graph::node::NodeId;
use crate::lower::checks::Requirement;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::defaulting::{View, equality};
use crate::model::constraint::{Branch, Constraint, Junctor};
use crate::model::formats::crd_format;
use crate::model::types::Types;

pub(crate) const ONLY_IDENTICAL_ITEMS: &str = "compares items with each other; only identical items are caught";

pub(crate) struct SourceConstraints<'g, 'a> {
    pub view: View<'g, 'a>,
    pub left_out: Vec<LeftOut<'a>>,
}

/// A constraint that is not enforced, or not in full.
pub(crate) struct LeftOut<'a> {
    pub constraint: &'a Constraint,
    pub reason: String,
    pub is_partly_enforced: bool,
}

fn unknown() -> Truth {
    Truth::unknown(Cond::TRUE)
}

/// A constraint that cannot hold without this, and may fail with it.
fn needing(needed: Cond) -> Truth {
    Truth::bounded_by(needed, Cond::TRUE)
}

impl<'a> SourceConstraints<'_, 'a> {
    pub(crate) fn requirement(&mut self, id: NodeId, constraint: &'a Constraint) -> Requirement {
        let is_plain = !matches!(constraint, Constraint::Format(_) | Constraint::Union(_));
        Requirement { is_plain, ..Requirement::new(self.truth(id, constraint).yes, constraint.to_string()) }
    }

    fn leave_out(&mut self, constraint: &'a Constraint, reason: impl Into<String>, kept: Truth) -> Truth {
        self.left_out.push(LeftOut { constraint, reason: reason.into(), is_partly_enforced: kept.yes != Cond::TRUE });
        kept
    }

    fn branch(&mut self, id: NodeId, branch: &'a Branch) -> Truth {
        Truth::all(branch.iter().map(|constraint| self.truth(id, constraint)))
    }

    fn truth(&mut self, id: NodeId, constraint: &'a Constraint) -> Truth {
        let node = &self.view.graph[id];
        match constraint {
            Constraint::Limit(Limit::MultipleOf, step)
                if step.as_f64().is_some_and(|step| step > 0.0 && step.fract() != 0.0) =>
            {
                self.leave_out(constraint, "validators round fractions differently", unknown())
            }
            Constraint::Limit(limit, bound) => self.limit(id, *limit, bound),
            Constraint::Pattern(re2) => match Truth::matching(re2) {
                (exact, None) => exact,
                (rough, Some(reason)) => self.leave_out(constraint, reason, rough),
            },
            Constraint::Format(name) => match crd_format(name)
                .map(|format| (Cond::pattern(format.pattern), format.exact))
            {
                Some((matches, true)) => Truth::exactly(matches),
                Some((matches, false)) => {
                    self.leave_out(constraint, "a pattern can only approximate the server's parser", needing(matches))
                }
                None => unknown(),
            },
            Constraint::Enum(values) => {
                equality::is_one_of(self.view.graph, id, values).map_or_else(unknown, Truth::exactly)
            }
            Constraint::Unique(keys) | Constraint::ListType(keys) => match keys.is_empty() {
                true => Truth::exactly(Cond::UniqueItems),
                false => self.leave_out(constraint, ONLY_IDENTICAL_ITEMS, needing(Cond::UniqueItems)),
            },
            Constraint::Union(members) => {
                let is_set = |name: &String| Some(Truth::exactly(self.view.is_set(name, node.field(name)?)));
                Truth::count_within(&members.iter().filter_map(is_set).collect::<Vec<_>>(), 0, 1)
                    .unwrap_or_else(unknown)
            }
            Constraint::Junctor(junctor, branches) => {
                combine(*junctor, branches.iter().map(|branch| self.branch(id, branch)).collect())
            }
            Constraint::Type(types) => Truth::exactly(Cond::Type(*types)),
            Constraint::Required(names) => Truth::all(names.iter().map(|name| self.is_present(id, name))),
            Constraint::Properties(fields) => {
                Truth::all(fields.iter().map(|(name, branch)| self.field(id, name, branch)))
            }
            Constraint::Items(branch) => node.element.map_or_else(unknown, |item| self.items(item, branch)),
            // Only overlays have the first three.
            Constraint::NotPattern(_) | Constraint::NamedFormat(_) | Constraint::Forbidden | Constraint::Other(..) => {
                unknown()
            }
        }
    }

    fn limit(&self, id: NodeId, limit: Limit, bound: &Number) -> Truth {
        let number = bound.as_f64().unwrap_or_default();
        match limit {
            // The server installs these, and then finds no value of that type to fit.
            Limit::MultipleOf if number <= 0.0 => Truth::exactly(!Cond::Type(Types::NUMBER)),
            _ if limit.is_size() && number < 0.0 && limit.is_lower() => Truth::constant(true),
            _ if limit.is_size() && number < 0.0 => Truth::exactly(Cond::all([limit.of(0), limit.opposite().of(1)])),
            Limit::MinProperties | Limit::MaxProperties if self.view.is_custom => {
                self.field_count(id, limit, number as usize)
            }
            // The server compares a whole number with the bound's whole part.
            _ if self.view.is_custom && number.fract() != 0.0 => {
                let (within, is_whole_part) = (limit.of(bound.clone()), Cond::equal_to(number as i64));
                let is_spared = limit == limit.inclusive() && !limit.allows(bound, number.trunc());
                let yes = if is_spared { Cond::any([is_whole_part.clone(), within.clone()]) } else { within.clone() };
                Truth::bounded_by(yes, Cond::any([is_whole_part, !within]))
            }
            _ => Truth::exactly(limit.of(bound.clone())),
        }
    }

    /// Unlike CEL's `has`, `required` counts a null that is kept.
    fn is_present(&self, parent: NodeId, name: &str) -> Truth {
        let node = &self.view.graph[parent];
        let Some(id) = node.field(name).or(node.element.filter(|_| node.is_map())) else {
            return Truth::exactly(Cond::Required(name.into()));
        };
        let field = &self.view.graph[id];
        let truth = Truth::exactly(match (field.defaults.null == Null::Kept && !field.is_dropped, field.default) {
            (true, None) => Cond::Required(name.into()),
            (true, Some(_)) if !node.is_map() => Cond::TRUE,
            _ => self.view.is_set(name, id),
        });
        if self.view.is_vague(parent, name, id) || field.is_go() { Truth { yes: Cond::TRUE, ..truth } } else { truth }
    }

    fn field(&mut self, parent: NodeId, name: &str, branch: &'a Branch) -> Truth {
        let Some(id) = self.view.graph[parent].field(name) else { return unknown() };
        let (Truth { yes, no, .. }, is_set) = (self.branch(id, branch), self.view.is_set(name, id));
        let yes = Cond::any([!is_set.clone(), self.view.read(parent, name, id, yes)]);
        match self.view.graph[id].defaults.null == Null::Kept || self.view.is_vague(parent, name, id) {
            true => needing(yes),
            false => Truth::bounded_by(yes, Cond::all([is_set, self.view.read(parent, name, id, no)])),
        }
    }

    fn items(&mut self, item: NodeId, branch: &'a Branch) -> Truth {
        let Truth { yes, no, .. } = self.branch(item, branch);
        let [yes, no] = [yes, no].map(|side| self.view.element(item, side, None));
        Truth::bounded_by(Cond::each(Selector::ITEMS, yes), !Cond::each(Selector::ITEMS, !no))
    }

    /// Nulls are dropped, and defaults are added, before the server counts.
    fn field_count(&self, id: NodeId, limit: Limit, bound: usize) -> Truth {
        let node = &self.view.graph[id];
        let present: Vec<Truth> = node.fields.iter().map(|(name, _)| self.is_present(id, name)).collect();
        let (least, most) = if limit.is_lower() { (bound, usize::MAX) } else { (0, bound) };
        if !node.is_map()
            && !node.takes_unknown_fields
            && let Some(counted) = Truth::count_within(&present, least, most)
        {
            return counted;
        }
        let added = present.iter().filter(|is_present| is_present.yes == Cond::TRUE).count();
        needing(match limit.is_lower() {
            true => limit.of(bound.saturating_sub(added)),
            false => Cond::any([limit.of(bound), Cond::has_null_value()]),
        })
    }
}

fn combine(junctor: Junctor, branches: Vec<Truth>) -> Truth {
    match junctor {
        Junctor::AllOf => Truth::all(branches),
        Junctor::AnyOf => Truth::any(branches),
        Junctor::OneOf => Truth::count_within(&branches, 1, 1).unwrap_or_else(|| needing(Truth::any(branches).yes)),
        Junctor::Not => !Truth::all(branches),
    }
}
