//! Loads what a check needs: the release's spec, and the CRDs from sources, from the catalog and among the manifests.

use super::checker;
use super::finding::Report;
use super::first_pass::Definitions;
use super::kinds::{Kinds, Models};
use crate::catalog::gather::{Gathered, Order, chosen_projects, gather};
use crate::error::{Error, Result, Warn};
use crate::model::release::Minor;
use crate::model::{Model, history};
use crate::pipeline::{Builder, on_large_stacks};
use crate::source::stream::Stream;

pub(crate) struct Options {
    pub allows_unknown_kinds: bool,
}

pub(crate) struct Setup {
    builder: Builder,
    options: Options,
    release: (Minor, Model),
    models: Models,
    /// The CRDs among the manifests that could not be read.
    unreadable_crds: Vec<Error>,
    pub gathered: Gathered,
}

impl Setup {
    /// The builder must be one that stops at the models.
    pub(crate) fn load(
        builder: Builder,
        mut order: Order,
        manifests: &[Stream],
        options: Options,
        warn: Warn,
    ) -> Result<Self> {
        let mut definitions = on_large_stacks(|| Definitions::among(manifests))?;
        builder.admit(&definitions.kinds);
        let bundled = definitions.bundled_projects.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        order.projects.extend(chosen_projects(&bundled)?);
        order.needs_release = true;

        let mut models = Models::default();
        let gathered = gather(&builder, &order, &mut |output| {
            output.warnings.iter().for_each(|warning| warn(warning));
            models.take(output);
            Ok(())
        })?;
        let release = models.release.take().ok_or_else(|| Error::new("no source has the built-in kinds"))?;
        if builder.overlays().has_builtin && !history::known_releases().any(|known| known == release.0) {
            warn(&format!("no API server has proven the rules on {}, so doubtful ones are left out", release.0));
        }

        definitions.kinds.iter_mut().for_each(|custom| builder.prepare(custom, Some(release.0)));
        models.take_definitions(definitions.kinds);
        Ok(Self { builder, options, release, models, unreadable_crds: definitions.failures, gathered })
    }

    pub(crate) fn kinds(&self) -> Kinds<'_> {
        Kinds::new(&self.models, &self.release, self.builder.overlays(), self.options.allows_unknown_kinds)
    }

    pub(crate) fn check(&self, manifests: &[Stream], warn: Warn) -> Report {
        let kinds = self.kinds();
        let report = on_large_stacks(|| checker::check(&kinds, manifests));
        // A check is the last thing that the process does, and ending it frees memory faster.
        std::mem::forget(kinds);
        if report.summary.unknown_objects > 0 {
            self.unreadable_crds.iter().for_each(|error| warn(&error.to_string()));
        }
        report
    }
}
