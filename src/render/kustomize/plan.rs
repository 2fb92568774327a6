//! Walks a kustomization and its bases, and works out the files that kustomize is to see.
//!
//! Each kustomization is written anew from what was read of it, so kustomize finds no path that has not been checked
//! here. It gets no URL either: what is remote is downloaded first, or left out.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::origin::PATCH_MARK;
use super::{Field, added_file, remote};
use crate::field_path::Step;
use crate::merge::merge;
use crate::render::files::{self, File, Tree};
use crate::render::outcome::{Cause, Object, Problem, Role, Stop};
use crate::render::target::{Rendered, Run};
use crate::render::trace::Site;

const DEEPEST_BASE: usize = 100;
/// In the order in which kustomize applies them. Its other fields name no file.
const FIELDS: [&str; 19] = [
    "resources",
    "bases",
    "crds",
    "configurations",
    "openapi",
    "configMapGenerator",
    "secretGenerator",
    "helmGlobals",
    "helmCharts",
    "helmChartInflationGenerator",
    "generators",
    "components",
    "patchesStrategicMerge",
    "patches",
    "patchesJson6902",
    "replacements",
    "transformers",
    "validators",
    "buildMetadata",
];

#[derive(Clone)]
pub(super) struct Folder {
    pub tree: Arc<Tree>,
    /// Where the tree's root is on the stage.
    pub mount: String,
    pub path: String,
}

/// What the objects of a build were made from.
pub(super) struct Inputs {
    /// By their paths on the stage.
    pub resources: HashMap<String, Resource>,
    /// In the order in which they are applied.
    pub patches: Vec<Patch>,
    pub generators: Vec<Site>,
    /// The files that generators take whole, each with the entry that names it.
    pub whole_files: Vec<(Site, Arc<File>)>,
    /// The fields that put values into objects, such as `namespace` and `images`.
    pub settings: Vec<Site>,
    pub top: Site,
}

pub(super) enum Resource {
    File(Arc<File>),
    Rendered(Vec<Object>),
}

pub(super) struct Patch {
    /// In the kustomization.
    pub entry: Site,
    pub file: Option<Arc<File>>,
    /// Whether the objects that its `target` matches get a mark with its position.
    pub is_marked: bool,
}

pub(super) struct Staged {
    pub files: BTreeMap<String, Arc<File>>,
    /// Of the kustomization to build.
    pub folder: String,
    pub inputs: Inputs,
    /// Each path in a kustomization as kustomize sees it, with that kustomization's folder and where it is written.
    pub entries: Vec<(String, String, Site)>,
    /// The files of secretGenerators.
    pub secret_files: Vec<Arc<File>>,
    /// The first part that was left out.
    pub first_gap: Option<(Cause, Site)>,
    /// Whether a part that was left out could have changed the other objects.
    pub is_partial: bool,
}

pub(super) struct Plan<'p, 'r> {
    pub run: &'p mut Run<'r>,
    pub staged: Staged,
    /// The folders that are being walked, on the stage.
    open: Vec<String>,
    done: HashSet<String>,
    /// Whether something besides a patch may complete an object.
    has_transformer: bool,
    has_failed: bool,
}

impl Folder {
    pub(super) fn top(tree: Arc<Tree>, path: &str) -> Self {
        Self { tree, mount: "repository".into(), path: path.to_owned() }
    }

    pub(super) fn on_stage(&self, path: &str) -> String {
        files::child(&self.mount, path).trim_end_matches('/').to_owned()
    }

    /// The way from here to a path on the stage. It starts with a dot, so that kustomize cannot take it for a URL.
    fn way_to(&self, staged: &str) -> String {
        let own = self.on_stage(&self.path);
        let shared = own.split('/').zip(staged.split('/')).take_while(|(a, b)| a == b).count();
        let up = std::iter::repeat_n("..", own.split('/').count() - shared);
        let way = up.chain(staged.split('/').skip(shared)).collect::<Vec<_>>().join("/");
        if way.starts_with("..") { way } else { format!("./{way}") }
    }
}

impl<'p, 'r> Plan<'p, 'r> {
    pub(super) fn new(run: &'p mut Run<'r>, top: &Site) -> Self {
        let inputs = Inputs {
            resources: HashMap::new(),
            patches: Vec::new(),
            generators: Vec::new(),
            whole_files: Vec::new(),
            settings: Vec::new(),
            top: top.clone(),
        };
        let staged = Staged {
            files: BTreeMap::new(),
            folder: String::new(),
            inputs,
            entries: Vec::new(),
            secret_files: Vec::new(),
            first_gap: None,
            is_partial: false,
        };
        Self { run, staged, open: Vec::new(), done: HashSet::new(), has_transformer: false, has_failed: false }
    }

    pub(super) fn of_folder(mut self, folder: &Folder, added: Vec<Field>) -> Rendered<Staged> {
        let walked = self.kustomization(folder, added, Vec::new());
        self.finish(folder, walked)
    }

    pub(super) fn of_objects(mut self, objects: Vec<Object>, fields: Vec<Field>) -> Rendered<Staged> {
        let folder = Folder::top(Arc::new(Tree::InMemory(BTreeMap::new())), "");
        let resource = self.rendered(&folder, objects);
        let walked = self.kustomization(&folder, fields, vec![resource]);
        self.finish(&folder, walked)
    }

    fn finish(self, folder: &Folder, walked: Rendered<()>) -> Rendered<Staged> {
        let patched_kinds: Option<HashSet<String>> = self
            .staged
            .inputs
            .patches
            .iter()
            .map(Patch::kinds)
            .collect::<Option<Vec<_>>>()
            .map(|kinds| kinds.concat().into_iter().collect());
        for resource in self.staged.inputs.resources.values() {
            let Resource::File(file) = resource else { continue };
            let is_whole = !self.has_transformer
                && patched_kinds.as_ref().is_some_and(|kinds| !kinds.iter().any(|kind| file.mentions(kind)));
            self.run.uses(file, Role::Rendered, if is_whole { Role::Manifest } else { Role::Fragment });
        }
        walked?;
        if self.has_failed {
            Err(Stop::Failed)
        } else {
            Ok(Staged { folder: folder.on_stage(&folder.path), ..self.staged })
        }
    }

    fn kustomization(&mut self, folder: &Folder, added: Vec<Field>, resources: Vec<Value>) -> Rendered<()> {
        let staged_folder = folder.on_stage(&folder.path);
        let mut fields = self.own_fields(folder)?;
        fields.extend(added);
        // kustomize reads a field's name in any letter case.
        let position = |name: &str| FIELDS.iter().position(|known| is_same_name(known, name));
        fields.sort_by_key(|(name, _)| position(name));

        self.open.push(staged_folder.clone());
        let mut written = Map::from_iter([("resources".to_owned(), resources.into())]);
        for (name, site) in fields.iter().filter(|(_, site)| site.exists()) {
            let name = position(name).map_or(name.as_str(), |position| FIELDS[position]);
            for (name, value) in self.field(folder, name, site, &fields)? {
                add_field(&mut written, name, value);
            }
        }
        self.open.pop();
        if self.open.is_empty() {
            add_field(&mut written, "buildMetadata".into(), json!(["originAnnotations"]));
        } else if written.values().all(|value| value.is_string() || *value == json!([])) {
            // What was left out may leave it empty, which kustomize refuses.
            written.insert("commonAnnotations".into(), json!({}));
        }
        self.write(files::child(&staged_folder, "kustomization.yaml"), Value::Object(written).to_string());
        Ok(())
    }

    pub(super) fn own_fields(&mut self, folder: &Folder) -> Rendered<Vec<Field>> {
        let Some(file) = folder.tree.kustomization_in(&folder.path) else { return Ok(Vec::new()) };
        self.run.uses(&file, Role::Manifest, Role::Manifest);
        Ok(self.run.documents_of(&file)?.first().map(Site::entries).unwrap_or_default())
    }

    /// What is to be written for one field, under its own name or others.
    fn field(&mut self, folder: &Folder, name: &str, site: &Site, all: &[Field]) -> Rendered<Vec<(String, Value)>> {
        let (mut written, can_change_others) = (Vec::new(), matches!(name, "components" | "transformers"));
        self.has_transformer |= ["replacements", "transformers", "vars"].iter().any(|known| is_same_name(known, name));
        if !FIELDS.contains(&name) || name == "buildMetadata" {
            self.staged
                .inputs
                .settings
                .extend((!["apiVersion", "kind"].contains(&name)).then(|| site.under(&[Step::Field(name.to_owned())])));
            return Ok(vec![(name.to_owned(), site.value().clone())]);
        } else if name == "openapi" {
            let staged = self.named_files(folder, site, false);
            return Ok(self
                .unless_left_out(staged, false)?
                .map(|()| (name.to_owned(), site.value().clone()))
                .into_iter()
                .collect());
        } else if name != "helmGlobals" && !site.value().is_array() {
            return Err(self.run.fail(Problem::error(
                "render/failed",
                site.place(),
                format!("`{name}` must be a list"),
            )));
        }
        for entry in site.items() {
            let as_written = |()| (name, vec![entry.value().clone()]);
            let staged = match name {
                "resources" | "bases" | "components" => self.resource(folder, &entry).map(|way| (name, vec![way])),
                "crds" | "configurations" => {
                    self.input_file(folder, &entry, &entry.to_text()).map(drop).map(as_written)
                }
                "helmCharts" => self.chart(folder, &entry, all).map(|way| ("resources", vec![way])),
                "helmChartInflationGenerator" => Err(Stop::Skipped(Cause::NeedsPlugin, entry.clone())),
                "generators" | "transformers" | "validators" => {
                    self.plugin(folder, &entry).map(|configs| (name, configs))
                }
                "patchesStrategicMerge" | "patches" | "patchesJson6902" => self.patch(folder, name, &entry),
                _ => {
                    self.staged.inputs.generators.extend(name.ends_with("Generator").then(|| entry.clone()));
                    self.named_files(folder, &entry, name == "secretGenerator").map(as_written)
                }
            };
            written.extend(
                self.unless_left_out(staged, can_change_others)?.map(|(name, values)| (name.to_owned(), values.into())),
            );
        }
        Ok(written)
    }

    /// The walk goes on after an entry that cannot be had, so that one run tells of them all.
    fn unless_left_out<T>(&mut self, outcome: Rendered<T>, can_change_others: bool) -> Rendered<Option<T>> {
        match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Failed) => self.has_failed = true,
            Err(Stop::Skipped(cause, site)) => {
                self.staged.is_partial |= can_change_others;
                self.staged.first_gap.get_or_insert((cause, site.clone()));
                self.run.notes.skipped.push((cause, site));
            }
            Err(Stop::NoTarget) => {}
            Err(waits) => return Err(waits),
        }
        Ok(None)
    }

    /// Gives the way to it.
    fn resource(&mut self, folder: &Folder, entry: &Site) -> Rendered<Value> {
        let text = entry.to_text();
        let path = files::join(&folder.path, &text);
        let local_folder = path.as_ref().ok().and_then(|path| folder.tree.folder(path));
        let staged = match (local_folder, path.clone().and_then(|path| folder.tree.file(&path))) {
            (Some(path), _) => self.base(&Folder { path, ..folder.clone() }, entry)?,
            (_, Ok(file)) => self.resource_file(folder.on_stage(&path.unwrap_or_default()), file),
            _ if let Some(address) = remote::Address::parse(&text) => self.remote_resource(folder, address, entry)?,
            (_, Err(cause)) => return Err(self.run.fail_to_read(entry, &cause)),
        };
        let way = folder.way_to(&staged);
        self.staged.entries.push((way.clone(), folder.on_stage(&folder.path), entry.clone()));
        Ok(way.into())
    }

    pub(super) fn resource_file(&mut self, staged: String, file: Arc<File>) -> String {
        self.staged.files.entry(staged.clone()).or_insert_with(|| Arc::clone(&file));
        self.staged.inputs.resources.insert(staged.clone(), Resource::File(file));
        staged
    }

    /// Gives its path on the stage.
    pub(super) fn base(&mut self, folder: &Folder, entry: &Site) -> Rendered<String> {
        let staged = folder.on_stage(&folder.path);
        let (rule, cause) = if self.open.contains(&staged) || self.open.len() > DEEPEST_BASE {
            ("render/cycle", "leads back to a kustomization that uses it")
        } else if folder.tree.kustomization_in(&folder.path).is_none() {
            ("render/path", "is a folder without a kustomization.yaml")
        } else if self.own_fields(folder)?.iter().all(says_nothing) {
            ("render/failed", "has an empty kustomization, which kustomize refuses; write `resources: []` in it")
        } else if self.done.insert(staged.clone()) {
            return self.kustomization(folder, Vec::new(), Vec::new()).map(|()| staged);
        } else {
            return Ok(staged);
        };
        Err(self.run.fail(Problem::error(rule, entry.place(), format!("`{:.200}` {cause}", entry.to_text()))))
    }

    /// Gives the way to a file with these objects.
    pub(super) fn rendered(&mut self, folder: &Folder, objects: Vec<Object>) -> Value {
        let staged = added_file(&folder.on_stage(&folder.path), self.staged.files.len());
        self.write(staged.clone(), objects.iter().map(|object| format!("---\n{}\n", object.site.value())).collect());
        self.staged.inputs.resources.insert(staged.clone(), Resource::Rendered(objects));
        folder.way_to(&staged).into()
    }

    fn write(&mut self, staged: String, text: String) {
        self.staged.files.insert(staged, File::new(String::new(), None, text.into_bytes()));
    }

    /// Stages a file that an entry names, and that is no resource.
    pub(super) fn file(&mut self, folder: &Folder, entry: &Site, written: &str) -> Rendered<Arc<File>> {
        if remote::is_url(written) {
            // Only resources are downloaded.
            return Err(Stop::Skipped(Cause::UnknownSource, entry.clone()));
        }
        let file = self.run.file_at(&folder.tree, &folder.path, &entry.giving(written))?;
        let staged = folder.on_stage(&files::join(&folder.path, written).unwrap_or_default());
        self.staged.files.entry(staged).or_insert_with(|| Arc::clone(&file));
        self.staged.entries.push((written.to_owned(), folder.on_stage(&folder.path), entry.clone()));
        Ok(file)
    }

    fn input_file(&mut self, folder: &Folder, entry: &Site, written: &str) -> Rendered<Arc<File>> {
        self.file(folder, entry, written).inspect(|file| self.run.uses(file, Role::Input, Role::Input))
    }

    /// Stages the files that a generator, a replacement or a built-in plugin's settings name.
    pub(super) fn named_files(&mut self, folder: &Folder, settings: &Site, are_secret: bool) -> Rendered<()> {
        for (key, site) in settings.entries() {
            let is = |names: &[&str]| names.iter().any(|name| is_same_name(name, &key));
            let sites = if site.value().is_array() { site.items() } else { vec![site] };
            if is(&["replacements"]) {
                sites.iter().try_for_each(|replacement| self.named_files(folder, replacement, false))?;
            } else if is(&["path", "paths", "files", "envs", "env", "targetFilePath"]) {
                for (site, text) in
                    sites.iter().filter_map(|site| Some((site, site.text()?))).filter(|(_, text)| !is_inline(text))
                {
                    let path = text.split_once('=').filter(|_| is(&["files"])).map_or(text, |(_, path)| path);
                    let file = self.input_file(folder, site, path)?;
                    self.staged.inputs.whole_files.extend(is(&["files"]).then(|| (site.clone(), Arc::clone(&file))));
                    self.staged.secret_files.extend(are_secret.then_some(file));
                }
            }
        }
        Ok(())
    }

    /// Gives the field for it, and the entries there.
    fn patch<'n>(&mut self, folder: &Folder, field: &'n str, entry: &Site) -> Rendered<(&'n str, Vec<Value>)> {
        let mut paths: Vec<Site> =
            entry.entries().into_iter().filter(|(key, _)| is_same_name("path", key)).map(|(_, path)| path).collect();
        paths.extend(entry.text().filter(|text| !is_inline(text)).map(|_| entry.clone()));
        let mut file = None;
        for path in paths.iter().filter(|path| path.text().is_some()) {
            file = Some(
                self.file(folder, path, &path.to_text())
                    .inspect(|file| self.run.uses(file, Role::Rendered, Role::Fragment))?,
            );
        }
        let (target, position) = (entry.get("target"), self.staged.inputs.patches.len());
        let patch =
            self.staged.inputs.patches.push_mut(Patch { entry: entry.clone(), file, is_marked: target.exists() });
        if target.exists() {
            let marks =
                json!([{"op": "add", "path": format!("/metadata/annotations/{PATCH_MARK}{position}"), "value": "1"}]);
            return Ok((
                field,
                vec![json!({"target": target.value(), "patch": marks.to_string()}), entry.value().clone()],
            ));
        } else if self.staged.first_gap.is_none() {
            return Ok((field, vec![entry.value().clone()]));
        }
        // It may be for an object that was left out. With a target, that is no error.
        let with_target = |document: &Site| {
            let target = json!({"kind": document.get("kind").to_text(), "name": regex::escape(&document.get("metadata.name").to_text())});
            json!({"target": target, "patch": document.value().to_string()})
        };
        Ok(("patches", patch.documents().iter().map(with_target).collect()))
    }
}

impl Patch {
    /// The objects of a strategic merge patch, or the operations of a JSON patch.
    pub(super) fn documents(&self) -> Vec<Site> {
        match &self.file {
            Some(file) => file.documents().unwrap_or_default().to_vec(),
            None if self.entry.text().is_some() => self.entry.documents().unwrap_or_default(),
            None => self.entry.get("patch").documents().unwrap_or_default(),
        }
    }

    /// Those that it is for. None if it may be for any.
    pub(super) fn kinds(&self) -> Option<Vec<String>> {
        let named = if self.entry.get("target").exists() { vec![self.entry.get("target")] } else { self.documents() };
        let kind = |site: &Site| {
            site.get("kind").text().filter(|kind| kind.chars().all(char::is_alphanumeric)).map(str::to_owned)
        };
        named.iter().map(kind).collect()
    }
}

/// As Go's JSON reader compares them.
pub(super) fn is_same_name(known: &str, written: &str) -> bool {
    written.to_lowercase().to_uppercase() == known.to_uppercase()
}

/// Whether the text of an entry is YAML, and not a path.
pub(super) fn is_inline(text: &str) -> bool {
    let is_manifest =
        || super::parse(text).is_ok_and(|documents| documents.iter().any(|one| one.get("kind").is_some()));
    (text.contains('\n') || text.starts_with('{')) && is_manifest()
}

fn says_nothing((name, site): &Field) -> bool {
    !site.exists() || ["apiVersion", "kind"].iter().any(|known| is_same_name(known, name))
}

fn add_field(kustomization: &mut Map<String, Value>, name: String, value: Value) {
    let has_one_for_each_name = name == "images" || name == "replicas";
    match (kustomization.entry(name).or_insert(Value::Null), value) {
        (Value::Array(known), Value::Array(more)) => {
            for item in more {
                match known.iter_mut().filter(|_| has_one_for_each_name).find(|own| own["name"] == item["name"]) {
                    Some(own) => merge(own, &item),
                    None => known.push(item),
                }
            }
        }
        (known, value) => merge(known, &value),
    }
}
