//! SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::text::{label, statement};
use crate::check::finding::{Finding, Report};

pub(super) fn log(report: &Report) -> Value {
    let ids: BTreeSet<&str> = report.findings.iter().map(|finding| finding.rule.as_str()).collect();
    let rules: Vec<Value> = ids.into_iter().map(|id| json!({"id": id})).collect();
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

fn result(finding: &Finding) -> Value {
    let region = json!({"startLine": finding.line, "startColumn": finding.column});
    let mut place = json!({"artifactLocation": {"uri": uri(&finding.file)}, "region": region});
    if !finding.snippet.text.is_empty() {
        place["contextRegion"] = json!({"startLine": finding.line, "snippet": {"text": finding.snippet.text}});
    }
    // In a message, `[text](address)` would be a link and `{0}` a placeholder.
    let text = statement(finding).replace("](", "] (").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": finding.rule,
        "level": label(finding),
        "message": {"text": text},
        "locations": [{"physicalLocation": place, "logicalLocations": [{"fullyQualifiedName": finding.path}]}],
    })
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
