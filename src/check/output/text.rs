//! For a terminal.

use std::io::{self, Write};

use crate::check::finding::{Finding, Summary};
use crate::judge::Severity;
use crate::words::count;

pub(super) fn print(finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let Finding { file, line, column, rule, snippet, marked, .. } = finding;
    writeln!(out, "{}[{}]: {}", label(finding), inert(rule), inert(&statement(finding)))?;
    let (number, object) = (line.to_string(), finding.object.as_ref().map(|name| format!("  {name}")));
    let gutter = " ".repeat(number.len());
    writeln!(out, "{gutter}--> {}", inert(&format!("{file}:{line}:{column}{}", object.unwrap_or_default())))?;
    if !snippet.is_empty() {
        writeln!(out, "{number} | {}", inert(snippet))?;
        writeln!(out, "{gutter} | {}{}", " ".repeat(marked.start), "^".repeat(marked.len()))?;
    }
    writeln!(out)
}

pub(super) fn label(finding: &Finding) -> &'static str {
    if finding.severity == Severity::Error { "error" } else { "warning" }
}

/// The message, after the path that it is about.
pub(super) fn statement(Finding { path, message, .. }: &Finding) -> String {
    if path.is_empty() { message.clone() } else { format!("{path}: {message}") }
}

/// With one harmless character for each that could steer a terminal, reorder the line, or start a CI runner's command.
pub(super) fn inert(text: &str) -> String {
    let harmless = |letter: char| match letter {
        '\t' => ' ',
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(harmless).collect::<String>().replace("##[", "#\u{FFFD}[").replace("##vso[", "#\u{FFFD}vso[")
}

pub(super) fn summary(summary: &Summary) -> String {
    let Summary { files, objects, errors, warnings, .. } = *summary;
    let (objects, files) = (count(objects, "object"), count(files, "file"));
    let left_out = [
        (summary.unknown_objects, "object", "of no known kind"),
        (summary.other_files, "file", "with no manifest"),
        (summary.other_documents, "document", "with no kind"),
        (summary.excluded_files, "file", "by --exclude"),
    ];
    let some = left_out.into_iter().filter(|(number, ..)| *number > 0);
    let left_out: Vec<String> = some.map(|(number, noun, why)| format!("{} {why}", count(number, noun))).collect();
    let rest = if left_out.is_empty() { String::new() } else { format!(" Not checked: {}.", left_out.join(", ")) };
    format!("{objects} in {files}: {}, {}.{rest}", count(errors, "error"), count(warnings, "warning"))
}
