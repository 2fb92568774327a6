//! Tells which text may hold a Secret's values, or the keys in a configuration file.
//! Findings end up in the logs of CI, so such text is never quoted.
//!
//! The text in question has a mistake in it, so each test here errs towards secrecy.

use std::sync::LazyLock;

use regex::RegexSet;
use serde_json::Value;

use super::ParsedDocument;

impl ParsedDocument<'_> {
    /// Whether any part of the document may be secret, also a part that did not become an object.
    pub(crate) fn may_hold_secret(&self) -> bool {
        if self.errors().next().is_none() {
            return self.objects.iter().any(|object| is_secret_kind(object.value["kind"].as_str()))
                || shows_signs_of_secret(self.text());
        }
        let kinds = top_level_kinds(self.text());
        let is_doubtful = |kind: &&str| is_secret_kind(Some(kind)) || kind.ends_with("List");
        kinds.is_empty() || kinds.iter().any(is_doubtful) || shows_signs_of_secret(self.text())
    }
}

/// Whether an object, which was parsed from this text, may be a Secret or hold one.
pub(crate) fn may_be_secret(object: &Value, text: &str) -> bool {
    is_secret_kind(object["kind"].as_str()) || shows_signs_of_secret(text)
}

/// The kinds of configuration files that are made to hold keys or tokens.
const SECRET_FILES: [&str; 4] =
    ["EncryptionConfig", "InitConfiguration", "JoinConfiguration", "CredentialProviderConfig"];
/// The fields with keys or tokens in those files and in others. They also give away a file whose kind is misspelt.
const SECRET_FIELDS: [&str; 7] =
    ["aescbc", "aesgcm", "secretbox", "bootstrapToken", "certificateKey", "staticPodURLHeader", "keyData"];

pub(crate) fn is_secret_file(kind: &str) -> bool {
    SECRET_FILES.iter().any(|start| kind.starts_with(start))
}

pub(crate) fn is_secret_field(name: &str) -> bool {
    SECRET_FIELDS.iter().any(|start| name.starts_with(start))
}

/// Also where it is misspelt, or missing.
fn is_secret_kind(kind: Option<&str>) -> bool {
    let Some(kind) = kind.and_then(|kind| kind.split_whitespace().next()) else { return true };
    let kind = format!("{kind:.20}").to_lowercase();
    strsim::osa_distance(kind.trim_end_matches("list"), "secret") <= 2 || kind == "list"
}

/// Finds a Secret inside another object, as in an OpenShift Template or a patch, and kustomize's `secretGenerator`. It
/// finds a configuration file there too, as in a ConfigMap.
fn shows_signs_of_secret(text: &str) -> bool {
    static SET: LazyLock<RegexSet> = LazyLock::new(|| {
        let (files, fields) = (SECRET_FILES.join("|"), SECRET_FIELDS.join("|"));
        let sure = format!(r"(?i-u)string_?data|secrets?_?gen|{fields}|kind[[:punct:][:space:]]+({files})");
        let signs = [&sure, r"(?i-u)kind[[:punct:][:space:]]+secret\b", r"(?i-u)\bdata\b"];
        RegexSet::new(signs).expect("the patterns are valid")
    });
    let found = SET.matches(text);
    // A `kind: Secret` without data only refers to one.
    found.matched(0) || (found.matched(1) && found.matched(2))
}

/// What the `kind:` lines of a text say, for when it cannot be parsed.
pub(crate) fn top_level_kinds(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| word_after_key(line.strip_prefix("kind")?)).collect()
}

/// `Pod`, for `: Pod` or `": "Pod",`.
pub(crate) fn word_after_key(text: &str) -> Option<&str> {
    let is_padding = |letter: char| letter.is_whitespace() || "\"'".contains(letter);
    let value = text.trim_start_matches(is_padding).strip_prefix(':')?.trim_start_matches(is_padding);
    value.split(|letter: char| !letter.is_ascii_alphanumeric()).next().filter(|word| !word.is_empty())
}
