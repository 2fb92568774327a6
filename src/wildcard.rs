//! Patterns in which `*` stands for any text, slashes too, and `?` for one character. Nothing else is special.

use globset::{GlobBuilder, GlobMatcher};

#[derive(Debug, Clone)]
pub(crate) struct Wildcard(GlobMatcher);

impl Wildcard {
    pub(crate) fn new(pattern: &str) -> Self {
        Self::compile(pattern, false)
    }

    pub(crate) fn ignoring_case(pattern: &str) -> Self {
        Self::compile(pattern, true)
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    fn compile(pattern: &str, ignores_case: bool) -> Self {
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
        Self(built.expect("all that could be malformed is escaped").compile_matcher())
    }
}
