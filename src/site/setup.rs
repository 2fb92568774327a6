//! Chooses the folders that the snippets for kubeconform, editors and Helm on a page point at.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::emit::{Flavor, names};
use crate::store::index::{Index, ReleaseEntry};
use crate::store::paths::PROJECTS;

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
    /// If it uses the alias `master`: the release that this stands for, and the alias of that release's minor.
    pub master: Option<(String, String)>,
    /// Whether the page knows only its own source, and its script adds the other folder.
    pub is_open: bool,
    /// The schema for an editor.
    pub editor: Option<String>,
    /// The same for patches, variables and SOPS files.
    pub unrendered: Option<String>,
    /// Where an editor fetches custom kinds one by one, if there are too many for `editor`.
    pub store: Option<String>,
    pub unrendered_store: Option<String>,
    /// A property of a chart's values, and its schema.
    pub helm: Option<(&'static str, String)>,
}

/// The best of the published flavours for each use.
pub(super) struct Folders {
    pub validator: String,
    pub editor: String,
    pub unrendered: Option<String>,
}

impl Folders {
    pub(super) fn choose(folders: &[String]) -> Option<Self> {
        let ending = |suffix: &str| folders.iter().find(|folder| folder.ends_with(suffix));
        let preferred = ["crds", "-standalone-strict", "-standalone", "-editor", "-local"].into_iter().find_map(ending);
        let validator = preferred.or(folders.first())?;
        let editor = ending("-editor").unwrap_or(validator).clone();
        Some(Self { validator: validator.clone(), editor, unrendered: ending("-unrendered").cloned() })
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
        let Some(Folders { validator, editor, unrendered }) = folders else {
            return Self { base_url, ..Self::default() };
        };
        let probe = format!("{validator}/{}#/definitions/io.k8s.api.core.v1.Probe", names::DEFINITIONS);
        let (editor, helm) = (Some(format!("{editor}/{}", names::ALL)), Some(("livenessProbe", probe)));
        let unrendered = unrendered.map(|folder| format!("{folder}/{}", names::ALL));
        Self { base_url, built_in: Some(validator), editor, unrendered, helm, ..Self::default() }
    }

    /// The newest release, and every custom kind.
    pub(super) fn of_tree(index: &Index, base_url: Option<&'a str>) -> Self {
        let newest = index.releases.values().next_back().and_then(|entry| Folders::of_alias("master", entry));
        let master = index.releases.keys().next_back().filter(|_| newest.is_some());
        let master = master.map(|release| (release.to_string(), format!("v{}", release.minor)));
        let mut setup = Self { master, ..Self::of_release(newest, base_url) };
        if let Some(Folders { validator, editor, unrendered }) = Folders::of_custom_kinds(index) {
            setup.custom = Some(validator);
            match index.crds.values().map(|entry| entry.kinds.len()).sum::<usize>() > MOST_KINDS_FOR_EDITORS {
                true => (setup.store, setup.unrendered_store) = (Some(editor), unrendered),
                false => {
                    setup.editor = Some(names::ALL.to_owned());
                    setup.unrendered = unrendered.map(|_| names::ALL_UNRENDERED.to_owned()).or(setup.unrendered);
                }
            }
        }
        setup
    }
}

/// kubeconform's folder of custom kinds for one version of a project, whose files are at `paths`, as a Go template.
///
/// kubeconform tries each location in turn, so with the pinned folder before `shared`, a kind that the version lacks would
/// pass as the newest version has it. This one location sends the project's kinds to the pinned folder and nowhere else. It
/// names a whole group where it can, so that it also holds for the kinds of later versions.
pub(super) fn pinned_folder(
    index: &Index,
    name: &str,
    version: &str,
    paths: &[String],
    shared: Option<&str>,
) -> String {
    let pinned = format!("{PROJECTS}/{name}/{version}");
    let Some(shared) = shared else { return pinned };
    let of_version = paths.iter().filter_map(|path| path.strip_prefix(&pinned)?.strip_prefix('/'));
    let of_newest = index.crds.get(name).into_iter().flat_map(|entry| &entry.kinds).map(|kind| kind.file.as_str());
    // A file is `<group>/<kind>_<version>.json`, with the kind in lower case as kubeconform has it.
    let kinds = of_version.chain(of_newest).filter_map(|file| file.rsplit_once('_')?.0.split_once('/'));
    let of_others = index.crds.iter().filter(|(source, _)| *source != name).flat_map(|(_, entry)| &entry.kinds);
    let shared_groups: BTreeSet<&str> = of_others.map(|kind| kind.group.as_str()).collect();

    let mut whole_groups = BTreeSet::new();
    let mut kinds_by_group: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (group, kind) in kinds {
        if shared_groups.contains(group) {
            kinds_by_group.entry(group).or_default().insert(kind);
        } else {
            whole_groups.insert(group);
        }
    }
    let is_one_of = |field: &str, names: &BTreeSet<&str>| {
        format!("(eq .{field}{})", names.iter().map(|name| format!(" {name:?}")).collect::<String>())
    };
    let by_group = (!whole_groups.is_empty()).then(|| is_one_of("Group", &whole_groups));
    let by_kind = |(group, kinds)| format!("(and (eq .Group {group:?}) {})", is_one_of("ResourceKind", kinds));
    let tests: Vec<String> = by_group.into_iter().chain(kinds_by_group.iter().map(by_kind)).collect();
    ["{{if or ", &tests.join(" "), "}}", &pinned, "{{else}}", shared, "{{end}}"].concat()
}
