//! Reads a JSON or YAML file into the objects that kubectl would send to the API server.

pub(crate) mod kustomization;
pub(crate) mod secrets;
pub(crate) mod source_map;

use std::fmt;

use serde_json::Value;

use super::syntax::error::{Problem, SyntaxError};
use super::syntax::json;
use super::syntax::limits::map_by_size;
use super::syntax::parsed::Parsed;
use super::yaml::{self, Chunk, Dialect};
use crate::error::{Error, Position, Result};
use crate::source::Document;

/// One of a file's documents, which stand between `---` lines or are JSON values one after another.
pub(crate) struct ParsedDocument<'a> {
    /// With lists flattened. There are none if the text does not parse.
    pub objects: Vec<Object>,
    /// The lists that held them, now without their items.
    pub lists: Vec<Object>,
    /// Errors and warnings.
    pub problems: Vec<SyntaxError>,
    chunk: Chunk<'a>,
    respelled: Option<String>,
    /// The file's text up to here.
    before: &'a str,
}

/// A document, or an item of a list. Nothing says yet that it has a `kind`, or is a map at all.
pub(crate) struct Object {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone)]
pub(crate) struct Place {
    /// Where the document starts.
    pub line: u64,
    /// Its position in each list that holds it, from the outermost.
    pub items: Vec<usize>,
}

impl Place {
    pub(crate) fn locate(&self, error: Error) -> Error {
        if self.items.is_empty() { error.at_line(self.line) } else { error.at(self) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}", self.line)?;
        self.items.iter().try_for_each(|index| write!(formatter, ", items[{index}]"))
    }
}

/// Parses the documents whose text is wanted and hands each to `take`, on any thread. The results are in file order.
pub(crate) fn documents<'a, T: Send>(
    file: &'a Document,
    is_wanted: impl Fn(&str) -> bool + Sync,
    take: impl Fn(ParsedDocument<'a>) -> T + Sync,
) -> Vec<T> {
    let mut parts = if is_wanted(&file.text) { split(&file.text) } else { Vec::new() };
    let first = parts.iter().find(|part| part.chunk.has_content()).map(|part| part.chunk.text.as_ptr().addr());
    let is_kustomization =
        |part: &Part| Some(part.chunk.text.as_ptr().addr()) == first && kustomization::has_its_name(&file.name);
    parts.retain(|part| is_wanted(part.chunk.text));
    map_by_size(
        &parts,
        |part| part.chunk.text.len(),
        |part| take(ParsedDocument::new(file, part, is_kustomization(part))),
    )
}

/// All of a file's objects and errors, for a caller who needs no warnings.
pub(crate) fn objects(file: &Document) -> Vec<Result<Object>> {
    let flatten = |parsed: ParsedDocument| {
        let errors = parsed.errors().map(|error| Err(Error::from(error.clone()).in_file(&file.name)));
        errors.collect::<Vec<_>>().into_iter().chain(parsed.objects.into_iter().map(Ok))
    };
    documents(file, |_| true, flatten).into_iter().flatten().collect()
}

impl<'a> ParsedDocument<'a> {
    fn new(file: &'a Document, part: &Part<'a>, is_kustomization: bool) -> Self {
        let (chunk, start) = (part.chunk, part.chunk.text.as_ptr().addr() - file.text.as_ptr().addr());
        let mut document = Self {
            objects: Vec::new(),
            lists: Vec::new(),
            problems: Vec::new(),
            chunk,
            respelled: None,
            before: &file.text[..start],
        };
        match part.parse() {
            Ok(Parsed { mut value, warnings, loss, refusal, respelled, .. }) => {
                kustomization::complete(&mut value, is_kustomization);
                if !value.is_null() {
                    document.flatten(value, Place { line: chunk.first_line(), items: Vec::new() });
                }
                // Other programs' files lie among manifests, and kubectl's habits are nothing to them.
                let refusal = refusal.filter(|_| document.objects.is_empty() || document.has_manifest());
                let error = refusal.or(loss.map(|loss| template_in(&chunk).unwrap_or(loss)));
                document.problems = error.into_iter().chain(warnings).collect();
                document.respelled = respelled;
                if !document.problems.is_empty() && document.may_hold_secret() {
                    document.problems.iter_mut().for_each(|found| found.problem.withhold_keys());
                }
            }
            Err(error) => document.problems.push(template_in(&chunk).unwrap_or(error)),
        }
        document
    }

    fn flatten(&mut self, mut value: Value, place: Place) {
        let item_kind = value["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
        let items = if item_kind.is_some() { value.get_mut("items") } else { Some(&mut value) };
        let Some(items) = items.and_then(Value::as_array_mut).map(std::mem::take) else {
            make_numbers_whole(&mut value);
            return self.objects.push(Object { value, place });
        };
        for (index, mut item) in items.into_iter().enumerate() {
            // The server leaves these two out of the items of a typed list.
            if let Some((item, kind)) = item.as_object_mut().zip(item_kind.as_deref().filter(|kind| !kind.is_empty()))
                && !item.contains_key("kind")
                && !item.contains_key("apiVersion")
            {
                item.insert("kind".to_owned(), kind.into());
                item.insert("apiVersion".to_owned(), value["apiVersion"].clone());
            }
            self.flatten(item, Place { items: [&place.items[..], &[index]].concat(), ..place });
        }
        self.lists.push(Object { value, place });
    }

    /// What the objects were parsed from. It has the lines of the file, but a column may differ.
    pub(crate) fn text(&self) -> &str {
        self.respelled.as_deref().unwrap_or(self.chunk.text)
    }

    /// Where it stands in the file's text, and how many lines come before it.
    pub(crate) fn extent(&self) -> (std::ops::Range<usize>, u64) {
        (self.before.len()..self.before.len() + self.chunk.text.len(), self.chunk.lines_before)
    }

    pub(crate) fn first_line(&self) -> u64 {
        self.chunk.first_line()
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &SyntaxError> {
        self.problems.iter().filter(|error| !error.problem.is_warning())
    }

    pub(crate) fn has_manifest(&self) -> bool {
        self.objects.iter().any(|object| is_manifest(&object.value))
            || self.lists.iter().any(|list| list.value["kind"] == "List" || is_manifest(&list.value))
    }
}

/// Whether a value is meant for the API server. One of these keys is not enough: a chart's values may have a `kind`,
/// and its Chart.yaml has an `apiVersion`.
pub(crate) fn is_manifest(value: &Value) -> bool {
    // With a key in the wrong case it is still meant to be one, and kubectl refuses it.
    let is_sign = |(key, value): &(&String, &Value)| match key.to_ascii_lowercase().as_str() {
        "apiversion" | "kind" => true,
        "metadata" => value.is_object(),
        "items" => value.get(0).is_some_and(is_manifest),
        _ => false,
    };
    value.as_object().is_some_and(|fields| fields.iter().filter(is_sign).count() >= 2)
}

/// One JSON or YAML document as it is written.
pub(crate) fn whole_value(file: &Document) -> Result<Value> {
    let as_yaml = || yaml::from_str(&file.text, Dialect::OpenApi);
    let value = match &split(&file.text)[..] {
        [only @ Part { syntax: Syntax::Json, .. }] => only.parse().and_then(Parsed::whole).map_err(Error::from),
        [.., Part { syntax: Syntax::BrokenJson(error), .. }] => as_yaml().map_err(|_| error.clone().into()),
        _ => as_yaml(),
    };
    value.map_err(|error| error.in_file(&file.name))
}

/// A chart's values may have such a key too, but no version under it.
pub(super) fn is_spec(value: &Value) -> bool {
    value.get("kind").is_none() && [&value["swagger"], &value["openapi"]].into_iter().any(is_spec_version)
}

pub(super) fn is_spec_version(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(|text| text.starts_with(|first: char| first.is_ascii_digit()))
}

/// A document that is yet to be parsed.
struct Part<'a> {
    chunk: Chunk<'a>,
    syntax: Syntax,
}

#[derive(Clone)]
enum Syntax {
    Json,
    Yaml,
    /// It may be YAML's flow style, which starts with a brace too. If not, this is its error.
    BrokenJson(SyntaxError),
}

/// As in kubectl, a text that starts with a brace is JSON as far as that goes, and may go on as YAML after one value.
fn split(text: &str) -> Vec<Part<'_>> {
    let parts =
        |chunks: Vec<_>, syntax: Syntax| chunks.into_iter().map(move |chunk| Part { chunk, syntax: syntax.clone() });
    if !text.trim_start().starts_with('{') {
        return parts(Chunk { text, lines_before: 0 }.documents(), Syntax::Yaml).collect();
    }
    let (values, rest) = json::split(text);
    let rest = match rest {
        None => parts(Vec::new(), Syntax::Yaml),
        Some((rest, _)) if values.len() > 1 => parts(vec![rest], Syntax::Json),
        Some((rest, error)) => match rest.documents() {
            only if only.len() == 1 => parts(only, Syntax::BrokenJson(error)),
            several => parts(several, Syntax::Yaml),
        },
    };
    parts(values, Syntax::Json).chain(rest).collect()
}

impl Part<'_> {
    fn parse(&self) -> std::result::Result<Parsed, SyntaxError> {
        match &self.syntax {
            Syntax::Json => json::parse(self.chunk),
            Syntax::Yaml => parse_yaml(self.chunk),
            Syntax::BrokenJson(error) => match parse_yaml(self.chunk) {
                Ok(mut parsed) if parsed.value.is_object() || parsed.value.is_null() => {
                    parsed.loss = parsed.loss.map(|_| error.clone());
                    Ok(parsed)
                }
                _ => Err(error.clone()),
            },
        }
    }
}

/// An OpenAPI document is not for kubectl, so its keys stay as they are written.
fn parse_yaml(chunk: Chunk) -> std::result::Result<Parsed, SyntaxError> {
    match chunk.to_json(Dialect::Kubectl) {
        Ok(parsed) if (parsed.warnings.is_empty() && parsed.respelled.is_none()) || !is_spec(&parsed.value) => {
            Ok(parsed)
        }
        Ok(misread) => {
            drop(misread);
            chunk.to_json(Dialect::OpenApi)
        }
        Err(error) => chunk.to_json(Dialect::OpenApi).ok().filter(|parsed| is_spec(&parsed.value)).ok_or(error),
    }
}

/// Descriptions quote templates too, so braces count only where the text around them cannot be a description.
fn template_in(chunk: &Chunk) -> Option<SyntaxError> {
    let is_action = |line: &str| {
        let content = line.trim_start().trim_start_matches("- ");
        let value = content.split_once(": ").filter(|(key, _)| !key.contains(' ')).map(|(_, value)| value.trim_start());
        let calls_helm = ["{{-", "{{ include", "{{ toYaml", "{{ template", ".Values.", ".Release.", ".Chart."];
        let is_bare = content.starts_with("{{") && calls_helm.iter().any(|call| content.contains(call));
        line.starts_with("{{") || is_bare || value.is_some_and(|value| value.starts_with("{{"))
    };
    let line = chunk.text.lines().position(is_action)?;
    Some(Problem::Template.at(Position::line(chunk.lines_before + 1 + line as u64)))
}

/// kubectl sends `2.0` and `1e+06` without a point or an exponent.
fn make_numbers_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_numbers_whole),
        Value::Object(entries) => entries.values_mut().for_each(make_numbers_whole),
        scalar => whole_number(scalar).into_iter().for_each(|whole| *scalar = whole.into()),
    }
}

/// The integer that a number with a point or an exponent stands for.
pub(super) fn whole_number(value: &Value) -> Option<i64> {
    let is_whole = |float: &f64| value.is_f64() && float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    value.as_f64().filter(is_whole).map(|float| float as i64)
}
