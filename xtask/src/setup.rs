//! Runs kubeschema with the spec and the options that match one server, for examples, rules, schemas and `check`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use jsonschema::{PatternCache, Validator};
use kubeschema::Cluster;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::compare::{Answers, Rejection, Side};
use crate::examples::Examples;
use crate::lab::Server;
use crate::oracle::{Cause, Verdict};
use crate::schema::Kind;
use crate::tool::{Tool, output_of};

pub(crate) struct Setup<'a> {
    tool: &'a Tool,
    server: &'a Server,
    /// The server's own Swagger 2 document, or one CRD.
    pub spec: Value,
    pub folder: TempDir,
}

/// What the server has in force besides the spec.
#[derive(Default)]
pub(crate) struct Admission<'a> {
    pub pod_security: Option<&'a str>,
    /// Files of policies, their bindings and their parameters.
    pub policies: Vec<PathBuf>,
}

/// One kind in the output of `kubeschema rules --json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KindRules {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub off_by_default: Option<String>,
    pub rules: Vec<Rule>,
}

#[derive(Deserialize)]
pub(crate) struct Rule {
    pub id: String,
    pub expression: Option<String>,
    /// How far the schemas enforce it: `full`, `partial` or `no`.
    pub enforced: String,
}

impl<'a> Setup<'a> {
    pub(crate) fn new(tool: &'a Tool, server: &'a Server, spec: Value) -> Result<Self> {
        let folder = TempDir::with_prefix("kubeschema-spec-")?;
        fs::write(folder.path().join("spec.json"), serde_json::to_vec(&spec)?)?;
        Ok(Self { tool, server, spec, folder })
    }

    /// On the server's built-in kinds.
    pub(crate) fn built_in(tool: &'a Tool, server: &'a Server) -> Result<Self> {
        Self::new(tool, server, server.swagger()?)
    }

    pub(crate) fn kinds(&self) -> Vec<Kind<'_>> {
        Kind::all_in(&self.spec)
    }

    /// The examples of every item, those for other releases included.
    pub(crate) fn examples(&self) -> Result<Examples> {
        Examples::parse(&output_of(&mut self.command(&["overlay", "examples", "--all-ranges"], &Admission::default()))?)
    }

    pub(crate) fn rules(&self, admission: &Admission) -> Result<Vec<KindRules>> {
        let printed = output_of(&mut self.command(&["rules", "--json", "--spec"], admission))?;
        let kinds = serde_json::from_slice::<Value>(&printed)?["kinds"].take();
        serde_json::from_value(kinds).context("`rules --json` printed no list of kinds")
    }

    /// `options` are for `build` alone.
    pub(crate) fn schemas(&self, admission: &Admission, options: &[&str]) -> Result<Schemas<'_>> {
        let out = TempDir::with_prefix("kubeschema-tree-")?;
        let mut command = self.command(&["build", "--flavor=standalone-strict", "--no-descriptions"], admission);
        output_of(command.args(options).arg("-o").arg(out.path()))?;
        let release_folder = format!("v{}-standalone-strict", self.server.release.version());
        Ok(Schemas {
            kinds: self.kinds(),
            out,
            release_folder,
            compiled: RefCell::default(),
            patterns: PatternCache::default(),
        })
    }

    pub(crate) fn validators(&self, admission: &Admission, build_options: &[&str]) -> Result<Validators<'_>> {
        Ok(Validators { schemas: self.schemas(admission, build_options)?, check: self.check(admission)? })
    }

    pub(crate) fn check(&self, admission: &Admission) -> Result<kubeschema::Validator> {
        Ok(kubeschema::Validator::new(&self.cluster(admission)?)?)
    }

    /// What `command` says on the command line, for the library.
    fn cluster(&self, admission: &Admission) -> Result<Cluster> {
        let spec = self.folder.path().join("spec.json").display().to_string();
        let mut cluster = Cluster::new().source(spec).kubernetes_version(self.server.release.version());
        for gate in self.server.feature_gates.iter().flat_map(|gates| gates.split(',')) {
            let (name, is_on) = gate.split_once('=').with_context(|| format!("the gate {gate} has no value"))?;
            cluster = cluster.feature_gate(name, is_on.parse()?);
        }
        cluster = admission.pod_security.into_iter().fold(cluster, Cluster::pod_security);
        Ok(admission.policies.iter().fold(cluster, Cluster::policy))
    }

    fn command(&self, start: &[&str], admission: &Admission) -> Command {
        let mut command = self.tool.command();
        command.args(start).arg(self.folder.path().join("spec.json"));
        command.arg(format!("--kubernetes-version=v{}", self.server.release.version()));
        command.args(self.server.feature_gates.iter().map(|gates| format!("--feature-gates={gates}")));
        command.args(admission.pod_security.map(|level| format!("--pod-security={level}")));
        command.args(admission.policies.iter().map(|file| format!("--policy={}", file.display())));
        command
    }
}

/// Both sides under test.
pub(crate) struct Validators<'a> {
    pub schemas: Schemas<'a>,
    pub check: kubeschema::Validator,
}

impl Validators<'_> {
    pub(crate) fn answers(&self, object: &Value, reference: Verdict) -> Result<Answers> {
        let errors = self.check.validate(object).into_iter().filter(kubeschema::Diagnostic::is_error);
        let by_check = errors.map(|error| Rejection::from(&error));
        let sides = [(Side::Schema, self.schemas.rejections(object)?), (Side::Check, by_check.collect())];
        Ok(Answers::new(reference, sides))
    }
}

/// A strict tree. Each kind is compiled when it is first needed.
pub(crate) struct Schemas<'a> {
    kinds: Vec<Kind<'a>>,
    out: TempDir,
    release_folder: String,
    compiled: RefCell<HashMap<String, Validator>>,
    patterns: PatternCache,
}

impl Schemas<'_> {
    pub(crate) fn rejections(&self, object: &Value) -> Result<Vec<Rejection>> {
        let kind = self.kinds.iter().find(|kind| kind.is_kind_of(object));
        let kind =
            kind.with_context(|| format!("the spec has no kind {} in {}", object["kind"], object["apiVersion"]))?;
        let mut compiled = self.compiled.borrow_mut();
        let validator = match compiled.entry(kind.file()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let folder = self.out.path().join(if kind.is_custom() { "crds" } else { &self.release_folder });
                entry.insert(compile(&folder.join(kind.file()), &self.patterns)?)
            }
        };
        Ok(rejections(validator, object))
    }
}

pub(crate) fn compile(file: &Path, patterns: &PatternCache) -> Result<Validator> {
    let schema: Value = serde_json::from_str(&crate::workspace::read(file)?)?;
    let options = jsonschema::draft7::options().with_pattern_cache(patterns.clone());
    options.build(&schema).with_context(|| format!("the schema {}", file.display()))
}

pub(crate) fn rejections(validator: &Validator, object: &Value) -> Vec<Rejection> {
    let rejection = |error: jsonschema::ValidationError| {
        let (keyword, message) = (error.schema_path().to_string(), error.masked_with("the value").to_string());
        // The keyword's own path has no indexes or map keys in it, so its end names the constraint in every kind.
        let fields: Vec<&str> =
            keyword.split("/properties/").skip(1).filter_map(|rest| rest.split('/').next()).collect();
        let rule = Cause { field: fields.join("."), message: message.clone() }.signature();
        Rejection { path: error.instance_path().to_string(), rule, message }
    };
    if validator.is_valid(object) { Vec::new() } else { validator.iter_errors(object).map(rejection).collect() }
}
