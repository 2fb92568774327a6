//! Puts a CRD, a Pod Security level or some policies on a server, and waits until they are in force.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::oracle::{Oracle, Verdict};
use crate::schema::Kind;

const GROUP: &str = "admissionregistration.k8s.io/v1";
const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const POLICY: &str = "ValidatingAdmissionPolicy";
const BINDING: &str = "ValidatingAdmissionPolicyBinding";

fn wait_until(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..600 {
        if is_done()? {
            return Ok(());
        }
        sleep(Duration::from_millis(100));
    }
    bail!("the server took too long to {what}")
}

pub(crate) fn level(oracle: &Oracle, level: &str) -> Result<()> {
    const PATH: &str = "/api/v1/namespaces/default";
    let mut namespace = oracle.get(PATH)?;
    namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] = level.into();
    let (status, answer) = oracle.request("PUT", PATH, Some(&namespace))?;
    ensure!(status == 200, "the level is refused: {}", answer["message"]);
    let takes = |host_pid: bool| {
        let spec = json!({"hostPID": host_pid, "containers": [{"name": "a", "image": "a"}]});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
        anyhow::Ok(oracle.ask(&pod)? == Verdict::Accept)
    };
    wait_until("enforce the level", || {
        Ok((takes(true)?, takes(false)?) == (level == "privileged", level != "restricted"))
    })
}

/// A kind whose CRD has just been made takes a moment to be served.
pub(crate) fn create(oracle: &Oracle, object: &Value) -> Result<()> {
    wait_until("serve a kind", || {
        let Some(path) = oracle.collection(object)? else { return Ok(false) };
        let (status, answer) = oracle.request("POST", &path, Some(object))?;
        ensure!([201, 404].contains(&status), "{} is refused: {}", object["metadata"]["name"], answer["message"]);
        Ok(status == 201)
    })
}

/// Replaces all policies with those among `objects`. One without a binding is bound, with any of `params` that fits.
pub(crate) fn policies(oracle: &Oracle, objects: &[Value], params: &[Value]) -> Result<()> {
    for plural in ["validatingadmissionpolicybindings", "validatingadmissionpolicies"] {
        oracle.request("DELETE", &format!("/apis/{GROUP}/{plural}"), None)?;
    }
    // The server takes policies up in order, so once this one refuses, the others are in force.
    let name = format!("last-{}", fastrand::u64(..));
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"],
        "resources": ["limitranges"], "resourceNames": [name]});
    let last = json!({"apiVersion": GROUP, "kind": POLICY, "metadata": {"name": name},
        "spec": {"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": "false"}]}});
    let all: Vec<&Value> = objects.iter().chain([&last]).collect();
    for object in &all {
        create(oracle, object)?;
        let name = &object["metadata"]["name"];
        if object["kind"] == POLICY && all.iter().all(|other| other["spec"]["policyName"] != *name) {
            let own = objects.iter().chain(params).find(|one| one["kind"] == object["spec"]["paramKind"]["kind"]);
            let reference = own.map(|own| json!({"name": own["metadata"]["name"], "parameterNotFoundAction": "Deny"}));
            let spec = json!({"policyName": name, "validationActions": ["Deny"], "paramRef": reference});
            create(oracle, &json!({"apiVersion": GROUP, "kind": BINDING, "metadata": {"name": name}, "spec": spec}))?;
        }
    }
    let probe = json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": name}});
    wait_until("take up the policies", || Ok(oracle.ask(&probe)? != Verdict::Accept))
}

/// A CRD on a server, for as long as the value lives.
pub(crate) struct Installed<'a> {
    oracle: &'a Oracle,
    definition: &'a Value,
}

impl<'a> Installed<'a> {
    /// The inner error is the server's reason to refuse the CRD. One that it already has is never replaced.
    pub(crate) fn new(oracle: &'a Oracle, definition: &'a Value) -> Result<Result<Self, String>> {
        let mut sent = definition.clone();
        // There is no webhook here to convert between versions.
        sent["spec"]["conversion"] = Value::Null;
        let (status, answer) = oracle.request("POST", DEFINITIONS, Some(&sent))?;
        if status != 201 {
            return Ok(Err(answer["message"].as_str().unwrap_or_default().to_owned()));
        }
        let installed = Self { oracle, definition };
        for kind in installed.kinds() {
            let is_served = || Ok(!matches!(oracle.ask(&kind.bare())?, Verdict::Unknown(_)));
            wait_until(&format!("serve {}", kind.name), is_served)?;
        }
        Ok(Ok(installed))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind<'a>> {
        Kind::all_in(self.definition).into_iter()
    }
}

impl Drop for Installed<'_> {
    fn drop(&mut self) {
        let name = self.definition["metadata"]["name"].as_str().unwrap_or_default();
        if let Err(error) = self.oracle.request("DELETE", &format!("{DEFINITIONS}/{name}"), None) {
            eprintln!("{name} is left on the server: {error:#}");
        }
    }
}
