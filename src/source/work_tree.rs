//! The user's repository on disk. A pull request chooses the paths that are read here, so none may lead out of it.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use super::program::Program;
use super::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WorkTree {
    /// With no link in it.
    root: PathBuf,
    /// Where git is asked, which is not the root for a copy of an earlier state.
    original: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("does not exist")]
    Missing,
    #[error("leads out of the repository")]
    Outside,
    #[error("cannot be read: {0}")]
    Other(String),
}

impl WorkTree {
    /// The root is git's. Without git it is the working folder if `folder` is in that, and otherwise `folder` itself.
    pub(crate) fn around(folder: &Path) -> Self {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.to_owned());
        let (folder, working_folder) = (real(folder), real(Path::new("")));
        let of_git = folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned);
        let holds_it = folder.starts_with(&working_folder) && working_folder.parent().is_some();
        let root = of_git.unwrap_or(if holds_it { working_folder } else { folder });
        Self { original: root.clone(), root }
    }

    /// Another state of the same repository. `root` has no link in it.
    pub(crate) fn copied_to(&self, root: PathBuf) -> Self {
        Self { root, original: self.original.clone() }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The path from the root, with `/` between its parts and with links followed. `path` may be absolute.
    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> Result<String, Unreadable> {
        let real = self.root.join(path).canonicalize().map_err(|_| Unreadable::Missing)?;
        let inside = real.strip_prefix(&self.root).map_err(|_| Unreadable::Outside)?;
        // In CI, git's own folder often holds a token.
        let is_gits = inside.iter().any(|name| name == ".git");
        if is_gits { Err(Unreadable::Outside) } else { Ok(with_slashes(inside)) }
    }

    pub(crate) fn is_folder(&self, resolved: &str) -> bool {
        self.root.join(resolved).is_dir()
    }

    pub(crate) fn read(&self, resolved: &str) -> Result<Vec<u8>, Unreadable> {
        let path = self.root.join(resolved);
        if !path.is_file() {
            return Err(Unreadable::Other("it is no file".into()));
        }
        let read = || text::read(fs::File::open(&path)?, Some(path.metadata()?.len()));
        read().map_err(|error| Unreadable::Other(error.to_string()))
    }

    /// The paths of all files beneath a folder, in order. Links are followed while they stay in the repository.
    pub(crate) fn files_under(&self, resolved: &str) -> impl Iterator<Item = String> {
        let walk = WalkDir::new(self.root.join(resolved)).follow_links(true).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| {
            entry.file_name() != ".git" && (!entry.path_is_symlink() || self.resolve(entry.path()).is_ok())
        });
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        files.filter_map(|entry| entry.path().strip_prefix(&self.root).ok().map(with_slashes))
    }

    /// The way to a file from the working folder.
    pub(crate) fn name_of(&self, resolved: &str) -> String {
        let (path, working_folder) = (self.root.join(resolved), Path::new(".").canonicalize().unwrap_or_default());
        let mut inside = working_folder.ancestors().take_while(|above| above.starts_with(&self.root)).enumerate();
        let relative = inside.find_map(|(levels, above)| {
            Some(
                std::iter::repeat_n(Component::ParentDir, levels)
                    .collect::<PathBuf>()
                    .join(path.strip_prefix(above).ok()?),
            )
        });
        relative.unwrap_or(path).display().to_string()
    }

    /// The addresses of git's remotes. There are none without git.
    pub(crate) fn remotes(&self) -> Vec<String> {
        let mut command = Command::new("git");
        command.current_dir(&self.original).args(["config", "--local", "--get-regexp", r"^remote\..*\.(push)?url$"]);
        let listing = Program::new(command, "reading a repository's remotes").output().unwrap_or_default();
        String::from_utf8_lossy(&listing).lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
    }
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}
