//! Writes the two scripts from which every page learns the site's releases, kinds, projects and profiles.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::listing::{built_in_kinds, sections};
use super::page::{CRDS, Files, data_script, profile_path, project_path, stem};
use super::setup::Setup;
use super::{changes, search};
use crate::store::index::{CrdEntry, Index, KindEntry, ProfileEntry};

/// What kubectl takes for the built-in kinds.
const SHORT_NAMES: [(&str, &str); 28] = [
    ("CertificateSigningRequest", "csr"),
    ("ComponentStatus", "cs"),
    ("ConfigMap", "cm"),
    ("CronJob", "cj"),
    ("CustomResourceDefinition", "crd crds"),
    ("DaemonSet", "ds"),
    ("Deployment", "deploy"),
    ("Endpoints", "ep"),
    ("Event", "ev"),
    ("HorizontalPodAutoscaler", "hpa"),
    ("IPAddress", "ip"),
    ("Ingress", "ing"),
    ("LimitRange", "limits"),
    ("Namespace", "ns"),
    ("NetworkPolicy", "netpol"),
    ("Node", "no"),
    ("PersistentVolume", "pv"),
    ("PersistentVolumeClaim", "pvc"),
    ("Pod", "po"),
    ("PodDisruptionBudget", "pdb"),
    ("PriorityClass", "pc"),
    ("ReplicaSet", "rs"),
    ("ReplicationController", "rc"),
    ("ResourceQuota", "quota"),
    ("Service", "svc"),
    ("ServiceAccount", "sa"),
    ("StatefulSet", "sts"),
    ("StorageClass", "sc"),
];

/// `releases.js` is small, and every page loads it. `catalog.js` waits until search is used.
pub(crate) fn scripts(index: &Index, is_published: impl Fn(&str) -> bool) -> Files {
    let minors: Vec<&str> = sections(index).into_iter().map(|(section, _)| section).collect();
    let is_compared = |own: &&&str| {
        minors.iter().any(|other| {
            [(**own, *other), (*other, **own)].iter().any(|(a, b)| is_published(&changes::path_of_minors(a, b)))
        })
    };
    let setup = Setup::of_tree(index, None);
    let releases = json!({
        "sections": minors,
        "compared": minors.iter().filter(is_compared).collect::<Vec<_>>(),
        "searchable": minors.iter().chain([&CRDS]).filter(|own| is_published(&search::index_path(own))).collect::<Vec<_>>(),
        "folders": {"custom": setup.custom, "builtIn": setup.built_in},
        "kinds": built_in_kinds(index).iter().map(|versions| built_in_kind(versions)).collect::<Vec<_>>(),
    });
    let profiles: Vec<Value> = index.profiles.iter().map(profile).collect();
    let catalog = json!({"projects": Value::from_iter(index.crds.iter().map(project)), "profiles": profiles});
    vec![data_script("site/releases.js".to_owned(), &releases), data_script("site/catalog.js".to_owned(), &catalog)]
}

/// A letter for each: deprecated, off by default, without a page.
fn marks(kind: &KindEntry) -> String {
    let all = [(kind.deprecated, 'd'), (kind.off_by_default, 'o'), (kind.pageless, 'p')];
    all.into_iter().filter_map(|(applies, letter)| applies.then_some(letter)).collect()
}

fn built_in_kind(versions: &[(&str, &KindEntry)]) -> Value {
    let kind = versions[0].1;
    let names = SHORT_NAMES.iter().find(|(known, _)| *known == kind.kind).map_or("", |(_, names)| names);
    let sections: Vec<Value> = versions.iter().map(|(section, kind)| json!([section, marks(kind)])).collect();
    json!([kind.kind, kind.api_version(), stem(&kind.file), names, sections])
}

fn project((name, entry): (&String, &CrdEntry)) -> Value {
    let mut groups: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for kind in entry.kinds.iter().filter(|kind| !kind.list) {
        let row = json!([kind.kind, kind.version, kind.names.join(" "), marks(kind)]);
        groups.entry(&kind.group).or_default().push(row);
    }
    json!([name, project_path(name), groups])
}

fn profile((name, entry): (&String, &ProfileEntry)) -> Value {
    let rules = entry.rules.iter().map(|rule| json!({"id": rule.id, "place": rule.place, "text": rule.text}));
    json!([name, profile_path(name), Value::from_iter(rules), format!("v{}", entry.release.minor)])
}
