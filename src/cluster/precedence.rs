//! Decides between a CRD that lies among the manifests and one for the same kind from elsewhere.
//!
//! A source or a project that the user has named wins. A cluster does not, since the manifests are about to replace
//! its CRDs. A CRD wins or loses as a whole, with all its versions.

use std::collections::{HashMap, HashSet};

use crate::model::GroupVersionKind;
use crate::read::{CrdSummary, Input};
use crate::source::cluster;

type GroupKind = (String, String);

#[derive(Default)]
pub(crate) struct Precedence {
    named: HashSet<GroupKind>,
    /// Of the named sources and projects, and of the cluster.
    crds: HashMap<GroupKind, CrdSummary>,
}

/// Where both a cluster and a named file have a CRD, drops the cluster's, which the user may be about to upgrade.
pub(super) fn prefer_files(input: &mut Input) {
    let is_clusters = |location: &str| location.starts_with(cluster::FILE_PREFIX);
    let (of_cluster, of_files): (Vec<_>, Vec<_>) = input.crds.drain(..).partition(|crd| is_clusters(&crd.location));
    let of_cluster: HashMap<GroupKind, CrdSummary> =
        of_cluster.into_iter().map(|crd| (crd.group_kind(), crd)).collect();
    let mut precedence = Precedence { crds: of_cluster, ..Precedence::default() };
    input.warnings.extend(of_files.iter().filter_map(|crd| precedence.conflict(crd)));
    precedence.named = of_files.iter().map(CrdSummary::group_kind).collect();
    input.custom_kinds.retain(|custom| !is_clusters(&custom.location) || !precedence.overrules(&custom.kind().name));
    input.crds = precedence
        .crds
        .into_values()
        .filter(|crd| !precedence.named.contains(&crd.group_kind()))
        .chain(of_files)
        .collect();
}

impl Precedence {
    /// `has_cluster` says that some of the input may be a cluster's.
    pub(super) fn add(&mut self, input: &Input, has_cluster: bool) {
        if !has_cluster {
            self.named.extend(input.kind_names().map(|name| (name.group.clone(), name.kind.clone())));
        }
        for crd in &input.crds {
            if !crd.location.starts_with(cluster::FILE_PREFIX) {
                self.named.insert(crd.group_kind());
            }
            self.crds.insert(crd.group_kind(), crd.clone());
        }
    }

    /// Whether a CRD among the manifests loses.
    pub(crate) fn overrules(&self, name: &GroupVersionKind) -> bool {
        self.named.contains(&(name.group.clone(), name.kind.clone()))
    }

    /// A warning, if this CRD among the manifests differs from the other one.
    pub(crate) fn conflict(&self, found: &CrdSummary) -> Option<String> {
        let other = self.crds.get(&found.group_kind()).filter(|other| other.digest != found.digest)?;
        let outcome =
            if self.named.contains(&found.group_kind()) { "which is used instead" } else { "and replaces it" };
        Some(format!(
            "{}: the CRD of {} differs from the one in {}, {outcome}",
            found.location, found.kind, other.location
        ))
    }
}
