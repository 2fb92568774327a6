//! Asks an API server whether it would create or apply an object: a dry run with strict field validation.

mod cause;
mod stored;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::tls::TlsConfig;

pub(crate) use cause::Cause;
pub(crate) use stored::Stored;

/// The bearer token of every lab server.
pub(crate) const TOKEN: &str = "lab";

const JSON: &str = "application/json";
const DRY_RUN: &str = "dryRun=All&fieldValidation=Strict";

/// Fragments of the messages that depend on the cluster's state or flags.
const ABOUT_THE_CLUSTER: [&str; 9] = [
    "already allocated",
    "failed to allocate",
    "not in the valid range",
    "not configured on this cluster",
    "not configured for dual-stack",
    "retrieve namespace",
    "admin access to devices",
    "serviceAccountName is not set",
    "namespace sent on the request",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    Accept,
    /// Never empty.
    Reject(Vec<Cause>),
    /// The answer was about the cluster and not the object: no such kind, a conflict, an allocation, admission.
    Unknown(String),
}

impl Verdict {
    /// The checks that fired, by their signatures.
    pub(crate) fn signatures(&self) -> BTreeSet<String> {
        match self {
            Self::Reject(causes) => causes.iter().map(Cause::signature).collect(),
            _ => BTreeSet::new(),
        }
    }
}

struct Answer {
    status: u16,
    warnings: Vec<String>,
    body: Vec<u8>,
}

struct Resource {
    plural: String,
    namespaced: bool,
}

pub(crate) struct Oracle {
    agent: ureq::Agent,
    port: u16,
    /// By API version, then by kind.
    resources: Mutex<HashMap<String, HashMap<String, Resource>>>,
}

impl Oracle {
    pub(crate) fn new(port: u16) -> Self {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, which loopback does not need")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        // The server is on loopback and signs its own certificate.
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).disable_verification(true);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        Self { agent: config.build().new_agent(), port, resources: Mutex::default() }
    }

    pub(crate) fn ask(&self, object: &Value) -> Result<Verdict> {
        let (status, body) = self.dry_run(object)?;
        Ok(if status < 300 { Verdict::Accept } else { refusal(status, &parse(&body)) })
    }

    /// The same, but an object that admission forbids counts as rejected.
    pub(crate) fn admits(&self, object: &Value) -> Result<Verdict> {
        let (status, body) = self.dry_run(object)?;
        Ok(match status {
            ..300 => Verdict::Accept,
            403 => Verdict::Reject(Cause::all_of(&parse(&body))),
            _ => refusal(status, &parse(&body)),
        })
    }

    /// The verdict, and with an acceptance the object as the server would store it.
    pub(crate) fn echo(&self, object: &Value) -> Result<(Verdict, Value)> {
        let (status, body) = self.dry_run(object)?;
        Ok(if status < 300 { (Verdict::Accept, parse(&body)) } else { (refusal(status, &parse(&body)), Value::Null) })
    }

    /// The same as `ask`, but an object that the server warns of counts as rejected.
    pub(crate) fn warns(&self, object: &Value) -> Result<Verdict> {
        let Some(path) = self.collection(object)? else { return self.ask(object) };
        let answer = self.send("POST", &format!("{path}?{DRY_RUN}"), JSON, Some(object))?;
        let causes: Vec<Cause> =
            answer.warnings.into_iter().map(|message| Cause { field: String::new(), message }).collect();
        Ok(match answer.status {
            300.. => refusal(answer.status, &parse(&answer.body)),
            _ if causes.is_empty() => Verdict::Accept,
            _ => Verdict::Reject(causes),
        })
    }

    /// The verdict on a server-side apply, over whatever is stored under the object's name.
    pub(crate) fn ask_to_apply(&self, object: &Value) -> Result<Verdict> {
        Ok(match self.apply(object, DRY_RUN)? {
            (..300, _) => Verdict::Accept,
            (status, answer) => refusal(status, &answer),
        })
    }

    fn apply(&self, object: &Value, query: &str) -> Result<(u16, Value)> {
        let Some(path) = self.path_of(object)? else { return Ok((404, json!({"message": "it has no path"}))) };
        let path = format!("{path}?fieldManager=lab&force=true&{query}");
        match self.send("PATCH", &path, "application/apply-patch+yaml", Some(object)) {
            Ok(answer) => Ok((answer.status, parse(&answer.body))),
            // As in `dry_run`.
            Err(error) => self
                .exchange("GET", "/version", None)
                .map(|_| (500, json!({"message": format!("no answer: {error:#}")}))),
        }
    }

    fn path_of(&self, object: &Value) -> Result<Option<String>> {
        let name = object["metadata"]["name"].as_str().filter(|name| is_path_segment(name));
        Ok(self.collection(object)?.zip(name).map(|(collection, name)| format!("{collection}/{name}")))
    }

    pub(crate) fn get(&self, path: &str) -> Result<Value> {
        let (status, answer) = self.request("GET", path, None)?;
        ensure!(status == 200, "GET {path} on port {} gave status {status}: {}", self.port, answer["message"]);
        Ok(answer)
    }

    /// Any request. An answer that is not JSON comes back as `{"message": text}`.
    pub(crate) fn request(&self, method: &str, path: &str, body: Option<&Value>) -> Result<(u16, Value)> {
        let (status, body) = self.exchange(method, path, body)?;
        Ok((status, parse(&body)))
    }

    fn dry_run(&self, object: &Value) -> Result<(u16, Vec<u8>)> {
        let Some(path) = self.collection(object)? else { return Ok((404, b"the kind is not served".to_vec())) };
        self.exchange("POST", &format!("{path}?{DRY_RUN}"), Some(object)).or_else(|error| {
            // Some objects make a handler panic, which drops the connection and leaves the server running.
            self.exchange("GET", "/version", None)?;
            Ok((500, format!("no answer: {error:#}").into_bytes()))
        })
    }

    fn exchange(&self, method: &str, path: &str, body: Option<&Value>) -> Result<(u16, Vec<u8>)> {
        self.send(method, path, JSON, body).map(|answer| (answer.status, answer.body))
    }

    fn send(&self, method: &str, path: &str, content_type: &str, body: Option<&Value>) -> Result<Answer> {
        let body = body.map(serde_json::to_vec).transpose()?.unwrap_or_default();
        let attempt = || -> Result<Answer> {
            let request = ureq::http::Request::builder()
                .method(method)
                .uri(format!("https://127.0.0.1:{}{path}", self.port))
                .header("Authorization", format!("Bearer {TOKEN}"))
                .header("Content-Type", content_type)
                .header("Accept", JSON)
                .header("Accept-Encoding", "identity")
                .body(&body[..])?;
            let mut response = self.agent.run(request)?;
            let warnings = response.headers().get_all("Warning").iter();
            let warnings = warnings.map(|header| String::from_utf8_lossy(header.as_bytes()).into_owned()).collect();
            let body = response.body_mut().with_config().limit(1 << 28).read_to_vec()?;
            Ok(Answer { status: response.status().as_u16(), warnings, body })
        };
        // The server may have closed an idle connection.
        attempt().or_else(|_| attempt()).with_context(|| format!("{method} {path} on port {}", self.port))
    }

    pub(crate) fn collection(&self, object: &Value) -> Result<Option<String>> {
        let (Some(api_version), Some(kind)) = (object["apiVersion"].as_str(), object["kind"].as_str()) else {
            return Ok(None);
        };
        if !api_version.split('/').all(is_path_segment) {
            return Ok(None);
        }
        let base = format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" });
        let mut known = self.resources.lock().unwrap_or_else(PoisonError::into_inner);
        // A kind that was missing is looked up again, since a CRD may have added it.
        if !known.get(api_version).is_some_and(|kinds| kinds.contains_key(kind)) {
            known.insert(api_version.to_owned(), creatable(&self.request("GET", &base, None)?.1));
        }
        Ok(known[api_version].get(kind).map(|Resource { plural, namespaced }| {
            let namespace = object["metadata"]["namespace"].as_str().filter(|name| is_path_segment(name));
            match namespaced {
                true => format!("{base}/namespaces/{}/{plural}", namespace.unwrap_or("default")),
                false => format!("{base}/{plural}"),
            }
        }))
    }
}

fn parse(body: &[u8]) -> Value {
    serde_json::from_slice(body).unwrap_or_else(|_| json!({"message": String::from_utf8_lossy(body)}))
}

fn is_path_segment(text: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    text.chars().all(is_plain) && !text.trim_matches('.').is_empty()
}

fn creatable(discovery: &Value) -> HashMap<String, Resource> {
    let resource = |listed: &Value| {
        let plural = listed["name"].as_str().filter(|name| !name.contains('/'))?.to_owned();
        listed["verbs"].as_array()?.iter().find(|verb| *verb == "create")?;
        Some((listed["kind"].as_str()?.to_owned(), Resource { plural, namespaced: listed["namespaced"] == true }))
    };
    discovery["resources"].as_array().into_iter().flatten().filter_map(resource).collect()
}

pub(crate) fn refusal(status: u16, answer: &Value) -> Verdict {
    let mut causes = Cause::all_of(answer);
    causes.retain(|cause| !ABOUT_THE_CLUSTER.iter().any(|fragment| cause.message.contains(fragment)));
    // Server-side apply reports a manifest that it cannot read as a fault of its own.
    let is_unreadable = answer["message"].as_str().is_some_and(|message| message.contains("typed patch object"));
    if (matches!(status, 400 | 422) || is_unreadable) && !causes.is_empty() {
        Verdict::Reject(causes)
    } else {
        Verdict::Unknown(format!("status {status}: {}", answer["message"].as_str().unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(messages: &[&str]) -> Value {
        let causes: Vec<Value> = messages.iter().map(|message| json!({"field": "spec", "message": message})).collect();
        json!({"message": messages.join(", "), "details": {"causes": causes}})
    }

    #[test]
    fn only_causes_about_the_object_reject_it() {
        assert!(matches!(refusal(422, &status(&["already allocated"])), Verdict::Unknown(_)));
        assert!(matches!(refusal(409, &status(&["taken"])), Verdict::Unknown(_)));
        let expected = Verdict::Reject(vec![Cause { field: "spec".into(), message: "too odd".into() }]);
        assert_eq!(refusal(422, &status(&["already allocated", "too odd"])), expected);
    }

    #[test]
    fn an_objects_text_cannot_steer_the_request() {
        for text in ["", "..", "a/b", "a?b", "a#", "a b", "%2e"] {
            assert!(!is_path_segment(text), "{text}");
        }
        assert!(is_path_segment("rbac.authorization.k8s.io"));
    }

    #[test]
    fn subresources_and_read_only_kinds_cannot_be_created() {
        let kinds = creatable(&json!({"resources": [
            {"name": "pods", "kind": "Pod", "namespaced": true, "verbs": ["create"]},
            {"name": "pods/eviction", "kind": "Eviction", "verbs": ["create"]},
            {"name": "componentstatuses", "kind": "ComponentStatus", "verbs": ["get"]},
        ]}));
        assert_eq!(kinds.keys().collect::<Vec<_>>(), ["Pod"]);
    }
}
