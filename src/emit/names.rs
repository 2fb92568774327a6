//! File names. Validators ask for these, so they are a contract.

use std::borrow::Cow;

use crate::model::{GroupVersionKind, is_safe_file_name, short_name};

pub(crate) const ALL: &str = "all.json";
/// Beside a tree's own `all.json`, the same in the unrendered flavour.
pub(crate) const ALL_UNRENDERED: &str = "all-unrendered.json";
pub(crate) const DEFINITIONS: &str = "_definitions.json";

fn file(parts: &[&str]) -> String {
    let parts: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
    format!("{}.json", parts.join("-").to_lowercase())
}

/// `ingress-networking-v1.json`, as kubeconform builds it.
pub(crate) fn of_kind(name: &GroupVersionKind) -> String {
    file(&[&name.kind, name.group.split('.').next().unwrap_or_default(), &name.version])
}

/// For a kind whose usual name another has taken.
pub(crate) fn of_kind_with_whole_group(name: &GroupVersionKind) -> String {
    file(&[&name.kind, &name.group, &name.version])
}

/// `cert-manager.io/certificate_v1.json`, as CRD catalogs have it.
pub(crate) fn of_custom_kind(name: &GroupVersionKind) -> String {
    format!("{}/{}_{}.json", name.group, name.kind, name.version).to_lowercase()
}

/// Where yaml-language-server looks for OpenShift's kinds in a catalog, whichever release of OpenShift they are from.
const OPENSHIFT_FOLDER: &str = "openshift/v4.15-strict/";

/// `openshift/v4.15-strict/route_route.openshift.io_v1.json`, if yaml-language-server asks for the kind there.
pub(crate) fn of_openshift_kind(name: &GroupVersionKind) -> Option<String> {
    let file = format!("{}_{}_{}.json", name.kind, name.group, name.version).to_lowercase();
    name.group.contains("openshift.io").then(|| format!("{OPENSHIFT_FOLDER}{file}"))
}

/// The usual name of the custom kind whose schema has this name, which may be that of its copy for yaml-language-server.
pub(crate) fn usual_name(file: &str) -> Cow<'_, str> {
    // Neither a group nor a version has an underscore.
    let parts = file.strip_prefix(OPENSHIFT_FOLDER).map(|name| name.rsplitn(3, '_').collect::<Vec<_>>());
    match parts.as_deref() {
        Some([version, group, kind]) => format!("{group}/{kind}_{version}").into(),
        _ => file.into(),
    }
}

/// The two names that openapi2jsonschema gives a type: `probe-v1.json` and `probe.json`.
pub(crate) struct TypeNames {
    pub long: String,
    pub short: String,
}

pub(crate) fn of_type(type_name: &str) -> Option<TypeNames> {
    let long = match type_name.rsplit('.').collect::<Vec<_>>()[..] {
        [name, version, "core" | "api", ..] => file(&[name, version]),
        [name, version, group, ..] => file(&[name, group, version]),
        _ => file(&[type_name]),
    };
    is_safe_file_name(type_name).then(|| TypeNames { long, short: file(&[short_name(type_name)]) })
}

/// Orders the types that want one short name: the core group first, then the most stable and newest version.
pub(crate) fn precedence(type_name: &str) -> impl Ord + use<> {
    let version = type_name.rsplit('.').nth(1).unwrap_or_default();
    let stability = ["beta", "alpha"].iter().position(|word| version.contains(word)).map_or(0, |found| found + 1);
    let is_alias = type_name.starts_with("io.k8s.kubernetes.pkg.");
    let is_core = type_name.starts_with("io.k8s.api.core.");
    (
        is_alias,
        !type_name.starts_with("io.k8s."),
        !is_core,
        stability,
        std::cmp::Reverse(version.to_owned()),
        type_name.to_owned(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_are_named_as_kubeconform_asks() {
        let name =
            |group: &str, kind: &str| GroupVersionKind { group: group.into(), version: "v1".into(), kind: kind.into() };
        assert_eq!(of_kind(&name("", "Service")), "service-v1.json");
        assert_eq!(of_kind(&name("rbac.authorization.k8s.io", "ClusterRole")), "clusterrole-rbac-v1.json");
        assert_eq!(of_custom_kind(&name("a.example.com", "KiteFlyer")), "a.example.com/kiteflyer_v1.json");
    }

    #[test]
    fn openshifts_kinds_are_also_named_as_the_language_server_asks() {
        let name = |group: &str| GroupVersionKind { group: group.into(), version: "v1".into(), kind: "Route".into() };
        let copy = of_openshift_kind(&name("route.openshift.io")).unwrap();
        assert_eq!(copy, "openshift/v4.15-strict/route_route.openshift.io_v1.json");
        assert_eq!(usual_name(&copy), of_custom_kind(&name("route.openshift.io")));
        assert_eq!(of_openshift_kind(&name("serving.knative.dev")), None);
    }

    #[test]
    fn types_are_named_as_the_old_tool_names_them() {
        let both = |type_name| of_type(type_name).map(|names| format!("{} {}", names.long, names.short));
        assert_eq!(both("io.k8s.api.core.v1.Probe").unwrap(), "probe-v1.json probe.json");
        assert_eq!(
            both("io.k8s.apimachinery.pkg.api.resource.Quantity").unwrap(),
            "quantity-resource.json quantity.json"
        );
        assert_eq!(both("../escape"), None);
    }
}
