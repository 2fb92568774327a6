//! What a workload's controller makes of it: pods, a CronJob's Jobs and a StatefulSet's claims.
//!
//! The server checks a template less strictly than the objects that are made from it. So it takes some workloads that
//! then never start, and say so only in an event. Validating those objects here finds that out in time.

use serde_json::{Value, json};

use crate::field_path::{FieldPath, Step, follow, set};
use crate::overlay::Layer;
use crate::unknown;
use crate::validate::Diagnostic;

/// The longest that a controller's hash of a template can be.
const HASH: &str = "bbbbbbbbbb";

/// An object that a controller would create.
pub(super) struct Made {
    pub object: Value,
    /// Such as "pods".
    noun: &'static str,
    /// The path of its template in the workload.
    template: Vec<Step>,
    /// The fields that the controller sets, each with the field of the workload that it takes them from.
    derived: Vec<(Vec<Step>, Vec<Step>)>,
}

fn fields(path: &str) -> Vec<Step> {
    path.split('.').map(|name| Step::Field(name.into())).collect()
}

/// The workload must be valid.
pub(super) fn made_from(workload: &Value) -> Vec<Made> {
    let pod = |owner: &str, labels: &[&str]| Made::new(workload, "Pod", fields("spec.template"), owner, labels);
    let of_job = ["job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"];
    match (workload["apiVersion"].as_str().unwrap_or_default(), workload["kind"].as_str().unwrap_or_default()) {
        ("apps/v1", "Deployment") => pod("ReplicaSet", &["pod-template-hash"]).into_iter().collect(),
        ("apps/v1", "DaemonSet") => {
            pod("DaemonSet", &["controller-revision-hash", "pod-template-generation"]).into_iter().collect()
        }
        ("apps/v1", kind @ "ReplicaSet") | ("v1", kind @ "ReplicationController") => {
            pod(kind, &[]).into_iter().collect()
        }
        ("batch/v1", "Job") => pod("Job", &of_job).into_iter().collect(),
        ("batch/v1", "CronJob") => {
            let job = Made::new(workload, "Job", fields("spec.jobTemplate"), "CronJob", &[]);
            job.into_iter()
                .chain(Made::new(workload, "Pod", fields("spec.jobTemplate.spec.template"), "Job", &of_job))
                .collect()
        }
        ("apps/v1", "StatefulSet") => {
            let labels = ["statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"];
            pod("StatefulSet", &labels).map(|pod| of_stateful_set(workload, pod)).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn of_stateful_set(set: &Value, mut pod: Made) -> Vec<Made> {
    let name = set["metadata"]["name"].as_str().map_or_else(|| unknown::instead_of(""), str::to_owned);
    let revision = [fields("metadata.labels"), vec![Step::Key("controller-revision-hash".into())]].concat();
    pod.derive(revision, format!("{name}-{HASH}").into(), fields("metadata.name"));
    pod.derive(fields("spec.hostname"), format!("{name}-0").into(), fields("metadata.name"));
    pod.derive(fields("spec.subdomain"), set["spec"]["serviceName"].clone(), fields("spec.serviceName"));

    let mut claims = Vec::new();
    for (index, template) in set["spec"]["volumeClaimTemplates"].as_array().into_iter().flatten().enumerate() {
        let path = [fields("spec.volumeClaimTemplates"), vec![Step::Item(index)]].concat();
        let (own_name, name_path) = (&template["metadata"]["name"], [path.clone(), fields("metadata.name")].concat());
        let claim_name = format!("{}-{name}-0", own_name.as_str().unwrap_or_default());
        // A claim takes the place of the volume of its name.
        let volumes = pod.object["spec"]["volumes"].as_array().map_or(&[][..], Vec::as_slice);
        let position = volumes.iter().position(|volume| volume["name"] == *own_name).unwrap_or(volumes.len());
        let volume = json!({"name": own_name, "persistentVolumeClaim": {"claimName": claim_name}});
        pod.derive([fields("spec.volumes"), vec![Step::Item(position)]].concat(), volume, name_path.clone());
        claims.extend(Made::new(set, "PersistentVolumeClaim", path, "StatefulSet", &[]).map(|mut claim| {
            claim.derive(fields("metadata.name"), claim_name.into(), name_path);
            claim
        }));
    }
    [pod].into_iter().chain(claims).collect()
}

impl Made {
    /// `labels` are those that the controller adds. None if the template is not known.
    fn new(workload: &Value, kind: &str, template: Vec<Step>, owner: &str, labels: &[&str]) -> Option<Self> {
        let written = follow(workload, &template).filter(|own| own["spec"].is_object())?;
        let any = Value::from(unknown::instead_of(""));
        let mut metadata = json!({
            "name": any,
            "ownerReferences": [{"apiVersion": any, "kind": owner, "name": any, "uid": any, "controller": true}],
        });
        let copied = [("namespace", workload), ("labels", written), ("annotations", written), ("finalizers", written)];
        for (field, from) in copied.into_iter().filter(|(field, from)| !from["metadata"][field].is_null()) {
            metadata[field] = from["metadata"][field].clone();
        }
        let (api_version, noun) = match kind {
            "Pod" => ("v1", "pods"),
            "Job" => ("batch/v1", "Jobs"),
            _ => ("v1", "claims"),
        };
        let mut object = json!({"apiVersion": api_version, "kind": kind});
        (object["metadata"], object["spec"]) = (metadata, written["spec"].clone());
        for label in labels {
            set(&mut object, &[fields("metadata.labels"), vec![Step::Key((*label).into())]].concat(), any.clone());
        }
        Some(Self { object, noun, template, derived: Vec::new() })
    }

    fn derive(&mut self, path: Vec<Step>, value: Value, source: Vec<Step>) {
        set(&mut self.object, &path, value);
        self.derived.push((path, source));
    }

    /// The workload's warning for one of this object's diagnostics. A house rule is not the server's, and refuses no pod.
    pub(super) fn warning(&self, diagnostic: &Diagnostic) -> Option<Diagnostic> {
        if !diagnostic.is_error() || diagnostic.layer == Layer::User || diagnostic.rule.starts_with("kind/") {
            return None;
        }
        let (noun, message, rule) = (self.noun, diagnostic.message(), &diagnostic.rule);
        let (path, place) = match self.derived.iter().find(|(own, _)| diagnostic.path.0.starts_with(own)) {
            Some((own, source)) => (source.clone(), format!("this goes into their {}, which ", FieldPath(own.clone()))),
            None => ([&self.template[..], &diagnostic.path.0].concat(), String::new()),
        };
        let message = format!("the server will refuse its {noun}: {place}{message} ({rule})");
        let warning = Diagnostic::warning(path, "controller/refused", message);
        Some(if diagnostic.is_about_key && place.is_empty() { warning.about_key() } else { warning })
    }
}
