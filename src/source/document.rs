//! The text of one input file or download, with the name that messages give it.

use std::fmt::Display;

use serde::de::DeserializeOwned;

use super::text;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::release::Release;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Document {
    /// The path or URL, for messages.
    pub name: String,
    /// Decoded, with no byte-order mark and with LF line ends.
    pub text: String,
    /// False if it was found by walking a folder.
    pub named: bool,
}

/// What a source holds. An unreadable file in a folder is a failure, and the rest still load.
#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub documents: Vec<Document>,
    pub failures: Vec<Error>,
    /// The release, where the source itself says which it is.
    pub release: Option<Release>,
}

impl Document {
    pub(super) fn named(name: impl Display, bytes: Vec<u8>) -> Result<Self> {
        let name = name.to_string();
        match text::decode(bytes) {
            Ok(text) if text.trim().is_empty() => Err(Error::new("it is empty").in_file(name)),
            Ok(text) => Ok(Self { name, text, named: true }),
            Err(error) => Err(error.in_file(name)),
        }
    }

    /// Names are left out, since they differ between machines. A single file gives what `sha256sum` prints for it.
    pub(crate) fn digest_of(documents: &[Self]) -> Digest {
        match documents {
            [only] => Digest::of(&only.text),
            _ => Digest::combine(documents.iter().map(|document| Digest::of(&document.text))),
        }
    }

    pub(super) fn json<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        serde_json::from_str(&self.text)
            .map_err(|error| Error::new(format!("it is not {what}: {error}")).in_file(&self.name))
    }
}

impl From<Document> for Loaded {
    fn from(document: Document) -> Self {
        Self { documents: vec![document], ..Self::default() }
    }
}

impl Loaded {
    /// All of the documents or none, for a caller to whom a part is of no use.
    pub(crate) fn whole(self) -> Result<Vec<Document>> {
        self.failures.into_iter().next().map_or(Ok(self.documents), Err)
    }
}
