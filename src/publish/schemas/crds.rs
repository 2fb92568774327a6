//! Publishes the sources of CRDs, one at a time, so that memory follows the largest.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::projects;
use super::shared_folder::{self, Built};
use crate::catalog::project::Listing;
use crate::catalog::resolve::ResolvedVersion;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::publish::config::sources::{CrdSource, NamedSource};
use crate::publish::job::{Failure, Job, Outcome};
use crate::source::Document;
use crate::store::index::{SourceEntry, crds_name};

/// Listing a repository's tags is mostly waiting.
const PARALLEL_LISTINGS: usize = 8;

pub(in crate::publish) fn publish(job: &mut Job<'_>) -> Result<()> {
    let versions = resolve_projects(job)?;
    let publish_source = |job: &mut Job<'_>, name: &str| match (&job.config.crds[name], versions.get(name)) {
        (CrdSource::Listed(locations), _) => job.attempt(crds_name(name), |job| publish_listed(job, name, locations)),
        (CrdSource::Project(project, choices), Some(versions)) => projects::publish(job, project, choices, versions),
        (CrdSource::Project(..), None) => Ok(()),
    };
    for name in job.config.crds.keys() {
        publish_source(job, name)?;
    }
    for name in shared_folder::reopen_yielded(job) {
        publish_source(job, &name)?;
    }
    shared_folder::report_clashes(job);
    Ok(())
}

/// The wanted versions of each project. One whose versions cannot be listed has failed, and is left out.
fn resolve_projects<'a>(job: &mut Job<'a>) -> Result<BTreeMap<&'a str, Vec<ResolvedVersion>>> {
    let (config, index) = (job.config, &job.index);
    let resolve = |(name, source): (&'a String, &CrdSource)| {
        let CrdSource::Project(project, choices) = source else { return None };
        let mut project = project.clone();
        project.pins = index.pins_of(name);
        Some((name.as_str(), project.resolve_all(choices, Listing::Fresh)))
    };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_LISTINGS).build().map_err(Error::new)?;
    let outcomes: Vec<_> = threads.install(|| config.crds.par_iter().filter_map(resolve).collect());
    let mut versions = BTreeMap::new();
    for (name, outcome) in outcomes {
        match outcome {
            Ok(found) => drop(versions.insert(name, found)),
            Err(error) => job.summary.fail(crds_name(name), [error]),
        }
    }
    Ok(versions)
}

/// Publishes a list of files, folders and URLs.
fn publish_listed(job: &mut Job<'_>, name: &str, locations: &[NamedSource]) -> Outcome<()> {
    let (mut sources, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    // Each location that loaded, with the positions of its documents.
    let mut loaded_locations: Vec<(&NamedSource, Range<usize>)> = Vec::new();
    for location in locations {
        match location.source.load() {
            Err(error) => errors.push(error),
            Ok(loaded) => {
                let sha256 = Document::digest_of(&loaded.documents);
                sources.push(SourceEntry { location: Some(location.public.clone()), sha256 });
                loaded_locations.push((location, documents.len()..documents.len() + loaded.documents.len()));
                documents.extend(loaded.documents);
                errors.extend(loaded.failures);
            }
        }
    }
    let inputs = Digest::combine([job.engine.digest].into_iter().chain(sources.iter().map(|source| source.sha256)));
    let published = job.index.crds.get(name).map(|entry| entry.output.clone());
    if errors.is_empty() && job.skips(published.as_ref(), inputs) {
        job.index.crds.entry(name.to_owned()).and_modify(|entry| entry.sources = sources);
        return Ok(());
    }
    let mut output = match job.build(crds_name(name), &documents, None) {
        // That there was nothing to build goes without saying.
        Err(Failure::Source(_)) if documents.is_empty() && !errors.is_empty() => return Err(Failure::Source(errors)),
        Err(Failure::Source(more)) => return Err(Failure::Source([errors, more].concat())),
        built => built?,
    };
    errors.append(&mut output.failures);

    // A host may answer 200 with a notice of its rate limit, which must not pass for a source without those kinds.
    for (location, positions) in loaded_locations {
        let has_crd_or_error = |document: &Document| {
            output.defining_files.contains(&*document.name)
                || errors.iter().any(|error| error.file() == Some(&document.name))
        };
        if !documents[positions].iter().any(has_crd_or_error) {
            errors.push(Error::new("holds no served CRD").in_file(&location.public));
        }
    }
    shared_folder::publish(job, Built { name, sources, version: None, inputs, output: &output }, errors)
}
