//! The API versions that a server has, but serves only when it is told to.

use super::kind::{Kind, Origin, Role};
use super::release::Minor;

/// Until this release every beta was served. Since then a new one is not.
const LAST_WITH_ALL_BETAS: Minor = Minor { major: 1, minor: 24 };
/// The groups and kinds whose betas are older than that policy.
const EARLY_BETAS: [&str; 3] = ["flowcontrol.apiserver.k8s.io", "autoscaling", "CSIStorageCapacity"];

impl Kind {
    /// What a user must know of a kind that a default server of this release does not serve.
    pub(crate) fn off_by_default(&self, release: Minor) -> Option<String> {
        let name = &self.name;
        let is_early = EARLY_BETAS.contains(&name.group.as_str())
            || EARLY_BETAS.contains(&name.kind.strip_suffix("List").unwrap_or(&name.kind));
        let is_late_beta = name.version.contains("beta") && release > LAST_WITH_ALL_BETAS && !is_early;
        let is_off = self.origin == Origin::BuiltIn
            && self.role != Role::Envelope
            && (name.version.contains("alpha") || is_late_beta);
        is_off.then(|| format!("served only with --runtime-config={}=true on kube-apiserver", name.api_version()))
    }
}
