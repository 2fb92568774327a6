//! Runs git against one remote repository.
//!
//! The address may hold a password, so it is given to each command anew, and is never written to a `config` file.

use std::path::Path;
use std::process::Command;

use super::{RefKind, Repository, is_path};
use crate::error::Result;
use crate::source::environment::variable;
use crate::source::program::{Program, ProgramError, Prompts};

/// A git hook sets these for the user's own repository.
pub(super) const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// Hosts allow a fetch of single files, but a repository on this machine must be told to.
const LOCAL_UPLOAD_PACK: &str = "git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack";

pub(super) type GitResult<T> = std::result::Result<T, ProgramError>;

pub(super) struct Remote<'r> {
    repository: &'r Repository,
    /// Each is given with `-c`. They define the remote `origin`.
    settings: Vec<String>,
    prompts: Prompts,
}

impl<'r> Remote<'r> {
    pub(super) fn of(repository: &'r Repository) -> Result<Self> {
        let settings = vec![format!("remote.origin.url={}", repository.0)];
        let mut remote = Self { repository, settings, prompts: Prompts::Never };

        // `insteadOf` may lead somewhere else.
        let address = remote.ls_remote("--get-url")?;
        let is_local = is_path(&address) || address.starts_with("file:");
        if is_local {
            remote.settings.push(format!("remote.origin.uploadpack={LOCAL_UPLOAD_PACK}"));
        }
        let may_use_ssh = !is_local && !address.starts_with("http");
        if may_use_ssh || terminal_prompt() != "0" {
            remote.prompts = Prompts::OnTerminal;
        }
        if repository.url().is_some_and(|url| url.with_secrets().password().is_some()) {
            // git hands a password that has worked to its credential helpers, which would store it.
            remote.settings.push("credential.helper=".to_owned());
        }
        Ok(remote)
    }

    /// Each tag or branch on a line, after its object id.
    pub(super) fn list(&self, kind: RefKind) -> Result<String> {
        self.ls_remote(if kind == RefKind::Tag { "--tags" } else { "--heads" })
    }

    fn ls_remote(&self, option: &str) -> Result<String> {
        let output = self.run(&std::env::temp_dir(), &["ls-remote", option, "--", &self.repository.0], b"")?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    pub(super) fn run(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> GitResult<Vec<u8>> {
        let mut command = Command::new("git");
        command.current_dir(folder).env("GIT_TERMINAL_PROMPT", terminal_prompt());
        for name in HOOK_VARIABLES {
            command.env_remove(name);
        }
        for setting in &self.settings {
            command.args(["-c", setting]);
        }
        command.args(arguments);
        let secrets = self.repository.url().map(|url| url.secrets()).unwrap_or_default();
        Program { input, secrets, prompts: self.prompts, ..Program::new(command, "reading a git repository") }.output()
    }
}

/// Off by default, since a host asks for a login where a repository does not exist, and many are fetched at once.
fn terminal_prompt() -> String {
    variable("GIT_TERMINAL_PROMPT").unwrap_or("0".into())
}
