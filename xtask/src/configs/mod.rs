//! Compares `check` and the schemas of Kubernetes' configuration files with the programs that read them.
//!
//! It tries the samples of plan.yaml, the examples of `overlays/config/`, and files that are one change away from a
//! sample. The mutation engine is not used, since its strings include addresses.

mod changes;
mod programs;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use jsonschema::PatternCache;
use kubeschema::internals::{custom_kind_file_name, strict_document};
use kubeschema::{Cluster, Diagnostic};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use self::changes::{Types, with};
use self::programs::{Outcome, Program, Programs};
use crate::compare::{Answers, Counts, Options, Rejection, Side, Tally, reason_to_miss};
use crate::examples::Examples;
use crate::facts::config_types::SPEC;
use crate::lab::{NEWEST, Release};
use crate::oracle::{Cause, Verdict};
use crate::setup::{compile, rejections};
use crate::text::Filter;
use crate::tool::{Tool, output_of};
use crate::workspace;

/// It is read from the checkout, as the overlays are, so that a change to either needs no compiling.
const PLAN: &str = "xtask/src/configs/plan.yaml";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The minors whose programs are asked
    #[arg(long = "release", value_name = "MINOR", value_delimiter = ',', default_values_t = [NEWEST])]
    releases: Vec<Release>,
    /// Only the kinds whose name matches
    #[arg(long = "kind", value_name = "GLOB")]
    kinds: Vec<String>,
    /// For each sample, try only this many of the changed files
    #[arg(long, value_name = "N")]
    changes: Option<usize>,
    /// For each sample, try only this many of the overlays' examples
    #[arg(long, value_name = "N")]
    examples: Option<usize>,
    /// Of both, try only those that `check` refuses. No other can be a false rejection
    #[arg(long)]
    only_refused: bool,
    #[command(flatten)]
    options: Options,
}

/// See plan.yaml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Plan {
    samples: Vec<Sample>,
    not_asked: IndexMap<String, String>,
    values: Vec<Value>,
    rules_past_the_stop: Vec<String>,
    misses: IndexMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Sample {
    program: Program,
    api_versions: Vec<String>,
    #[serde(default)]
    since: u32,
    file: Value,
    #[serde(default)]
    fixed: IndexMap<String, Value>,
}

impl Sample {
    fn is_for(&self, file: &Value) -> bool {
        file["kind"] == self.file["kind"] && self.api_versions.iter().any(|version| file["apiVersion"] == **version)
    }

    /// With the values that keep its program from looking at the machine, unless the file has one of a wrong type there.
    fn made_safe(&self, file: &Value) -> Value {
        self.fixed.iter().fold(file.clone(), |mut file, (pointer, value)| {
            let parent = pointer.rsplit_once('/').unwrap_or_default().0;
            if !parent.is_empty() && file.pointer(parent).is_none_or(Value::is_null) {
                file = with(&file, parent, Value::Object(Default::default()));
            }
            let is_replaced = file.pointer(pointer).is_none_or(|written| written.is_null() || written.is_string());
            if is_replaced { with(&file, pointer, value.clone()) } else { file }
        })
    }
}

/// By `apiVersion` and `kind`.
type Schemas = BTreeMap<(String, String), jsonschema::Validator>;

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (plan, tool): (Plan, _) = (strict_document(&workspace::read(&workspace::root()?.join(PLAN))?)?, Tool::find()?);
    let spec: Value = serde_json::from_str(&workspace::read(&workspace::root()?.join(SPEC))?)?;
    let types_of = |release: Release| Types { schemas: &spec["components"]["schemas"], minor: release.minor() };
    let (schemas, examples) = (build_schemas(&tool, &types_of(NEWEST))?, overlay_examples(&tool)?);
    for (api_version, kind) in schemas.keys() {
        let file = serde_json::json!({"apiVersion": api_version, "kind": kind});
        let is_planned = plan.not_asked.contains_key(kind) || plan.samples.iter().any(|sample| sample.is_for(&file));
        ensure!(is_planned, "plan.yaml has no sample of {api_version} {kind}, and no reason for that");
    }
    let (mut tally, kinds) = (Tally::new(&args.options), Filter::new(&args.kinds)?);
    let mut rng = fastrand::Rng::with_seed(args.options.seed);
    let mut counts: IndexMap<String, Counts> = IndexMap::new();
    for &release in &args.releases {
        // Any spec will do, since none has these kinds. With one, a release may be older than the bundled ones.
        let any_spec = workspace::root()?.join("snapshot/swagger.json").display().to_string();
        let check = kubeschema::Validator::new(&Cluster::new().source(any_spec).kubernetes_version(release.version()))?;
        let differ = Differ {
            plan: &plan,
            types: types_of(release),
            programs: Programs::of(release)?,
            schemas: &schemas,
            check,
        };
        for sample in
            plan.samples.iter().filter(|sample| kinds.selects(sample.file["kind"].as_str().unwrap_or_default()))
        {
            let valid = differ.valid_files(sample)?;
            let mut changed: Vec<Value> =
                valid.iter().flat_map(|file| differ.types.changes_of(file, &plan.values)).collect();
            let is_read = |example: &&Value| valid.iter().any(|file| name_of(file) == name_of(example));
            let mut examples: Vec<Value> = examples.iter().filter(is_read).cloned().collect();
            for (files, most) in [(&mut changed, args.changes), (&mut examples, args.examples)] {
                rng.shuffle(files);
                let is_wanted = |file: &Value| !args.only_refused || differ.is_refused(file);
                *files = files.drain(..).filter(is_wanted).take(most.unwrap_or(usize::MAX)).collect();
            }
            let files = [valid, examples, changed].concat();
            let answers = files.par_iter().map(|file| differ.compare(sample, file)).collect::<Result<Vec<_>>>()?;
            for (file, answers) in files.iter().zip(&answers) {
                let (api_version, kind) = name_of(file);
                counts
                    .entry(format!("{} {kind}", api_version.split('/').next().unwrap_or_default()))
                    .or_default()
                    .add(answers);
                tally.add(file, &[], answers);
            }
        }
    }
    counts.iter().for_each(|(kind, counts)| say!("{kind}: {counts}"));
    plan.not_asked.iter().for_each(|(kind, reason)| say!("{kind} was not asked: {reason}"));
    tally.report()
}

fn name_of(file: &Value) -> (String, String) {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| file[key].as_str().unwrap_or_default().to_owned());
    (api_version, kind)
}

fn build_schemas(tool: &Tool, types: &Types) -> Result<Schemas> {
    let (out, patterns) = (TempDir::with_prefix("kubeschema-configs-")?, PatternCache::default());
    output_of(
        tool.command().args(["build", "--crds=kubernetes-config", "--flavor=standalone-strict", "-o"]).arg(out.path()),
    )?;
    let compiled = |(api_version, kind, _): (String, &str, &Value)| {
        let (group, version) = api_version.split_once('/').unwrap_or_default();
        let path = out.path().join("crds").join(custom_kind_file_name(group, version, kind));
        Ok(((api_version.clone(), kind.to_owned()), compile(&path, &patterns)?))
    };
    types.kinds().map(compiled).collect()
}

fn overlay_examples(tool: &Tool) -> Result<Vec<Value>> {
    let mut command = tool.command();
    command.args(["overlay", "examples", "--file=overlays/config/", "--kubernetes-version", &NEWEST.version()]);
    let examples = Examples::parse(&output_of(command.arg(workspace::root()?.join(SPEC)))?)?;
    Ok(examples.placed.into_iter().map(|example| example.object).collect())
}

struct Differ<'a> {
    plan: &'a Plan,
    types: Types<'a>,
    programs: Programs,
    schemas: &'a Schemas,
    check: kubeschema::Validator,
}

impl Differ<'_> {
    /// The sample in each of its API versions that the release reads.
    fn valid_files(&self, sample: &Sample) -> Result<Vec<Value>> {
        const NOT_READ: [&str; 4] =
            ["is registered for version", "old API spec", "unknown flag", "unknown configuration"];
        let mut valid = Vec::new();
        for api_version in sample.api_versions.iter().filter(|_| self.programs.release.minor() >= sample.since) {
            let file = self.types.pruned(&with(&sample.file, "/apiVersion", api_version.as_str().into()));
            let name = format!("{}: {api_version} {}", self.programs.release, name_of(&file).1);
            match self.programs.ask(&sample.program, &sample.made_safe(&file))? {
                Outcome::Takes => valid.push(file),
                Outcome::Refuses(error) | Outcome::Complains(error)
                    if NOT_READ.iter().any(|sign| error.contains(sign)) =>
                {
                    say!("{name} is not read by this release");
                }
                Outcome::Refuses(error) | Outcome::Complains(error) => bail!("{name}: the sample is invalid: {error}"),
            }
        }
        ensure!(!valid.is_empty() || self.programs.release < NEWEST, "{NEWEST} reads no {}", sample.file["kind"]);
        Ok(valid)
    }

    fn is_refused(&self, file: &Value) -> bool {
        self.check.validate(&self.types.pruned(file)).iter().any(Diagnostic::is_error)
    }

    fn compare(&self, sample: &Sample, file: &Value) -> Result<Answers> {
        let file = &sample.made_safe(&self.types.pruned(file));
        let schema = self.schemas.get(&name_of(file)).context("a file has lost its kind")?;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.check.validate(file).into_iter().partition(Diagnostic::is_error);
        let warned: Vec<_> = warnings.into_iter().filter(|warning| warning.rule() == "decode/unknown-field").collect();
        let outcome = self.programs.ask(&sample.program, file)?;

        let is_past_the_stop =
            |error: &Diagnostic| self.plan.rules_past_the_stop.iter().any(|rule| rule == error.rule());
        let rejection = |message| Verdict::Reject(vec![Cause { field: String::new(), message }]);
        let (verdict, said_by_check) = match outcome {
            Outcome::Takes if !errors.is_empty() && errors.iter().all(is_past_the_stop) => {
                (Verdict::Unknown("the program was stopped before it looked".into()), errors)
            }
            Outcome::Takes if errors.is_empty() && !warned.is_empty() && self.programs.release < NEWEST => {
                (Verdict::Unknown("only later releases report an unknown field".into()), errors)
            }
            Outcome::Takes => (Verdict::Accept, errors),
            // The schema is to refuse an unknown field, and `check` to warn of it. An error would be a false rejection.
            Outcome::Complains(_) if errors.iter().any(|error| error.rule() == "decode/unknown-field") => {
                (Verdict::Accept, errors)
            }
            Outcome::Complains(complaint) => (rejection(complaint), [warned, errors].concat()),
            Outcome::Refuses(error) => (rejection(error), errors),
        };
        let excuse = match &verdict {
            Verdict::Reject(causes) => reason_to_miss(&self.plan.misses, &causes[0].message),
            _ => None,
        };
        let sides = [
            (Side::Schema, rejections(schema, file)),
            (Side::Check, said_by_check.iter().map(Rejection::from).collect()),
        ];
        let mut answers = Answers::new(verdict, sides);
        // What `check` finds and the schema does not is marked as inexpressible, or `overlay check` would fail.
        let by_check_alone = (!said_by_check.is_empty()).then_some("JSON Schema cannot say it, and check finds it");
        answers.allow_miss(Side::Schema, by_check_alone.or(excuse));
        answers.allow_miss(Side::Check, excuse);
        Ok(answers)
    }
}
