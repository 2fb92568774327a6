//! Lists a git repository's tags, and reads files at one of its commits.
//!
//! The `git` on PATH does the work, so its configuration applies: mirrors, credential helpers and proxies.

mod fetch;
mod path_filter;
mod remote;
mod revision;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use self::remote::Remote;
use super::address::Address;
use super::cache::Cache;
use super::document::{Document, Loaded};
use crate::credentials::without_credentials;
use crate::error::{Error, Result};
use crate::terminal::warn;

pub(crate) use self::path_filter::PathFilter;
pub(crate) use self::revision::Revision;

/// A repository's URL, `host:path` or path, as `git clone` takes it. It prints without credentials.
#[derive(Clone)]
pub(crate) struct Repository(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RefKind {
    Tag,
    Branch,
}

/// The commit of each tag or branch, by its short name.
pub(crate) type RefList = BTreeMap<String, Commit>;

/// A full object id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Commit(String);

impl FromStr for Repository {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.starts_with('-') || text.contains(char::is_control) {
            return Err(Error::new("this is not the address of a git repository"));
        }
        if text.starts_with("http://") || text.starts_with("https://") {
            text.parse::<Address>()?;
        } else if !text.contains("://") && !is_path(text) && without_credentials(text) != text {
            // git would take the user for an SSH host, and send it the password as a path.
            return Err(Error::new("an address with a password must start with its scheme, such as https://"));
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.url() {
            Some(url) => url.fmt(formatter),
            None => without_credentials(&self.0).fmt(formatter),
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
    fn url(&self) -> Option<Address> {
        self.0.parse().ok().filter(|_| self.0.contains("://"))
    }

    /// The path, if it is on this machine.
    pub(crate) fn path(&self) -> Option<&str> {
        is_path(&self.0).then_some(&self.0)
    }

    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        let absolute = self.path().and_then(|path| std::path::absolute(folder.join(path)).ok());
        absolute.map_or(self, |path| Self(path.display().to_string()))
    }

    pub(crate) fn list_refs(&self, kind: RefKind) -> Result<RefList> {
        let text = Remote::of(self).and_then(|remote| remote.list(kind)).map_err(|error| error.in_file(self))?;
        let listing = Document { name: self.to_string(), text, named: false };
        Cache::from_env().put("refs", &self.refs_key(kind), std::slice::from_ref(&listing));
        Ok(parse_refs(&listing.text))
    }

    /// The refs as they were when last listed, so that a warm cache works offline. `error` is why they are needed.
    pub(crate) fn cached_refs(&self, kind: RefKind, error: Error) -> Result<RefList> {
        let cached = Cache::from_env().get("refs", &self.refs_key(kind));
        let Some([listing]) = cached.as_deref() else { return Err(error) };
        warn(format_args!("{error}; the versions that were last listed are used"));
        Ok(parse_refs(&listing.text))
    }

    fn refs_key(&self, kind: RefKind) -> String {
        format!("{self} {}", kind as u8)
    }

    /// For an address that a stranger may have written. It must name another host, so that it cannot read this one.
    pub(crate) fn on_a_host(text: &str) -> Result<Self> {
        let is_url = ["https://", "http://", "ssh://", "git://"].iter().any(|scheme| text.starts_with(scheme));
        let is_scp_like = !is_path(text) && !text.contains("://") && !text.contains("::");
        if is_url || is_scp_like {
            text.parse()
        } else {
            Err(Error::new("a repository must be on an HTTP or SSH host"))
        }
    }

    /// Every file at a branch, a tag or a commit, with its path. They are not cached, since they may hold Secrets.
    pub(crate) fn files_at(&self, revision: &str) -> Result<Vec<(String, Vec<u8>)>> {
        // Any other character would mean something in a refspec.
        let is_plain = |letter: char| letter.is_alphanumeric() || "._-/+@=".contains(letter);
        if !revision.starts_with(char::is_alphanumeric) || !revision.chars().all(is_plain) {
            return Err(Error::new(format!("`{revision}` is no branch, tag or commit")).in_file(self));
        }
        Remote::of(self).and_then(|remote| fetch::whole_tree(&remote, revision)).map_err(|error| error.in_file(self))
    }

    /// The files at a commit, in the order of the filter's patterns and then by path. `ref_name` is the tag or branch
    /// that points to the commit, or that once did.
    pub(crate) fn load(&self, kind: RefKind, ref_name: &str, commit: &Commit, filter: &PathFilter) -> Result<Loaded> {
        let name = format!("{self}@{ref_name}");
        let key = format!("{name} {} {}", commit.0, filter.key);
        let folder = if kind == RefKind::Tag { "tags" } else { "heads" };
        let request = fetch::Request { name: &name, full_ref: &format!("refs/{folder}/{ref_name}"), commit, filter };
        let fetch = || request.fetch_from(&Remote::of(self)?);
        Cache::from_env().get_or_load("git", &key, fetch).map_err(|error| error.in_file(&name))
    }
}

/// Reads the output of `git ls-remote`.
fn parse_refs(listing: &str) -> RefList {
    let parse = |line: &str| {
        let (id, full_ref) = line.split_once('\t')?;
        // An annotated tag is listed again, as `NAME^{}` with its commit, which then takes its place.
        let name = full_ref.splitn(3, '/').nth(2)?.trim_end_matches("^{}");
        Some((name.to_owned(), Commit::parse(id)?))
    };
    listing.lines().filter_map(parse).collect()
}
