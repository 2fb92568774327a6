//! What people read when a manifest is refused.

use serde_json::Value;

use crate::sandbox::Sandbox;

const CONTAINER: &str = "/spec/containers/0";

fn pod(fields: &str) -> String {
    format!("spec: {{containers: [{{name: a, image: a, {fields}}}]}}")
}

#[track_caller]
fn assert_one(errors: &[String], place: &str, words: &str) {
    assert!(
        errors.len() == 1 && errors[0].starts_with(&format!("{place}: ")) && errors[0].contains(words),
        "{errors:?}"
    );
}

#[test]
fn one_mistake_gives_one_message_in_words_at_its_field() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only core.v1.Pod --only batch.v1.Job");
    let schema = sandbox.schema("out/*-standalone-strict/pod-v1.json");
    let source = "valueFrom: {fieldRef: {fieldPath: metadata.name}}";
    for (fields, place, words) in [
        ("resources: {limits: {memory: 512MB}}", "/resources/limits/memory", "such as 500m, 1.5, 256Mi"),
        ("resources: {limits: {memroy: 1Gi}}", "/resources/limits/memroy", "its key must be cpu, memory"),
        (
            &format!("env: [{{name: A, value: a, {source}}}]"),
            "/env/0",
            "at most one of value, valueFrom\" was expected",
        ),
        ("env: [{name: A, value: 80}]", "/env/0/value", "in quotes"),
        ("args: [--port, 80]", "/args/1", "in quotes"),
        ("env: [{name: A, valueFrom: {}}]", "/env/0/valueFrom", "configMapKeyRef, secretKeyRef\""),
    ] {
        assert_one(&schema.errors(&pod(fields)), &format!("{CONTAINER}{place}"), words);
    }
    let job = sandbox.schema("out/*-standalone-strict/job-batch-v1.json");
    let errors = job.errors(&format!("spec: {{template: {{{}}}}}", pod("")));
    assert_one(&errors, "/spec/template/spec", "restartPolicy (one of OnFailure, Never)");
}

#[test]
fn only_what_is_absent_is_called_missing() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only core.v1.Pod");
    let schema = sandbox.schema("out/*-standalone-strict/pod-v1.json");
    let without_servers =
        |fields| schema.errors(&format!("spec: {{containers: [{{name: a, image: a}}], dnsPolicy: None, {fields}}}"));
    assert_one(&without_servers(""), "/spec", "dnsConfig (needs nameservers");
    assert_one(&without_servers("dnsConfig: {searches: [a]}"), "/spec/dnsConfig", "changed: needs nameservers");
}

#[test]
fn independent_house_rules_are_reported_together_and_once_each() {
    let overlay = "version: 1\ntype: core.v1.PodSpec\n\
        fields: {'volumes[].hostPath': {forbidden: true}, hostPID: {forbidden: true}}\n\
        rules:\n\
        - {id: a/1, rule: has(self.serviceAccountName), message: name an account}\n\
        - {id: a/2, rule: has(self.securityContext), message: give a security context}\n\
        - {id: a/3, rule: '!self.hostNetwork', field: hostNetwork, message: 'false'}\n\
        - {id: a/4, rule: \"self.containers.all(c, c.image.contains(':'))\", message: tag each image}\n\
        - {id: a/5, rule: 'self.containers.all(c, has(c.livenessProbe))', field: containers, message: given probes}\n\
        - {id: a/6, rule: 'self.containers.all(c, has(c.resources.limits))', field: containers, message: given limits}\n";
    let sandbox = Sandbox::with(&[("a.yaml", overlay)]);
    sandbox.run("build --only core.v1.Pod --overlay a.yaml");
    let errors = sandbox.schema("out/*-standalone-strict/pod-v1.json").errors(
        "spec: {hostPID: true, hostNetwork: true, containers: [{name: a, image: a}], volumes: [{name: a, hostPath: {path: /}}]}",
    );
    assert_eq!(errors.len(), 8, "{errors:#?}");
    let with = |words: &str| errors.iter().filter(|error| error.contains(words)).cloned().collect::<Vec<_>>();
    assert_one(&with("hostPath"), "/spec/volumes/0/hostPath", "\"left out here\" was expected");
    assert_one(&with("tag each"), &format!("{CONTAINER}/image"), "changed: tag each image");
}

/// The keywords, outside any `if`, whose own errors show a regular expression or name no place.
fn unworded(schema: &Value, found: &mut Vec<String>) {
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("pattern" | "propertyNames" | "not" | "oneOf" | "contains", _) => {
                found.push(format!("{keyword}: {value}"))
            }
            ("properties" | "patternProperties" | "dependencies" | "definitions", Value::Object(schemas)) => {
                schemas.values().for_each(|schema| unworded(schema, found));
            }
            ("allOf", Value::Array(schemas)) => schemas.iter().for_each(|schema| unworded(schema, found)),
            ("then" | "else" | "items" | "additionalProperties", _) => unworded(value, found),
            ("const", Value::String(message)) if message.contains("text that") => found.push(message.clone()),
            _ => {}
        }
    }
}

#[test]
fn no_built_in_rule_shows_a_regular_expression() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --flavor local");
    let mut found = Vec::new();
    unworded(&sandbox.json("out/*-local/_definitions.json"), &mut found);
    assert_eq!(found, [""; 0]);
}
