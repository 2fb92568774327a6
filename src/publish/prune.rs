//! Finds what is published and no longer in the config. With `--prune` it leaves the index, and otherwise it is reported.

use super::job::Job;
use super::schemas::releases::Wanted;
use crate::model::release::Release;
use crate::store::index::{crds_name, profile_name};
use crate::store::tree::Change;

pub(super) fn settle_dropped_sources(job: &mut Job<'_>, wanted: &Wanted, prune: bool) {
    let Job { config, index, summary, wanted_pins, .. } = job;
    let releases = index.releases.keys().filter(|release| !wanted.contains_key(release)).map(Release::to_string);
    let crds = index.crds.keys().filter(|name| !config.crds.contains_key(*name)).map(|name| crds_name(name));
    let profiles = index.profiles.keys().filter(|name| !config.profiles.contains_key(*name));
    let dropped: Vec<String> = releases.chain(crds).chain(profiles.map(|name| profile_name(name))).collect();
    let pins = index.pinned().map(|(name, version, _)| (name.to_owned(), version.to_owned()));
    let dropped_pins: Vec<(String, String)> = pins.filter(|pin| !wanted_pins.contains(pin)).collect();

    if !prune {
        // A failing source may be why something looks dropped.
        if summary.errors.is_empty() {
            summary.kept = dropped;
            summary.kept_pins = dropped_pins.len();
        }
        return;
    }
    for (name, version) in dropped_pins {
        summary.add(Some(Change::Remove), format!("{name} {version}"), None);
        index.projects.entry(name).or_default().remove(&version);
    }
    for name in dropped {
        summary.add(Some(Change::Remove), name, None);
    }
    index.projects.retain(|_, versions| !versions.is_empty());
    index.releases.retain(|release, _| wanted.contains_key(release));
    index.crds.retain(|name, _| config.crds.contains_key(name));
    index.profiles.retain(|name, _| config.profiles.contains_key(name));
}
