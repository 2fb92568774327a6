//! One kind in words: its outline with descriptions and examples, for its page.

use serde::Serialize;

use super::illustration::Illustrator;
use super::outline::Outline;
use super::outlining::Outliner;
use super::report::KindReport;
use crate::lower::notes::{Enforced, RuleNote};
use crate::overlay::Overlays;
use crate::pipeline::Output;

#[derive(Serialize)]
pub(crate) struct Manual {
    #[serde(flatten)]
    pub outline: Outline,
    /// The descriptions that the outline's slots number.
    pub texts: Vec<String>,
}

impl Manual {
    pub(crate) fn of(output: &Output, report: &KindReport, overlays: &Overlays) -> Self {
        let mut illustrator = Illustrator::new(output, overlays);
        let mut illustrate = |note: &RuleNote| illustrator.examples(note);
        let mut outliner = Outliner::for_page(&mut illustrate);
        output
            .kinds
            .iter()
            .position(|(.., file)| *file == report.file)
            .into_iter()
            .for_each(|at| outliner.add(output, at));
        let (mut outline, texts) = outliner.finish();
        // The report knows which rules an approximation makes enforced in part.
        for whole in report.rules.iter().filter(|whole| !whole.parts.is_empty()) {
            let variants = outline.rules.iter_mut().filter(|rule| rule.id == whole.id);
            variants
                .filter(|rule| rule.enforced == Some(Enforced::No))
                .for_each(|rule| rule.enforced = Some(whole.enforced));
        }
        Self { outline, texts }
    }
}
