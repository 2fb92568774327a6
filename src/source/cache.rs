//! Downloads that never change, kept on disk. An entry is one file, replaced atomically and checked when read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::address::Address;
use super::document::Document;
use super::environment::{note, variable};

pub(super) struct Cache {
    pub folder: Option<PathBuf>,
}

impl Cache {
    pub(super) fn from_env() -> Self {
        let platform = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("kubeschema"));
        Self { folder: variable("KUBESCHEMA_CACHE").map(PathBuf::from).or_else(platform) }
    }

    /// A missing or damaged entry is `None`.
    pub(super) fn get(&self, label: &str, url: &Address) -> Option<Document> {
        let bytes = fs::read(self.folder.as_ref()?.join(file_name(label, url))).ok()?;
        let (digest, text) = bytes.split_at_checked(Sha256::output_size())?;
        if Sha256::digest(text)[..] != *digest {
            return None;
        }
        Document::named(url.name(), text.to_vec()).ok()
    }

    /// A cache that cannot be written costs only time, so that is a warning.
    pub(super) fn put(&self, label: &str, url: &Address, document: &Document) {
        let Some(folder) = &self.folder else { return };
        if let Err(error) = write(folder, &file_name(label, url), &document.text) {
            note(format_args!("{}: the download is not cached: {error}", folder.display()));
        }
    }
}

/// Two mirrors do not share entries.
fn file_name(label: &str, url: &Address) -> String {
    let origin = crate::digest::Digest::of(url.to_string()).short(6);
    format!("{label}-{origin}")
}

fn write(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(text))?;
    file.write_all(text.as_bytes())?;
    file.persist(folder.join(name))?;
    Ok(())
}
