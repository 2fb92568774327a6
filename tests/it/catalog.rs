//! The built-in catalog, `build --crds` and `build --for`.

use std::fs;

use serde_json::Value;

use crate::check::object;
use crate::operator::crd;
use crate::sandbox::Sandbox;

const CERT_MANAGER: &str = "cert-manager/cert-manager";
const ISSUER: &str = "out/crds/cert-manager.io/issuer_v1.json";

/// Each version's Issuer has a field of its own.
pub fn with_cert_manager() -> Option<Sandbox> {
    let sandbox = Sandbox::with_git(&[])?;
    for (tag, field) in [("v1.17.4", "a"), ("v1.18.2", "b"), ("v1.18.10", "c"), ("v1.19.0", "d"), ("v1.20.0-rc.1", "e")]
    {
        sandbox.release(CERT_MANAGER, tag, &[("deploy/crds/issuer.yaml", &crd("cert-manager.io", "Issuer", field))]);
    }
    Some(sandbox)
}

#[test]
fn the_catalog_is_listed_and_searched() {
    let sandbox = Sandbox::with(&[]);
    let listed = |words: &str| serde_json::from_str::<Value>(&sandbox.run(words).stdout).unwrap()["projects"].take();
    assert!(listed("catalog --json").as_array().unwrap().len() >= 100);
    let found = listed("catalog acme.cert-manager --json");
    assert_eq!((&found[0]["name"], &found[1]), (&"cert-manager".into(), &Value::Null));
    assert_eq!(found[0]["repository"], "https://github.com/cert-manager/cert-manager");
    assert!(sandbox.run("catalog s3.aws.upbound.io").stdout.contains("upjet-aws"));
    sandbox.fails("catalog cert-manger", &["did you mean `cert-manager`?"]);
}

#[test]
fn a_project_is_built_at_its_newest_release_a_minor_or_one_version() {
    let Some(sandbox) = with_cert_manager() else { return };
    for (choice, field) in [("", "d"), ("@1.18", "c"), ("@v1.18.2", "b")] {
        sandbox.run(&format!("build --only Issuer --crds cert-manager{choice}"));
        assert_eq!(sandbox.field_of(ISSUER), field);
    }
    assert!(sandbox.run("rules Issuer --crds cert-manager").stdout.contains("Issuer (cert-manager.io/v1)"));
}

#[test]
fn an_unknown_project_or_version_suggests_the_nearest() {
    let Some(sandbox) = with_cert_manager() else { return };
    sandbox.fails("build --crds cert-manger", &["did you mean `cert-manager`?"]);
    sandbox.fails("build --crds cert-manager@1.20.0-rc.1", &["not a final version"]);
    sandbox.fails("build --crds cert-manager@1.17 --crds cert-manager@1.18", &["two versions"]);
    assert!(!sandbox.path("out").exists());
    sandbox.fails("build --only Secret --crds cert-manager@1.18.3", &["cert-manager", "did you mean `1.18.2`?"]);
}

#[test]
fn a_warm_cache_needs_no_repository_and_a_missing_git_is_named() {
    let Some(mut sandbox) = with_cert_manager() else { return };
    sandbox.run("build --only Issuer --crds cert-manager@1.18");
    fs::rename(sandbox.path("hub"), sandbox.path("gone")).unwrap();
    assert!(sandbox.run("build --only Issuer --crds cert-manager@1.18 -o again").stderr.contains("last listed"));
    assert_eq!(sandbox.tree("again"), sandbox.tree("out"));
    sandbox.set("PATH", "");
    sandbox.fails("build --only Secret --crds velero", &["needs git, which is not on PATH"]);
}

#[test]
fn manifests_get_the_projects_and_the_crds_that_they_need() {
    let Some(sandbox) = with_cert_manager() else { return };
    // Of the projects that share this group, only the one with the kind is at hand.
    let rollout = crd("argoproj.io", "Rollout", "a");
    sandbox.release("argoproj/argo-rollouts", "v1.0.0", &[("manifests/crds/rollout-crd.yaml", &rollout)]);
    let objects = [
        ("v1", "Service"),
        ("cert-manager.io/v1", "Issuer"),
        ("cert-manager.io/v1alpha2", "Issuer"),
        ("argoproj.io/v1", "Rollout"),
        ("own.example/v1", "Kite"),
        ("other.example/v1", "Yoyo"),
        ("kustomize.config.k8s.io/v1beta1", "Kustomization"),
    ];
    let stream: String =
        objects.iter().map(|(version, kind)| format!("---\napiVersion: {version}\nkind: {kind}\n")).collect();
    sandbox.write("repo/apps/all.yaml", stream);
    sandbox.write("repo/crd.json", crd("own.example", "Kite", "a"));
    sandbox.write("repo/chart/templates/a.yaml", "{{- if .Values.a }}\nkind: [");
    sandbox.write("repo/chart/values.yaml", "a: 1");
    let printed = sandbox.run("build --for repo --flavor standalone-strict");
    for said in ["6 of 8 objects have a schema", "other.example/v1 Yoyo: 1 object", "another release of cert-manager"] {
        assert!(printed.stdout.contains(said), "no {said:?} in {}", printed.stdout);
    }
    let files = sandbox.tree("out/crds");
    for file in [
        "argoproj.io/rollout_v1.json",
        "own.example/kite_v1.json",
        "kustomize.config.k8s.io/kustomization_v1beta1.json",
    ] {
        assert!(files.contains_key(file), "{file}");
    }
    sandbox.json("out/*-standalone-strict/service-v1.json");
}

#[test]
fn a_project_that_cannot_be_had_holds_back_no_other() {
    let Some(sandbox) = with_cert_manager() else { return };
    sandbox
        .write("a.yaml", "apiVersion: velero.io/v1\nkind: Backup\n---\napiVersion: cert-manager.io/v1\nkind: Issuer");
    sandbox.fails("build --for a.yaml --only Issuer", &["github.com/vmware-tanzu/velero"]);
    assert_eq!(sandbox.field_of(ISSUER), "d");
}

#[test]
fn the_users_own_crd_wins_and_then_the_groups_owner() {
    let Some(sandbox) = with_cert_manager() else { return };
    sandbox.release(
        "vmware-tanzu/velero",
        "v1.0.0",
        &[("config/crd/v1/bases/a.yaml", &crd("cert-manager.io", "Issuer", "copy"))],
    );
    for order in ["velero,cert-manager", "cert-manager,velero"] {
        sandbox.run(&format!("build --only Issuer --crds {order}"));
        assert_eq!(sandbox.field_of(ISSUER), "d");
    }
    sandbox.write("own.yaml", crd("cert-manager.io", "Issuer", "own"));
    sandbox.run("build own.yaml --crds cert-manager");
    assert_eq!(sandbox.field_of(ISSUER), "own");
    let printed = sandbox.run("build --only Issuer --for own.yaml --crds cert-manager");
    assert!(printed.stderr.contains("own.yaml: line 1: the CRD of Issuer differs"), "{}", printed.stderr);
    assert_eq!(sandbox.field_of(ISSUER), "d");
}

#[test]
fn a_version_that_a_needed_project_has_removed_is_an_error() {
    let Some(sandbox) = with_cert_manager() else { return };
    let stream = object("cert-manager.io/v1alpha2", "Issuer", "") + &object("cert-manager.io/v1", "Novelty", "");
    let printed = sandbox.exits(1, "check - --for - --allow-unknown-kinds", &stream).stdout;
    assert!(printed.contains("not served by cert-manager v1.19.0; its apiVersion is cert-manager.io/v1"), "{printed}");
    assert!(printed.contains("1 error, 1 warning") && !printed.contains(" --crds") && !printed.contains("--allow"));
}
