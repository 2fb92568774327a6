//! Downloads that never change, kept on disk. An entry is one file, replaced atomically and checked when read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::document::Document;
use super::environment::{note, variable};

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

    /// A missing or damaged entry is `None`.
    pub(super) fn get(&self, label: &str, url: &str) -> Option<Vec<Document>> {
        let bytes = fs::read(self.folder.as_ref()?.join(file_name(label, url))).ok()?;
        let (digest, body) = bytes.split_at_checked(Sha256::output_size())?;
        if Sha256::digest(body)[..] != *digest {
            return None;
        }
        let parts: Vec<&str> = str::from_utf8(body).ok()?.split_terminator(SEPARATOR).collect();
        let document = |[name, text]: &[&str; 2]| Document { name: (*name).into(), text: (*text).into(), named: true };
        Some(parts.as_chunks().0.iter().map(document).collect())
    }

    /// A cache that cannot be written costs only time, so that is a warning.
    pub(super) fn put(&self, label: &str, url: &str, documents: &[Document]) {
        let Some(folder) = &self.folder else { return };
        if let Err(error) = write(folder, &file_name(label, url), documents) {
            note(format_args!("{}: the download is not cached: {error}", folder.display()));
        }
    }
}

/// Two mirrors do not share entries.
fn file_name(label: &str, url: &str) -> String {
    let origin = crate::digest::Digest::of(url).short(6);
    format!("{label}-{origin}")
}

fn write(folder: &Path, name: &str, documents: &[Document]) -> io::Result<()> {
    let mut body = String::new();
    for part in documents.iter().flat_map(|document| [&document.name, &document.text]) {
        body.push_str(part);
        body.push(SEPARATOR);
    }
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(&body))?;
    file.write_all(body.as_bytes())?;
    file.persist(folder.join(name))?;
    Ok(())
}
