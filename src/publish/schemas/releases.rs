//! Publishes Kubernetes releases, from local specs and from upstream.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::shared_folder::is_crd_path;
use crate::account::KindReport;
use crate::digest::Digest;
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::pipeline::Output;
use crate::publish::config::sources::NamedSource;
use crate::publish::job::{Job, Outcome};
use crate::publish::summary::{kinds_and_losses, lost_kinds};
use crate::source::upstream::Upstream;
use crate::source::{Document, Source};
use crate::store::index::{ReleaseEntry, SourceEntry};
use crate::store::paths::folder_of;
use crate::store::tree::Plan;
use crate::words::count;

/// All of the spec or none of it, since half a release must not replace a whole one.
pub(crate) fn load(spec: &NamedSource) -> Outcome<(SourceEntry, Vec<Document>)> {
    let loaded = spec.source.load().map_err(|error| vec![error])?;
    if !loaded.failures.is_empty() {
        return Err(loaded.failures);
    }
    let location = (!matches!(spec.source, Source::Upstream(_))).then(|| spec.public.clone());
    Ok((SourceEntry { location, sha256: Document::digest_of(&loaded.documents) }, loaded.documents))
}

/// The releases that the config names.
pub(crate) type Wanted = BTreeMap<Release, NamedSource>;

pub(crate) fn publish(job: &mut Job<'_>) -> Result<Wanted> {
    let mut wanted = Wanted::new();
    for spec in &job.config.specs {
        publish_spec(job, spec, &mut wanted)?;
    }
    for release in upstream_releases(job).into_iter().rev() {
        if let Entry::Vacant(vacancy) = wanted.entry(release) {
            vacancy.insert(NamedSource::upstream(release));
            publish_upstream(job, release)?;
        }
    }
    Ok(wanted)
}

fn publish_spec(job: &mut Job<'_>, spec: &NamedSource, wanted: &mut Wanted) -> Result<()> {
    let from_here = |entry: &ReleaseEntry| entry.source.location.as_ref() == Some(&spec.public);
    let errors = 'failed: {
        let (source, documents) = match load(spec) {
            Ok(loaded) => loaded,
            Err(errors) => break 'failed errors,
        };
        let known =
            job.index.releases.iter().find(|(release, entry)| entry.source == source && !wanted.contains_key(release));
        if let Some((release, part)) = known.map(|(release, entry)| (*release, entry.output.clone()))
            && job.skips(Some(&part), inputs(job, &source))
        {
            wanted.insert(release, spec.clone());
            return Ok(());
        }
        let output = match job.build(&spec.public, &documents, None)? {
            Ok(output) if output.release.is_none() && !output.failures.is_empty() => break 'failed output.failures,
            Ok(output) => output,
            Err(error) => break 'failed vec![error],
        };
        let refusal = |cause: String| vec![Error::new(cause).in_file(&spec.public)];
        let Some(release) = output.release else {
            break 'failed refusal("holds no Kubernetes spec; CRDs go under `crds`".to_owned());
        };
        if let Some(first) = wanted.get(&release) {
            break 'failed refusal(format!("is {release}, and so is {}; keep one of them", first.public));
        }
        wanted.insert(release, spec.clone());
        match write(job, release, source, output) {
            Ok(()) => return Ok(()),
            Err(errors) => errors,
        }
    };
    job.summary.fail(&spec.public, errors);
    // What this spec gave before stays, and upstream's copy of it does not take its place.
    for (release, _) in job.index.releases.iter().filter(|(_, entry)| from_here(entry)) {
        wanted.entry(*release).or_insert_with(|| spec.clone());
    }
    Ok(())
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

fn publish_upstream(job: &mut Job<'_>, release: Release) -> Result<()> {
    // A tag never changes, so a release that is current needs no download.
    if let Some(entry) = job.index.releases.get(&release).filter(|entry| entry.source.location.is_none()) {
        let (part, inputs) = (entry.output.clone(), inputs(job, &entry.source));
        if job.skips(Some(&part), inputs) {
            return Ok(());
        }
    }
    let written = match load(&NamedSource::upstream(release)) {
        Err(errors) => Err(errors),
        Ok((source, documents)) => match job.build(release, &documents, Some(release))? {
            Err(error) => Err(vec![error]),
            Ok(output) => write(job, release, source, output),
        },
    };
    if let Err(errors) = written {
        job.summary.fail(release, errors);
    }
    Ok(())
}

fn inputs(job: &Job<'_>, source: &SourceEntry) -> Digest {
    Digest::combine([job.engine.digest, source.sha256])
}

fn write(job: &mut Job<'_>, release: Release, source: SourceEntry, output: Output) -> Outcome<()> {
    if !output.failures.is_empty() {
        return Err(output.failures);
    }
    let (custom, built_in): (Vec<_>, Vec<_>) = output.reports().into_iter().partition(|report| report.custom);
    if built_in.is_empty() {
        return Err(vec![Error::new("the spec has no built-in kind").in_file(release)]);
    }
    if !custom.is_empty() {
        let kinds = count(custom.len(), "custom kind");
        (job.warn)(&format!("{release}: {kinds} left out; name the source under `crds` too, to publish them"));
    }
    let files: Vec<_> = output.files.iter().filter(|file| !is_crd_path(&file.path)).collect();
    let folders: BTreeSet<String> = files.iter().map(|file| folder_of(&file.path).to_owned()).collect();
    let flavors = Flavor::ALL.iter().filter(|flavor| folders.contains(&flavor.folder(&release.to_string())));
    let flavors = flavors.map(Flavor::to_string).collect();
    let render = |number: usize, bytes: &mut Vec<u8>| {
        output.render(files[number], bytes);
        Ok(())
    };
    let paths = files.iter().map(|file| file.path.clone()).collect();
    let before = job.index.releases.get(&release).map(|entry| job.before(&entry.output));
    let plan = Plan { inputs: Some(inputs(job, &source)), folders, paths, render: &render };
    let part = job.tree.write(plan).map_err(|error| vec![error])?;
    let lost = lost_kinds(job.index.releases.get(&release).map_or(&[], |entry| &entry.kinds), &built_in);
    let detail = kinds_and_losses(built_in.iter().filter(|report| !report.list).count(), &lost);
    job.note_change(release.to_string(), detail, before, &part);
    let kinds = built_in.iter().map(KindReport::index_entry).collect();
    job.index.releases.insert(release, ReleaseEntry { source, flavors, kinds, output: part });
    Ok(())
}
