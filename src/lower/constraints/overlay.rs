//! Compiles an overlay's field keywords and named formats to conditions with messages. `format: dns-label` becomes a
//! pattern and a `maxLength`, with the format's own message.

use std::borrow::Borrow;

use super::source::ONLY_IDENTICAL_ITEMS;
use crate::graph::node::{Graph, Node};
use crate::lower::cel::Environment;
use crate::lower::checks::Requirement;
use crate::lower::cond::{Cond, Limit};
use crate::lower::defaulting::View;
use crate::lower::pattern::{self, quantity};
use crate::model::constraint::Constraint;
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::overlay::file::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

const DEEPEST_FORMAT: usize = 6;

/// Compiles keywords for one layer of overlays, whose named formats it sees.
#[derive(Clone, Copy)]
pub(crate) struct Formats<'o> {
    overlays: &'o Overlays,
    layer: Layer,
    /// How many formats lead here.
    nesting: usize,
    /// Those of the value that the keywords are applied to.
    types: Types,
    is_quantity: bool,
}

impl<'o> Formats<'o> {
    pub(crate) fn new(overlays: &'o Overlays, layer: Layer) -> Self {
        Self { overlays, layer, nesting: 0, types: Types::ANY, is_quantity: false }
    }

    pub(crate) fn for_node(self, node: &Node) -> Self {
        Self { types: node.types, is_quantity: node.schema.encoding == Some(Encoding::Quantity), ..self }
    }

    /// The keywords that restrict a field's value. The graph has settled its `required` and `enum`.
    pub(crate) fn of_value(self, keywords: &Keywords) -> Result<Vec<Requirement>, String> {
        self.requirements(keywords, keywords.constraints.iter())
    }

    /// What each key of a map must satisfy.
    pub(crate) fn of_keys(self, keywords: &Keywords) -> Result<Vec<Requirement>, String> {
        let Some(keys) = &keywords.keys else { return Ok(Vec::new()) };
        Self { types: Types::STRING, is_quantity: false, ..self }.requirements(keys, keys.constraints_and_enum())
    }

    pub(crate) fn named(self, name: &str) -> Result<Requirement, String> {
        let format = self.overlays.format(name, self.layer)?;
        if self.nesting > DEEPEST_FORMAT {
            return Err(format!("the format `{name}` builds on itself"));
        }
        let (inner, keywords) = (Self { layer: format.layer, nesting: self.nesting + 1, ..self }, &format.keywords);
        let mut parts = inner.requirements(keywords, keywords.constraints_and_enum())?;
        if let Some(rule) = &format.rule {
            let view = View { graph: &Graph::default(), is_custom: false };
            let formats = Some(Self { types: Types::ANY, is_quantity: false, ..inner });
            let compiled = Environment { view, formats, subject: None, spot_checks: 0 }
                .compile(rule.tree().map_err(ToString::to_string)?);
            if let (Some(shortfall), None) = (compiled.shortfall, &keywords.inexpressible) {
                return Err(format!("the rule of the format `{name}` cannot be expressed: {shortfall}"));
            }
            parts.push(Requirement { shortfall: compiled.format_shortfall, ..Requirement::new(compiled.valid, "") });
        }
        Ok(as_one(parts, keywords))
    }

    fn requirements(
        self,
        keywords: &Keywords,
        constraints: impl Iterator<Item: Borrow<Constraint>>,
    ) -> Result<Vec<Requirement>, String> {
        let parts = constraints.filter_map(|constraint| self.requirement(constraint.borrow()).transpose());
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        if let (Some(first), Some(reason)) = (parts.first_mut(), &keywords.inexpressible) {
            first.shortfall = Some(reason.clone());
        }
        Ok(if keywords.message.is_some() && !parts.is_empty() { vec![as_one(parts, keywords)] } else { parts })
    }

    /// None if the constraint has no say in a value of this type.
    fn requirement(self, constraint: &Constraint) -> Result<Option<Requirement>, String> {
        let is_text = self.types.contains(Types::STRING);
        let (valid, is_plain) = match constraint {
            Constraint::NamedFormat(name) => return self.named(name).map(Some),
            Constraint::Forbidden => (Cond::FALSE, false),
            Constraint::Enum(values) => (Cond::In(values[..].into()), false),
            Constraint::Limit(limit, bound) if self.is_quantity && !limit.is_size() && *limit != Limit::MultipleOf => {
                (quantity::within(*limit, bound).yes, true)
            }
            Constraint::Limit(limit, bound) if limit.about().overlaps(self.types) => (limit.of(bound.clone()), true),
            Constraint::Pattern(re2) if is_text => (matching(re2)?, true),
            Constraint::NotPattern(re2) if is_text => (!Cond::all([Cond::Type(Types::STRING), matching(re2)?]), false),
            Constraint::Unique(_) => (Cond::UniqueItems, true),
            _ => return Ok(None),
        };
        let shortfall = match constraint {
            Constraint::Unique(keys) if !keys.is_empty() => Some(ONLY_IDENTICAL_ITEMS.into()),
            Constraint::Limit(limit, bound) if self.is_quantity && !limit.is_size() && bound.as_f64() != Some(0.0) => {
                Some(quantity::RARE_SPELLINGS.into())
            }
            _ => None,
        };
        Ok(Some(Requirement { valid, message: constraint.to_string(), is_plain, shortfall }))
    }
}

/// All the parts, under the keywords' own message.
fn as_one(parts: Vec<Requirement>, keywords: &Keywords) -> Requirement {
    let shortfall = keywords.inexpressible.clone().or_else(|| parts.iter().find_map(|part| part.shortfall.clone()));
    let valid = Cond::all(parts.into_iter().map(|part| part.valid));
    Requirement { shortfall, ..Requirement::new(valid, keywords.message.clone().unwrap_or_default()) }
}

pub(super) fn matching(re2: &str) -> Result<Cond, String> {
    pattern::portable(re2).map(Cond::Pattern).map_err(|reason| format!("the pattern `{re2}` cannot be used: {reason}"))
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
