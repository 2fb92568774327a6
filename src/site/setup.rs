//! Chooses the folders that the snippets for kubeconform, editors and Helm on a page point at.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::emit::{Flavor, names};
use crate::store::index::{Index, ReleaseEntry};

/// An editor downloads every file that `all.json` refers to before it checks anything.
pub(super) const MOST_KINDS_FOR_EDITORS: usize = 300;

/// Each path is from the root of the tree.
#[derive(Default, Serialize)]
pub(super) struct Setup<'a> {
    /// Without it, the page's script fills in the address that the page was opened at.
    pub base_url: Option<&'a str>,
    /// kubeconform's folder of custom kinds, which in a profile has the built-in ones too.
    pub custom: Option<String>,
    pub built_in: Option<String>,
    pub is_profile: bool,
    /// Whether the page knows only its own source, and its script adds the other folder.
    pub is_open: bool,
    /// The schema for an editor.
    pub editor: Option<String>,
    /// Where an editor fetches custom kinds one by one, if there are too many for `editor`.
    pub store: Option<String>,
    /// A property of a chart's values, and its schema.
    pub helm: Option<(&'static str, String)>,
}

/// The best of the published flavours for each use.
pub(super) struct Folders {
    pub validator: String,
    pub editor: String,
}

impl Folders {
    pub(super) fn choose(folders: &[String]) -> Option<Self> {
        let ending = |suffix: &str| folders.iter().find(|folder| folder.ends_with(suffix));
        let preferred = ["crds", "-standalone-strict", "-standalone", "-editor", "-local"].into_iter().find_map(ending);
        let validator = preferred.or(folders.first())?;
        Some(Self { validator: validator.clone(), editor: ending("-editor").unwrap_or(validator).clone() })
    }

    pub(super) fn of_alias(alias: &str, entry: &ReleaseEntry) -> Option<Self> {
        let flavors = entry.flavors.iter().filter_map(|name| name.parse::<Flavor>().ok());
        Self::choose(&flavors.map(|flavor| flavor.folder(alias)).collect::<Vec<_>>())
    }

    fn of_custom_kinds(index: &Index) -> Option<Self> {
        let paths = index.crds.values().flat_map(|entry| &entry.output.files);
        let tops: BTreeSet<&str> = paths.filter_map(|path| path.split('/').next()).collect();
        Self::choose(&tops.into_iter().filter(|top| top.starts_with("crds")).map(str::to_owned).collect::<Vec<_>>())
    }
}

impl<'a> Setup<'a> {
    pub(super) fn of_release(folders: Option<Folders>, base_url: Option<&'a str>) -> Self {
        let Some(Folders { validator, editor }) = folders else { return Self { base_url, ..Self::default() } };
        let probe = format!("{validator}/{}#/definitions/io.k8s.api.core.v1.Probe", names::DEFINITIONS);
        let (editor, helm) = (Some(format!("{editor}/{}", names::ALL)), Some(("livenessProbe", probe)));
        Self { base_url, built_in: Some(validator), editor, helm, ..Self::default() }
    }

    /// The newest release, and every custom kind.
    pub(super) fn of_tree(index: &Index, base_url: Option<&'a str>) -> Self {
        let newest = index.releases.values().next_back().and_then(|entry| Folders::of_alias("master", entry));
        let mut setup = Self::of_release(newest, base_url);
        if let Some(Folders { validator, editor }) = Folders::of_custom_kinds(index) {
            setup.custom = Some(validator);
            match index.crds.values().map(|entry| entry.kinds.len()).sum::<usize>() > MOST_KINDS_FOR_EDITORS {
                true => setup.store = Some(editor),
                false => setup.editor = Some(names::ALL.to_owned()),
            }
        }
        setup
    }
}
