//! Reads a JSON or YAML file into the objects that kubectl would send to the API server.

use std::fmt;
use std::ops::Range;

use serde_json::Value;

use super::syntax::json::{self, json_failure};
use super::syntax::limits::map_by_size;
use super::syntax::parsed::Parsed;
use super::yaml::{self, Chunk, Dialect};
use crate::error::{Error, Result};
use crate::source::Document;

/// A document, or an item of a list. Nothing says yet that it has a `kind`, or is a map at all.
pub(crate) struct Object {
    pub value: Value,
    pub place: Place,
    /// On repeated and misread keys, each with its file and place. The items of a list leave theirs to the first.
    pub warnings: Vec<Error>,
}

#[derive(Clone)]
pub(crate) struct Place {
    /// Where the document starts.
    pub line: u64,
    /// The document's text within the stream, and the lines of the stream before that.
    pub bytes: Range<usize>,
    pub lines_before: u64,
    /// Its position in each list that holds it, from the outermost.
    pub items: Vec<usize>,
}

/// A document that cannot be read, or not all of it.
pub(crate) struct Unreadable<'a> {
    pub error: Error,
    pub text: &'a str,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}", self.line)?;
        self.items.iter().try_for_each(|index| write!(formatter, ", items[{index}]"))
    }
}

/// Hands each object to `take`, on any thread, and gives the results in the order of the text. Lists are flattened.
pub(crate) fn objects<'a, T: Send>(
    document: &'a Document,
    take: impl Fn(std::result::Result<Object, Unreadable<'a>>) -> T + Sync,
) -> Vec<T> {
    objects_where(document, |_| true, take)
}

/// The same, for only the documents whose text is wanted.
pub(crate) fn objects_where<'a, T: Send>(
    document: &'a Document,
    is_wanted: fn(&str) -> bool,
    take: impl Fn(std::result::Result<Object, Unreadable<'a>>) -> T + Sync,
) -> Vec<T> {
    if !is_wanted(&document.text) {
        return Vec::new();
    }
    let unreadable = |error: Error, text| take(Err(Unreadable { error: error.in_file(&document.name), text }));
    let (mut chunks, syntax) = split(&document.text);
    chunks.retain(|chunk| is_wanted(chunk.text));
    let read = |chunk: &Chunk<'a>| {
        let Parsed { value, warnings, loss, .. } = match syntax.parse(*chunk) {
            Ok(parsed) => parsed,
            Err(error) => return vec![unreadable(name_template(error, chunk), chunk.text)],
        };
        let mut taken: Vec<T> =
            loss.map(|error| unreadable(name_template(error, chunk), chunk.text)).into_iter().collect();
        let mut warnings: Vec<_> = warnings.into_iter().map(|warning| warning.in_file(&document.name)).collect();
        let start = chunk.text.as_ptr().addr() - document.text.as_ptr().addr();
        let (bytes, lines_before) = (start..start + chunk.text.len(), chunk.lines_before);
        flatten(
            value,
            Place { line: chunk.first_line(), bytes, lines_before, items: Vec::new() },
            &mut |value, place| {
                taken.push(take(Ok(Object { value, place, warnings: std::mem::take(&mut warnings) })));
            },
        );
        taken
    };
    map_by_size(&chunks, |chunk| chunk.text.len(), read).into_iter().flatten().collect()
}

/// One JSON or YAML document as it is written.
pub(crate) fn whole_value(document: &Document) -> Result<Value> {
    let value = match split(&document.text) {
        (chunks, Syntax::Json) if chunks.len() == 1 => Syntax::Json.parse(chunks[0]).and_then(Parsed::whole),
        (_, Syntax::BrokenJson(error)) => yaml::from_str(&document.text, Dialect::OpenApi).map_err(|_| error),
        _ => yaml::from_str(&document.text, Dialect::OpenApi),
    };
    value.map_err(|error| error.in_file(&document.name))
}

/// A chart's values may have such a key too, but no version under it.
pub(super) fn is_spec(value: &Value) -> bool {
    value.get("kind").is_none() && [&value["swagger"], &value["openapi"]].into_iter().any(is_spec_version)
}

pub(super) fn is_spec_version(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(|text| text.starts_with(|first: char| first.is_ascii_digit()))
}

enum Syntax {
    Json,
    Yaml,
    /// It may be YAML's flow style, which starts with a brace too. If not, this is its fault.
    BrokenJson(Error),
}

fn split(text: &str) -> (Vec<Chunk<'_>>, Syntax) {
    let json_error = match text.trim_start().starts_with('{').then(|| json::split(text)) {
        Some(Ok(chunks)) => return (chunks, Syntax::Json),
        other => other.and_then(std::result::Result::err),
    };
    let chunks = yaml::split(text);
    let json_error = json_error.filter(|_| chunks.len() == 1);
    (chunks, json_error.map_or(Syntax::Yaml, |error| Syntax::BrokenJson(json_failure(&error, 0))))
}

impl Syntax {
    fn parse(&self, chunk: Chunk) -> Result<Parsed> {
        match self {
            Self::Json => json::parse(chunk).map_err(|error| json_failure(&error, chunk.lines_before)),
            Self::Yaml => parse_yaml(chunk),
            Self::BrokenJson(error) => match parse_yaml(chunk) {
                Ok(mut parsed) => {
                    parsed.loss = parsed.loss.map(|_| error.clone());
                    Ok(parsed)
                }
                Err(_) => Err(error.clone()),
            },
        }
    }
}

/// An OpenAPI document is not for kubectl, so its keys stay as they are written.
fn parse_yaml(chunk: Chunk) -> Result<Parsed> {
    match chunk.to_json(Dialect::Kubectl) {
        Ok(parsed) if parsed.warnings.is_empty() || !is_spec(&parsed.value) => Ok(parsed),
        Ok(misread) => {
            drop(misread);
            chunk.to_json(Dialect::OpenApi)
        }
        Err(error) => chunk.to_json(Dialect::OpenApi).ok().filter(|parsed| is_spec(&parsed.value)).ok_or(error),
    }
}

pub(crate) const TEMPLATE: &str =
    "this is a Helm template; render it first, as in `helm template CHART --include-crds | kubeschema build -`";

/// Descriptions quote templates too, so braces count only where the text around them cannot be a description.
fn name_template(error: Error, chunk: &Chunk) -> Error {
    let is_action = |line: &str| {
        let content = line.trim_start().trim_start_matches("- ");
        let value = content.split_once(": ").filter(|(key, _)| !key.contains(' ')).map(|(_, value)| value.trim_start());
        let calls_helm = ["{{-", "{{ include", "{{ toYaml", "{{ template", ".Values.", ".Release.", ".Chart."];
        let is_bare = content.starts_with("{{") && calls_helm.iter().any(|call| content.contains(call));
        line.starts_with("{{") || is_bare || value.is_some_and(|value| value.starts_with("{{"))
    };
    match chunk.text.lines().position(is_action) {
        Some(line) => Error::new(TEMPLATE).at_line(chunk.lines_before + 1 + line as u64),
        None => error,
    }
}

fn flatten(mut value: Value, place: Place, take: &mut impl FnMut(Value, Place)) {
    let item_kind = value["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
    let api_version = value["apiVersion"].clone();
    let items = match item_kind {
        Some(_) if value["items"].is_array() => value["items"].take(),
        _ => value,
    };
    let items = match items {
        Value::Array(items) => items,
        mut object => {
            make_numbers_whole(&mut object);
            return take(object, place);
        }
    };
    for (index, mut item) in items.into_iter().enumerate() {
        // The server leaves these two out of the items of a typed list.
        if let Some((item, kind)) = item.as_object_mut().zip(item_kind.as_deref().filter(|kind| !kind.is_empty())) {
            item.entry("kind").or_insert(kind.into());
            item.entry("apiVersion").or_insert(api_version.clone());
        }
        flatten(item, Place { items: [&place.items[..], &[index]].concat(), ..place.clone() }, take);
    }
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
