//! Opens the files, folders, pipes and URLs that hold manifests.
//!
//! Each is read a piece at a time, so that memory does not grow with the input, and can be read more than once.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

use super::Source;
use super::document::Document;
use super::exclude::Exclusions;
use super::files::{self, Walk};
use super::text::{self, MAX_BYTES};
use crate::error::{Error, Result};

/// A piece ends at the first `---` line after this many bytes.
const PIECE_BYTES: usize = 128 << 10;

/// Opens the paths of one run. Two options may name the same pipe, which can be read only once.
pub(crate) struct Opener {
    exclusions: Exclusions,
    opened: HashMap<String, Vec<Stream>>,
}

#[derive(Default)]
pub(crate) struct Opened {
    pub streams: Vec<Stream>,
    /// The names of the files that were left out.
    pub excluded: Vec<String>,
}

/// One file, or what else has given text.
#[derive(Clone)]
pub(crate) struct Stream {
    pub name: String,
    pub origin: Origin,
    content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A file that the user has named.
    Named,
    /// Standard input, another pipe, or a URL.
    Piped,
    InFolder,
    /// In a folder, under a name that starts with a dot.
    Hidden,
}

#[derive(Clone)]
enum Content {
    /// With the folder in which it was found, or else the one that it is in.
    File {
        path: PathBuf,
        folder: Arc<Path>,
    },
    Text(Arc<str>),
    /// A copy of what can be read only once. A long one goes to a temporary file that has no name.
    Copy(Arc<Mutex<SpooledTempFile>>),
    Failure(Error),
}

/// Whole documents of a stream.
pub(crate) struct Piece {
    pub document: Document,
    pub lines_before: u64,
    /// Whether a `---` line had a CR alone for a line end. The text has LF there.
    pub has_separator_with_cr: bool,
}

impl Opener {
    pub(crate) fn new(exclusions: Exclusions) -> Self {
        Self { exclusions, opened: HashMap::new() }
    }

    /// For a file that no path has named, but that a target has used.
    pub(crate) fn excludes(&mut self, file: &str) -> bool {
        self.exclusions.excludes(file.as_ref(), file.as_ref())
    }

    pub(crate) fn open(&mut self, paths: &[String]) -> Result<Opened> {
        let mut all = Opened::default();
        for path in paths {
            let source = path.parse()?;
            for stream in self.opened.entry(path.clone()).or_insert_with(|| Stream::all_of(&source)) {
                if stream.origin != Origin::Piped && self.exclusions.excludes(stream.name.as_ref(), path.as_ref()) {
                    all.excluded.push(stream.name.clone());
                } else {
                    all.streams.push(stream.clone());
                }
            }
        }
        Ok(all)
    }

    /// The files under a folder that git does not ignore.
    pub(crate) fn open_repository(&mut self, folder: &Path) -> Result<Vec<Stream>> {
        if !folder.is_dir() {
            return Err(Error::new("there is no such folder").in_file(folder.display()));
        }
        let mut streams = Stream::all_under(folder, Walk::Repository);
        streams.retain(|stream| !self.exclusions.excludes(stream.name.as_ref(), folder));
        Ok(streams)
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.exclusions.unmatched().map(|pattern| format!("--exclude `{pattern}` matches no file"))
    }
}

impl Stream {
    /// A source that cannot be had is a stream whose one piece is the error.
    fn all_of(source: &Source) -> Vec<Self> {
        match source {
            Source::StandardInput => vec![Self::copy("standard input".into(), io::stdin().lock())],
            Source::Path(folder) if folder.is_dir() => match Self::all_under(folder, Walk::Manifests) {
                found if found.is_empty() => vec![Self::failed(files::nothing_in(folder))],
                found => found,
            },
            Source::Path(path) if path.is_file() => {
                vec![Self::file(path.clone(), path.parent().unwrap_or(path).into(), Origin::Named)]
            }
            Source::Path(pipe) => {
                vec![open(pipe).map_or_else(Self::failed, |file| Self::copy(pipe.display().to_string(), file))]
            }
            other => match other.load().and_then(|loaded| loaded.whole()) {
                Ok(documents) => documents.into_iter().map(|one| Self::copy(one.name, one.text.as_bytes())).collect(),
                Err(error) => vec![Self::failed(error)],
            },
        }
    }

    fn all_under(folder: &Path, walk: Walk) -> Vec<Self> {
        let shared: Arc<Path> = folder.into();
        let found = |listed: Result<PathBuf>| match listed {
            Ok(path) if path.strip_prefix(folder).is_ok_and(files::is_hidden) => {
                Self::file(path, shared.clone(), Origin::Hidden)
            }
            Ok(path) => Self::file(path, shared.clone(), Origin::InFolder),
            Err(error) => Self { origin: Origin::InFolder, ..Self::failed(error) },
        };
        files::list_folder(folder, walk).into_iter().map(found).collect()
    }

    fn file(path: PathBuf, folder: Arc<Path>, origin: Origin) -> Self {
        Self { name: path.display().to_string(), origin, content: Content::File { path, folder } }
    }

    pub(crate) fn of_text(name: String, text: &str) -> Self {
        Self { name, origin: Origin::InFolder, content: Content::Text(text.into()) }
    }

    /// For a file: its path, and the folder that was named for it.
    pub(crate) fn path_and_folder(&self) -> Option<(&Path, &Path)> {
        if let Content::File { path, folder } = &self.content { Some((path, folder)) } else { None }
    }

    fn failed(error: Error) -> Self {
        Self {
            name: error.file().unwrap_or_default().to_owned(),
            origin: Origin::Named,
            content: Content::Failure(error),
        }
    }

    /// Nothing at all from a pipe is more likely a command that failed than a wish to check nothing.
    fn copy(name: String, reader: impl Read) -> Self {
        let mut copy = SpooledTempFile::new(8 * PIECE_BYTES);
        match io::copy(&mut reader.take(MAX_BYTES + 1), &mut copy).and_then(|length| copy.flush().map(|()| length)) {
            Ok(0) => Self::failed(Error::new("it is empty").in_file(name)),
            Ok(..=MAX_BYTES) => {
                Self { name, origin: Origin::Piped, content: Content::Copy(Arc::new(Mutex::new(copy))) }
            }
            Ok(_) => Self::failed(Error::new(text::too_large(MAX_BYTES)).in_file(name)),
            Err(error) => Self::failed(Error::new(error).in_file(name)),
        }
    }

    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        struct Held<'s>(MutexGuard<'s, SpooledTempFile>);

        impl Read for Held<'_> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.read(buffer)
            }
        }

        match &self.content {
            Content::Text(text) => Ok(Box::new(text.as_bytes())),
            Content::File { path, .. } => match open(path)? {
                file if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) => {
                    Err(Error::new(text::too_large(MAX_BYTES)))
                }
                file => Ok(Box::new(file)),
            },
            Content::Copy(copy) => {
                let mut copy = copy.lock().unwrap_or_else(PoisonError::into_inner);
                copy.rewind().map_err(Error::new)?;
                Ok(Box::new(Held(copy)))
            }
            Content::Failure(error) => Err(error.clone()),
        }
    }

    /// They end after an error in reading. One in decoding costs only its piece.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Result<Piece>> {
        let (mut reader, mut lines) = (Some(self.reader().map(BufReader::new)), 0);
        let pieces = std::iter::from_fn(move || {
            let mut open = match reader.take()? {
                Ok(open) => open,
                Err(error) => return Some(Err(error)),
            };
            let (bytes, lines_before) = match next_piece(&mut open) {
                Ok(bytes) if bytes.is_empty() => return None,
                Ok(bytes) => (bytes, lines),
                Err(error) => return Some(Err(Error::new(error))),
            };
            reader = Some(Ok(open));
            lines += bytes.iter().filter(|byte| **byte == b'\n').count() as u64;
            let has_separator_with_cr = has_separator_with_cr(&bytes);
            let piece = |text| Piece { document: self.document(text), lines_before, has_separator_with_cr };
            Some(text::decode(bytes).map(piece).map_err(|error| match lines_before {
                0 => error,
                _ => error.after_lines(lines_before),
            }))
        });
        pieces.map(|piece| piece.map_err(|error| error.in_file(&self.name)))
    }

    pub(crate) fn whole(&self) -> Result<Document> {
        let bytes = text::read(self.reader()?, None).map_err(Error::new)?;
        text::decode(bytes).map(|text| self.document(text))
    }

    fn document(&self, text: String) -> Document {
        Document { name: self.name.clone(), text, named: false }
    }
}

fn has_separator_with_cr(bytes: &[u8]) -> bool {
    let starts_with_one =
        bytes.strip_prefix(b"---\r").is_some_and(|rest| !rest.starts_with(b"\n") && !rest.starts_with(b"\r\n"));
    bytes.contains(&b'\r') && (starts_with_one || bytes.windows(4).any(|window| window == b"\r---"))
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| files::failure(path, error))
}

/// With the `---` line that ends it. UTF-16 has no such line in these bytes, and so comes in one piece.
fn next_piece(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut bytes)?;
    while !bytes.ends_with(b"\n---\n") && !bytes.ends_with(b"\n---\r\n") && reader.read_until(b'\n', &mut bytes)? > 0 {}
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stream_comes_in_whole_documents_with_their_lines_and_can_be_read_again() {
        let text = "a: |\r\n  ---\r\n---\r\n".repeat(100_000);
        let stream = Stream::copy("long".into(), text.as_bytes());
        for _ in 0..2 {
            let mut lines = 0;
            for piece in stream.pieces().map(Result::unwrap) {
                assert!(piece.document.text.starts_with("a: |\n") && piece.document.text.len() < 2 * PIECE_BYTES);
                assert_eq!(piece.lines_before, lines);
                lines += piece.document.text.lines().count() as u64;
            }
            assert_eq!(lines, 300_000);
        }
    }
}
