//! Finds the objects that a Flux target refers to: its source, and the ConfigMaps and Secrets with its values.
//!
//! A repository may hold several of one name, for different clusters. The one that is nearest to the target counts.

use std::collections::{HashMap, HashSet};

use super::outcome::{Object, Stop};
use super::target::{Attempt, Rendered, Run};
use super::trace::Site;

const SOURCE_GROUPS: [&str; 2] = ["source.toolkit.fluxcd.io", "source.extensions.fluxcd.io"];
/// An ArtifactGenerator is known by the names of these, which it makes.
pub(super) const ARTIFACT: &str = "ExternalArtifact";

#[derive(Default)]
pub(super) struct Known {
    /// By kind and name.
    objects: HashMap<(String, String), Vec<Entry>>,
    /// The paths of the files that a target of a controller has used.
    pub deployed_files: HashSet<String>,
}

struct Entry {
    object: Object,
    /// The cluster of the target that has rendered it, or else its own folder.
    cluster: String,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    /// As it is written in a file that a target uses, and so perhaps not as it is deployed.
    Unrendered,
    /// As it is written in a file that nothing uses.
    Loose,
    Rendered,
}

impl Known {
    pub(super) fn is_wanted(object: &Object) -> bool {
        SOURCE_GROUPS.contains(&object.group()) || is_settings(object)
    }

    pub(super) fn is_deployed_chart(&self, folder: &str) -> bool {
        self.deployed_files.contains(&super::files::child(folder, super::survey::CHART_FILE))
    }

    pub(super) fn add(&mut self, object: &Object, cluster: &str, state: State) {
        let made = object.site.get("spec.artifacts").items().into_iter().map(|artifact| artifact.get("name").to_text());
        let names =
            made.map(|name| (ARTIFACT.to_owned(), name)).chain([(object.kind().to_owned(), object.name().to_owned())]);
        for key in names.filter(|_| Self::is_wanted(object)) {
            self.objects.entry(key).or_default().push(Entry {
                object: object.clone(),
                cluster: cluster.to_owned(),
                state,
            });
        }
    }
}

fn is_settings(object: &Object) -> bool {
    object.group().is_empty() && ["ConfigMap", "Secret"].contains(&object.kind())
}

impl Run<'_> {
    /// The object that a reference with a `kind`, a `name` and perhaps a `namespace` is to. None if the repository does
    /// not show it, or shows several that differ.
    pub(super) fn look_up(&self, reference: &Site, owner: &Object) -> Rendered<Option<Object>> {
        let (found, is_final, is_written) = self.search(reference, owner);
        if is_final || self.attempt != Attempt::First { Ok(found) } else { Err(Stop::Waits { is_written }) }
    }

    /// The same, among the objects that are known now.
    pub(super) fn look_up_now(&self, reference: &Site, owner: &Object) -> Option<Object> {
        self.search(reference, owner).0
    }

    /// Also gives whether no other target can render a nearer one, and whether there is any of that name.
    fn search(&self, reference: &Site, owner: &Object) -> (Option<Object>, bool, bool) {
        let namespace = reference.value()["namespace"].as_str().or(owner.namespace());
        let named = self.known.objects.get(&(reference.get("kind").to_text(), reference.get("name").to_text()));
        let is_candidate = |entry: &&Entry| {
            let is_in_namespace = entry.object.namespace().zip(namespace).is_none_or(|(own, wanted)| own == wanted);
            // A patch may add the very key that is wanted.
            is_in_namespace && (entry.state != State::Unrendered || !is_settings(&entry.object))
        };
        let own_cluster = &self.target.cluster;
        let nearness = |entry: &Entry| {
            let shared_folders =
                entry.cluster.split('/').zip(own_cluster.split('/')).take_while(|(a, b)| a == b).count();
            (entry.state != State::Unrendered, entry.cluster == *own_cluster, shared_folders, entry.state)
        };
        let candidates: Vec<&Entry> = named.into_iter().flatten().filter(is_candidate).collect();
        let Some(best) = candidates.iter().max_by_key(|entry| nearness(entry)) else {
            return (None, false, named.is_some());
        };
        let content = |entry: &Entry| ["data", "stringData"].map(|field| entry.object.site.value()[field].clone());
        let is_ambiguous =
            candidates.iter().any(|other| nearness(other) == nearness(best) && content(other) != content(best));
        let is_final = best.state != State::Unrendered && best.cluster == *own_cluster;
        ((!is_ambiguous).then(|| best.object.clone()), is_final, true)
    }
}
