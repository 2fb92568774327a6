//! Keeps an object on a server, so that updates to it can be tried.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Oracle, Verdict};
use crate::lab::wait_until;

const MERGE_PATCH: &str = "application/merge-patch+json";

/// It is on the server for as long as the value lives.
pub(crate) struct Stored<'o> {
    oracle: &'o Oracle,
    path: String,
}

impl<'o> Stored<'o> {
    /// Claims the object's name for the caller to store it under. None if the name is taken, or is no name.
    pub(crate) fn reserve(oracle: &'o Oracle, object: &Value) -> Result<Option<Self>> {
        let Some(path) = oracle.path_of(object)? else { return Ok(None) };
        Ok((oracle.exchange("GET", &path, None)?.0 == 404).then(|| Self { oracle, path }))
    }

    /// Stores it by server-side apply, or else says why not.
    pub(crate) fn apply(oracle: &'o Oracle, object: &Value) -> Result<Result<Self, String>> {
        let Some(stored) = Self::reserve(oracle, object)? else { return Ok(Err("its name cannot be had".into())) };
        Ok(match oracle.apply(object, "fieldValidation=Strict")? {
            (..300, _) => Ok(stored.settled(object)?),
            (_, answer) => Err(answer["message"].as_str().unwrap_or_default().to_owned()),
        })
    }

    /// Brings it to the state in which kubeschema takes it to be: a claim is bound, and a CRD is established.
    pub(crate) fn settled(self, object: &Value) -> Result<Self> {
        if object["kind"] == "PersistentVolumeClaim" {
            let bound = json!({"status": {"phase": "Bound", "capacity": object["spec"]["resources"]["requests"]}});
            self.oracle.send("PATCH", &format!("{}/status", self.path), MERGE_PATCH, Some(&bound))?;
        } else if object["kind"] == "CustomResourceDefinition" {
            let is_decided = |condition: &Value| match condition["type"].as_str() {
                Some("Established") => condition["status"] == "True",
                other => other == Some("NamesAccepted") && condition["status"] == "False",
            };
            wait_until("establish a CRD", || {
                Ok(self.oracle.get(&self.path)?["status"]["conditions"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .any(is_decided))
            })?;
        }
        Ok(self)
    }

    fn delete(&self) -> Result<()> {
        let (oracle, path) = (self.oracle, &self.path);
        if oracle.exchange("DELETE", &format!("{path}?gracePeriodSeconds=0"), None)?.0 != 404 {
            // No controller runs here that would remove them.
            oracle.send("PATCH", path, MERGE_PATCH, Some(&json!({"metadata": {"finalizers": null}})))?;
        }
        Ok(())
    }
}

impl Drop for Stored<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.delete() {
            eprintln!("{} is left on the server: {error:#}", self.path);
        }
    }
}

impl Oracle {
    /// The verdict on a server-side apply of one object over another.
    pub(crate) fn ask_to_update(&self, earlier: &Value, object: &Value) -> Result<Verdict> {
        match Stored::apply(self, earlier)? {
            Ok(_stored) => self.ask_to_apply(object),
            Err(reason) => Ok(Verdict::Unknown(format!("the earlier state cannot be stored: {reason}"))),
        }
    }
}
