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

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use self::budget::Budget;
use self::contents::Contents;
use self::custom::crd::Found;
use self::custom::from_spec::{add_of_project, add_unmarked_kinds, guessed_groups, separate_custom_kinds};
use self::openapi::release::release_of;
use self::openapi::{Merged, Spec};
use self::syntax::limits::map_by_size;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::model::{GroupVersionKind, Model, Origin};
use crate::source::{self, Document, Source};

pub(crate) use self::custom::constraint_template::CONSTRAINTS_GROUP;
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
    /// The name of the first document.
    name: String,
    pub release: Result<Release>,
    pub custom_kinds: Vec<CustomKind>,
    pub crds: Vec<CrdSummary>,
    /// The versions that a CRD has and does not serve.
    pub unserved: Vec<GroupVersionKind>,
    /// The names of the documents that define a custom kind, even if another has defined it first.
    pub defining_files: HashSet<Arc<str>>,
    pub warnings: Vec<String>,
    /// Documents and types that could not be read, where the others can still be built.
    pub failures: Vec<Error>,
}

impl Input {
    fn new(found: Found, release: Result<Release>) -> Self {
        let Found { kinds: custom_kinds, crds, unserved, warnings, failures, .. } = found;
        let file_of = |custom: &CustomKind| Arc::clone(&custom.model.types[&custom.kind().type_name].file);
        let defining_files = custom_kinds.iter().map(file_of).collect();
        Self {
            name: String::new(),
            spec: None,
            bare_types: None,
            release,
            custom_kinds,
            crds,
            unserved,
            defining_files,
            warnings,
            failures,
        }
    }

    pub(crate) fn models(&self) -> impl Iterator<Item = &Model> + Clone {
        self.spec.iter().chain(self.custom_kinds.iter().map(|custom| &custom.model))
    }

    pub(crate) fn kind_names(&self) -> impl Iterator<Item = &GroupVersionKind> {
        self.models().flat_map(|model| &model.kinds).map(|kind| &kind.name)
    }

    /// A spec without kinds is of use only to those who want its types.
    pub(crate) fn require_kinds(&self, wants_types: bool) -> Result<()> {
        let Some(spec) =
            self.spec.as_ref().filter(|spec| spec.kinds.is_empty() && (!wants_types || spec.types.is_empty()))
        else {
            return Ok(());
        };
        let cause = "no kind was found: no type has x-kubernetes-group-version-kind, and no path creates one; \
                     --all-types writes a file for each type";
        Err(Error::new(cause).in_file(spec.types.values().next().map_or(self.name.as_str(), |found| &found.file)))
    }

    /// A release that the user has named counts for more than the one in the spec.
    pub(crate) fn for_release(self, release: Option<Release>) -> Self {
        Self { release: release.map_or(self.release, Ok), ..self }
    }
}

/// Loads and reads the sources, or else the bundled snapshot.
pub(crate) fn sources(sources: &[Source], release: Option<Release>) -> Result<Input> {
    let loaded = if sources.is_empty() { snapshot::document(release)?.into() } else { source::load_all(sources)? };
    let mut input = match (read(&loaded.documents), loaded.failures.first()) {
        // What could not be loaded may have been a part of the spec.
        (Ok(Input { spec: Some(_), .. }) | Err(_), Some(failure)) => return Err(failure.clone()),
        (outcome, _) => outcome?,
    };
    input.failures.splice(..0, loaded.failures);
    Ok(input.for_release(release.or(loaded.release)))
}

pub(crate) fn read(documents: &[Document]) -> Result<Input> {
    let budget = Budget::default();
    let input = read_within(documents, &budget);
    budget.check().map_err(|error| error.in_file(documents.first().map_or("the input", |first| &first.name)))?;
    input
}

/// The custom kinds among a project's files, whatever else those hold. A kind's first definition counts.
pub(crate) fn definitions(documents: &[Document]) -> Input {
    // Parsed text takes many times its own size, so only this much is parsed at once.
    const BATCH_BYTES: usize = 8 << 20;
    let (mut found, mut bytes) = (Found::default(), 0);
    let batches = documents.chunk_by(|document, _| {
        bytes = if bytes < BATCH_BYTES { bytes } else { 0 } + document.text.len();
        bytes < BATCH_BYTES
    });
    batches.for_each(|batch| found.append(definitions_in(batch)));
    let (mut input, mut seen) = (Input::new(found, release_of(&[])), HashSet::new());
    input.custom_kinds.retain(|custom| seen.insert(custom.kind().name.clone()));
    input
}

/// With those of CRDs before those of specs.
fn definitions_in(documents: &[Document]) -> Found {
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
    found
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
            spec = separate_custom_kinds(model, &mut found).map(with_scopes);
        }
    }
    let name = documents.first().map(|first| first.name.clone()).unwrap_or_default();
    Ok(Input { name, spec, bare_types, ..Input::new(found, release_of(&specs)) })
}

/// A spec that was stripped of its paths does not say which kinds have a namespace.
fn with_scopes(mut spec: Model) -> Model {
    if spec.kinds.iter().all(|kind| kind.scope.is_none()) {
        for kind in spec.kinds.iter_mut().filter(|kind| kind.origin == Origin::BuiltIn) {
            kind.scope =
                snapshot::newest().kinds.iter().find(|known| known.name == kind.name).and_then(|known| known.scope);
        }
    }
    spec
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
