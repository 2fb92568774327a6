//! A first look at the files, for those that may declare a target. Loose manifests cost nothing more than this.

use rayon::prelude::*;

use super::rendering::Rendering;
use super::{Capabilities, Options};
use crate::read::manifests::kustomization;
use crate::source::stream::Stream;

pub(super) const CHART_FILE: &str = "Chart.yaml";

pub(crate) struct Survey<'s> {
    pub(super) options: &'s Options,
    pub(super) files: Vec<Surveyed<'s>>,
}

pub(super) struct Surveyed<'s> {
    pub stream: &'s Stream,
    /// If not, it only lies beside the files that are checked.
    pub is_checked: bool,
    pub mentions: Mentions,
}

#[derive(Default)]
pub(super) struct Mentions {
    pub flux_or_argo: bool,
    pub substitution: bool,
    pub referent: bool,
}

impl<'s> Survey<'s> {
    /// The targets among `nearby` count only where they use a file of `checked`.
    pub(crate) fn of(checked: &'s [Stream], nearby: &'s [Stream], options: &'s Options) -> Self {
        let streams: Vec<(&Stream, bool)> =
            checked.iter().map(|stream| (stream, true)).chain(nearby.iter().map(|stream| (stream, false))).collect();
        let survey = |&(stream, is_checked): &(&'s Stream, bool)| {
            let is_wanted = options.renders && stream.path_and_folder().is_some();
            Surveyed {
                stream,
                is_checked,
                mentions: if is_wanted { Mentions::in_file(stream) } else { Mentions::default() },
            }
        };
        Self { options, files: streams.par_iter().map(survey).collect() }
    }

    pub(crate) fn render(self, capabilities: &Capabilities) -> Rendering {
        Rendering::of(&self, capabilities)
    }
}

impl Surveyed<'_> {
    pub(super) fn is_kustomization(&self) -> bool {
        kustomization::has_its_name(&self.stream.name)
    }

    pub(super) fn is_chart(&self) -> bool {
        std::path::Path::new(&self.stream.name).ends_with(CHART_FILE)
    }

    pub(super) fn may_declare_target(&self) -> bool {
        self.stream.path_and_folder().is_some()
            && (self.mentions.flux_or_argo || self.is_kustomization() || self.is_chart())
    }
}

impl Mentions {
    fn in_file(stream: &Stream) -> Self {
        let mut mentions = Self::default();
        for piece in stream.pieces().flatten() {
            let text = &piece.document.text;
            mentions.flux_or_argo |= may_hold_target(text);
            mentions.substitution |= text.contains("postBuild") && text.contains("substitute");
            mentions.referent |= may_hold_referent(text);
        }
        mentions
    }
}

/// Whether a text may have an object of Flux or Argo CD that gets rendered. Their labels and annotations are no sign of one.
pub(super) fn may_hold_target(text: &str) -> bool {
    ["kustomize.toolkit.fluxcd.io/v", "helm.toolkit.fluxcd.io/v"].iter().any(|api| text.contains(api))
        || text.contains("argoproj.io/v") && text.contains("Application")
}

/// Whether a text may have an object that a target refers to: a source, or what holds its values.
pub(super) fn may_hold_referent(text: &str) -> bool {
    ["ConfigMap", "Secret", ".fluxcd.io/v"].iter().any(|words| text.contains(words))
}
