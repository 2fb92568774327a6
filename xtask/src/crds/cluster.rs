//! Runs `kubeschema build --cluster` through the real kubectl against a real server.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::kubectl::kubeconfig;
use crate::lab::crd::{self, Installed};
use crate::lab::{Lab, NEWEST, Release, Server};
use crate::oracle::Verdict;
use crate::tool::{Tool, output_of};

/// A name that a shell, or a careless flag, would take apart.
const CONTEXT: &str = "-lab; $(x) y";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's release
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, server) = (Tool::find()?, args.lab.server(args.release)?);
    let definition = definition();
    let _installed = Installed::new(&server.oracle, &definition)?.map_err(anyhow::Error::msg)?;
    let folder = TempDir::with_prefix("kubeschema-cluster-")?;
    let (config, out) = (folder.path().join("kubeconfig"), folder.path().join("out"));
    fs::write(&config, kubeconfig(&server, CONTEXT)?.to_string())?;
    let build = |context: &str| {
        let mut command = tool.command();
        command.env("KUBECONFIG", &config).env("KUBECACHEDIR", folder.path());
        output_of(command.args(["build", "--cluster", &format!("--context={context}"), "-o"]).arg(&out))
    };

    let refusal = build("absent").err().map(|error| error.to_string()).unwrap_or_default();
    let mut passed =
        check("an unknown context is named, and nothing is written", refusal.contains("absent") && !out.exists());
    build(CONTEXT)?;
    let service = out.join(format!("v{}-standalone-strict/service-v1.json", server.release.version()));
    for spec in [json!({"ports": [{"port": 80}]}), json!({}), json!({"ports": [{"port": 80, "protocol": "tcp"}]})] {
        passed &= agrees(&server, &service, "v1", "Service", &spec)?;
    }
    // Valid only with RelaxedServiceNameValidation, which `build` must have learnt from the server.
    let numbered =
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "1a"}, "spec": {"ports": [{"port": 80}]}});
    let schema: Value = serde_json::from_slice(&fs::read(&service)?)?;
    let is_taken = server.oracle.ask(&numbered)? == Verdict::Accept;
    passed &= check(
        &format!("a name that a gate decides: {is_taken}"),
        jsonschema::draft7::is_valid(&schema, &numbered) == is_taken,
    );
    let lamp = out.join("crds/cluster.example/lamp_v1.json");
    for spec in [json!({}), json!({"mode": "Timed"}), json!({"mode": "Timed", "seconds": 5}), json!({"colour": 1})] {
        passed &= agrees(&server, &lamp, "cluster.example/v1", "Lamp", &spec)?;
    }
    Ok(passed)
}

fn check(what: &str, holds: bool) -> bool {
    say!("{} {what}", if holds { "ok    " } else { "FAILED" });
    holds
}

fn agrees(server: &Server, file: &Path, api_version: &str, kind: &str, spec: &Value) -> Result<bool> {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    let schema = fs::read(file).with_context(|| format!("{} was not built", file.display()))?;
    let is_valid = jsonschema::draft7::new(&serde_json::from_slice(&schema)?)?.is_valid(&object);
    let verdict = server.oracle.ask(&object)?;
    let is_same = if is_valid { verdict == Verdict::Accept } else { matches!(verdict, Verdict::Reject(_)) };
    Ok(check(&format!("{kind} {spec} is {}", if is_valid { "accepted" } else { "rejected" }), is_same))
}

/// Its default is lost in Swagger 2, so the verdicts are right only if the CRD itself is read.
fn definition() -> Value {
    let spec = json!({
        "type": "object", "required": ["mode"],
        "properties": {"mode": {"type": "string", "default": "On"}, "seconds": {"type": "integer"}},
        "x-kubernetes-validations": [{"rule": "self.mode != 'Timed' || has(self.seconds)"}],
    });
    crd::definition("cluster.example", "Lamp", &json!({"type": "object", "properties": {"spec": spec}}))
}
