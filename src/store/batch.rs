//! Atomic writes: a batch is written in full beside the tree, and only then renamed into it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::lock::{Access, Lock};
use crate::error::{Error, Result};

/// Exists only during a run, or after a killed one. It tells git to ignore it.
const SCRATCH: &str = ".kubeschema-tmp";
const JOURNAL: &str = "journal";
const GITIGNORE: &str = ".gitignore";

/// Writes files under `out`, and deletes nothing. An error before the renames changes no file.
/// `render` appends the bytes of the path at an index.
pub(crate) fn write_files(
    out: &Path,
    paths: &[&str],
    render: impl Fn(usize, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let _lock = Lock::acquire(out, Access::Write)?;
    let batch = Batch::begin(out, paths.iter().copied())?;
    // Growing a buffer to the size of a large schema copies it many times.
    let new_buffer = || Vec::with_capacity(512 << 10);
    paths.par_iter().enumerate().try_for_each_init(new_buffer, |bytes, (index, path)| {
        bytes.clear();
        render(index, bytes)?;
        match compare(&out.join(path), bytes)? {
            Existing::Same => Ok(()),
            Existing::Absent | Existing::Different => batch.add(path, bytes).map(drop),
        }
    })?;
    batch.commit()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Absent,
    Same,
    Different,
}

/// What `path` holds now, against the bytes that are meant for it.
pub(crate) fn compare(path: &Path, bytes: &[u8]) -> Result<Existing> {
    match fs::symlink_metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Existing::Absent),
        Err(cause) => Err(Error::new(cause).in_file(path.display())),
        Ok(found) if found.is_dir() => Err(Error::new("a folder is in the way of this file").in_file(path.display())),
        Ok(found) => {
            let same =
                found.is_file() && found.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|held| held == bytes);
            Ok(if same { Existing::Same } else { Existing::Different })
        }
    }
}

/// Files on their way into a tree whose lock the caller holds. Dropping the batch discards them.
pub(crate) struct Batch {
    root: PathBuf,
    staged: PathBuf,
}

impl Batch {
    /// `paths` are all that may be added.
    pub(crate) fn begin<'a>(root: &Path, paths: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut folders = BTreeSet::from([Path::new("")]);
        for path in paths {
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(
                    Error::new(format!("the file name `{path}` leads out of the folder")).in_file(root.display())
                );
            }
            folders.extend(Path::new(path).parent());
        }
        let batch = Self { root: root.to_owned(), staged: scratch(root)?.join("files") };
        let prepare = || -> io::Result<()> {
            discard_staged(root)?;
            fs::create_dir_all(root.join(SCRATCH))?;
            fs::write(root.join(SCRATCH).join(GITIGNORE), "*\n")?;
            folders.iter().try_for_each(|folder| fs::create_dir_all(batch.staged.join(folder)))
        };
        prepare().map_err(|cause| Error::new(format!("cannot write here: {cause}")).in_file(root.display()))?;
        Ok(batch)
    }

    pub(crate) fn add(&self, path: &str, bytes: &[u8]) -> Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o644);
        let file = options.write(true).create(true).truncate(true).open(self.staged.join(path));
        file.and_then(|mut file| file.write_all(bytes).map(|()| file))
            .map_err(|cause| Error::new(format!("cannot be written: {cause}")).in_file(self.root.join(path).display()))
    }

    /// Notes paths before they appear, so that the run after a kill knows them as its own.
    pub(crate) fn add_to_journal(&self, paths: &[&str]) -> Result<()> {
        let journal = self.root.join(SCRATCH).join(JOURNAL);
        // The first line break ends a line that a kill cut short.
        let lines = format!("\n{}\n", paths.join("\n"));
        let file = File::options().append(true).create(true).open(&journal);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(|cause| Error::new(cause).in_file(journal.display()))
    }

    pub(crate) fn commit(self) -> Result<()> {
        move_into(&self.staged, &self.root)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // What cannot be removed now is ignored by git, and removed by the next run.
        let _ = discard_staged(&self.root);
    }
}

/// The paths that killed runs were about to write.
pub(crate) fn read_journal(root: &Path) -> Vec<String> {
    let text = fs::read_to_string(root.join(SCRATCH).join(JOURNAL)).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

/// Removes the scratch folder, journal and all. For when the checksums list everything that was written.
pub(crate) fn clear_scratch(root: &Path) -> Result<()> {
    let scratch = scratch(root)?;
    let removed = unless_absent(fs::remove_file(scratch.join(JOURNAL))).and_then(|()| discard_staged(root));
    removed.map_err(|cause| Error::new(cause).in_file(scratch.display()))
}

fn scratch(root: &Path) -> Result<PathBuf> {
    let scratch = root.join(SCRATCH);
    if scratch.is_symlink() {
        return Err(Error::new("is a link, but must be a folder; remove it").in_file(scratch.display()));
    }
    Ok(scratch)
}

fn discard_staged(root: &Path) -> io::Result<()> {
    let scratch = root.join(SCRATCH);
    unless_absent(fs::remove_dir_all(scratch.join("files")))?;
    if scratch.join(JOURNAL).exists() { Ok(()) } else { unless_absent(fs::remove_dir_all(scratch)) }
}

pub(crate) fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// A new folder moves as one, so a new release appears whole. In an old one, `_definitions.json` sorts first.
fn move_into(staged: &Path, target: &Path) -> Result<()> {
    let entries = fs::read_dir(staged).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::new(cause).in_file(staged.display()))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let target = target.join(entry.file_name());
        if entry.file_type().is_ok_and(|found| found.is_dir()) && target.is_dir() {
            move_into(&entry.path(), &target)?;
        } else {
            fs::rename(entry.path(), &target).map_err(|cause| Error::new(cause).in_file(target.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_that_is_not_committed_leaves_no_trace() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("a.json"), "old").unwrap();
        let batch = Batch::begin(root.path(), ["a.json", "new/b.json"]).unwrap();
        batch.add("a.json", b"new").unwrap();
        batch.add("new/b.json", b"new").unwrap();
        drop(batch);
        assert_eq!(fs::read_to_string(root.path().join("a.json")).unwrap(), "old");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
    }

    #[test]
    fn files_that_a_killed_run_staged_are_never_published() {
        let root = tempfile::tempdir().unwrap();
        let killed = Batch::begin(root.path(), ["torn.json"]).unwrap();
        killed.add("torn.json", b"{").unwrap();
        std::mem::forget(killed);
        Batch::begin(root.path(), []).unwrap().commit().unwrap();
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
    }

    #[test]
    fn no_name_leads_out_of_the_folder() {
        let root = tempfile::tempdir().unwrap();
        for path in ["../a.json", "/a.json", "a/../../b.json"] {
            assert!(Batch::begin(root.path(), [path]).is_err(), "{path}");
        }
    }
}
