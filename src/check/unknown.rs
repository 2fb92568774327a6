//! Explains an `apiVersion` and `kind` that no schema is known for, and decides whether that is surely a mistake.
//!
//! `--allow-unknown-kinds` is for kinds whose CRDs are out of sight. It never excuses a kind that is known not to
//! exist: a misspelt or removed built-in one, a version that a known CRD does not serve, or a near miss of its kind.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use strsim::osa_distance;

use super::type_meta::error_at;
use crate::catalog::builtin;
use crate::catalog::project::Project;
use crate::model::release::Minor;
use crate::model::{GroupVersionKind, Kind, Origin, Role, history};
use crate::overlay::Overlays;
use crate::read::{CONSTRAINTS_GROUP, CrdSummary};
use crate::suggest::hint;
use crate::validate::Diagnostic;

/// How many of a group's kinds on each side of a name, in alphabetical order, are compared with it.
const NEIGHBOURS: usize = 64;

/// What the user has tried already, so that no hint suggests it again.
#[derive(Default)]
pub(crate) struct Tried {
    pub allows_unknown_kinds: bool,
    pub has_sources: bool,
    /// The catalog projects that were fetched, each with its name and version. One that failed has none.
    pub projects: HashMap<String, Option<String>>,
}

pub(super) struct UnknownKinds<'m> {
    release: Minor,
    overlays: &'m Overlays,
    tried: &'m Tried,
    groups: HashMap<&'m str, Group<'m>>,
    builtin_groups: Vec<&'m str>,
}

#[derive(Default)]
struct Group<'m> {
    is_builtin: bool,
    /// The versions that each kind is served in.
    kinds: BTreeMap<&'m str, Vec<&'m str>>,
}

impl<'m> UnknownKinds<'m> {
    /// `known` has each name with whether it is the release's. `crds` may add kinds for which no schema was loaded.
    pub(super) fn new(
        known: impl Iterator<Item = (&'m GroupVersionKind, bool)>,
        crds: &'m [CrdSummary],
        release: Minor,
        overlays: &'m Overlays,
        tried: &'m Tried,
    ) -> Self {
        let mut groups: HashMap<&str, Group> = HashMap::new();
        for (name, is_builtin) in known {
            let group = groups.entry(&name.group).or_default();
            group.is_builtin |= is_builtin;
            group.kinds.entry(&name.kind).or_default().push(&name.version);
        }
        for crd in crds {
            let served = || crd.served.iter().map(String::as_str).collect();
            groups.entry(&crd.group).or_default().kinds.entry(&crd.kind).or_insert_with(served);
        }
        let builtin_groups = groups.iter().filter(|(_, group)| group.is_builtin).map(|(name, _)| *name).collect();
        Self { release, overlays, tried, groups, builtin_groups }
    }

    pub(super) fn explain(&self, name: &GroupVersionKind) -> Diagnostic {
        let (written, release) = (format!("{} {}", name.api_version(), name.kind), self.release);
        let advice = self.advice_on_removed(name);
        let served = self.api_versions_serving(name, advice.is_some());
        let listed = served.join(" or ");
        if let Some(advice) = advice {
            let is_said = served.is_empty() || served.iter().any(|version| advice.contains(&format!("{version};")));
            let more = if is_said { String::new() } else { format!("; it is served as {listed}") };
            return error_at(
                "apiVersion",
                "kind/removed",
                format!("Kubernetes {release} no longer serves {written}: {advice}{more}"),
            );
        }

        let group = self.groups.get(name.group.as_str());
        let similar = group.map(|group| group.kinds_around(&name.kind)).unwrap_or_default();
        // The group of a CRD has a dot.
        let is_builtin_group = group.is_some_and(|group| group.is_builtin) || !name.group.contains('.');
        let (field, message) = if is_builtin_group && let Some(later) = self.first_later_release_with(name) {
            (
                "apiVersion",
                format!(
                    "Kubernetes {release} does not serve {written}; if your cluster has {later} or later, pass --kubernetes-version"
                ),
            )
        } else if !served.is_empty() {
            let project = self.owners(name).find_map(|owner| self.tried.projects.get(owner)?.as_ref());
            let by = project.map(|title| format!(" by {title}")).unwrap_or_default();
            ("apiVersion", format!("{written} is not served{by}; its apiVersion is {listed}"))
        } else if similar.contains(&name.kind.as_str()) {
            ("apiVersion", format!("{written} is not served, since its CRD serves no version"))
        } else if is_builtin_group {
            ("kind", format!("Kubernetes {release} has no kind {written}{}", hint(&name.kind, similar)))
        } else if let Some(meant) = similar.iter().find(|known| is_near_miss(&name.kind, known)) {
            ("kind", format!("no CRD defines {written}; did you mean `{meant}`?"))
        } else {
            let message =
                format!("no CRD defines {written}; {}{}", self.where_to_find(name), hint(&name.kind, similar));
            let error = error_at("kind", "kind/unknown", message);
            return if self.tried.allows_unknown_kinds { error.into_warning() } else { error };
        };
        error_at(field, "kind/unknown", message)
    }

    fn first_later_release_with(&self, name: &GroupVersionKind) -> Option<Minor> {
        let group = if name.group.is_empty() { "core" } else { name.group.split('.').next()? };
        let history = history::field_history(&format!("io.k8s.api.{group}.{}.{}", name.version, name.kind), "kind")?;
        (history.first > self.release && self.groups.contains_key(&*name.group)).then_some(history.first)
    }

    /// In its own group, or else in a built-in one if that is what the group looks like. Stable versions hide the rest.
    fn api_versions_serving(&self, name: &GroupVersionKind, is_removed: bool) -> Vec<String> {
        let in_group = |group: &str| -> Vec<GroupVersionKind> {
            let versions = self.groups.get(group).and_then(|known| known.kinds.get(name.kind.as_str()));
            let named =
                |version: &&str| GroupVersionKind { group: group.into(), version: (*version).into(), ..name.clone() };
            versions.into_iter().flatten().map(named).collect()
        };
        let mut found = in_group(&name.group);
        if found.is_empty() {
            let is_meant =
                |group: &&&str| is_removed || !name.group.contains('.') || is_misspelling_of(&name.group, group);
            found.extend(self.builtin_groups.iter().filter(is_meant).flat_map(|group| in_group(group)));
        }
        let is_stable = |known: &GroupVersionKind| !known.version.contains("alpha") && !known.version.contains("beta");
        if found.iter().any(is_stable) {
            found.retain(is_stable);
        }
        let mut versions: Vec<String> = found.iter().map(GroupVersionKind::api_version).collect();
        versions.sort();
        versions
    }

    /// What an overlay says to use instead of a kind that an earlier release had.
    fn advice_on_removed(&self, name: &GroupVersionKind) -> Option<&str> {
        let kind = Kind {
            name: name.clone(),
            type_name: String::new(),
            origin: Origin::BuiltIn,
            role: Role::Object,
            scope: None,
            plural: None,
            short_names: Vec::new(),
        };
        self.overlays.routes_from_kind(&kind).into_iter().find_map(|id| {
            let route = &self.overlays.routes[id];
            let is_past = route.path.is_empty() && route.reach.range.until.is_some_and(|last| last < self.release);
            route.keywords()?.deprecated.as_deref().filter(|_| is_past)
        })
    }

    /// The catalog's projects that own the kind's group.
    fn owners(&self, name: &GroupVersionKind) -> impl Iterator<Item = &'static str> {
        static CATALOG: LazyLock<Vec<Project>> = LazyLock::new(|| builtin::all().unwrap_or_default());
        CATALOG.iter().filter(|project| project.owns(&name.group)).map(|project| project.name.as_str())
    }

    fn where_to_find(&self, name: &GroupVersionKind) -> String {
        let (tried, untried): (Vec<&str>, Vec<&str>) =
            self.owners(name).partition(|owner| self.tried.projects.contains_key(*owner));
        match (&untried[..], &tried[..]) {
            ([only], _) => format!("the catalog project {only} has its group: pass --crds {only}, or --fetch"),
            ([_, _, ..], _) => {
                format!("the catalog projects {} have its group: pass one to --crds", untried.join(", "))
            }
            ([], [project, ..]) => match &self.tried.projects[*project] {
                Some(title) => format!("{title} has its group, and another release of it may have this kind"),
                None => format!("the catalog project {project} has its group, but could not be fetched"),
            },
            ([], []) => {
                let definer = if name.group == CONSTRAINTS_GROUP { "ConstraintTemplate" } else { "CRD" };
                let add = match self.tried.has_sources {
                    true => format!("add its {definer} to the sources"),
                    false => format!("pass its {definer} with --spec"),
                };
                let allow = if self.tried.allows_unknown_kinds {
                    " to check it"
                } else {
                    ", or let it pass with --allow-unknown-kinds"
                };
                format!("{add}{allow}")
            }
        }
    }
}

impl<'m> Group<'m> {
    /// All its kinds, unless there are very many. The limit keeps the time linear in the number of unknown kinds.
    fn kinds_around(&self, kind: &str) -> Vec<&'m str> {
        use std::ops::Bound::{Excluded, Included, Unbounded};

        let before = self.kinds.range::<str, _>((Unbounded, Excluded(kind))).rev().take(NEIGHBOURS);
        let after = self.kinds.range::<str, _>((Included(kind), Unbounded)).take(NEIGHBOURS);
        after.chain(before).map(|(known, _)| *known).collect()
    }
}

/// Whether a kind is a slip of the keys away from a known one. Real kinds can be close too, but then they differ in
/// their capitals or digits, as VMAgent and VLAgent or TCPRoute and TLSRoute do.
fn is_near_miss(written: &str, known: &str) -> bool {
    const LONG: usize = 10;
    if written.len().abs_diff(known.len()) > 2 {
        return false;
    }
    let initials = |kind: &str| kind.replace(char::is_lowercase, "");
    match osa_distance(&written.to_lowercase(), &known.to_lowercase()) {
        0 => true,
        1 if written.len() != known.len() => !written.contains(char::is_numeric) && !known.contains(char::is_numeric),
        1 => initials(written) == initials(known) || strsim::hamming(written, known) != Ok(1),
        2 => known.len() >= LONG && initials(written) == initials(known),
        _ => false,
    }
}

/// Whether a group is a built-in one with a slip in it, or with too many or too few labels, as `apps.k8s.io` is.
fn is_misspelling_of(written: &str, builtin: &str) -> bool {
    // Kubernetes' own experiments live under x-k8s.io, and some of their kinds later become built in.
    let is_slip = written.len().abs_diff(builtin.len()) <= 2 && osa_distance(written, builtin) <= 2;
    let stem = [".k8s.io", ".kubernetes.io"].iter().find_map(|domain| written.strip_suffix(domain));
    let labels = if builtin.is_empty() { "core" } else { builtin };
    let has_only_its_labels = |stem: &str| stem.split('.').all(|label| labels.split('.').any(|own| own == label));
    (is_slip && !written.ends_with(".x-k8s.io")) || stem.is_some_and(has_only_its_labels)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_real_name() {
        for (written, known) in
            [("Kitee", "Kite"), ("kite", "Kite"), ("HTPRoute", "HTTPRoute"), ("Cetrifcate", "Certificate")]
        {
            assert!(is_near_miss(written, known), "{written}");
        }
        for (written, known) in
            [("VLAgent", "VMAgent"), ("TLSRoute", "TCPRoute"), ("IngressRouteUDP", "IngressRouteTCP")]
        {
            assert!(!is_near_miss(written, known), "{written}");
        }
        for (written, builtin, is_slip) in [
            ("apps.k8s.io", "apps", true),
            ("core.k8s.io", "", true),
            ("rbac.k8s.io", "rbac.authorization.k8s.io", true),
            ("networking.k8.io", "networking.k8s.io", true),
            ("networking.gke.io", "networking.k8s.io", false),
            ("apps.kruise.io", "apps", false),
            ("scheduling.x-k8s.io", "scheduling.k8s.io", false),
            ("migration.k8s.io", "storagemigration.k8s.io", false),
        ] {
            assert_eq!(is_misspelling_of(written, builtin), is_slip, "{written}");
        }
    }
}
