//! The kinds that a repository's manifests need schemas for.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::KindName;
use crate::read;
use crate::read::manifests::{self, Object};
use crate::source::{Document, Source};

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

/// What one file holds.
#[derive(Default)]
struct Scan {
    /// Each with its line.
    objects: Vec<((String, String), u64)>,
    has_definition: bool,
    fault: Option<Error>,
}

impl Needs {
    pub(crate) fn of(sources: &[Source]) -> Result<Self> {
        let mut needs = Self::default();
        for source in sources {
            let loaded = source.load()?;
            needs.unread.extend(loaded.failures);
            let scans: Vec<Scan> = loaded.documents.par_iter().map(scan).collect();
            loaded.documents.into_iter().zip(scans).for_each(|(document, scan)| needs.add(document, scan));
        }
        Ok(needs)
    }

    fn add(&mut self, document: Document, scan: Scan) {
        for (name, line) in scan.objects {
            let first = || Need { objects: 0, example: format!("{}:{line}", document.name) };
            self.kinds.entry(name).or_insert_with(first).objects += 1;
        }
        self.unread.extend(scan.fault.map(|fault| fault.in_file(&document.name)));
        if scan.has_definition {
            self.definitions.push(Document { named: false, ..document });
        }
    }

    pub(crate) fn objects(&self) -> usize {
        self.kinds.values().map(|need| need.objects).sum()
    }

    /// Whether the kind was needed.
    pub(super) fn satisfy(&mut self, name: &KindName) -> bool {
        self.kinds.remove(&(name.api_version(), name.kind.clone())).is_some()
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().filter_map(|(api_version, _)| Some(api_version.split_once('/')?.0))
    }
}

fn scan(document: &Document) -> Scan {
    let name_of =
        |object: &Value| Some((object["apiVersion"].as_str()?.to_owned(), object["kind"].as_str()?.to_owned()));
    let mut scan = Scan::default();
    for object in manifests::objects(document) {
        match object {
            Err(fault) => drop(scan.fault.get_or_insert(fault)),
            Ok(Object { value, place }) => {
                scan.objects.extend(name_of(&value).map(|name| (name, place.line)));
                scan.has_definition |= read::is_definition(&value);
            }
        }
    }
    scan
}
