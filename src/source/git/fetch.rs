//! Fetches files at one commit into a temporary bare repository, and reads them from there.
//!
//! Nothing is checked out, so no path from the repository ever reaches the disk.

use tempfile::TempDir;

use super::remote::{GitResult, Remote};
use super::{Commit, PathFilter, is_object_id};
use crate::error::{Error, Result};
use crate::source::document::{Document, Loaded};
use crate::source::files::private_folder;
use crate::source::program::ProgramError;

const ALL_REFS: &str = "refs/heads/*:refs/remotes/origin/*\nrefs/tags/*:refs/tags/*";

pub(super) struct Request<'a> {
    /// The repository and the ref, for the documents' names.
    pub name: &'a str,
    /// Such as `refs/tags/v1.2.0`.
    pub full_ref: &'a str,
    pub commit: &'a Commit,
    pub filter: &'a PathFilter,
}

/// How much of a repository is fetched. Each works with more servers than the one before it, and costs more.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// The wanted files alone. The server must give objects by their ids, which protocol 0 seldom does.
    Files,
    /// The commit that the ref points to now, with all its files.
    Ref,
    /// What `git clone` fetches. It serves a dumb HTTP server, and a commit whose tag has moved on.
    History,
}

/// An entry of `git ls-tree`. The order of its fields is the order of the documents.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WantedFile {
    /// The position of the filter's pattern that takes it.
    pattern: usize,
    path: String,
    id: String,
}

impl Request<'_> {
    pub(super) fn fetch_from(&self, remote: &Remote) -> Result<Loaded> {
        for extent in [Extent::Files, Extent::Ref] {
            match self.attempt(remote, extent) {
                Err(ProgramError::Failed(_)) => continue,
                outcome => return Ok(outcome?),
            }
        }
        Ok(self.attempt(remote, Extent::History)?)
    }

    fn attempt(&self, remote: &Remote, extent: Extent) -> GitResult<Loaded> {
        let clone = BareClone::init(remote, Some(self.commit))?;
        match extent {
            Extent::Files => clone.fetch(&["--depth=1", "--filter=blob:none"], self.commit.id())?,
            Extent::Ref => clone.fetch(&["--depth=1"], self.full_ref)?,
            Extent::History => clone.fetch(&[], ALL_REFS)?,
        }
        let files = self.wanted_files(&clone)?;
        if files.is_empty() {
            return Ok(Loaded::default());
        }
        let ids: String = files.iter().flat_map(|file| [&file.id, "\n"]).collect();
        if extent == Extent::Files {
            clone.fetch(&["--filter=blob:none"], &ids)?;
        }
        let blobs = clone.git(&["cat-file", "--batch=%(objectsize)"], &ids)?;
        self.documents(&files, &blobs).ok_or_else(|| ProgramError::Failed(Error::new("git did not give every file")))
    }

    fn wanted_files(&self, clone: &BareClone) -> GitResult<Vec<WantedFile>> {
        let listing = match clone.git(&["ls-tree", "-r", "-z", self.commit.id()], "") {
            Err(ProgramError::Failed(_)) => {
                let cause = format!("the repository no longer has the commit {}", self.commit.id());
                return Err(ProgramError::Failed(Error::new(cause)));
            }
            listing => listing?,
        };
        let wanted = |entry: &str| {
            let (id, path) = plain_file(entry)?;
            Some(WantedFile { pattern: self.filter.position(path)?, path: path.to_owned(), id: id.to_owned() })
        };
        let mut files: Vec<WantedFile> = String::from_utf8_lossy(&listing).split('\0').filter_map(wanted).collect();
        files.sort_unstable();
        Ok(files)
    }

    /// `None` if `blobs`, the output of `git cat-file --batch`, lacks a file.
    fn documents(&self, files: &[WantedFile], mut blobs: &[u8]) -> Option<Loaded> {
        let mut loaded = Loaded::default();
        for file in files {
            let bytes = next_blob(&mut blobs)?;
            if bytes.trim_ascii().is_empty() {
                continue;
            }
            match Document::named(format!("{}:{}", self.name, file.path), bytes.to_vec()) {
                Ok(document) => loaded.documents.push(Document { named: false, ..document }),
                Err(failure) => loaded.failures.push(failure),
            }
        }
        Some(loaded)
    }
}

/// Every plain file at a branch, a tag or a commit, with its path.
pub(super) fn whole_tree(remote: &Remote, revision: &str) -> Result<Vec<(String, Vec<u8>)>> {
    const FETCHED: &str = "refs/fetched";
    let clone = BareClone::init(remote, Commit::parse(revision).as_ref())?;
    let commit = match clone.fetch(&["--depth=1"], &format!("{revision}:{FETCHED}")) {
        // A short id is found only in the history.
        Err(ProgramError::Failed(_)) if revision.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            clone.fetch(&[], ALL_REFS).map(|()| revision)?
        }
        fetched => fetched.map(|()| FETCHED)?,
    };
    let listing = String::from_utf8_lossy(&clone.git(&["ls-tree", "-r", "-z", commit], "")?).into_owned();
    let files: Vec<(&str, &str)> = listing.split('\0').filter_map(plain_file).collect();
    let ids: String = files.iter().flat_map(|(id, _)| [id, "\n"]).collect();
    let blobs = clone.git(&["cat-file", "--batch=%(objectsize)"], &ids)?;
    let mut rest = &blobs[..];
    let files = files.into_iter().map(|(_, path)| Some((path.to_owned(), next_blob(&mut rest)?.to_vec())));
    files.collect::<Option<_>>().ok_or_else(|| Error::new("git did not give every file"))
}

struct BareClone<'r> {
    remote: &'r Remote<'r>,
    folder: TempDir,
}

impl<'r> BareClone<'r> {
    /// `commit` tells the length of the repository's object ids, where it is known.
    fn init(remote: &'r Remote, commit: Option<&Commit>) -> GitResult<Self> {
        let folder = private_folder("kubeschema-git-").map_err(ProgramError::Aborted)?;
        let is_sha256 = commit.is_some_and(|commit| commit.id().len() == 64);
        let format = if is_sha256 { "--object-format=sha256" } else { "--object-format=sha1" };
        remote.run(folder.path(), &["init", "--quiet", "--bare", "--template=", format], b"")?;
        Ok(Self { remote, folder })
    }

    fn git(&self, arguments: &[&str], input: &str) -> GitResult<Vec<u8>> {
        let options = ["--git-dir=.", "-c", "fetch.negotiationAlgorithm=noop"];
        self.remote.run(self.folder.path(), &[&options, arguments].concat(), input.as_bytes())
    }

    /// `refspecs` has one on each line.
    fn fetch(&self, options: &[&str], refspecs: &str) -> GitResult<()> {
        // The progress meter tells a slow host from a stalled one. FETCH_HEAD would hold the address.
        let fetch = ["fetch", "--progress", "--no-write-fetch-head", "--no-tags", "--no-auto-gc"];
        let source = ["--no-recurse-submodules", "--stdin", "origin"];
        self.git(&[&fetch, options, &source].concat(), refspecs).map(drop)
    }
}

/// The id and the path in an entry of `git ls-tree`, unless it is a link or a submodule.
fn plain_file(entry: &str) -> Option<(&str, &str)> {
    let (mode_type_and_id, path) = entry.split_once('\t')?;
    let id = mode_type_and_id.rsplit(' ').next().filter(|id| is_object_id(id))?;
    mode_type_and_id.starts_with("100").then_some((id, path))
}

/// Each blob comes after a line with its size, and before a line break.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header_length = rest.iter().position(|byte| *byte == b'\n')? + 1;
    let (header, body) = rest.split_at(header_length);
    let size = str::from_utf8(header).ok()?.trim().parse().ok()?;
    let (blob, after) = body.split_at_checked(size)?;
    *rest = after.get(1..)?;
    Some(blob)
}
