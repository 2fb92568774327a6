//! `crds/`, which all sources of CRDs share. Each file in it belongs to one of them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use wildmatch::WildMatch;

use crate::account::KindReport;
use crate::catalog::gather::Claim;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::pipeline::Output;
use crate::publish::config::sources::CrdSource;
use crate::publish::job::Job;
use crate::publish::outlines;
use crate::publish::summary::{Change, kinds_and_losses, lost_kinds};
use crate::site::kind_page::KindPages;
use crate::site::page::{CRDS, page_path};
use crate::store::index::{CrdEntry, KindEntry, SourceEntry};
use crate::store::tree::Plan;
use crate::words::count;

/// A source that has changed, built but not yet written.
pub(super) struct Built<'a> {
    pub name: &'a str,
    pub sources: Vec<SourceEntry>,
    pub version: Option<String>,
    pub inputs: Digest,
    pub output: &'a Output,
    pub errors: Vec<Error>,
}

pub(super) fn is_crd_path(path: &str) -> bool {
    path.starts_with("crds/") || path.starts_with("crds-")
}

pub(super) fn label(name: &str) -> String {
    format!("CRDs {name}")
}

/// `<group>/<kind>_<version>.json`, for a schema in any flavour's folder.
fn file_of(path: &str) -> Option<&str> {
    path.split_once('/').filter(|_| is_crd_path(path)).map(|(_, file)| file)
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

/// The good part of a faulty source is published, unless that would drop a kind that it had.
pub(super) fn publish(job: &mut Job<'_>, mut built: Built<'_>) {
    let (name, mut errors) = (built.name, std::mem::take(&mut built.errors));
    let defined: Vec<KindReport> = built.output.reports().into_iter().filter(|report| report.custom).collect();
    let lost = lost_kinds(job.index.crds.get(name).map_or(&[], |entry| &entry.kinds), &defined);
    if defined.is_empty() && errors.is_empty() {
        errors.push(Error::new("holds no CustomResourceDefinition").in_file(label(name)));
    }
    if errors.is_empty() || (lost.is_empty() && !defined.is_empty()) {
        let written = write(job, built, defined, &lost, errors.is_empty());
        errors.extend(written.err());
    } else if !lost.is_empty() {
        job.summary.spared.push((label(name), lost));
    }
    if !errors.is_empty() {
        job.summary.fail(label(name), errors);
    }
}

fn write(job: &mut Job<'_>, built: Built<'_>, defined: Vec<KindReport>, lost: &[String], is_whole: bool) -> Result<()> {
    let Built { name, sources, version, inputs, output, .. } = built;
    let holders = holders(job);
    let wins = |kind: &KindReport| {
        let rival = holders.get(&*kind.file).filter(|holder| **holder != name);
        rival.is_none_or(|rival| rank(job, name, &kind.file) > rank(job, rival, &kind.file))
    };
    let (kinds, yielded): (Vec<KindReport>, Vec<KindReport>) = defined.into_iter().partition(wins);
    let files: HashSet<&str> = kinds.iter().map(|kind| kind.file.as_str()).collect();
    let schemas: Vec<_> =
        output.files.iter().filter(|file| file_of(&file.path).is_some_and(|file| files.contains(file))).collect();
    let pageless_groups: Vec<_> =
        job.config.settings.groups_without_pages.iter().map(|glob| WildMatch::new(glob)).collect();
    let is_pageless = |kind: &KindReport| pageless_groups.iter().any(|glob| glob.matches(&kind.group));
    let pages: Vec<&KindReport> = kinds.iter().filter(|kind| !kind.list && !is_pageless(kind)).collect();
    let base_url = job.config.settings.base_url.as_deref();
    let (outline, outline_path) = (output.outline(|is_custom| is_custom), outlines::of_source(name));
    let difference = outlines::compare_with_stored(&job.tree, &outline_path, &outline);
    let overlays = job.engine.builder()?.overlays();
    let kind_pages = KindPages { output, overlays, section: CRDS, source: Some(name), base_url };
    let render = |number: usize, bytes: &mut Vec<u8>| match number.checked_sub(schemas.len()) {
        Some(page) if page == pages.len() => outlines::write(&outline, bytes),
        Some(page) => kind_pages.render(pages[page], bytes),
        None => {
            output.render(schemas[number], bytes);
            Ok(())
        }
    };
    let page_paths = pages.iter().map(|kind| page_path(CRDS, &kind.file));
    let paths = schemas.iter().map(|file| file.path.clone()).chain(page_paths).chain([outline_path]).collect();
    // A faulty source is built again by every run, so that it is reported until it is mended.
    let plan = Plan { inputs: is_whole.then_some(inputs), folders: BTreeSet::new(), paths, render: &render };
    let before = job.index.crds.get(name).map(|entry| job.before(&entry.output));
    let part = job.tree.write(plan)?;
    let detail = version.iter().cloned().chain([kinds_and_losses(kinds.len(), lost)]).collect::<Vec<_>>().join(", ");
    job.note_change(label(name), detail, before, &part);
    let earlier = job.index.crds.get(name).and_then(|entry| entry.version.as_deref());
    let earlier = earlier.filter(|earlier| Some(*earlier) != version.as_deref()).unwrap_or(outlines::LAST_RUN);
    difference.into_iter().for_each(|diff| job.summary.compare(&label(name), earlier, &diff));
    take_over(job, name, &files);
    let kinds = kinds.iter().map(|kind| KindEntry { pageless: is_pageless(kind), ..kind.index_entry() }).collect();
    let yielded = yielded.into_iter().map(|kind| kind.file).collect();
    job.index.crds.insert(name.to_owned(), CrdEntry { sources, version, kinds, yielded, output: part });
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
        entry
            .output
            .files
            .retain(|path| !pages.contains(path) && file_of(path).is_none_or(|file| !files.contains(file)));
        entry.output.sha256 = job.tree.files_of(&entry.output).digest();
        let detail = format!("{} moved to {name}", count(taken.len(), "kind"));
        job.summary.changes.push((Change::Update, label(other), Some(detail)));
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
    let healthy = job
        .index
        .crds
        .iter()
        .filter(|(name, _)| job.config.crds.contains_key(*name) && !job.summary.has_failed(label(name)));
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
        clashes.push((label(name), entry.yielded.iter().filter_map(clash).collect::<Vec<_>>()));
    }
    for (label, errors) in clashes.into_iter().filter(|(_, errors)| !errors.is_empty()) {
        job.summary.fail(label, errors);
    }
}
