//! The schemas of kustomize's own files. `cargo xtask kustomize` compares them with the program.

use crate::sandbox::{Sandbox, Schema};

fn schemas() -> [Schema; 2] {
    let sandbox = Sandbox::with(&[]);
    assert_eq!(sandbox.run("build --crds kustomize --flavor standalone-strict").stderr, "");
    ["kustomization_v1beta1", "component_v1alpha1"]
        .map(|name| sandbox.schema(&format!("out/crds/kustomize.config.k8s.io/{name}.json")))
}

#[test]
fn what_kustomize_takes_passes() {
    for schema in schemas() {
        schema
            .passes("metadata: null, resources: [a.yaml], patches: null")
            .passes("metadata: {name: Not a DNS name, labels: {a b: c d}}")
            .passes("bases: [a], commonLabels: {a: null}, patchesStrategicMerge: [a.yaml]")
            .passes("vars: [{Name: A, objRef: {name: a}, fieldref: {fieldpath: a}}]")
            .passes("configMapGenerator: [{name: a, behavior: add}], buildMetadata: [other]")
            .passes("helmCharts: [{name: a, valuesInline: {any: [1, {thing: null}]}}]");
    }
}

#[test]
fn what_kustomize_refuses_fails() {
    for schema in schemas() {
        schema
            .refuses("resource: [a.yaml]", "resources")
            .refuses("metadata: {generateName: a}", "/metadata")
            .refuses("images: [{name: a, newTag: 1.2}]", "/images/0/newTag")
            .refuses("patches: [a.yaml]", "/patches/0")
            .refuses("patches: [{path: a.yaml, patch: b}]", "unset when path is set")
            .refuses("sortOptions: {order: random}", "/sortOptions/order")
            .refuses("sortOptions: {order: fifo, legacySortOptions: {}}", "unset when order is fifo");
    }
}

#[test]
fn kinds_that_no_crd_defines_are_published_with_the_custom_ones() {
    let sandbox = Sandbox::with(&[("kubeschema.yaml", "catalog: [kustomize]")]);
    sandbox.run("publish");
    sandbox.run("verify");
    assert_eq!(sandbox.tree("out/crds").len(), 2);
    assert_eq!(sandbox.tree("out/site/crds").len(), 2);
}
