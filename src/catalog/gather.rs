//! Collects the kinds of one run from its sources, from catalog projects and from the CRDs among its manifests.
//!
//! Each project is built and handed on by itself, so memory follows the largest, and one that fails holds back no other.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::builtin;
use super::needs::Needs;
use super::precedence::Precedence;
use super::project::{Listing, Project};
use super::version::{ProjectChoice, VersionChoice};
use crate::error::{Error, Result};
use crate::model::GroupVersionKind;
use crate::model::release::Release;
use crate::pipeline::{Builder, Output};
use crate::read::CrdSummary;
use crate::source::Source;
use crate::source::stream::Stream;

#[derive(Default)]
pub(crate) struct Order {
    pub sources: Vec<Source>,
    pub release: Option<Release>,
    /// Whether the snapshot is taken if the sources have no spec.
    pub needs_release: bool,
    pub projects: Vec<(Project, VersionChoice)>,
    /// Manifests, for whose kinds projects are taken.
    pub manifests: Vec<Stream>,
}

impl Order {
    pub(crate) fn has_cluster(&self) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Cluster { .. }))
    }
}

#[derive(Default)]
pub(crate) struct Gathered {
    /// Each with its version.
    pub projects: Vec<String>,
    pub failures: Vec<Error>,
    /// Each project that was fetched, whether or not it was taken, with its name and version. One that failed has none.
    pub tried: HashMap<String, Option<String>>,
    /// Every CRD that was read, whether or not it was taken.
    pub crds: Vec<CrdSummary>,
    pub precedence: Precedence,
    /// For `Order::manifests`: how many objects they hold, and what is still without a schema.
    pub needs: Option<(usize, Needs)>,
}

/// Who is believed where several define one kind. The later wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    /// A project that ships another's CRD.
    Copy,
    /// A cluster, whose CRDs the user may be about to upgrade.
    Cluster,
    /// The project that owns the kind's group.
    Owner,
    /// Files that the user has named.
    Own,
}

impl Project {
    pub(crate) fn claim(&self, group: &str) -> Claim {
        if self.owns(group) { Claim::Owner } else { Claim::Copy }
    }
}

struct Gathering<'g> {
    builder: &'g Builder,
    release: Option<Release>,
    receive: &'g mut dyn FnMut(Output) -> Result<()>,
    claims: HashMap<GroupVersionKind, Claim>,
    /// The groups and kinds whose CRDs the user has chosen or brought. No project may add a version to them.
    settled: HashSet<(String, String)>,
    needs: Needs,
    gathered: Gathered,
}

/// A kind that `receive` gets twice has the better definition the second time.
pub(crate) fn gather(
    builder: &Builder,
    order: &Order,
    receive: &mut dyn FnMut(Output) -> Result<()>,
) -> Result<Gathered> {
    let chosen = &order.projects;
    let needs = Needs::of(&order.manifests)?;
    let objects = needs.objects();
    let mut own = vec![builder.load_and_run(&order.sources, order.release)?];
    if (order.needs_release || !order.manifests.is_empty()) && own[0].release.is_none() {
        own.push(builder.load_and_run(&[], order.release)?);
    }
    let release = own[0].release.or(order.release);
    let mut gathering = Gathering {
        builder,
        release,
        receive,
        claims: HashMap::new(),
        settled: HashSet::new(),
        needs,
        gathered: Gathered::default(),
    };
    for output in &mut own {
        gathering.gathered.precedence.add(output, order.has_cluster());
        let precedence = &gathering.gathered.precedence;
        let named: HashSet<GroupVersionKind> =
            output.kind_names().filter(|name| precedence.overrules(name)).cloned().collect();
        gathering.record(output, |name| if named.contains(name) { Claim::Own } else { Claim::Cluster });
    }
    for (project, choice) in chosen {
        match gathering.build_chosen(project, choice) {
            // It must come after the cluster, whose CRDs it replaces.
            Some(output) if order.has_cluster() => own.push(output),
            output => output.into_iter().try_for_each(&mut *gathering.receive)?,
        }
    }
    own.push(gathering.build_definitions());
    if !gathering.needs.kinds.is_empty() {
        gathering.settled = gathering.gathered.crds.iter().map(CrdSummary::group_kind).collect();
        let is_chosen = |project: &Project| chosen.iter().any(|(known, _)| known.name == project.name);
        gathering.take_needed(builtin::all()?.iter().filter(|project| !is_chosen(project)))?;
    }
    // The sources come last, so that an overlay which matches nothing stops them from being written.
    let warnings = builder.conclude(gathering.gathered.failures.is_empty())?;
    own[0].warnings.extend(warnings);
    let Gathering { receive, needs, gathered, .. } = gathering;
    own.into_iter().try_for_each(receive)?;
    Ok(Gathered { needs: (!order.manifests.is_empty()).then_some((objects, needs)), ..gathered })
}

pub(crate) fn chosen_projects(choices: &[ProjectChoice]) -> Result<Vec<(Project, VersionChoice)>> {
    let mut chosen: IndexMap<String, (Project, Option<VersionChoice>)> = IndexMap::new();
    for choice in choices {
        for project in builtin::find(&choice.name)? {
            let (_, version) = chosen.entry(project.name.clone()).or_insert((project, None));
            if version.is_some() && choice.version.is_some() && *version != choice.version {
                let cause = "is chosen in two versions, but a tree's crds/ holds one; `publish` pins several";
                return Err(Error::new(cause).in_file(&choice.name));
            }
            *version = version.take().or(choice.version.clone());
        }
    }
    Ok(chosen.into_values().map(|(project, version)| (project, version.unwrap_or(VersionChoice::NEWEST))).collect())
}

impl Gathering<'_> {
    fn record(&mut self, output: &mut Output, claim: impl Fn(&GroupVersionKind) -> Claim) {
        self.gathered.failures.append(&mut output.failures);
        self.gathered.crds.append(&mut output.crds);
        for name in output.kind_names() {
            self.needs.satisfy(name);
            self.claims.insert(name.clone(), claim(name));
        }
    }

    /// The CRDs among the manifests.
    fn build_definitions(&mut self) -> Output {
        let (definitions, precedence) = (std::mem::take(&mut self.needs.definitions), &self.gathered.precedence);
        let mut output = self
            .builder
            .run_definitions(&definitions, self.release, |custom| !precedence.overrules(&custom.kind().name));
        output.warnings.extend(output.crds.iter().filter_map(|crd| precedence.conflict(crd)));
        self.record(&mut output, |_| Claim::Own);
        output
    }

    fn build(&mut self, project: &Project, choice: &VersionChoice) -> Result<(String, Output)> {
        self.gathered.tried.insert(project.name.clone(), None);
        let version = project.resolve(choice, Listing::FreshOrCached)?;
        let (title, loaded) = (project.title(&version), project.load(&version)?);
        let (claims, settled) = (&self.claims, &self.settled);
        let is_better = |name: &GroupVersionKind| {
            let outranks = claims.get(name).is_none_or(|known| project.claim(&name.group) > *known);
            outranks && !settled.contains(&(name.group.clone(), name.kind.clone()))
        };
        let mut output = project.build(self.builder, &loaded.documents, self.release, is_better);
        output.failures.extend(loaded.failures);
        if output.defining_files.is_empty() && output.failures.is_empty() {
            return Err(Error::new("has no CRD where the catalog looks for them").in_file(title));
        }
        self.gathered.tried.insert(project.name.clone(), Some(title.clone()));
        Ok((title, output))
    }

    fn is_needed(&self, project: &Project) -> bool {
        self.needs
            .group_kinds()
            .any(|(group, kind)| project.owns(group) && !self.settled.contains(&(group.into(), kind.into())))
    }

    fn take(&mut self, project: &Project, title: String, mut output: Output) -> Output {
        self.record(&mut output, |name| project.claim(&name.group));
        self.gathered.projects.push(title);
        output
    }

    fn build_chosen(&mut self, project: &Project, choice: &VersionChoice) -> Option<Output> {
        let (title, output) =
            self.build(project, choice).map_err(|failure| self.gathered.failures.push(failure)).ok()?;
        self.gathered.precedence.add(&output, false);
        Some(self.take(project, title, output))
    }

    /// Several projects may share a group, so one is taken only if it has a needed kind, and its failure counts only
    /// if no other has had them all.
    fn take_needed<'p>(&mut self, projects: impl Iterator<Item = &'p Project>) -> Result<()> {
        let mut failed = Vec::new();
        for project in projects {
            if !self.is_needed(project) {
                continue;
            }
            match self.build(project, &VersionChoice::NEWEST) {
                Err(failure) => failed.push((project, failure)),
                Ok((title, output)) => {
                    if output.kind_names().filter(|name| self.needs.satisfy(name)).count() > 0 {
                        let output = self.take(project, title, output);
                        (self.receive)(output)?;
                    } else {
                        self.gathered.crds.extend(output.crds);
                    }
                }
            }
        }
        failed.retain(|(project, _)| self.is_needed(project));
        self.gathered.failures.extend(failed.into_iter().map(|(_, failure)| failure));
        Ok(())
    }
}
