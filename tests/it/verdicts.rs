//! The schemas' and `check`'s verdicts on the same objects, under the same options.

use serde_json::Value;

use crate::sandbox::{Sandbox, yaml};

/// A pod's spec that the restricted level of Pod Security takes.
pub const HARDENED: &str = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, containers: \
    [{name: a, image: 'a:1', securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]";

pub fn object(api_version: &str, kind: &str, fields: &str) -> Value {
    let mut object = yaml(&format!("{{apiVersion: {api_version}, kind: {kind}, {fields}}}"));
    object["metadata"]["name"] = "a".into();
    object
}

pub fn pod(spec: &str) -> Value {
    object("v1", "Pod", &format!("spec: {{{spec}}}"))
}

/// `fields` go beside its selector.
pub fn deployment(fields: &str, pod_spec: &str) -> Value {
    let template = format!("{{metadata: {{labels: {{app: a}}}}, spec: {{{pod_spec}}}}}");
    object(
        "apps/v1",
        "Deployment",
        &format!("spec: {{selector: {{matchLabels: {{app: a}}}}, template: {template}, {fields}}}"),
    )
}

pub fn with_metadata(mut object: Value, fields: &str) -> Value {
    object["metadata"] = yaml(&format!("{{name: a, {fields}}}"));
    object
}

pub struct Verdicts {
    sandbox: Sandbox,
    options: String,
}

impl Verdicts {
    /// `kinds` are the built-in ones to build. Any CRDs are in the file `crds.yaml`.
    pub fn new(sandbox: Sandbox, options: &str, kinds: &str) -> Self {
        let (source, spec) = match sandbox.path("crds.yaml").exists() {
            true => ("crds.yaml ", " --spec crds.yaml"),
            false => ("", ""),
        };
        sandbox.run(&format!("build {source}{options} --flavor standalone-strict --only {kinds}"));
        Self { sandbox, options: format!("{options}{spec}") }
    }

    fn of_schema(&self, object: &Value) -> String {
        let files = self.sandbox.tree("out");
        let schemas = files.values().map(|bytes| serde_json::from_slice::<Value>(bytes).unwrap());
        let schema = { schemas }.find(|schema| schema["properties"]["kind"]["enum"][0] == object["kind"]).unwrap();
        let validator = jsonschema::draft7::new(&schema).unwrap();
        validator.iter_errors(object).map(|error| format!("{}: {error}\n", error.instance_path())).collect()
    }

    #[track_caller]
    fn of_check(&self, status: i32, object: &Value) -> String {
        self.sandbox.exits(status, &format!("check - {}", self.options), &object.to_string()).stdout
    }

    #[track_caller]
    pub fn take(&self, object: &Value) -> &Self {
        assert_eq!(self.of_schema(object), "", "{object}");
        self.of_check(0, object);
        self
    }

    #[track_caller]
    pub fn refuse(&self, object: &Value, words: &str) -> &Self {
        for said in [self.of_schema(object), self.of_check(1, object)] {
            assert!(said.contains(words), "{object}: no {words:?} in {said:?}");
        }
        self
    }

    #[track_caller]
    pub fn only_check_refuses(&self, object: &Value, words: &str) -> &Self {
        assert_eq!(self.of_schema(object), "", "{object}");
        let said = self.of_check(1, object);
        assert!(said.contains(words), "{object}: no {words:?} in {said:?}");
        self
    }
}
