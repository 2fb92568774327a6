//! The checkout that a task works on, and the generated files in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::lab::{NEWEST, PROVEN, Release};
use crate::text::brief;

/// The checkout around the current folder.
pub(crate) fn root() -> Result<PathBuf> {
    let here = env::current_dir()?;
    let root = here.ancestors().find(|folder| folder.join("xtask/Cargo.toml").is_file());
    Ok(root.with_context(|| format!("{} is not inside a kubeschema checkout", here.display()))?.to_owned())
}

/// Whether a task writes its files or compares them.
#[derive(clap::Args)]
pub(crate) struct Mode {
    /// Write nothing, and fail if a file is out of date
    #[arg(long)]
    check: bool,
    /// With --check: ask only the newest release's server, and compare what the files say of that release
    #[arg(long, requires = "check")]
    pub newest: bool,
}

impl Mode {
    /// The releases whose servers are asked, oldest first.
    pub(crate) fn releases(&self) -> &'static [Release] {
        if self.newest { &[NEWEST] } else { &PROVEN }
    }

    /// Returns false if the file is out of date and was left so.
    pub(crate) fn update(&self, path: &Path, text: &str) -> Result<bool> {
        let current = fs::read_to_string(path).unwrap_or_default();
        if current == text {
            say!("{} is up to date", path.display());
        } else if self.check {
            say!("{} is out of date", path.display());
            let differing = current.lines().zip(text.lines()).position(|(old, new)| old != new);
            let line = differing.unwrap_or_else(|| current.lines().count().min(text.lines().count()));
            for (sign, version) in [('-', &*current), ('+', text)] {
                say!("  line {}: {sign} {}", line + 1, brief(version.lines().nth(line).unwrap_or_default(), 300));
            }
            return Ok(false);
        } else {
            let draft = path.with_extension("tmp");
            fs::write(&draft, text)
                .and_then(|()| fs::rename(&draft, path))
                .with_context(|| format!("cannot write {}", path.display()))?;
            say!("wrote {}", path.display());
        }
        Ok(true)
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Compares what a file records of the newest release with what its server shows. Each fact is a line of text.
pub(crate) fn agrees_on_newest(path: &Path, recorded: &BTreeSet<String>, found: &BTreeSet<String>) -> bool {
    if recorded == found {
        say!("{} is up to date for {NEWEST}: {} facts", path.display(), found.len());
        return true;
    }
    say!("{} is out of date for {NEWEST}", path.display());
    for (sign, facts) in [('-', recorded - found), ('+', found - recorded)] {
        facts.iter().take(10).for_each(|fact| say!("  {sign} {}", brief(fact, 300)));
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_fails_on_a_stale_file_and_leaves_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("facts.yaml");
        assert!(Mode { check: false, newest: false }.update(&path, "a\n").unwrap());
        assert!(Mode { check: true, newest: false }.update(&path, "a\n").unwrap());
        assert!(!Mode { check: true, newest: false }.update(&path, "a\nb\n").unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), "a\n");
    }
}
