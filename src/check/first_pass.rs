//! Finds the CRDs among the manifests before any object is checked, since a resource may come before its CRD.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::catalog::builtin;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::read::manifests::{self, Object};
use crate::read::{self, CustomKind};
use crate::source::Document;
use crate::source::stream::Stream;

#[derive(Default)]
pub(crate) struct Definitions {
    /// Each different definition of a kind once.
    pub kinds: Vec<CustomKind>,
    /// The CRDs that could not be read.
    pub failures: Vec<Error>,
    /// The catalog's projects that the manifests mention and that need no download.
    pub bundled_projects: Vec<String>,
}

impl Definitions {
    /// What cannot be read is left to the second pass, which reports it.
    pub(crate) fn among(streams: &[Stream]) -> Result<Self> {
        let (bundled, seen) = (builtin::bundled()?, Mutex::new(HashSet::new()));
        let of_piece = |document: &Document| {
            let is_mentioned = |group: &String| document.text.contains(group.as_str());
            let projects = bundled.iter().filter(|project| project.groups.iter().any(is_mentioned));
            let own =
                Self { bundled_projects: projects.map(|project| project.name.clone()).collect(), ..Self::default() };
            let is_new = |object: &Object| {
                let digest = Digest::of(object.value["spec"].to_string());
                seen.lock().unwrap_or_else(PoisonError::into_inner).insert(digest)
            };
            let of_object = |object: Object| {
                let found = read::defined_by(object, document);
                Self { kinds: found.kinds, failures: found.failures, ..Self::default() }
            };
            let found = manifests::documents(document, read::may_hold_definition, |parsed| {
                let crds = parsed.objects.into_iter().filter(|object| read::is_definition(&object.value));
                crds.filter(is_new).map(of_object).fold(Self::default(), Self::and)
            });
            found.into_iter().fold(own, Self::and)
        };
        let of_stream = |stream: &Stream| {
            stream.pieces().flatten().map(|piece| of_piece(&piece.document)).fold(Self::default(), Self::and)
        };
        Ok(streams.par_iter().map(of_stream).reduce(Self::default, Self::and))
    }

    fn and(mut self, other: Self) -> Self {
        self.kinds.extend(other.kinds);
        self.failures.extend(other.failures);
        self.bundled_projects.extend(other.bundled_projects);
        self.bundled_projects.dedup();
        self
    }
}
