//! The misses that are accepted, each with its reason: `xtask/leniencies/*.yaml`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::oracle::Cause;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Written {
    pattern: String,
    #[serde(default)]
    kinds: Vec<String>,
    /// `check` must catch it all the same.
    #[serde(default)]
    schema_only: bool,
    /// Covers only a schema's misses, on objects that the server takes once their null entries are gone.
    #[serde(default)]
    nulls: bool,
    reason: String,
}

pub(super) struct Leniency {
    pub pattern: Regex,
    kinds: Vec<WildMatch>,
    is_for_schemas_only: bool,
    is_for_nulls: bool,
    pub reason: String,
}

pub(super) struct Leniencies(pub Vec<Leniency>);

impl Leniencies {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let mut all = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "yaml") {
                all.extend(
                    parse(&fs::read_to_string(entry.path())?).with_context(|| entry.path().display().to_string())?,
                );
            }
        }
        Ok(Self(all))
    }

    /// The position of the first leniency that covers a complaint about this kind.
    pub(super) fn covering(&self, kind: &str, cause: &Cause, is_caught_by_check: bool) -> Option<usize> {
        let (general, literal) = (cause.general(), cause.to_string());
        self.0.iter().position(|leniency| {
            !leniency.is_for_nulls
                && (is_caught_by_check || !leniency.is_for_schemas_only)
                && (leniency.kinds.is_empty() || leniency.kinds.iter().any(|glob| glob.matches(kind)))
                && (leniency.pattern.is_match(&general) || leniency.pattern.is_match(&literal))
        })
    }

    pub(super) fn covering_nulls(&self) -> Option<usize> {
        self.0.iter().position(|leniency| leniency.is_for_nulls)
    }
}

fn parse(text: &str) -> Result<Vec<Leniency>> {
    let compile = |Written { pattern, kinds, schema_only, nulls, reason }| {
        ensure!(!reason.trim().is_empty(), "the pattern {pattern} has no reason");
        let regex = Regex::new(&pattern).with_context(|| format!("the pattern {pattern}"))?;
        ensure!(!regex.is_match(""), "the pattern {pattern:?} would excuse every miss");
        Ok(Leniency {
            pattern: regex,
            kinds: kinds.iter().map(|glob| WildMatch::new(glob)).collect(),
            is_for_schemas_only: schema_only,
            is_for_nulls: nulls,
            reason,
        })
    };
    kubeschema::internals::strict_document::<Vec<Written>>(text)?.into_iter().map(compile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leniency_covers_its_kinds_and_its_message_only() {
        let leniencies =
            Leniencies(parse(r"[{pattern: 'mounts\[\]: Not found$', kinds: ['*Set'], reason: a reference}]").unwrap());
        let cause = |field: &str| Cause { field: field.into(), message: r#"Not found: "a""#.into() };
        assert_eq!(leniencies.covering("DaemonSet", &cause("spec.mounts[2]"), false), Some(0));
        assert_eq!(leniencies.covering("Pod", &cause("spec.mounts[2]"), false), None);
        assert_eq!(leniencies.covering("DaemonSet", &cause("spec.ports[2]"), false), None);
    }

    #[test]
    fn careless_entries_are_refused() {
        for text in [
            "[{pattern: a}]",
            "[{pattern: a, reason: ' '}]",
            "[{pattern: '(', reason: b}]",
            "[{pattern: 'a|', reason: b}]",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_committed_files_load() {
        assert!(!Leniencies::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("leniencies")).unwrap().0.is_empty());
    }
}
