//! Writes a finding as a workflow command, which GitHub Actions shows beside the lines of a pull request.

use crate::check::finding::Finding;

/// GitHub shows ten annotations of a step and logs only the text of the others, so the text repeats the place.
pub(super) fn command(finding: &Finding) -> String {
    let Finding { line, column, end_column, rule, .. } = finding;
    let file = finding.file.trim_start_matches("./");
    let text = format!("{file}:{line}:{column}: {} [{rule}]", finding.statement_in_full());
    let (level, file, title, last) = (finding.level(), property(file), property(rule), end_column - 1);
    format!("{level} file={file},line={line},col={column},title={title},endColumn={last}::{}", data(&text))
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
