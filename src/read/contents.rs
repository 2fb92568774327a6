//! Finds out whether a file holds an OpenAPI document, CRDs or neither, and whether its syntax errors matter.

use std::sync::OnceLock;

use super::budget::Budget;
use super::custom::crd::{DEFINITION_KINDS, Found};
use super::manifests::{Object, Unreadable, is_spec, objects};
use super::openapi::{Envelope, KIND_MARK, Spec};
use super::syntax::json::json_cause;
use crate::error::Error;
use crate::source::Document;

pub(super) struct Contents<'a> {
    pub spec: Option<Spec<'a>>,
    pub found: Found,
    /// The first fault in a document that is not known to be ours. It is shown if nothing else explains a failure.
    pub stray_fault: Option<Error>,
}

/// `as_json` keeps a spec that was written as YAML.
pub(super) fn read<'a>(document: &'a Document, as_json: &'a OnceLock<String>, budget: &Budget) -> Contents<'a> {
    let file = document.name.as_str();
    let mut contents = Contents { spec: None, found: Found::default(), stray_fault: None };
    if let Some(envelope) = serde_json::from_str::<Envelope>(&document.text).ok().filter(Envelope::is_spec) {
        return Contents { spec: Some(Spec::new(file, envelope)), ..contents };
    }
    let parts = objects(document, |object| match object {
        Ok(Object { value, .. }) if is_spec(&value) => {
            let cause = "a stream can hold only one OpenAPI document; give each a file of its own";
            let second = |_| Unreadable { error: Error::new(cause).in_file(file), text: &document.text };
            as_json.set(value.to_string()).map(|()| None).map_err(second)
        }
        Ok(object) => Ok(Found::read(object, document, budget).map(Box::new)),
        Err(unreadable) => Err(unreadable),
    });
    for part in parts {
        match part {
            Ok(found) => found.into_iter().for_each(|found| contents.found.append(*found)),
            Err(unreadable) => contents.add_fault(unreadable, document),
        }
    }
    match as_json.get().map(|json| (json, serde_json::from_str::<Envelope>(json))) {
        Some((_, Ok(envelope))) => contents.spec = Some(Spec::new(file, envelope)),
        Some((text, Err(error))) => {
            contents.add_fault(Unreadable { error: Error::new(json_cause(&error)).in_file(file), text }, document);
        }
        None => {}
    }
    contents
}

impl Contents<'_> {
    fn add_fault(&mut self, Unreadable { error, text }: Unreadable, document: &Document) {
        match (Subject::of(text), document.named) {
            (Subject::Ours, _) | (Subject::Unknown, true) => self.found.failures.push(error),
            (Subject::OtherKind, true) => self.found.warnings.push(format!("{error}; it is no CRD, so it is skipped")),
            (Subject::Unknown, false) => _ = self.stray_fault.get_or_insert(error),
            (Subject::OtherKind, false) => {}
        }
    }
}

/// What a text that cannot be parsed seems to be.
enum Subject {
    Ours,
    OtherKind,
    Unknown,
}

impl Subject {
    fn of(text: &str) -> Self {
        let top_kinds: Vec<&str> = text.lines().filter_map(|line| word_after_key(line.strip_prefix("kind")?)).collect();
        let is_other = |kind: &&str| !DEFINITION_KINDS.contains(kind) && !kind.ends_with("List");
        if !top_kinds.is_empty() && top_kinds.iter().all(is_other) {
            return Self::OtherKind;
        }
        let mut kinds = text.split("kind").skip(1).filter_map(word_after_key);
        let has_marks = ["openAPIV3Schema", KIND_MARK].iter().any(|mark| text.contains(mark));
        if has_marks || kinds.any(|kind| DEFINITION_KINDS.contains(&kind)) { Self::Ours } else { Self::Unknown }
    }
}

/// `Pod`, for `: Pod` or `": "Pod",`.
fn word_after_key(text: &str) -> Option<&str> {
    let is_padding = |letter: char| letter.is_whitespace() || "\"'".contains(letter);
    let value = text.trim_start_matches(is_padding).strip_prefix(':')?.trim_start_matches(is_padding);
    value.split(|letter: char| !letter.is_ascii_alphanumeric()).next().filter(|word| !word.is_empty())
}
