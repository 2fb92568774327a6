//! Finds out whether a file holds an OpenAPI document, CRDs or neither, and whether its syntax errors matter.

use std::sync::OnceLock;

use super::budget::Budget;
use super::custom::crd::Found;
use super::custom::definer::DEFINITION_KINDS;
use super::manifests::secrets::{top_level_kinds, word_after_key};
use super::manifests::{ParsedDocument, documents, is_spec};
use super::openapi::{Envelope, KIND_MARK, Spec};
use super::syntax::json;
use crate::error::Error;
use crate::source::Document;

#[derive(Default)]
pub(super) struct Contents<'a> {
    pub spec: Option<Spec<'a>>,
    pub found: Found,
    /// The first error in a document that is not known to be ours. It is shown if nothing else explains a failure.
    pub stray_error: Option<Error>,
}

/// `as_json` keeps a spec that was written as YAML.
pub(super) fn read<'a>(file: &'a Document, as_json: &'a OnceLock<String>, budget: &Budget) -> Contents<'a> {
    let mut contents = Contents::default();
    if let Some(envelope) = serde_json::from_str::<Envelope>(&file.text).ok().filter(Envelope::is_spec) {
        return Contents { spec: Some(Spec::new(&file.name, envelope)), ..contents };
    }
    for part in documents(file, |_| true, |parsed| Box::new(read_document(parsed, file, as_json, budget))) {
        contents.found.append(part.found);
        contents.stray_error = contents.stray_error.or(part.stray_error);
    }
    match as_json.get().map(|json| (json, serde_json::from_str::<Envelope>(json))) {
        Some((_, Ok(envelope))) => contents.spec = Some(Spec::new(&file.name, envelope)),
        Some((text, Err(error))) => contents.add_error(Error::new(json::syntax_error(&error, 0).problem), text, file),
        None => {}
    }
    contents
}

fn read_document<'a>(
    parsed: ParsedDocument,
    file: &Document,
    as_json: &OnceLock<String>,
    budget: &Budget,
) -> Contents<'a> {
    let mut contents = Contents::default();
    parsed.errors().for_each(|error| contents.add_error(error.clone().into(), parsed.text(), file));
    if parsed.objects.iter().any(|object| DEFINITION_KINDS.iter().any(|kind| object.value["kind"] == *kind)) {
        let warnings = parsed.problems.iter().filter(|warning| warning.problem.is_warning()).cloned();
        contents.found.warnings.extend(warnings.map(|warning| Error::from(warning).in_file(&file.name).to_string()));
    }
    for object in parsed.objects {
        if !is_spec(&object.value) {
            contents.found.read(object, file, budget);
        } else if as_json.set(object.value.to_string()).is_err() {
            let cause = "a stream can hold only one OpenAPI document; give each a file of its own";
            contents.add_error(Error::new(cause), &file.text, file);
        }
    }
    contents
}

impl Contents<'_> {
    /// `text` is that of the document with the error.
    fn add_error(&mut self, error: Error, text: &str, file: &Document) {
        let error = error.in_file(&file.name);
        match (Guess::of(text), file.named) {
            (Guess::SpecOrCrd, _) | (Guess::Unknown, true) => self.found.failures.push(error),
            (Guess::OtherKind, true) => self.found.warnings.push(format!("{error}; it is no CRD, so it is skipped")),
            (Guess::Unknown, false) => _ = self.stray_error.get_or_insert(error),
            (Guess::OtherKind, false) => {}
        }
    }
}

/// What a text that cannot be parsed seems to be.
enum Guess {
    SpecOrCrd,
    OtherKind,
    Unknown,
}

impl Guess {
    fn of(text: &str) -> Self {
        let top_kinds = top_level_kinds(text);
        let is_other = |kind: &&str| !DEFINITION_KINDS.contains(kind) && !kind.ends_with("List");
        if !top_kinds.is_empty() && top_kinds.iter().all(is_other) {
            return Self::OtherKind;
        }
        let mut kinds = text.split("kind").skip(1).filter_map(word_after_key);
        let has_marks = ["openAPIV3Schema", KIND_MARK].iter().any(|mark| text.contains(mark));
        if has_marks || kinds.any(|kind| DEFINITION_KINDS.contains(&kind)) { Self::SpecOrCrd } else { Self::Unknown }
    }
}
