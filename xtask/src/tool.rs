//! Finds the kubeschema binary, and runs it on the checkout's overlays.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workspace;

pub(crate) const OVERLAYS_VARIABLE: &str = "KUBESCHEMA_BUILTIN_OVERLAYS";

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
        command.env(OVERLAYS_VARIABLE, &self.overlays);
        command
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
