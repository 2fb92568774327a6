//! Patterns for names such as API groups, in which `*` stands for any text and `?` for one character.

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result};

/// Brackets and braces stand for themselves, since `[]` is a step of a field path.
pub(crate) fn compile(patterns: &[String]) -> Result<GlobSet> {
    let glob = |pattern: &String| {
        let escaped = globset::escape(pattern).replace("[*]", "*").replace("[?]", "?");
        GlobBuilder::new(&escaped).backslash_escape(false).build()
    };
    let globs: std::result::Result<Vec<_>, _> = patterns.iter().map(glob).collect();
    globs.and_then(GlobSet::new).map_err(Error::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_star_and_the_question_mark_are_wildcards() {
        for (pattern, name, expected) in [
            ("*.cloud.example", "a.b.cloud.example", true),
            ("*.cloud.example", "cloud.example", false),
            ("Alert:spec.*[].kin?", "Alert:spec.sources[].kind", true),
            ("a[*]", "a[bc]", true),
            ("{a,b}", "a", false),
        ] {
            assert_eq!(compile(&[pattern.into()]).unwrap().is_match(name), expected, "{pattern} {name}");
        }
    }
}
