//! Reads the address of a remote base or resource, and brings it to the stage.

use super::added_file;
use super::plan::{Folder, Plan};
use crate::digest::Digest;
use crate::render::downloads::Revision;
use crate::render::files;
use crate::render::target::Rendered;
use crate::render::trace::Site;
use crate::source::work_tree::Unreadable;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Address {
    File,
    Git { repository: String, path: String, revision: String },
}

/// Whether kustomize would download it where it wants a file.
pub(super) fn is_url(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)))
}

impl Address {
    /// None for a path.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("git::").unwrap_or(text);
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let revision = url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "ref" || key == "version");
        let (start, rest) = match address.split_once("://") {
            Some((scheme, rest)) => (format!("{scheme}://"), rest),
            None if address.starts_with("github.com/") => ("https://".to_owned(), address),
            None => address
                .split_once(':')
                .filter(|(host, _)| host.contains('@'))
                .map(|(host, rest)| (format!("{host}:"), rest))?,
        };
        let is_file = files::is_yaml(address) || address.ends_with(".json") || address.contains("/releases/");
        if is_url(text) && is_file && !rest.contains("//") {
            return Some(Self::File);
        }
        // Without a mark for its end, the repository is the host and two more names.
        let names = if start.ends_with("://") { 3 } else { 2 };
        let by_count = || rest.match_indices('/').nth(names - 1).map(|(at, _)| at);
        let after_git = || rest.find("/_git/").and_then(|at| Some(at + 6 + rest[at + 6..].find('/')?));
        let end = rest
            .find("//")
            .or_else(|| Some(rest.find(".git/")? + 4))
            .or_else(after_git)
            .or_else(|| by_count().filter(|_| !rest.ends_with(".git")));
        let (repository, path) = rest.split_at(end.unwrap_or(rest.len()));
        let revision = revision.map(|(_, value)| value.into_owned()).unwrap_or_default();
        Some(Self::Git { repository: start + repository, path: path.trim_matches('/').to_owned(), revision })
    }
}

impl Plan<'_, '_> {
    /// Gives its path on the stage.
    pub(super) fn remote_resource(&mut self, folder: &Folder, address: Address, entry: &Site) -> Rendered<String> {
        let Address::Git { repository, path, revision } = address else {
            let file = self.run.download_file(entry)?;
            return Ok(self.resource_file(added_file(&folder.on_stage(&folder.path), self.staged.files.len()), file));
        };
        let mount = format!("remote-{}", Digest::of(format!("{repository} {revision}")).short(4));
        let tree = self.run.download_repository(&repository, &Revision::Named(revision), entry)?;
        let base =
            Folder { tree, mount, path: files::join("", &path).map_err(|cause| self.run.fail_to_read(entry, &cause))? };
        match base.tree.file(&base.path) {
            Ok(file) => Ok(self.resource_file(base.on_stage(&base.path), file)),
            Err(_) if base.tree.folder(&base.path).is_some() => self.base(&base, entry),
            Err(_) => Err(self.run.fail_to_read(entry, &Unreadable::Missing)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_parted_into_its_repository_its_path_and_its_revision() {
        for (text, repository, path, revision) in [
            ("https://git.example/a/b//c/d?ref=v1", "https://git.example/a/b", "c/d", "v1"),
            ("github.com/a/b/c?ref=main&timeout=9", "https://github.com/a/b", "c", "main"),
            ("git::https://git.example/a/b/c.git/d", "https://git.example/a/b/c.git", "d", ""),
            ("git@git.example:a/b/c?version=v2", "git@git.example:a/b", "c", "v2"),
            ("ssh://git@git.example/a/b/c.git", "ssh://git@git.example/a/b/c.git", "", ""),
        ] {
            let [repository, path, revision] = [repository, path, revision].map(str::to_owned);
            assert_eq!(Address::parse(text), Some(Address::Git { repository, path, revision }), "{text}");
        }
        assert_eq!(Address::parse("https://files.example/a/b/c.yaml"), Some(Address::File));
        assert_eq!(Address::parse("../base"), None);
    }
}
