//! An overlay's field keywords and named formats, as conditions with messages.

use serde_json::Number;

use super::cond::{Cond, Limit};
use super::piece::{Piece, limit_in_words};
use super::unset::View;
use super::{cel, pattern, scalars};
use crate::cel::{Expr, Function};
use crate::model::types::Types;
use crate::overlay::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

const DEEPEST_FORMAT: usize = 6;

/// The named formats, as one overlay sees them.
#[derive(Clone, Copy)]
pub(super) struct Formats<'o> {
    overlays: &'o Overlays,
    layer: Layer,
    nesting: usize,
}

/// What the keywords are applied to.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub types: Types,
    pub is_quantity: bool,
}

impl Subject {
    pub(super) const TEXT: Self = Self { types: Types::STRING, is_quantity: false };
    pub(super) const ANYTHING: Self = Self { types: Types::ANY, is_quantity: false };
}

impl<'o> Formats<'o> {
    pub(super) fn new(overlays: &'o Overlays, layer: Layer) -> Self {
        Self { overlays, layer, nesting: 0 }
    }

    pub(super) fn condition(self, view: View, name: &str) -> Result<Cond, String> {
        self.piece(view, name, Subject::ANYTHING).map(|piece| piece.valid)
    }

    fn piece(self, view: View, name: &str, subject: Subject) -> Result<Piece, String> {
        let format = self.overlays.format(name, self.layer)?;
        if self.nesting > DEEPEST_FORMAT {
            return Err(format!("the format `{name}` builds on itself"));
        }
        let inner = Self { layer: format.layer, nesting: self.nesting + 1, ..self };
        let mut parts: Vec<Cond> =
            inner.pieces(view, &format.keywords, subject)?.into_iter().map(|piece| piece.valid).collect();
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
        Ok(Piece {
            valid: Cond::all(parts),
            message: format.keywords.message.clone().unwrap_or_default(),
            is_plain: false,
        })
    }

    /// What these keywords let through that they say is wrong, if anything.
    pub(super) fn shortfall(self, keywords: &Keywords, subject: Subject) -> Option<String> {
        let bounds = [&keywords.minimum, &keywords.exclusive_minimum, &keywords.maximum, &keywords.multiple_of];
        if let Some(reason) = &keywords.inexpressible {
            Some(reason.clone())
        } else if keywords.unique.as_ref().is_some_and(|unique| !unique.0.is_empty()) {
            Some("compares items with each other; only identical items are caught".into())
        } else if subject.is_quantity && bounds.into_iter().flatten().any(|bound| bound.as_f64() != Some(0.0)) {
            Some(scalars::RARE_SPELLINGS.into())
        } else {
            let of_format = keywords.format.as_ref().and_then(|name| self.format_shortfall(name, subject));
            of_format.or_else(|| self.shortfall(keywords.keys.as_ref()?, Subject::TEXT))
        }
    }

    /// The same for the formats that a rule names.
    pub(super) fn rule_shortfall(self, rule: &Expr) -> Option<String> {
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
    pub(super) fn pieces(self, view: View, keywords: &Keywords, subject: Subject) -> Result<Vec<Piece>, String> {
        let mut pieces = Vec::new();
        let mut add = |valid: Cond, message: String, is_plain: bool| pieces.push(Piece { valid, message, is_plain });
        if keywords.forbidden {
            add(Cond::FALSE, "left out here".into(), false);
        }
        let size = |size: Option<u64>| size.map(Number::from);
        let limits = [
            (Limit::Minimum, keywords.minimum.clone()),
            (Limit::ExclusiveMinimum, keywords.exclusive_minimum.clone()),
            (Limit::Maximum, keywords.maximum.clone()),
            (Limit::MultipleOf, keywords.multiple_of.clone()),
            (Limit::MinLength, size(keywords.min_length)),
            (Limit::MaxLength, size(keywords.max_length)),
            (Limit::MinItems, size(keywords.min_items)),
            (Limit::MaxItems, size(keywords.max_items)),
            (Limit::MinProperties, size(keywords.min_properties)),
            (Limit::MaxProperties, size(keywords.max_properties)),
        ];
        for (limit, bound) in limits {
            let about = limit.about();
            let Some(bound) = bound.filter(|_| about.overlaps(subject.types)) else { continue };
            let is_quantity_bound = subject.is_quantity && about == Types::NUMBER && limit != Limit::MultipleOf;
            let valid =
                if is_quantity_bound { scalars::quantity_within(limit, &bound).yes } else { limit.of(bound.clone()) };
            add(valid, limit_in_words(limit, &bound), true);
        }
        let translate = |written: &str| -> Result<(Cond, String), String> {
            let re2 = self.overlays.pattern(written, self.layer)?;
            let unusable = |reason| format!("the pattern `{written}` cannot be used: {reason}");
            Ok((Cond::Pattern(pattern::portable(&re2).map_err(unusable)?), re2))
        };
        if let Some(written) = keywords.pattern.as_ref().filter(|_| subject.types.contains(Types::STRING)) {
            let (matches, re2) = translate(written)?;
            add(matches, format!("text that matches {re2}"), true);
        }
        if let Some(written) = keywords.not_pattern.as_ref().filter(|_| subject.types.contains(Types::STRING)) {
            let (matches, re2) = translate(written)?;
            add(!Cond::all([Cond::Type(Types::STRING), matches]), format!("text that does not match {re2}"), false);
        }
        if let Some(unique) = &keywords.unique {
            let what = if unique.0.is_empty() { "item".to_owned() } else { unique.0.join(" and ") };
            add(Cond::UniqueItems, format!("a list with no {what} twice"), true);
        }
        if let Some(name) = &keywords.format {
            pieces.push(self.piece(view, name, subject)?);
        }
        Ok(match &keywords.message {
            Some(message) if !pieces.is_empty() => {
                vec![Piece {
                    valid: Cond::all(pieces.into_iter().map(|piece| piece.valid)),
                    message: message.clone(),
                    is_plain: false,
                }]
            }
            _ => pieces,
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
        let overlays = Overlays::load(&Layers { has_builtin: true, ..Layers::default() }).unwrap();
        for (route, keywords) in overlays.routes.iter().filter_map(|route| Some((route, route.keywords()?))) {
            for keywords in [Some(keywords), keywords.keys.as_deref()].into_iter().flatten() {
                let has_pattern = keywords.pattern.is_some() || keywords.not_pattern.is_some();
                assert!(!has_pattern || keywords.message.is_some(), "{}", route.id());
            }
        }
    }
}
