//! Publishes a project: its newest version to `crds/`, and each wanted one to a pinned folder of its own.

use std::collections::BTreeSet;

use super::shared_folder::{self, Built, label};
use crate::catalog::project::Project;
use crate::catalog::resolve::{Drift, Edition};
use crate::catalog::version::VersionChoice;
use crate::digest::Digest;
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::pipeline::Output;
use crate::publish::job::Job;
use crate::publish::outlines;
use crate::source::Document;
use crate::store::index::{Pin, PinnedEntry, SourceEntry};
use crate::store::paths::{PROJECTS, folder_of};
use crate::store::tree::Plan;
use crate::words::count;

/// One version of a project, on its way into the tree.
struct Task<'p> {
    project: &'p Project,
    edition: Edition,
    title: String,
    /// The name of its pinned folder, if it gets one.
    folder: Option<String>,
    published: Option<PinnedEntry>,
    is_newest: bool,
    /// Whether the config names it. An older one that is only recent may be from before the project had CRDs.
    is_named: bool,
}

/// `editions` are the chosen ones, newest first.
pub(super) fn publish(
    job: &mut Job<'_>,
    project: &Project,
    choices: &[VersionChoice],
    editions: &[Edition],
) -> Result<()> {
    for (position, edition) in editions.iter().enumerate() {
        let folder = project.pinned_name(edition);
        let published = folder.as_ref().and_then(|folder| job.index.projects.get(&project.name)?.get(folder)).cloned();
        let is_named = choices.iter().any(|choice| choice.names(edition));
        job.wanted_pins.extend(folder.clone().map(|folder| (project.name.clone(), folder)));
        let (title, is_newest) = (project.title(edition), position == 0);
        Task { project, edition: edition.clone(), title, folder, published, is_newest, is_named }.run(job)?;
    }
    Ok(())
}

impl Task<'_> {
    fn run(self, job: &mut Job<'_>) -> Result<()> {
        job.report_drift(&self.title, &self.edition.label, self.edition.drift);
        let name = &self.project.name;
        let inputs = Digest::combine([job.engine.digest, self.project.digest_of(&self.edition)]);
        let shared = job.index.crds.get(name).map(|entry| entry.output.clone());
        let needs_shared = self.is_newest && !job.skips(shared.as_ref(), inputs);
        let needs_pin = self.folder.is_some() && !job.skips(self.published.as_ref().map(|entry| &entry.output), inputs);
        if !needs_shared && !needs_pin {
            return Ok(());
        }
        let documents = match self.project.fetch(&self.edition).and_then(|loaded| loaded.whole()) {
            Ok(documents) => documents,
            Err(error) => return self.fail(job, vec![error]),
        };
        if self.edition.was_replaced(&documents) {
            job.report_drift(&self.title, &self.edition.label, Some(Drift::Moved));
            return Ok(());
        }
        let pin = self.project.pin(&self.edition, &documents);
        let mut output = self.project.build(job.engine.builder()?, &documents, None, |_| true);
        output.warnings.iter().for_each(|warning| (job.warn)(&format!("{}: {warning}", self.title)));
        let sources = vec![SourceEntry {
            location: Some(self.project.location.clone()),
            sha256: Document::digest_of(&documents),
        }];
        drop(documents);
        let mut errors = std::mem::take(&mut output.failures);
        let had_kinds = self.published.as_ref().map_or(0, |published| published.kinds);
        if output.kinds.is_empty() && errors.is_empty() && (self.is_newest || self.is_named || had_kinds > 0) {
            errors.push(Error::new("holds no CustomResourceDefinition at its paths").in_file(&self.title));
        }
        if needs_pin && (errors.is_empty() || output.kinds.len() >= had_kinds.max(1)) {
            let pinned = self.pin(job, &output, pin, errors.is_empty().then_some(inputs));
            errors.extend(pinned.err());
        }
        if !needs_shared {
            return self.fail(job, errors);
        }
        let version = self.edition.version.as_ref().map(ToString::to_string);
        shared_folder::publish(job, Built { name, sources, version, inputs, output: &output, errors });
        Ok(())
    }

    fn fail(&self, job: &mut Job<'_>, errors: Vec<Error>) -> Result<()> {
        if !errors.is_empty() {
            job.summary.fail(if self.is_newest { label(&self.project.name) } else { self.title.clone() }, errors);
        }
        Ok(())
    }

    fn pin(&self, job: &mut Job<'_>, output: &Output, pin: Pin, inputs: Option<Digest>) -> Result<()> {
        let (name, version) = (&self.project.name, self.folder.clone().unwrap_or_default());
        let schemas: Vec<_> = output.files.iter().filter(|file| file.flavor == Flavor::StandaloneStrict).collect();
        let (shared, pinned) = (Flavor::StandaloneStrict.custom_folder(), format!("{PROJECTS}/{name}/{version}"));
        let mut paths: Vec<String> = schemas.iter().map(|file| file.path.replacen(&shared, &pinned, 1)).collect();
        let folders: BTreeSet<String> = paths.iter().map(|path| folder_of(path).to_owned()).collect();
        paths.extend((!schemas.is_empty()).then(|| outlines::of_pin(name, &version)));
        let render = |number: usize, bytes: &mut Vec<u8>| match schemas.get(number) {
            Some(schema) => {
                output.render(schema, bytes);
                Ok(())
            }
            None => outlines::write(&output.outline(|is_custom| is_custom), bytes),
        };
        let before = self.published.as_ref().map(|published| job.before(&published.output));
        let part = job.tree.write(Plan { inputs, folders, paths, render: &render })?;
        job.note_change(self.title.clone(), count(schemas.len(), "kind"), before, &part);
        let entry = PinnedEntry { pin, kinds: schemas.len(), output: part };
        job.index.projects.entry(name.clone()).or_default().insert(version, entry);
        Ok(())
    }
}
