//! An overlay's field keywords and named formats, as conditions with messages.

use super::source::ONLY_IDENTICAL_ITEMS;
use crate::cel::{Expr, Function};
use crate::lower::checks::Requirement;
use crate::lower::cond::{Cond, Limit};
use crate::lower::defaulting::View;
use crate::lower::pattern::quantity;
use crate::lower::{cel, pattern};
use crate::model::constraint::Constraint;
use crate::model::types::Types;
use crate::overlay::file::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

const DEEPEST_FORMAT: usize = 6;

/// The named formats, as one overlay sees them.
#[derive(Clone, Copy)]
pub(crate) struct Formats<'o> {
    overlays: &'o Overlays,
    layer: Layer,
    nesting: usize,
}

/// What the keywords are applied to.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub types: Types,
    pub is_quantity: bool,
}

impl Subject {
    pub(crate) const TEXT: Self = Self { types: Types::STRING, is_quantity: false };
    pub(crate) const ANYTHING: Self = Self { types: Types::ANY, is_quantity: false };
}

impl<'o> Formats<'o> {
    pub(crate) fn new(overlays: &'o Overlays, layer: Layer) -> Self {
        Self { overlays, layer, nesting: 0 }
    }

    pub(crate) fn condition(self, view: View, name: &str) -> Result<Cond, String> {
        self.requirement(view, name, Subject::ANYTHING).map(|requirement| requirement.valid)
    }

    fn requirement(self, view: View, name: &str, subject: Subject) -> Result<Requirement, String> {
        let format = self.overlays.format(name, self.layer)?;
        if self.nesting > DEEPEST_FORMAT {
            return Err(format!("the format `{name}` builds on itself"));
        }
        let inner = Self { layer: format.layer, nesting: self.nesting + 1, ..self };
        let mut parts: Vec<Cond> = inner
            .requirements(view, &format.keywords, subject)?
            .into_iter()
            .map(|requirement| requirement.valid)
            .collect();
        parts.extend(
            format
                .keywords
                .closed_choices()
                .map(|choices| Cond::In(choices.iter().map(|(value, _)| value.clone()).collect())),
        );
        if let Some(rule) = &format.rule {
            let compiled = cel::compile(
                view,
                Some(&|name| inner.condition(view, name)),
                None,
                rule.tree().map_err(ToString::to_string)?,
                None,
            );
            if let Some(shortfall) = compiled.shortfall.filter(|_| format.keywords.inexpressible.is_none()) {
                return Err(format!("the rule of the format `{name}` cannot be expressed: {shortfall}"));
            }
            parts.push(compiled.valid);
        }
        Ok(Requirement {
            valid: Cond::all(parts),
            message: format.keywords.message.clone().unwrap_or_default(),
            is_plain: false,
        })
    }

    /// What these keywords let through that they say is wrong, if anything.
    pub(crate) fn shortfall(self, keywords: &Keywords, subject: Subject) -> Option<String> {
        let of_constraint = |constraint: &Constraint| match constraint {
            Constraint::Unique(keys) if !keys.is_empty() => Some(ONLY_IDENTICAL_ITEMS.into()),
            Constraint::Limit(limit, bound)
                if subject.is_quantity && !limit.is_size() && bound.as_f64() != Some(0.0) =>
            {
                Some(quantity::RARE_SPELLINGS.into())
            }
            Constraint::NamedFormat(name) => self.format_shortfall(name, subject),
            _ => None,
        };
        let own = keywords.inexpressible.clone().or_else(|| keywords.constraints.iter().find_map(of_constraint));
        own.or_else(|| self.shortfall(keywords.keys.as_ref()?, Subject::TEXT))
    }

    /// The same for the formats that a rule names.
    pub(crate) fn rule_shortfall(self, rule: &Expr) -> Option<String> {
        let own = match rule.as_call() {
            Some((Function::Is, [_, name])) => self.format_shortfall(name.as_text()?, Subject::ANYTHING),
            _ => None,
        };
        own.or_else(|| rule.parts().find_map(|part| self.rule_shortfall(part)))
    }

    fn format_shortfall(self, name: &str, subject: Subject) -> Option<String> {
        let format = self.overlays.format(name, self.layer).ok().filter(|_| self.nesting <= DEEPEST_FORMAT)?;
        let inner = Self { layer: format.layer, nesting: self.nesting + 1, ..self };
        inner.shortfall(&format.keywords, subject).or_else(|| inner.rule_shortfall(format.rule.as_ref()?.tree().ok()?))
    }

    /// The keywords that restrict the value itself. `required`, `enum`, `keys` and `patch` are handled apart.
    pub(crate) fn requirements(
        self,
        view: View,
        keywords: &Keywords,
        subject: Subject,
    ) -> Result<Vec<Requirement>, String> {
        let matches = |re2: &str| {
            pattern::portable(re2)
                .map(Cond::Pattern)
                .map_err(|reason| format!("the pattern `{re2}` cannot be used: {reason}"))
        };
        let (mut requirements, is_text) = (Vec::new(), subject.types.contains(Types::STRING));
        for constraint in &keywords.constraints {
            let (valid, is_plain) = match constraint {
                Constraint::Forbidden => (Cond::FALSE, false),
                Constraint::Limit(limit, bound)
                    if subject.is_quantity && !limit.is_size() && *limit != Limit::MultipleOf =>
                {
                    (quantity::quantity_within(*limit, bound).yes, true)
                }
                Constraint::Limit(limit, bound) if limit.about().overlaps(subject.types) => {
                    (limit.of(bound.clone()), true)
                }
                Constraint::Pattern(re2) if is_text => (matches(re2)?, true),
                Constraint::NotPattern(re2) if is_text => {
                    (!Cond::all([Cond::Type(Types::STRING), matches(re2)?]), false)
                }
                Constraint::Unique(_) => (Cond::UniqueItems, true),
                Constraint::NamedFormat(name) => {
                    requirements.push(self.requirement(view, name, subject)?);
                    continue;
                }
                _ => continue,
            };
            requirements.push(Requirement { valid, message: constraint.to_string(), is_plain });
        }
        Ok(match &keywords.message {
            Some(message) if !requirements.is_empty() => {
                vec![Requirement {
                    valid: Cond::all(requirements.into_iter().map(|requirement| requirement.valid)),
                    message: message.clone(),
                    is_plain: false,
                }]
            }
            _ => requirements,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::overlay::Layers;

    /// Without a message, people would be shown the regular expression. A format always has one.
    #[test]
    fn every_built_in_pattern_has_a_message() {
        let overlays = Overlays::load(&Layers::builtin()).unwrap();
        for (route, keywords) in overlays.routes.iter().filter_map(|route| Some((route, route.keywords()?))) {
            for keywords in [Some(keywords), keywords.keys.as_deref()].into_iter().flatten() {
                let has_pattern = keywords
                    .constraints
                    .iter()
                    .any(|one| matches!(one, Constraint::Pattern(_) | Constraint::NotPattern(_)));
                assert!(!has_pattern || keywords.message.is_some(), "{}", route.id());
            }
        }
    }
}
