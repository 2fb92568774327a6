//! Parses YAML: as kubectl does for manifests and CRDs, and strictly for overlays and config files.

mod builder;
mod differences;
mod hints;
mod repair;
mod scalars;
mod stream;

use serde::de::DeserializeOwned;

use super::limits::{MAX_ALIASED_VALUES, MAX_DEPTH, MAX_TEXT, MAX_VALUES};
use crate::error::{Error, Result};

pub(in crate::read) use self::builder::{is_merge_key, key_of, parser};
pub(crate) use self::stream::{Chunk, split};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `yes` and `on` are booleans, even as keys, and the last of a repeated key wins.
    Kubectl,
    /// The same, but keys stay as they are written and all of YAML 1.2 is taken: no kubectl reads an OpenAPI document.
    OpenApi,
    /// Only `true` and `false` are booleans, and a repeated key is an error.
    Strict,
}

/// Reads the one document of a text. `---` lines and comments may stand around it.
pub(crate) fn from_str<T: DeserializeOwned>(text: &str, dialect: Dialect) -> Result<T> {
    match split(text)[..] {
        [] => Chunk { text: "", lines_before: 0 }.parse(dialect),
        [only] => only.parse(dialect),
        [_, second, ..] => Err(Error::new("a second document starts here, but only one is expected; remove the `---`")
            .at_line(second.first_line())),
    }
}

impl Chunk<'_> {
    pub(crate) fn parse<T: DeserializeOwned>(&self, dialect: Dialect) -> Result<T> {
        if dialect == Dialect::Strict {
            return self.parse_strictly();
        }
        let value = self.to_json(dialect)?.whole()?;
        serde_json::from_value(value).map_err(|error| Error::new(error).at_line(self.first_line()))
    }

    fn parse_strictly<T: DeserializeOwned>(&self) -> Result<T> {
        let mut options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_nodes: MAX_VALUES,
                max_events: 2 * MAX_VALUES,
                max_depth: MAX_DEPTH,
                max_total_scalar_bytes: MAX_TEXT,
                enforce_alias_anchor_ratio: false,
            },
            legacy_octal_numbers: true,
            reject_unsupported_tags: true,
            strict_booleans: true,
            with_snippet: false,
        };
        options.alias_limits.max_total_replayed_events = MAX_ALIASED_VALUES;
        serde_saphyr::from_str_with_options(self.text, options).map_err(|error| hints::explain(self, &error))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[track_caller]
    fn assert_reads(text: &str, expected: Value) {
        assert_eq!(from_str::<Value>(text, Dialect::Kubectl), Ok(expected), "{text}");
    }

    #[test]
    fn scalars_read_as_kubectl_reads_them() {
        assert_reads("[0644, 0o17, 0x1F, -0b11, 1_000, 089, 1e3, .5]", json!([420, 15, 31, -3, 1000, 89.0, 1e3, 0.5]));
        assert_reads(
            "[yes, N, ~, yEs, =, 1:30, 1e999, -inf]",
            json!([true, false, null, "yEs", "=", "1:30", "1e999", "-inf"]),
        );
        assert_reads("[!!str 1, !!int '2', !own 3, !!binary aGk=]", json!(["1", 2, "3", "hi"]));
        assert_reads("[2030-01-02, !!timestamp 2030-1-2]", json!(["2030-01-02", "2030-1-2"]));
        assert_reads("a: !=\nb: !!str\nc:", json!({"a": "", "b": "", "c": null}));
        assert_eq!(from_str::<Value>("yes", Dialect::Strict).unwrap(), "yes");
    }

    #[test]
    fn keys_read_as_kubectl_reads_them_but_not_in_a_spec() {
        assert_reads(
            "{y: 1, 'n': 2, 010: 3, 1.10: 4, 1e7: 5}",
            json!({"true": 1, "n": 2, "8": 3, "1.1": 4, "1e+07": 5}),
        );
        assert_eq!(from_str("{y: 1, null: 2}", Dialect::OpenApi), Ok(json!({"y": 1, "null": 2})));
    }

    #[test]
    fn the_last_entry_wins_even_if_it_is_merged() {
        assert_reads("{a: 1, b: 1, <<: [{a: 2, c: 2}, {a: 3, d: 3}], c: 4}", json!({"a": 2, "b": 1, "c": 4, "d": 3}));
        assert_reads("{a: &x {b: 1}, c: {'<<': *x}}", json!({"a": {"b": 1}, "c": {"<<": {"b": 1}}}));
    }

    #[test]
    fn spellings_that_only_kubectl_takes_are_read() {
        assert_reads("a: &key b\n*key: c", json!({"a": "b", "b": "c"}));
        assert_reads(r#"["it\'s \\'", 'a\']"#, json!(["it's \\'", "a\\"]));
        assert_reads(
            "a: 'b'#c\nd: |#e\n  f\ng:\t[-, h]\ni:\tj",
            json!({"a": "b", "d": "f\n", "g": ["-", "h"], "i": "j"}),
        );
    }

    #[test]
    fn more_spellings_are_read_as_kubectl_reads_them() {
        assert_reads("a: {b:, c: d:}\ne: [?f]", json!({"a": {"b:": null, "c": "d:"}, "e": [{"f": null}]}));
        assert_reads("a:\n  b: {\n\t\"c\": \"d\"\n\t}", json!({"a": {"b": {"c": "d"}}}));
        assert_reads("a:\n|\n b\nc: |\n   \n # none\nd: !e,f g", json!({"a": "b\n", "c": "", "d": "g"}));
        assert_reads("a: b\n  \t\nc: [d:e, 'f?', \"\\\\/\"]\t# g\n...\n", json!({"a": "b", "c": ["d:e", "f?", "\\/"]}));
    }

    #[test]
    fn valid_yaml_that_kubectl_cannot_parse_is_refused_but_in_a_spec() {
        for (text, place) in [
            ("a: [--listen, :8080]", "line 1, column 15"),
            ("a: {b: http://c?d}", "line 1, column 16"),
            ("a: {b\n  : c}", "line 2, column 3"),
            (r#"a: "b\/c""#, "line 1, column 6"),
            (r#"a: "\ud83d\ude00""#, "line 1, column 5"),
            ("a: |\n  \tb", "line 2, column 3"),
            ("a: b\n\t\nc: d", "line 2, column 1"),
            ("a: 'b'\n  \t# c", "line 2, column 3"),
            ("-\ta", "line 1, column 2"),
            ("a: &b.c d", "line 1, column 4"),
            ("a: b\u{2028}c", "line 1, column 5"),
            ("%YAML 1.2\n---\na: b", "line 1, column 1"),
            ("--- {a: b}", "line 1, column 1"),
        ] {
            let error = from_str::<Value>(text, Dialect::Kubectl).unwrap_err().to_string();
            assert!(error.starts_with(&format!("{place}: kubectl cannot parse this")), "{text:?}: {error}");
            assert!(from_str::<Value>(text, Dialect::OpenApi).is_ok(), "{text:?}");
        }
    }

    #[test]
    fn markers_around_the_one_document_are_harmless() {
        for text in ["---\na: 1\n", "a: 1\n---\n", "# top\n--- # start\na: 1\n---\n# end\n---"] {
            assert_eq!(from_str(text, Dialect::Strict), Ok(json!({"a": 1})), "{text}");
        }
        let error = from_str::<Value>("a: 1\n---\nb: 2", Dialect::Strict).unwrap_err().to_string();
        assert!(error.starts_with("line 3: a second document"), "{error}");
    }

    #[test]
    fn what_cannot_be_json_is_placed_and_explained() {
        let doubling: String = (0..40).map(|level| format!("- &a{} [*a{level}, *a{level}]\n", level + 1)).collect();
        for (text, cause) in [
            ("a: 1\n~: 2", "line 2, column 1: kubectl takes no null as a key"),
            ("a: .inf", "JSON has no such number"),
            ("a: !!int b", "does not fit its tag"),
            ("a:\u{a0}1\nb: 2", "no-break space"),
            ("```yaml\na: 1\n```", "Markdown fence"),
            ("// note\n{\"a\": 1}", "`//` comments"),
            ("a: b\x7f", "column 5: kubectl cannot parse this: a control character"),
            ("<<: 1", "takes a map"),
            ("&a [*a]", "its own anchor"),
            (" a: 1\nb: 2", "ignores what follows"),
            (r#"a: "\d""#, "single quotes"),
            (&format!("- &a0 x\n{doubling}"), "aliases copy more than the limit"),
            (&"- ".repeat(200), "limit of 127 levels"),
        ] {
            let error = from_str::<Value>(text, Dialect::Kubectl).unwrap_err().to_string();
            assert!(error.contains(cause), "{cause}: {error}");
        }
    }
}
