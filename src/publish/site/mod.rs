//! Publishes the site: the pages of each minor, the guides, and the front page.

mod guides;

use crate::digest::Digest;
use crate::error::Result;
use crate::model::release::Release;
use crate::publish::config::sources::NamedSource;
use crate::publish::job::{Job, Outcome};
use crate::publish::outlines;
use crate::publish::schemas::releases::{self, Wanted};
use crate::site::kind_page::KindPages;
use crate::site::page::{assets, page_path};
use crate::site::{front, ids, navigation, profiles, projects};
use crate::store::index::Derived;
use crate::store::plan::{Plan, PlannedFile};
use crate::store::tree::Change;
use crate::terminal::warn;

pub(super) fn publish(job: &mut Job<'_>, wanted: &Wanted) -> Result<()> {
    for (section, release) in job.index.newest_patches() {
        // A release that is only kept has no source to make pages from.
        if let Some(spec) = wanted.get(&release).filter(|spec| !job.summary.has_failed(&spec.public)) {
            job.attempt(format!("pages of {section}"), |job| publish_minor(job, &section, release, spec))?;
        }
    }
    let index = &mut job.index;
    index.pages.retain(|_, pages| index.releases.contains_key(&pages.release));
    guides::publish(job, wanted);
    job.attempt("site", |job| Ok(write_front(job)?))
}

/// `section` is the minor's folder on the site, such as `v1.34`, and `release` its newest patch.
fn publish_minor(job: &mut Job<'_>, section: &str, release: Release, spec: &NamedSource) -> Outcome<()> {
    let entry = &job.index.releases[&release];
    let inputs = Digest::combine([job.engine.digest, entry.source.sha256, entry.output.sha256]);
    let old = job.index.pages.get(section);
    if old.is_some_and(|old| job.tree.is_current(&old.output, inputs)) {
        return Ok(());
    }
    let (_, documents) = releases::load(spec)?;
    let builder = job.engine.builder()?;
    let output = builder.run(&documents, Some(release))?;
    let mut kinds = output.inventory.reports();
    kinds.retain(|kind| !kind.root.is_custom && !kind.is_list());
    let (outline, outline_path) = (output.inventory.outline(|root| !root.is_custom), outlines::of_minor(section));
    if let Some(diff) =
        outlines::compare_with_stored(&job.tree, &outline_path, &outline, Some(release.minor), builder.overlays())
    {
        let earlier = old.map(|old| old.release).filter(|earlier| *earlier != release);
        let earlier = earlier.map_or(outlines::LAST_RUN.to_owned(), |earlier| earlier.to_string());
        job.summary.compare(&release.to_string(), &earlier, &diff);
    }
    let base_url = job.config.settings.base_url.as_deref();
    let kind_pages = KindPages { output: &output, overlays: builder.overlays(), section, source: None, base_url };
    let mut files = Vec::new();
    for kind in &kinds {
        files.push(PlannedFile::new(page_path(section, &kind.root.file), |bytes| kind_pages.render(kind, bytes)));
    }
    files.push(front::minor_page(section, entry, base_url)?.into());
    files.push(outlines::planned(outline_path, &outline));
    let part = job.tree.write(Plan { inputs: Some(inputs), folders: [format!("site/{section}")].into(), files })?;

    // New pages go without saying, since their release has a line.
    let was_damaged = old.is_some_and(|old| old.output.inputs == Some(inputs));
    job.summary.add(was_damaged.then_some(Change::Mend), format!("pages of {section}"), None);
    job.index.pages.insert(section.to_owned(), Derived { release, output: part });
    Ok(())
}

fn write_front(job: &mut Job<'_>) -> Result<()> {
    let (index, base_url) = (&job.index, job.config.settings.base_url.as_deref());
    let mut files = assets();
    files.extend(ids::files()?);
    files.extend(navigation::scripts(index, |path| guides::holds(index, path)));
    files.extend([front::kinds_page(index)?, projects::catalog_page(index)?]);
    files.extend(profiles::pages(index, base_url)?);
    let page = front::front_page(index, base_url, |path| guides::holds(index, path))?;
    for (path, bytes) in [page].into_iter().chain(front::all_kinds(index, |path| job.tree.has(path))) {
        if job.tree.is_foreign(&path) && std::fs::read(job.config.out.join(&path)).ok().as_ref() != Some(&bytes) {
            warn(format_args!("{path} was not written by publish, so it stays in place of ours"));
        } else {
            files.push((path, bytes));
        }
    }
    let inputs = Digest::combine(files.iter().flat_map(|(path, bytes)| [Digest::of(path), Digest::of(bytes)]));
    if !job.index.site.as_ref().is_some_and(|part| job.tree.is_current(part, inputs)) {
        job.index.site = Some(guides::write(&mut job.tree, inputs, files)?);
    }
    Ok(())
}
