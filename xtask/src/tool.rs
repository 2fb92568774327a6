//! Runs the kubeschema binary on the checkout's overlays, and validates with what it builds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use jsonschema::{PatternCache, Validator};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::checker::Checker;
use crate::lab::{Release, Server};
use crate::spec::Spec;
use crate::workspace;

pub(crate) struct Tool {
    pub binary: PathBuf,
    overlays: PathBuf,
}

impl Tool {
    /// The binary that `KUBESCHEMA_BIN` names, or else a fresh release build.
    pub(crate) fn find() -> Result<Self> {
        let root = workspace::root()?;
        let binary = env::var_os("KUBESCHEMA_BIN").map_or_else(|| compile(&root), |path| Ok(path.into()))?;
        Ok(Self { binary, overlays: root.join("overlays") })
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("KUBESCHEMA_BUILTIN_OVERLAYS", &self.overlays);
        command
    }

    /// Fetches a server's own spec, to make examples and schemas from.
    pub(crate) fn on(&self, server: &Server) -> Result<Subject<'_>> {
        let swagger = server.swagger()?;
        let folder = TempDir::with_prefix("kubeschema-spec-")?;
        fs::write(folder.path().join("swagger.json"), serde_json::to_vec(&swagger)?)?;
        let options = server.feature_gates.iter().map(|gates| format!("--feature-gates={gates}")).collect();
        Ok(Subject { tool: self, release: server.release, spec: Spec::new(&swagger), options, folder })
    }
}

fn compile(root: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--release", "--bin=kubeschema", "--message-format=json-render-diagnostics"]);
    let printed = output_of(cargo.current_dir(root).stderr(Stdio::inherit()))?;
    let messages = serde_json::Deserializer::from_slice(&printed).into_iter::<Value>();
    let binary = messages.flatten().find_map(|message| message["executable"].as_str().map(PathBuf::from));
    binary.context("cargo built no kubeschema binary")
}

/// The standard output of a command that must succeed.
pub(crate) fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}

/// The overlay item that an example belongs to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Item {
    pub file: String,
    pub line: u64,
    pub id: String,
}

impl Item {
    /// Generated items have no examples: the task that makes them asks the servers.
    pub(crate) fn is_generated(&self) -> bool {
        self.file.contains("overlays/generated/")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Expect {
    Accept,
    Reject,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Example {
    #[serde(flatten)]
    pub item: Item,
    pub expect: Expect,
    /// False where the release is outside the item's `since` and `until`.
    pub applies: bool,
    pub expressible: bool,
    /// False for a rule that is left to the server.
    pub checkable: bool,
    pub object: Value,
}

#[derive(Default)]
pub(crate) struct Examples {
    pub placed: Vec<Example>,
    /// Each with the reason.
    pub unplaced: Vec<(Item, String)>,
}

impl Examples {
    /// Reads the output of `overlay examples`.
    pub(crate) fn parse(printed: &[u8]) -> Result<Self> {
        let mut examples = Self::default();
        for line in serde_json::Deserializer::from_slice(printed).into_iter::<Value>() {
            let line = line.context("`overlay examples` printed something other than JSON lines")?;
            match line["unplaced"].as_str() {
                Some(reason) => examples.unplaced.push((Item::deserialize(&line)?, reason.to_owned())),
                None => examples.placed.push(serde_json::from_value(line)?),
            }
        }
        Ok(examples)
    }
}

/// The tool at work on one server's spec.
pub(crate) struct Subject<'t> {
    tool: &'t Tool,
    release: Release,
    pub spec: Spec,
    /// For every command.
    pub options: Vec<String>,
    folder: TempDir,
}

impl Subject<'_> {
    /// The examples of every item, those for other releases included.
    pub(crate) fn examples(&self) -> Result<Examples> {
        let printed = output_of(self.command(&["overlay", "examples"]).arg("--all-ranges"))?;
        Examples::parse(&printed)
    }

    pub(crate) fn schemas(&self) -> Result<Schemas> {
        let out = TempDir::with_prefix("kubeschema-tree-")?;
        let mut command = self.command(&["build"]);
        output_of(command.args(["--flavor=standalone-strict", "--no-descriptions", "-o"]).arg(out.path()))?;
        let tree = out.path().join(format!("v{}-standalone-strict", self.release.version()));
        Ok(Schemas { tree, compiled: RefCell::default(), patterns: PatternCache::default(), _out: out })
    }

    pub(crate) fn checker(&self) -> Result<Checker> {
        Checker::start(&mut self.command(&["check", "--spec"]))
    }

    pub(crate) fn command(&self, subcommand: &[&str]) -> Command {
        let mut command = self.tool.command();
        command.args(subcommand).arg(self.folder.path().join("swagger.json"));
        command.arg(format!("--kubernetes-version=v{}", self.release.version())).args(&self.options);
        command
    }
}

/// A strict tree. Each kind is compiled when it is first needed.
pub(crate) struct Schemas {
    tree: PathBuf,
    compiled: RefCell<HashMap<String, Validator>>,
    patterns: PatternCache,
    _out: TempDir,
}

/// A schema's first reason to reject an object.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Objection {
    /// A JSON pointer into the object.
    pub at: String,
    /// A JSON pointer to the keyword in the schema.
    pub keyword: String,
    pub message: String,
}

impl std::fmt::Display for Objection {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", if self.at.is_empty() { "/" } else { &self.at }, self.message)
    }
}

impl Schemas {
    pub(crate) fn objection(&self, object: &Value) -> Result<Option<Objection>> {
        let mut compiled = self.compiled.borrow_mut();
        let validator = match compiled.entry(file_name(object)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let validator = self.compile(entry.key()).with_context(|| format!("the schema {}", entry.key()))?;
                entry.insert(validator)
            }
        };
        Ok(validator.validate(object).err().map(|error| Objection {
            at: error.instance_path().to_string(),
            keyword: error.schema_path().to_string(),
            message: error.masked_with("the value").to_string(),
        }))
    }

    fn compile(&self, name: &str) -> Result<Validator> {
        let schema: Value = serde_json::from_slice(&fs::read(self.tree.join(name))?)?;
        Ok(jsonschema::draft7::options().with_pattern_cache(self.patterns.clone()).build(&schema)?)
    }
}

pub(crate) fn file_name(object: &Value) -> String {
    let [kind, api_version] = ["kind", "apiVersion"].map(|key| object[key].as_str().unwrap_or_default());
    kubeschema::internals::kind_file_name(api_version, kind)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_kinds_file_has_the_first_label_of_its_group() {
        assert_eq!(file_name(&json!({"apiVersion": "v1", "kind": "Pod"})), "pod-v1.json");
        let role = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"});
        assert_eq!(file_name(&role), "clusterrole-rbac-v1.json");
    }
}
