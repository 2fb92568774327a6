//! Renders the page of each profile, which shows one cluster's release, CRDs and added rules.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::page::{Files, profile_path, project_path, render};
use super::projects;
use super::setup::Setup;
use crate::emit::names;
use crate::error::Result;
use crate::store::index::{Index, ProfileEntry};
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
            "section": index.pages.contains_key(&section).then_some(section),
            "gates": entry.feature_gates.iter().map(|(gate, is_on)| format!("{gate}={is_on}")).collect::<Vec<_>>(),
            "crds": entry.crds.iter().map(source).collect::<Vec<Value>>(),
            "setup": Setup { base_url, custom: Some(folder), is_profile: true, editor, ..Setup::default() },
        });
        render(profile_path(name), "profile.html", page)
    };
    index.profiles.iter().map(page).collect()
}
