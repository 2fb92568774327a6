//! What the name of a type tells.

use std::borrow::Cow;

pub(crate) const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/// How the names of the types of Kubernetes' configuration files start.
pub(crate) const CONFIGURATION_TYPES: &str = "io.k8s.config.";
pub(crate) const KUSTOMIZE_TYPES: &str = "io.k8s.sigs.kustomize.";

pub(crate) fn is_safe_file_name(text: &str) -> bool {
    text.len() <= 253
        && text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !text.contains("..")
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter))
}

pub(crate) fn is_builtin_type(name: &str) -> bool {
    const PACKAGES: [&str; 5] =
        ["api.", "apimachinery.", "apiextensions-apiserver.", "kube-aggregator.", "kubernetes.pkg."];
    name.strip_prefix("io.k8s.").is_some_and(|rest| PACKAGES.iter().any(|package| rest.starts_with(package)))
}

/// Some generators write the names of Kubernetes' types backwards, as `Probe.v1.core.api.k8s.io`.
pub(crate) fn usual_name(name: &str) -> Cow<'_, str> {
    let reversed = name.ends_with(".k8s.io").then(|| name.rsplit('.').collect::<Vec<_>>().join("."));
    reversed.filter(|reversed| is_builtin_type(reversed)).map_or(name.into(), Cow::Owned)
}

/// `Probe`, for `io.k8s.api.core.v1.Probe`.
pub(crate) fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
