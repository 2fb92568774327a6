//! A target, and the state of one attempt to render it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::downloads::Downloads;
use super::files::{self, File, Tree};
use super::lookup::Known;
use super::outcome::{Cause, Object, Problem, Role, Stop};
use super::secrets::Secrets;
use super::trace::Site;
use super::{Capabilities, Options, argo, flux, helm, kustomize};
use crate::source::renderers::RenderError;
use crate::source::work_tree::{Unreadable, WorkTree};
use crate::unknown;

/// What all targets of one repository share.
pub(super) struct Repository<'r> {
    pub options: &'r Options,
    pub capabilities: &'r Capabilities,
    pub tree: Arc<Tree>,
    pub downloads: Downloads,
    disk: WorkTree,
    remotes: OnceLock<Vec<String>>,
}

#[derive(Clone)]
pub(super) struct Target {
    pub job: Job,
    /// The object, the kustomization or the Chart.yaml that declares it.
    pub declaration: Object,
    pub parent: Option<Arc<Target>>,
    /// The folder of the first target in its chain. One repository often holds several clusters, and this tells them apart.
    pub cluster: String,
    /// Those that the targets above it may have put into its declaration.
    pub secrets: Secrets,
}

#[derive(Clone)]
pub(super) enum Job {
    Kustomization {
        folder: String,
    },
    /// With its own values, and perhaps those of this file on top.
    Chart {
        folder: String,
        values: Option<String>,
    },
    FluxKustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    /// It only finds the files that the target uses, and runs no program.
    Dry,
    /// It may wait for an object that another target renders.
    First,
    Last,
}

pub(super) struct Run<'r> {
    pub repository: &'r Repository<'r>,
    pub known: &'r Known,
    pub target: &'r Target,
    pub attempt: Attempt,
    pub notes: Notes,
}

/// What an attempt has found, besides its objects.
#[derive(Default)]
pub(super) struct Notes {
    pub problems: Vec<Problem>,
    /// The parts that were left out of a target that went on without them.
    pub skipped: Vec<(Cause, Site)>,
    pub uses: Vec<Use>,
    /// The paths that it may use, depending on a variable.
    pub may_use: Vec<String>,
    /// Each patch that has a `target`, with whether that has matched an object.
    pub patches: Vec<(Site, bool)>,
    /// The values that it has taken from Secrets.
    pub secrets: Secrets,
}

/// A file that a target is made of.
pub(super) struct Use {
    pub file: Arc<File>,
    pub if_rendered: Role,
    pub otherwise: Role,
}

pub(super) type Rendered<T = Vec<Object>> = Result<T, Stop>;

impl<'r> Repository<'r> {
    pub(super) fn new(
        disk: WorkTree,
        names: HashMap<String, String>,
        options: &'r Options,
        capabilities: &'r Capabilities,
    ) -> Self {
        let tree = Arc::new(Tree::Local { disk: disk.clone(), names, files: Default::default() });
        Self { options, capabilities, tree, downloads: Downloads::default(), disk, remotes: OnceLock::new() }
    }

    /// Whether an address is this repository's. Where git knows none, as in an archive, a path that exists decides.
    pub(super) fn is_at(&self, address: &str, path: &str) -> bool {
        let remotes = self.remotes.get_or_init(|| self.disk.remotes().iter().map(|url| host_and_path(url)).collect());
        let exists = || files::join("", path).is_ok_and(|path| !path.is_empty() && self.tree.folder(&path).is_some());
        remotes.contains(&host_and_path(address)) || (remotes.is_empty() || unknown::is_in(address)) && exists()
    }
}

/// It is the same for `https://host/a/b` and `git@host:a/b.git`.
fn host_and_path(address: &str) -> String {
    let (is_url, rest) = address.split_once("://").map_or((false, address), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once(if is_url { '/' } else { ':' }).unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).to_lowercase()
}

impl Job {
    /// The job that an object declares, if any.
    pub(super) fn declared_by(object: &Object) -> Option<Self> {
        match (object.group(), object.kind()) {
            _ if !object.site.get("spec").exists() => None,
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::FluxKustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            _ => None,
        }
    }

    /// Whether an object declares it, and not a file.
    pub(super) fn is_of_a_controller(&self) -> bool {
        !matches!(self, Self::Kustomization { .. } | Self::Chart { .. })
    }
}

impl Target {
    /// Itself, its parent and so on.
    pub(super) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.parent.as_deref())
    }

    pub(super) fn render(&self, repository: &Repository, known: &Known, attempt: Attempt) -> (Rendered, Notes) {
        let mut run = Run {
            repository,
            known,
            target: self,
            attempt,
            notes: Notes { secrets: self.secrets.clone(), ..Notes::default() },
        };
        let objects = match &self.job {
            Job::Kustomization { folder } => kustomize::render(&mut run, folder),
            Job::Chart { folder, values } => helm::render_own(&mut run, folder, values.as_deref()),
            Job::FluxKustomization => flux::render_kustomization(&mut run),
            Job::HelmRelease => flux::render_release(&mut run),
            Job::Application => argo::render_application(&mut run),
            Job::ApplicationSet => argo::generate_applications(&mut run),
        };
        (objects, run.notes)
    }
}

impl Run<'_> {
    pub(super) fn uses(&mut self, file: &Arc<File>, if_rendered: Role, otherwise: Role) {
        self.notes.uses.extend(file.path.is_some().then(|| Use { file: Arc::clone(file), if_rendered, otherwise }));
    }

    pub(super) fn fail(&mut self, problem: Problem) -> Stop {
        self.notes.problems.push(problem);
        Stop::Failed
    }

    /// For the path that is written at a site.
    pub(super) fn fail_to_read(&mut self, site: &Site, cause: &Unreadable) -> Stop {
        let path = site.to_text();
        if unknown::is_in(&path) {
            return Stop::Skipped(Cause::UnknownValue, site.clone());
        }
        self.fail(Problem::error("render/path", site.place(), format!("`{path:.200}` {cause}")))
    }

    /// The file whose path is written at a site, from a folder.
    pub(super) fn file_at(&mut self, tree: &Tree, folder: &str, site: &Site) -> Rendered<Arc<File>> {
        files::join(folder, &site.to_text())
            .and_then(|path| tree.file(&path))
            .map_err(|cause| self.fail_to_read(site, &cause))
    }

    /// The folder whose path is written at a site, from the root. Flux and Argo CD also take a leading slash.
    pub(super) fn folder_at(&mut self, tree: &Tree, site: &Site) -> Rendered<String> {
        let written = site.to_text();
        if unknown::is_in(&written) {
            let known_start = unknown::filled_with(&written, "\0");
            let (folder, _) = files::split(known_start.split('\0').next().unwrap_or_default());
            let folder = files::join("", folder).ok().and_then(|folder| tree.folder(&folder));
            self.notes.may_use.extend(folder.iter().flat_map(|folder| tree.paths_under(folder)));
        }
        let found = files::join("", written.trim_start_matches('/')).and_then(|path| {
            tree.folder(&path)
                .ok_or_else(|| tree.file(&path).err().unwrap_or(Unreadable::Other("it is no folder".into())))
        });
        found.map_err(|cause| self.fail_to_read(site, &cause))
    }

    /// The documents of a file, which must parse.
    pub(super) fn documents_of(&mut self, file: &File) -> Rendered<Vec<Site>> {
        file.documents().map(<[Site]>::to_vec).map_err(|problem| self.fail(problem))
    }

    /// Ends a dry attempt, which has seen all that it can.
    pub(super) fn stop_if_dry(&self) -> Rendered<()> {
        if self.attempt == Attempt::Dry { Err(Stop::NoTarget) } else { Ok(()) }
    }

    /// For a program that did not get as far as its own verdict.
    pub(super) fn not_run(&mut self, error: RenderError, site: &Site) -> Stop {
        match error {
            RenderError::NoProgram("helm") => Stop::Skipped(Cause::NoHelm, site.clone()),
            RenderError::NoProgram(_) => Stop::Skipped(Cause::NoKustomize, site.clone()),
            RenderError::Aborted(error) => self.fail(Problem::error("render/failed", site.place(), error)),
            RenderError::Refused(said) => self.fail(Problem::error("render/failed", site.place(), said)),
        }
    }

    /// Notes each object that stands twice in a target's output.
    pub(super) fn refuse_duplicates(&mut self, objects: &[Object]) {
        let mut firsts: HashMap<_, &Object> = HashMap::new();
        // Helm makes and deletes a hook once for each of its events.
        for object in objects.iter().filter(|object| !object.name().is_empty() && !object.is_helm_hook()) {
            let first =
                *firsts.entry((object.group(), object.kind(), object.namespace(), object.name())).or_insert(object);
            if !std::ptr::eq(first, object) && !unknown::is_in(object.name()) && !object.is_partial {
                let message =
                    format!("{} {} is defined twice; the first is in {}", object.kind(), object.name(), first.source);
                self.notes.problems.push(Problem::error("render/duplicate", object.site.place(), message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_the_same_by_https_and_by_ssh() {
        for address in ["https://me:pw@Git.example/a/b/", "git@git.example:a/b.git", "ssh://git@git.example:22/a/b"] {
            assert_eq!(host_and_path(address), "git.example/a/b", "{address}");
        }
    }
}
