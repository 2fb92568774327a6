//! The constraints that a CRD or a spec states, as conditions. The server applies them after it has dropped nulls and
//! filled in defaults.

use serde_json::Number;

use crate::graph::node::NodeId;
use crate::lower::checks::Requirement;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::defaulting::View;
use crate::lower::defaulting::equality;
use crate::lower::pattern;
use crate::model::constraint::{Branch, Constraint, Junctor};
use crate::model::formats::crd_format;
use crate::model::types::Types;

pub(crate) const ONLY_IDENTICAL_ITEMS: &str = "compares items with each other; only identical items are caught";

pub(crate) struct Limits<'g, 'a> {
    pub view: View<'g, 'a>,
    pub left_out: Vec<LeftOut<'a>>,
}

/// A constraint that is not enforced, or not in full.
pub(crate) struct LeftOut<'a> {
    pub constraint: &'a Constraint,
    pub reason: String,
    pub is_partly_enforced: bool,
}

impl<'a> Limits<'_, 'a> {
    pub(crate) fn requirement(&mut self, id: NodeId, constraint: &'a Constraint) -> Requirement {
        let is_plain = !matches!(constraint, Constraint::Format(_) | Constraint::Union(_));
        Requirement { valid: self.truth(id, constraint).yes, message: constraint.to_string(), is_plain }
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
        let unknown = || Truth::unknown(Cond::TRUE);
        let at_least = |needed: Cond| Truth { yes: needed, ..unknown() };
        match constraint {
            // Validators differ from the server, and from each other, on multiples of a fraction.
            Constraint::Limit(Limit::MultipleOf, step)
                if step.as_f64().is_some_and(|step| step > 0.0 && step.fract() != 0.0) =>
            {
                self.leave_out(constraint, "validators round fractions differently", unknown())
            }
            Constraint::Limit(limit, bound) => self.limit(id, *limit, bound),
            Constraint::Pattern(re2) => match pattern::portable(re2) {
                Ok(pattern) => Truth::exactly(Cond::Pattern(pattern)),
                Err(reason) => self.leave_out(constraint, reason, Truth::roughly_matching(re2)),
            },
            Constraint::Format(name) => match crd_format(name) {
                Some(format) if format.exact => Truth::exactly(Cond::pattern(format.pattern)),
                Some(format) => {
                    let reason = "a pattern can only approximate the server's parser";
                    self.leave_out(constraint, reason, at_least(Cond::pattern(format.pattern)))
                }
                None => unknown(),
            },
            Constraint::Enum(values) => {
                equality::is_one_of(self.view.graph, id, values).map_or_else(unknown, Truth::exactly)
            }
            Constraint::Unique(keys) | Constraint::ListType(keys) => match keys.is_empty() {
                true => Truth::exactly(Cond::UniqueItems),
                false => self.leave_out(constraint, ONLY_IDENTICAL_ITEMS, at_least(Cond::UniqueItems)),
            },
            Constraint::Union(members) => {
                let is_set = |name: &String| Some(Truth::exactly(self.view.is_set(name, node.field(name)?)));
                Truth::count_within(&members.iter().filter_map(is_set).collect::<Vec<_>>(), 0, 1)
                    .unwrap_or_else(unknown)
            }
            Constraint::Junctor(junctor, branches) => {
                let branches: Vec<Truth> = branches.iter().map(|branch| self.branch(id, branch)).collect();
                match junctor {
                    Junctor::AllOf => Truth::all(branches),
                    Junctor::AnyOf => Truth::any(branches),
                    Junctor::OneOf => {
                        Truth::count_within(&branches, 1, 1).unwrap_or_else(|| at_least(Truth::any(branches).yes))
                    }
                    Junctor::Not => !Truth::all(branches),
                }
            }
            Constraint::Type(types) => Truth::exactly(Cond::Type(*types)),
            Constraint::Required(names) => Truth::all(names.iter().map(|name| self.is_present(id, name))),
            Constraint::Properties(fields) => {
                Truth::all(fields.iter().map(|(name, branch)| self.field(id, name, branch)))
            }
            Constraint::Items(branch) => node.element.map_or_else(unknown, |item| {
                let Truth { yes, no, .. } = self.branch(item, branch);
                let every = |cond| Cond::each(Selector::ITEMS, cond);
                let (yes, no) = (self.view.element(item, yes, None), self.view.element(item, no, None));
                Truth { yes: every(yes), no: !every(!no), never_fails: true }
            }),
            // Only overlays have the first three.
            Constraint::NotPattern(_) | Constraint::NamedFormat(_) | Constraint::Forbidden | Constraint::Other(..) => {
                unknown()
            }
        }
    }

    fn limit(&self, id: NodeId, limit: Limit, bound: &Number) -> Truth {
        let (is_custom, number) = (!self.view.graph[id].is_go(), bound.as_f64().unwrap_or_default());
        match limit {
            // The server installs these, and then finds no value of that type to fit.
            Limit::MultipleOf if number <= 0.0 => Truth::exactly(!Cond::Type(Types::NUMBER)),
            _ if limit.is_size() && number < 0.0 => Truth::exactly(if limit.is_lower() {
                Cond::TRUE
            } else {
                Cond::all([limit.of(0), limit.opposite().of(1)])
            }),
            Limit::MinProperties | Limit::MaxProperties if is_custom => self.field_count(id, limit, number as usize),
            // The server compares a whole number with the bound's whole part.
            _ if is_custom && number.fract() != 0.0 => {
                let (within, is_whole_part) = (limit.of(bound.clone()), Cond::equal_to(number as i64));
                let is_spared = limit == limit.inclusive() && !limit.allows(bound, number.trunc());
                let yes = if is_spared { Cond::any([is_whole_part.clone(), within.clone()]) } else { within.clone() };
                Truth { yes, no: Cond::any([is_whole_part, !within]), never_fails: true }
            }
            _ => Truth::exactly(limit.of(bound.clone())),
        }
    }

    fn is_present(&self, parent: NodeId, name: &str) -> Truth {
        let node = &self.view.graph[parent];
        let Some(id) = node.field(name).or(node.element.filter(|_| node.is_map())) else {
            return Truth::exactly(Cond::Required(name.into()));
        };
        let field = &self.view.graph[id];
        let is_present = match (field.schema.nullable && !field.is_dropped, field.default) {
            (true, None) => Cond::Required(name.into()),
            (true, Some(_)) if !node.is_map() => Cond::TRUE,
            _ => self.view.is_set(name, id),
        };
        let truth = Truth::exactly(is_present);
        if self.view.is_vague(parent, name, id) || field.is_go() { Truth { yes: Cond::TRUE, ..truth } } else { truth }
    }

    fn field(&mut self, parent: NodeId, name: &str, schema: &'a Branch) -> Truth {
        let Some(id) = self.view.graph[parent].field(name) else { return Truth::unknown(Cond::TRUE) };
        let Truth { yes, no, .. } = self.branch(id, schema);
        let (is_set, is_nullable) = (self.view.is_set(name, id), self.view.graph[id].schema.nullable);
        let yes = Cond::any([!is_set.clone(), self.view.read(parent, name, id, yes)]);
        if is_nullable || self.view.is_vague(parent, name, id) {
            return Truth { yes, no: Cond::TRUE, never_fails: true };
        }
        Truth { yes, no: Cond::all([is_set, self.view.read(parent, name, id, no)]), never_fails: true }
    }

    /// Nulls are dropped, and defaults are added, before the server counts.
    fn field_count(&self, id: NodeId, limit: Limit, bound: usize) -> Truth {
        let node = &self.view.graph[id];
        let is_least = limit.is_lower();
        if !node.is_map() && !node.takes_unknown_fields {
            let present: Vec<Truth> = node.fields.iter().map(|(name, _)| self.is_present(id, name)).collect();
            let counted = if is_least {
                Truth::count_within(&present, bound, usize::MAX)
            } else {
                Truth::count_within(&present, 0, bound)
            };
            if let Some(counted) = counted {
                return counted;
            }
        }
        let added = |(name, _): &&(&str, NodeId)| self.is_present(id, name).yes == Cond::TRUE;
        let has_null = !Cond::each(Selector::VALUES, !Cond::Type(Types::NULL));
        let yes = match is_least {
            true => Limit::MinProperties.of(bound.saturating_sub(node.fields.iter().filter(added).count())),
            false => Cond::any([Limit::MaxProperties.of(bound), has_null]),
        };
        Truth { yes, no: Cond::TRUE, never_fails: true }
    }
}
