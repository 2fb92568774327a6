//! Finds the CRDs among the manifests, and what the admission policies depend on, before any object is checked.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde_json::Value;

use crate::catalog::builtin;
use crate::catalog::project::Project;
use crate::catalog::version::VersionChoice;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::read::manifests::{self, Object, kustomization};
use crate::read::{self, CrdSummary, CustomKind};
use crate::source::stream::{Piece, Stream};

#[derive(Default)]
pub(crate) struct Definitions {
    /// Each different definition of a kind once.
    pub kinds: Vec<CustomKind>,
    pub crds: Vec<CrdSummary>,
    /// The CRDs that could not be read.
    pub failures: Vec<Error>,
    /// The catalog's projects that the manifests mention and that need no download.
    pub bundled_projects: Vec<(Project, VersionChoice)>,
    /// The Namespaces, LimitRanges and other objects that the policies have a use for.
    pub surroundings: Vec<Value>,
}

impl Definitions {
    /// What cannot be read is left to the second pass, which reports it.
    pub(crate) fn among(streams: &[Stream], wanted_kinds: &[&str]) -> Result<Self> {
        let (bundled, seen) = (builtin::bundled()?, Mutex::new(HashSet::new()));
        let of_piece = |Piece { document, lines_before, .. }: &Piece| {
            let is_mentioned = |group: &String| {
                document.text.contains(group.as_str())
                    || (group == kustomization::GROUP && kustomization::may_be_in(document))
            };
            let projects = bundled.iter().filter(|project| project.groups.iter().any(is_mentioned));
            let own = Self {
                bundled_projects: projects.map(|project| (project.clone(), VersionChoice::NEWEST)).collect(),
                ..Self::default()
            };
            let is_new = |object: &Object| {
                let digest = Digest::of(format!("{}{}", object.value["apiVersion"], object.value["spec"]));
                seen.lock().unwrap_or_else(PoisonError::into_inner).insert(digest)
            };
            let of_object = |mut object: Object| {
                object.place.line += lines_before;
                let found = read::defined_by(object, document);
                Self { kinds: found.kinds, crds: found.crds, failures: found.failures, ..Self::default() }
            };
            let may_be_wanted =
                |text: &str| read::may_hold_definition(text) || wanted_kinds.iter().any(|kind| text.contains(kind));
            let found = manifests::documents(document, may_be_wanted, |parsed| {
                let (crds, others): (Vec<_>, Vec<_>) =
                    parsed.objects.into_iter().partition(|object| read::is_definition(&object.value));
                let wanted = others
                    .into_iter()
                    .map(|object| object.value)
                    .filter(|object| wanted_kinds.iter().any(|kind| object["kind"] == *kind));
                crds.into_iter()
                    .filter(is_new)
                    .map(of_object)
                    .fold(Self { surroundings: wanted.collect(), ..Self::default() }, Self::and)
            });
            found.into_iter().fold(own, Self::and)
        };
        let of_stream =
            |stream: &Stream| stream.pieces().flatten().map(|piece| of_piece(&piece)).fold(Self::default(), Self::and);
        Ok(streams.par_iter().map(of_stream).reduce(Self::default, Self::and))
    }

    fn and(mut self, other: Self) -> Self {
        self.kinds.extend(other.kinds);
        self.crds.extend(other.crds);
        self.failures.extend(other.failures);
        self.surroundings.extend(other.surroundings);
        self.bundled_projects.extend(other.bundled_projects);
        self.bundled_projects.sort_by(|(one, _), (other, _)| one.name.cmp(&other.name));
        self.bundled_projects.dedup_by(|(one, _), (other, _)| one.name == other.name);
        self
    }
}
