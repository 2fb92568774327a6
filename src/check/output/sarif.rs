//! Builds a SARIF 2.1.0 log, which code scanning services take.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::finding::{Finding, Report};
use crate::check::rule_ids::can_be_skipped;

pub(super) fn log(report: &Report) -> Value {
    let rules: Vec<Value> = report.rule_descriptions.iter().map(|(id, description)| rule(id, description)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubeschema", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(result).collect::<Vec<_>>(),
            "properties": report.summary,
        }],
    })
}

fn rule(id: &str, description: &str) -> Value {
    let way_out = match can_be_skipped(id) {
        true => format!("To turn this rule off, pass --skip-rule '{id}'."),
        false => "To leave a file out, pass --exclude with its path.".to_owned(),
    };
    json!({
        "id": id,
        "shortDescription": message(description),
        "fullDescription": message(description),
        "help": message(&format!("{}. Each finding's message says what to change. {way_out}", description.trim_end_matches('.'))),
    })
}

fn result(finding: &Finding) -> Value {
    let Finding { line, column, end_column, snippet, .. } = finding;
    let region = json!({"startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column});
    let mut place = json!({"artifactLocation": {"uri": uri(&finding.file)}, "region": region});
    if !snippet.text.is_empty() {
        place["contextRegion"] = json!({"startLine": line, "snippet": {"text": snippet.text}});
    }
    json!({
        "ruleId": finding.rule,
        "level": finding.level(),
        "message": message(&finding.statement_in_full()),
        "locations": [{"physicalLocation": place, "logicalLocations": [{"fullyQualifiedName": finding.path}]}],
    })
}

/// In a message, `[text](address)` would be a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

fn uri(file: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    if file.starts_with("http://") || file.starts_with("https://") {
        return file.to_owned();
    }
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ESCAPED))
}
