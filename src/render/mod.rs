//! Renders a repository into the objects that would be deployed, each with its origin.
//!
//! A *target* is something that gets deployed: a Flux Kustomization or HelmRelease, an Argo CD Application, a
//! kustomization that no other uses, or a chart with one set of its values.
//!
//! 1. [`Survey`] reads each file once, and finds what may be a target.
//! 2. `schedule` renders those that nothing else reaches, and then the targets that their objects declare.
//! 3. `kustomize`, `helm`, `flux` and `argo` each render one sort of target, through the real programs.
//! 4. `trace` leads from a field of a rendered object back to the line that set it.

mod argo;
mod downloads;
mod files;
mod flux;
mod helm;
mod kustomize;
mod lookup;
mod outcome;
pub(crate) mod piped;
mod placeholders;
mod rendering;
mod roots;
mod schedule;
mod secrets;
mod survey;
mod target;
mod trace;
mod variables;

use std::sync::Arc;

pub(crate) use self::outcome::{Cause, Object, Problem, Role};
pub(crate) use self::placeholders::{Placeholders, has_variable};
pub(crate) use self::rendering::{LooseFile, RenderedTarget, Rendering};
pub(crate) use self::secrets::Secrets;
pub(crate) use self::survey::Survey;
pub(crate) use self::trace::{Certainty, Place, Query};
use crate::model::release::Release;
use crate::source::renderers::Outputs;
use crate::source::work_tree::WorkTree;

#[derive(Clone, Default)]
pub(crate) struct Options {
    /// If not, each file is taken as it is written.
    pub renders: bool,
    /// Whether remote charts, bases and repositories may be downloaded.
    pub may_fetch: bool,
    /// The values of variables that the repository does not show. A later one wins.
    pub variables: Vec<(String, String)>,
    /// Where the same files are rendered more than once.
    pub outputs: Option<Arc<Outputs>>,
    /// The repository that the files are in, where their place does not tell.
    pub repository: Option<WorkTree>,
}

/// What charts are told of the cluster.
pub(crate) struct Capabilities {
    pub release: Release,
    /// Each that it serves, alone and with each of its kinds: `apps/v1` and `apps/v1/Deployment`.
    pub api_versions: std::collections::BTreeSet<String>,
}
