//! A kind's rules, and how far each is enforced.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::emit::templates::{Template, TemplateId};
use crate::lower::notes::Enforced;
use crate::model::text::Text;
use crate::model::{Origin, Role};
use crate::pipeline::Output;
use crate::store::index::{KindEntry, RuleCounts};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct KindReport {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub custom: bool,
    pub list: bool,
    /// Within a flavour's folder.
    pub file: String,
    pub description: Option<String>,
    pub deprecated: Option<String>,
    pub rules: Vec<RuleReport>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RuleReport {
    pub id: String,
    /// The first place in the kind where it applies.
    pub place: String,
    pub message: String,
    pub expression: Option<String>,
    pub enforced: Enforced,
    pub reason: Option<String>,
}

impl KindReport {
    pub(crate) fn rule_counts(&self) -> RuleCounts {
        let count = |level| self.rules.iter().filter(|rule| rule.enforced == level).count();
        RuleCounts {
            enforced: count(Enforced::Full),
            partial: count(Enforced::Partial),
            unchecked: count(Enforced::No),
        }
    }

    pub(crate) fn index_entry(&self) -> KindEntry {
        KindEntry {
            group: self.group.clone(),
            version: self.version.clone(),
            kind: self.kind.clone(),
            file: self.file.clone(),
            list: self.list,
            rules: self.rule_counts(),
        }
    }
}

impl Output {
    pub(crate) fn reports(&self) -> Vec<KindReport> {
        let report = |(unit, root, file): &(usize, usize, String)| {
            let (templates, root) = (&self.units[*unit].templates, &self.units[*unit].roots[*root]);
            let kind = root.kind.as_ref()?;
            let mut rules = Vec::new();
            collect_rules(templates, root.with_rules.shape, "", &mut HashSet::new(), &mut rules);
            let mut seen = HashSet::new();
            rules.retain(|rule| seen.insert((rule.id.clone(), rule.message.clone())));
            Some(KindReport {
                group: kind.name.group.clone(),
                version: kind.name.version.clone(),
                kind: kind.name.kind.clone(),
                custom: kind.origin == Origin::Custom,
                list: kind.role == Role::List,
                file: file.clone(),
                description: root.with_rules.description.as_ref().map(Text::plain),
                deprecated: templates[root.with_rules.shape].notes.deprecated.clone(),
                rules,
            })
        };
        self.kinds.iter().filter_map(report).collect()
    }
}

pub(super) fn beneath(path: &str, field: &str) -> String {
    if path.is_empty() { field.to_owned() } else { format!("{path}.{field}") }
}

fn collect_rules(
    templates: &[Template],
    id: TemplateId,
    place: &str,
    seen: &mut HashSet<TemplateId>,
    into: &mut Vec<RuleReport>,
) {
    if !seen.insert(id) {
        return;
    }
    let template = &templates[templates[id].checked.unwrap_or(id)];
    into.extend(template.notes.rules.iter().map(|rule| RuleReport {
        id: rule.id.clone(),
        place: rule.field.as_ref().map_or_else(|| place.to_owned(), |field| beneath(place, field)),
        message: rule.message.clone(),
        expression: rule.expression.clone(),
        enforced: rule.enforced,
        reason: rule.reason.clone(),
    }));
    for field in &template.children.fields {
        collect_rules(templates, field.edge.shape, &beneath(place, &field.name), seen, into);
    }
    for element in template.children.element().into_iter() {
        collect_rules(templates, element.shape, &format!("{place}[]"), seen, into);
    }
}
