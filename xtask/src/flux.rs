//! `cargo xtask flux`: compares what `kubeschema render` makes of random Flux Kustomizations with `flux build`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fastrand::Rng;
use kubeschema::internals::{kubectl_documents, merge, strict_document};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::peers;
use crate::tool::{Tool, output_of};

const SUBSTITUTIONS: &str = include_str!("../../tests/fixtures/render/substitutions.txt");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The same seed gives the same Kustomizations [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many to compare
    #[arg(long, default_value_t = 200)]
    count: usize,
}

/// `flux.yaml`.
#[derive(Deserialize)]
struct Samples {
    files: indexmap::IndexMap<String, String>,
    paths: Vec<String>,
    /// Each is merged into some of the Kustomizations' `spec`.
    settings: Vec<Value>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, flux) = (Tool::find()?, peers::from_conda("flux", "flux")?);
    let samples: Samples = strict_document(include_str!("flux.yaml"))?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    say!("--seed {seed}");
    let (mut rng, mut built, mut differences) = (Rng::with_seed(seed), 0, 0);
    for _ in 0..args.count {
        let mut spec =
            json!({"interval": "1h", "prune": true, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}});
        spec["path"] = json!(rng.choice(&samples.paths));
        samples.settings.iter().filter(|_| rng.u8(..3) == 0).for_each(|settings| merge(&mut spec, settings));
        let folder = repository(&samples, &spec)?;

        let ours = objects_of(Command::new(&tool.binary).args(["render", "sync.yaml"]), folder.path());
        let mut build = Command::new(&flux);
        build.args(["build", "kustomization", "sync", "--dry-run", "--kustomization-file", "sync.yaml", "--path"]);
        let theirs = objects_of(build.arg(spec["path"].as_str().context("flux.yaml has no path")?), folder.path());
        built += usize::from(theirs.is_ok());
        if ours.as_ref().ok() != theirs.as_ref().ok() {
            differences += 1;
            say!("DIFFERENT for {spec}");
            for (side, own, other) in [("kubeschema", &ours, &theirs), ("flux", &theirs, &ours)] {
                let is_own = |object: &&String| other.as_ref().is_ok_and(|other| !other.contains(*object));
                own.iter().flatten().filter(is_own).for_each(|object| say!("  only {side}: {object}"));
                own.as_ref().err().into_iter().for_each(|error| say!("  {error}"));
            }
        }
    }
    say!("{} Kustomizations, of which flux builds {built}; {differences} differ", args.count);
    Ok(differences == 0 && built > 0)
}

fn repository(samples: &Samples, spec: &Value) -> Result<TempDir> {
    let forms = SUBSTITUTIONS.lines().filter_map(|line| Some(line.split_once(" => ")?.0));
    let data: Value = forms.enumerate().map(|(index, form)| (format!("form{index}"), form)).collect();
    let forms = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "forms"}, "data": data});
    let (api_version, metadata) =
        ("kustomize.toolkit.fluxcd.io/v1", json!({"name": "sync", "namespace": "flux-system"}));
    let sync = json!({"apiVersion": api_version, "kind": "Kustomization", "metadata": metadata, "spec": spec});

    let folder = TempDir::with_prefix("kubeschema-flux-")?;
    let made = [("plain/forms.yaml".to_owned(), forms.to_string()), ("sync.yaml".to_owned(), sync.to_string())];
    for (path, text) in samples.files.clone().into_iter().chain(made) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().context("a file has no folder")?)?;
        fs::write(path, text)?;
    }
    Ok(folder)
}

/// Without the Kustomization itself, and without the labels by which Flux knows its own objects.
fn objects_of(command: &mut Command, folder: &Path) -> Result<BTreeSet<String>> {
    let mut objects = kubectl_documents(&String::from_utf8(output_of(command.current_dir(folder))?)?)?;
    objects.retain(|object| object["kind"] != "Kustomization" && !object.is_null());
    for object in &mut objects {
        if let Some(metadata) = object["metadata"].as_object_mut() {
            let labels = metadata.get_mut("labels").and_then(Value::as_object_mut);
            labels
                .into_iter()
                .for_each(|labels| labels.retain(|key, _| !key.starts_with("kustomize.toolkit.fluxcd.io/name")));
            metadata.retain(|_, part| *part != json!({}));
        }
        object.sort_all_objects();
    }
    Ok(objects.iter().map(Value::to_string).collect())
}
