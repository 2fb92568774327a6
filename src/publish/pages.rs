//! Publishes the site: the pages of each minor, and the front page.

use std::collections::BTreeSet;

use super::job::{Job, Outcome};
use super::releases::{self, Wanted};
use super::sources::NamedSource;
use super::summary::Change;
use crate::digest::Digest;
use crate::emit::names;
use crate::error::Result;
use crate::model::release::Release;
use crate::site::front;
use crate::site::kind_page::render_kind;
use crate::site::page::{ASSETS, page_path};
use crate::store::index::{Derived, Part};
use crate::store::paths::FRONT_PAGE;
use crate::store::tree::Plan;

pub(super) fn publish(job: &mut Job<'_>, wanted: &Wanted) {
    for (section, release) in job.index.newest_patches() {
        let entry = &job.index.releases[&release];
        let inputs = Digest::combine([job.engine.digest, entry.source.sha256, entry.output.sha256]);
        let old = job.index.pages.get(&section).map(|pages| pages.output.clone());
        let current = old.as_ref().is_some_and(|part| job.tree.is_current(part, inputs));
        // A release that is only kept has no source to make pages from.
        let Some(spec) = wanted.get(&release).filter(|spec| !current && !job.summary.has_failed(&spec.public)) else {
            continue;
        };
        let name = format!("pages of {section}");
        let is_mending = old.is_some_and(|part| part.inputs == Some(inputs));
        match write_minor(job, &section, release, spec, inputs) {
            Ok(output) => {
                job.summary.changes.extend(is_mending.then_some((Change::Mend, name, None)));
                job.index.pages.insert(section, Derived { release, output });
            }
            Err(errors) => job.summary.fail(name, errors),
        }
    }
    let index = &mut job.index;
    index.pages.retain(|_, pages| index.releases.contains_key(&pages.release));
    if let Err(error) = write_front(job) {
        job.summary.fail("site", [error]);
    }
}

fn write_minor(
    job: &mut Job<'_>,
    section: &str,
    release: Release,
    spec: &NamedSource,
    inputs: Digest,
) -> Outcome<Part> {
    let (_, documents) = releases::load(spec)?;
    let output = job.engine.builder().and_then(|builder| builder.run(&documents, Some(release)));
    let output = output.map_err(|error| vec![error])?;
    let mut kinds = output.reports();
    kinds.retain(|kind| !kind.custom && !kind.list);
    let base_url = job.config.settings.base_url.as_deref();
    let listing = front::minor_page(section, &job.index.releases[&release], base_url).map_err(|error| vec![error])?;
    let render = |number: usize, bytes: &mut Vec<u8>| match kinds.get(number) {
        Some(kind) => render_kind(&output, kind, section, base_url, bytes),
        None => {
            bytes.extend(&listing);
            Ok(())
        }
    };
    let paths = kinds.iter().map(|kind| kind.file.as_str()).chain(["index"]).map(|file| page_path(section, file));
    let folders = BTreeSet::from([format!("site/{section}")]);
    job.tree
        .write(Plan { inputs: Some(inputs), folders, paths: paths.collect(), render: &render })
        .map_err(|error| vec![error])
}

fn write_front(job: &mut Job<'_>) -> Result<()> {
    let mut files: Vec<(&str, Vec<u8>)> = ASSETS.iter().map(|(path, text)| (*path, text.as_bytes().to_vec())).collect();
    files.push(("site/catalog.js", front::catalog(&job.index).into_bytes()));
    let page = front::front_page(&job.index, job.config.settings.base_url.as_deref())?;
    let all_kinds = front::all_kinds(&job.index, |path| job.tree.has(path)).map(|schema| (names::ALL, schema));
    for (path, bytes) in [(FRONT_PAGE, page)].into_iter().chain(all_kinds) {
        if job.tree.is_foreign(path) && std::fs::read(job.config.out.join(path)).ok().as_ref() != Some(&bytes) {
            (job.warn)(&format!("{path} was not written by publish, so it stays in place of ours"));
        } else {
            files.push((path, bytes));
        }
    }
    let inputs = Digest::combine(files.iter().map(|(_, bytes)| Digest::of(bytes)));
    if job.index.site.as_ref().is_some_and(|part| job.tree.is_current(part, inputs)) {
        return Ok(());
    }
    let render = |number: usize, bytes: &mut Vec<u8>| {
        bytes.extend(&files[number].1);
        Ok(())
    };
    let paths = files.iter().map(|(path, _)| (*path).to_owned()).collect();
    job.index.site =
        Some(job.tree.write(Plan { inputs: Some(inputs), folders: BTreeSet::new(), paths, render: &render })?);
    Ok(())
}
