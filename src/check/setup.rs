//! Loads what a check needs: the release's spec, and the CRDs from sources, from the catalog and among the manifests.

use std::collections::HashSet;

use super::finding::{NotChecked, Reason, Report};
use super::first_pass::Definitions;
use super::kinds::{Kinds, Models};
use super::unknown::Tried;
use super::{checker, rule_ids};
use crate::catalog::gather::{Order, chosen_projects, gather};
use crate::error::{Error, Result, Warn};
use crate::model::history;
use crate::pipeline::{Builder, on_large_stacks};
use crate::source::stream::{Opened, Stream};
use crate::validate::store_params;

pub(crate) struct Manifests {
    pub checked: Opened,
    /// Files that only lend their CRDs.
    pub nearby: Vec<Stream>,
}

pub(crate) struct Setup {
    builder: Builder,
    models: Models,
    tried: Tried,
    /// The CRDs among the manifests that could not be read.
    unreadable_crds: Vec<Error>,
    /// The sources and projects that could not be loaded. The check goes on without them, and fails.
    pub failures: Vec<Error>,
    /// Of the objects that name none.
    pub namespace: Option<String>,
}

impl Setup {
    /// The builder must be one that stops at the models.
    pub(crate) fn load(
        mut builder: Builder,
        mut order: Order,
        manifests: &Manifests,
        allows_unknown_kinds: bool,
        warn: Warn,
    ) -> Result<Self> {
        let streams: Vec<&Stream> = manifests.checked.streams.iter().chain(&manifests.nearby).collect();
        let mut found = on_large_stacks(|| Definitions::among(&streams, &builder.overlays().policies.wanted_kinds()))?;
        builder.admit(&found.kinds);
        let bundled = found.bundled_projects.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        order.projects.extend(chosen_projects(&bundled)?);
        order.needs_release = true;

        let (mut outputs, mut warned) = (Vec::new(), HashSet::new());
        let gathered = gather(&builder, &order, &mut |output| {
            output.warnings.iter().for_each(|warning| warn(warning));
            warned.extend(output.warnings.clone());
            outputs.push(output);
            Ok(())
        })?;
        let mut models =
            Models::new(outputs, order.has_cluster()).ok_or_else(|| Error::new("no source has the built-in kinds"))?;
        let release = models.release;
        if builder.overlays().has_builtin && !history::known_releases().any(|known| known == release) {
            warn(&format!("no API server has proven the rules on {release}, so doubtful ones are left out"));
        }

        // With `--for`, the same CRDs have been compared already.
        let conflicts = found.crds.iter().filter_map(|crd| gathered.precedence.conflict(crd));
        conflicts.filter(|conflict| !warned.contains(conflict)).for_each(|conflict| warn(&conflict));
        found.kinds.retain(|custom| !gathered.precedence.overrules(&custom.kind().name));
        found.kinds.iter_mut().for_each(|custom| builder.prepare(custom, Some(release)));
        models.replace_custom_kinds(found.kinds);
        models.crds = [gathered.crds, found.crds].concat();

        builder.overlays_mut().policies.add_surroundings(&found.surroundings);
        on_large_stacks(|| store_params(builder.overlays_mut(), &models.all().collect::<Vec<_>>(), release));

        let unmatched =
            builder.unused_skips().into_iter().filter(|glob| !rule_ids::matches_any(glob, models.custom_kinds()));
        unmatched.for_each(|glob| warn(&format!("no rule's id matches `{glob}`")));
        let tried = Tried { allows_unknown_kinds, has_sources: !order.sources.is_empty(), projects: gathered.tried };
        Ok(Self {
            builder,
            models,
            tried,
            unreadable_crds: found.failures,
            failures: gathered.failures,
            namespace: None,
        })
    }

    pub(crate) fn kinds(&self) -> Kinds<'_> {
        Kinds::new(&self.models, self.builder.overlays(), &self.tried, self.namespace.as_deref())
    }

    pub(crate) fn check(&self, manifests: Opened, warn: Warn) -> Report {
        let kinds = self.kinds();
        let mut report = on_large_stacks(|| checker::check(&kinds, &manifests.streams));
        // A check is the last thing that the process does, and ending it frees memory faster.
        std::mem::forget(kinds);

        report.fold_shared_causes();
        report.summary.release = self.models.release.to_string();
        report.summary.excluded_files = manifests.excluded.len();
        report
            .not_checked
            .extend(manifests.excluded.into_iter().map(|file| NotChecked { file, reason: Reason::Excluded }));
        report.rule_descriptions = rule_ids::describe(&report.findings, self.builder.overlays());
        if report.summary.unknown_objects > 0 {
            self.unreadable_crds.iter().for_each(|error| warn(&error.to_string()));
        }
        if report.summary.objects == 0 && report.findings.is_empty() {
            warn("no object was found, so nothing was checked");
        }
        report
    }
}
