//! `--pod-security`. `cargo xtask admission` compares it with a server.

use crate::sandbox::Sandbox;
use crate::verdicts::{HARDENED, Verdicts, deployment, object, pod};

const PLAIN: &str = "containers: [{name: a, image: a}]";

fn at(options: &str, kinds: &str) -> Verdicts {
    Verdicts::new(Sandbox::with(&[]), &format!("--pod-security {options}"), kinds)
}

#[test]
fn a_level_holds_pods_and_templates_and_names_its_check() {
    let on_host = format!("hostPID: true, {PLAIN}");
    let template = format!("{{spec: {{restartPolicy: Never, {on_host}}}}}");
    let job = format!("spec: {{schedule: '@daily', jobTemplate: {{spec: {{template: {template}}}}}}}");
    at("baseline", "Pod CronJob")
        .take(&pod(PLAIN))
        .refuse(&pod(&on_host), "false or unset, for the Pod Security check hostNamespaces")
        .refuse(&object("batch/v1", "CronJob", &job), "hostNamespaces");
}

#[test]
fn the_restricted_level_refuses_what_is_left_unset() {
    at("restricted", "Deployment")
        .take(&deployment("", HARDENED))
        .refuse(&deployment("", PLAIN), "set securityContext.allowPrivilegeEscalation to false")
        .refuse(&deployment("", &format!("hostIPC: true, {HARDENED}")), "hostNamespaces");
}

#[test]
fn a_check_changes_with_the_release() {
    let tuned = pod(&format!("securityContext: {{sysctls: [{{name: net.ipv4.tcp_rmem, value: '1'}}]}}, {PLAIN}"));
    at("baseline --kubernetes-version 1.31.0", "Pod").refuse(&tuned, "only from 1.32");
    at("baseline --kubernetes-version 1.32.0", "Pod").take(&tuned);
}

#[test]
fn the_levels_own_examples_hold() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/overlays/pod-security");
    let sandbox = Sandbox::with(&[]);
    for level in ["baseline.yaml", "restricted.yaml"] {
        sandbox.write(level, std::fs::read(format!("{folder}/{level}")).unwrap());
    }
    let printed = sandbox.run("overlay check baseline.yaml restricted.yaml").stdout;
    assert!(printed.ends_with("Faults: 0.\n") && !printed.contains("Examples run: 0."), "{printed}");
}

#[test]
fn an_unknown_level_is_wrong_usage() {
    assert!(Sandbox::with(&[]).exits(2, "build --pod-security strict", "").stderr.contains("restricted"));
}
