//! `cargo xtask consumers`: real validators load every emitted file, and validate the overlays' examples.

mod editor;
pub(crate) mod language_server;
mod unrendered;
mod validators;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use kubeschema::internals::digest;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::examples::{Example, Examples, Expect};
use crate::tool::{Tool, output_of};
use crate::{peers, workspace};

const NPM_PACKAGES: [&str; 2] = ["ajv@8.20.0", "yaml-language-server@1.25.0"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A consumer to run; repeatable [default: all]
    #[arg(long, value_name = "CONSUMER", value_delimiter = ',', ignore_case = true)]
    only: Vec<Consumer>,
    /// The spec to build from [default: the bundled snapshot]
    #[arg(long)]
    spec: Option<PathBuf>,
    /// More CRDs, whose schemas must load too; repeatable
    #[arg(long)]
    crds: Vec<PathBuf>,
    /// The flavours to build
    #[arg(long, default_value = "all")]
    flavor: String,
}

/// What every consumer is given.
struct Job {
    tree: TempDir,
    /// Such as `v1.34.3`.
    version: String,
    /// Every file, but only one of those that are the same.
    files: Vec<PathBuf>,
    cases: Vec<Case>,
}

struct Case {
    /// The schema of its kind, strict or unrendered.
    schema: PathBuf,
    example: Example,
}

/// What a consumer made of the job.
#[derive(Default, serde::Deserialize)]
struct Outcome {
    /// The files that it could not load, with its words.
    unloaded: Vec<String>,
    /// For each case, whether it passed.
    verdicts: Vec<Option<bool>>,
    /// The cases that it cannot validate, for a documented reason.
    #[serde(default)]
    left_out: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Consumer {
    Ajv,
    CheckJsonschema,
    Helm,
    Kubeconform,
    YamlLanguageServer,
    /// The language server's completion, hover and messages
    Editor,
}

type Runner = fn(&Job) -> Result<Outcome>;

const RUNNERS: [(Consumer, &str, Runner); 5] = [
    (Consumer::Ajv, "ajv", validators::ajv),
    (Consumer::CheckJsonschema, "check-jsonschema", validators::check_jsonschema),
    (Consumer::Helm, "Helm", validators::helm),
    (Consumer::Kubeconform, "kubeconform", validators::kubeconform),
    (Consumer::YamlLanguageServer, "yaml-language-server", editor::run),
];

pub(crate) fn run(args: &Args) -> Result<bool> {
    let is_wanted = |consumer: Consumer| args.only.is_empty() || args.only.contains(&consumer);
    if is_wanted(Consumer::Kubeconform) {
        peers::kubeconform().context("install kubeconform, or name the other consumers with --only")?;
    }
    let job = Job::new(args)?;
    let mut failures = Vec::new();
    say!("| Consumer | Files that load | Right verdicts on examples |\n|---|---|---|");
    for (_, name, run) in RUNNERS.into_iter().filter(|(consumer, ..)| is_wanted(*consumer)) {
        let outcome = run(&job).with_context(|| format!("running {name}"))?;
        let is_right = |index: usize| {
            outcome.verdicts.get(index) == Some(&Some(job.cases[index].example.expect == Expect::Accept))
        };
        let wrong: Vec<&Example> = (0..job.cases.len())
            .filter(|index| !is_right(*index) && !outcome.left_out.contains(index))
            .map(|index| &job.cases[index].example)
            .collect();
        let (files, cases) = (job.files.len(), job.cases.len() - outcome.left_out.len());
        say!(
            "| {name} | {} of {files} | {} of {cases} |",
            files.saturating_sub(outcome.unloaded.len()),
            cases - wrong.len()
        );
        failures.extend(outcome.unloaded.iter().take(10).map(|failure| format!("{name} cannot load {failure}")));
        failures.extend(
            wrong.iter().take(10).map(|example| {
                format!("{name} should {:?} for {}: {}", example.expect, example.item.id, example.object)
            }),
        );
    }
    if is_wanted(Consumer::Editor) {
        let checks = editor::what_people_see(&job)?;
        say!(
            "\nIn the editor, {} of {} checks of completion, hover and messages hold.",
            checks.iter().filter(|check| check.is_ok()).count(),
            checks.len()
        );
        failures.extend(checks.into_iter().filter_map(Result::err).map(|failure| format!("{failure:#}")));
    }
    failures.iter().for_each(|failure| eprintln!("{}", failure.chars().take(700).collect::<String>()));
    Ok(failures.is_empty())
}

impl Job {
    fn new(args: &Args) -> Result<Self> {
        let (tool, root, tree) = (Tool::find()?, workspace::root()?, TempDir::with_prefix("kubeschema-consumers-")?);
        let spec = args.spec.clone().unwrap_or_else(|| root.join("snapshot/swagger.json"));
        let mut build = tool.command();
        build.arg("build").arg(&spec).arg(root.join("tests/fixtures/crds/kite.yaml")).args(&args.crds);
        output_of(
            build
                .args(["--flavor", &args.flavor, "--flavor", "standalone-strict,editor,unrendered", "-o"])
                .arg(tree.path()),
        )?;
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        // The editor's checks need that flavour, but to load it all takes time.
        let has_unrendered = args.flavor.split(',').any(|name| ["all", "unrendered"].contains(&name));
        let is_wanted = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == "json")
                && (has_unrendered || !path.to_string_lossy().contains("-unrendered"))
        };
        // A strict file must be the one that is kept, since the cases name it.
        let mut all: Vec<PathBuf> = WalkDir::new(tree.path())
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path())
            .collect();
        all.sort_by_key(|path| !path.to_string_lossy().contains("-standalone-strict"));
        for path in all.into_iter().filter(is_wanted) {
            files.extend(seen.insert(digest(&fs::read(&path)?)).then_some(path));
        }
        let strict = files[0].parent().context("the build wrote no file")?.to_owned();
        let version = strict.file_name().unwrap_or_default().to_string_lossy().replace("-standalone-strict", "");
        let printed = output_of(tool.command().args(["overlay", "examples"]).arg(&spec))?;
        let examples = Examples::parse(&printed)?.placed.into_iter();
        let mut objects = HashSet::new();
        let decided = examples.filter(|example| {
            (example.expressible || example.expect == Expect::Accept) && objects.insert(example.object.to_string())
        });
        let mut cases: Vec<Case> =
            decided.map(|example| Case { schema: strict.join(example.file_name()), example }).collect();
        ensure!(!cases.is_empty(), "no example fits {}", spec.display());
        if has_unrendered {
            cases.extend(unrendered::cases(&cases, &tree.path().join(format!("{version}-unrendered"))));
        }
        Ok(Self { tree, version, files, cases })
    }

    fn folder(&self, flavor: &str) -> PathBuf {
        self.tree.path().join(format!("{}-{flavor}", self.version))
    }

    /// The cases of one schema, with their positions.
    fn cases_of<'a>(&'a self, schema: &'a Path) -> impl Iterator<Item = (usize, &'a Value)> {
        self.cases
            .iter()
            .enumerate()
            .filter(move |(_, case)| case.schema == schema)
            .map(|(index, case)| (index, &case.example.object))
    }

    /// Writes each case as `<position>.json`.
    fn write_cases(&self) -> Result<TempDir> {
        let folder = TempDir::with_prefix("kubeschema-cases-")?;
        for (index, case) in self.cases.iter().enumerate() {
            fs::write(folder.path().join(format!("{index}.json")), case.example.object.to_string())?;
        }
        Ok(folder)
    }
}
