//! The options that several commands take.

use std::path::PathBuf;
use std::str::FromStr;

use super::repository::{CONFIG_FILE, RepositoryArgs};
use crate::check::config::CheckConfig;
use crate::cluster::Cluster;
use crate::cluster::gather::{self, Gathered, OwnSources};
use crate::error::Result;
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::overlay::Layers;
use crate::overlay::pod_security::Level;
use crate::pipeline::{Builder, Output, Settings};
use crate::publish::Config;
use crate::read::config_values::{Name, Scalar};
use crate::render::{self, Survey};
use crate::source::stream::Stream;
use crate::source::{self, Source};
use crate::terminal::warn;

#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// Download this release's spec from upstream: 1.34.3, 1.34 or latest
    #[arg(long, value_name = "RELEASE", conflicts_with = "cluster")]
    release: Option<String>,
    /// Read a cluster's spec and CRDs through kubectl
    #[arg(long)]
    cluster: bool,
    /// The kubectl context to use
    #[arg(long, value_name = "NAME", requires = "cluster")]
    context: Option<String>,
    /// The release that the spec is for, or with no source a bundled one [default: its info.version, or a version in its path]
    #[arg(long, value_name = "VERSION", value_parser = Release::from_user)]
    kubernetes_version: Option<Release>,
    /// A catalog project's CRDs: NAME, NAME@1.18 for a minor's newest patch, NAME@1.18.2, or all; repeatable
    #[arg(long, value_name = "NAME[@VERSION]", value_delimiter = ',')]
    crds: Vec<String>,
    /// The catalog projects that the manifests under PATH need, and the CRDs among them; repeatable
    #[arg(long = "for", value_name = "PATH")]
    pub manifests: Vec<String>,
    #[command(flatten)]
    pub repository: RepositoryArgs,
    /// Also take the cluster's ValidatingAdmissionPolicies, with their bindings and parameters
    #[arg(long, requires = "cluster", conflicts_with = "no_builtin_overlays")]
    cluster_policies: bool,
    /// Take the release, gates, level, policies, overlays and CRDs of this profile in kubeschema.yaml
    #[arg(long, value_name = "NAME", conflicts_with_all = ["release", "cluster", "kubernetes_version"])]
    profile: Option<String>,
    /// The file with the profile, and with the settings of `check` [default: kubeschema.yaml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct OverlayArgs {
    /// An overlay file of your own, or a folder of them; repeatable
    #[arg(long, value_name = "PATH")]
    overlay: Vec<PathBuf>,
    /// Leave out the rules whose ids match, such as 'service/*'; repeatable
    #[arg(long, value_name = "GLOB")]
    skip_rule: Vec<String>,
    #[command(flatten)]
    gates: GateArgs,
    /// Hold Pods and pod templates to this level of the Pod Security Standards
    #[arg(long, value_name = "LEVEL")]
    pod_security: Option<Level>,
    /// A file or folder of ValidatingAdmissionPolicies, with their bindings and parameters; repeatable
    #[arg(long, value_name = "PATH")]
    policy: Vec<PathBuf>,
    /// Use only what the source says, and your own overlays
    #[arg(long, conflicts_with_all = ["pod_security", "policy"])]
    no_builtin_overlays: bool,
}

#[derive(clap::Args)]
pub(super) struct GateArgs {
    /// The API server's feature gates, as it takes them: A=true,B=false; repeatable [default: the release's, or the cluster's]
    #[arg(long, value_name = "GATES", value_parser = FeatureGates::from_str)]
    feature_gates: Vec<FeatureGates>,
}

impl GateArgs {
    pub(super) fn chosen(self) -> FeatureGates {
        self.feature_gates.into_iter().fold(FeatureGates::default(), FeatureGates::overridden_by)
    }
}

impl OverlayArgs {
    /// What a profile or a cluster has said, with these options on top.
    pub(super) fn added_to(self, mut layers: Layers) -> Layers {
        layers.has_builtin = !self.no_builtin_overlays;
        layers.feature_gates = layers.feature_gates.overridden_by(self.gates.chosen());
        layers.pod_security = self.pod_security.or(layers.pod_security);
        layers.policies.extend(self.policy.into_iter().map(Source::Path));
        layers.users.extend(self.overlay.into_iter().map(Source::Path));
        layers.skip_rules.extend(self.skip_rule);
        layers
    }
}

impl SourceArgs {
    /// The cluster that the options describe, with these further sources.
    pub(super) fn cluster(&self, overlays: OverlayArgs, sources: &[String]) -> Result<Cluster> {
        let mut cluster = match &self.profile {
            Some(name) => Config::read(self.config.as_deref().unwrap_or(CONFIG_FILE.as_ref()))?
                .into_profile(name)?
                .cluster(std::iter::empty()),
            None => Cluster::new(),
        };
        cluster.release = cluster.release.or(self.kubernetes_version);
        if let Some(release) = &self.release {
            cluster.sources.push(Source::Upstream(release.parse()?));
        }
        if self.cluster {
            cluster.sources.push(Source::Cluster { context: self.context.clone() });
            cluster.layers.feature_gates = source::cluster::feature_gates(self.context.as_deref())?;
        }
        if self.cluster_policies {
            cluster
                .layers
                .policies
                .extend(source::cluster::policies::load(self.context.as_deref())?.into_iter().map(Source::Given));
        }
        cluster.sources.extend(source::parse_all(sources)?);
        let projects = self.crds.iter().map(|choice| choice.parse()).collect::<Result<Vec<_>>>()?;
        cluster.projects.extend(gather::chosen_projects(&projects)?);
        cluster.layers = overlays.added_to(cluster.layers);
        Ok(cluster)
    }

    /// Takes the config's profile, unless the options say which cluster is meant.
    pub(super) fn default_to(&mut self, config: &CheckConfig) {
        let names_cluster =
            self.profile.is_some() || self.release.is_some() || self.cluster || self.kubernetes_version.is_some();
        if let Some(Scalar(Name(profile))) = config.section.profile.as_ref().filter(|_| !names_cluster) {
            self.profile = Some(profile.clone());
        }
        self.config = Some(config.file.clone()).filter(|file| file.is_file());
    }

    /// Builds the cluster's schemas, and hands on each output.
    pub(super) fn build(
        &self,
        cluster: &Cluster,
        settings: Settings,
        receive: &mut dyn FnMut(Output) -> Result<()>,
    ) -> Result<Gathered> {
        let builder = Builder::new(&cluster.layers, settings)?;
        let (own, config) = (OwnSources::read(cluster, !self.manifests.is_empty())?, CheckConfig::default());
        let mut opener = self.repository.opener(&config)?;
        let manifests =
            needing_projects(&opener.open(&self.manifests)?.streams, &self.repository.options(&config), &own)?;
        opener.warnings().for_each(warn);
        let gathered = gather::build(cluster, own, &manifests, &builder, receive);
        // The process is about to end, which frees memory faster.
        std::mem::forget(builder);
        gathered
    }
}

/// What `--for` sees of some files: the objects that they render to. What is wrong with them is for `check` to say.
pub(super) fn needing_projects(streams: &[Stream], options: &render::Options, own: &OwnSources) -> Result<Vec<Stream>> {
    if streams.is_empty() {
        return Ok(Vec::new());
    }
    let rendering = Survey::of(streams, &[], options).render(&own.capabilities()?);
    rendering
        .problems()
        .into_iter()
        .filter(|problem| problem.is_error || problem.rule == "render/skipped")
        .for_each(warn);
    Ok(rendering.checked_streams())
}
