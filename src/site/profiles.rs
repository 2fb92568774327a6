//! Renders the page of each profile, which shows one cluster's release, CRDs and added rules.

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::page::{File, Files, data_script, profile_path, project_path, render, slug};
use super::projects;
use super::setup::Setup;
use crate::emit::names;
use crate::error::Result;
use crate::store::index::{AddedRule, Index, ProfileEntry, RulePlaces};
use crate::store::paths::PROFILES;

pub(crate) fn pages(index: &Index, base_url: Option<&str>) -> Result<Files> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let projects = projects::names(index);
    let source = |title: &String| {
        let name = projects
            .iter()
            .find(|name| title == **name || title.rsplit_once(' ').is_some_and(|(own, _)| own == **name));
        json!([title, name.map(|name| project_path(name))])
    };
    let page = |(name, entry): (&String, &ProfileEntry)| {
        let folder = format!("{PROFILES}/{}", utf8_percent_encode(name, RESERVED));
        let (editor, section) = (Some(format!("{folder}/{}", names::ALL)), format!("v{}", entry.release.minor));
        let page = json!({
            "name": name,
            "profile": entry,
            "slug": slug(name),
            "rules": Value::from_iter(by_id(entry).map(|statements| json!(statements))),
            "section": index.pages.contains_key(&section).then_some(section),
            "gates": entry.feature_gates.iter().map(|(gate, is_on)| format!("{gate}={is_on}")).collect::<Vec<_>>(),
            "crds": entry.crds.iter().map(source).collect::<Vec<Value>>(),
            "setup": Setup { base_url, custom: Some(folder), is_profile: true, editor, ..Setup::default() },
        });
        render(profile_path(name), "profile.html", page)
    };
    index.profiles.iter().map(page).chain(index.profiles.iter().map(|(name, entry)| Ok(places(name, entry)))).collect()
}

/// One id may make several statements, as a field's does that is both required and bounded.
fn by_id(entry: &ProfileEntry) -> impl Iterator<Item = &[AddedRule]> {
    entry.rules.chunk_by(|a, b| a.id == b.id)
}

/// The script from which the page lists each rule's kinds and paths. Rules share most of both, so the lists of kinds
/// and the paths' parents stand once, and are referred to by position.
fn places(name: &str, entry: &ProfileEntry) -> File {
    let (mut kinds, mut parents) = (IndexSet::new(), IndexSet::new());
    let mut rules = serde_json::Map::new();
    for statements in by_id(entry) {
        let mut groups = Vec::new();
        for RulePlaces { kinds: own_kinds, paths } in statements.iter().flat_map(|rule| &rule.places) {
            let in_two_parts = paths.iter().map(|path| {
                let (parent, field) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
                json!([parents.insert_full(parent).0, field])
            });
            let group = json!([kinds.insert_full(own_kinds).0, Value::from_iter(in_two_parts)]);
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        rules.insert(statements[0].id.clone(), groups.into());
    }
    let data = json!({"kinds": Vec::from_iter(kinds), "parents": Vec::from_iter(parents), "rules": rules});
    data_script(format!("site/profiles/{}.js", slug(name)), &data)
}
