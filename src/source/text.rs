//! Bytes to text, within the size limit.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use infer::archive;
use serde::de::IgnoredAny;

use crate::error::{Error, Result};

/// The limit on one document. A large cluster serves about 100 MB.
pub(super) const MAX_BYTES: u64 = 512 << 20;
const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Reads to the end. A `length` past the limit is refused before anything is read.
pub(super) fn read(reader: impl Read, length: Option<u64>) -> io::Result<Vec<u8>> {
    read_within(reader, length.unwrap_or(0), MAX_BYTES)
}

fn read_within(reader: impl Read, length: u64, limit: u64) -> io::Result<Vec<u8>> {
    if length <= limit {
        let mut bytes = Vec::with_capacity(length as usize);
        if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, too_large(limit)))
}

pub(super) fn too_large(limit: u64) -> String {
    format!("it is larger than the limit of {} MB for one document", limit >> 20)
}

/// Reads UTF-8, or UTF-16 after its byte-order mark, and turns CRLF and CR into LF.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => drop(bytes.drain(..mark)),
        Some((encoding, mark)) => {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
            let cut_short = || Error::new(format!("it starts as {} but is damaged or cut short", encoding.name()));
            bytes = text.ok_or_else(cut_short)?.into_owned().into_bytes();
        }
        None => {}
    }
    if bytes.contains(&0) {
        let binary = || Error::new("it is binary, not JSON or YAML text (UTF-16 needs its byte-order mark)");
        return Err(as_archive(&bytes).unwrap_or_else(binary));
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        let other_encoding = || Error::new("it is not UTF-8 text; save it as UTF-8").at_line(line as u64);
        as_archive(error.as_bytes()).unwrap_or_else(other_encoding)
    })?;
    if text.contains(BYTE_ORDER_MARK) {
        text = without_marks_between_files(&text);
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn as_archive(bytes: &[u8]) -> Option<Error> {
    let (format, command) = match bytes {
        _ if archive::is_gz(bytes) => ("gzip", "gunzip or tar -xf"),
        _ if archive::is_zst(bytes) => ("zstd", "unzstd or tar -xf"),
        _ if archive::is_xz(bytes) => ("xz", "unxz or tar -xf"),
        _ if archive::is_bz2(bytes) => ("bzip2", "bunzip2 or tar -xf"),
        _ if archive::is_zip(bytes) => ("zip", "unzip"),
        _ if archive::is_7z(bytes) => ("7z", "7z x"),
        _ if archive::is_tar(bytes) => ("tar", "tar -xf"),
        _ => return None,
    };
    Some(Error::new(format!("it is an archive ({format}); unpack it with {command}, and give the files in it")))
}

/// `cat` leaves a file's mark at the start of a line, or right after a JSON value that no line end follows.
fn without_marks_between_files(mut text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    while text.trim_start().starts_with('{') {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { break };
        let (value, rest) = text.split_at(values.byte_offset());
        text = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == BYTE_ORDER_MARK);
        let gap = &rest[..rest.len() - text.len()];
        clean.push_str(value);
        clean.extend(gap.split(BYTE_ORDER_MARK));
    }
    clean.extend(text.split_inclusive('\n').map(|line| line.trim_start_matches(BYTE_ORDER_MARK)));
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_windows_writes_reads_as_the_clean_text() {
        let saved = "\u{FEFF}a: é😀\r\nb: 1\r\n";
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes().to_vec(), little, big] {
            assert_eq!(decode(bytes).unwrap(), "a: é😀\nb: 1\n");
        }
    }

    #[test]
    fn marks_between_joined_files_go_and_one_in_a_value_stays() {
        // `^` is a mark that goes, and `~` one that stays.
        for joined in ["^a: 1\n^---\nb: 'x~y'\n---\n^^c: 1\n", "^{\"a\": \"}~{\"}^{}\n^{}^{}"] {
            let decoded = decode(joined.replace(['^', '~'], "\u{FEFF}").into_bytes()).unwrap();
            assert_eq!(decoded, joined.replace('^', "").replace('~', "\u{FEFF}"));
        }
    }

    #[test]
    fn other_bytes_are_refused_with_the_cause() {
        for (bytes, cause) in [
            (&b"\x7fELF\0\0"[..], "it is binary"),
            (b"\x1f\x8b\x08\0\0", "it is an archive (gzip); unpack it"),
            (b"\x28\xb5\x2f\xfd\x04", "it is an archive (zstd)"),
            (b"\xfd7zXZ\0\0", "it is an archive (xz)"),
            (b"BZh91AY&SY\xc1", "it is an archive (bzip2)"),
            (b"PK\x03\x04\x14\0", "it is an archive (zip)"),
            (&[&[0; 257][..], b"ustar\0"].concat(), "it is an archive (tar)"),
            (b"a: 1\nb: caf\xe9\n", "line 2: it is not UTF-8"),
            (b"\xff\xfea\0b", "it starts as UTF-16LE"),
        ] {
            let error = decode(bytes.to_vec()).unwrap_err().to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn an_endless_stream_stops_at_the_limit() {
        let error = read_within(io::repeat(b' '), 0, 1 << 20).unwrap_err();
        assert_eq!(error.to_string(), "it is larger than the limit of 1 MB for one document");
        assert_eq!(read_within(&b"1234"[..], 0, 4).unwrap(), b"1234");
    }
}
