//! What to say of a kind that nothing defines.

use std::sync::LazyLock;

use super::kinds::{Kinds, Known};
use crate::catalog::builtin;
use crate::catalog::project::Project;
use crate::judge::{Fault, Severity, Step};
use crate::model::{Kind, KindName, Origin, Role};
use crate::suggest::hint;

impl Kinds<'_> {
    /// `is_allowed` makes it a warning, unless the kind is sure not to exist.
    pub(super) fn unknown(&self, name: &KindName, is_allowed: bool) -> Fault {
        let at = |field: &str| vec![Step::Field(field.to_owned())];
        let (written, release) = (format!("{} {}", name.api_version(), name.kind), self.release);
        let served = self.versions_serving(name).join(" or ");
        if let Some(advice) = self.advice_on_removed(name) {
            let names_one =
                served.is_empty() || served.split(" or ").any(|version| advice.contains(&format!("{version};")));
            let more = if names_one { String::new() } else { format!("; it is served as {served}") };
            let message = format!("Kubernetes {release} no longer serves {written}: {advice}{more}");
            return Fault::error(at("apiVersion"), "kind/removed", message);
        }
        let of_group = || self.known.iter().filter(|(known, _)| known.group == name.group);
        let is_of_a_builtin_group = of_group().any(|(_, known)| matches!(known, Known::OfRelease(..)));
        // The group of a CRD has a dot.
        let is_surely_wrong = is_of_a_builtin_group || !name.group.contains('.');
        let others = of_group().map(|(known, _)| known.kind.as_str()).filter(|kind| *kind != name.kind);
        let (field, message) = match hint(&format!("{:.100}", name.kind), others) {
            _ if !served.is_empty() => ("apiVersion", format!("{written} is not served; its apiVersion is {served}")),
            hint if is_surely_wrong => ("kind", format!("Kubernetes {release} has no kind {written}{hint}")),
            hint if !hint.is_empty() => ("kind", format!("no CRD defines {written}{hint}")),
            _ => ("kind", format!("no CRD defines {written}; {}", where_to_find(&name.group))),
        };
        let severity = if is_allowed && !is_surely_wrong { Severity::Warning } else { Severity::Error };
        Fault { severity, ..Fault::error(at(field), "kind/unknown", message) }
    }

    /// In its own group, or else in a built-in one if that is what the name looks like. Stable versions come first.
    fn versions_serving(&self, name: &KindName) -> Vec<String> {
        let is_builtin_name =
            !name.group.contains('.') || name.group.ends_with(".k8s.io") && self.advice_on_removed(name).is_some();
        let namesakes = || self.known.iter().filter(|(known, _)| known.kind == name.kind);
        let mut found: Vec<&KindName> =
            namesakes().map(|(known, _)| known).filter(|known| known.group == name.group).collect();
        if found.is_empty() && is_builtin_name {
            found
                .extend(namesakes().filter(|(_, known)| matches!(known, Known::OfRelease(..))).map(|(known, _)| known));
        }
        let is_stable = |known: &&KindName| !known.version.contains("alpha") && !known.version.contains("beta");
        if found.iter().any(is_stable) {
            found.retain(is_stable);
        }
        let mut versions: Vec<String> = found.into_iter().map(KindName::api_version).collect();
        versions.sort();
        versions
    }

    /// What an overlay says to use instead of a kind that an earlier release had.
    fn advice_on_removed(&self, name: &KindName) -> Option<&str> {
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
}

fn where_to_find(group: &str) -> String {
    static CATALOG: LazyLock<Vec<Project>> = LazyLock::new(|| builtin::all().unwrap_or_default());
    let owners: Vec<&str> =
        CATALOG.iter().filter(|project| project.owns(group)).map(|project| &*project.name).collect();
    match owners[..] {
        [] => "pass its CRD with --spec, or let it pass with --allow-unknown-kinds".to_owned(),
        [only] => format!("the catalog project {only} has its group: pass --crds {only}"),
        _ => format!("the catalog projects {} have its group: pass one to --crds", owners.join(", ")),
    }
}
