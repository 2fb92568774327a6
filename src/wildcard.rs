//! Patterns in which `*` stands for any text, slashes too, and `?` for one character. Nothing else is special, since
//! `[]` is a step of a field path.

use globset::{Glob, GlobBuilder, GlobSet};

#[derive(Debug, Clone)]
pub(crate) struct Wildcard(GlobSet);

impl Wildcard {
    pub(crate) fn new(pattern: &str) -> Self {
        Self::of([glob(pattern, false)])
    }

    pub(crate) fn ignoring_case(pattern: &str) -> Self {
        Self::of([glob(pattern, true)])
    }

    pub(crate) fn any_of(patterns: &[String]) -> Self {
        Self::of(patterns.iter().map(|pattern| glob(pattern, false)))
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A pattern that is too large to compile, at about a megabyte, matches nothing.
    fn of(globs: impl IntoIterator<Item = Glob>) -> Self {
        Self(GlobSet::new(globs).unwrap_or_default())
    }
}

fn glob(pattern: &str, ignores_case: bool) -> Glob {
    let mut glob = String::new();
    for letter in pattern.chars() {
        match letter {
            // To globset, two stars mean folders.
            '*' if glob.ends_with('*') => {}
            '*' | '?' => glob.push(letter),
            _ => glob.push_str(&globset::escape(&letter.to_string())),
        }
    }
    let built = GlobBuilder::new(&glob).backslash_escape(false).case_insensitive(ignores_case).build();
    built.expect("all that could be malformed is escaped")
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
            ("service/*", "service/a/b", true),
            ("a[*]", "a[bc]", true),
            ("{a,b}", "a", false),
        ] {
            assert_eq!(Wildcard::new(pattern).matches(name), expected, "{pattern} {name}");
        }
    }
}
