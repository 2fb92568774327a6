//! A kind's rules, and how far each is enforced.

use std::collections::HashSet;

use serde::Serialize;

use super::outline::beneath;
use super::{deprecation, sentence};
use crate::emit::templates::{Template, TemplateId};
use crate::lower::notes::{Basis, Enforced};
use crate::lower::shape::Edge;
use crate::model::text::Text;
use crate::model::{Kind, Origin, Role};
use crate::overlay::Layer;
use crate::pipeline::Output;
use crate::store::index::{AddedRule, KindEntry, RuleCounts};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct KindReport {
    pub group: String,
    pub version: String,
    pub kind: String,
    /// Whether it belongs to no release, and so goes to `crds/`.
    pub custom: bool,
    pub list: bool,
    /// Within a flavour's folder.
    pub file: String,
    pub description: Option<String>,
    pub deprecated: Option<String>,
    /// How to have it served, if a default server does not.
    #[serde(rename = "offByDefault")]
    pub off_by_default: Option<String>,
    pub rules: Vec<RuleReport>,
    /// Where the server may check more than `rules` lists.
    pub unknown: Vec<Unknown>,
    /// The words of its description that call it deprecated.
    #[serde(skip)]
    pub called_deprecated: Option<String>,
    /// A CRD's short names, and its plural unless that only adds an s.
    #[serde(skip)]
    other_names: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Unknown {
    pub place: String,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct RuleReport {
    pub id: String,
    /// The first place in the kind where it applies.
    pub place: String,
    pub message: String,
    pub expression: Option<String>,
    pub enforced: Enforced,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub basis: Basis,
    /// The approximations by which it is enforced in part.
    pub parts: Vec<Approximation>,
    #[serde(skip)]
    part_of: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Approximation {
    pub id: String,
    pub message: String,
}

impl KindReport {
    pub(crate) fn rule_counts(&self) -> RuleCounts {
        let count = |level| self.rules.iter().filter(|rule| rule.enforced == level).count();
        RuleCounts {
            enforced: count(Enforced::Full),
            partial: count(Enforced::Partial),
            unchecked: count(Enforced::No),
            unknown: self.unknown.len(),
        }
    }

    /// Those of the layers after the built-in one.
    pub(crate) fn added_rules(&self) -> impl Iterator<Item = AddedRule> {
        self.rules.iter().filter_map(|rule| {
            let layer = rule.basis.item.as_ref().map(|(_, layer)| *layer).filter(|layer| !layer.is_builtin())?;
            let place = rule.place.rsplit('.').next().filter(|name| !name.is_empty()).unwrap_or("The object");
            let text = sentence::predicate(&rule.message, layer != Layer::Policy);
            Some(AddedRule { id: rule.id.clone(), place: place.to_owned(), text, shortfall: rule.reason.clone() })
        })
    }

    pub(crate) fn index_entry(&self) -> KindEntry {
        KindEntry {
            group: self.group.clone(),
            version: self.version.clone(),
            kind: self.kind.clone(),
            file: self.file.clone(),
            list: self.list,
            pageless: false,
            names: self.other_names.clone(),
            deprecated: self.deprecated.is_some() || self.called_deprecated.is_some(),
            off_by_default: self.off_by_default.is_some(),
            rules: self.rule_counts(),
        }
    }
}

impl Output {
    pub(crate) fn reports(&self) -> Vec<KindReport> {
        let report = |(unit, root, file): &(usize, usize, String)| {
            let (templates, root) = (&self.units[*unit].templates, &self.units[*unit].roots[*root]);
            let kind = root.kind.as_ref()?;
            let mut walk = Walk { templates, seen: HashSet::new(), rules: Vec::new(), unknown: Vec::new() };
            walk.visit(&root.with_rules, "");
            let Walk { mut rules, mut unknown, .. } = walk;
            let mut seen = HashSet::new();
            rules.retain(|rule| seen.insert((rule.id.clone(), rule.message.clone())));
            if unknown.is_empty() {
                unknown.extend(unknown_kind(kind, &rules));
            }
            let plain_plural = format!("{}s", kind.name.kind.to_lowercase());
            Some(KindReport {
                group: kind.name.group.clone(),
                version: kind.name.version.clone(),
                kind: kind.name.kind.clone(),
                custom: self.units[*unit].is_custom,
                list: kind.role == Role::List,
                file: file.clone(),
                description: root.with_rules.description.as_ref().map(Text::plain),
                deprecated: templates[root.with_rules.shape].notes.deprecated.clone(),
                off_by_default: self.release.and_then(|release| kind.off_by_default(release.minor)),
                rules: with_parts_folded(rules),
                unknown,
                called_deprecated: deprecation::in_description(&kind.name.kind, root.with_rules.description.as_ref()),
                other_names: kind
                    .short_names
                    .iter()
                    .chain(&kind.plural)
                    .filter(|name| **name != plain_plural)
                    .cloned()
                    .collect(),
            })
        };
        self.kinds.iter().filter_map(report).collect()
    }
}

/// Visits each template once, at the first place that has it.
struct Walk<'t> {
    templates: &'t [Template],
    seen: HashSet<TemplateId>,
    rules: Vec<RuleReport>,
    unknown: Vec<Unknown>,
}

impl Walk<'_> {
    fn visit(&mut self, edge: &Edge, place: &str) {
        self.unknown.extend(edge.unknowns.iter().map(|reason| Unknown { place: place.into(), reason: reason.clone() }));
        if !self.seen.insert(edge.shape) {
            return;
        }
        let template = &self.templates[self.templates[edge.shape].checked.unwrap_or(edge.shape)];
        self.rules.extend(template.notes.rules.iter().map(|rule| RuleReport {
            id: rule.id.clone(),
            place: rule.field.as_ref().map_or_else(|| place.to_owned(), |field| beneath(place, field)),
            message: rule.message.clone(),
            expression: rule.expression.clone(),
            enforced: rule.enforced,
            reason: rule.reason.clone(),
            basis: rule.basis.clone(),
            parts: Vec::new(),
            part_of: rule.part_of.clone(),
        }));
        for field in &template.children.fields {
            self.visit(&field.edge, &beneath(place, &field.name));
        }
        if let Some(element) = template.children.element() {
            self.visit(element, &format!("{place}[]"));
        }
    }
}

/// A CRD states all of its rules. A kind that Go code checks has only those that overlays know.
fn unknown_kind(kind: &Kind, rules: &[RuleReport]) -> Option<Unknown> {
    let has_own_rules = rules.iter().any(|rule| !rule.place.starts_with("metadata"));
    let reason = match kind.origin {
        Origin::Aggregated => "another program checks this kind, and its spec may not state all its rules",
        Origin::BuiltIn if !has_own_rules && kind.role == Role::Object => {
            "no rule is known for its fields, so only their names and types are checked"
        }
        Origin::BuiltIn | Origin::Custom => return None,
    };
    Some(Unknown { place: String::new(), reason: reason.to_owned() })
}

/// An approximation is no rule of its own: it makes its rule one that is enforced in part.
fn with_parts_folded(rules: Vec<RuleReport>) -> Vec<RuleReport> {
    let (parts, mut wholes): (Vec<_>, Vec<_>) = rules.into_iter().partition(|rule| rule.part_of.is_some());
    for part in parts {
        let mut is_folded = false;
        for whole in wholes.iter_mut().filter(|whole| part.part_of.as_ref() == Some(&whole.id)) {
            whole.enforced = whole.enforced.min(part.enforced.max(Enforced::Partial));
            whole.parts.push(Approximation { id: part.id.clone(), message: part.message.clone() });
            is_folded = true;
        }
        if !is_folded {
            let reason = part.part_of.as_ref().map(|whole| format!("only approximates {whole}"));
            wholes.push(RuleReport { enforced: part.enforced.max(Enforced::Partial), reason, ..part });
        }
    }
    wholes
}
