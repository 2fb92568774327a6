//! Traces a field of an object that helm has rendered to the value that gave it, or else to its line in the template.

use std::sync::Arc;

use serde_json::Value;

use super::Release;
use crate::error::Position;
use crate::field_path::Step;
use crate::render::files::File;
use crate::render::trace::{Certainty, Origin, Place, Query, longest_prefix, scalar_text, search};
use crate::source::Document;

pub(super) struct Templated {
    pub release: Arc<Release>,
    pub file: Option<Arc<File>>,
}

impl Origin for Templated {
    fn place(&self, object: &Value, query: Query) -> Place {
        let template = self.file.as_ref().map_or("-", |file| &file.text().text);
        let local = self.file.as_ref().filter(|file| file.path.is_some());
        let in_template = local.map(|file| line_in_template(file.text(), object, query));
        let values = [self.release.chart.local_values(), self.release.values.layers.clone()].concat();
        match in_template {
            Some(place) if place.certainty == Certainty::Written => place,
            _ => search::by_value(&values, object, query, template)
                .or(in_template)
                .unwrap_or_else(|| self.release.site.place().at_most(Certainty::Untraced)),
        }
    }
}

/// A template is no YAML, so this looks for each key of the path in turn, from the line with the object's kind.
pub(in crate::render) fn line_in_template(template: &Arc<Document>, object: &Value, query: Query) -> Place {
    let lines: Vec<&str> = template.text.lines().collect();
    let value_after = |line: usize, key: &str| {
        let rest = lines[line].trim_start_matches([' ', '-']).strip_prefix(key)?.strip_prefix(':')?;
        Some(rest.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']))
    };
    let kind_line = (0..lines.len())
        .find(|line| lines[*line].starts_with("kind") && value_after(*line, "kind") == object["kind"].as_str());
    let start = kind_line.and_then(|kind| (0..kind).rfind(|line| lines[*line].starts_with("---"))).unwrap_or(0);

    let (found_path, found) = longest_prefix(object, query.path);
    let (keys, text): (Vec<&str>, _) = (found_path.iter().filter_map(Step::name).collect(), scalar_text(found));
    let (mut line, mut certainty) = (start, Certainty::Untraced);
    for (position, key) in keys.iter().enumerate() {
        let mut with_key = (line..lines.len()).filter(|line| value_after(*line, key).is_some());
        let is_last = position + 1 == keys.len();
        let is_literal = |line: &usize| {
            is_last && (query.is_about_key || value_after(*line, key) == text.as_deref() && !found.is_null())
        };
        if let Some(literal) = with_key.clone().find(is_literal) {
            (line, certainty) = (literal, Certainty::Written);
        } else if let Some(next) = with_key.next() {
            (line, certainty) = (next, if is_last { Certainty::Near } else { Certainty::Untraced });
        }
    }
    let own = lines.get(line).copied().unwrap_or_default();
    let indent = own.len() - own.trim_start_matches([' ', '-']).len();
    let may_quote = !template.text.contains("Secret");
    Place {
        width: own.trim_end().chars().count().saturating_sub(indent).max(1),
        quotable: 0..if may_quote { template.text.len() } else { 0 },
        certainty,
        ..Place::in_file(template, true, Position::new(line as u64 + 1, indent as u64 + 1))
    }
}
