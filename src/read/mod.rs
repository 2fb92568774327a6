//! Reads OpenAPI documents (Swagger 2 and OpenAPI 3) and CRDs into a model of types and kinds.
//!
//! A file is recognised by its content, never by its name. `manifests` reads the objects that kubectl would send.

mod budget;
mod contents;
mod custom;
pub(crate) mod manifests;
mod openapi;
mod schema;
pub(crate) mod snapshot;
mod syntax;

use std::sync::OnceLock;

use self::budget::Budget;
use self::contents::Contents;
use self::custom::crd::Found;
use self::custom::from_spec::{add_of_project, add_unmarked_kinds, guessed_groups, separate_custom_kinds};
use self::openapi::release::release_of;
use self::openapi::{Merged, Spec};
use self::syntax::limits::map_by_size;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::model::{GroupVersionKind, Model};
use crate::source::Document;

pub(crate) use self::custom::crd::{CrdSummary, defined_by, is_definition, lone_schema, may_hold_definition};
pub(crate) use self::custom::custom_kind::CustomKind;
pub(crate) use self::custom::embedded;
pub(crate) use self::openapi::broken_types;
pub(crate) use self::syntax::error::Problem;
pub(crate) use self::syntax::{config_values, yaml};

/// All that a set of documents defines.
pub(crate) struct Input {
    /// The types and kinds of the specs, apart from custom resources.
    pub spec: Option<Model>,
    /// Stands in for `spec` where that has no kind left, for a caller who wants a file for each type.
    pub bare_types: Option<Model>,
    pub release: Result<Release>,
    pub custom_kinds: Vec<CustomKind>,
    pub crds: Vec<CrdSummary>,
    /// The versions that a CRD has and does not serve.
    pub unserved: Vec<GroupVersionKind>,
    pub warnings: Vec<String>,
    /// Documents and types that could not be read, where the others can still be built.
    pub failures: Vec<Error>,
}

pub(crate) fn read(documents: &[Document]) -> Result<Input> {
    let budget = Budget::default();
    let input = read_within(documents, &budget);
    budget.check().map_err(|error| error.in_file(documents.first().map_or("the input", |first| &first.name)))?;
    input
}

/// The custom kinds among a project's files, with those of its CRDs first. It is no error if there are none.
pub(crate) fn definitions(documents: &[Document]) -> Input {
    let (budget, mut found, mut specs) = (Budget::default(), Found::default(), Vec::new());
    let files: Vec<_> = documents.iter().map(|document| (document, OnceLock::new())).collect();
    for contents in contents_of(&files, &budget) {
        found.append(contents.found);
        specs.extend(contents.spec);
    }
    for spec in specs {
        let is_about_kubernetes = spec.is_about_kubernetes();
        let added = openapi::merge(&[spec], &budget).and_then(|merged| add_of_project(merged, &mut found, &budget));
        found.failures.extend(added.err().filter(|_| is_about_kubernetes));
    }
    let (Found { kinds: custom_kinds, crds, unserved, warnings, failures, .. }, release) = (found, release_of(&[]));
    Input { spec: None, bare_types: None, release, custom_kinds, crds, unserved, warnings, failures }
}

fn contents_of<'a>(files: &'a [(&Document, OnceLock<String>)], budget: &Budget) -> Vec<Contents<'a>> {
    let read_file = |(document, as_json): &'a (&Document, _)| contents::read(document, as_json, budget);
    map_by_size(files, |(document, _)| document.text.len(), read_file)
}

fn read_within(documents: &[Document], budget: &Budget) -> Result<Input> {
    let files: Vec<_> = documents.iter().map(|document| (document, OnceLock::new())).collect();
    let (specs, mut found) = gather(&files, budget)?;
    let (mut spec, mut bare_types) = (None, None);
    if !specs.is_empty() {
        let Merged { model, unmarked_kinds, failures } = openapi::merge(&specs, budget)?;
        let has_lost_its_kinds = model.kinds.is_empty() && !(unmarked_kinds.is_empty() && failures.is_empty());
        found.failures.extend(failures);
        found.warnings.extend(unmarked_kinds.first().map(|kind| guessed_groups(&model, kind)));
        add_unmarked_kinds(&model, &unmarked_kinds, &mut found, budget)?;
        if has_lost_its_kinds {
            bare_types = Some(model).filter(|model| !model.types.is_empty());
        } else {
            spec = separate_custom_kinds(model, &mut found);
        }
    }
    let release = release_of(&specs);
    Ok(Input {
        spec,
        bare_types,
        release,
        custom_kinds: found.kinds,
        crds: found.crds,
        unserved: found.unserved,
        warnings: found.warnings,
        failures: found.failures,
    })
}

/// The specs and the CRDs of all the files, without what only happens to lie beside them in a folder.
fn gather<'a>(files: &'a [(&Document, OnceLock<String>)], budget: &Budget) -> Result<(Vec<Spec<'a>>, Found)> {
    let (mut specs, mut other_apis, mut stray_errors) = (Vec::new(), Vec::new(), Vec::new());
    let mut found = Found::default();
    for ((document, _), mut contents) in files.iter().zip(contents_of(files, budget)) {
        match contents.spec {
            Some(spec) if document.named || spec.is_about_kubernetes() => specs.push(spec),
            Some(spec) => other_apis.push(spec),
            None if document.named && contents.found.is_empty() && contents.found.fragments.is_empty() => {
                contents.found.warnings.push(format!("{}: holds no OpenAPI document and no CRD", document.name));
            }
            None => {}
        }
        found.append(contents.found);
        stray_errors.extend(contents.stray_error);
    }
    found.settle_fragments();
    let documents: Vec<&Document> = files.iter().map(|(document, _)| *document).collect();
    if specs.is_empty() && found.is_empty() {
        if other_apis.is_empty() {
            return Err(nothing_found(&documents, &stray_errors));
        }
        specs = other_apis;
    }
    // An unreadable file may have been a part of the spec, and half a release must not replace a whole one.
    let mut errors = found.failures.iter().chain(&stray_errors).filter(|_| !specs.is_empty());
    match errors.find(|error| is_part_of_spec(error, &documents)) {
        Some(error) => Err(error.clone()),
        None => Ok((specs, found)),
    }
}

fn is_part_of_spec(failure: &Error, documents: &[&Document]) -> bool {
    let is_json = |text: &str| text.trim_start().strip_prefix('{').is_some_and(|rest| !rest.starts_with('{'));
    let mut failed = documents.iter().filter(|document| failure.file() == Some(&document.name));
    failed.any(|document| is_json(&document.text) && !document.text.contains("\"CustomResourceDefinition"))
}

fn nothing_found(documents: &[&Document], stray_errors: &[Error]) -> Error {
    const WANTED: &str = "an OpenAPI document (with a `swagger` or `openapi` key) or a CustomResourceDefinition";
    let hint = stray_errors.first().map(|error| format!("; one file cannot be read: {error}")).unwrap_or_default();
    match documents {
        [] => Error::new(format!("there is no file to read; expected {WANTED}")),
        [only] => Error::new(format!("expected {WANTED}, and found neither{hint}")).in_file(&only.name),
        [first, rest @ ..] => {
            Error::new(format!("expected {WANTED} here or in {} more files{hint}", rest.len())).in_file(&first.name)
        }
    }
}
