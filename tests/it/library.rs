//! The public `Validator`. The crate's docs have its first example, and that of `Build`.

use kubeschema::{Cluster, Severity, Validator};
use serde_json::json;

use crate::sandbox::{KITE, Sandbox};
use crate::verdicts::{object, pod};

#[test]
fn a_validator_needs_no_file_once_it_is_made() {
    let sandbox = Sandbox::with(&[("kite.yaml", KITE)]);
    let cluster = Cluster::new().source(sandbox.path("kite.yaml").to_str().unwrap()).pod_security("baseline");
    let validator = Validator::new(&cluster).unwrap();
    drop(sandbox);

    let kite = |size: &str| object("toys.example.com/v1", "Kite", &format!("spec: {{size: {size}}}"));
    let privileged = pod("hostPID: true, containers: [{name: a, image: a}]");
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [kite("1"), kite("big"), privileged]});
    let found = std::thread::scope(|scope| scope.spawn(|| validator.validate(&list)).join().unwrap());
    assert_eq!(found.iter().map(|one| one.path()).collect::<Vec<_>>(), ["items[1].spec.size", "items[2].spec.hostPID"]);
    assert_eq!((found[0].rule(), found[0].severity()), ("decode/type", Severity::Error));
}

#[test]
fn a_mistake_in_a_cluster_is_reported_when_it_is_read() {
    for (cluster, said) in [
        (Cluster::new().feature_gate("NoSuchGate", true), "NoSuchGate"),
        (Cluster::new().pod_security("strict"), "restricted"),
        (Cluster::new().source("no-such-file.yaml"), "no-such-file.yaml"),
    ] {
        let error = Validator::new(&cluster).err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
    }
}
