//! A set of files to write into a published tree together. Each is rendered only when it is written, to spare memory.

use std::collections::BTreeSet;

use super::paths::folder_of;
use crate::digest::Digest;
use crate::error::Result;

/// What to write as one [`Part`](super::index::Part).
pub(crate) struct Plan<'a> {
    pub inputs: Option<Digest>,
    /// Folders that hold this part's files and no other part's.
    pub folders: BTreeSet<String>,
    pub files: Vec<PlannedFile<'a>>,
}

pub(crate) struct PlannedFile<'a> {
    pub path: String,
    append_content: Box<Render<'a>>,
}

type Render<'a> = dyn Fn(&mut Vec<u8>) -> Result<()> + Send + Sync + 'a;

impl<'a> Plan<'a> {
    /// For files whose folders are theirs alone.
    pub(crate) fn in_own_folders(inputs: Option<Digest>, files: Vec<PlannedFile<'a>>) -> Self {
        let folders = files.iter().map(|file| folder_of(&file.path).to_owned()).collect();
        Self { inputs, folders, files }
    }

    /// For files whose folders hold those of other parts too.
    pub(crate) fn in_shared_folders(inputs: Option<Digest>, files: Vec<PlannedFile<'a>>) -> Self {
        Self { inputs, folders: BTreeSet::new(), files }
    }

    pub(super) fn content_of(&self, path: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.files.iter().find(|file| file.path == path)?.render(&mut bytes).ok()?;
        Some(bytes)
    }
}

impl<'a> PlannedFile<'a> {
    pub(crate) fn new(path: String, render: impl Fn(&mut Vec<u8>) -> Result<()> + Send + Sync + 'a) -> Self {
        Self { path, append_content: Box::new(render) }
    }

    /// For content that cannot fail to render.
    pub(crate) fn infallible(path: String, render: impl Fn(&mut Vec<u8>) + Send + Sync + 'a) -> Self {
        Self::new(path, move |bytes| {
            render(bytes);
            Ok(())
        })
    }

    /// Replaces what the buffer holds.
    pub(super) fn render(&self, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.clear();
        (self.append_content)(buffer)
    }
}

impl From<(String, Vec<u8>)> for PlannedFile<'_> {
    fn from((path, content): (String, Vec<u8>)) -> Self {
        Self::infallible(path, move |bytes| bytes.extend(&content))
    }
}
