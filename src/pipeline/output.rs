//! The files of a build. They are named here, and printed only when asked for, so that a build needs little memory.

use std::collections::HashSet;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::layout::{Content, Layout};
use super::selection::Selection;
use super::settings::{Flat, Settings};
use super::unit::{MAX_INLINED_SIZE, Root, Unit};
use crate::emit::names::{self, TypeNames};
use crate::emit::{self, FileBody, Flavor, Placement, Style};
use crate::error::{Error, Result};
use crate::inventory::{self, Inventory};
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::model::{GroupVersionKind, Model, Origin};
use crate::overlay::Layer;
use crate::read::Input;
use crate::store::batch::write_files;

pub(crate) struct Output {
    pub release: Option<Release>,
    pub feature_gates: FeatureGates,
    pub files: Vec<File>,
    pub warnings: Vec<String>,
    /// CRDs that could not be converted. All else is in `files`.
    pub failures: Vec<Error>,
    /// The names of the documents that define a custom kind.
    pub defining_files: HashSet<Arc<str>>,
    /// The versions that a CRD has and does not serve.
    pub(super) unserved: Vec<GroupVersionKind>,
    pub units: Vec<Unit>,
    /// It has each kind that has a file.
    pub inventory: Inventory,
    /// What the units were made from, if the builder keeps that.
    pub models: Vec<Model>,
    has_descriptions: bool,
    is_pretty: bool,
    base_url: Option<String>,
    flat: Option<Flat>,
}

pub(crate) struct File {
    /// From the root of the tree, with `/` between its parts.
    pub path: String,
    pub flavor: Flavor,
    unit: usize,
    content: Content,
}

impl Output {
    /// It starts with what reading has to tell, besides the models.
    pub(super) fn new(settings: &Settings, feature_gates: FeatureGates, input: &mut Input) -> Self {
        Self {
            release: None,
            feature_gates,
            files: Vec::new(),
            warnings: take(&mut input.warnings),
            failures: take(&mut input.failures),
            defining_files: take(&mut input.defining_files),
            unserved: take(&mut input.unserved),
            units: Vec::new(),
            models: Vec::new(),
            inventory: Inventory::default(),
            has_descriptions: settings.descriptions,
            is_pretty: settings.pretty,
            flat: settings.flat.clone(),
            base_url: settings.base_url.as_ref().map(|url| url.trim_end_matches('/').to_owned()),
        }
    }

    fn add_unit(&mut self, mut unit: Unit) -> usize {
        self.warnings.append(&mut unit.findings.warnings);
        self.warnings.extend(
            unit.findings
                .unmarked
                .iter()
                .filter(|(layer, _)| *layer == Layer::User)
                .map(|(_, error)| error.to_string()),
        );
        self.inventory.append(std::mem::take(&mut unit.inventory));
        self.units.push(unit);
        self.units.len() - 1
    }

    pub(super) fn add_release(&mut self, release: Release, mut unit: Unit, settings: &Settings, selection: &Selection) {
        let mut layout = Layout::new(&unit.roots, selection, settings.all_types, self.flat.as_ref());
        let with_file = |(root, file): (usize, _)| inventory::Root { file, ..unit.inventory.kinds[root].clone() };
        unit.inventory.kinds = layout.kinds.into_iter().map(with_file).collect();
        let index = self.add_unit(unit);
        self.warnings.append(&mut layout.warnings);
        for &flavor in settings.release_flavors() {
            let folder = if self.flat.is_some() { String::new() } else { flavor.folder(&release.to_string()) + "/" };
            let file = |(name, content): (&String, &Content)| File {
                path: format!("{folder}{name}"),
                flavor,
                unit: index,
                content: content.clone(),
            };
            self.files.extend(layout.files.iter().map(file));
        }
        if settings.flavors.contains(&Flavor::Remote) && self.base_url.is_none() {
            self.warnings.push("the remote flavour has relative references, since no base URL is set".into());
        }
        self.release = Some(release);
    }

    pub(super) fn add_custom_kind(&mut self, mut unit: Unit, name: String, flavors: &[Flavor]) {
        unit.inventory.kinds[0].is_custom = true;
        unit.inventory.kinds[0].file.clone_from(&name);
        let copy = unit.roots[0].kind.as_ref().and_then(|kind| names::of_openshift_kind(&kind.name));
        let flat_names = names::of_type(&unit.roots[0].type_name);
        let index = self.add_unit(unit);
        let mut add = |path: String, flavor: Flavor| {
            self.files.push(File { path, flavor, unit: index, content: Content::Root(0) })
        };
        match self.flat.as_ref().zip(flat_names) {
            Some((flat, TypeNames { long, short })) => {
                add(if flat.is_expanded { long } else { short }, Flavor::Standalone)
            }
            None => {
                for &flavor in flavors {
                    for name in std::iter::once(&name).chain(&copy) {
                        add(format!("{}/{name}", flavor.custom_folder()), flavor);
                    }
                }
            }
        }
    }

    /// In the flat layout a custom kind can want the name of an earlier file.
    pub(super) fn drop_repeated_names(&mut self) {
        let mut taken = HashSet::new();
        for file in self.files.extract_if(.., |file| !taken.insert(file.path.clone())) {
            let type_name = &self.units[file.unit].roots[0].type_name;
            self.warnings
                .push(format!("{type_name} gets no file, since {} is taken; `build` names it by its group", file.path));
        }
    }

    pub(crate) fn write(&self, out: &Path) -> Result<()> {
        let paths: Vec<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
        write_files(out, &paths, |index, bytes| {
            self.render(&self.files[index], bytes);
            Ok(())
        })
    }

    /// Appends the file's bytes.
    pub(crate) fn render(&self, file: &File, into: &mut Vec<u8>) {
        let (unit, flavor) = (&self.units[file.unit], file.flavor);
        let body = match &file.content {
            Content::Root(root) => FileBody::One(unit.roots[*root].schema(flavor)),
            Content::Versions(roots) => {
                let version =
                    |root: &usize| Some((&unit.roots[*root].kind.as_ref()?.name, unit.roots[*root].schema(flavor)));
                FileBody::Versions(roots.iter().filter_map(version).collect())
            }
            Content::Definitions => FileBody::Empty,
            Content::Dispatch => FileBody::Dispatch(unit.roots.iter().filter_map(Root::manifest_kind).collect()),
        };
        let address = self.address_of_definitions(flavor);
        let placement = match &file.content {
            Content::Definitions => Placement::Defined(unit.definitions(flavor, false)),
            _ if !flavor.is_self_contained() => Placement::Elsewhere(unit.definitions(flavor, false), &address),
            Content::Dispatch => Placement::Defined(unit.definitions(flavor, true)),
            Content::Root(root) if is_inlined(unit, &unit.roots[*root]) => Placement::Inlined,
            Content::Root(_) | Content::Versions(_) => Placement::Shared,
        };
        let is_strict = self.flat.as_ref().map_or(flavor.is_strict(), |flat| flat.is_strict);
        let style = Style { flavor, is_strict, has_descriptions: self.has_descriptions, is_pretty: self.is_pretty };
        emit::write(&unit.cycles, &body, placement, style, into);
    }

    /// For a flavour whose files refer to `_definitions.json`.
    fn address_of_definitions(&self, flavor: Flavor) -> String {
        match (&self.flat, &self.base_url, self.release) {
            (Some(flat), ..) => flat.prefix.clone(),
            (_, Some(base), Some(release)) if flavor == Flavor::Remote => {
                format!("{base}/{release}/{}", names::DEFINITIONS)
            }
            _ => names::DEFINITIONS.to_owned(),
        }
    }
}

/// A custom kind has no `$ref` but for recursion, unless it is too large for that.
fn is_inlined(unit: &Unit, root: &Root) -> bool {
    root.kind.as_ref().is_some_and(|kind| kind.origin == Origin::Custom)
        && root.schema(Flavor::StandaloneStrict).inlined_size(&unit.cycles) <= MAX_INLINED_SIZE
}
