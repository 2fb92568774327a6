//! The options that several commands take.

use std::path::PathBuf;
use std::str::FromStr;

use crate::catalog::gather::{Gathered, Order, chosen_projects, gather};
use crate::error::Result;
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::overlay::pod_security::Level;
use crate::pipeline::{Builder, Output, Settings, load_overlays};
use crate::publish::{Config, Profile};
use crate::source::stream::Opener;
use crate::source::{self, Source, cluster};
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
    /// Leave out the manifests that match, as in .gitignore: patches/ or '*.test.yaml'; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Also take the cluster's ValidatingAdmissionPolicies, with their bindings and parameters
    #[arg(long, requires = "cluster", conflicts_with = "no_builtin_overlays")]
    cluster_policies: bool,
    /// Take the release, gates, level, policies, overlays and CRDs of this profile in kubeschema.yaml
    #[arg(long, value_name = "NAME", conflicts_with_all = ["release", "cluster", "kubernetes_version"])]
    profile: Option<String>,
    /// The file with the profile
    #[arg(long, value_name = "FILE", default_value = "kubeschema.yaml", requires = "profile")]
    config: PathBuf,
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
    pub(super) fn settings(self) -> Result<Settings> {
        let overlays = load_overlays(&self.overlay)?;
        Ok(Settings {
            overlays,
            pod_security: self.pod_security,
            policies: load_overlays(&self.policy)?,
            skip_rules: self.skip_rule,
            feature_gates: self.gates.chosen(),
            builtin_overlays: !self.no_builtin_overlays,
            ..Settings::default()
        })
    }
}

impl SourceArgs {
    /// Builds what the options name, with these further sources, and hands on each output.
    pub(super) fn build(
        &self,
        settings: Settings,
        written: &[String],
        receive: &mut dyn FnMut(Output) -> Result<()>,
    ) -> Result<Gathered> {
        let builder = self.builder(settings)?;
        let mut opener = self.opener()?;
        let order = self.order(written, &mut opener)?;
        opener.warnings().for_each(warn);
        let gathered = gather(&builder, &order, receive);
        // The process is about to end, which frees memory faster.
        std::mem::forget(builder);
        gathered
    }

    /// With what the cluster says of itself, if one is read.
    pub(super) fn builder(&self, mut settings: Settings) -> Result<Builder> {
        if self.cluster {
            settings.feature_gates =
                cluster::feature_gates(self.context.as_deref())?.overridden_by(settings.feature_gates);
        }
        if self.cluster_policies {
            settings.policies.extend(cluster::policies::load(self.context.as_deref())?);
        }
        if let Some(own) = self.profile()?.map(|profile| profile.settings()).transpose()? {
            settings.feature_gates = own.feature_gates.overridden_by(settings.feature_gates);
            settings.pod_security = settings.pod_security.or(own.pod_security);
            settings.overlays.splice(..0, own.overlays);
            settings.policies.extend(own.policies);
            settings.skip_rules.extend(own.skip_rules);
        }
        Builder::new(settings)
    }

    fn profile(&self) -> Result<Option<Profile>> {
        self.profile.as_ref().map(|name| Config::read(&self.config)?.into_profile(name)).transpose()
    }

    pub(super) fn opener(&self) -> Result<Opener> {
        Opener::new(&self.exclude)
    }

    pub(super) fn order(&self, written: &[String], opener: &mut Opener) -> Result<Order> {
        let mut order = match self.profile()? {
            Some(profile) => profile.order(std::iter::empty()),
            None => Order { release: self.kubernetes_version, ..Order::default() },
        };
        if let Some(release) = &self.release {
            order.sources.push(Source::Upstream(release.parse()?));
        }
        if self.cluster {
            order.sources.push(Source::Cluster { context: self.context.clone() });
        }
        order.sources.extend(source::parse_all(written)?);
        order
            .projects
            .extend(chosen_projects(&self.crds.iter().map(|choice| choice.parse()).collect::<Result<Vec<_>>>()?)?);
        order.manifests = opener.open(&self.manifests)?.streams;
        Ok(order)
    }
}
