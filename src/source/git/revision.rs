//! An earlier revision of the user's own repository, copied into a temporary folder.
//!
//! The copy goes through an index of its own, so neither the work tree nor the user's index is touched.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::remote::HOOK_VARIABLES;
use crate::error::{Error, Result};
use crate::source::files::private_folder;
use crate::source::program::{Program, ProgramError};

/// Whatever the user has set, git runs no hook and leaves nothing in its own folder.
const SETTINGS: [&str; 4] =
    ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false"];

pub(crate) struct Revision {
    root: PathBuf,
    name: String,
    /// The id of its tree.
    tree: String,
    /// Whether a partial clone may download the files that it lacks.
    may_fetch: bool,
}

impl Revision {
    /// `root` is that of the work tree.
    pub(crate) fn find(root: &Path, name: &str, may_fetch: bool) -> Result<Self> {
        if !root.join(".git").exists() {
            return Err(Error::new(format!(
                "there is no file or folder `{name}`, and no git repository at {}",
                root.display()
            )));
        }
        let mut revision = Self { root: root.to_owned(), name: name.to_owned(), tree: String::new(), may_fetch };
        let is_shallow = revision.text(&["rev-parse", "--is-shallow-repository"])? == "true";
        match revision.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{tree}}")]) {
            Ok(tree) if super::is_object_id(&tree) => revision.tree = tree,
            Ok(_) | Err(ProgramError::Failed(_)) => return Err(Error::new(how_to_fetch(name, is_shallow))),
            Err(other) => return Err(other.into()),
        }
        Ok(revision)
    }

    /// The paths of its files, from the root.
    pub(crate) fn files(&self) -> Result<Vec<String>> {
        self.paths(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", &self.tree])
    }

    /// Those that may differ in the work tree, or are gone from it.
    pub(crate) fn changed_files(&self) -> Result<Vec<String>> {
        let options = ["-z", "--name-only", "--no-renames", "--ignore-submodules", "--diff-filter=a"];
        self.paths(&[&["diff-index"], &options[..], &[&self.tree, "--"]].concat())
    }

    /// A folder whose `tree/` has these of its files.
    pub(crate) fn check_out(&self, paths: &[String]) -> Result<(TempDir, PathBuf)> {
        let folder = private_folder("kubeschema-base-")?;
        let (index, tree) = (folder.path().join("index"), folder.path().join("tree"));
        // It marks the root, which no link and no path may lead out of.
        std::fs::create_dir_all(tree.join(".git")).map_err(Error::new)?;
        if !paths.is_empty() {
            let prefix = format!("--prefix={}/", tree.display());
            self.git(&["read-tree", &self.tree], Some(&index), b"")?;
            let copied =
                self.git(&["checkout-index", "-z", "--stdin", &prefix], Some(&index), paths.join("\0").as_bytes());
            copied.map_err(|error| {
                let (name, error) = (&self.name, Error::from(error));
                Error::new(format!(
                    "the files of `{name}` cannot be read ({error}); in a partial clone, --fetch downloads them"
                ))
            })?;
        }
        Ok((folder, tree.canonicalize().map_err(Error::new)?))
    }

    fn paths(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let listing = self.git(arguments, None, b"")?;
        // A name that is no UTF-8 could not be handed back to git.
        let names = listing.split(|byte| *byte == 0).filter_map(|name| str::from_utf8(name).ok());
        Ok(names.filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }

    fn text(&self, arguments: &[&str]) -> std::result::Result<String, ProgramError> {
        Ok(String::from_utf8_lossy(&self.git(arguments, None, b"")?).trim().to_owned())
    }

    fn git(
        &self,
        arguments: &[&str],
        index: Option<&Path>,
        input: &[u8],
    ) -> std::result::Result<Vec<u8>, ProgramError> {
        let mut command = Command::new("git");
        for name in HOOK_VARIABLES {
            command.env_remove(name);
        }
        command.current_dir(&self.root).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command.envs(index.map(|index| ("GIT_INDEX_FILE", index))).env("GIT_OPTIONAL_LOCKS", "0");
        if !self.may_fetch {
            command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none").env("GIT_LFS_SKIP_SMUDGE", "1");
        }
        Program { input, ..Program::new(command, "reading an earlier revision") }.output()
    }
}

fn how_to_fetch(name: &str, is_shallow: bool) -> String {
    let depth = if is_shallow { " --depth=1" } else { "" };
    let is_id = name.len() >= 7 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
    let command = match name.strip_prefix("origin/") {
        _ if name.contains(['~', '^']) && is_shallow => "git fetch --unshallow".to_owned(),
        _ if name.contains(['~', '^', ' ', ':', '@']) || name.starts_with('-') || name.is_empty() => {
            return format!("`{name}` is no file or folder, and no revision of this repository");
        }
        Some(branch) => format!("git fetch{depth} origin {branch}:refs/remotes/{name}"),
        None if is_id => format!("git fetch{depth} origin {name}"),
        None => format!("git fetch{depth} origin {name}:{name}"),
    };
    let clone = if is_shallow { "this shallow clone" } else { "this repository" };
    format!("`{name}` is no file or folder, and {clone} has no such revision; fetch it with `{command}`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_revision_comes_with_the_command_that_fetches_it() {
        for (name, is_shallow, end) in [
            ("origin/main", true, "`git fetch --depth=1 origin main:refs/remotes/origin/main`"),
            ("0123abcd", false, "`git fetch origin 0123abcd`"),
            ("HEAD~1", true, "`git fetch --unshallow`"),
            ("HEAD~9", false, "no revision of this repository"),
        ] {
            assert!(how_to_fetch(name, is_shallow).ends_with(end), "{name}");
        }
    }
}
