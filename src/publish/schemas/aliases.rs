//! Publishes the aliases `v1.34-…` and `master-…`. They are copies of a release, since static hosts do not follow links.

use std::collections::BTreeSet;

use crate::digest::Digest;
use crate::emit::names::DEFINITIONS;
use crate::error::Result;
use crate::model::release::Release;
use crate::publish::job::Job;
use crate::store::index::{Derived, Part};
use crate::store::paths::read_unchanged;
use crate::store::plan::{Plan, PlannedFile};
use crate::store::sums::Sums;
use crate::store::tree::Change;

pub(in crate::publish) fn publish(job: &mut Job<'_>) {
    let mut aliases = job.index.newest_patches();
    aliases.extend(aliases.last().map(|(_, newest)| ("master".to_owned(), *newest)));
    job.index.aliases.retain(|name, _| aliases.iter().any(|(wanted, _)| wanted == name));

    for (name, release) in aliases {
        let original = job.index.releases[&release].output.clone();
        let old = job.index.aliases.get(&name);
        // A damaged release is reported by itself, and its alias may be the last good copy.
        if old.is_some_and(|old| job.tree.is_current(&old.output, original.sha256))
            || job.tree.damage(&original).is_some()
        {
            continue;
        }
        let change = match old {
            Some(old) if old.release == release && old.output.inputs == Some(original.sha256) => Change::Mend,
            _ => Change::Update,
        };
        match copy(job, &name, release, &original) {
            Ok(output) => {
                job.summary.add(Some(change), format!("alias {name}"), Some(release.to_string()));
                job.index.aliases.insert(name, Derived { release, output });
            }
            Err(error) => job.summary.fail(format!("alias {name}"), [error]),
        }
    }
}

fn copy(job: &mut Job<'_>, alias: &str, release: Release, original: &Part) -> Result<Part> {
    let version = release.to_string();
    let rename = |path: &String| path.replacen(&version, alias, 1);
    let inputs = Some(original.sha256);
    let folders: BTreeSet<String> = original.folders.iter().map(rename).collect();
    let originals = job.tree.files_of(original).files;
    if job.dry_run {
        // The release's new files are not on the disk to be read.
        let files = originals.iter().map(|(path, digest)| (rename(path), *digest)).collect();
        return Ok(job.tree.record(inputs, folders, Sums { files }));
    }

    // The remote flavour refers to its own folder by URL, and an alias may be served without its release.
    let own_url = |folder: &str| format!("/{folder}/{DEFINITIONS}#");
    let (remote_folder, root) = (format!("{version}/"), &job.config.out);
    let read = |path: &str, digest: Digest| -> Result<Vec<u8>> {
        let bytes = read_unchanged(root, path, digest)?;
        if !path.starts_with(&remote_folder) {
            return Ok(bytes);
        }
        Ok(String::from_utf8_lossy(&bytes).replace(&own_url(&version), &own_url(alias)).into_bytes())
    };
    let copies = originals.iter().map(|(path, digest)| {
        PlannedFile::new(rename(path), |bytes| read(path, *digest).map(|content| *bytes = content))
    });
    job.tree.write(Plan { inputs, folders, files: copies.collect() })
}
