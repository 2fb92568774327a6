//! What sets Kubernetes' configuration files apart from objects: some of their programs pass over an unknown field, and
//! some of the files hold keys. `cargo xtask configs` holds the table here to the programs.

use crate::model::GroupVersionKind;
use crate::model::release::Minor;
use crate::read::manifests::secrets::{is_secret_field, is_secret_file};
use crate::validate::Diagnostic;

pub(super) fn as_the_program_sees(
    diagnostics: Vec<Diagnostic>,
    name: &GroupVersionKind,
    release: Minor,
) -> Vec<Diagnostic> {
    let is_lenient = last_lenient_minor(name).is_some_and(|last| release.minor <= last);
    let adjust = |mut diagnostic: Diagnostic| {
        let is_in_secret_field =
            diagnostic.path.0.iter().rev().skip(1).filter_map(|step| step.name()).any(is_secret_field);
        if is_secret_file(&name.kind) || is_in_secret_field {
            diagnostic.withhold_input();
        }
        if is_lenient && diagnostic.rule == "decode/unknown-field" { diagnostic.into_warning() } else { diagnostic }
    };
    diagnostics.into_iter().map(adjust).collect()
}

/// Up to this release, the kind's program starts in spite of an unknown field.
fn last_lenient_minor(name: &GroupVersionKind) -> Option<u32> {
    const EVERY_RELEASE: u32 = u32::MAX;
    match (name.group.as_str(), name.kind.as_str()) {
        ("kubeadm.k8s.io" | "audit.k8s.io", _) | (_, "KubeletConfiguration" | "KubeProxyConfiguration") => {
            Some(EVERY_RELEASE)
        }
        (_, "EncryptionConfiguration") => Some(30),
        (_, "AdmissionConfiguration" | "EgressSelectorConfiguration" | "TracingConfiguration")
        | (_, "CredentialProviderConfig" | "ResourceQuotaConfiguration")
        | ("resourcequota.admission.k8s.io", _) => Some(31),
        _ => None,
    }
}
