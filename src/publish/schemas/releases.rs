//! Publishes Kubernetes releases, from local specs and from upstream.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::shared_folder::is_crd_path;
use crate::digest::Digest;
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::pipeline::Output;
use crate::publish::config::sources::NamedSource;
use crate::publish::job::{Job, Outcome, fail_on};
use crate::publish::summary::{kinds_and_losses, lost_kinds};
use crate::source::upstream::Upstream;
use crate::source::{Document, Source};
use crate::store::index::{ReleaseEntry, SourceEntry};
use crate::store::plan::{Plan, PlannedFile};
use crate::terminal::warn;
use crate::words::count;

/// The releases that the config names, each with its spec.
pub(crate) type Wanted = BTreeMap<Release, NamedSource>;

pub(in crate::publish) fn publish(job: &mut Job<'_>) -> Result<Wanted> {
    let mut wanted = Wanted::new();
    for spec in &job.config.specs {
        job.attempt(&spec.public, |job| {
            publish_spec(job, spec, &mut wanted).inspect_err(|_| keep_earlier_release(job, spec, &mut wanted))
        })?;
    }
    for release in upstream_releases(job).into_iter().rev() {
        if let Entry::Vacant(vacancy) = wanted.entry(release) {
            vacancy.insert(NamedSource::upstream(release));
            job.attempt(release, |job| publish_upstream(job, release))?;
        }
    }
    Ok(wanted)
}

/// All of the spec or none of it, since half a release must not replace a whole one.
pub(in crate::publish) fn load(spec: &NamedSource) -> Outcome<(SourceEntry, Vec<Document>)> {
    let loaded = spec.source.load()?;
    fail_on(loaded.failures)?;
    let location = (!matches!(spec.source, Source::Upstream(_))).then(|| spec.public.clone());
    Ok((SourceEntry { location, sha256: Document::digest_of(&loaded.documents) }, loaded.documents))
}

fn publish_spec(job: &mut Job<'_>, spec: &NamedSource, wanted: &mut Wanted) -> Outcome<()> {
    let (source, documents) = load(spec)?;
    let mut published = job.index.releases.iter();
    let same_spec = published.find(|(release, entry)| entry.source == source && !wanted.contains_key(release));
    if let Some((release, part)) = same_spec.map(|(release, entry)| (*release, entry.output.clone()))
        && job.skips(Some(&part), inputs(job, &source))
    {
        wanted.insert(release, spec.clone());
        return Ok(());
    }
    let output = job.build(&spec.public, &documents, None)?;
    let Some(release) = output.release else {
        fail_on(output.failures)?;
        return Err(Error::new("holds no Kubernetes spec; CRDs go under `crds`").in_file(&spec.public).into());
    };
    if let Some(first) = wanted.get(&release) {
        let cause = format!("is {release}, and so is {}; keep one of them", first.public);
        return Err(Error::new(cause).in_file(&spec.public).into());
    }
    wanted.insert(release, spec.clone());
    write(job, release, source, output)
}

/// What a failing spec gave before stays, and upstream's copy of that release does not take its place.
fn keep_earlier_release(job: &Job<'_>, spec: &NamedSource, wanted: &mut Wanted) {
    for (release, entry) in &job.index.releases {
        if entry.source.location.as_ref() == Some(&spec.public) {
            wanted.entry(*release).or_insert_with(|| spec.clone());
        }
    }
}

fn upstream_releases(job: &mut Job<'_>) -> BTreeSet<Release> {
    let ranges = &job.config.releases;
    // A release that upstream no longer lists stays wanted, so that a bad list cannot make `--prune` delete it.
    let published = job.index.releases.iter().filter(|(_, entry)| entry.source.location.is_none());
    let mut known: Vec<Release> = published.map(|(release, _)| *release).collect();
    let mut listed = true;
    if ranges.iter().any(|range| range.exact().is_none()) {
        match Upstream::from_env().releases() {
            Ok(releases) => known.extend(releases),
            Err(error) => {
                job.summary.fail("the list of upstream releases", [error]);
                listed = false;
            }
        }
    }
    let mut releases = BTreeSet::new();
    for range in ranges {
        let selected = range.select(&known);
        if selected.is_empty() && listed {
            let error = Error::new(format!("`{range}` matches no upstream release")).at("releases");
            job.summary.fail(range, [error.in_file(job.config.file.display())]);
        }
        releases.extend(selected);
    }
    releases
}

fn publish_upstream(job: &mut Job<'_>, release: Release) -> Outcome<()> {
    // Kubernetes never moves a tag, so a release that is current needs no download.
    if let Some(entry) = job.index.releases.get(&release).filter(|entry| entry.source.location.is_none()) {
        let (part, inputs) = (entry.output.clone(), inputs(job, &entry.source));
        if job.skips(Some(&part), inputs) {
            return Ok(());
        }
    }
    let (source, documents) = load(&NamedSource::upstream(release))?;
    let output = job.build(release, &documents, Some(release))?;
    write(job, release, source, output)
}

fn inputs(job: &Job<'_>, source: &SourceEntry) -> Digest {
    Digest::combine([job.engine.digest, source.sha256])
}

fn write(job: &mut Job<'_>, release: Release, source: SourceEntry, mut output: Output) -> Outcome<()> {
    fail_on(std::mem::take(&mut output.failures))?;
    let (custom, built_in): (Vec<_>, Vec<_>) =
        output.inventory.reports().into_iter().partition(|report| report.root.is_custom);
    if built_in.is_empty() {
        return Err(Error::new("the spec has no built-in kind").in_file(release).into());
    }
    if !custom.is_empty() {
        let kinds = count(custom.len(), "custom kind");
        warn(format_args!("{release}: {kinds} left out; name the source under `crds` too, to publish them"));
    }
    let schemas = output.files.iter().filter(|file| !is_crd_path(&file.path));
    let files = schemas.map(|file| PlannedFile::infallible(file.path.clone(), |bytes| output.render(file, bytes)));
    let plan = Plan::in_own_folders(Some(inputs(job, &source)), files.collect());
    let flavors = Flavor::ALL.iter().filter(|flavor| plan.folders.contains(&flavor.folder(&release.to_string())));
    let flavors = flavors.map(Flavor::to_string).collect();

    let old = job.index.releases.get(&release);
    let (part, change) = job.tree.replace(old.map(|old| &old.output), plan)?;
    let lost = lost_kinds(old.map_or(&[], |old| &old.kinds), &built_in);
    let kind_count = built_in.iter().filter(|report| !report.is_list()).count();
    job.summary.add(change, release, Some(kinds_and_losses(kind_count, &lost)));
    let kinds = built_in.iter().map(Into::into).collect();
    job.index.releases.insert(release, ReleaseEntry { source, flavors, kinds, output: part });
    Ok(())
}
