//! Runs the command-line validators on the schemas and the examples.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::{Job, NPM_PACKAGES, Outcome};
use crate::examples::Expect;
use crate::peers;
use crate::tool::output_of;

/// The position of a case or a file, from the name that it was written under.
fn position(path: &Value) -> Option<usize> {
    Path::new(path.as_str()?).file_stem()?.to_str()?.parse().ok()
}

/// Runs a validator, whose exit status is a verdict, and reads its JSON report.
fn report_of(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The files in parts of about this many bytes, so that each core has work and no process grows large.
fn in_parts(job: &Job, bytes: u64, run: impl Fn(&[PathBuf]) -> Result<Outcome> + Sync) -> Result<Outcome> {
    let (mut parts, mut filled) = (vec![Vec::new()], 0);
    for file in &job.files {
        let size = fs::metadata(file)?.len();
        match parts.last_mut() {
            Some(part) if part.is_empty() || filled + size <= bytes => part.push(file.clone()),
            _ => {
                parts.push(vec![file.clone()]);
                filled = 0;
            }
        }
        filled += size;
    }
    let mut whole = Outcome { unloaded: Vec::new(), verdicts: vec![None; job.cases.len()], ..Outcome::default() };
    for part in parts.par_iter().map(|files| run(files)).collect::<Result<Vec<_>>>()? {
        whole.unloaded.extend(part.unloaded);
        whole.verdicts.iter_mut().zip(part.verdicts).for_each(|(known, verdict)| *known = known.or(verdict));
    }
    Ok(whole)
}

pub(super) fn ajv(job: &Job) -> Result<Outcome> {
    let modules = peers::from_npm(&NPM_PACKAGES)?;
    let cases: Vec<_> = job.cases.iter().map(|case| (&case.schema, &case.example.object)).collect();
    in_parts(job, 3_000_000, |files| {
        let input = tempfile::NamedTempFile::new()?;
        fs::write(&input, json!({"files": files, "cases": cases}).to_string())?;
        let mut node = Command::new("node");
        node.args(["--eval", include_str!("ajv.cjs")]).env("NODE_PATH", &modules).stdin(File::open(&input)?);
        Ok(serde_json::from_slice(&output_of(&mut node)?)?)
    })
}

pub(super) fn check_jsonschema(job: &Job) -> Result<Outcome> {
    let program = peers::from_pypi("check-jsonschema", &[&["check-jsonschema==0.40.0"]])?;
    let written = job.write_cases()?;
    let command = || {
        let mut command = Command::new(&program);
        command.args(["--output-format", "json"]);
        command
    };
    in_parts(job, 3_000_000, |files| {
        let loading = report_of(command().arg("--check-metaschema").args(files))?;
        let errors = list(&loading["errors"]).chain(list(&loading["parse_errors"]));
        let unloaded = errors.map(|error| format!("{}: {}", error["filename"], error["message"])).collect();
        let mut verdicts = vec![None; job.cases.len()];
        for schema in files.iter().filter(|schema| job.cases_of(schema).next().is_some()) {
            job.cases_of(schema).for_each(|(index, _)| verdicts[index] = Some(true));
            let instances = job.cases_of(schema).map(|(index, _)| written.path().join(format!("{index}.json")));
            let report = report_of(command().arg("--schemafile").arg(schema).args(instances))?;
            list(&report["errors"])
                .filter_map(|error| position(&error["filename"]))
                .for_each(|index| verdicts[index] = Some(false));
        }
        Ok(Outcome { unloaded, verdicts, ..Outcome::default() })
    })
}

/// A chart's values schema refers to each file, and its values hold the cases in lists, where Helm keeps nulls.
pub(super) fn helm(job: &Job) -> Result<Outcome> {
    let program = peers::from_conda("helm", "kubernetes-helm")?;
    let template = |properties: Map<String, Value>, values: Map<String, Value>| -> Result<(bool, String)> {
        let chart = TempDir::with_prefix("kubeschema-chart-")?;
        let schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "properties": properties});
        fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: probe, version: 1.0.0}")?;
        fs::write(chart.path().join("values.schema.json"), schema.to_string())?;
        fs::write(chart.path().join("values.yaml"), Value::Object(values).to_string())?;
        let output = Command::new(&program).arg("template").arg(chart.path()).output()?;
        Ok((output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned()))
    };
    let helper = |name: &str| json!({"$ref": format!("file://{}#/definitions/{name}", job.folder("standalone-strict").join("_definitions.json").display())});
    let probe = |value: Value| {
        template(
            Map::from_iter([("probe".into(), helper("io.k8s.api.core.v1.Probe"))]),
            Map::from_iter([("probe".into(), value)]),
        )
    };
    ensure!(
        probe(json!({}))?.0 && !probe(json!({"periodSeconds": "10"}))?.0,
        "a chart cannot use Probe from _definitions.json"
    );
    // Helm's time to compile grows with the square of all that one chart refers to.
    in_parts(job, 100_000, |files| {
        let refer = |(index, file): (usize, &PathBuf)| {
            (index.to_string(), json!({"items": {"$ref": format!("file://{}", file.display())}}))
        };
        let properties: Map<String, Value> = files.iter().enumerate().map(refer).collect();
        if let (false, error) = template(properties.clone(), Map::new())? {
            return Ok(Outcome { unloaded: vec![error; files.len()], verdicts: Vec::new(), ..Outcome::default() });
        }
        if files.iter().all(|file| job.cases_of(file).next().is_none()) {
            return Ok(Outcome::default());
        }
        let cases = |(index, file): (usize, &PathBuf)| {
            (index.to_string(), job.cases_of(file).map(|(_, object)| object.clone()).collect())
        };
        let (_, errors) = template(properties, files.iter().enumerate().map(cases).collect())?;
        let places = errors.split("at '/").filter_map(|rest| {
            let mut numbers = rest.split(['/', '\'']).map(str::parse::<usize>);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        });
        let refused: std::collections::HashSet<_> = places.collect();
        let mut verdicts = vec![None; job.cases.len()];
        for (file_index, file) in files.iter().enumerate() {
            for (item, (index, object)) in job.cases_of(file).enumerate() {
                let mut is_valid = !refused.contains(&(file_index, item));
                // Helm gives no place for a bad key of a map, so it is asked about such a case alone.
                if is_valid && job.cases[index].example.expect == Expect::Reject {
                    let values = Map::from_iter([(file_index.to_string(), json!([object]))]);
                    is_valid = template(Map::from_iter([refer((file_index, file))]), values)?.0;
                }
                verdicts[index] = Some(is_valid);
            }
        }
        Ok(Outcome { unloaded: Vec::new(), verdicts, ..Outcome::default() })
    })
}

pub(super) fn kubeconform(job: &Job) -> Result<Outcome> {
    let command = |location: &Path, folder: &Path| {
        let mut command = Command::new("kubeconform");
        command.args([
            "-output",
            "json",
            "-verbose",
            "-strict",
            "-kubernetes-version",
            job.version.trim_start_matches('v'),
        ]);
        report_of(command.arg("-schema-location").arg(location).arg(folder))
    };
    let mut verdicts = vec![None; job.cases.len()];
    let written = job.write_cases()?;
    let unrendered = job.folder("unrendered");
    let is_unrendered = |index: usize| job.cases[index].schema.starts_with(&unrendered);
    let locations =
        [(job.tree.path().to_owned(), false), (unrendered.join("{{.ResourceKind}}{{.KindSuffix}}.json"), true)];
    for (location, wants_unrendered) in locations {
        if !(0..job.cases.len()).any(|index| is_unrendered(index) == wants_unrendered) {
            continue;
        }
        for resource in list(&command(&location, written.path())?["resources"]) {
            let index = position(&resource["filename"]).context("kubeconform named no file")?;
            let verdict = [("statusValid", true), ("statusInvalid", false)]
                .into_iter()
                .find(|(status, _)| resource["status"] == *status);
            if is_unrendered(index) == wants_unrendered {
                verdicts[index] = verdict.map(|(_, is_valid)| is_valid);
            }
        }
    }
    // It reports a schema that does not compile as one that it cannot find.
    let load = |file: &PathBuf| -> Result<Option<String>> {
        let manifests = TempDir::with_prefix("kubeschema-manifest-")?;
        fs::write(manifests.path().join("0.json"), r#"{"apiVersion": "v1", "kind": "Any"}"#)?;
        let report = command(file, manifests.path())?;
        let resource = &report["resources"][0];
        Ok((resource["status"] != "statusValid" && resource["status"] != "statusInvalid")
            .then(|| format!("{}: {}", file.display(), resource["msg"])))
    };
    Ok(Outcome {
        unloaded: job.files.par_iter().map(load).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
        verdicts,
        ..Outcome::default()
    })
}
