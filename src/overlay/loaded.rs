//! The overlays of every layer, ready to be applied.

use std::collections::HashMap;

use rayon::prelude::*;
use wildmatch::WildMatch;

use super::index::Index;
use super::item::{Effect, Format, Location, Route, RouteId};
use super::layer::Layer;
use super::{builtin, link, parse};
use crate::error::Result;
use crate::model::{Kind, short_name};
use crate::source::Document;

pub(crate) struct OverlayFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub layer: Layer,
}

pub(crate) struct Overlays {
    pub routes: Vec<Route>,
    formats: HashMap<(String, Layer), Format>,
    index: Index,
    /// Whether the built-in entries apply. Their sets and formats are there for users either way.
    pub has_builtin: bool,
    /// The `--skip-rule` globs.
    skipped: Vec<WildMatch>,
}

impl Overlays {
    pub(crate) fn load(has_builtin: bool, users: &[Document], skip_rules: &[String]) -> Result<Self> {
        let builtin = if has_builtin || !users.is_empty() { builtin::files()? } else { Vec::new() };
        let builtin = builtin.iter().map(|(name, text)| OverlayFile { name, text, layer: Layer::BuiltIn });
        let users = users.iter().map(|file| OverlayFile { name: &file.name, text: &file.text, layer: Layer::User });
        Self::from_files(&builtin.chain(users).collect::<Vec<_>>(), has_builtin, skip_rules)
    }

    pub(crate) fn from_files(files: &[OverlayFile], has_builtin: bool, skip_rules: &[String]) -> Result<Self> {
        let parse = |file: &OverlayFile| parse::parse_file(file.name, file.text, file.layer);
        let parsed: Vec<_> = files.par_iter().with_max_len(1).map(parse).collect();
        let mut entries: Vec<parse::Entry> =
            parsed.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        entries.retain(|entry| has_builtin || !entry.layer.is_builtin() || entry.targets.is_empty());
        let mut formats: HashMap<_, Format> = HashMap::new();
        for (name, format) in entries.iter_mut().flat_map(|entry| entry.formats.drain(..)) {
            let key = (name, format.layer);
            if let Some(Format { location: Location { file, line }, .. }) = formats.get(&key) {
                return Err(format
                    .location
                    .error(format!("the format `{}` is already defined in {file}, line {line}", key.0)));
            }
            formats.insert(key, format);
        }
        let routes = link::link(&entries)?;
        let skipped = skip_rules.iter().map(|glob| WildMatch::new_case_insensitive(glob)).collect();
        let mut overlays = Self { index: Index::new(&routes), routes, formats, has_builtin, skipped };
        overlays.mark_skipped();
        Ok(overlays)
    }

    fn mark_skipped(&mut self) {
        for index in (0..self.routes.len()).filter(|_| !self.skipped.is_empty()).collect::<Vec<_>>() {
            let is_skipped = self.skips(&self.routes[index].id());
            if let Effect::Apply(application) = &mut self.routes[index].effect {
                application.is_skipped = is_skipped;
            }
        }
    }

    pub(crate) fn skips(&self, id: &str) -> bool {
        self.skipped.iter().any(|glob| glob.matches(id))
    }

    pub(crate) fn routes_from_type(&self, name: &str) -> Vec<RouteId> {
        self.index.candidates(short_name(name)).filter(|id| self.routes[*id].target.matches_type(name)).collect()
    }

    pub(crate) fn routes_from_kind(&self, kind: &Kind) -> Vec<RouteId> {
        self.index.candidates(&kind.name.kind).filter(|id| self.routes[*id].target.matches_kind(kind)).collect()
    }

    pub(crate) fn routes_from_embedded_resources(&self) -> Vec<RouteId> {
        self.index.candidates("").filter(|id| self.routes[*id].target.is_embedded()).collect()
    }

    /// A format hides an earlier layer's of its name, but not from that layer.
    pub(crate) fn format(&self, name: &str, layer: Layer) -> std::result::Result<&Format, String> {
        layer.and_earlier().find_map(|layer| self.formats.get(&(name.to_owned(), layer))).ok_or_else(|| {
            let hint = crate::suggest::hint(name, self.formats.keys().map(|(name, _)| name.as_str()));
            format!("there is no format `{name}`{hint}")
        })
    }

    /// Sorted by name.
    pub(crate) fn formats(&self) -> Vec<(&str, &Format)> {
        let mut formats: Vec<_> = self.formats.iter().map(|((name, _), format)| (name.as_str(), format)).collect();
        formats.sort_by_key(|(name, format)| (*name, format.layer));
        formats
    }

    pub(crate) fn has_layer(&self, layer: Layer) -> bool {
        self.routes.iter().any(|route| route.layer == layer) || self.formats.keys().any(|(_, own)| *own == layer)
    }
}
