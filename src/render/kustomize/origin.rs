//! Traces a field of an object that kustomize has built to its resource, to the last patch that set it, or to a setting.

use std::sync::Arc;

use serde_json::Value;

use super::plan::{Inputs, Patch, Resource};
use crate::render::files::{self, File};
use crate::render::outcome::Object;
use crate::render::secrets;
use crate::render::trace::layers::{Reach, reach, reach_of_operation};
use crate::render::trace::{Certainty, Origin, Place, Query, Site, longest_prefix, scalar_text, search};

/// The annotation in which kustomize names an object's file.
const ORIGIN_MARK: &str = "config.kubernetes.io/origin";
/// Starts the annotation that a patch's `target` leaves on each object that it matches. Its position follows.
pub(super) const PATCH_MARK: &str = "kubeschema-patch-";

pub(super) struct Kustomized {
    inputs: Arc<Inputs>,
    /// On the stage. A generated object has none.
    resource: Option<String>,
    /// The positions of the marked patches that have matched it.
    matched: Vec<usize>,
}

/// The path of the object's file, from the folder that was built.
pub(in crate::render) fn named_origin(object: &Value) -> Option<String> {
    let origin = super::parse(object["metadata"]["annotations"][ORIGIN_MARK].as_str()?).ok()?.pop()?;
    origin["path"].as_str().map(str::to_owned)
}

/// Takes our marks out of an object, and gives their keys.
pub(super) fn take_marks(object: &mut Value) -> Vec<String> {
    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else { return Vec::new() };
    let Some(Value::Object(annotations)) = metadata.get_mut("annotations") else { return Vec::new() };
    let marks: Vec<String> =
        annotations.keys().filter(|key| *key == ORIGIN_MARK || key.starts_with(PATCH_MARK)).cloned().collect();
    annotations.retain(|key, _| !marks.contains(key));
    if annotations.is_empty() {
        metadata.shift_remove("annotations");
    }
    marks
}

impl Kustomized {
    pub(super) fn from_marks(inputs: &Arc<Inputs>, top_folder: &str, object: &mut Value) -> Self {
        let resource = named_origin(object).and_then(|path| files::join(top_folder, &path).ok());
        let marks = take_marks(object);
        let position =
            |key: &String| key.strip_prefix(PATCH_MARK)?.parse().ok().filter(|at| *at < inputs.patches.len());
        Self { inputs: Arc::clone(inputs), resource, matched: marks.iter().filter_map(position).collect() }
    }

    pub(super) fn patches(&self) -> impl Iterator<Item = usize> {
        self.matched.iter().copied()
    }

    /// The name of the object's file, unless it is generated.
    pub(super) fn source(&self, object: &Value) -> Option<String> {
        match self.inputs.resources.get(self.resource.as_ref()?)? {
            Resource::File(file) => Some(file.name.clone()),
            Resource::Rendered(_) => Some(self.rendered_input(object)?.source.clone()),
        }
    }

    /// What the object was before, if a chart has made it.
    pub(super) fn rendered_input(&self, object: &Value) -> Option<&Object> {
        let Resource::Rendered(objects) = self.inputs.resources.get(self.resource.as_ref()?)? else { return None };
        best_match(objects.iter().map(|one| (&one.site, one)), object)
    }

    /// The resource. A patch may have replaced the annotations, and our marks with them.
    fn base(&self, object: &Value) -> Option<Site> {
        let mut resources: Vec<_> = self
            .inputs
            .resources
            .iter()
            .filter(|(path, _)| self.resource.as_ref().is_none_or(|own| own == *path))
            .collect();
        resources.sort_unstable_by_key(|(path, _)| *path);
        let of_resource = |(_, resource): (_, &Resource)| match resource {
            Resource::File(file) => file.documents().unwrap_or_default().to_vec(),
            Resource::Rendered(objects) => objects.iter().map(|object| object.site.clone()).collect(),
        };
        let mut documents: Vec<Site> = resources.into_iter().flat_map(of_resource).collect();
        documents.retain(|document| self.resource.is_some() || may_be_named(document, object));
        best_match(documents.iter().map(|document| (document, document.clone())), object)
    }

    fn reaches_of_patches(&self, object: &Value, query: Query) -> Vec<Reach> {
        let mut reaches = Vec::new();
        for (position, patch) in self.inputs.patches.iter().enumerate() {
            let (target, is_matched) = (patch.entry.get("target"), self.matched.contains(&position));
            let is_for_it = |document: &Site| match patch.is_marked {
                true => is_matched || self.resource.is_none() && target.value()["kind"] == object["kind"],
                false if target.exists() => target.value().get("kind").is_none_or(|kind| *kind == object["kind"]),
                false => document.value()["kind"] == object["kind"] && may_be_named(document, object),
            };
            for document in patch.documents().iter().filter(|document| is_for_it(document)) {
                // A patch's own name and kind only say what it is for.
                let is_about_identity = matches!(
                    query.path.iter().map(|step| step.name()).collect::<Vec<_>>()[..],
                    [] | [Some("apiVersion" | "kind")]
                        | [Some("metadata")]
                        | [Some("metadata"), Some("name" | "namespace")]
                );
                match document.get("op").exists() {
                    true => reaches.extend(reach_of_operation(document, object, query.path)),
                    false => reaches.extend((!is_about_identity).then(|| reach(document, object, query.path))),
                }
            }
        }
        reaches
    }

    fn generators_of(&self, object: &Value) -> Vec<Site> {
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        let makes_it = |generator: &&Site| {
            ["name", "metadata.name"]
                .iter()
                .any(|field| generator.get(field).text().is_some_and(|own| name.contains(own)))
        };
        let is_generated = ["ConfigMap", "Secret"].iter().any(|kind| object["kind"] == *kind);
        self.inputs.generators.iter().filter(|_| is_generated).filter(makes_it).cloned().collect()
    }

    /// The start of the file that a generator has made a value of.
    fn in_whole_file(&self, object: &Value, query: Query) -> Option<Place> {
        let [_, key] = query.path else { return None };
        let (key, text) = (key.name()?, secrets::entry(object, key.name()?)?);
        let is_that_file = |(entry, file): &&(Site, Arc<File>)| {
            let entry = entry.to_text();
            entry.split_once('=').map_or(files::split(&entry).1, |(key, _)| key) == key && file.text().text == text
        };
        let (_, file) = self.inputs.whole_files.iter().filter(|_| !query.is_about_key).find(is_that_file)?;
        let quotable = if object["kind"] == "Secret" { 0..0 } else { 0..text.len() };
        Some(Place { quotable, ..file.at_line(1) })
    }
}

impl Origin for Kustomized {
    fn place(&self, object: &Value, query: Query) -> Place {
        let (found_path, found) = longest_prefix(object, query.path);
        let is_one_value = query.is_about_key || found_path.len() == query.path.len() && scalar_text(found).is_some();
        let has_field = |reach: &&Reach| reach.depth >= found_path.len() && (reach.agrees || query.is_about_key);
        let place = |reach: &Reach| reach.site.place_of(Query { path: &query.path[reach.depth..], ..query });

        let base = self.base(object).map(|base| reach(&base, object, query.path));
        let patches = self.reaches_of_patches(object, query);
        let (in_base, in_patch) = (base.iter().find(has_field), patches.iter().rfind(has_field));
        let generators = self.generators_of(object);
        let settings = || [&self.inputs.settings[..], &generators].concat();
        let in_settings =
            || self.in_whole_file(object, query).or_else(|| search::by_value(&settings(), object, query, ""));
        // A patch may break a rule without touching the field that the rule points at.
        let nearest_patch =
            || patches.iter().filter(|reach| query.is_due_to_patch && reach.depth > 0).max_by_key(|reach| reach.depth);

        let of_value = || in_patch.map(place).or_else(|| in_base.is_none().then(in_settings).flatten());
        let traced =
            is_one_value.then(of_value).flatten().or_else(|| nearest_patch().or(in_base).or(in_patch).map(place));
        traced.unwrap_or_else(|| match (&base, generators.last()) {
            (None, Some(generator)) => generator.place().at_most(Certainty::Near),
            _ => base.as_ref().map_or_else(|| self.inputs.top.place(), place).at_most(Certainty::Untraced),
        })
    }

    fn unpatched(&self, object: &Value) -> Option<Site> {
        self.base(object).filter(|_| !self.inputs.patches.is_empty())
    }
}

impl Inputs {
    /// Whether an object that the patch has matched may have lost its mark, or be gone.
    pub(super) fn may_hide_matches_of(&self, patch: &Patch) -> bool {
        let removes_marks = |other: &Patch| {
            let is_removal = |document: &Site| {
                let drops_annotations =
                    ["/metadata", "/metadata/annotations"].contains(&&*document.get("path").to_text());
                drops_annotations
                    || document.key("$patch").exists()
                    || document.get("metadata.annotations").key("$patch").exists()
            };
            let shares_kind = patch
                .kinds()
                .zip(other.kinds())
                .is_none_or(|(own, others)| own.iter().any(|kind| others.contains(kind)));
            shares_kind && other.documents().iter().any(is_removal)
        };
        self.patches.iter().any(removes_marks)
    }
}

/// kustomize adds prefixes, suffixes and hashes to a name, and Flux fills in its variables.
fn may_be_named(document: &Site, object: &Value) -> bool {
    let own = document.get("metadata.name").to_text();
    own.contains("${") || object["metadata"]["name"].as_str().unwrap_or_default().contains(&own)
}

/// Of some documents, the one that an object was most likely made from.
pub(in crate::render) fn best_match<'s, T>(
    documents: impl Iterator<Item = (&'s Site, T)>,
    object: &Value,
) -> Option<T> {
    let likeness = |document: &Site| {
        let own = &document.value()["metadata"];
        let name_length = may_be_named(document, object).then(|| own["name"].as_str().map_or(0, str::len));
        (own["name"] == object["metadata"]["name"], name_length, own["namespace"] == object["metadata"]["namespace"])
    };
    documents
        .filter(|(document, _)| document.value()["kind"] == object["kind"])
        .max_by_key(|(document, _)| likeness(document))
        .map(|(_, found)| found)
}
