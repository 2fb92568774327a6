//! Finds the targets that no other reaches, where rendering starts.
//!
//! Every kustomization, chart and controller's object is a candidate. A dry attempt tells which files each would use.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::files::{self, File};
use super::lookup::{Known, State};
use super::outcome::{Object, Role};
use super::placeholders::Placeholders;
use super::survey::{Surveyed, may_hold_referent, may_hold_target};
use super::target::{Attempt, Job, Repository, Target};
use super::trace::{Site, written};

struct Candidate {
    target: Target,
    /// Of the file that declares it.
    path: String,
    /// The paths that it uses, or may use.
    reach: HashSet<String>,
    /// Whether it may bring forth other targets, whose files only rendering shows.
    leads_on: bool,
}

pub(super) struct Roots {
    pending: Vec<Candidate>,
    /// By path, for the files that some candidate uses, if no target were rendered.
    pub roles: HashMap<String, Role>,
}

impl Roots {
    /// `files` has each with its path. The objects that Flux targets may refer to are added to `known`.
    pub(super) fn among(
        files: &[(&Surveyed, String)],
        repository: &Repository,
        loose: &Placeholders,
        known: &mut Known,
    ) -> Self {
        let has_controller = files.iter().any(|(file, _)| file.mentions.flux_or_argo);
        let read = |(surveyed, path): &(&Surveyed, String)| {
            let is_wanted = surveyed.may_declare_target() || has_controller && surveyed.mentions.referent;
            let file = is_wanted.then(|| repository.tree.file(path).ok())??;
            let objects = if surveyed.is_chart() { Vec::new() } else { objects_in(&file, loose) };
            Some((path.clone(), targets_in(surveyed, &file, path, &objects, repository), objects))
        };
        let (mut targets, mut objects) = (Vec::new(), Vec::new());
        for (path, own_targets, own_objects) in files.par_iter().filter_map(read).collect::<Vec<_>>() {
            targets.extend(own_targets.into_iter().map(|target| (target, path.clone())));
            objects.extend(own_objects.into_iter().map(|object| (object, path.clone())));
        }
        objects.iter().for_each(|(object, path)| known.add(object, files::split(path).0, State::Unrendered));

        let try_dry = |(target, path): &(Target, String)| Candidate::new(target, path, repository, known);
        let (pending, uses): (Vec<_>, Vec<_>) = targets.par_iter().map(try_dry).collect::<Vec<_>>().into_iter().unzip();
        let mut roles: HashMap<String, Role> = HashMap::new();
        for (path, role) in uses.concat() {
            raise(&mut roles, path, role);
        }
        // A file that a kustomization lists may be patched, and one that Flux finds in a folder seldom is.
        let of_kustomizations = pending.iter().filter(|candidate| !candidate.target.job.is_of_a_controller());
        let listed: HashSet<&String> = of_kustomizations.flat_map(|candidate| &candidate.reach).collect();
        for (object, path) in objects.iter().filter(|(_, path)| !listed.contains(path)) {
            known.add(object, files::split(path).0, State::Loose);
        }
        Self { pending, roles }
    }

    /// Drops the candidates that can neither use a checked file nor lead to a target that does.
    pub(super) fn keep_those_for(&mut self, checked: &HashSet<&str>) {
        self.pending
            .retain(|one| one.leads_on || one.reach.iter().chain([&one.path]).any(|path| checked.contains(&**path)));
    }

    /// The next targets to start from, given the paths that the earlier ones have reached. Those that lead on come
    /// first, since the targets that they bring forth may reach the others.
    pub(super) fn next(&mut self, reached: &HashMap<String, Role>) -> Vec<Target> {
        self.pending.retain(|Candidate { target, path, .. }| match target.job {
            Job::Chart { .. } => true,
            Job::Kustomization { .. } => !reached.contains_key(path),
            _ => {
                self.roles.get(path).max(reached.get(path)).is_none_or(|role| *role < Role::Input)
                    && !is_patch(target, path, &self.roles)
            }
        });
        let leads_on = self.pending.iter().any(|candidate| candidate.leads_on);
        let in_turn: Vec<usize> =
            (0..self.pending.len()).filter(|index| self.pending[*index].leads_on == leads_on).collect();
        let mut users: HashMap<&str, Vec<usize>> = HashMap::new();
        for index in &in_turn {
            self.pending[*index].reach.iter().for_each(|path| users.entry(path).or_default().push(*index));
        }
        let is_root = |index: &usize| {
            let own = &self.pending[*index];
            // Flux's own Kustomization and the kustomization that lists it reach each other. The former is deployed.
            let rank = |index: usize| (!self.pending[index].target.job.is_of_a_controller(), index);
            let yields = |other: &usize| {
                other == index || own.reach.contains(&self.pending[*other].path) && rank(*index) < rank(*other)
            };
            users.get(&*own.path).into_iter().flatten().all(yields)
        };
        let mut roots: HashSet<usize> = in_turn.iter().copied().filter(is_root).collect();
        if roots.is_empty() {
            // What is left is in a cycle, or beneath one.
            roots.extend(in_turn.iter().max_by_key(|index| (self.pending[**index].reach.len(), usize::MAX - **index)));
        }
        let mut positions = 0..;
        let taken = self.pending.extract_if(.., |_| positions.next().is_some_and(|index| roots.contains(&index)));
        taken
            .map(|mut candidate| {
                // Its parent was not rendered, and might have completed it.
                candidate.target.declaration.is_partial =
                    candidate.target.job.is_of_a_controller() && reached.contains_key(&candidate.path);
                candidate.target
            })
            .collect()
    }
}

/// A patch for a controller's object has that object's kind, but lacks what says where its files are.
fn is_patch(target: &Target, path: &str, roles: &HashMap<String, Role>) -> bool {
    let spec = target.declaration.site.get("spec");
    let is_whole = ["sourceRef", "chart.spec.sourceRef", "chartRef", "destination", "generators"]
        .iter()
        .any(|field| spec.get(field).exists());
    roles.get(path) == Some(&Role::Fragment) && !is_whole
}

pub(super) fn raise(roles: &mut HashMap<String, Role>, path: String, role: Role) {
    let known = roles.entry(path).or_default();
    *known = role.max(*known);
}

impl Candidate {
    /// Also gives the role of each file that it uses.
    fn new(target: &Target, path: &str, repository: &Repository, known: &Known) -> (Self, Vec<(String, Role)>) {
        let (objects, mut notes) = target.render(repository, known, Attempt::Dry);
        if let Job::ApplicationSet = target.job {
            for declaration in objects.unwrap_or_default() {
                let (_, more) = Target { job: Job::Application, declaration, ..target.clone() }.render(
                    repository,
                    known,
                    Attempt::Dry,
                );
                notes.uses.extend(more.uses);
            }
        }
        let may_declare_target = |file: &File| may_hold_target(&file.text().text);
        let leads_on = target.job.is_of_a_controller() || notes.uses.iter().any(|used| may_declare_target(&used.file));
        let uses: Vec<(String, Role)> =
            notes.uses.iter().filter_map(|used| Some((used.file.path.clone()?, used.otherwise))).collect();
        let reach = uses.iter().map(|(path, _)| path.clone()).chain(notes.may_use).collect();
        (Self { target: target.clone(), path: path.to_owned(), reach, leads_on }, uses)
    }
}

/// Those that declare a target or that one may refer to.
fn objects_in(file: &File, loose: &Placeholders) -> Vec<Object> {
    let documents = written::documents_of(file, |text| may_hold_target(text) || may_hold_referent(text));
    let objects = documents.unwrap_or_default().into_iter().map(|site| Object::new(site, &file.name));
    let wanted = objects.filter(|object| Job::declared_by(object).is_some() || Known::is_wanted(object));
    wanted.map(|object| object.with(loose)).collect()
}

fn targets_in(
    surveyed: &Surveyed,
    file: &Arc<File>,
    path: &str,
    objects: &[Object],
    repository: &Repository,
) -> Vec<Target> {
    let folder = files::split(path).0.to_owned();
    let target = |job: Job, declaration: Object| Target {
        job,
        declaration,
        parent: None,
        cluster: folder.clone(),
        secrets: Default::default(),
    };
    let whole = |file: &File| Object::new(Site::new(Default::default(), file.at_line(1)), &file.name);
    let declared: Vec<Target> =
        objects.iter().filter_map(|object| Some(target(Job::declared_by(object)?, object.clone()))).collect();
    // Flux's own kind is sometimes saved under kustomize's name.
    if surveyed.is_kustomization() && declared.is_empty() {
        return vec![target(Job::Kustomization { folder: folder.clone() }, whole(file))];
    } else if !surveyed.is_chart() {
        return declared;
    }
    let (above, _) = files::split(&folder);
    let (outer_chart, name) = files::split(above);
    if name == "charts" && repository.tree.file(&files::child(outer_chart, super::survey::CHART_FILE)).is_ok() {
        return Vec::new();
    }
    let for_tests = repository
        .tree
        .paths_under(&files::child(&folder, "ci"))
        .into_iter()
        .filter(|path| path.ends_with("-values.yaml"));
    let with_values = for_tests.filter_map(|values| {
        let declaration = whole(&*repository.tree.file(&values).ok()?);
        Some(target(Job::Chart { folder: folder.clone(), values: Some(values) }, declaration))
    });
    [target(Job::Chart { folder: folder.clone(), values: None }, whole(file))].into_iter().chain(with_values).collect()
}

impl Object {
    pub(super) fn with(self, placeholders: &Placeholders) -> Self {
        match placeholders.applied_to(self.site.value()) {
            Some(value) => Self { site: self.site.changed_to(value), ..self },
            None => self,
        }
    }
}
