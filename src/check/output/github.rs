//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use std::io::{self, Write};

use super::text::{inert, label, statement};
use crate::check::finding::Finding;

pub(super) fn print(finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let Finding { file, line, column, rule, .. } = finding;
    let (file, title) = (property(file.trim_start_matches("./")), property(rule));
    writeln!(
        out,
        "::{} file={file},line={line},col={column},title={title}::{}",
        label(finding),
        data(&statement(finding))
    )
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
