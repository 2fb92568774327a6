//! Publishes the named sources of CRDs, which share the `crds/` folders.

use std::collections::{BTreeMap, BTreeSet};

use super::config::NamedSource;
use super::job::Job;
use super::summary::Change;
use crate::account::KindReport;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::pipeline::Output;
use crate::site::kind_page::render_kind;
use crate::site::page::{CRDS, page_path};
use crate::source::Document;
use crate::store::index::{CrdEntry, KindEntry, SourceEntry};
use crate::store::tree::Plan;
use crate::words::count;

/// A source that has changed, built but not yet written.
struct Built<'a> {
    name: &'a str,
    sources: Vec<SourceEntry>,
    inputs: Digest,
    output: Output,
    kinds: Vec<KindReport>,
    errors: Vec<Error>,
}

pub(super) fn is_crd_path(path: &str) -> bool {
    path.starts_with("crds/") || path.starts_with("crds-")
}

/// Whether `path` is the schema `<group>/<kind>_<version>.json` in some flavour.
pub(super) fn is_schema_of(path: &str, file: &str) -> bool {
    is_crd_path(path) && path.split_once('/').is_some_and(|(_, rest)| rest == file)
}

pub(super) fn publish(job: &mut Job<'_>) -> Result<()> {
    let mut changed = Vec::new();
    for (name, locations) in &job.config.crds {
        changed.extend(build(job, name, locations)?);
    }
    settle_clashes(job, &mut changed);
    for built in changed {
        write(job, built);
    }
    Ok(())
}

/// `None` if what is published stays as it is.
fn build<'a>(job: &mut Job<'_>, name: &'a str, locations: &[NamedSource]) -> Result<Option<Built<'a>>> {
    let label = format!("CRDs {name}");
    let (mut sources, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for location in locations {
        match location.source.load() {
            Err(error) => errors.push(error),
            Ok(loaded) => {
                let sha256 = Document::digest_of(&loaded.documents);
                sources.push(SourceEntry { location: Some(location.public.clone()), sha256 });
                documents.extend(loaded.documents);
                errors.extend(loaded.failures);
            }
        }
    }
    let digests = sources.iter().map(|source| source.sha256);
    let inputs = Digest::combine([job.engine.digest].into_iter().chain(digests));
    let published = job.index.crds.get(name).cloned();
    if errors.is_empty() && job.skips(published.as_ref().map(|entry| &entry.output), inputs) {
        job.index.crds.entry(name.to_owned()).and_modify(|entry| entry.sources = sources);
        return Ok(None);
    }

    match (!documents.is_empty()).then(|| job.build(&label, &documents, None)).transpose()? {
        None => {}
        Some(Err(error)) => errors.push(error),
        Some(Ok(mut output)) => {
            errors.append(&mut output.failures);
            let kinds: Vec<KindReport> = output.reports().into_iter().filter(|report| report.custom).collect();
            let is_built = |kind: &KindEntry| kinds.iter().any(|report| report.file == kind.file);
            // The good part of a faulty source is published, unless that would drop a kind that it had.
            let loses_a_kind = published.is_some_and(|entry| !entry.kinds.iter().all(is_built));
            if !kinds.is_empty() && (errors.is_empty() || !loses_a_kind) {
                return Ok(Some(Built { name, sources, inputs, output, kinds, errors }));
            }
        }
    }
    if errors.is_empty() {
        errors.push(Error::new("holds no CustomResourceDefinition").in_file(&label));
    }
    job.summary.fail(label, errors);
    Ok(None)
}

/// Gives each file to one source: the one that published it, or else the first by name. The others fail.
fn settle_clashes(job: &Job<'_>, changed: &mut [Built<'_>]) {
    let mut owners: BTreeMap<String, &str> = BTreeMap::new();
    for (name, entry) in job.index.crds.iter().filter(|(name, _)| job.config.crds.contains_key(*name)) {
        let rebuilt = changed.iter().find(|built| built.name == name);
        let still_defined =
            |kind: &&KindEntry| rebuilt.is_none_or(|built| built.kinds.iter().any(|report| report.file == kind.file));
        owners.extend(entry.kinds.iter().filter(still_defined).map(|kind| (kind.file.clone(), name.as_str())));
    }
    for built in changed {
        built.kinds.retain(|kind| {
            let owner = *owners.entry(kind.file.clone()).or_insert(built.name);
            if owner != built.name {
                let cause =
                    format!("`{owner}` and `{}` both define {}; that of `{owner}` is used", built.name, kind.file);
                built.errors.push(Error::new(cause).at("crds").in_file(job.config.file.display()));
            }
            owner == built.name
        });
    }
}

fn write(job: &mut Job<'_>, built: Built<'_>) {
    let Built { name, sources, inputs, output, kinds, mut errors } = built;
    let label = format!("CRDs {name}");
    let is_wanted = |path: &str| kinds.iter().any(|kind| is_schema_of(path, &kind.file));
    let schemas: Vec<_> = output.files.iter().filter(|file| is_wanted(&file.path)).collect();
    let pages: Vec<&KindReport> = kinds.iter().filter(|kind| !kind.list).collect();
    let base_url = job.config.settings.base_url.as_deref();
    let render = |number: usize, bytes: &mut Vec<u8>| match number.checked_sub(schemas.len()) {
        Some(page) => render_kind(&output, pages[page], CRDS, base_url, bytes),
        None => {
            output.render(schemas[number], bytes);
            Ok(())
        }
    };
    let page_paths = pages.iter().map(|kind| page_path(CRDS, &kind.file));
    let paths = schemas.iter().map(|file| file.path.clone()).chain(page_paths).collect();
    // A faulty source is built again by every run, so that it is reported until it is mended.
    let plan = Plan { inputs: errors.is_empty().then_some(inputs), folders: BTreeSet::new(), paths, render: &render };
    let before = job.index.crds.get(name).map(|entry| job.before(&entry.output));
    if !kinds.is_empty() {
        match job.tree.write(plan) {
            Err(error) => errors.push(error),
            Ok(part) => {
                job.note_change(label.clone(), count(kinds.len(), "kind"), before, &part);
                let entry =
                    CrdEntry { sources, kinds: kinds.iter().map(KindReport::index_entry).collect(), output: part };
                take_over(job, name, &entry);
                job.index.crds.insert(name.to_owned(), entry);
            }
        }
    }
    if !errors.is_empty() {
        job.summary.fail(label, errors);
    }
}

/// Takes a source's kinds off the entries that had them before, as when a source is renamed or a CRD is moved.
fn take_over(job: &mut Job<'_>, name: &str, heir: &CrdEntry) {
    let is_taken = |kind: &mut KindEntry| heir.kinds.iter().any(|taken| taken.file == kind.file);
    for (other, entry) in job.index.crds.iter_mut().filter(|(other, _)| *other != name) {
        let taken: Vec<KindEntry> = entry.kinds.extract_if(.., is_taken).collect();
        for kind in &taken {
            let page = page_path(CRDS, &kind.file);
            entry.output.files.retain(|path| !is_schema_of(path, &kind.file) && *path != page);
        }
        if !taken.is_empty() {
            entry.output.inputs = None;
            entry.output.sha256 = job.tree.files_of(&entry.output).digest();
            let detail = format!("{} moved to {name}", count(taken.len(), "kind"));
            job.summary.changes.push((Change::Update, format!("CRDs {other}"), Some(detail)));
        }
    }
    job.index.crds.retain(|_, entry| !entry.kinds.is_empty());
}
