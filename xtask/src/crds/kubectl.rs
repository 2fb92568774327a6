//! The kubectl on PATH, pointed at a lab server.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::lab::Server;
use crate::oracle::TOKEN;

/// It has no current context, so only `--context` can reach the server.
pub(super) fn kubeconfig(server: &Server, context: &str) -> Result<Value> {
    let discovery = server.oracle.get("/api")?;
    let address = discovery["serverAddressByClientCIDRs"][0]["serverAddress"].as_str();
    let (_, port) = address.and_then(|address| address.rsplit_once(':')).context("the server gives no address")?;
    let cluster = json!({"server": format!("https://127.0.0.1:{port}"), "insecure-skip-tls-verify": true});
    Ok(json!({
        "apiVersion": "v1", "kind": "Config",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "lab", "user": {"token": TOKEN}}],
        "contexts": [{"name": context, "context": {"cluster": "lab", "user": "lab"}}],
    }))
}

/// Writes the configuration that `applied` uses.
pub(crate) fn configure(server: &Server, home: &Path) -> Result<()> {
    Ok(fs::write(home.join("kubeconfig"), kubeconfig(server, "lab")?.to_string())?)
}

/// `kubectl apply`, still without its files.
pub(crate) fn apply(home: &Path) -> Command {
    let mut kubectl = Command::new("kubectl");
    kubectl.env("KUBECONFIG", home.join("kubeconfig")).env("KUBECACHEDIR", home).args(["--context=lab", "apply"]);
    kubectl
}

/// The object that `kubectl apply` would leave on the server, or else its error.
pub(super) fn applied(home: &Path, manifest: &Path) -> Result<Result<Value, String>> {
    let mut kubectl = apply(home);
    kubectl.args(["--dry-run=server", "--output=json", "--filename"]).arg(manifest);
    let output = kubectl.output().context("cannot run kubectl; is it on PATH?")?;
    Ok(match output.status.success() {
        true => Ok(serde_json::from_slice(&output.stdout).context("kubectl printed no JSON")?),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    })
}
