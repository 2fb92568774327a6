//! A published tree during a run: which files are ours, which are whole, and how they are replaced.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::batch::{self, Batch, Existing};
use super::compile::{self, Checker};
use super::index::{Index, Part};
use super::lock::{Access, Lock};
use super::paths::{INDEX, OUTLINES, SUMS, folder_of, is_disposable, locate, read_published, read_unchanged};
use super::plan::Plan;
use super::sums::Sums;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::terminal::warn;

pub(crate) struct Tree {
    root: PathBuf,
    dry_run: bool,
    /// The files that are ours, as they should be. A dry run changes only this.
    sums: Sums,
    /// Those of them that are missing or hold something else.
    damaged: BTreeSet<String>,
    leftovers: BTreeSet<String>,
    /// The index's folders and files, which show what is ours where `SHA256SUMS` was lost.
    indexed: HashSet<String>,
    /// The time of `SHA256SUMS`. A file that has not changed since then is taken to be whole, unread.
    checked_at: SystemTime,
    checker: Checker,
    /// The outlines of a dry run, which later steps read.
    unwritten: HashMap<String, Vec<u8>>,
    changed: bool,
    _lock: Lock,
}

/// What a run did to a part. The most important comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Add,
    Remove,
    Update,
    /// Its files were damaged, and are whole again.
    Mend,
}

struct Prepared {
    digest: Digest,
    is_changed: bool,
    references: Vec<String>,
}

impl Tree {
    pub(crate) fn open(root: &Path, dry_run: bool) -> Result<(Self, Index)> {
        let lock = Lock::acquire(root, if dry_run { Access::Read } else { Access::Write })?;
        let index = Index::read(root)?;
        let (sums, bad_lines) = Sums::read(root)?.unwrap_or_default();
        match bad_lines.first() {
            Some(error) if index.is_none() => return Err(Error::new(format!("{error}; move that file away"))),
            Some(error) => warn(format_args!("{error}; the list is made again")),
            None => {}
        }
        let index = index.unwrap_or_default();
        let written_at = fs::metadata(root.join(SUMS)).and_then(|found| found.modified()).ok();
        let mut tree = Self {
            root: root.to_owned(),
            dry_run,
            sums,
            damaged: BTreeSet::new(),
            leftovers: index.leftovers.clone(),
            indexed: index.parts().flat_map(|(_, part)| part.folders.iter().chain(&part.files)).cloned().collect(),
            checked_at: written_at.filter(|time| *time <= SystemTime::now()).unwrap_or(SystemTime::UNIX_EPOCH),
            checker: Checker::default(),
            unwritten: HashMap::new(),
            changed: false,
            _lock: lock,
        };
        tree.recover_sums(&index);
        tree.sums.files.remove(INDEX);
        let damaged = tree.sums.files.par_iter().filter(|(path, digest)| !tree.is_whole(path, **digest));
        tree.damaged = damaged.map(|(path, _)| path.clone()).collect();
        Ok((tree, index))
    }

    /// Fills in what a killed run wrote, and what a damaged `SHA256SUMS` has lost, from the files themselves.
    fn recover_sums(&mut self, index: &Index) {
        let mut unlisted = batch::read_journal(&self.root);
        unlisted.extend(self.leftovers.iter().filter(|path| !self.sums.files.contains_key(*path)).cloned());
        self.sums.files.extend(self.digests_on_disk(unlisted).files);

        for (_, part) in index.parts() {
            if self.files_of(part).digest() == part.sha256 {
                continue;
            }
            let mut paths: Vec<String> = part.files.iter().cloned().collect();
            for folder in &part.folders {
                let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
                paths.extend(entries.map(|entry| format!("{folder}/{}", entry.file_name().to_string_lossy())));
            }
            let found = part.select(&self.digests_on_disk(paths), &self.leftovers);
            if found.digest() == part.sha256 {
                self.sums.files.extend(found.files);
            }
        }
    }

    fn digests_on_disk(&self, paths: Vec<String>) -> Sums {
        let digest = |path: &str| read_published(&self.root, path).ok().map(Digest::of);
        Sums { files: paths.into_par_iter().filter_map(|path| digest(&path).map(|digest| (path, digest))).collect() }
    }

    fn is_whole(&self, path: &str, digest: Digest) -> bool {
        let untouched = |found: Metadata| {
            found.is_file() && found.len() > 0 && changed_at(&found).is_some_and(|time| time < self.checked_at)
        };
        fs::symlink_metadata(self.root.join(path)).is_ok_and(untouched)
            || read_unchanged(&self.root, path, digest).is_ok()
    }

    pub(crate) fn files_of(&self, part: &Part) -> Sums {
        part.select(&self.sums, &self.leftovers)
    }

    /// What is wrong with a part's files, if anything.
    pub(crate) fn damage(&self, part: &Part) -> Option<String> {
        let files = self.files_of(part);
        match files.files.keys().find(|path| self.damaged.contains(*path)) {
            Some(path) => Some(format!("{path} is missing or has changed")),
            None => (files.digest() != part.sha256).then(|| "its files are not those in the index".to_owned()),
        }
    }

    pub(crate) fn is_current(&self, part: &Part, inputs: Digest) -> bool {
        part.inputs == Some(inputs) && self.damage(part).is_none()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.sums.files.contains_key(path)
    }

    /// The bytes of one of our files, if it is whole.
    pub(crate) fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.unwritten.get(path).cloned().or_else(|| read_unchanged(&self.root, path, *self.sums.files.get(path)?).ok())
    }

    /// Whether something that `publish` did not write is at `path`.
    pub(crate) fn is_foreign(&self, path: &str) -> bool {
        let indexed = self.indexed.contains(path) || self.indexed.contains(folder_of(path));
        !indexed && !self.sums.files.contains_key(path) && fs::symlink_metadata(self.root.join(path)).is_ok()
    }

    /// Writes a part in the place of `old`, and says how it differs from that, if at all.
    pub(crate) fn replace(&mut self, old: Option<&Part>, plan: Plan<'_>) -> Result<(Part, Option<Change>)> {
        let was_damaged = old.is_some_and(|old| self.damage(old).is_some());
        let new = self.write(plan)?;
        let change = match old {
            None => Some(Change::Add),
            Some(old) if old.sha256 != new.sha256 => Some(Change::Update),
            Some(_) => was_damaged.then_some(Change::Mend),
        };
        Ok((new, change))
    }

    /// Checks and stages every file, and only then replaces any.
    pub(crate) fn write(&mut self, plan: Plan<'_>) -> Result<Part> {
        let paths = || plan.files.iter().map(|file| file.path.as_str());
        let batch = if self.dry_run { None } else { Some(Batch::begin(&self.root, paths())?) };
        let prepared = plan.files.par_iter().map_init(Vec::new, |bytes, file| {
            file.render(bytes)?;
            self.prepare(&file.path, bytes, batch.as_ref())
        });
        // Collected first, so that the error shown does not depend on which thread met one first.
        let prepared: Vec<Prepared> = prepared.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;

        let references = paths().zip(prepared.iter().map(|file| &file.references[..]));
        let mut dangling = compile::dangling(references, |target| self.has(target), |target| plan.content_of(target));
        if let Some((path, error)) = dangling.pop_first() {
            return Err(error.in_file(path));
        }

        let changed: Vec<&str> =
            paths().zip(&prepared).filter(|(_, file)| file.is_changed).map(|(path, _)| path).collect();
        match batch {
            Some(batch) => self.commit(batch, &changed)?,
            None => {
                for path in changed.iter().filter(|path| path.starts_with(OUTLINES)) {
                    self.unwritten.extend(plan.content_of(path).map(|bytes| ((*path).to_owned(), bytes)));
                }
            }
        }
        self.changed |= !changed.is_empty();
        let files = paths().map(str::to_owned).zip(prepared.iter().map(|file| file.digest)).collect();
        Ok(self.record(plan.inputs, plan.folders, Sums { files }))
    }

    /// If only some of the files can be moved into place, the checksums still list those.
    fn commit(&mut self, batch: Batch, paths: &[&str]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        batch.add_to_journal(paths)?;
        batch.commit().inspect_err(|_| {
            let moved = self.digests_on_disk(paths.iter().map(|path| (*path).to_owned()).collect());
            self.sums.files.extend(moved.files);
        })
    }

    fn prepare(&self, path: &str, bytes: &[u8], batch: Option<&Batch>) -> Result<Prepared> {
        let digest = Digest::of(bytes);
        let target = locate(&self.root, path)?;
        let existing = batch::compare(&target, bytes)?;
        if existing == Existing::Different && self.is_foreign(path) {
            let cause = "was not written by publish, which will not replace it; move it, or its folder, away";
            return Err(Error::new(cause).in_file(target.display()));
        }
        let compiled_before = self.sums.files.get(path) == Some(&digest) && !compile::may_refer_elsewhere(bytes);
        let references = if path.ends_with(".json") && !compiled_before {
            self.checker.compile(bytes, digest).map_err(|error| error.in_file(path))?
        } else {
            Vec::new()
        };
        let is_changed = existing != Existing::Same;
        if let Some(batch) = batch.filter(|_| is_changed) {
            batch.add(path, bytes)?;
        }
        Ok(Prepared { digest, is_changed, references })
    }

    /// Takes `files` as the new content of a part. Whatever else its folders held is left over.
    pub(crate) fn record(&mut self, inputs: Option<Digest>, folders: BTreeSet<String>, files: Sums) -> Part {
        let earlier = folders.iter().flat_map(|folder| self.sums.in_folder(folder));
        self.leftovers.extend(earlier.map(|(path, _)| path.clone()));
        self.leftovers.retain(|path| !files.files.contains_key(path));
        self.damaged.retain(|path| !files.files.contains_key(path));
        let loose = files.files.keys().filter(|path| !folders.contains(folder_of(path))).cloned().collect();
        let part = Part { inputs, sha256: files.digest(), folders, files: loose };
        self.sums.files.extend(files.files);
        part
    }

    /// Writes the index and the checksums, and with `prune` deletes our files that no part of the index holds.
    pub(crate) fn finish(mut self, mut index: Index, prune: bool) -> Result<Finished> {
        let held: HashSet<String> = index.parts().flat_map(|(_, part)| self.files_of(part).files.into_keys()).collect();
        let mut leftovers: BTreeSet<String> =
            self.sums.files.keys().filter(|path| !held.contains(*path)).cloned().collect();
        // Nothing can make a leftover again, so one that was deleted by hand is forgotten.
        for gone in leftovers.extract_if(.., |path| self.damaged.contains(path) && !self.root.join(path).exists()) {
            self.sums.files.remove(&gone);
        }
        let mut to_delete: Vec<String> = leftovers.extract_if(.., |path| is_disposable(path)).collect();
        let leftover_count = leftovers.len();
        to_delete.extend(leftovers.extract_if(.., |_| prune));
        index.leftovers = leftovers;

        // The index stops naming files before they go, and the checksums forget them after, so a kill loses none.
        let text = index.text()?;
        self.write_durably(INDEX, &text, None)?;
        self.sums.files.insert(INDEX.to_owned(), Digest::of(&text));
        for path in &to_delete {
            self.delete(path)?;
        }
        // An earlier time makes the next run look at the damaged files again.
        let still_damaged = self.damaged.iter().any(|path| self.sums.files.contains_key(path));
        self.write_durably(SUMS, &self.sums.text(), still_damaged.then_some(self.checked_at))?;
        if !self.dry_run {
            batch::clear_scratch(&self.root)?;
        }
        Ok(Finished { changed: self.changed, leftovers: leftover_count })
    }

    /// Unlike a schema, these two files cannot be made again, so they are flushed to the disk first.
    fn write_durably(&mut self, name: &str, text: &str, time: Option<SystemTime>) -> Result<()> {
        let target = self.root.join(name);
        if batch::compare(&target, text.as_bytes())? == Existing::Same {
            return Ok(());
        }
        self.changed = true;
        if self.dry_run {
            return Ok(());
        }
        let batch = Batch::begin(&self.root, [name])?;
        let file = batch.add(name, text.as_bytes())?;
        let flushed = time.map_or(Ok(()), |time| file.set_modified(time)).and_then(|()| file.sync_all());
        flushed.map_err(|cause| Error::new(cause).in_file(target.display()))?;
        drop(file);
        batch.commit()
    }

    fn delete(&mut self, path: &str) -> Result<()> {
        let file = locate(&self.root, path)?;
        if !self.dry_run {
            batch::unless_absent(fs::remove_file(&file)).map_err(|cause| Error::new(cause).in_file(file.display()))?;
            // This stops at the first folder that still holds something.
            let _ = path.rmatch_indices('/').try_for_each(|(end, _)| fs::remove_dir(self.root.join(&path[..end])));
        }
        self.sums.files.remove(path);
        Ok(())
    }
}

pub(crate) struct Finished {
    pub changed: bool,
    /// Files that are no longer made: deleted with `prune`, and kept without.
    pub leftovers: usize,
}

/// The status-change time, which a copy that keeps modification times cannot set back.
#[cfg(unix)]
fn changed_at(file: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = std::time::Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn changed_at(file: &Metadata) -> Option<SystemTime> {
    file.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::super::plan::PlannedFile;
    use super::*;

    fn plan(files: &[(&str, &str)]) -> Plan<'static> {
        let files = files.iter().map(|(path, text)| PlannedFile::from(((*path).to_owned(), text.as_bytes().to_vec())));
        Plan { inputs: None, folders: BTreeSet::new(), files: files.collect() }
    }

    fn write(root: &Path, files: &[(&str, &str)]) -> Result<()> {
        let (mut tree, mut index) = Tree::open(root, false)?;
        index.site = Some(tree.write(plan(files))?);
        tree.finish(index, false).map(drop)
    }

    #[test]
    fn one_bad_schema_keeps_all_of_its_part_out() {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), &[("v1.0/a.json", "{}"), ("v1.0/b.json", "{}")]).unwrap();
        for bad in [r#"{"pattern": "("}"#, r#"{"$ref": "a.json#/none"}"#, ""] {
            let error = write(root.path(), &[("v1.0/a.json", "true"), ("v1.0/b.json", bad)]).unwrap_err();
            assert!(error.to_string().starts_with("v1.0/b.json: "), "{error}");
            assert_eq!(fs::read_to_string(root.path().join("v1.0/a.json")).unwrap(), "{}");
        }
    }

    #[test]
    fn the_files_of_a_run_that_never_finished_are_known_to_the_next() {
        let root = tempfile::tempdir().unwrap();
        let (mut killed, _) = Tree::open(root.path(), false).unwrap();
        killed.write(plan(&[("v1.0/a.json", "{}"), ("v1.0/b.json", "{}")])).unwrap();
        drop(killed);

        write(root.path(), &[("v1.0/a.json", "true")]).unwrap();
        assert_eq!(Index::read(root.path()).unwrap().unwrap().leftovers, ["v1.0/b.json".to_owned()].into());
    }
}
