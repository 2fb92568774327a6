//! Runs kustomize and helm in a private temporary folder, which holds copies of only the files that they need.
//!
//! They never see the user's folder, so they cannot write to it, and a path in a file can lead to nothing else.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Component, Path};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::files::private_folder;
use super::program::{Program, ProgramError};
use crate::digest::Digest;
use crate::error::Error;

pub(crate) struct Stage {
    folder: TempDir,
    outputs: Option<Arc<Outputs>>,
    /// The digest of each file by its path, where outputs are kept.
    files: BTreeMap<String, Digest>,
}

/// What the programs have printed, by the digest of all that they were given. Two states of a repository share most of
/// their targets, and those are then rendered once.
#[derive(Default)]
pub(crate) struct Outputs(Mutex<HashMap<Digest, String>>);

impl Outputs {
    fn locked(&self) -> MutexGuard<'_, HashMap<Digest, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
    pub(crate) fn new(outputs: Option<Arc<Outputs>>) -> Result<Self, RenderError> {
        let folder = private_folder("kubeschema-render-").map_err(RenderError::Aborted)?;
        Ok(Self { folder, outputs, files: BTreeMap::new() })
    }

    pub(crate) fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), RenderError> {
        let failed = |cause: String| RenderError::Aborted(Error::new(format!("{path} cannot be copied: {cause}")));
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(failed("its name leads out of the folder".into()));
        }
        self.files.extend(self.outputs.is_some().then(|| (path.to_owned(), Digest::of(bytes))));
        let file = self.folder.path().join(path);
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

    fn run(&self, name: &'static str, command: Command, input: &[u8]) -> Rendered {
        let Some(outputs) = &self.outputs else { return self.run_anew(name, command, input) };
        let files = self.files.iter().flat_map(|(path, digest)| [Digest::of(path), *digest]);
        let key = Digest::combine(files.chain([Digest::of(format!("{command:?}")), Digest::of(input)]));
        if let Some(output) = outputs.locked().get(&key) {
            return Ok(output.clone());
        }
        self.run_anew(name, command, input).inspect(|output| _ = outputs.locked().insert(key, output.clone()))
    }

    fn run_anew(&self, name: &'static str, mut command: Command, input: &[u8]) -> Rendered {
        command.current_dir(self.folder.path());
        let finished = match (Program { input, ..Program::new(command, "rendering") }).finish() {
            Ok(finished) => finished,
            Err(ProgramError::Missing(_)) => return Err(RenderError::NoProgram(name)),
            Err(error) => return Err(RenderError::Aborted(error.into())),
        };
        if finished.status.success() {
            return Ok(String::from_utf8_lossy(&finished.stdout).into_owned());
        }
        let root = self.folder.path().canonicalize().unwrap_or_else(|_| self.folder.path().to_owned());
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
