//! The `message` of an overlay's rule, which the format lets its author write in two ways.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RuleMessage {
    /// It has its own verb, as "needed unless type is ExternalName" and "must name a volume" do.
    Sentence(String),
    /// It follows "must be" where the rule is about a value that is set, and else stands alone.
    Fragment(String),
}

impl RuleMessage {
    /// In the overlay format, a message that starts with `must` or `need` is a sentence.
    pub(crate) fn read(written: String) -> Self {
        match written.split(' ').next() {
            Some("must" | "need" | "needs" | "needed") => Self::Sentence(written),
            _ => Self::Fragment(written),
        }
    }

    /// Without this field in a list such as "a, b or c", for a release that lacks the field.
    pub(crate) fn without_field(&self, field: &str) -> Self {
        match self {
            Self::Sentence(text) => Self::Sentence(without_listed(text, field)),
            Self::Fragment(text) => Self::Fragment(without_listed(text, field)),
        }
    }
}

/// As it is written.
impl fmt::Display for RuleMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Sentence(text) | Self::Fragment(text)) = self;
        formatter.write_str(text)
    }
}

/// Takes a word out of a list such as "a, b or c".
fn without_listed(text: &str, word: &str) -> String {
    let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
    let Some(at) = words.iter().position(|own| own.trim_end_matches(',') == word) else { return text.to_owned() };
    let is_joiner = |at: usize| words.get(at).is_some_and(|word| word == "or" || word == "and");
    let ends_in_comma = |back: usize| at.checked_sub(back).is_some_and(|at| words[at].ends_with(','));
    if at >= 2 && is_joiner(at - 1) {
        let has_more = ends_in_comma(3);
        let removed: Vec<String> = words.drain(at - 1..=at).collect();
        words[at - 2].push_str(&removed[1][word.len()..]);
        if has_more {
            words[at - 3].pop();
            words.insert(at - 2, removed[0].clone());
        }
    } else if ends_in_comma(0) {
        words.remove(at);
    } else if ends_in_comma(1) {
        words.remove(at);
        words[at - 1].pop();
    } else if is_joiner(at + 1) {
        words.drain(at..at + 2);
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_stays_a_list_without_one_of_its_words() {
        for (text, word, left) in [
            ("one of a, b, c", "a", "one of b, c"),
            ("one of a, b, c", "b", "one of a, c"),
            ("one of a, b, c", "c", "one of a, b"),
            ("unset with a, b or c here", "c", "unset with a or b here"),
            ("unset with a, b or c", "b", "unset with a or c"),
            ("unset with a or b, unless c", "b", "unset with a, unless c"),
            ("unset with a and b", "a", "unset with b"),
            ("needed with a", "a", "needed with a"),
            ("one of ab, b", "a", "one of ab, b"),
        ] {
            assert_eq!(without_listed(text, word), left);
        }
    }
}
