//! Publishes a project: its newest version to `crds/`, and each wanted one to a pinned folder of its own.

use super::shared_folder::{self, Built};
use crate::catalog::project::Project;
use crate::catalog::resolve::{Drift, ResolvedVersion};
use crate::catalog::version::VersionChoice;
use crate::digest::Digest;
use crate::emit::{Flavor, names};
use crate::error::{Error, Result};
use crate::pipeline::Output;
use crate::publish::job::{Job, Outcome, fail_on, show_warnings};
use crate::publish::outlines;
use crate::source::Document;
use crate::store::index::{Pin, PinnedEntry, SourceEntry, crds_name};
use crate::store::paths::PROJECTS;
use crate::store::plan::{Plan, PlannedFile};
use crate::words::count;

/// One version of a project, on its way into the tree.
struct Task<'p> {
    project: &'p Project,
    resolved: &'p ResolvedVersion,
    title: String,
    /// The name of its pinned folder, if it gets one.
    folder: Option<String>,
    published: Option<PinnedEntry>,
    is_newest: bool,
    /// Whether the config names it. An older one that is only recent may be from before the project had CRDs.
    is_named: bool,
}

/// `versions` are the chosen ones, newest first.
pub(super) fn publish(
    job: &mut Job<'_>,
    project: &Project,
    choices: &[VersionChoice],
    versions: &[ResolvedVersion],
) -> Result<()> {
    for (position, resolved) in versions.iter().enumerate() {
        let folder = project.pinned_name(resolved);
        job.wanted_pins.extend(folder.clone().map(|folder| (project.name.clone(), folder)));
        let task = Task {
            project,
            resolved,
            title: project.title(resolved),
            published: folder.as_ref().and_then(|folder| job.index.projects.get(&project.name)?.get(folder)).cloned(),
            folder,
            is_newest: position == 0,
            is_named: choices.iter().any(|choice| choice.names(resolved)),
        };
        let name = if task.is_newest { crds_name(&project.name) } else { task.title.clone() };
        job.attempt(name, |job| task.run(job))?;
    }
    Ok(())
}

impl Task<'_> {
    fn run(&self, job: &mut Job<'_>) -> Outcome<()> {
        let Self { project, resolved, title, .. } = self;
        job.report_drift(title, &resolved.label, resolved.drift);
        let inputs = Digest::combine([job.engine.digest, project.digest_of(resolved)]);
        let shared = job.index.crds.get(&project.name).map(|entry| entry.output.clone());
        let needs_shared = self.is_newest && !job.skips(shared.as_ref(), inputs);
        let needs_pin = self.folder.is_some() && !job.skips(self.published.as_ref().map(|entry| &entry.output), inputs);
        if !needs_shared && !needs_pin {
            return Ok(());
        }

        let documents = project.fetch(resolved)?.whole()?;
        if resolved.was_replaced(&documents) {
            job.report_drift(title, &resolved.label, Some(Drift::Moved));
            return Ok(());
        }
        let pin = project.pin(resolved, &documents);
        let source = SourceEntry { location: Some(project.location.clone()), sha256: Document::digest_of(&documents) };
        let mut output = project.build(&documents, job.engine.builder()?)?;
        drop(documents);
        show_warnings(title, &output);

        let mut errors = std::mem::take(&mut output.failures);
        let published_kinds = self.published.as_ref().map_or(0, |published| published.kinds);
        let must_have_crds = self.is_newest || self.is_named || published_kinds > 0;
        if must_have_crds && output.inventory.kinds.is_empty() && errors.is_empty() {
            errors.push(Error::new("holds no CustomResourceDefinition at its paths").in_file(title));
        }
        // The good part of a version with errors is published, unless that would drop a kind.
        if needs_pin && (errors.is_empty() || output.inventory.kinds.len() >= published_kinds.max(1)) {
            let written = self.write_pinned_folder(job, &output, pin, errors.is_empty().then_some(inputs));
            errors.extend(written.err());
        }
        if !needs_shared {
            return fail_on(errors);
        }
        let version = resolved.version.as_ref().map(ToString::to_string);
        let built = Built { name: &project.name, sources: vec![source], version, inputs, output: &output };
        shared_folder::publish(job, built, errors)
    }

    fn write_pinned_folder(&self, job: &mut Job<'_>, output: &Output, pin: Pin, inputs: Option<Digest>) -> Result<()> {
        let (name, version) = (&self.project.name, self.folder.clone().unwrap_or_default());
        let (shared, pinned) = (Flavor::StandaloneStrict.custom_folder(), format!("{PROJECTS}/{name}/{version}"));
        let outline = output.inventory.outline(|root| root.is_custom);
        // A pinned folder is for validators, which need no copies under other names.
        let has_usual_name = |path: &str| path.split_once('/').is_some_and(|(_, file)| names::usual_name(file) == file);
        let schemas =
            output.files.iter().filter(|file| file.flavor == Flavor::StandaloneStrict && has_usual_name(&file.path));
        let files = schemas.map(|file| {
            PlannedFile::infallible(file.path.replacen(&shared, &pinned, 1), |bytes| output.render(file, bytes))
        });
        let mut plan = Plan::in_own_folders(inputs, files.collect());
        let kinds = plan.files.len();
        if kinds > 0 {
            plan.files.push(outlines::planned(outlines::of_pin(name, &version), &outline));
        }
        let (part, change) = job.tree.replace(self.published.as_ref().map(|published| &published.output), plan)?;
        job.summary.add(change, &self.title, Some(count(kinds, "kind")));
        job.index.projects.entry(name.clone()).or_default().insert(version, PinnedEntry { pin, kinds, output: part });
        Ok(())
    }
}
