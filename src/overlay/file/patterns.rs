//! Named patterns. RE2 has no `(?&name)`, so that text can stand for one.

use crate::overlay::link::names::Names;
use crate::overlay::scope::layer::Layer;

/// Named patterns that use each other can double at each step.
const MAX_BYTES: usize = 1 << 20;

pub(crate) fn expand(re2: &str, patterns: &Names<String>, layer: Layer) -> Result<String, String> {
    let (mut expanded, mut rest, mut is_in_class) = (String::new(), re2, false);
    while let Some(first) = rest.chars().next() {
        let reference = rest.strip_prefix("(?&").and_then(|rest| rest.split_once(')')).filter(|_| !is_in_class);
        if let Some((name, after)) = reference {
            let named = patterns.get(name, layer)?;
            let needs_group = named.contains('|') || after.starts_with(['*', '+', '?', '{']);
            expanded.extend(if needs_group { ["(?:", named, ")"] } else { ["", named, ""] });
            rest = after;
        } else {
            is_in_class = if is_in_class { first != ']' } else { first == '[' };
            let length = rest.chars().take(if first == '\\' { 2 } else { 1 }).map(char::len_utf8).sum();
            expanded.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        if expanded.len() > MAX_BYTES {
            return Err(format!("the pattern grows past the limit of {MAX_BYTES} bytes"));
        }
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::overlay::item::Location;

    #[test]
    fn a_name_is_replaced_outside_classes_and_grouped_where_that_matters() {
        let (mut patterns, location) = (Names::new("pattern"), Location { file: "a".into(), line: 1 });
        patterns.define("word", Layer::BuiltIn, "ab".to_owned(), &location).unwrap();
        patterns.define("either", Layer::BuiltIn, "a|b".to_owned(), &location).unwrap();
        let expanded = |re2| expand(re2, &patterns, Layer::User);
        assert_eq!(expanded("^(?&word)-(?&word)+(?&either)$").unwrap(), "^ab-(?:ab)+(?:a|b)$");
        for unchanged in [r"[(?&word)]", r"(\(?&word)", r"[\](?&word)]"] {
            assert_eq!(expanded(unchanged).unwrap(), unchanged);
        }
        assert_eq!(expanded("(?&ward)").unwrap_err(), "there is no pattern `ward`; did you mean `word`?");
    }
}
