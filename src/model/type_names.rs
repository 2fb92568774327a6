//! What the name of a type tells.

pub(crate) const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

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

/// `Probe`, for `io.k8s.api.core.v1.Probe`.
pub(crate) fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
