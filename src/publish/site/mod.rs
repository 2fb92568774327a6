//! Publishes the site: the pages of each minor, the guides, and the front page.

mod guides;

use std::collections::BTreeSet;

use crate::digest::Digest;
use crate::emit::names;
use crate::error::Result;
use crate::model::release::Release;
use crate::publish::config::sources::NamedSource;
use crate::publish::job::{Job, Outcome};
use crate::publish::outlines;
use crate::publish::schemas::releases::{self, Wanted};
use crate::publish::summary::Change;
use crate::site::kind_page::KindPages;
use crate::site::page::{ASSETS, Files, page_path};
use crate::site::{front, navigation, profiles, projects};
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
    guides::publish(job);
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
    let builder = job.engine.builder().map_err(|error| vec![error])?;
    let output = builder.run(&documents, Some(release)).map_err(|error| vec![error])?;
    let mut kinds = output.reports();
    kinds.retain(|kind| !kind.custom && !kind.list);
    let (outline, outline_path) = (output.outline(|is_custom| !is_custom), outlines::of_minor(section));
    if let Some(diff) = outlines::compare_with_stored(&job.tree, &outline_path, &outline) {
        let earlier = job.index.pages.get(section).map(|pages| pages.release).filter(|earlier| *earlier != release);
        let earlier = earlier.map_or(outlines::LAST_RUN.to_owned(), |earlier| earlier.to_string());
        job.summary.compare(&release.to_string(), &earlier, &diff);
    }
    let base_url = job.config.settings.base_url.as_deref();
    let kind_pages = KindPages { output: &output, overlays: builder.overlays(), section, source: None, base_url };
    let render = |number: usize, bytes: &mut Vec<u8>| match kinds.get(number) {
        Some(kind) => kind_pages.render(kind, bytes),
        None if number == kinds.len() => front::minor_page(section, &job.index.releases[&release], base_url, bytes),
        None => outlines::write(&outline, bytes),
    };
    let pages = kinds.iter().map(|kind| kind.file.as_str()).chain(["index"]).map(|file| page_path(section, file));
    let (folders, paths) = (BTreeSet::from([format!("site/{section}")]), pages.chain([outline_path]).collect());
    job.tree.write(Plan { inputs: Some(inputs), folders, paths, render: &render }).map_err(|error| vec![error])
}

fn write_front(job: &mut Job<'_>) -> Result<()> {
    let (index, base_url) = (&job.index, job.config.settings.base_url.as_deref());
    let mut files: Files = ASSETS.iter().map(|(path, text)| ((*path).to_owned(), text.as_bytes().to_vec())).collect();
    files.extend(navigation::scripts(index, |path| guides::holds(index, path)));
    files.extend([front::kinds_page(index)?, projects::catalog_page(index)?]);
    files.extend(profiles::pages(index, base_url)?);
    let page = front::front_page(index, base_url, |path| guides::holds(index, path))?;
    let all_kinds = front::all_kinds(index, |path| job.tree.has(path)).map(|schema| (names::ALL, schema));
    for (path, bytes) in [(FRONT_PAGE, page)].into_iter().chain(all_kinds) {
        if job.tree.is_foreign(path) && std::fs::read(job.config.out.join(path)).ok().as_ref() != Some(&bytes) {
            (job.warn)(&format!("{path} was not written by publish, so it stays in place of ours"));
        } else {
            files.push((path.to_owned(), bytes));
        }
    }
    let inputs = Digest::combine(files.iter().flat_map(|(path, bytes)| [Digest::of(path), Digest::of(bytes)]));
    if !job.index.site.as_ref().is_some_and(|part| job.tree.is_current(part, inputs)) {
        job.index.site = Some(guides::write(&mut job.tree, inputs, &files)?);
    }
    Ok(())
}
