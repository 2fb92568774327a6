//! Makes the workloads that admission is tried on: as given, hardened, and hardened with one setting changed.

use anyhow::Result;
use fastrand::Rng;
use kubeschema::internals::{merge, strict_document};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Changes {
    pod: Vec<Value>,
    container: Vec<Value>,
}

/// The pointer to a workload's pod template, which for a Pod is the whole of it.
fn template_of(object: &Value) -> Option<&'static str> {
    let pointers = ["", "/template", "/spec/template", "/spec/jobTemplate/spec/template"];
    pointers
        .into_iter()
        .find(|pointer| object.pointer(&format!("{pointer}/spec/containers")).is_some_and(Value::is_array))
}

/// The pod that a workload would make.
pub(super) fn pod_of(object: &Value) -> Option<Value> {
    let template = object.pointer(template_of(object)?)?;
    let metadata = json!({"name": "a", "labels": template["metadata"]["labels"], "annotations": template["metadata"]["annotations"]});
    let mut spec = template["spec"].clone();
    // A StatefulSet adds a volume for each of its claims.
    for claim in object["spec"]["volumeClaimTemplates"].as_array().into_iter().flatten() {
        let mut volumes = spec["volumes"].as_array().cloned().unwrap_or_default();
        volumes.retain(|volume| volume["name"] != claim["metadata"]["name"]);
        volumes.push(json!({"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "a"}}));
        spec["volumes"] = volumes.into();
    }
    Some(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}))
}

fn containers(spec: &mut Value) -> Vec<&mut Value> {
    let lists = spec
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter(|(name, _)| ["containers", "initContainers"].contains(&name.as_str()));
    lists.filter_map(|(_, list)| list.as_array_mut()).flatten().filter(|container| container.is_object()).collect()
}

fn harden(spec: &mut Value) {
    merge(spec, &json!({"hostNetwork": null, "hostPID": null, "hostIPC": null, "volumes": null}));
    spec["securityContext"] = json!({"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}});
    for container in containers(spec) {
        merge(container, &json!({"volumeMounts": null, "volumeDevices": null, "ports": null}));
        container["securityContext"] = json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}});
    }
}

/// Every object, a hardened copy of each workload, and `count` changed copies, in which each change comes in turn.
pub(super) fn variants(objects: &[Value], count: usize, rng: &mut Rng) -> Result<Vec<Value>> {
    let changes: Changes = strict_document(include_str!("changes.yaml"))?;
    let edited = |object: &Value, edit: &mut dyn FnMut(&mut Value)| {
        let mut copy = object.clone();
        edit(copy.pointer_mut(&format!("{}/spec", template_of(object)?))?);
        Some(copy)
    };
    let hardened: Vec<Value> = objects.iter().filter_map(|object| edited(object, &mut harden)).collect();
    let each_change =
        changes.pod.iter().map(|change| (true, change)).chain(changes.container.iter().map(|change| (false, change)));
    let mut changed = Vec::new();
    for (is_for_pod, change) in each_change.cycle().take(count) {
        let Some(base) = rng.choice(&hardened) else { break };
        changed.extend(edited(base, &mut |spec| match is_for_pod {
            true => merge(spec, change),
            false => rng.choice(containers(spec)).into_iter().for_each(|container| merge(container, change)),
        }));
    }
    Ok([objects, &hardened, &changed].concat())
}
