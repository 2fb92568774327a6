//! The pages of what an upgrade changes.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::page::{LARGEST_PAGE, anchor, page_path, render_file, slug};
use crate::catalog::version::Version;
use crate::diff::{Aspect, Change, Diff, Effect, Place, Section};
use crate::error::Result;
use crate::model::history;
use crate::model::release::Minor;

pub(super) const OVERVIEW: &str = "site/changes/index.html";
const PLACES_SHOWN: usize = 6;
/// A version is compared with this many of the minors before it. With all, the pages would grow as the square.
const MINORS_BACK: usize = 3;

#[derive(Serialize)]
pub(crate) struct Upgrade {
    pub(super) old: String,
    pub(super) new: String,
    path: String,
    tally: String,
}

/// What a page of changes says besides them.
pub(super) struct Frame<'a> {
    /// `Kubernetes`, or a project.
    pub product: &'a str,
    /// The page that lists this one.
    pub parent: String,
    /// The operands of `kubeschema diff`, where it knows them.
    pub operands: Option<String>,
    pub is_unproven: bool,
    /// The page of a place's kind, given whether the place is gone.
    pub page_of: &'a dyn Fn(&Place, bool) -> Option<String>,
}

pub(super) fn path_of_minors(old: &str, new: &str) -> String {
    format!("site/changes/{old}-{new}.html")
}

impl Upgrade {
    pub(crate) fn of_minors(old: &str, new: &str, diff: &Diff) -> Self {
        Self { old: old.to_owned(), new: new.to_owned(), path: path_of_minors(old, new), tally: diff.tally() }
    }

    pub(super) fn of_project(name: &str, old: &str, new: &str, diff: &Diff) -> Self {
        Self { path: format!("site/changes/{}/{old}-{new}.html", slug(name)), ..Self::of_minors(old, new, diff) }
    }
}

/// Which of the `earlier` versions, which are in order, `new` is compared with: the last, and the newest patch of each
/// recent minor.
pub(crate) fn baselines(earlier: &[&str], new: &str) -> Vec<usize> {
    let minor = |version: &str| Version::parse(version).map(|version| version.minor().to_vec());
    let ends_a_minor = |at: &usize| minor(earlier[*at]) != minor(earlier.get(at + 1).unwrap_or(&new));
    let recent = (0..earlier.len()).rev().filter(ends_a_minor).take(MINORS_BACK);
    BTreeSet::from_iter(recent.chain(earlier.len().checked_sub(1))).into_iter().collect()
}

pub(crate) fn between_minors(upgrade: &Upgrade, diff: &Diff) -> Result<(String, Vec<u8>)> {
    let Upgrade { old, new, .. } = upgrade;
    let page_of = |place: &Place, is_gone: bool| Some(page_path(if is_gone { old } else { new }, &place.file));
    let frame = Frame {
        product: "Kubernetes",
        parent: OVERVIEW.to_owned(),
        operands: Some(format!("{} {}", &old[1..], &new[1..])),
        is_unproven: [old, new]
            .iter()
            .filter_map(|section| Minor::parse(section))
            .any(|minor| !history::is_proven(minor)),
        page_of: &page_of,
    };
    page(upgrade, diff, &frame)
}

pub(crate) fn overview(upgrades: &[Upgrade]) -> Result<(String, Vec<u8>)> {
    render_file(OVERVIEW.to_owned(), "overview.html", json!({"upgrades": by_target(upgrades)}))
}

/// `upgrades` to one version are next to each other.
pub(super) fn by_target(upgrades: &[Upgrade]) -> Vec<&[Upgrade]> {
    upgrades.chunk_by(|a, b| a.new == b.new).collect()
}

/// The weightiest changes come first, so a page that is too large loses its end.
pub(super) fn page(upgrade: &Upgrade, diff: &Diff, frame: &Frame) -> Result<(String, Vec<u8>)> {
    const MOST_CHANGES: usize = 4000;
    let mut shown = diff.changes.len().min(MOST_CHANGES);
    loop {
        let section = |section: Section| {
            let changes = diff.changes[..shown].iter().filter(|change| change.section() == section);
            let rows: Vec<Value> = changes.map(|change| row(change, frame)).collect();
            json!({"name": section.name(), "title": section.title(), "count": diff.section(section).count(), "changes": rows})
        };
        let page = json!({
            "upgrade": upgrade,
            "product": frame.product,
            "parent": frame.parent,
            "operands": frame.operands,
            "is_unproven": frame.is_unproven,
            "is_of_minors": frame.parent == OVERVIEW,
            "sections": Section::ALL.map(section),
            "left_out": diff.changes.len() - shown,
        });
        let file = render_file(upgrade.path.clone(), "changes.html", page)?;
        if file.1.len() <= LARGEST_PAGE || shown == 0 {
            return Ok(file);
        }
        shown = (shown * LARGEST_PAGE / file.1.len()) * 9 / 10;
    }
}

fn row(change: &Change, frame: &Frame) -> Value {
    let difference = &change.difference;
    let is_gone = difference.effect == Effect::Removed && difference.aspect <= Aspect::Field;
    let link = |place: &Place| (frame.page_of)(place, is_gone).map(|page| page + &anchor(&place.path));
    let is_subject = change.places[0].to_string() == change.subject;
    let shown = change.places.iter().take(PLACES_SHOWN).skip(usize::from(is_subject));
    let hidden_kinds: BTreeSet<&str> =
        change.places.iter().skip(PLACES_SHOWN).map(|place| place.kind.as_str()).collect();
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
        "hidden_kinds": Vec::from_iter(hidden_kinds).join(" "),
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
