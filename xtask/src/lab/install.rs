//! Puts a Pod Security level or some policies on a server, and waits until they are in force.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::wait_until;
use crate::oracle::{Oracle, Verdict};

const GROUP: &str = "admissionregistration.k8s.io/v1";
const POLICY: &str = "ValidatingAdmissionPolicy";
const BINDING: &str = "ValidatingAdmissionPolicyBinding";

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
