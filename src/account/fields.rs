//! A kind's fields, as people are told of them.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::outline::beneath;
use super::report::KindReport;
use crate::emit::templates::{Template, TemplateId};
use crate::lower::shape::Edge;
use crate::model::text::Text;
use crate::pipeline::Output;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct FieldReport {
    pub path: String,
    pub depth: usize,
    pub name: String,
    pub type_label: String,
    pub required: bool,
    pub default: Option<Value>,
    pub description: Option<String>,
    pub deprecated: Option<String>,
    pub values: Vec<(String, Option<String>)>,
    /// The path at which its own fields are listed, if that is an earlier one.
    pub same_as: Option<String>,
}

impl Output {
    /// Depth first.
    pub(crate) fn fields(&self, report: &KindReport) -> Vec<FieldReport> {
        let mut fields = Vec::new();
        if let Some((unit, root, _)) = self.kinds.iter().find(|(_, _, file)| *file == report.file) {
            let unit = &self.units[*unit];
            collect_fields(
                &unit.templates,
                unit.roots[*root].with_rules.shape,
                ("", 0),
                &mut HashMap::new(),
                &mut fields,
            );
        }
        fields
    }
}

fn collect_fields(
    templates: &[Template],
    id: TemplateId,
    (path, depth): (&str, usize),
    listed: &mut HashMap<TemplateId, String>,
    into: &mut Vec<FieldReport>,
) {
    listed.insert(id, path.to_owned());
    for field in &templates[templates[id].checked.unwrap_or(id)].children.fields {
        let path = beneath(path, &field.name);
        let element = |edge: &&Edge| templates[edge.shape].children.element();
        let chain: Vec<&Edge> = std::iter::successors(Some(&field.edge), element).take(8).collect();
        let (notes, innermost) = (&templates[field.edge.shape].notes, chain[chain.len() - 1].shape);
        // A recursive type has a variant for each context, but the same fields in all.
        let is_same_type = |other: TemplateId| {
            templates[other].type_name.is_some() && templates[other].type_name == templates[innermost].type_name
        };
        let earlier = listed.get(&innermost).or_else(|| listed.get(&id).filter(|_| is_same_type(id)));
        let same_as = earlier.filter(|_| !templates[innermost].children.fields.is_empty()).cloned();
        let descends = same_as.is_none();
        into.push(FieldReport {
            path: path.clone(),
            depth,
            name: field.name.clone(),
            type_label: notes.type_label.clone(),
            required: field.is_required,
            default: notes.default.clone(),
            description: field.edge.description.as_ref().map(Text::plain),
            deprecated: notes.deprecated.clone(),
            values: templates[innermost].notes.values.clone(),
            same_as: same_as.map(|earlier| earlier.trim_end_matches("[]").to_owned()),
        });
        if descends {
            collect_fields(
                templates,
                innermost,
                (&format!("{path}{}", "[]".repeat(chain.len() - 1)), depth + 1),
                listed,
                into,
            );
        }
    }
}
