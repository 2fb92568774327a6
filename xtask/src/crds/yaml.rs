//! Gives the same YAML text to kubectl and to kubeschema, and compares the verdicts that follow.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::kubectl;
use super::spellings::Dealer;
use crate::lab::Server;
use crate::lab::crd::Installed;
use crate::oracle::Verdict;
use crate::schema::Kind;
use crate::text::brief;
use crate::tool::{Tool, output_of};

const FIELDS_IN_A_FILE: usize = 6;
/// The server holds back its answers about a new kind for some seconds, so many files wait together.
const FILES_AT_ONCE: usize = 12;

enum Outcome {
    /// With kubectl's error.
    NotInstalled(String),
    Compared {
        resources: usize,
        failures: Vec<String>,
    },
}

pub(super) struct Trial<'a> {
    pub tool: &'a Tool,
    pub server: &'a Server,
    pub is_verbose: bool,
    pub keep: Option<&'a Path>,
}

impl Trial<'_> {
    pub(super) fn run(&self, seed: u64, count: usize) -> Result<bool> {
        let (folder, mut dealer) = (TempDir::with_prefix("kubeschema-yaml-")?, Dealer::new(seed));
        kubectl::configure(self.server, folder.path())?;
        let names: Vec<String> = (0..count).map(|index| format!("y{index}.yaml")).collect();
        for (index, name) in names.iter().enumerate() {
            let text = dealer.definition(&format!("seed{seed}.yaml.example"), &format!("Y{index}"), FIELDS_IN_A_FILE);
            fs::write(folder.path().join(name), text)?;
        }
        let try_file = |name: &String| match kubectl::applied(folder.path(), &folder.path().join(name))? {
            Ok(stored) => self.compare(&folder.path().join(name), &stored),
            Err(error) => Ok(Outcome::NotInstalled(error)),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(FILES_AT_ONCE).build()?;
        let outcomes = pool.install(|| names.par_iter().with_max_len(1).map(try_file).collect::<Result<Vec<_>>>())?;
        let (mut installed, mut resources, mut failed) = (0, 0, 0);
        for (name, outcome) in names.iter().zip(outcomes) {
            let failures = match outcome {
                Outcome::Compared { resources: compared, failures } => {
                    resources += compared;
                    failures
                }
                Outcome::NotInstalled(error) => {
                    if self.is_verbose {
                        say!("kubectl refuses {name}: {}", brief(&error, 500));
                    }
                    continue;
                }
            };
            installed += 1;
            failures.iter().for_each(|failure| say!("{name}: {failure}"));
            failed += usize::from(!failures.is_empty());
            if let Some(keep) = self.keep.filter(|_| !failures.is_empty()) {
                fs::create_dir_all(keep)?;
                fs::copy(folder.path().join(name), keep.join(name))?;
            }
        }
        say!(
            "{count} files: kubectl installs {installed}; {resources} resources compared; {failed} refused or misread"
        );
        Ok(failed == 0 && installed > 0)
    }

    fn compare(&self, file: &Path, stored: &Value) -> Result<Outcome> {
        let only = |failure: String| Ok(Outcome::Compared { resources: 0, failures: vec![failure] });
        let out = file.with_extension("out");
        if let Err(error) = output_of(self.tool.command().arg("build").arg(file).arg("-o").arg(&out)) {
            return only(format!("REFUSED: {}", brief(&error.to_string(), 400)));
        }
        let definition = json!({
            "apiVersion": stored["apiVersion"], "kind": stored["kind"],
            "metadata": {"name": stored["metadata"]["name"]}, "spec": stored["spec"],
        });
        let installed = Installed::new(&self.server.oracle, &definition)?.map_err(anyhow::Error::msg)?;
        let group = out.join("crds").join(stored["spec"]["group"].as_str().unwrap_or_default());
        if fs::read_dir(group)?.count() != installed.kinds().count() {
            return only("the served versions differ".to_owned());
        }
        let (mut resources, mut failures) = (0, Vec::new());
        for kind in installed.kinds() {
            let schema: Value = serde_json::from_slice(&fs::read(out.join("crds").join(kind.file()))?)?;
            let validator = jsonschema::draft7::new(&schema)?;
            for resource in probes(&kind, &schema) {
                resources += 1;
                match (self.server.oracle.ask(&resource)?, validator.is_valid(&resource)) {
                    (Verdict::Accept, false) => failures.push(format!("FALSE REJECTION of {}", resource["spec"])),
                    (Verdict::Reject(causes), true) => {
                        failures.push(format!("miss of {}: {}", resource["spec"], causes[0]))
                    }
                    _ => {}
                }
            }
        }
        Ok(Outcome::Compared { resources, failures })
    }
}

fn fields(root: &Value) -> impl Iterator<Item = (&String, &Value)> {
    root["properties"]["spec"]["properties"].as_object().into_iter().flatten()
}

/// Resources that set one field each, to what either side names there and to a few values of its type.
fn probes(kind: &Kind, ours: &Value) -> Vec<Value> {
    let names: BTreeSet<&String> = fields(kind.schema.keywords).chain(fields(ours)).map(|(name, _)| name).collect();
    let mut resources = Vec::new();
    for name in names {
        let [stored, emitted] =
            [kind.schema.keywords, ours].map(|root| &root["properties"]["spec"]["properties"][name]);
        let listed = [&stored["enum"], &emitted["enum"], &emitted["else"]["enum"]];
        let mut values: Vec<Value> = listed.into_iter().filter_map(Value::as_array).flatten().cloned().collect();
        let keys = [stored, emitted].into_iter().filter_map(|schema| schema["properties"].as_object()).flatten();
        values.extend(keys.map(|(key, _)| json!({key: 1})));
        values.extend(everyday_values(stored).as_array().into_iter().flatten().cloned());
        for value in values {
            let mut resource = kind.bare();
            resource["spec"] = json!({name: value});
            resources.extend((!resources.contains(&resource)).then_some(resource));
        }
    }
    resources
}

fn everyday_values(stored: &Value) -> Value {
    match stored["type"].as_str() {
        Some("string") => json!([null, "", "a", "ab", "abc", "abcd", 1]),
        Some("object") => {
            json!([{}, {"a": 1}, {"a": null}, {"a": 2}, {"b": 1}, {"a": 1, "b": 1}, {"a": 2, "b": 1}, {"b": null}, {"": 1}])
        }
        Some("array") => {
            json!([[], [1], [null], [null, 2], [2], [{}], [{"a": 1}], [{"a": null}], [{"b": {"c": 1}}], [[{"a": 1}]]])
        }
        _ => json!([-1, 0, 1, 2, 3, 1000, 2_147_483_648_i64, "a", true]),
    }
}
