//! Writes `crds/`, which all sources of CRDs share. Where several define one kind, it decides whose file is published.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::cluster::gather::Claim;
use crate::digest::Digest;
use crate::emit::names;
use crate::error::Error;
use crate::inventory::KindReport;
use crate::pipeline::Output;
use crate::publish::config::sources::CrdSource;
use crate::publish::job::{Failure, Job, Outcome, fail_on};
use crate::publish::outlines;
use crate::publish::summary::{kinds_and_losses, lost_kinds};
use crate::site::kind_page::KindPages;
use crate::site::page::{CRDS, page_path};
use crate::store::index::{CrdEntry, KindEntry, SourceEntry, crds_name};
use crate::store::plan::{Plan, PlannedFile};
use crate::store::tree::Change;
use crate::words::count;

/// A source that has changed, built but not yet written.
pub(super) struct Built<'a> {
    pub name: &'a str,
    pub sources: Vec<SourceEntry>,
    pub version: Option<String>,
    pub inputs: Digest,
    pub output: &'a Output,
}

pub(super) fn is_crd_path(path: &str) -> bool {
    path.starts_with("crds/") || path.starts_with("crds-")
}

/// `<group>/<kind>_<version>.json`, for a schema in any flavour's folder.
fn file_of(path: &str) -> Option<Cow<'_, str>> {
    path.split_once('/').filter(|_| is_crd_path(path)).map(|(_, file)| names::usual_name(file))
}

/// The configured source that holds each file.
fn holders<'j>(job: &'j Job<'_>) -> HashMap<&'j str, &'j str> {
    let configured = job.index.crds.iter().filter(|(name, _)| job.config.crds.contains_key(*name));
    configured.flat_map(|(name, entry)| entry.kinds.iter().map(move |kind| (&*kind.file, &**name))).collect()
}

/// The higher wins a file, and of two alike the one that holds it. Between projects the name decides, so that the
/// outcome does not depend on which came first.
fn rank<'n>(job: &Job<'_>, name: &'n str, file: &str) -> (Claim, Option<Reverse<&'n str>>) {
    match &job.config.crds[name] {
        CrdSource::Listed(_) => (Claim::Own, None),
        CrdSource::Project(project, _) => {
            (project.claim(file.split('/').next().unwrap_or_default()), Some(Reverse(name)))
        }
    }
}

/// The good part of a source with errors is published, unless that would drop a kind that it had.
pub(super) fn publish(job: &mut Job<'_>, built: Built<'_>, mut errors: Vec<Error>) -> Outcome<()> {
    let name = built.name;
    let defined: Vec<KindReport> =
        built.output.inventory.reports().into_iter().filter(|report| report.root.is_custom).collect();
    let lost = lost_kinds(job.index.crds.get(name).map_or(&[], |entry| &entry.kinds), &defined);
    if defined.is_empty() && errors.is_empty() {
        errors.push(Error::new("holds no CustomResourceDefinition").in_file(crds_name(name)));
    }
    if errors.is_empty() || (lost.is_empty() && !defined.is_empty()) {
        match write(job, built, defined, &lost, errors.is_empty()) {
            Err(Failure::Source(more)) => errors.extend(more),
            written => written?,
        }
    } else if !lost.is_empty() {
        job.summary.held_back.push((crds_name(name), lost));
    }
    fail_on(errors)
}

/// Splits a source's kinds into those whose files it gets, and those that it yields to another source.
fn contest(job: &Job<'_>, name: &str, defined: Vec<KindReport>) -> (Vec<KindReport>, Vec<KindReport>) {
    let holders = holders(job);
    defined.into_iter().partition(|kind| {
        let rival = holders.get(&*kind.root.file).filter(|holder| **holder != name);
        rival.is_none_or(|rival| rank(job, name, &kind.root.file) > rank(job, rival, &kind.root.file))
    })
}

fn write(
    job: &mut Job<'_>,
    built: Built<'_>,
    defined: Vec<KindReport>,
    lost: &[String],
    is_whole: bool,
) -> Outcome<()> {
    let Built { name, sources, version, inputs, output } = built;
    let (kinds, yielded) = contest(job, name, defined);
    let won: HashSet<&str> = kinds.iter().map(|kind| kind.root.file.as_str()).collect();
    let is_pageless = |report: &KindReport| job.config.groups_without_pages.matches(&report.kind.name.group);
    let (outline, outline_path) = (output.inventory.outline(|root| root.is_custom), outlines::of_source(name));
    let (overlays, base_url) = (job.engine.builder()?.overlays(), job.config.settings.base_url.as_deref());
    let diff = outlines::compare_with_stored(&job.tree, &outline_path, &outline, None, overlays);
    let kind_pages = KindPages { output, overlays, section: CRDS, source: Some(name), base_url };

    let mut files = Vec::new();
    for schema in output.files.iter().filter(|schema| file_of(&schema.path).is_some_and(|file| won.contains(&*file))) {
        files.push(PlannedFile::infallible(schema.path.clone(), |bytes| output.render(schema, bytes)));
    }
    for kind in kinds.iter().filter(|kind| !kind.is_list() && !is_pageless(kind)) {
        files.push(PlannedFile::new(page_path(CRDS, &kind.root.file), |bytes| kind_pages.render(kind, bytes)));
    }
    files.push(outlines::planned(outline_path, &outline));
    // A source with errors is built again by every run, so that it is reported until it is mended.
    let plan = Plan::in_shared_folders(is_whole.then_some(inputs), files);
    let old = job.index.crds.get(name);
    let (part, change) = job.tree.replace(old.map(|old| &old.output), plan)?;

    let of_version = version.as_ref().map_or(String::new(), |version| format!("{version}, "));
    job.summary.add(change, crds_name(name), Some(of_version + &kinds_and_losses(kinds.len(), lost)));
    if let Some(diff) = diff {
        let earlier = old.and_then(|old| old.version.as_deref()).filter(|old| Some(*old) != version.as_deref());
        job.summary.compare(&crds_name(name), earlier.unwrap_or(outlines::LAST_RUN), &diff);
    }
    let entries = kinds.iter().map(|kind| KindEntry { pageless: is_pageless(kind), ..kind.into() }).collect();
    let yielded = yielded.into_iter().map(|kind| kind.root.file).collect();
    take_over(job, name, &won);
    job.index.crds.insert(name.to_owned(), CrdEntry { sources, version, kinds: entries, yielded, output: part });
    Ok(())
}

/// Takes files off the entries that had them before: outranked ones, and those that have left the config.
fn take_over(job: &mut Job<'_>, name: &str, files: &HashSet<&str>) {
    for (other, entry) in job.index.crds.iter_mut().filter(|(other, _)| *other != name) {
        let taken: Vec<KindEntry> = entry.kinds.extract_if(.., |kind| files.contains(&*kind.file)).collect();
        if taken.is_empty() {
            continue;
        }
        let pages: HashSet<String> = taken.iter().map(|kind| page_path(CRDS, &kind.file)).collect();
        let is_taken = |path: &String| pages.contains(path) || file_of(path).is_some_and(|file| files.contains(&*file));
        entry.output.files.retain(|path| !is_taken(path));
        entry.output.sha256 = job.tree.files_of(&entry.output).digest();
        let detail = format!("{} moved to {name}", count(taken.len(), "kind"));
        job.summary.add(Some(Change::Update), crds_name(other), Some(detail));
        if job.config.crds.contains_key(other) {
            entry.yielded.extend(taken.into_iter().map(|kind| kind.file));
        } else {
            entry.output.inputs = None;
        }
    }
    job.index.crds.retain(|_, entry| !entry.kinds.is_empty() || !entry.yielded.is_empty());
}

/// Marks the sources that can now have a file which they had yielded as needing a build, and returns their names.
pub(super) fn reopen_yielded(job: &mut Job<'_>) -> Vec<String> {
    let holders = holders(job);
    let can_have =
        |name: &str, file: &str| holders.get(file).is_none_or(|holder| rank(job, name, file) > rank(job, holder, file));
    let is_healthy = |name: &str| job.config.crds.contains_key(name) && !job.summary.has_failed(crds_name(name));
    let healthy = job.index.crds.iter().filter(|(name, _)| is_healthy(name));
    let reopened = healthy.filter(|(name, entry)| entry.yielded.iter().any(|file| can_have(name, file)));
    let names: Vec<String> = reopened.map(|(name, _)| name.clone()).collect();
    for name in &names {
        job.index.crds.entry(name.clone()).and_modify(|entry| entry.output.inputs = None);
    }
    names
}

/// Projects often ship each other's CRDs, but two lists of the user's own that define one file are a mistake.
pub(super) fn report_clashes(job: &mut Job<'_>) {
    let holders = holders(job);
    let is_listed = |name: &str| matches!(job.config.crds.get(name), Some(CrdSource::Listed(_)));
    let mut clashes = Vec::new();
    for (name, entry) in job.index.crds.iter().filter(|(name, _)| is_listed(name)) {
        let clash = |file: &String| {
            let holder = holders.get(&**file)?;
            let cause = format!("`{holder}` and `{name}` both define {file}; that of `{holder}` is used");
            Some(Error::new(cause).at("crds").in_file(job.config.file.display()))
        };
        clashes.push((crds_name(name), entry.yielded.iter().filter_map(clash).collect::<Vec<_>>()));
    }
    for (label, errors) in clashes.into_iter().filter(|(_, errors)| !errors.is_empty()) {
        job.summary.fail(label, errors);
    }
}
