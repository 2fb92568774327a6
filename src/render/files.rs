//! The files that targets are made of: those of the user's repository, and those that were downloaded.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::outcome::Problem;
use super::trace::{Place, Site, written};
use crate::error::Position;
use crate::source::work_tree::{Unreadable, WorkTree};
use crate::source::{self, Document, KUSTOMIZATION_FILES};

pub(super) struct File {
    /// For findings.
    pub name: String,
    /// From the repository's root, with links followed. A file that was downloaded has none.
    pub path: Option<String>,
    pub bytes: Vec<u8>,
    text: OnceLock<Arc<Document>>,
    documents: OnceLock<Result<Vec<Site>, Problem>>,
}

impl File {
    pub(super) fn new(name: String, path: Option<String>, bytes: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { name, path, bytes, text: OnceLock::new(), documents: OnceLock::new() })
    }

    /// It is empty if the bytes are no text.
    pub(super) fn text(&self) -> &Arc<Document> {
        self.text.get_or_init(|| {
            let text = source::decode(self.bytes.clone()).unwrap_or_default();
            Arc::new(Document { name: self.name.clone(), text, named: false })
        })
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        self.text().text.contains(words)
    }

    /// Its YAML or JSON documents, with lists taken apart into their items.
    pub(super) fn documents(&self) -> Result<&[Site], Problem> {
        // The parser runs in parallel, and a thread that waited for it inside the cell could be handed this file again.
        if self.documents.get().is_none() {
            _ = self.documents.set(written::documents_of(self, |_| true));
        }
        self.documents.wait().as_deref().map_err(Clone::clone)
    }

    pub(super) fn at_line(&self, line: u64) -> Place {
        Place::in_file(self.text(), self.path.is_some(), Position::line(line))
    }
}

/// Files by their paths, which have `/` between their parts. The root's path is empty.
pub(super) enum Tree {
    Local {
        disk: WorkTree,
        /// The names that the user's own paths give some of the files.
        names: HashMap<String, String>,
        files: Mutex<HashMap<String, Result<Arc<File>, Unreadable>>>,
    },
    InMemory(BTreeMap<String, Arc<File>>),
}

impl Tree {
    pub(super) fn downloaded(name: &str, files: Vec<(String, Vec<u8>)>) -> Self {
        let file = |(path, bytes): (String, Vec<u8>)| {
            Some((join("", &path).ok()?, File::new(format!("{name}/{path}"), None, bytes)))
        };
        Self::InMemory(files.into_iter().filter_map(file).collect())
    }

    pub(super) fn file(&self, path: &str) -> Result<Arc<File>, Unreadable> {
        let (disk, names, files) = match self {
            Self::InMemory(files) => return files.get(path).cloned().ok_or(Unreadable::Missing),
            Self::Local { disk, names, files } => (disk, names, files),
        };
        let known = || files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = known().get(path) {
            return file.clone();
        }
        let file = disk.resolve(path).and_then(|real| {
            let (name, bytes) = (names.get(&real).cloned().unwrap_or_else(|| disk.name_of(&real)), disk.read(&real)?);
            Ok(File::new(name, Some(real), bytes))
        });
        known().entry(path.to_owned()).or_insert(file).clone()
    }

    /// The path with links followed, if it is a folder's.
    pub(super) fn folder(&self, path: &str) -> Option<String> {
        match self {
            Self::Local { disk, .. } => disk.resolve(path).ok().filter(|real| disk.is_folder(real)),
            Self::InMemory(_) => (path.is_empty() || !self.paths_under(path).is_empty()).then(|| path.to_owned()),
        }
    }

    /// Those of all files beneath a folder, in order.
    pub(super) fn paths_under(&self, folder: &str) -> Vec<String> {
        match self {
            Self::Local { disk, .. } => disk.files_under(folder).collect(),
            Self::InMemory(files) => {
                let start = child(folder, "");
                files
                    .range(start.clone()..)
                    .map(|(path, _)| path)
                    .take_while(|path| path.starts_with(&start))
                    .cloned()
                    .collect()
            }
        }
    }

    pub(super) fn kustomization_in(&self, folder: &str) -> Option<Arc<File>> {
        KUSTOMIZATION_FILES.iter().find_map(|name| self.file(&child(folder, name)).ok())
    }
}

/// The path that `relative` leads to from a folder, going by the text alone.
pub(super) fn join(folder: &str, relative: &str) -> Result<String, Unreadable> {
    if relative.starts_with('/') || relative.contains('\\') {
        return Err(Unreadable::Outside);
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or(Unreadable::Outside)?,
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

pub(super) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folder and the last name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The rest of a path that is beneath this folder.
pub(super) fn beneath<'p>(folder: &str, path: &'p str) -> &'p str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

pub(super) fn is_yaml(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_above_the_root() {
        assert_eq!(join("apps/web", "./../base//a.yaml").unwrap(), "apps/base/a.yaml");
        assert_eq!(join("apps", "..").unwrap(), "");
        for outside in ["../../a", "../../apps/a", "/etc/a", r"..\..\a"] {
            assert_eq!(join("apps", outside), Err(Unreadable::Outside), "{outside}");
        }
    }
}
