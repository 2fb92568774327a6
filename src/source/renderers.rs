//! Runs kustomize and helm in a private temporary folder, which holds copies of only the files that they need.
//!
//! They never see the user's folder, so they cannot write to it, and a path in a file can lead to nothing else.

use std::fs;
use std::path::{Component, Path};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::files::private_folder;
use super::program::{Program, ProgramError};
use crate::error::Error;

pub(crate) struct Stage(TempDir);

#[derive(Debug, Clone)]
pub(crate) enum RenderError {
    NoProgram(&'static str),
    /// All that the program has said, with paths from the stage's root.
    Refused(String),
    /// It could not be run, or had to be stopped.
    Aborted(Error),
}

type Rendered = Result<String, RenderError>;

impl Stage {
    pub(crate) fn new() -> Result<Self, RenderError> {
        private_folder("kubeschema-render-").map(Self).map_err(RenderError::Aborted)
    }

    pub(crate) fn write(&self, path: &str, bytes: &[u8]) -> Result<(), RenderError> {
        let failed = |cause: String| RenderError::Aborted(Error::new(format!("{path} cannot be copied: {cause}")));
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(failed("its name leads out of the folder".into()));
        }
        let file = self.0.path().join(path);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, bytes));
        written.map_err(|error| failed(error.to_string()))
    }

    /// As in Flux, a kustomization may name files outside its own folder.
    pub(crate) fn kustomize(&self, folder: &str) -> Rendered {
        let build = |program: &'static str, verb: &str| {
            let mut command = Command::new(program);
            command.args([verb, "--load-restrictor=LoadRestrictionsNone"]).arg(format!("./{folder}"));
            // Remote bases have been copied here already.
            command.env("GIT_ALLOW_PROTOCOL", "none");
            self.run("kustomize", command, b"")
        };
        match build("kustomize", "build") {
            Err(RenderError::NoProgram(_)) => build("kubectl", "kustomize"),
            rendered => rendered,
        }
    }

    /// Renders the chart in the stage's folder `chart`. The values may be secret, so they go through standard input.
    pub(crate) fn helm_template(&self, release_name: &str, options: &[String], values: &str) -> Rendered {
        let mut command = Command::new("helm");
        command.args(["template", "--values=-"]).args(options).args(["--", release_name, "./chart"]);
        command.env("HELM_PLUGINS", "no-plugins").env("KUBECONFIG", "no-cluster").env_remove("HELM_DEBUG");
        self.run("helm", command, values.as_bytes())
    }

    fn run(&self, name: &'static str, mut command: Command, input: &[u8]) -> Rendered {
        command.current_dir(self.0.path());
        let finished = match (Program { input, ..Program::new(command, "rendering") }).finish() {
            Ok(finished) => finished,
            Err(ProgramError::Missing(_)) => return Err(RenderError::NoProgram(name)),
            Err(error) => return Err(RenderError::Aborted(error.into())),
        };
        if finished.status.success() {
            return Ok(String::from_utf8_lossy(&finished.stdout).into_owned());
        }
        let root = self.0.path().canonicalize().unwrap_or_else(|_| self.0.path().to_owned());
        let said = String::from_utf8_lossy(&finished.stderr).replace(&format!("{}/", root.display()), "");
        Err(RenderError::Refused(if said.trim().is_empty() { finished.status.to_string() } else { said }))
    }
}

pub(crate) fn has_helm() -> bool {
    static IS_ON_PATH: LazyLock<bool> = LazyLock::new(|| {
        let mut command = Command::new("helm");
        command.arg("version");
        !matches!(Program::new(command, "rendering").finish(), Err(ProgramError::Missing(_)))
    });
    *IS_ON_PATH
}
