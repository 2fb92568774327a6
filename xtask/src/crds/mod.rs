//! Compares the schemas built from CRDs, and `check`, with a real server that has those CRDs, on generated resources.

pub(crate) mod cluster;
mod install;
mod kubectl;
mod rules;
mod schemas;
mod search;
mod sides;
mod spellings;
mod tally;
mod values;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::checker::Checker;
use crate::lab::{Lab, NEWEST, Release};
use crate::text::brief;
use crate::tool::{Tool, output_of};
use install::Installed;
use search::Search;
use sides::Sides;
use tally::{Claims, Tally};

const RULES: &str = "x-kubernetes-validations";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders of CRDs. Resources in them serve as starting points
    sources: Vec<PathBuf>,
    /// How many random CRDs to try [default: 40, or none if there are sources]
    #[arg(long, value_name = "COUNT")]
    generated: Option<usize>,
    /// Instead, give this many oddly spelled YAML files to kubectl, which must be on PATH
    #[arg(long, value_name = "COUNT", conflicts_with_all = ["sources", "generated"])]
    yaml: Option<usize>,
    /// How many resources to try for each CEL rule, and ten times as many for each kind
    #[arg(long, value_name = "COUNT", default_value_t = 40)]
    effort: usize,
    /// The same seed tries the same CRDs and resources
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also show what the schemas are known to let through
    #[arg(long)]
    verbose: bool,
    /// Write each fault's CRD and resource to this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The server's release
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    if let Some(count) = args.yaml {
        let (tool, server) = (&Tool::find()?, &args.lab.server(args.release)?);
        return yaml::Trial { tool, server, is_verbose: args.verbose, keep: args.keep.as_deref() }
            .run(args.seed, count);
    }
    let mut rng = Rng::with_seed(args.seed);
    let (mut definitions, samples): (Vec<Value>, Vec<Value>) =
        documents(&args.sources)?.into_iter().partition(|document| document["kind"] == "CustomResourceDefinition");
    let generated = args.generated.unwrap_or(if args.sources.is_empty() { 40 } else { 0 });
    let group = format!("seed{}.differ.example", args.seed);
    ensure!(definitions.len() + generated > 0, "the sources hold no CRD");

    let (tool, server) = (Tool::find()?, args.lab.server(args.release)?);
    for index in 0..generated {
        let definition = schemas::definition(&mut rng.fork(), &group, &format!("K{index}"));
        definitions.push(schemas::without_refused_rules(&server.oracle, definition)?);
    }
    let mut tally = Tally::default();
    for definition in &definitions {
        let mut rng = rng.fork();
        let installed = match Installed::new(&server.oracle, definition)? {
            Ok(installed) => installed,
            Err(reason) => {
                eprintln!("the server refuses {}: {}", definition["metadata"]["name"], brief(&reason, 400));
                tally.refused_definitions += 1;
                continue;
            }
        };
        let (folder, claims) = build(&tool, definition)?;
        let mut check = tool.command();
        check.args(["check", "--kubernetes-version", &args.release.to_string(), "--spec"]);
        let checker = Checker::start(check.arg(folder.path().join("crd.json")))?;
        for kind in installed.kinds() {
            let schema = fs::read(folder.path().join("crds").join(kind.file())).with_context(|| kind.file())?;
            let validator = jsonschema::draft7::new(&serde_json::from_slice(&schema)?).with_context(|| kind.file())?;
            let sides = Sides { oracle: &server.oracle, validator: &validator, checker: &checker };
            Search::new(sides, &kind, &claims, &samples, rng.fork()).run(args.effort, &mut tally)?;
        }
    }
    if let Some(folder) = &args.keep {
        tally.keep(folder, &definitions)?;
    }
    Ok(tally.report(args.verbose))
}

/// The tree for one CRD, and what the tool says that it enforces.
fn build(tool: &Tool, definition: &Value) -> Result<(TempDir, Claims)> {
    let folder = TempDir::with_prefix("kubeschema-crd-")?;
    let source = folder.path().join("crd.json");
    fs::write(&source, definition.to_string())?;
    output_of(tool.command().arg("build").arg(&source).args(["--no-descriptions", "-o"]).arg(folder.path()))?;
    let account = output_of(tool.command().args(["rules", "--json", "--spec"]).arg(&source))?;
    Ok((folder, Claims::read(&account)?))
}

fn documents(sources: &[PathBuf]) -> Result<Vec<Value>> {
    let mut documents = Vec::new();
    for entry in sources.iter().flat_map(|source| WalkDir::new(source).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| ["json", "yaml", "yml"].iter().any(|known| extension == *known)) {
            documents.extend(read(&path).with_context(|| format!("cannot read {}", path.display()))?);
        }
    }
    Ok(documents)
}

/// Reads as kubectl does, and unwraps a `List`.
fn read(path: &Path) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path)?;
    let documents: Vec<Value> = match serde_json::from_str(&text) {
        Ok(document) => vec![document],
        Err(_) => kubeschema::internals::kubectl_documents(&text)?,
    };
    let unwrapped = |document: Value| Vec::deserialize(&document["items"]).unwrap_or_else(|_| vec![document]);
    Ok(documents.into_iter().flat_map(unwrapped).collect())
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}
