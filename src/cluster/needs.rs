//! Lists the kinds that some manifests use, so that `--for` can fetch their CRDs.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::GroupVersionKind;
use crate::read;
use crate::read::manifests::{self, Object};
use crate::source::Document;
use crate::source::stream::{Origin, Piece, Stream};

#[derive(Default)]
pub(crate) struct Needs {
    /// By `apiVersion` and `kind`.
    pub kinds: BTreeMap<(String, String), Need>,
    /// The files with CRDs among the manifests.
    pub definitions: Vec<Document>,
    /// Why a file, or a part of one, could not be read. A repository also holds templates and other tools' files.
    pub unread: Vec<Error>,
}

pub(crate) struct Need {
    pub objects: usize,
    /// Where the first of them is.
    pub example: String,
}

impl Needs {
    pub(crate) fn of(streams: &[Stream]) -> Result<Self> {
        let mut all = Self::default();
        for needs in streams.par_iter().map(Self::of_one).collect::<Vec<_>>() {
            let Self { kinds, definitions, unread } = needs?;
            for (name, Need { objects, example }) in kinds {
                all.kinds.entry(name).or_insert(Need { objects: 0, example }).objects += objects;
            }
            all.definitions.extend(definitions);
            all.unread.extend(unread);
        }
        Ok(all)
    }

    fn of_one(stream: &Stream) -> Result<Self> {
        let (mut needs, mut has_definition) = (Self::default(), false);
        for piece in stream.pieces() {
            match piece {
                Ok(piece) => has_definition |= needs.add(&piece),
                Err(error) if matches!(stream.origin, Origin::Named | Origin::Piped) => return Err(error),
                Err(error) => needs.unread.push(error),
            }
        }
        needs.unread.truncate(usize::from(stream.origin != Origin::Hidden));
        needs.definitions.extend(has_definition.then(|| stream.whole().ok()).flatten());
        Ok(needs)
    }

    /// Tells whether the piece holds a CRD.
    fn add(&mut self, Piece { document, lines_before, .. }: &Piece) -> bool {
        let name_of =
            |object: &Value| Some((object["apiVersion"].as_str()?.to_owned(), object["kind"].as_str()?.to_owned()));
        let mut has_definition = false;
        for object in manifests::objects(document) {
            match object {
                Err(error) => self.unread.push(error.after_lines(*lines_before)),
                Ok(Object { value, place }) => {
                    has_definition |= read::is_definition(&value);
                    let Some(name) = name_of(&value) else { continue };
                    let first =
                        || Need { objects: 0, example: format!("{}:{}", document.name, lines_before + place.line) };
                    self.kinds.entry(name).or_insert_with(first).objects += 1;
                }
            }
        }
        has_definition
    }

    pub(crate) fn objects(&self) -> usize {
        self.kinds.values().map(|need| need.objects).sum()
    }

    /// Whether the kind was needed.
    pub(super) fn satisfy(&mut self, name: &GroupVersionKind) -> bool {
        self.kinds.remove(&(name.api_version(), name.kind.clone())).is_some()
    }

    /// Each group with its kind.
    pub(super) fn group_kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.kinds.keys().filter_map(|(api_version, kind)| Some((api_version.split_once('/')?.0, kind.as_str())))
    }
}
