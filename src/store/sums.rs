//! `SHA256SUMS`, which is also the record of the files that `publish` wrote.

use std::collections::BTreeMap;
use std::path::Path;

use super::paths::{SUMS, check_path, read_if_present};
use crate::digest::Digest;
use crate::error::{Error, Result};

#[derive(Default)]
pub(crate) struct Sums {
    pub files: BTreeMap<String, Digest>,
}

impl Sums {
    /// The good lines and an error for each bad one, or `None` if there is no such file.
    pub(crate) fn read(root: &Path) -> Result<Option<(Self, Vec<Error>)>> {
        let path = root.join(SUMS);
        let Some(bytes) = read_if_present(&path)? else { return Ok(None) };
        let mut sums = Self::default();
        let mut errors = Vec::new();
        for (number, line) in (1..).zip(String::from_utf8_lossy(&bytes).lines()) {
            match parse_line(line) {
                Ok((file, digest)) => drop(sums.files.insert(file.to_owned(), digest)),
                Err(cause) => errors.push(Error::new(cause).at_line(number).in_file(path.display())),
            }
        }
        Ok(Some((sums, errors)))
    }

    pub(crate) fn in_folder<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a String, &'a Digest)> + use<'a> {
        // "0" is the character after "/".
        self.files.range(format!("{folder}/")..format!("{folder}0"))
    }

    pub(crate) fn text(&self) -> String {
        self.files.iter().map(|(path, digest)| format!("{digest}  {path}\n")).collect()
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::of(self.text())
    }
}

fn parse_line(line: &str) -> std::result::Result<(&str, Digest), String> {
    let entry =
        line.split_once(' ').and_then(|(hex, rest)| Some((rest.strip_prefix([' ', '*'])?, Digest::parse(hex)?)));
    let (path, digest) = entry.ok_or("expected a SHA-256 digest, two spaces and a path")?;
    check_path(path)?;
    Ok((path, digest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_does_not_take_in_its_longer_namesakes() {
        let paths = ["v1.3-local/a", "v1.3.0/a", "v1.3/a", "v1.30/a"];
        let sums = Sums { files: paths.map(|path| (path.to_owned(), Digest::of(path))).into() };
        assert_eq!(sums.in_folder("v1.3").map(|(path, _)| path).collect::<Vec<_>>(), ["v1.3/a"]);
    }
}
