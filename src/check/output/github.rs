//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use super::text::{label, statement};
use crate::check::finding::Finding;

pub(super) fn command(finding: &Finding) -> String {
    let Finding { file, line, column, rule, .. } = finding;
    let (file, title) = (property(file.trim_start_matches("./")), property(rule));
    format!("{} file={file},line={line},col={column},title={title}::{}", label(finding), data(&statement(finding)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
