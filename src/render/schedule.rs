//! Renders a repository's targets in waves: first the roots, then the targets that their objects declare, and so on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::lookup::{Known, State};
use super::outcome::{Object, Problem, Role, Stop};
use super::placeholders::Placeholders;
use super::roots::{Roots, raise};
use super::survey::Surveyed;
use super::target::{Attempt, Job, Notes, Rendered, Repository, Target};
use crate::digest::Digest;

/// A chain that is longer goes round in a circle, with some change on each turn.
const LONGEST_CHAIN: usize = 20;
const MOST_TARGETS: usize = 20_000;

pub(super) struct Finished {
    pub target: Arc<Target>,
    pub objects: Rendered,
    pub notes: Notes,
}

pub(super) struct Schedule<'s> {
    repository: &'s Repository<'s>,
    loose: &'s Placeholders,
    known: Known,
    /// Of the targets that have been started.
    identities: HashSet<Digest>,
    progress: ProgressBar,
    pub finished: Vec<Finished>,
    /// By path.
    pub roles: HashMap<String, Role>,
}

impl<'s> Schedule<'s> {
    /// `files` has each with its path.
    pub(super) fn run(repository: &'s Repository<'s>, files: &[(&Surveyed, String)], loose: &'s Placeholders) -> Self {
        let mut known = Known::default();
        let mut roots = Roots::among(files, repository, loose, &mut known);
        roots.keep_those_for(&files.iter().filter(|(file, _)| file.is_checked).map(|(_, path)| &**path).collect());
        // It draws only where standard error is a terminal.
        let style = ProgressStyle::with_template("Rendering {bar:24} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = ProgressBar::new(0).with_style(style);
        let mut schedule = Self {
            repository,
            loose,
            known,
            identities: HashSet::new(),
            progress,
            finished: Vec::new(),
            roles: HashMap::new(),
        };
        while let next @ [_, ..] = &roots.next(&schedule.roles)[..] {
            let new = next.iter().filter(|target| schedule.identities.insert(identity(target))).cloned().collect();
            schedule.render_from(new);
        }
        schedule.progress.finish_and_clear();
        roots.roles.into_iter().for_each(|(path, role)| raise(&mut schedule.roles, path, role));
        schedule
    }

    fn render_from(&mut self, mut ready: Vec<Target>) {
        let mut waiting: Vec<(Target, bool)> = Vec::new();
        self.progress.inc_length(ready.len() as u64);
        while !ready.is_empty() || !waiting.is_empty() {
            let wave: Vec<(Target, Attempt)> = if ready.is_empty() {
                // Nothing more will come unless some go without. Those that wait for what no file has lose least by it.
                let urgency =
                    |(target, is_written): &(Target, bool)| (matches!(target.job, Job::HelmRelease), *is_written);
                let first = waiting.iter().map(urgency).min();
                waiting
                    .extract_if(.., |one| Some(urgency(one)) == first)
                    .map(|(target, _)| (target, Attempt::Last))
                    .collect()
            } else {
                ready.drain(..).map(|target| (target, Attempt::First)).collect()
            };
            let render = |(target, attempt): (Target, Attempt)| {
                let (objects, notes) = target.render(self.repository, &self.known, attempt);
                self.progress.inc(u64::from(!matches!(objects, Err(Stop::Waits { .. }))));
                (target, objects, notes)
            };
            let (outcomes, mut has_news) =
                (wave.into_par_iter().with_max_len(1).map(render).collect::<Vec<_>>(), false);
            for (target, objects, notes) in outcomes {
                if let Err(Stop::Waits { is_written }) = objects {
                    waiting.push((target, is_written));
                } else {
                    has_news = true;
                    ready.extend(self.finish(Arc::new(target), objects, notes));
                }
            }
            self.progress.inc_length(ready.len() as u64);
            if has_news {
                ready.extend(waiting.drain(..).map(|(target, _)| target));
            }
        }
    }

    /// Gives the targets that its objects declare.
    fn finish(&mut self, target: Arc<Target>, objects: Rendered, mut notes: Notes) -> Vec<Target> {
        let placeholders = if target.job.is_of_a_controller() { &self.loose.without_variables() } else { self.loose };
        let complete = |object: Object| Object {
            is_partial: object.is_partial || target.declaration.is_partial,
            ..object.with(placeholders)
        };
        let objects = objects.map(|objects| objects.into_iter().map(complete).collect::<Vec<_>>());

        let is_example = matches!(&target.job, Job::Chart { folder, values } if values.is_some() || self.known.is_deployed_chart(folder));
        let followed = objects.as_deref().ok().filter(|_| !is_example).unwrap_or_default();
        let child = |object: &Object| {
            let (job, parent) = (Job::declared_by(object)?, Some(Arc::clone(&target)));
            Some(Target {
                job,
                declaration: object.clone(),
                parent,
                cluster: target.cluster.clone(),
                secrets: notes.secrets.clone(),
            })
        };
        let mut children: Vec<Target> = followed.iter().filter_map(child).collect();

        // A root that manages itself may patch itself too, and then only the patched one is what the cluster has.
        let is_itself =
            |child: &Target| target.parent.is_none() && names(&child.declaration) == names(&target.declaration);
        if let Some(patched) = children.iter().find(|child| is_itself(child) && self.identities.insert(identity(child)))
        {
            return vec![patched.clone()];
        }
        children.retain(|child| self.admit(child, &mut notes));
        followed.iter().for_each(|object| self.known.add(object, &target.cluster, State::Rendered));
        for used in &notes.uses {
            let Some(path) = used.file.path.clone() else { continue };
            self.known.deployed_files.extend(target.job.is_of_a_controller().then(|| path.clone()));
            raise(&mut self.roles, path, if objects.is_ok() { used.if_rendered } else { used.otherwise });
        }
        self.finished.push(Finished { target, objects, notes });
        children
    }

    /// Whether a target is new, and within the limits.
    fn admit(&mut self, child: &Target, notes: &mut Notes) -> bool {
        let (own, place) = (identity(child), || child.declaration.site.get("spec").place());
        let title = format!("{} {}", child.declaration.kind(), child.declaration.name());
        if child.chain().count() > LONGEST_CHAIN || self.identities.len() >= MOST_TARGETS {
            let message = format!(
                "{title} is past the limit of {LONGEST_CHAIN} targets in a chain, or of {MOST_TARGETS} in all; do they render each other?"
            );
            notes.problems.push(Problem::error("render/cycle", place(), message));
            return false;
        }
        // That a target renders its own declaration is how Flux and Argo CD manage themselves.
        let is_own_parent = child.parent.as_deref().is_some_and(|parent| identity(parent) == own);
        if !is_own_parent && child.chain().skip(2).any(|above| identity(above) == own) {
            let message = format!("{title} is rendered by a target that it renders itself, so two targets own it");
            notes.problems.push(Problem::warning("render/cycle", place(), message));
        }
        self.identities.insert(own)
    }
}

fn names(object: &Object) -> [&str; 3] {
    [object.group(), object.kind(), object.name()]
}

/// It is the same for two targets that would give the same objects.
fn identity(Target { declaration, cluster, job, .. }: &Target) -> Digest {
    let mut spec = declaration.site.value()["spec"].clone();
    spec.sort_all_objects();
    let file = (!job.is_of_a_controller()).then_some(&declaration.source);
    Digest::of(serde_json::json!([cluster, file, names(declaration), declaration.namespace(), spec]).to_string())
}
