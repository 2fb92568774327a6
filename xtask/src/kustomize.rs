//! Compares the schemas of Kustomization and Component with the real `kustomize`.
//!
//! It tries every file that is one change away from a sample. The mutation engine is not used, since its strings include
//! addresses, which kustomize would fetch.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use jsonschema::{PatternCache, Validator};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::compare::{Answers, Options, Side, Tally, reason_to_miss};
use crate::json::{descendants, members, remove, replaced};
use crate::oracle::{Cause, Verdict};
use crate::setup::{compile, rejections};
use crate::tool::{Tool, output_of};

const GROUP: &str = "kustomize.config.k8s.io";
const KINDS: [(&str, &str); 2] = [("Kustomization", "v1beta1"), ("Component", "v1alpha1")];
/// Stands in for helm, since no chart is under test.
const HELM: &str = "#!/bin/sh\nif [ \"$1\" = version ]; then echo v3.0.0; fi\n";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Try only this many of the changed files
    #[arg(long)]
    changes: Option<usize>,
    #[command(flatten)]
    options: Options,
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

pub(crate) fn run(args: &Args) -> Result<bool> {
    let plan: Plan = kubeschema::internals::strict_document(include_str!("kustomize.yaml"))?;
    say!("kustomize {}", String::from_utf8_lossy(&output_of(Command::new("kustomize").arg("version"))?).trim());
    let (differ, mut tally) = (Differ::new(&plan)?, Tally::new(&args.options));
    let mut rng = fastrand::Rng::with_seed(args.options.seed);
    let samples: Vec<Value> = plan.fields.iter().map(|(name, value)| file_with(name, value)).collect();
    let mut changed: Vec<Value> = plan.fields.iter().flat_map(|(name, value)| plan.changes_of(name, value)).collect();
    rng.shuffle(&mut changed);
    changed.truncate(args.changes.unwrap_or(usize::MAX));
    let mut files = [&samples[..], &plan.cases, &changed].concat();
    for file in &mut files {
        let (kind, version) = KINDS[rng.usize(..KINDS.len())];
        (file["kind"], file["apiVersion"]) = (kind.into(), format!("{GROUP}/{version}").into());
    }
    let answers = files.par_iter().map(|file| differ.compare(file)).collect::<Result<Vec<_>>>()?;
    for (index, (file, answers)) in files.iter().zip(&answers).enumerate() {
        let is_sample = index < samples.len();
        ensure!(!is_sample || answers.reference == Verdict::Accept, "{file} is invalid: {:?}", answers.reference);
        tally.add(file, &[], answers);
    }
    tally.shrink(|file| differ.compare(file))?;
    tally.report()
}

/// A file with one field, and an object for it to work on.
fn file_with(name: &str, value: &Value) -> Value {
    json!({"resources": ["web.yaml"], name: value})
}

impl Plan {
    /// The files in which a value at or under this field is replaced or left out, or has its key misspelt.
    fn changes_of(&self, name: &str, value: &Value) -> Vec<Value> {
        let (file, mut changed) = (file_with(name, value), Vec::new());
        for (inner, value) in descendants(value) {
            let pointer = format!("/{name}{inner}");
            changed.extend(self.replacements.iter().map(|other| replaced(&file, &pointer, other.clone())));
            let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
            let mut without = file.clone();
            remove(&mut without, &pointer);
            for spelling in [key.to_uppercase(), format!("{key}x")] {
                let mut misspelt = without.clone();
                if let Some(Value::Object(fields)) = misspelt.pointer_mut(parent) {
                    fields.insert(spelling, value.clone());
                    changed.push(misspelt);
                }
            }
            changed.push(without);
        }
        changed
    }
}

/// The keys of the object that `within` points to, in this value and in all those beneath it.
fn keys_in<'v>(value: &'v Value, within: &str) -> BTreeSet<&'v String> {
    let objects = descendants(value).into_iter().filter_map(|(_, inner)| inner.pointer(within));
    objects.flat_map(members).map(|(key, _)| key).collect()
}

struct Differ<'p> {
    plan: &'p Plan,
    /// By kind.
    validators: IndexMap<&'static str, Validator>,
    folder: TempDir,
}

impl<'p> Differ<'p> {
    fn new(plan: &'p Plan) -> Result<Self> {
        let folder = TempDir::with_prefix("kubeschema-kustomize-")?;
        output_of(Tool::find()?.command().args(["build", "--crds=kustomize", "-o"]).arg(folder.path().join("out")))?;
        let (mut validators, samples) = (IndexMap::new(), json!(plan.fields));
        for (kind, version) in KINDS {
            let path = folder.path().join(format!("out/crds/{GROUP}/{}_{version}.json", kind.to_lowercase()));
            let schema: Value = serde_json::from_str(&crate::workspace::read(&path)?)?;
            let unsampled = &keys_in(&schema, "/properties") - &keys_in(&samples, "");
            ensure!(unsampled.is_empty(), "no sample has the fields {unsampled:?}");
            validators.insert(kind, compile(&path, &PatternCache::default())?);
        }
        let helm = folder.path().join("helm");
        fs::write(&helm, HELM)?;
        fs::set_permissions(&helm, fs::Permissions::from_mode(0o755))?;
        Ok(Self { plan, validators, folder })
    }

    fn compare(&self, file: &Value) -> Result<Answers> {
        let error = self.error_of_kustomize(file)?;
        let excuse = error.as_deref().and_then(|error| reason_to_miss(&self.plan.misses, error));
        let verdict =
            error.map_or(Verdict::Accept, |message| Verdict::Reject(vec![Cause { field: String::new(), message }]));
        let validator = &self.validators[file["kind"].as_str().unwrap_or_default()];
        let mut answers = Answers::new(verdict, [(Side::Schema, rejections(validator, file))]);
        answers.allow_miss(Side::Schema, excuse);
        Ok(answers)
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
