//! Publishes the sources of CRDs, one at a time, so that memory follows the largest.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::projects;
use super::shared_folder::{self, Built, label};
use crate::catalog::project::Listing;
use crate::catalog::resolve::Edition;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::publish::config::sources::{CrdSource, NamedSource};
use crate::publish::job::Job;
use crate::source::Document;
use crate::store::index::SourceEntry;

/// Listing a repository's tags is mostly waiting.
const PARALLEL_LISTINGS: usize = 8;

pub(crate) fn publish(job: &mut Job<'_>) -> Result<()> {
    let editions = list_editions(job)?;
    let publish_source = |job: &mut Job<'_>, name: &str| match (&job.config.crds[name], editions.get(name)) {
        (CrdSource::Listed(locations), _) => publish_listed(job, name, locations),
        (CrdSource::Project(project, choices), Some(editions)) => projects::publish(job, project, choices, editions),
        (CrdSource::Project(..), None) => Ok(()),
    };
    job.config.crds.keys().try_for_each(|name| publish_source(job, name))?;
    shared_folder::reopen_yielded(job).iter().try_for_each(|name| publish_source(job, name))?;
    shared_folder::report_clashes(job);
    Ok(())
}

/// The wanted versions of each project whose versions can be listed.
fn list_editions<'a>(job: &mut Job<'a>) -> Result<BTreeMap<&'a str, Vec<Edition>>> {
    let index = &job.index;
    let list = |(name, source): (&'a String, &CrdSource)| match source {
        CrdSource::Project(project, choices) => {
            let mut project = project.clone();
            project.pins = index.pins_of(name);
            Some((name.as_str(), project.editions(choices, Listing::Fresh)))
        }
        CrdSource::Listed(_) => None,
    };
    let (config, threads) = (job.config, rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_LISTINGS).build());
    let listed: Vec<_> = threads.map_err(Error::new)?.install(|| config.crds.par_iter().filter_map(list).collect());
    let mut editions = BTreeMap::new();
    for (name, outcome) in listed {
        match outcome {
            Ok(found) => drop(editions.insert(name, found)),
            Err(error) => job.summary.fail(label(name), [error]),
        }
    }
    Ok(editions)
}

fn publish_listed(job: &mut Job<'_>, name: &str, locations: &[NamedSource]) -> Result<()> {
    let (mut sources, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    // Each location that loaded, with the positions of its documents.
    let mut spans = Vec::new();
    for location in locations {
        match location.source.load() {
            Err(error) => errors.push(error),
            Ok(loaded) => {
                let sha256 = Document::digest_of(&loaded.documents);
                sources.push(SourceEntry { location: Some(location.public.clone()), sha256 });
                spans.push((location, documents.len()..documents.len() + loaded.documents.len()));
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
    let mut output = match job.build(label(name), &documents, None)? {
        Ok(output) => output,
        Err(error) => {
            errors.extend((errors.is_empty() || !documents.is_empty()).then_some(error));
            job.summary.fail(label(name), errors);
            return Ok(());
        }
    };
    errors.append(&mut output.failures);
    // A host may answer 200 with a notice of its rate limit, which must not pass for a source without those kinds.
    let is_accounted_for = |document: &Document| {
        output.defining_files.contains(&*document.name)
            || errors.iter().any(|error| error.file() == Some(&document.name))
    };
    let barren = spans.into_iter().filter(|(_, span)| !documents[span.clone()].iter().any(is_accounted_for));
    let barren: Vec<Error> =
        barren.map(|(location, _)| Error::new("holds no served CRD").in_file(&location.public)).collect();
    errors.extend(barren);
    shared_folder::publish(job, Built { name, sources, version: None, inputs, output: &output, errors });
    Ok(())
}
