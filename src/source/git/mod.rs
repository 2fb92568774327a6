//! Files at a commit of a git repository. The `git` on PATH fetches them, so its configuration applies: mirrors,
//! credentials and proxies. Nothing is checked out, so no path from the repository ever reaches the disk.

mod path_filter;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use tempfile::TempDir;

use super::address::Address;
use super::cache::Cache;
use super::document::{Document, Loaded};
use super::environment::variable;
use super::program::Program;
use crate::error::{Error, Result};
use crate::terminal::warn;

pub(crate) use self::path_filter::PathFilter;

/// A git hook sets these for the user's own repository.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// Whatever `git clone` takes. It prints without its password.
#[derive(Debug, Clone)]
pub(crate) struct Repository(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RefKind {
    Tag,
    Branch,
}

/// A full object id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Commit(String);

impl FromStr for Repository {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.starts_with('-') || text.contains(char::is_control) {
            return Err(Error::new("this is not the address of a git repository"));
        }
        if text.contains("://") {
            text.parse::<Address>()?;
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.parse::<Address>() {
            Ok(address) if self.0.contains("://") => address.fmt(formatter),
            _ => self.0.fmt(formatter),
        }
    }
}

impl Commit {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        is_object_id(text).then(|| Self(text.to_owned()))
    }

    pub(crate) fn id(&self) -> &str {
        &self.0
    }
}

fn is_object_id(text: &str) -> bool {
    [40, 64].contains(&text.len()) && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// As git tells them apart: `host:path` has its colon before any slash.
fn is_path(address: &str) -> bool {
    Path::new(address).is_absolute() || !address.split('/').next().unwrap_or_default().contains(':')
}

impl Repository {
    /// The path, if it is on this machine.
    pub(crate) fn path(&self) -> Option<&str> {
        is_path(&self.0).then_some(&self.0)
    }

    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        let absolute = self.path().and_then(|path| std::path::absolute(folder.join(path)).ok());
        absolute.map_or(self, |path| Self(path.display().to_string()))
    }

    /// The commit of each tag or branch, by name.
    pub(crate) fn refs(&self, kind: RefKind) -> Result<BTreeMap<String, Commit>> {
        let option = if kind == RefKind::Tag { "--tags" } else { "--heads" };
        let listing = git(&std::env::temp_dir(), &["ls-remote", option, "--", &self.0], b"");
        let listing = String::from_utf8_lossy(&listing.map_err(|error| error.in_file(self))?).into_owned();
        let listing = Document { name: self.to_string(), text: listing, named: false };
        Cache::from_env().put("refs", &self.refs_key(kind), std::slice::from_ref(&listing));
        Ok(parse_refs(&listing.text))
    }

    /// The same, or else as they were when last listed, so that a warm cache works offline.
    pub(crate) fn refs_or_cached(&self, kind: RefKind) -> Result<BTreeMap<String, Commit>> {
        self.refs(kind).or_else(|error| match Cache::from_env().get("refs", &self.refs_key(kind)).as_deref() {
            Some([listing]) => {
                warn(format_args!("{error}; the versions that were last listed are used"));
                Ok(parse_refs(&listing.text))
            }
            _ => Err(error),
        })
    }

    fn refs_key(&self, kind: RefKind) -> String {
        format!("{self} {}", kind as u8)
    }

    /// In the order of the filter's patterns, and then by path. `label` names the commit in messages.
    pub(super) fn load(&self, commit: &Commit, label: &str, filter: &PathFilter) -> Result<Loaded> {
        let name = format!("{self}@{label}");
        let key = format!("{name} {} {}", commit.0, filter.key);
        let fetch = || PartialClone::fetch(self, commit).and_then(|clone| clone.read(&name, commit, filter));
        Cache::from_env().get_or_load("git", &key, fetch).map_err(|error| error.in_file(&name))
    }
}

fn parse_refs(listing: &str) -> BTreeMap<String, Commit> {
    let parse = |line: &str| {
        let (id, reference) = line.split_once('\t')?;
        // An annotated tag is listed again with its commit, which then takes its place.
        Some((reference.splitn(3, '/').nth(2)?.trim_end_matches("^{}").to_owned(), Commit::parse(id)?))
    };
    listing.lines().filter_map(parse).collect()
}

fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments);
    HOOK_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    // A host asks for a login where a repository does not exist, and many are fetched at once.
    command.env("GIT_TERMINAL_PROMPT", variable("GIT_TERMINAL_PROMPT").unwrap_or("0".into()));
    Program { input: Some(input), ..Program::new(command, "reading a git repository") }.output()
}

/// A temporary bare repository with one commit's list of files.
struct PartialClone(TempDir);

impl PartialClone {
    fn fetch(repository: &Repository, commit: &Commit) -> Result<Self> {
        let clone = Self(TempDir::with_prefix("kubeschema-git-").map_err(Error::new)?);
        let format = if commit.0.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" };
        git(clone.0.path(), &["init", "--quiet", "--bare", "--template=", format], b"")?;
        clone.git(&["remote", "add", "--", "origin", &repository.0], b"")?;
        let address = String::from_utf8_lossy(&clone.git(&["ls-remote", "--get-url", "origin"], b"")?).into_owned();
        if is_path(&address) || address.starts_with("file:") {
            // Hosts allow a fetch of single files, but a mirror on this machine must be told to.
            let server = "git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack";
            clone.git(&["config", "remote.origin.uploadpack", server], b"")?;
        }
        clone.fetch_objects(&["--depth=1"], &commit.0)?;
        Ok(clone)
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        git(self.0.path(), &[&["--git-dir=.", "-c", "fetch.negotiationAlgorithm=noop"], arguments].concat(), input)
    }

    /// `ids` has one on each line. Files that are not among them stay behind.
    fn fetch_objects(&self, options: &[&str], ids: &str) -> Result<()> {
        let fetch = ["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-recurse-submodules", "--filter=blob:none"];
        self.git(&[&fetch, options, &["--stdin", "origin"]].concat(), ids.as_bytes()).map(drop)
    }

    fn read(&self, name: &str, commit: &Commit, filter: &PathFilter) -> Result<Loaded> {
        let listing = self.git(&["ls-tree", "-r", "-z", &commit.0], b"")?;
        let listing = String::from_utf8_lossy(&listing);
        let wanted = |(id, path)| Some((filter.position(path)?, path, id));
        let mut files: Vec<(usize, &str, &str)> =
            listing.split('\0').filter_map(plain_file).filter_map(wanted).collect();
        files.sort_unstable();
        let mut loaded = Loaded::default();
        if files.is_empty() {
            return Ok(loaded);
        }
        let ids: String = files.iter().flat_map(|(_, _, id)| [*id, "\n"]).collect();
        self.fetch_objects(&[], &ids)?;
        let contents = self.git(&["cat-file", "--batch=%(objectsize)"], ids.as_bytes())?;
        let mut rest = &contents[..];
        for (_, path, _) in files {
            let bytes = next_blob(&mut rest).ok_or_else(|| Error::new("git did not give every file"))?;
            if bytes.trim_ascii().is_empty() {
                continue;
            }
            match Document::named(format!("{name}:{path}"), bytes.to_vec()) {
                Ok(document) => loaded.documents.push(Document { named: false, ..document }),
                Err(failure) => loaded.failures.push(failure),
            }
        }
        Ok(loaded)
    }
}

/// The id and the path in a line of `ls-tree`, unless it is a link or a submodule.
fn plain_file(entry: &str) -> Option<(&str, &str)> {
    let (about, path) = entry.split_once('\t')?;
    let id = about.rsplit(' ').next().filter(|id| is_object_id(id))?;
    about.starts_with("100").then_some((id, path))
}

/// Each blob comes after a line with its size, and before a line break.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (header, body) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
    let (blob, after) = body.split_at_checked(str::from_utf8(header).ok()?.trim().parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(blob)
}
