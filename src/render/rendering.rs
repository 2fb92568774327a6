//! The result of rendering all the files of a run: the targets' objects, and what is left of the files as they are written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::outcome::{Cause, Object, Problem, Role, Stop};
use super::placeholders::Placeholders;
use super::schedule::{Finished, Schedule};
use super::secrets::Secrets;
use super::survey::{Survey, Surveyed};
use super::target::{Job, Repository};
use super::trace::Site;
use super::{Capabilities, kustomize};
use crate::source::stream::Stream;
use crate::source::work_tree::WorkTree;
use crate::words::count;

#[derive(Default)]
pub(crate) struct Rendering {
    /// Each file that is checked, in the order of the input.
    pub files: Vec<LooseFile>,
    /// The files beside those that no target has made anything of.
    nearby: Vec<Stream>,
    /// For the objects of those files.
    pub placeholders: Placeholders,
    pub targets: Vec<RenderedTarget>,
    /// The objects of the targets that use no checked file. Their CRDs still count.
    nearby_objects: Vec<Object>,
    /// The warnings that are about no target in particular.
    pub warnings: Vec<Problem>,
    /// How many targets were rendered in full.
    pub rendered: usize,
    /// How many were not, by the first cause.
    pub not_rendered: BTreeMap<Cause, usize>,
}

pub(crate) struct LooseFile {
    pub stream: Stream,
    pub role: Role,
}

pub(crate) struct RenderedTarget {
    pub objects: Vec<Object>,
    pub problems: Vec<Problem>,
    /// The files that declare it and the targets above it, from the first.
    pub via: Vec<String>,
    pub declaration: Site,
    /// Whether helm sends its objects.
    pub is_release: bool,
    /// Whether it, or a part of it, has failed or was left out.
    pub has_gaps: bool,
    /// If it has failed, its files. An error that one of them has as it is written is the cause.
    pub suspects: Vec<String>,
    /// The values that it has taken from Secrets.
    pub secrets: Secrets,
}

impl Rendering {
    pub(super) fn of(survey: &Survey, capabilities: &Capabilities) -> Self {
        let placeholders =
            Placeholders::new(survey.options, survey.files.iter().any(|file| file.mentions.substitution));
        let mut rendering = Self { placeholders, ..Self::default() };
        let (mut roles, mut finished) = (HashMap::new(), Vec::new());
        for (disk, files) in by_repository(survey) {
            // A file that is both checked and nearby counts as checked.
            let mut names: HashMap<String, String> = HashMap::new();
            let mut once = files.clone();
            once.retain(|(file, path)| {
                !names.contains_key(path) && names.insert(path.clone(), file.stream.name.clone()).is_none()
            });
            let repository = Repository::new(disk, names, survey.options, capabilities);
            let schedule = Schedule::run(&repository, &once, &rendering.placeholders);
            let has_kustomization = files.iter().any(|(file, _)| file.is_kustomization());
            for (file, path) in &files {
                let is_switched_off = || has_kustomization && kustomize::is_switched_off(&repository.tree, path);
                let role = schedule.roles.get(path).copied().or_else(|| is_switched_off().then_some(Role::Fragment));
                roles.extend(role.map(|role| (file.stream.name.as_str(), role)));
            }
            finished.extend(schedule.finished);
        }
        for Surveyed { stream, is_checked, .. } in &survey.files {
            match (roles.get(&*stream.name).copied().unwrap_or_default(), is_checked) {
                (role, true) => rendering.files.push(LooseFile { stream: Stream::clone(stream), role }),
                (Role::Manifest, false) => rendering.nearby.push(Stream::clone(stream)),
                _ => {}
            }
        }
        rendering.add_targets(finished, survey.files.iter().all(|file| file.is_checked));
        rendering
    }

    fn add_targets(&mut self, mut finished: Vec<Finished>, is_all_checked: bool) {
        let checked: HashSet<String> = self.files.iter().map(|file| file.stream.name.clone()).collect();
        let is_checked = |one: &Finished| {
            let used = one.notes.uses.iter().map(|used| &used.file.name);
            is_all_checked || used.chain([&one.target.declaration.source]).any(|name| checked.contains(name))
        };
        // A patch that many targets share needs to match in only one of them.
        let patches = finished.iter().flat_map(|one| &one.notes.patches);
        let matched: HashSet<String> =
            patches.filter(|(_, has_matched)| *has_matched).map(|(patch, _)| patch.value().to_string()).collect();
        self.nearby_objects =
            finished.extract_if(.., |one| !is_checked(one)).flat_map(|one| one.objects.unwrap_or_default()).collect();

        let mut skipped: BTreeMap<Cause, Vec<Site>> = BTreeMap::new();
        for Finished { target, objects, mut notes } in finished {
            if let Err(Stop::Skipped(cause, site)) = &objects {
                notes.skipped.insert(0, (*cause, site.clone()));
            }
            match (&objects, notes.skipped.first()) {
                (Err(Stop::NoTarget), _) => {}
                (Err(Stop::Failed), _) => *self.not_rendered.entry(Cause::Failed).or_default() += 1,
                (_, Some((cause, _))) => *self.not_rendered.entry(*cause).or_default() += 1,
                (_, None) => self.rendered += 1,
            }
            let has_gaps = matches!(objects, Err(Stop::Failed)) || !notes.skipped.is_empty();
            let mut causes = HashSet::new();
            for (cause, site) in notes.skipped.into_iter().filter(|(cause, _)| causes.insert(*cause)) {
                skipped.entry(cause).or_default().push(site);
            }
            for (patch, _) in notes.patches.iter().filter(|(patch, _)| !matched.contains(&patch.value().to_string())) {
                let message = "the patch's target matches no object, so it changes nothing";
                notes.problems.push(Problem::warning("render/unused-patch", patch.get("target").place(), message));
            }
            let mut via: Vec<String> = target.chain().map(|above| above.declaration.source.clone()).collect();
            via.reverse();
            let is_suspect = |used: &&super::target::Use| objects.is_err() && used.otherwise < Role::Input;
            let suspects = notes.uses.iter().filter(is_suspect).map(|used| used.file.name.clone()).collect();
            let (objects, declaration) = (objects.unwrap_or_default(), target.declaration.site.clone());
            self.targets.push(RenderedTarget {
                objects,
                problems: notes.problems,
                via,
                declaration,
                is_release: matches!(target.job, Job::Chart { .. } | Job::HelmRelease),
                has_gaps,
                suspects,
                secrets: notes.secrets,
            });
        }
        for (cause, sites) in skipped {
            let others = if sites.len() > 1 {
                format!(" (and in {})", count(sites.len() - 1, "more target"))
            } else {
                String::new()
            };
            let place = sites.iter().map(Site::place).find(|place| place.is_local).unwrap_or_else(|| sites[0].place());
            self.warnings.push(Problem::warning(
                "render/skipped",
                place,
                format!("this is not rendered, since {}{others}", cause.explanation()),
            ));
        }
    }

    /// With the values of Secrets hidden, and each once.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let of_target = |target: &RenderedTarget| {
            let hidden =
                |problem: &Problem| Problem { message: target.secrets.hidden_in(&problem.message), ..problem.clone() };
            target.problems.iter().map(hidden).collect::<Vec<_>>()
        };
        let mut said = HashSet::new();
        self.targets
            .iter()
            .flat_map(of_target)
            .chain(self.warnings.clone())
            .filter(|problem| said.insert(problem.to_string()))
            .collect()
    }

    /// The files that are taken as they are written, and each rendered object as a file of its own.
    pub(crate) fn checked_streams(&self) -> Vec<Stream> {
        let loose = self.files.iter().filter(|file| file.role == Role::Manifest).map(|file| file.stream.clone());
        loose.chain(self.targets.iter().flat_map(|target| &target.objects).map(as_stream)).collect()
    }

    /// The same for what lies beside them.
    pub(crate) fn nearby_streams(&self) -> Vec<Stream> {
        self.nearby.iter().cloned().chain(self.nearby_objects.iter().map(as_stream)).collect()
    }
}

fn as_stream(object: &Object) -> Stream {
    Stream::of_text(object.source.clone(), &object.site.value().to_string())
}

/// The files of each repository that may have a target, each with its path there.
fn by_repository<'s>(survey: &'s Survey) -> Vec<(WorkTree, Vec<(&'s Surveyed<'s>, String)>)> {
    if !survey.options.renders || !survey.files.iter().any(Surveyed::may_declare_target) {
        return Vec::new();
    }
    let mut around: HashMap<&Path, WorkTree> = HashMap::new();
    let mut repositories: Vec<(WorkTree, Vec<_>)> = Vec::new();
    for file in &survey.files {
        let Some((path, folder)) = file.stream.path_and_folder() else { continue };
        let disk = around
            .entry(folder)
            .or_insert_with(|| survey.options.repository.clone().unwrap_or_else(|| WorkTree::around(folder)));
        let Ok(path) = disk.resolve(std::path::absolute(path).unwrap_or_default()) else { continue };
        match repositories.iter_mut().find(|(known, _)| known == disk) {
            Some((_, files)) => files.push((file, path)),
            None => repositories.push((disk.clone(), vec![(file, path)])),
        }
    }
    repositories
}
