//! Renders the page of one kind. It holds the kind's outline as JSON, and a script draws the fields that are opened.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::json;

use super::examples::{self, Stage};
use super::page::{CRDS, LARGEST_PAGE, page_path, project_path, render, slug, stem};
use super::setup::{Folders, Setup};
use crate::error::{Error, Result};
use crate::example::Generator;
use crate::graph::expansion::{Expansion, Purpose};
use crate::graph::proof::Proof;
use crate::inventory::descriptions::without_label;
use crate::inventory::{Inventory, KindReport, ListedRule, Restriction, Root, Rule};
use crate::model::constraint::Constraint;
use crate::model::history;
use crate::model::types::Types;
use crate::overlay::Overlays;
use crate::pipeline::{Output, on_large_stacks};
use crate::validate::KindSchema;

/// The pages of one source.
pub(crate) struct KindPages<'a> {
    pub output: &'a Output,
    pub overlays: &'a Overlays,
    pub section: &'a str,
    /// The name of a source of CRDs.
    pub source: Option<&'a str>,
    pub base_url: Option<&'a str>,
}

/// What the page's script reads.
#[derive(Serialize)]
struct PageData {
    #[serde(flatten)]
    outline: Inventory,
    stages: Vec<Stage>,
}

impl KindPages<'_> {
    pub(crate) fn render(&self, report: &KindReport, into: &mut Vec<u8>) -> Result<()> {
        let (release, kind) = (self.output.release, &report.root);
        let (data, is_abridged) = {
            let outline = self.outline(report);
            let stages = on_large_stacks(|| self.examples(report, &outline)).unwrap_or_default();
            within_limit(PageData { outline, stages })?
        };
        let schemas = self.schema_folders(kind);
        let page = json!({
            "section": self.section,
            "stem": stem(&kind.file),
            "project": self.source.map(|name| json!({"name": name, "page": project_path(name), "slug": slug(name)})),
            "kind": kind.kind,
            "api_version": kind.api_version,
            "file": kind.file,
            "description": kind.slot.description.as_ref().map(|text| text.plain()),
            "deprecated": report.deprecated.as_deref().or(kind.slot.called_deprecated.as_deref()).map(without_label),
            "off_by_default": kind.off_by_default,
            "since": kind.slot.since,
            "is_unproven": !kind.is_custom && release.is_some_and(|release| !history::is_proven(release.minor)),
            "is_read": release.is_some_and(|release| history::is_read(release.minor)),
            "counts": report.rule_counts(),
            "update_rules": report.update_rules.len(),
            "warnings": report.warnings.len(),
            "unknown": report.unknown,
            "setup": self.setup(kind, &schemas),
            "schemas": schemas,
            "is_abridged": is_abridged,
            "data": data,
        });
        render(page_path(self.section, &kind.file), "kind.html", page).map(|(_, html)| into.extend(html))
    }

    /// The kind's outline, with words in place of the limits that `diff` compares.
    fn outline(&self, report: &KindReport) -> Inventory {
        let inventory = &self.output.inventory;
        let mut outline = inventory.outline_with_descriptions(&report.root);
        for node in &mut outline.nodes {
            // A limit that is not enforced in full is among the rules too.
            let rules: HashSet<&str> = node.rules.iter().map(|rule| &*outline.rules[*rule].message.words).collect();
            for limit in node.limits.drain(..).filter(|limit| !rules.contains(&*limit.to_string())) {
                let verb = if limit == Restriction::Nullable { "may" } else { "must" };
                node.demands.push(format!("{verb} be {limit}"));
                node.keywords.push(limit.constraint().map(Constraint::id).unwrap_or_default().to_owned());
            }
            (node.choices, node.type_name) = (None, None);
        }
        fold_approximations(&mut outline.rules, report);
        // No script reads these.
        outline.nodes.iter_mut().for_each(|node| node.types = Types::ANY);
        outline.rules.iter_mut().for_each(|rule| rule.limits.clear());
        outline.rules.iter_mut().filter(|rule| rule.reason.is_none()).for_each(|rule| rule.is_run_by_check = None);
        outline
    }

    fn examples(&self, report: &KindReport, outline: &Inventory) -> Option<Vec<Stage>> {
        let (model, kind) = self
            .output
            .models
            .iter()
            .find_map(|model| Some((model, model.kinds.iter().find(|kind| kind.name == report.kind.name)?)))?;
        let release = self.output.release.filter(|_| !report.root.is_custom);
        let proof = Proof::of(release.map_or(history::newest_release(), |release| release.minor));
        let mut expansion = Expansion::new(model, self.overlays, proof);
        let root = expansion.kind(kind, Purpose::Verdict).ok()?;
        let schema = KindSchema { graph: &expansion.graph, root, overlays: self.overlays };
        Some(examples::of_kind(outline, &Generator::new(schema)))
    }

    /// Links go to the minor's alias: it is what a host with a size limit serves, and a new patch then changes no page.
    fn schema_folders(&self, kind: &Root) -> Vec<String> {
        let version = self.output.release.map(|release| release.to_string()).filter(|_| self.section != CRDS);
        let holders = self.output.files.iter().filter_map(|file| file.path.strip_suffix(&kind.file)?.strip_suffix('/'));
        let alias = |folder: &str| {
            version.as_ref().map_or(folder.to_owned(), |version| folder.replacen(version, self.section, 1))
        };
        holders.map(alias).collect()
    }

    fn setup(&self, kind: &Root, folders: &[String]) -> Option<Setup<'_>> {
        let Folders { validator, editor, unrendered } = Folders::choose(folders)?;
        Some(Setup {
            base_url: self.base_url,
            editor: Some(format!("{editor}/{}", kind.file)),
            unrendered: unrendered.map(|folder| format!("{folder}/{}", kind.file)),
            helm: Some(("manifest", format!("{validator}/{}", kind.file))),
            custom: kind.is_custom.then(|| validator.clone()),
            built_in: (!kind.is_custom).then_some(validator),
            is_open: true,
            ..Setup::default()
        })
    }
}

/// As in the report, a rule is enforced in part by its approximations, and one whose rule is missing stands by itself.
fn fold_approximations(rules: &mut [Rule], report: &KindReport) {
    let listed = report.rules_of_every_phase().map(|listed| ((&listed.rule.id, &listed.rule.message), listed));
    let listed: HashMap<_, _> = listed.collect();
    for rule in rules {
        let Some(ListedRule { rule: folded, parts, .. }) = listed.get(&(&rule.id, &rule.message)).copied() else {
            continue;
        };
        if rule.part_of.is_some() {
            *rule = Rule { part_of: None, ..folded.clone() };
        } else if !parts.is_empty() {
            rule.enforced = rule.enforced.min(folded.enforced);
        }
    }
}

/// The outline as JSON that is safe inside a script element, and whether its descriptions had to be cut to fit a page.
fn within_limit(mut page: PageData) -> Result<(String, bool)> {
    const ROOM_FOR_THE_REST: usize = 40_000;
    let (mut cuts, mut is_abridged) = ([400, 200, 100, 50, 0].into_iter(), false);
    loop {
        let data = serde_json::to_string(&page).map_err(Error::new)?.replace('<', "\\u003c");
        let Some(longest) = cuts.next().filter(|_| data.len() + ROOM_FOR_THE_REST > LARGEST_PAGE) else {
            return Ok((data, is_abridged));
        };
        if longest == 0 {
            page.stages.clear();
        }
        for text in page.outline.texts.iter_mut().filter(|text| text.len() > longest) {
            text.truncate(text.floor_char_boundary(longest));
            text.push('…');
        }
        is_abridged = true;
    }
}
