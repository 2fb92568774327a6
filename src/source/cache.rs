//! A disk cache for downloads that never change. An entry is one file, replaced atomically and checked when read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::document::{Document, Loaded};
use super::environment::variable;
use crate::error::Result;
use crate::terminal::warn;

/// No document holds this character, so it can end each name and text.
const SEPARATOR: char = '\0';

pub(super) struct Cache {
    pub folder: Option<PathBuf>,
}

impl Cache {
    pub(super) fn from_env() -> Self {
        let platform = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("kubeschema"));
        Self { folder: variable("KUBESCHEMA_CACHE").map(PathBuf::from).or_else(platform) }
    }

    /// A missing or damaged entry is `None`. `label` starts the entry's file name, and `key` tells it from others.
    pub(super) fn get(&self, label: &str, key: &str) -> Option<Vec<Document>> {
        let body = self.get_bytes(label, key)?;
        let parts: Vec<&str> = str::from_utf8(&body).ok()?.split_terminator(SEPARATOR).collect();
        let document = |[name, text]: &[&str; 2]| Document { name: (*name).into(), text: (*text).into(), named: false };
        Some(parts.as_chunks().0.iter().map(document).collect())
    }

    pub(super) fn get_bytes(&self, label: &str, key: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.folder.as_ref()?.join(file_name(label, key))).ok()?;
        let (digest, body) = bytes.split_at_checked(Sha256::output_size())?;
        (Sha256::digest(body)[..] == *digest).then(|| bytes.split_off(Sha256::output_size()))
    }

    pub(super) fn put(&self, label: &str, key: &str, documents: &[Document]) {
        let mut body = String::new();
        for part in documents.iter().flat_map(|document| [&document.name, &document.text]) {
            body.push_str(part);
            body.push(SEPARATOR);
        }
        self.put_bytes(label, key, body.as_bytes());
    }

    /// A cache that cannot be written costs only time, so that is a warning.
    pub(super) fn put_bytes(&self, label: &str, key: &str, body: &[u8]) {
        let Some(folder) = &self.folder else { return };
        if let Err(error) = write(folder, &file_name(label, key), body) {
            warn(format_args!("{}: the download is not cached: {error}", folder.display()));
        }
    }

    /// What `load` gives is kept if none of it failed.
    pub(super) fn get_or_load(&self, label: &str, key: &str, load: impl FnOnce() -> Result<Loaded>) -> Result<Loaded> {
        if let Some(documents) = self.get(label, key) {
            return Ok(Loaded { documents, ..Loaded::default() });
        }
        let loaded = load()?;
        if loaded.failures.is_empty() {
            self.put(label, key, &loaded.documents);
        }
        Ok(loaded)
    }
}

fn file_name(label: &str, key: &str) -> String {
    format!("{label}-{}", crate::digest::Digest::of(key).short(16))
}

fn write(folder: &Path, name: &str, body: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(body))?;
    file.write_all(body)?;
    file.persist(folder.join(name))?;
    Ok(())
}
