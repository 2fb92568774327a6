//! A CRD on a server, for as long as the value lives.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::oracle::{Oracle, Verdict};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const WAIT_LIMIT: Duration = Duration::from_secs(60);

pub(super) struct Installed<'a> {
    oracle: &'a Oracle,
    definition: &'a Value,
}

/// One served version.
pub(super) struct Kind<'a> {
    pub definition: &'a Value,
    pub version: &'a str,
    pub schema: &'a Value,
}

impl<'a> Installed<'a> {
    /// The inner error is the server's reason to refuse the CRD. One that it already has is never replaced.
    pub(super) fn new(oracle: &'a Oracle, definition: &'a Value) -> Result<Result<Self, String>> {
        let mut sent = definition.clone();
        // There is no webhook here to convert between versions.
        sent["spec"]["conversion"] = Value::Null;
        let (status, answer) = oracle.request("POST", DEFINITIONS, Some(&sent))?;
        if status != 201 {
            return Ok(Err(answer["message"].as_str().unwrap_or_default().to_owned()));
        }
        let installed = Self { oracle, definition };
        let started = Instant::now();
        for kind in installed.kinds() {
            while let Verdict::Unknown(reason) = oracle.ask(&kind.bare())? {
                ensure!(started.elapsed() < WAIT_LIMIT, "the server does not serve {}: {reason}", kind.file());
                sleep(Duration::from_millis(50));
            }
        }
        Ok(Ok(installed))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind<'a>> {
        let definition = self.definition;
        let versions = definition["spec"]["versions"].as_array().into_iter().flatten();
        versions.filter(|version| version["served"] == true).map(move |version| Kind {
            definition,
            version: version["name"].as_str().unwrap_or_default(),
            schema: &version["schema"]["openAPIV3Schema"],
        })
    }
}

impl Drop for Installed<'_> {
    fn drop(&mut self) {
        let name = self.definition["metadata"]["name"].as_str().unwrap_or_default();
        if let Err(error) = self.oracle.request("DELETE", &format!("{DEFINITIONS}/{name}"), None) {
            eprintln!("{name} is left on the server: {error:#}");
        }
    }
}

impl Kind<'_> {
    fn names(&self) -> [&str; 2] {
        let spec = &self.definition["spec"];
        [&spec["group"], &spec["names"]["kind"]].map(|name| name.as_str().unwrap_or_default())
    }

    /// Its path under `crds/`.
    pub(super) fn file(&self) -> String {
        let [group, kind] = self.names();
        kubeschema::internals::custom_kind_file_name(group, self.version, kind)
    }

    /// A resource with a name and nothing else.
    pub(super) fn bare(&self) -> Value {
        let [group, kind] = self.names();
        json!({"apiVersion": format!("{group}/{}", self.version), "kind": kind, "metadata": {"name": "a"}})
    }
}
