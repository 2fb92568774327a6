//! Reads the kinds that a cluster serves from its sources, from catalog projects and from the CRDs among its manifests.
//!
//! Each project is read and handed on by itself, so memory follows the largest, and one that fails holds back no other.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Cluster;
use super::needs::Needs;
use super::precedence::{Precedence, prefer_files};
use crate::catalog::builtin;
use crate::catalog::project::{Listing, Project};
use crate::catalog::version::{ProjectChoice, VersionChoice};
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::model::{GroupVersionKind, Kind, Role};
use crate::pipeline::{Builder, Output, Rules, on_large_stacks};
use crate::read::{self, CrdSummary, Input};
use crate::render::Capabilities;
use crate::source::stream::Stream;

#[derive(Default)]
pub(crate) struct Gathered {
    /// What was not handed on yet. It comes after all that was.
    pub last: Vec<Input>,
    /// Each with its version.
    pub projects: Vec<String>,
    pub failures: Vec<Error>,
    /// Each project that was fetched, whether or not it was taken, with its name and version. One that failed has none.
    pub tried: HashMap<String, Option<String>>,
    /// Every CRD that was read, whether or not it was taken.
    pub crds: Vec<CrdSummary>,
    pub precedence: Precedence,
    /// For the manifests: how many objects they hold, and what is still without a schema.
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

/// What a cluster's own sources define. They come first, since charts are rendered for their release.
pub(crate) struct OwnSources(Vec<Input>);

impl OwnSources {
    /// With `needs_release`, the snapshot is also taken if the sources have only CRDs.
    pub(crate) fn read(cluster: &Cluster, needs_release: bool) -> Result<Self> {
        let read = |sources| on_large_stacks(|| read::sources(sources, cluster.release));
        let mut own = vec![read(&cluster.sources)?];
        prefer_files(&mut own[0]);
        if (cluster.needs_release || needs_release) && own[0].spec.is_none() {
            own.push(read(&[])?);
        }
        Ok(Self(own))
    }

    pub(crate) fn capabilities(&self) -> Result<Capabilities> {
        let with_spec = self.0.iter().find(|input| input.spec.is_some());
        let release = with_spec.ok_or_else(|| Error::new("no source has the built-in kinds"))?.release.clone()?;
        let kinds = self.0.iter().flat_map(Input::models).flat_map(|model| &model.kinds);
        let served = kinds.filter(|kind| kind.role == Role::Object && kind.off_by_default(release.minor).is_none());
        let api_versions =
            served.flat_map(|Kind { name, .. }| [format!("{}/{}", name.api_version(), name.kind), name.api_version()]);
        Ok(Capabilities { release, api_versions: api_versions.collect() })
    }
}

struct Gathering<'g> {
    rules: &'g Rules,
    release: Option<Release>,
    receive: &'g mut dyn FnMut(Input) -> Result<()>,
    claims: HashMap<GroupVersionKind, Claim>,
    /// The groups and kinds whose CRDs the user has chosen or brought. No project may add a version to them.
    settled: HashSet<(String, String)>,
    needs: Needs,
    gathered: Gathered,
}

/// Builds the cluster's schemas, and hands on each output. A kind that comes twice has the better definition the second
/// time.
pub(crate) fn build(
    cluster: &Cluster,
    own: OwnSources,
    manifests: &[Stream],
    builder: &Builder,
    receive: &mut dyn FnMut(Output) -> Result<()>,
) -> Result<Gathered> {
    let mut failures = Vec::new();
    let mut build = |input: Input| {
        builder.build(input).map(|mut output| {
            failures.append(&mut output.failures);
            output
        })
    };
    let mut gathered = gather(cluster, own, manifests, &builder.rules, &mut |input| receive(build(input)?))?;
    let mut last = gathered.last.drain(..).map(build).collect::<Result<Vec<_>>>()?;
    gathered.failures.extend(failures);
    // An overlay that matches nothing must stop the sources' schemas from being written.
    last[0].warnings.extend(builder.conclude(gathered.failures.is_empty())?);
    last.into_iter().try_for_each(receive)?;
    Ok(gathered)
}

/// Projects are also taken for the kinds in `manifests`.
pub(crate) fn gather(
    cluster: &Cluster,
    OwnSources(mut own): OwnSources,
    manifests: &[Stream],
    rules: &Rules,
    receive: &mut dyn FnMut(Input) -> Result<()>,
) -> Result<Gathered> {
    let chosen = &cluster.projects;
    let needs = Needs::of(manifests)?;
    let objects = needs.objects();
    let release = if own[0].spec.is_some() { Some(own[0].release.clone()?) } else { cluster.release };
    let mut gathering = Gathering {
        rules,
        release,
        receive,
        claims: HashMap::new(),
        settled: HashSet::new(),
        needs,
        gathered: Gathered::default(),
    };
    for input in &mut own {
        gathering.gathered.precedence.add(input, cluster.is_live());
        let precedence = &gathering.gathered.precedence;
        let named: HashSet<GroupVersionKind> =
            input.kind_names().filter(|name| precedence.overrules(name)).cloned().collect();
        gathering.record(input, |name| if named.contains(name) { Claim::Own } else { Claim::Cluster });
    }
    for (project, choice) in chosen {
        match gathering.read_chosen(project, choice) {
            // It must come after the cluster, whose CRDs it replaces.
            Some(input) if cluster.is_live() => own.push(input),
            input => input.into_iter().try_for_each(&mut *gathering.receive)?,
        }
    }
    own.push(gathering.read_definitions());
    if !gathering.needs.kinds.is_empty() {
        gathering.settled = gathering.gathered.crds.iter().map(CrdSummary::group_kind).collect();
        let is_chosen = |project: &Project| chosen.iter().any(|(known, _)| known.name == project.name);
        gathering.take_needed(builtin::all()?.iter().filter(|project| !is_chosen(project)))?;
    }
    let Gathering { needs, gathered, .. } = gathering;
    Ok(Gathered { last: own, needs: (!manifests.is_empty()).then_some((objects, needs)), ..gathered })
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
    fn record(&mut self, input: &mut Input, claim: impl Fn(&GroupVersionKind) -> Claim) {
        self.gathered.failures.append(&mut input.failures);
        self.gathered.crds.append(&mut input.crds);
        for name in input.kind_names() {
            self.needs.satisfy(name);
            self.claims.insert(name.clone(), claim(name));
        }
    }

    /// The CRDs among the manifests.
    fn read_definitions(&mut self) -> Input {
        let (definitions, precedence) = (std::mem::take(&mut self.needs.definitions), &self.gathered.precedence);
        let mut input = on_large_stacks(|| read::definitions(&definitions)).for_release(self.release);
        input.custom_kinds.retain(|custom| !precedence.overrules(&custom.kind().name));
        input.warnings.extend(input.crds.iter().filter_map(|crd| precedence.conflict(crd)));
        self.record(&mut input, |_| Claim::Own);
        input
    }

    fn read(&mut self, project: &Project, choice: &VersionChoice) -> Result<(String, Input)> {
        self.gathered.tried.insert(project.name.clone(), None);
        let version = project.resolve(choice, Listing::FreshOrCached)?;
        let (title, loaded) = (project.title(&version), project.load(&version)?);
        let (claims, settled) = (&self.claims, &self.settled);
        let is_better = |name: &GroupVersionKind| {
            let outranks = claims.get(name).is_none_or(|known| project.claim(&name.group) > *known);
            outranks && !settled.contains(&(name.group.clone(), name.kind.clone()))
        };
        let mut input = project.read(&loaded.documents, self.rules).for_release(self.release);
        input.custom_kinds.retain(|custom| is_better(&custom.kind().name));
        input.failures.extend(loaded.failures);
        if input.defining_files.is_empty() && input.failures.is_empty() {
            return Err(Error::new("has no CRD where the catalog looks for them").in_file(title));
        }
        self.gathered.tried.insert(project.name.clone(), Some(title.clone()));
        Ok((title, input))
    }

    fn is_needed(&self, project: &Project) -> bool {
        self.needs
            .group_kinds()
            .any(|(group, kind)| project.owns(group) && !self.settled.contains(&(group.into(), kind.into())))
    }

    fn take(&mut self, project: &Project, title: String, mut input: Input) -> Input {
        self.record(&mut input, |name| project.claim(&name.group));
        self.gathered.projects.push(title);
        input
    }

    fn read_chosen(&mut self, project: &Project, choice: &VersionChoice) -> Option<Input> {
        let (title, input) = self.read(project, choice).map_err(|failure| self.gathered.failures.push(failure)).ok()?;
        self.gathered.precedence.add(&input, false);
        Some(self.take(project, title, input))
    }

    /// Several projects may share a group, so one is taken only if it has a needed kind, and its failure counts only
    /// if no other has had them all.
    fn take_needed<'p>(&mut self, projects: impl Iterator<Item = &'p Project>) -> Result<()> {
        let mut failed = Vec::new();
        for project in projects {
            if !self.is_needed(project) {
                continue;
            }
            match self.read(project, &VersionChoice::NEWEST) {
                Err(failure) => failed.push((project, failure)),
                Ok((title, input)) => {
                    if input.kind_names().filter(|name| self.needs.satisfy(name)).count() > 0 {
                        let input = self.take(project, title, input);
                        (self.receive)(input)?;
                    } else {
                        self.gathered.crds.extend(input.crds);
                    }
                }
            }
        }
        failed.retain(|(project, _)| self.is_needed(project));
        self.gathered.failures.extend(failed.into_iter().map(|(_, failure)| failure));
        Ok(())
    }
}
