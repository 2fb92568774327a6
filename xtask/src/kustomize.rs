//! Compares the schemas of Kustomization and Component with the real `kustomize`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use jsonschema::Validator;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::text::brief;
use crate::tool::{Tool, output_of};

const GROUP: &str = "kustomize.config.k8s.io";
const KINDS: [(&str, &str); 2] = [("Kustomization", "v1beta1"), ("Component", "v1alpha1")];
/// Stands in for helm, since no chart is on trial.
const HELM: &str = "#!/bin/sh\nif [ \"$1\" = version ]; then echo v3.0.0; fi\n";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Chooses the changed files, and the kind of each
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Try only this many of the changed files
    #[arg(long)]
    changes: Option<usize>,
}

/// See kustomize.yaml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    files: IndexMap<String, String>,
    fields: Map<String, Value>,
    replacements: Vec<Value>,
    cases: Vec<Value>,
    misses: IndexMap<String, Vec<String>>,
}

enum Outcome<'p> {
    BothAccept,
    BothRefuse,
    ListedMiss(&'p str),
    Fault(String),
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let plan: Plan = kubeschema::internals::strict_document(include_str!("kustomize.yaml"))?;
    let version = output_of(Command::new("kustomize").arg("version"))?;
    let judge = Judge::new(&plan)?;
    let mut random = fastrand::Rng::with_seed(args.seed);
    let mut changed = plan.changed_files();
    random.shuffle(&mut changed);
    changed.truncate(args.changes.unwrap_or(usize::MAX));
    let samples = plan.fields.iter().map(|(name, value)| (file_with(name, value.clone()), true));
    let others = plan.cases.iter().cloned().chain(changed).map(|file| (file, false));
    let trials: Vec<_> = samples.chain(others).map(|trial| (trial, random.usize(..KINDS.len()))).collect();
    let outcomes = trials.par_iter().map(|((file, is_sample), kind)| judge.compare(file, *kind, *is_sample));
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;

    say!("kustomize {}, seed {}: {} files", String::from_utf8_lossy(&version).trim(), args.seed, outcomes.len());
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for outcome in &outcomes {
        let label = match outcome {
            Outcome::BothAccept => "both accept".to_owned(),
            Outcome::BothRefuse => "both refuse".to_owned(),
            Outcome::ListedMiss(reason) => format!("missed: {reason}"),
            Outcome::Fault(fault) => {
                say!("{fault}");
                "faults".to_owned()
            }
        };
        *counts.entry(label).or_default() += 1;
    }
    counts.iter().for_each(|(label, count)| say!("{count:6} {label}"));
    Ok(!counts.contains_key("faults"))
}

/// A file with one field, and an object for it to work on.
fn file_with(name: &str, value: Value) -> Value {
    json!({"resources": ["web.yaml"], name: value})
}

impl Plan {
    fn changed_files(&self) -> Vec<Value> {
        let mut files = Vec::new();
        for (name, value) in &self.fields {
            files.extend(self.changes_of(value).into_iter().map(|changed| file_with(name, changed)));
            files.extend(other_spellings(name).map(|spelling| file_with(&spelling, value.clone())));
        }
        files
    }

    /// Every value that is one change away.
    fn changes_of(&self, value: &Value) -> Vec<Value> {
        let mut changes = self.replacements.clone();
        for item in value.as_array().into_iter().flatten() {
            changes.extend(self.changes_of(item).into_iter().map(|changed| json!([changed])));
        }
        let Value::Object(fields) = value else { return changes };
        for (name, field) in fields {
            let mut others = fields.clone();
            others.shift_remove(name);
            let beside_others = |name: &str, field: Value| {
                let mut fields = others.clone();
                fields.insert(name.to_owned(), field);
                Value::Object(fields)
            };
            changes.extend(self.changes_of(field).into_iter().map(|changed| beside_others(name, changed)));
            changes.extend(other_spellings(name).map(|spelling| beside_others(&spelling, field.clone())));
            changes.push(others.into());
        }
        changes
    }

    fn reason_to_miss(&self, error: &str) -> Option<&str> {
        let explains = |pieces: &[String]| pieces.iter().any(|piece| error.contains(piece));
        self.misses.iter().find(|(_, pieces)| explains(pieces)).map(|(reason, _)| reason.as_str())
    }
}

/// Another letter case, and a typo.
fn other_spellings(name: &str) -> impl Iterator<Item = String> {
    [name.to_uppercase(), format!("{name}x")].into_iter()
}

/// The keys of all the objects in a value, or only of those under the key `within`.
fn keys_in<'v>(value: &'v Value, within: Option<&str>, keys: &mut BTreeSet<&'v str>) {
    let own = within.map_or(value, |key| &value[key]);
    keys.extend(own.as_object().into_iter().flat_map(Map::keys).map(String::as_str));
    let children = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values));
    children.for_each(|child| keys_in(child, within, keys));
}

struct Judge<'p> {
    plan: &'p Plan,
    /// In the order of `KINDS`.
    validators: Vec<Validator>,
    folder: TempDir,
}

impl<'p> Judge<'p> {
    fn new(plan: &'p Plan) -> Result<Self> {
        let folder = TempDir::with_prefix("kubeschema-kustomize-")?;
        output_of(Tool::find()?.command().args(["build", "--crds=kustomize", "-o"]).arg(folder.path().join("out")))?;
        let mut validators = Vec::new();
        for (kind, version) in KINDS {
            let path = folder.path().join(format!("out/crds/{GROUP}/{}_{version}.json", kind.to_lowercase()));
            let schema: Value = serde_json::from_str(&crate::workspace::read(&path)?)?;
            let (samples, mut declared, mut sampled) = (json!(plan.fields), BTreeSet::new(), BTreeSet::new());
            keys_in(&schema, Some("properties"), &mut declared);
            keys_in(&samples, None, &mut sampled);
            ensure!(declared.is_subset(&sampled), "no sample has the fields {:?}", &declared - &sampled);
            validators.push(jsonschema::draft7::new(&schema)?);
        }
        let helm = folder.path().join("helm");
        fs::write(&helm, HELM)?;
        fs::set_permissions(&helm, fs::Permissions::from_mode(0o755))?;
        Ok(Self { plan, validators, folder })
    }

    fn compare(&self, fields: &Value, kind: usize, is_sample: bool) -> Result<Outcome<'p>> {
        let mut file = fields.clone();
        file["kind"] = KINDS[kind].0.into();
        file["apiVersion"] = format!("{GROUP}/{}", KINDS[kind].1).into();
        let fault = |what: &str, why: &str| Outcome::Fault(format!("{what}: {file}\n  {}", brief(why, 1000)));
        Ok(match (self.error_of_kustomize(&file)?, self.validators[kind].validate(&file)) {
            (None, Ok(())) => Outcome::BothAccept,
            (None, Err(objection)) => fault("false rejection", &objection.to_string()),
            (Some(error), _) if is_sample => fault("invalid sample", &error),
            (Some(_), Err(_)) => Outcome::BothRefuse,
            (Some(error), Ok(())) => {
                self.plan.reason_to_miss(&error).map_or_else(|| fault("miss", &error), Outcome::ListedMiss)
            }
        })
    }

    fn error_of_kustomize(&self, file: &Value) -> Result<Option<String>> {
        let folder = TempDir::new_in(self.folder.path())?;
        for (name, text) in &self.plan.files {
            write(&folder.path().join(name), text)?;
        }
        write(&folder.path().join("kustomization.yaml"), &file.to_string())?;
        let mut command = Command::new("kustomize");
        command.args(["build", "--enable-helm", "--helm-command"]).arg(self.folder.path().join("helm"));
        let output = command.current_dir(folder.path()).output().context("cannot run kustomize")?;
        let printed = String::from_utf8_lossy(&output.stderr);
        let error: Vec<&str> = printed.lines().filter(|line| !line.starts_with("# Warning")).collect();
        Ok((!output.status.success()).then(|| error.join(" ")))
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
