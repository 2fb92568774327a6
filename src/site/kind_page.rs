//! The page of one kind: its fields, its rules and its set-up.

use serde::Serialize;

use super::page::{CRDS, api_version, page_path, render};
use super::setup::{Folders, Setup};
use crate::account::{FieldReport, KindReport, RuleReport};
use crate::error::Result;
use crate::lower::notes::Enforced;
use crate::model::history;
use crate::model::text::without_enum_values;
use crate::pipeline::Output;
use crate::store::index::RuleCounts;

#[derive(Serialize)]
struct Page<'a> {
    root: String,
    section: &'a str,
    kind: &'a KindReport,
    api_version: String,
    is_unproven: bool,
    is_read: bool,
    schemas: Vec<String>,
    setup: Setup<'a>,
    fields: Vec<Field>,
    counts: RuleCounts,
    rule_groups: [RuleGroup<'a>; 3],
}

/// A row of the field tree. The template cannot recurse, so each row says which elements it opens and closes.
#[derive(Serialize)]
struct Field {
    path: String,
    name: String,
    type_label: String,
    required: bool,
    default: Option<String>,
    description: Option<String>,
    deprecated: Option<String>,
    values: Vec<(String, Option<String>)>,
    same_as: Option<String>,
    has_children: bool,
    is_open: bool,
    closing_tags: String,
}

#[derive(Serialize)]
struct RuleGroup<'a> {
    style: &'static str,
    title: &'static str,
    rules: Vec<&'a RuleReport>,
}

pub(crate) fn render_kind(
    output: &Output,
    kind: &KindReport,
    section: &str,
    base_url: Option<&str>,
    into: &mut Vec<u8>,
) -> Result<()> {
    // Links go to the minor's alias: it is what a host with a size limit serves, and a new patch then changes no page.
    let version = output.release.map(|release| release.to_string()).filter(|_| section != CRDS);
    let holders = output.files.iter().filter_map(|file| file.path.strip_suffix(&kind.file)?.strip_suffix('/'));
    let schemas: Vec<String> = holders
        .map(|folder| version.as_ref().map_or(folder.to_owned(), |version| folder.replacen(version, section, 1)))
        .collect();
    let folders = Folders::choose(&schemas);
    let (built_in, custom) = if kind.custom { (None, folders) } else { (folders, None) };
    let group = |style, title, belongs: fn(&Enforced) -> bool| RuleGroup {
        style,
        title,
        rules: kind.rules.iter().filter(|rule| belongs(&rule.enforced)).collect(),
    };
    let page = Page {
        root: "../".repeat(page_path(section, &kind.file).matches('/').count()),
        section,
        kind,
        api_version: api_version(&kind.group, &kind.version),
        is_unproven: !kind.custom && output.release.is_some_and(|release| !history::is_proven(release.minor)),
        is_read: output.release.is_some_and(|release| history::is_read(release.minor)),
        schemas,
        setup: Setup { base_url, built_in, custom, file: Some(&kind.file) },
        fields: rows(output.fields(kind)),
        counts: kind.rule_counts(),
        rule_groups: [
            group("full", "Enforced by the schema", |enforced| matches!(enforced, Enforced::Full)),
            group("partial", "Partly enforced", |enforced| matches!(enforced, Enforced::Partial)),
            group("none", "Checked only by the API server", |enforced| matches!(enforced, Enforced::No)),
        ],
    };
    render("kind.html", &page, into)
}

fn rows(fields: Vec<FieldReport>) -> Vec<Field> {
    let top = fields.first().map_or(0, |field| field.depth);
    let next_depths: Vec<usize> = fields.iter().skip(1).map(|field| field.depth).chain([top]).collect();
    let row = |(field, next_depth): (FieldReport, usize)| Field {
        has_children: next_depth > field.depth,
        is_open: field.path == "spec",
        closing_tags: "</details>".repeat(field.depth.saturating_sub(next_depth)),
        default: field.default.map(|value| value.to_string()),
        description: field
            .description
            .map(|text| if field.values.is_empty() { text } else { without_enum_values(&text).to_owned() }),
        path: field.path,
        name: field.name,
        type_label: field.type_label,
        required: field.required,
        deprecated: field.deprecated,
        values: field.values,
        same_as: field.same_as,
    };
    fields.into_iter().zip(next_depths).map(row).collect()
}
