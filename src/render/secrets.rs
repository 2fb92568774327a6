//! Keeps Secrets' values out of findings, where a renderer has copied them into another object or into its own error.

use serde_json::Value;

use super::trace::{scalar_text, visit};
use crate::go::bytes;
use crate::unknown;

/// A shorter text would also match parts of ordinary words.
const SHORTEST: usize = 4;
const ENCRYPTED: &str = "ENC[AES256_GCM,";

/// Texts that no finding may show.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    /// A program may quote a text whole, in base64, or by its lines or its words.
    pub(super) fn add_text(&mut self, text: &str) {
        let words = text.split(|letter: char| letter.is_whitespace() || "=,\"'".contains(letter));
        let pieces = [text, &bytes::encode(text.as_bytes())]
            .into_iter()
            .chain(text.lines())
            .chain(words)
            .map(str::to_owned)
            .collect::<Vec<_>>();
        let is_secret = |piece: &String| text.len() >= SHORTEST && piece.len() >= SHORTEST && !unknown::is_in(piece);
        self.0.extend(pieces.into_iter().filter(is_secret));
    }

    /// Each string and number in it.
    pub(super) fn add_values(&mut self, value: &Value) {
        visit(value, &mut Vec::new(), &mut |_, part| {
            scalar_text(part).into_iter().filter(|_| !part.is_boolean()).for_each(|text| self.add_text(&text));
        });
    }

    /// The values of a Secret, or of a patch for one. Any other object has none.
    pub(crate) fn add_object(&mut self, object: &Value) {
        let keys = |field: &str| object[field].as_object().into_iter().flat_map(|entries| entries.keys());
        if object["kind"] == "Secret" {
            self.add_values(&object["data"]);
            self.add_values(&object["stringData"]);
            keys("data").filter_map(|key| entry(object, key)).for_each(|text| self.add_text(&text));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn are_in(&self, text: &str) -> bool {
        self.0.iter().any(|secret| text.contains(secret))
    }

    /// Whether any string or number of a value has one.
    pub(crate) fn are_in_value(&self, value: &Value) -> bool {
        let mut has_one = false;
        visit(value, &mut Vec::new(), &mut |_, part| {
            has_one |= scalar_text(part).is_some_and(|text| self.are_in(&text))
        });
        has_one
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(crate) fn hidden_in(&self, text: &str) -> String {
        let mut found: Vec<&String> = self.0.iter().filter(|secret| text.contains(*secret)).collect();
        found.sort_by_key(|secret| usize::MAX - secret.len());
        found.into_iter().fold(text.to_owned(), |text, secret| text.replace(secret, "…"))
    }
}

/// The text under a key of a ConfigMap or a Secret.
pub(super) fn entry(object: &Value, key: &str) -> Option<String> {
    let text = |field: &str| object[field].get(key).and_then(scalar_text);
    match text("data") {
        Some(encoded) if object["kind"] == "Secret" && !unknown::is_in(&encoded) => {
            text("stringData").or_else(|| String::from_utf8(bytes::decode(&encoded)?).ok())
        }
        plain => text("stringData").or(plain),
    }
}

/// Marks what SOPS has encrypted as unknown, and drops the key that SOPS adds. Nothing is decrypted.
pub(super) fn mark_encrypted(object: &mut Value) {
    let is_by_sops = ["mac", "version", "lastmodified"].iter().any(|key| object["sops"].get(key).is_some());
    if let Some(fields) = object.as_object_mut().filter(|_| is_by_sops) {
        fields.shift_remove("sops");
        super::trace::change_strings(object, &mut |text| {
            text.starts_with("ENC[").then(|| unknown::instead_of(text).into())
        });
    }
    // A generator puts a file that is encrypted as a whole into a Secret, and Flux decrypts it before that.
    let is_secret = object["kind"] == "Secret";
    if let Some(data) = object.get_mut("data").filter(|_| is_secret) {
        let is_encrypted =
            |text: &str| bytes::decode(text).is_some_and(|plain| String::from_utf8_lossy(&plain).contains(ENCRYPTED));
        super::trace::change_strings(data, &mut |text| is_encrypted(text).then(|| unknown::instead_of(text).into()));
    }
}
