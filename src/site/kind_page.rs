//! The page of one kind. It holds the kind's outline as data, and its script draws the fields that are opened.

use serde_json::json;

use super::page::{CRDS, LARGEST_PAGE, page_path, project_path, render, root_of, slug, stem};
use super::setup::{Folders, Setup};
use crate::account::{KindReport, Manual};
use crate::error::{Error, Result};
use crate::model::history;
use crate::overlay::Overlays;
use crate::pipeline::Output;

/// The pages of one source.
pub(crate) struct KindPages<'a> {
    pub output: &'a Output,
    pub overlays: &'a Overlays,
    pub section: &'a str,
    /// The name of a source of CRDs.
    pub source: Option<&'a str>,
    pub base_url: Option<&'a str>,
}

impl KindPages<'_> {
    pub(crate) fn render(&self, kind: &KindReport, into: &mut Vec<u8>) -> Result<()> {
        let (release, mut manual) = (self.output.release, Manual::of(self.output, kind, self.overlays));
        let (data, is_abridged) = within_limit(&mut manual)?;
        let (schemas, root) = (self.schema_folders(kind), &manual.outline.kinds[0]);
        let page = json!({
            "root": root_of(&page_path(self.section, &kind.file)),
            "section": self.section,
            "stem": stem(&kind.file),
            "project": self.source.map(|name| json!({"name": name, "page": project_path(name), "slug": slug(name)})),
            "kind": kind.kind,
            "api_version": root.api_version,
            "file": kind.file,
            "description": kind.description,
            "deprecated": kind.deprecated.as_ref().or(kind.called_deprecated.as_ref()),
            "off_by_default": kind.off_by_default,
            "since": root.slot.since,
            "is_unproven": !kind.custom && release.is_some_and(|release| !history::is_proven(release.minor)),
            "is_read": release.is_some_and(|release| history::is_read(release.minor)),
            "counts": kind.rule_counts(),
            "unknown": kind.unknown,
            "setup": self.setup(kind, &schemas),
            "schemas": schemas,
            "is_abridged": is_abridged,
            "data": data,
        });
        render("kind.html", &page, into)
    }

    /// Links go to the minor's alias: it is what a host with a size limit serves, and a new patch then changes no page.
    fn schema_folders(&self, kind: &KindReport) -> Vec<String> {
        let version = self.output.release.map(|release| release.to_string()).filter(|_| self.section != CRDS);
        let holders = self.output.files.iter().filter_map(|file| file.path.strip_suffix(&kind.file)?.strip_suffix('/'));
        let alias = |folder: &str| {
            version.as_ref().map_or(folder.to_owned(), |version| folder.replacen(version, self.section, 1))
        };
        holders.map(alias).collect()
    }

    fn setup(&self, kind: &KindReport, folders: &[String]) -> Option<Setup<'_>> {
        let Folders { validator, editor } = Folders::choose(folders)?;
        Some(Setup {
            base_url: self.base_url,
            editor: Some(format!("{editor}/{}", kind.file)),
            helm: Some(("manifest", format!("{validator}/{}", kind.file))),
            custom: kind.custom.then(|| validator.clone()),
            built_in: (!kind.custom).then_some(validator),
            is_open: true,
            ..Setup::default()
        })
    }
}

/// The manual as JSON that is safe inside a script element, and whether its descriptions had to be cut to fit a page.
fn within_limit(manual: &mut Manual) -> Result<(String, bool)> {
    const ROOM_FOR_THE_REST: usize = 40_000;
    let (mut cuts, mut is_abridged) = ([400, 200, 100, 50, 0].into_iter(), false);
    loop {
        let data = serde_json::to_string(manual).map_err(Error::new)?.replace('<', "\\u003c");
        let Some(longest) = cuts.next().filter(|_| data.len() + ROOM_FOR_THE_REST > LARGEST_PAGE) else {
            return Ok((data, is_abridged));
        };
        for text in manual.texts.iter_mut().filter(|text| text.len() > longest) {
            text.truncate(text.floor_char_boundary(longest));
            text.push('…');
        }
        is_abridged = true;
    }
}
