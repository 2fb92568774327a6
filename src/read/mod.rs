//! Swagger 2, OpenAPI 3 and CRDs, told apart by content, into one model.

mod crd;
mod endpoints;
mod json;
mod openapi;
mod renamed;
mod schema;
pub(crate) mod snapshot;
mod version;
mod well_known;
pub(crate) mod yaml;

use std::collections::HashSet;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde_json::Value;

use self::json::{json_cause, json_failure};
use self::openapi::{Envelope, Spec};
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::model::{Kind, Model, Origin, Role, Semantics};
use crate::source::Document;

pub(crate) use self::crd::CustomKind;

/// All that a set of documents defines.
pub(crate) struct Input {
    /// The types and kinds of the specs, apart from custom resources.
    pub spec: Option<Model>,
    pub release: Result<Release>,
    pub custom_kinds: Vec<CustomKind>,
    pub warnings: Vec<String>,
    /// Documents that could not be read, where the others can still be built.
    pub failures: Vec<Error>,
}

#[derive(Default)]
struct Contents<'a> {
    spec: Option<Spec<'a>>,
    crds: Vec<crd::Found>,
}

pub(crate) fn read(documents: &[Document]) -> Result<Input> {
    let as_json: Vec<OnceLock<String>> = documents.iter().map(|_| OnceLock::new()).collect();
    let contents: Vec<Contents> = documents.par_iter().zip(&as_json).map(|(doc, json)| contents(doc, json)).collect();
    let (mut specs, mut found) = (Vec::new(), crd::Found::default());
    for (document, contents) in documents.iter().zip(contents) {
        let is_empty = contents.crds.iter().all(|part| part.definitions == 0 && part.failures.is_empty());
        if is_empty && contents.spec.is_none() && document.named {
            found.warnings.push(format!("{}: holds no OpenAPI document and no CRD", document.name));
        }
        specs.extend(contents.spec);
        for part in contents.crds {
            found.kinds.extend(part.kinds);
            found.warnings.extend(part.warnings);
            found.failures.extend(part.failures);
            found.definitions += part.definitions;
        }
    }
    if specs.is_empty() && found.definitions == 0 && found.failures.is_empty() {
        return Err(nothing_found(documents));
    }
    // An unreadable file may have been a part of the spec, and half a release must not replace a whole one.
    if let Some(failure) =
        found.failures.iter().find(|failure| !specs.is_empty() && is_part_of_spec(failure, documents))
    {
        return Err(failure.clone());
    }
    let spec = if specs.is_empty() { None } else { separate_custom_kinds(openapi::merge(&specs)?, &mut found) };
    let release = version::release_of(&specs);
    Ok(Input { spec, release, custom_kinds: found.kinds, warnings: found.warnings, failures: found.failures })
}

/// One JSON or YAML document as it is written.
pub(crate) fn whole_value(document: &Document) -> Result<Value> {
    let value = match serde_json::from_str(&document.text) {
        Ok(value) => Ok(value),
        Err(error) if document.text.trim_start().starts_with('{') => {
            yaml::from_str(&document.text, yaml::Dialect::Kubectl).map_err(|_| json_failure(&error))
        }
        Err(_) => yaml::from_str(&document.text, yaml::Dialect::Kubectl),
    };
    value.map_err(|error| error.in_file(&document.name))
}

fn is_part_of_spec(failure: &Error, documents: &[Document]) -> bool {
    let is_json = |document: &&Document| document.text.trim_start().starts_with('{');
    let mut json = documents.iter().filter(is_json);
    json.any(|document| failure.file() == Some(&document.name) && !document.text.contains("\"CustomResourceDefinition"))
}

fn nothing_found(documents: &[Document]) -> Error {
    const WANTED: &str = "an OpenAPI document (with a `swagger` or `openapi` key) or a CustomResourceDefinition";
    match documents {
        [] => Error::new(format!("there is no file to read; expected {WANTED}")),
        [only] => Error::new(format!("expected {WANTED}, and found neither")).in_file(&only.name),
        [first, rest @ ..] => {
            Error::new(format!("expected {WANTED} here or in {} more files", rest.len())).in_file(&first.name)
        }
    }
}

fn contents<'a>(document: &'a Document, as_json: &'a OnceLock<String>) -> Contents<'a> {
    let file = document.name.as_str();
    let failed = |error: Error| crd::Found { failures: vec![error.in_file(file)], ..Default::default() };
    let definitions = |value: Value, line: u64| {
        let mut found = crd::Found::default();
        found.read(value, file, &format!("line {line}"));
        found
    };
    let mut json_error = None;
    if document.text.trim_start().starts_with('{') {
        if let Some(envelope) = serde_json::from_str::<Envelope>(&document.text).ok().filter(Envelope::is_spec) {
            return Contents { spec: Some(Spec { file, envelope }), crds: Vec::new() };
        }
        match json_documents(&document.text) {
            Ok(values) => {
                let crds = values.into_iter().map(|(value, line)| definitions(value, line)).collect();
                return Contents { spec: None, crds };
            }
            Err(error) if error.is_eof() => return Contents { spec: None, crds: vec![failed(json_failure(&error))] },
            // YAML's flow style starts with a brace too.
            Err(error) => json_error = Some(json_failure(&error)),
        }
    }
    let chunks = yaml::split(&document.text);
    let read_chunk = |chunk: &yaml::Chunk| match chunk.parse::<Value>(yaml::Dialect::Kubectl) {
        Ok(value) if is_spec(&value) => match as_json.set(value.to_string()) {
            Ok(()) => crd::Found::default(),
            Err(_) => failed(Error::new("a stream can hold only one OpenAPI document; give each a file of its own")),
        },
        Ok(value) => definitions(value, chunk.first_line()),
        Err(error) => failed(json_error.clone().filter(|_| chunks.len() == 1).unwrap_or(error)),
    };
    let mut contents = Contents { spec: None, crds: chunks.par_iter().map(read_chunk).collect() };
    match as_json.get().map(|json| serde_json::from_str::<Envelope>(json)) {
        Some(Ok(envelope)) => contents.spec = Some(Spec { file, envelope }),
        Some(Err(error)) => contents.crds.push(failed(Error::new(json_cause(&error)))),
        None => {}
    }
    contents
}

fn is_spec(value: &Value) -> bool {
    value.get("kind").is_none() && (value.get("swagger").is_some() || value.get("openapi").is_some())
}

/// The values of a JSON stream, as `jq` prints one, each with its line.
fn json_documents(text: &str) -> serde_json::Result<Vec<(Value, u64)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut values, mut counted, mut line) = (Vec::new(), 0, 1);
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        let Some(value) = stream.next().transpose()? else { return Ok(values) };
        if is_spec(&value) {
            // It is malformed, or it would have been read as a spec: this names the fault.
            serde_json::from_str::<Envelope>(text)?;
        }
        values.push((value, line));
    }
}

/// Moves the kinds that a cluster serves for its CRDs out of the spec. A CRD itself says more, so it wins.
fn separate_custom_kinds(mut spec: Model, found: &mut crd::Found) -> Option<Model> {
    let (custom, others): (Vec<_>, Vec<_>) = spec.kinds.drain(..).partition(|kind| kind.origin == Origin::Custom);
    spec.kinds = others;
    if custom.is_empty() {
        return Some(spec);
    }
    let defined: HashSet<_> = found.kinds.iter().map(|custom| custom.kind().name.clone()).collect();
    let served: Vec<_> =
        custom.iter().filter(|kind| kind.role == Role::Object && !defined.contains(&kind.name)).collect();
    let is_lossy = |kind: &&&Kind| spec.types[&kind.type_name].semantics == Semantics::CustomWithoutDefaults;
    let lossy = served.iter().filter(is_lossy).count();
    if lossy > 0 {
        found.warnings.push(format!(
            "Swagger 2 hides the defaults of custom resources, so {lossy} of them require no field; \
             build from the CRDs or from OpenAPI 3 for more"
        ));
    }
    found.kinds.par_extend(served.par_iter().map(|kind| CustomKind::from_spec(kind, &spec)));
    spec.types.retain(|_, found| found.semantics == Semantics::Go);
    // A custom group's own document also carries Status, Scale and the like, which make no release.
    let is_shared = |kind: &Kind| kind.type_name.starts_with("io.k8s.apimachinery.") || kind.name.kind == "Scale";
    (!spec.kinds.iter().all(is_shared)).then_some(spec)
}
