//! A cluster's spec and CRDs, read through kubectl, so that authentication is whatever the user's kubectl does.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::{self, IsTerminal, Read};
use std::process::{Command, Stdio};

use rayon::prelude::*;
use serde::Deserialize;

use super::document::Document;
use super::environment::note;
use super::text;
use crate::error::{Error, Result};
use crate::model::release::Release;

#[derive(Deserialize)]
struct Version {
    #[serde(rename = "gitVersion")]
    git_version: String,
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
    gather(&|arguments| kubectl(OsStr::new("kubectl"), context, arguments))
}

fn gather(kubectl: &(dyn Fn(&[&str]) -> Result<Vec<u8>> + Sync)) -> Result<(Release, Vec<Document>)> {
    let get = |name: &str, arguments: &[&str]| {
        let name = format!("cluster:{name}");
        Document::named(&name, kubectl(arguments).map_err(|error| error.in_file(&name))?)
    };
    let raw = |path: &str| get(path, &["get", "--raw", path]);

    let version = raw("/version")?;
    let text = version.json::<Version>("a Kubernetes version")?.git_version;
    let unknown = || Error::new(format!("{text:?} is not a Kubernetes version")).in_file(&version.name);
    let release = Release::parse(&text).ok_or_else(unknown)?;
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

fn or_warn(result: Result<Document>, consequence: &str) -> Option<Document> {
    result.map_err(|error| note(format_args!("{error}; {consequence}"))).ok()
}

fn kubectl(program: &OsStr, context: Option<&str>, arguments: &[&str]) -> Result<Vec<u8>> {
    // The first call may log in, and a login plugin talks to the user on standard error.
    let may_prompt = arguments.ends_with(&["/version"]) && io::stderr().is_terminal();
    let mut command = Command::new(program);
    command.args(context.map(|name| format!("--context={name}"))).args(arguments);
    command.stdout(Stdio::piped()).stderr(if may_prompt { Stdio::inherit() } else { Stdio::piped() });
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::new("reading a cluster needs kubectl, which is not on PATH"),
        _ => Error::new(format!("kubectl cannot be run: {error}")),
    })?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let (output, complaint) = std::thread::scope(|scope| {
        let complaint = scope.spawn(|| {
            let mut bytes = Vec::new();
            stderr.map(|mut stderr| stderr.read_to_end(&mut bytes));
            bytes
        });
        // Past the size limit the pipe closes, which ends kubectl.
        let output = stdout.map_or(Ok(Vec::new()), |stdout| text::read(stdout, None));
        (output, complaint.join().unwrap_or_default())
    });
    let status = child.wait().map_err(Error::new)?;
    let output = output.map_err(Error::new)?;
    if status.success() {
        return Ok(output);
    }
    // kubectl logs its retries first, and gives the reason last.
    let complaint = String::from_utf8_lossy(&complaint);
    let reason = complaint.lines().rfind(|line| !line.trim().is_empty()).map_or(status.to_string(), Into::into);
    Err(Error::new(format!("kubectl failed: {reason}")))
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

    #[test]
    fn a_missing_kubectl_is_reported_plainly() {
        let error = kubectl(OsStr::new("no-such-kubectl"), None, &[]).unwrap_err();
        assert_eq!(error.to_string(), "reading a cluster needs kubectl, which is not on PATH");
    }

    #[cfg(unix)]
    #[test]
    fn a_context_stays_one_argument_and_a_failure_gives_its_last_line() {
        let echoed = kubectl(OsStr::new("echo"), Some("-x; $(a)  b"), &["get"]).unwrap();
        assert_eq!(echoed, b"--context=-x; $(a)  b get\n");
        let error = kubectl(OsStr::new("sh"), None, &["-c", "echo retrying >&2; echo no route >&2; exit 1"]);
        assert_eq!(error.unwrap_err().to_string(), "kubectl failed: no route");
    }
}
