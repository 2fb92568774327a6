//! Guesses the kinds of a spec that has no paths and no `x-kubernetes-group-version-kind`, such as OpenShift's.

use std::sync::Arc;

use crate::model::constraint::Constraint;
use crate::model::schema::Schema;
use crate::model::{GroupVersionKind, Model, is_builtin_type};

/// OpenShift's Go packages whose group is not the package's name, from each one's `register.go`.
const OPENSHIFT_GROUPS: [(&str, &str); 12] = [
    ("cloudnetwork", "cloud.network"),
    ("imageregistry", "imageregistry.operator"),
    ("kubecontrolplane", "kubecontrolplane.config"),
    ("legacyconfig", "legacy.config"),
    ("networkoperator", "network.operator"),
    ("openshiftcontrolplane", "openshiftcontrolplane.config"),
    ("operatorcontrolplane", "controlplane.operator"),
    ("operatoringress", "ingress.operator"),
    ("osin", "osin.config"),
    ("samples", "samples.operator"),
    ("securityinternal", "security.internal"),
    ("servicecertsigner", "servicecertsigner.config"),
];

/// The groups of OpenShift's own API servers. In its other groups, a type without a CRD is a file format or a part of
/// another kind, or is behind a feature gate.
const OPENSHIFT_AGGREGATED: [&str; 11] =
    ["apps", "authorization", "build", "image", "oauth", "project", "quota", "route", "security", "template", "user"];

/// Types in those groups that stand for a query or an annotation.
const OPENSHIFT_NON_RESOURCES: [&str; 2] = ["BinaryBuildRequestOptions", "OAuthRedirectReference"];

pub(crate) fn is_of_openshift(name: &GroupVersionKind) -> bool {
    name.group.ends_with(".openshift.io")
}

pub(crate) fn may_be_served_without_crd(name: &GroupVersionKind) -> bool {
    name.group.strip_suffix(".openshift.io").is_none_or(|group| {
        OPENSHIFT_AGGREGATED.contains(&group) && !OPENSHIFT_NON_RESOURCES.contains(&name.kind.as_str())
    })
}

pub(crate) fn kind_of(type_name: &str, schema: &Schema) -> Option<GroupVersionKind> {
    let has = |field: &str| schema.properties.contains_key(field);
    let is_list = type_name.ends_with("List") && has("items");
    let is_kind = has("apiVersion") && has("kind") && (has("metadata") || has("spec")) && !is_list;
    name_of(type_name).filter(|_| is_kind)
}

/// What the type would be called as a kind, if its name is a Go package's with a version.
pub(crate) fn name_of(type_name: &str) -> Option<GroupVersionKind> {
    let parts: Vec<&str> = type_name.split('.').collect();
    let [package @ .., version, kind] = &parts[..] else { return None };
    let is_version = version.strip_prefix('v')?.starts_with(|first: char| first.is_ascii_digit());
    let name = GroupVersionKind { group: group_of(package)?, version: (*version).to_owned(), kind: (*kind).to_owned() };
    (is_version && !is_builtin_type(type_name) && name.check().is_ok()).then_some(name)
}

fn group_of(package: &[&str]) -> Option<String> {
    match *package {
        ["com", "github", owner, "api", name] => {
            let known = OPENSHIFT_GROUPS.iter().find(|(known, _)| owner == "openshift" && *known == name);
            Some(format!("{}.{owner}.io", known.map_or(name, |(_, group)| group)))
        }
        // The path of any other repository says too little.
        ["com", "github", ..] => None,
        [top, domain, .., "api" | "apis", name] => Some(format!("{name}.{domain}.{top}")),
        [ref domain @ .., "api" | "apis"] => group_of(domain),
        [_, _, ..] => Some(package.iter().rev().copied().collect::<Vec<_>>().join(".")),
        _ => None,
    }
}

/// The generator calls every field without `omitempty` required, and takes enums and unions from comments. The server
/// fills in defaults that the spec lacks, and validates with code of its own.
pub(crate) fn without_doubtful_demands(spec: &Model) -> Model {
    fn relax(schema: &mut Schema, keeps_enums: bool) {
        schema.required.clear();
        schema.extensions.shift_remove("x-kubernetes-unions");
        schema.constraints.retain(|constraint| !matches!(constraint, Constraint::Union(_)));
        schema.enum_values.retain(|_| keeps_enums);
        schema.children_mut().for_each(|child| relax(child, keeps_enums));
    }
    let mut lenient = spec.clone();
    for (name, found) in &mut lenient.types {
        relax(Arc::make_mut(&mut found.schema), is_builtin_type(name));
    }
    lenient
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_openshifts_own_servers_have_kinds_without_a_crd() {
        for (type_name, is_served) in [
            ("com.github.openshift.api.apps.v1.DeploymentConfig", true),
            ("com.github.openshift.api.oauth.v1.OAuthRedirectReference", false),
            ("com.github.openshift.api.machine.v1beta1.AWSMachineProviderConfig", false),
            ("com.example.toys.v2.Kite", true),
        ] {
            assert_eq!(may_be_served_without_crd(&name_of(type_name).unwrap()), is_served, "{type_name}");
        }
    }

    #[test]
    fn groups_follow_from_package_names() {
        for (type_name, api_version) in [
            ("com.github.openshift.api.apps.v1.DeploymentConfig", Some("apps.openshift.io/v1")),
            ("com.github.openshift.api.operatoringress.v1.DNSRecord", Some("ingress.operator.openshift.io/v1")),
            ("com.example.api.toys.v1beta1.Kite", Some("toys.example.com/v1beta1")),
            ("com.example.toys.v2.Kite", Some("toys.example.com/v2")),
            ("com.github.someone.toys.pkg.v1.Kite", None),
            ("io.k8s.api.core.v1.Pod", None),
            ("com.example.values.Kite", None),
            ("v1.Kite", None),
        ] {
            assert_eq!(name_of(type_name).map(|name| name.api_version()).as_deref(), api_version, "{type_name}");
        }
    }
}
