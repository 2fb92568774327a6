//! Chooses faulty objects, and gathers what the real validators print for each, for `pastes.cjs` to paste into the site.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kubeschema::internals::{custom_kind_file_name, kind_file_name};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::consumers::language_server::LanguageServer;
use crate::examples::{Examples, Expect};
use crate::json::items;
use crate::lab::NEWEST;
use crate::tool::{Tool, output_of};
use crate::{peers, workspace};

/// Some objects have several faults, or one that no schema sees, so more are tried than are wanted.
const TRIED_FOR_EACH: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// How many faults to paste the messages of
    #[arg(long, default_value_t = 100)]
    faults: usize,
    /// JSON lines with a faulty `object` each; a line with a `verdict` other than reject is skipped [default: the
    /// overlays' examples]
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Decides which of them are taken
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// An object with one fault. `check`'s finding is what the site should open.
#[derive(Serialize)]
pub(super) struct Fault {
    kind: String,
    path: String,
    rule: String,
    pastes: Vec<Paste>,
    object: Value,
    #[serde(skip)]
    file: String,
    #[serde(skip)]
    schema: PathBuf,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Paste {
    tool: &'static str,
    /// With the heading, which names the file, the object or the schema.
    whole: String,
    bare: String,
}

pub(super) struct Gatherer<'a> {
    pub tool: &'a Tool,
    /// Where the tree was published from. The faulty objects are written here too.
    pub folder: &'a Path,
    pub crds: &'a [PathBuf],
}

impl Gatherer<'_> {
    pub(super) fn gather(&self, args: &Args) -> Result<Vec<Fault>> {
        let mut objects = self.faulty_objects(args.cases.as_deref())?;
        fastrand::Rng::with_seed(args.seed).shuffle(&mut objects);
        objects.truncate(args.faults * TRIED_FOR_EACH);
        let mut faults = self.with_one_finding(objects)?;
        faults.truncate(args.faults);
        ensure!(faults.len() == args.faults, "only {} objects have one fault each", faults.len());

        self.add_check(&mut faults)?;
        if peers::kubeconform().is_ok() {
            self.add_kubeconform(&mut faults)?;
        }
        self.add_helm(&mut faults)?;
        add_language_server(&mut faults)?;
        Ok(faults)
    }

    fn faulty_objects(&self, cases: Option<&Path>) -> Result<Vec<Value>> {
        let Some(cases) = cases else {
            let mut examples = self.tool.command();
            examples.args(["overlay", "examples"]).arg(self.folder.join("new/swagger.json"));
            return Ok(Examples::parse(&output_of(&mut examples)?)?.objects(Expect::Reject));
        };
        let mut objects = Vec::new();
        for (number, line) in (1..).zip(workspace::read(cases)?.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let mut case: Value =
                serde_json::from_str(line).with_context(|| format!("{}:{number}", cases.display()))?;
            if case.get("verdict").is_none_or(|verdict| verdict == "reject") {
                objects.push(case["object"].take());
            }
        }
        Ok(objects)
    }

    /// What a validator prints. Its exit status is a verdict.
    fn printed(&self, command: &mut Command) -> Result<String> {
        let output = command.current_dir(self.folder).output()?;
        Ok(String::from_utf8([output.stdout, output.stderr].concat())?)
    }

    fn check(&self, format: &str, files: impl IntoIterator<Item = String>) -> Result<String> {
        let mut check = self.tool.command();
        check.args(["check", "--output", format, "--spec", "new/swagger.json"]).args(files);
        self.crds.iter().fold(&mut check, |check, crds| check.arg("--spec").arg(crds));
        self.printed(&mut check)
    }

    fn with_one_finding(&self, objects: Vec<Value>) -> Result<Vec<Fault>> {
        let name = |number: usize| format!("faults/{number}.yaml");
        fs::create_dir_all(self.folder.join("faults"))?;
        for (number, object) in objects.iter().enumerate() {
            fs::write(self.folder.join(name(number)), format!("{object:#}\n"))?;
        }
        let report = first_json(&self.check("json", (0..objects.len()).map(name))?)?;
        let fault = |(number, object): (usize, Value)| {
            let file = name(number);
            let mut errors =
                items(&report["findings"]).filter(|own| own["file"] == *file && own["severity"] == "error");
            let error = errors.next().filter(|_| errors.next().is_none())?;
            let (kind, schema) = (object["kind"].as_str()?.to_owned(), self.schema_of(&object)?);
            let [path, rule] = ["path", "rule"].map(|key| error[key].as_str().unwrap_or_default().to_owned());
            Some(Fault { kind, path, rule, pastes: Vec::new(), object, file, schema })
        };
        Ok(objects.into_iter().enumerate().filter_map(fault).collect())
    }

    fn schema_of(&self, object: &Value) -> Option<PathBuf> {
        let (api_version, kind) = (object["apiVersion"].as_str()?, object["kind"].as_str()?);
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let built_in = format!("out/v{NEWEST}-standalone-strict/{}", kind_file_name(api_version, kind));
        let custom = format!("out/crds/{}", custom_kind_file_name(group, version, kind));
        [built_in, custom].into_iter().map(|path| self.folder.join(path)).find(|path| path.is_file())
    }

    /// The faults take turns in the four formats. Without its heading, each finding is its first line of text.
    fn add_check(&self, faults: &mut [Fault]) -> Result<()> {
        let printed = |format| self.check(format, faults.iter().map(|fault| fault.file.clone()));
        let (text, github) = (printed("text")?, printed("github")?);
        let (json, sarif) = (first_json(&printed("json")?)?, first_json(&printed("sarif")?)?);
        for (number, fault) in faults.iter_mut().enumerate() {
            let (place, quoted) = (format!("{}:", fault.file), json!(fault.file).to_string());
            let in_json = |findings: &Value| {
                let mut findings = items(findings).map(|finding| format!("{finding:#}"));
                findings.find(|finding| finding.contains(&quoted) && finding.contains(r#": "error""#))
            };
            let in_text = text.split("\n\n").find(|finding| finding.starts_with("error") && finding.contains(&place));
            let in_text = in_text.with_context(|| format!("check's text has no error for {}", fault.file))?;
            let whole = match number % 4 {
                0 => Some(in_text.to_owned()),
                1 => github.lines().find(|line| line.starts_with("::error") && line.contains(&place)).map(Into::into),
                2 => in_json(&json["findings"]),
                _ => in_json(&sarif["runs"][0]["results"]),
            };
            let whole = whole.with_context(|| format!("a format of check has no error for {}", fault.file))?;
            let bare = in_text.lines().next().unwrap_or_default().to_owned();
            fault.pastes.push(Paste { tool: "check", whole, bare });
        }
        Ok(())
    }

    fn add_kubeconform(&self, faults: &mut [Fault]) -> Result<()> {
        let mut kubeconform = Command::new("kubeconform");
        for location in [
            format!("out/v{NEWEST}-standalone-strict/{{{{.ResourceKind}}}}{{{{.KindSuffix}}}}.json"),
            "out/crds/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json".to_owned(),
        ] {
            kubeconform.arg("-schema-location").arg(self.folder.join(location));
        }
        let printed = self.printed(kubeconform.args(faults.iter().map(|fault| &fault.file)))?;
        for fault in faults {
            let Some(line) = printed.lines().find(|line| line.starts_with(&format!("{} - ", fault.file))) else {
                continue;
            };
            let bare = line.split_once("#' - ").map_or(line, |(_, errors)| errors);
            fault.pastes.push(Paste { tool: "kubeconform", whole: line.to_owned(), bare: bare.to_owned() });
        }
        Ok(())
    }

    /// One chart for each schema, whose values hold that schema's objects. They are in a list, where Helm keeps nulls.
    fn add_helm(&self, faults: &mut [Fault]) -> Result<()> {
        let (helm, chart) = (peers::from_conda("helm", "kubernetes-helm")?, self.folder.join("faulty-chart"));
        fs::create_dir_all(&chart)?;
        fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}")?;
        let mut by_schema: BTreeMap<PathBuf, Vec<&mut Fault>> = BTreeMap::new();
        faults.iter_mut().for_each(|fault| by_schema.entry(fault.schema.clone()).or_default().push(fault));
        for (schema, faults) in by_schema {
            let list = json!({"items": {"$ref": format!("file://{}", schema.display())}});
            let schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"extra": list}});
            let values = Map::from_iter([("extra".into(), faults.iter().map(|fault| fault.object.clone()).collect())]);
            fs::write(chart.join("values.schema.json"), schema.to_string())?;
            fs::write(chart.join("values.yaml"), Value::Object(values).to_string())?;
            let printed = self.printed(Command::new(&helm).arg("template").arg(&chart))?;
            let Some((heading, errors)) = printed.split_once("\n- ") else { continue };
            for (position, fault) in faults.into_iter().enumerate() {
                let starts = ["/", "'"].map(|next| format!("at '/extra/{position}{next}"));
                let own = errors.split("\n- ").filter(|error| starts.iter().any(|start| error.starts_with(start)));
                let bare = own.map(|error| format!("- {}", error.trim_end())).collect::<Vec<_>>().join("\n");
                if !bare.is_empty() {
                    fault.pastes.push(Paste { tool: "Helm", whole: format!("{heading}\n{bare}"), bare });
                }
            }
        }
        Ok(())
    }
}

/// An editor shows a message, and after it its source, which names the schema.
fn add_language_server(faults: &mut [Fault]) -> Result<()> {
    let mut server = LanguageServer::start()?;
    // The server waits a moment before it validates a document, so all are opened first.
    let documents = faults.iter().map(|fault| server.open(&fault.schema, &format!("{:#}", fault.object)));
    let documents = documents.collect::<Result<Vec<_>>>()?;
    for (fault, document) in faults.iter_mut().zip(documents) {
        if let Some(first) = server.whole_diagnostics(document)?.first() {
            let [message, source] = ["message", "source"].map(|key| first[key].as_str().unwrap_or_default());
            let (whole, bare) = (format!("{message} {source}"), message.to_owned());
            fault.pastes.push(Paste { tool: "yaml-language-server", whole, bare });
        }
    }
    Ok(())
}

/// `check` prints its warnings after its report.
fn first_json(printed: &str) -> Result<Value> {
    let first = serde_json::Deserializer::from_str(printed).into_iter().next();
    first.and_then(Result::ok).with_context(|| format!("check printed no JSON: {printed:.500}"))
}
