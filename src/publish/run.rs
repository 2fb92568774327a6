//! The steps of one `publish` run, in their order.

use super::config::Config;
use super::job::Job;
use super::prune::settle_dropped_sources;
use super::schemas::{aliases, crds, profiles, releases};
use super::site;
use super::summary::Summary;
use crate::error::{Error, Result};
use crate::store::compile;
use crate::terminal::warn;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub dry_run: bool,
    pub prune: bool,
}

/// A source that fails is in the summary. An error means that the run as a whole could not start, or finish.
pub(crate) fn run(config: &Config, options: Options) -> Result<Summary> {
    compile::on_workers(|| run_steps(config, options))
}

fn run_steps(config: &Config, options: Options) -> Result<Summary> {
    if config.names_no_source() {
        let cause = Error::new("names no releases, specs, catalog, crds or profiles").in_file(config.file.display());
        if options.prune {
            return Err(Error::new(format!("{cause}, so --prune would delete everything")));
        }
        warn(cause);
    }
    let mut job = Job::start(config, options.dry_run)?;
    let wanted = releases::publish(&mut job)?;
    crds::publish(&mut job)?;
    profiles::publish(&mut job, &wanted)?;
    job.report_unmatched_overlays(|release| wanted.contains_key(release));

    // A failing source may be why something looks unwanted.
    let prune = options.prune && job.summary.errors.is_empty();
    if options.prune && !prune {
        warn("nothing is pruned, because a source failed");
    }
    settle_dropped_sources(&mut job, &wanted, prune);
    aliases::publish(&mut job);
    site::publish(&mut job, &wanted)?;
    job.report_damage();

    let Job { tree, index, mut summary, .. } = job;
    match tree.finish(index, prune) {
        Ok(finished) => {
            summary.files_changed = finished.changed;
            summary.leftovers = finished.leftovers;
            summary.pruned = prune;
        }
        Err(error) => summary.fail("the index and the checksums", [error]),
    }
    Ok(summary)
}
