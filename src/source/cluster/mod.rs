//! A cluster's spec and CRDs, read through kubectl, so that authentication is whatever the user's kubectl does.

mod gates;
pub(crate) mod policies;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};
use std::process::Command;

use rayon::prelude::*;
use serde::Deserialize;

use super::document::Document;
use super::program::{Program, Prompts};
use crate::error::{Error, Result};
use crate::model::gates::FeatureGates;
use crate::model::release::{Minor, Release};
use crate::terminal::warn;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    git_version: String,
    emulation_major: Option<String>,
    emulation_minor: Option<String>,
}

impl Version {
    /// A server that emulates an older minor follows its rules, and is none of its patches in particular.
    fn release(&self) -> Option<Release> {
        let binary = Release::parse(&self.git_version)?;
        let emulated = self.emulated().filter(|minor| *minor != binary.minor);
        Some(emulated.map_or(binary, |minor| Release { minor, patch: 0 }))
    }

    fn emulated(&self) -> Option<Minor> {
        // Vendors write a minor as `33+`.
        let number = |text: &Option<String>| text.as_ref()?.trim_end_matches('+').parse().ok();
        Some(Minor { major: number(&self.emulation_major)?, minor: number(&self.emulation_minor)? })
    }
}

#[derive(Deserialize)]
struct V3Index {
    paths: BTreeMap<String, serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct CrdList {
    items: Vec<Crd>,
}

#[derive(Deserialize)]
struct Crd {
    spec: CrdSpec,
}

#[derive(Deserialize)]
struct CrdSpec {
    group: String,
}

/// The cluster's release, its spec (v3, and v2 to fill the gaps) and its list of CRDs.
pub(super) fn load(context: Option<&str>) -> Result<(Release, Vec<Document>)> {
    gather(&|arguments| kubectl(context, arguments))
}

/// Those that differ from its release's defaults. Few users may read the metrics, so that is only a warning.
pub(crate) fn feature_gates(context: Option<&str>) -> Result<FeatureGates> {
    let raw = |path: &str| fetch(&|arguments| kubectl(context, arguments), path, &["get", "--raw", path]);
    let release = release_in(&raw("/version")?)?;
    let gates = raw("/metrics").and_then(|metrics| {
        gates::from_metrics(&metrics.text).ok_or_else(|| Error::new("names no feature gate").in_file(&metrics.name))
    });
    let gates = or_warn(gates, "the release's default feature gates are assumed, but for those of --feature-gates");
    Ok(gates.unwrap_or_default().without_defaults(release.minor))
}

/// The objects of a resource in every namespace, or those of one name.
fn get_all(context: Option<&str>, resource: &str, name: Option<&str>) -> Result<Vec<serde_json::Value>> {
    #[derive(Deserialize)]
    struct List {
        items: Vec<serde_json::Value>,
    }
    let named = name.map(|name| format!("--field-selector=metadata.name={name}"));
    let arguments: Vec<&str> =
        ["get", resource, "--all-namespaces", "--output=json"].into_iter().chain(named.as_deref()).collect();
    Ok(fetch(&|arguments| kubectl(context, arguments), resource, &arguments)?.json::<List>("a list")?.items)
}

/// Starts the name of each document that a cluster gives.
pub(crate) const FILE_PREFIX: &str = "cluster:";

type Kubectl<'k> = &'k (dyn Fn(&[&str]) -> Result<Vec<u8>> + Sync);

fn fetch(kubectl: Kubectl, name: &str, arguments: &[&str]) -> Result<Document> {
    let name = format!("{FILE_PREFIX}{name}");
    Document::named(&name, kubectl(arguments).map_err(|error| error.in_file(&name))?)
}

fn release_in(answer: &Document) -> Result<Release> {
    let version: Version = answer.json("a Kubernetes version")?;
    let unknown = || Error::new(format!("`{}` is not a Kubernetes version", version.git_version));
    version.release().ok_or_else(|| unknown().in_file(&answer.name))
}

fn gather(kubectl: Kubectl) -> Result<(Release, Vec<Document>)> {
    let get = |name: &str, arguments: &[&str]| fetch(kubectl, name, arguments);
    let raw = |path: &str| get(path, &["get", "--raw", path]);
    let release = release_in(&raw("/version")?)?;
    let mut documents = vec![raw("/openapi/v2")?];

    // Any user may read the spec, but not every user may list CRDs.
    let crds =
        get("customresourcedefinitions", &["get", "customresourcedefinitions.apiextensions.k8s.io", "-o", "json"]);
    let crds = or_warn(crds, "custom resources are built from the cluster's spec instead");
    let list = crds.as_ref().map(|crds| crds.json::<CrdList>("a list of CRDs")).transpose()?;
    let custom: BTreeSet<String> = list.into_iter().flat_map(|list| list.items).map(|crd| crd.spec.group).collect();

    if let Some(index) = or_warn(raw("/openapi/v3"), "only OpenAPI 2 is used") {
        let index: V3Index = index.json("an index of OpenAPI 3 documents")?;
        let paths: Vec<&String> = index.paths.keys().filter(|path| is_wanted(path, &custom)).collect();
        let fetched: Vec<_> = paths.par_iter().map(|path| raw(&format!("/openapi/v3/{path}"))).collect();
        // An aggregated API that is down is common, and no reason to give up on the rest.
        documents.extend(fetched.into_iter().filter_map(|each| or_warn(each, "OpenAPI 2 is used for this group")));
    }
    documents.extend(crds.filter(|_| !custom.is_empty()));
    Ok((release, documents))
}

/// A group of CRDs is read from the CRDs themselves, which spares a call for each of its versions.
/// Only Kubernetes' own groups mix CRDs with built-in kinds.
fn is_wanted(path: &str, custom_groups: &BTreeSet<String>) -> bool {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["api", _] => true,
        ["apis", group, _] => !custom_groups.contains(group) || group.ends_with(".k8s.io"),
        _ => false,
    }
}

fn or_warn<T>(result: Result<T>, consequence: &str) -> Option<T> {
    result.map_err(|error| warn(format_args!("{error}; {consequence}"))).ok()
}

fn kubectl(context: Option<&str>, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("kubectl");
    command.args(context.map(|name| format!("--context={name}"))).args(arguments);
    // The first call may log in, and a login plugin talks to the user on standard error.
    let is_first = arguments.ends_with(&["/version"]);
    let prompts = if is_first && io::stderr().is_terminal() { Prompts::OnStandardError } else { Prompts::OnTerminal };
    Ok(Program { prompts, ..Program::new(command, "reading a cluster") }.output()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of what a cluster gives when calls whose third argument is in `failing` fail.
    fn names(failing: &[&str]) -> Result<Vec<String>> {
        let (release, documents) = gather(&|arguments| {
            Ok(match arguments[2] {
                target if failing.contains(&target) => return Err(Error::new("refused")),
                "/version" => r#"{"gitVersion": "v1.33.4-gke.100"}"#,
                "/openapi/v3" => {
                    r#"{"paths": {"api": {}, "api/v1": {}, "apis/apps": {}, "apis/apps/v1": {}, "apis/a.example/v1": {}}}"#
                }
                "-o" => r#"{"items": [{"spec": {"group": "a.example"}}]}"#,
                _ => "{}",
            }
            .into())
        })?;
        assert_eq!(release.to_string(), "v1.33.4");
        Ok(documents.into_iter().map(|document| document.name.replace("cluster:/openapi/", "")).collect())
    }

    #[test]
    fn custom_groups_come_from_their_crds_or_else_from_the_spec() {
        assert_eq!(names(&[]).unwrap(), ["v2", "v3/api/v1", "v3/apis/apps/v1", "cluster:customresourcedefinitions"]);
        assert_eq!(names(&["-o"]).unwrap(), ["v2", "v3/api/v1", "v3/apis/a.example/v1", "v3/apis/apps/v1"]);
    }

    #[test]
    fn missing_v3_is_survived_and_missing_v2_is_not() {
        assert_eq!(names(&["/openapi/v3", "-o"]).unwrap(), ["v2"]);
        assert!(!names(&["/openapi/v3/apis/apps/v1"]).unwrap().contains(&"v3/apis/apps/v1".into()));
        assert_eq!(names(&["/openapi/v2"]).unwrap_err().to_string(), "cluster:/openapi/v2: refused");
    }
}
