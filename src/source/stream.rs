//! Manifests, read a piece at a time, so that memory does not grow with their number.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

use super::document::Document;
use super::text::{self, MAX_BYTES};
use super::{Source, files};
use crate::error::{Error, Result};

/// A piece ends at the first `---` line after this many bytes.
const PIECE_BYTES: usize = 128 << 10;

/// One file, or what else has given text. It can be read again.
pub(crate) struct Stream {
    pub name: String,
    content: Content,
}

enum Content {
    File(PathBuf),
    /// A copy of what can be read only once. A long one goes to a temporary file that has no name.
    Copy(Box<Mutex<SpooledTempFile>>),
    Failure(Error),
}

/// Whole documents of a stream.
pub(crate) struct Piece {
    pub document: Document,
    pub lines_before: u64,
}

impl Stream {
    /// A source that cannot be had is a stream whose one piece is the error.
    pub(crate) fn all_of(source: &Source) -> Vec<Self> {
        let of_file = |path: PathBuf| Self { name: path.display().to_string(), content: Content::File(path) };
        match source {
            Source::StandardInput => vec![Self::copy("standard input".into(), io::stdin().lock())],
            Source::Path(path) if path.is_dir() => match files::list_folder(path) {
                listed if listed.is_empty() => vec![Self::failed(files::nothing_in(path))],
                listed => listed.into_iter().map(|path| path.map_or_else(Self::failed, of_file)).collect(),
            },
            Source::Path(path) if path.is_file() => vec![of_file(path.clone())],
            Source::Path(pipe) => {
                vec![open(pipe).map_or_else(Self::failed, |file| Self::copy(pipe.display().to_string(), file))]
            }
            other => match other.load().and_then(|loaded| loaded.whole()) {
                Ok(documents) => documents.into_iter().map(|one| Self::copy(one.name, one.text.as_bytes())).collect(),
                Err(error) => vec![Self::failed(error)],
            },
        }
    }

    fn failed(error: Error) -> Self {
        Self { name: error.file().unwrap_or_default().to_owned(), content: Content::Failure(error) }
    }

    /// Nothing at all from a pipe is more likely a command that failed than a wish to check nothing.
    fn copy(name: String, reader: impl Read) -> Self {
        let mut copy = SpooledTempFile::new(8 * PIECE_BYTES);
        match io::copy(&mut reader.take(MAX_BYTES + 1), &mut copy).and_then(|length| copy.flush().map(|()| length)) {
            Ok(0) => Self::failed(Error::new("it is empty").in_file(name)),
            Ok(..=MAX_BYTES) => Self { name, content: Content::Copy(Box::new(Mutex::new(copy))) },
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
            Content::File(path) => match open(path)? {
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
        std::iter::from_fn(move || {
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
            Some(match text::decode(bytes) {
                Ok(text) => {
                    Ok(Piece { document: Document { name: self.name.clone(), text, named: true }, lines_before })
                }
                Err(error) => Err(error.after_lines(lines_before)),
            })
        })
    }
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
