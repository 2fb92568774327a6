//! The folder that a build writes to. It may hold what earlier builds wrote, and nothing in it is ever deleted.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use super::output::Output;
use crate::emit::dispatch::{self, CustomFile};
use crate::emit::{Flavor, names};
use crate::error::Result;
use crate::model::release::Release;
use crate::store::batch::write_files;
use crate::store::paths;
use crate::words::listed;

pub(crate) struct BuiltTree {
    pub root: PathBuf,
    /// The paths that this build has written, by their first folder.
    pub written: IndexMap<String, BTreeSet<String>>,
    /// The file names, in a flavour's folder, of the custom kinds that are not served.
    unserved: Vec<String>,
    release: Option<Release>,
}

impl BuiltTree {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), written: IndexMap::new(), unserved: Vec::new(), release: None }
    }

    pub(crate) fn add(&mut self, output: &Output) -> Result<()> {
        if !output.files.is_empty() {
            output.write(&self.root)?;
        }
        for file in &output.files {
            let folder = file.path.split('/').next().unwrap_or_default();
            self.written.entry(folder.to_owned()).or_default().insert(file.path.clone());
        }
        self.unserved.extend(output.unserved.iter().map(names::of_custom_kind));
        self.unserved.extend(output.unserved.iter().filter_map(names::of_openshift_kind));
        self.release = self.release.or(output.release);
        Ok(())
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn paths_in(&self, folder: &str) -> impl Iterator<Item = String> {
        self.names_in(folder).into_iter().map(move |name| format!("{folder}/{name}"))
    }

    /// The release that was built, or else the newest in the tree.
    pub(crate) fn release(&self) -> Option<Release> {
        let of_folder = |name: &String| Release::parse(name).filter(|release| name.starts_with(&release.to_string()));
        self.release.or_else(|| self.names_in("").iter().filter_map(of_folder).max())
    }

    /// The first of these flavours that the tree has for its release, with its folder.
    pub(crate) fn release_folder(&self, preferred: &[Flavor]) -> Option<(Flavor, String)> {
        let version = self.release()?.to_string();
        let mut folders = preferred.iter().map(|flavor| (*flavor, flavor.folder(&version)));
        folders.find(|(_, folder)| self.root.join(folder).is_dir())
    }

    fn has_custom_kinds(&self) -> bool {
        self.root.join(Flavor::StandaloneStrict.custom_folder()).is_dir()
    }

    /// A warning of the schemas that earlier builds left for versions and kinds which this build's sources lack.
    /// They would pass objects that the server no longer takes.
    pub(crate) fn stale_files(&self) -> Option<String> {
        // A custom kind's file is `<group>/<kind>_<version>.json`.
        let kind_of = |path: &str| path.rsplit_once('_').map(|(kind, _)| kind.to_owned());
        let mut stale = BTreeSet::new();
        for (top, written) in &self.written {
            let folders: BTreeSet<&str> = written.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
            let kinds: BTreeSet<String> = written.iter().filter_map(|path| kind_of(path)).collect();
            for folder in folders {
                let is_replaced =
                    |path: &String| folder == top || kind_of(path).is_some_and(|kind| kinds.contains(&kind));
                stale.extend(self.paths_in(folder).filter(|path| !written.contains(path) && is_replaced(path)));
            }
        }
        let in_any_flavor = |file| Flavor::ALL.map(|flavor| format!("{}/{file}", flavor.custom_folder()));
        let is_left =
            |path: &String| self.root.join(path).exists() && !self.written.values().any(|own| own.contains(path));
        stale.extend(self.unserved.iter().flat_map(in_any_flavor).filter(is_left));
        let cause =
            "an earlier build left schemas that these sources do not give, so delete them if they are no longer served";
        (!stale.is_empty()).then(|| format!("{}: {cause}: {}", self.root.display(), listed(&stale)))
    }

    /// Writes `all.json` and `all-unrendered.json`, each if the tree has both a release and custom kinds for it. Returns
    /// the names of those that it wrote.
    pub(crate) fn write_all_kinds(&self) -> Result<Vec<&'static str>> {
        let mut written = Vec::new();
        for (name, flavors) in [(names::ALL, &Flavor::FOR_EDITORS[..]), (names::ALL_UNRENDERED, &[Flavor::Unrendered])]
        {
            let Some(schema) = self.all_kinds(flavors).filter(|_| self.may_replace(name)) else { continue };
            write_files(&self.root, &[name], |_, bytes| {
                bytes.extend(&schema);
                Ok(())
            })?;
            written.push(name);
        }
        Ok(written)
    }

    /// Another program's file of that name stays, and so does a published one.
    fn may_replace(&self, name: &str) -> bool {
        let is_foreign = fs::read_to_string(self.root.join(name)).is_ok_and(|text| !text.contains(dispatch::COMMENT));
        !is_foreign && !self.root.join(paths::SUMS).exists()
    }

    /// In the first of these flavours that the tree has.
    fn all_kinds(&self, preferred: &[Flavor]) -> Option<Vec<u8>> {
        let (flavor, folder) = self.release_folder(preferred)?;
        let of_release = format!("{folder}/{}", names::ALL);
        if !self.has_custom_kinds() || !self.root.join(&of_release).is_file() {
            return None;
        }
        let strict = Flavor::StandaloneStrict.custom_folder();
        let groups: Vec<String> = self.paths_in(&strict).collect();
        let files: Vec<String> = groups.iter().flat_map(|group| self.paths_in(group)).collect();
        let in_flavor = |path: &String| {
            let (file, other) = (self.custom_file(path)?, path.replacen(&strict, &flavor.custom_folder(), 1));
            match self.root.join(&other).is_file() {
                true => Some(CustomFile { path: other, ..file }),
                // A strict schema would refuse what the unrendered flavour is there to take.
                false => (flavor != Flavor::Unrendered).then_some(file),
            }
        };
        Some(dispatch::of_tree(Some(&of_release), files.par_iter().filter_map(in_flavor).collect(), flavor))
    }

    /// File names are in lower case, so the kind is read from the strict schema, which pins it.
    fn custom_file(&self, path: &str) -> Option<CustomFile> {
        #[derive(Deserialize)]
        struct Schema {
            properties: Properties,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Properties {
            api_version: Pinned,
            kind: Pinned,
        }
        #[derive(Deserialize)]
        struct Pinned {
            #[serde(rename = "enum")]
            only: (String,),
        }
        let Schema { properties } = serde_json::from_slice(&fs::read(self.root.join(path)).ok()?).ok()?;
        Some(CustomFile { api_version: properties.api_version.only.0, kind: properties.kind.only.0, path: path.into() })
    }
}
