//! Turns what helm has said of a failed render into a finding: at the value that it names, or else in the template.

use std::sync::LazyLock;

use regex::Regex;

use super::values::site_of;
use super::{Release, Renderer};
use crate::field_path::Step;
use crate::render::outcome::{Cause, Problem, Stop};
use crate::render::target::Run;
use crate::render::trace::{Place, Site, change_strings, visit};
use crate::source::renderers::RenderError;

const LONGEST_CAUSE: usize = 600;

/// What helm's message tells.
#[derive(Debug, Default, PartialEq)]
struct Failure {
    /// The paths of the values that it names. One that the schema of a subchart refuses may lack that chart's key.
    values: Vec<Vec<String>>,
    /// Each template that it names, with the line if there is one. The innermost is last.
    templates: Vec<(String, Option<u64>)>,
    /// Whether the chart itself refuses, for want of a value.
    wants_values: bool,
}

pub(super) fn explain(run: &mut Run, renderer: &Renderer, release: &Release, said: &str) -> Stop {
    let failure = Failure::read(said);
    let templates: Vec<_> =
        failure.templates.iter().filter_map(|(name, line)| Some((release.chart.template(name)?, *line))).collect();
    if templates.iter().any(|(file, _)| file.mentions("lookup ")) {
        return Stop::Skipped(Cause::UnknownValue, release.site.clone());
    } else if release.is_bare && failure.wants_values {
        return Stop::Skipped(Cause::NeedsValues, release.site.clone());
    }
    let in_template = || {
        let is_the_charts_fault = !failure.wants_values || release.values.layers.is_empty();
        let (file, line) = templates.last().filter(|(file, _)| file.path.is_some() && is_the_charts_fault)?;
        Some(file.at_line(line.unwrap_or(1)))
    };
    let in_values = || release.values.layers.last().filter(|_| failure.wants_values).map(|layer| layer.place());
    let place =
        named_value(release, &failure).or_else(in_template).or_else(in_values).unwrap_or_else(|| release.site.place());
    let cause = without_secrets(run, renderer, release, said);
    let cause = cause.find("Error: ").map_or(&*cause, |start| &cause[start + "Error: ".len()..]);
    let cause =
        cause.split("Use --debug flag").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    run.fail(Problem::error("render/failed", place, format!("helm fails: {cause:.LONGEST_CAUSE$}")))
}

/// A template may have put a value into the message in any form, so this is the message of a run without the secret ones.
fn without_secrets(run: &Run, renderer: &Renderer, release: &Release, said: &str) -> String {
    let mut values = release.values.merged.clone();
    change_strings(&mut values, &mut |text| run.notes.secrets.are_in(text).then(|| "secret".into()));
    match (values != release.values.merged).then(|| renderer.render(&values)) {
        None => said.to_owned(),
        Some(Err(RenderError::Refused(harmless))) => harmless,
        Some(_) => "it refuses a value that comes from a Secret, so its words are not shown".to_owned(),
    }
}

fn named_value(release: &Release, failure: &Failure) -> Option<Place> {
    let is_path = |path: &[Step], names: &[String]| {
        let own = path.iter().map(|step| match step {
            Step::Field(name) | Step::Key(name) => name.clone(),
            Step::Item(index) => index.to_string(),
        });
        own.collect::<Vec<_>>().ends_with(names) && path.len() <= names.len() + 1
    };
    let whole = |layers: &[Site], names: &[String]| {
        let mut found = None;
        for layer in layers {
            visit(layer.value(), &mut Vec::new(), &mut |path, _| {
                found = is_path(path, names).then(|| layer.at(path)).or(found.take())
            });
        }
        found
    };
    let (given, defaults) = (&release.values.layers, release.chart.local_values());
    let named = || failure.values.iter().filter(|names| !names.is_empty());
    let starts = || {
        let steps = |names: &Vec<String>| names.iter().cloned().map(Step::Key).collect::<Vec<_>>();
        named().filter_map(move |names| site_of(given, &steps(names))).map(|(site, _)| site)
    };
    let site = named()
        .find_map(|names| whole(given, names))
        // Of `.Values.a.b`, it may be `a` that is no map.
        .or_else(|| starts().find(|site| !site.value().is_object()))
        .or_else(|| named().find_map(|names| whole(&defaults, names)))
        .or_else(|| starts().next());
    Some(site?.place())
}

impl Failure {
    fn read(said: &str) -> Self {
        const PATTERNS: [&str; 4] = [
            // By a schema, from Helm 3.18.5 on and before it.
            r"(?m)^\s*- at '(?<path>[^']*)': (?:additional properties '(?<key>[^']*)')?",
            r"(?m)^- (?:\(root\)|(?<path>[^\s:]+)): (?:Additional property (?<key>\S+))?",
            r"\.Values\.(?<path>[\w.]+)",
            r"(?<template>[\w.-]+/(?:charts/[\w.-]+/)*(?:templates|crds)/[^\s:)]+)(?::(?<line>\d+))?",
        ];
        static COMPILED: LazyLock<[Regex; 4]> =
            LazyLock::new(|| PATTERNS.map(|pattern| Regex::new(pattern).expect("the pattern is valid")));
        let mut failure = Self::default();
        for found in COMPILED.iter().flat_map(|pattern| pattern.captures_iter(said)) {
            let text = |name: &str| found.name(name).map(|part| part.as_str());
            if let Some(template) = text("template") {
                failure.templates.push((template.to_owned(), text("line").and_then(|line| line.parse().ok())));
                continue;
            }
            let path = text("path").unwrap_or_default();
            let names = path.split(if path.starts_with('/') { '/' } else { '.' }).chain(text("key"));
            failure.values.push(names.filter(|name| !name.is_empty()).map(str::to_owned).collect());
        }
        let lacks_a_value = ["missing propert", " is required", "minLength", "String length must be"]
            .iter()
            .any(|words| said.contains(words));
        failure.wants_values =
            said.contains("execution error at") || said.contains("specifications of the schema") && lacks_a_value;
        failure
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_and_the_template_are_read_from_either_helms_words() {
        let values = |said: &str| Failure::read(said).values.iter().map(|names| names.join(" ")).collect::<Vec<_>>();
        assert_eq!(values("app:\n- at '/a/0': got string\n- at '': additional properties 'b' not"), ["a 0", "b"]);
        assert_eq!(values("app:\n- a.0: Invalid type\n- (root): Additional property b is"), ["a 0", "b"]);
        let failure = Failure::read("template: app/charts/db/templates/a.yaml:3:9: at <.Values.a.b>: nil");
        assert_eq!(failure.templates, [("app/charts/db/templates/a.yaml".to_owned(), Some(3))]);
        assert_eq!((failure.values, failure.wants_values), (vec![vec!["a".to_owned(), "b".to_owned()]], false));
    }
}
