//! The pages that say what an upgrade changes, between two Kubernetes minors or two versions of a project.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::page::{Files, LARGEST_PAGE, anchor, page_path, render};
use crate::catalog::version::Version;
use crate::diff::{Aspect, Change, Diff, Effect, Place, Section};
use crate::error::Result;
use crate::model::history;
use crate::model::release::Minor;

pub(super) const OVERVIEW: &str = "site/changes/index.html";
const PLACES_SHOWN: usize = 4;
const MOST_CHANGES: usize = 4000;
/// A project's version is compared with this many minors before it. With all, the pages would grow as the square.
const MINORS_BACK: usize = 3;

pub(crate) struct Upgrade<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// Whether no published version lies between the two.
    pub is_next: bool,
    pub diff: Diff,
}

/// Gives the page of a place's kind, given whether the place is gone.
type PageOf<'a> = &'a dyn Fn(&Place, bool) -> Option<String>;

pub(super) fn path_of_minors(old: &str, new: &str) -> String {
    format!("site/changes/{old}-{new}.html")
}

/// Which of the `earlier` versions, which are in order, `new` is compared with: the last, and the newest patch of each
/// recent minor.
pub(crate) fn baselines(earlier: &[&str], new: &str) -> Vec<usize> {
    let minor = |version: &str| Version::parse(version).map(|version| version.minor().to_vec());
    let ends_a_minor = |at: &usize| minor(earlier[*at]) != minor(earlier.get(at + 1).unwrap_or(&new));
    let recent = (0..earlier.len()).rev().filter(ends_a_minor).take(MINORS_BACK);
    BTreeSet::from_iter(recent.chain(earlier.len().checked_sub(1))).into_iter().collect()
}

/// A page for each upgrade, and one that lists them.
pub(crate) fn pages_of_minors<'a>(upgrades: impl Iterator<Item = Upgrade<'a>>) -> Result<Files> {
    let mut pages = UpgradePages::default();
    for upgrade @ Upgrade { old, new, .. } in upgrades {
        let is_unproven = [old, new].into_iter().filter_map(Minor::parse).any(|minor| !history::is_proven(minor));
        let operands = format!("{} {}", &old[1..], &new[1..]);
        let heading = json!({"project": null, "operands": operands, "is_unproven": is_unproven});
        let page_of = |place: &Place, is_gone| Some(page_path(if is_gone { old } else { new }, &place.file));
        pages.add(path_of_minors(old, new), &upgrade, heading, &page_of)?;
    }
    pages.files.push(render(OVERVIEW.to_owned(), "overview.html", json!({"upgrades": pages.links()}))?);
    Ok(pages.files)
}

#[derive(Default)]
pub(super) struct UpgradePages {
    pub files: Files,
    links: Vec<Value>,
}

impl UpgradePages {
    /// `page` has what the template needs besides the upgrade. The changes that can break a manifest come first, so a
    /// page that is too large loses its end.
    pub(super) fn add(&mut self, path: String, upgrade: &Upgrade, mut page: Value, page_of: PageOf) -> Result<()> {
        let Upgrade { old, new, diff, .. } = upgrade;
        page["upgrade"] = json!({"old": old, "new": new, "path": path, "tally": diff.tally()});
        self.links.push(page["upgrade"].clone());
        let mut shown = diff.changes.len().min(MOST_CHANGES);
        loop {
            let section = |section: Section| {
                let changes = diff.changes[..shown].iter().filter(|change| change.section() == section);
                let rows: Value = changes.map(|change| row(change, page_of)).collect();
                let count = diff.section(section).count();
                json!({"name": section.name(), "title": section.title(), "tab": tab(section), "count": count, "changes": rows})
            };
            page["sections"] = Section::ALL.map(section).into();
            page["left_out"] = (diff.changes.len() - shown).into();
            let file = render(path.clone(), "changes.html", page.clone())?;
            if file.1.len() <= LARGEST_PAGE || shown == 0 {
                self.files.push(file);
                return Ok(());
            }
            shown = (shown * LARGEST_PAGE / file.1.len()) * 9 / 10;
        }
    }

    /// The links to the pages, grouped by the new version.
    pub(super) fn links(&self) -> Vec<&[Value]> {
        self.links.chunk_by(|a, b| a["new"] == b["new"]).collect()
    }
}

fn tab(section: Section) -> &'static str {
    section.title().split(':').next().filter(|_| section != Section::Breaking).unwrap_or("Breaking")
}

fn row(change: &Change, page_of: PageOf) -> Value {
    let difference = &change.difference;
    let is_gone = difference.effect == Effect::Removed && difference.aspect <= Aspect::Field;
    let link = |place: &Place| page_of(place, is_gone).map(|page| page + &anchor(&place.path));
    let is_subject = change.places[0].to_string() == change.subject;
    let shown = change.places.iter().take(PLACES_SHOWN).skip(usize::from(is_subject));
    let expression = |value: &Value| value.as_str().filter(|_| difference.aspect == Aspect::Rule).map(str::to_owned);
    json!({
        "subject": change.subject,
        "link": link(&change.places[0]).filter(|_| difference.aspect != Aspect::ApiVersion),
        "message": difference.message,
        "basis": change.basis(),
        "old": expression(&difference.old),
        "new": expression(&difference.new),
        "places": shown.map(|place| json!([place.to_string(), link(place)])).collect::<Vec<_>>(),
        "beyond": change.places_beyond(PLACES_SHOWN),
        "kinds": change.kinds_in_words(),
        "example": change.example.as_ref().map(|example| json!({"caption": example.caption(), "yaml": example.yaml()})),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_compared_with_the_one_before_and_with_three_minors() {
        let earlier = ["v1.0.0", "v1.1.0", "v1.2.0", "v1.2.1", "v1.3.0", "v1.4.0", "v1.4.1"];
        assert_eq!(baselines(&earlier, "v1.4.2"), [1, 3, 4, 6]);
        assert_eq!(baselines(&earlier, "v2.0.0"), [3, 4, 6]);
        assert_eq!(baselines(&[], "v2.0.0"), [0; 0]);
    }
}
