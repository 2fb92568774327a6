//! Reads what a spec or a CRD says only in its descriptions: that something is deprecated, and what a value means.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::graph::node::Node;
use crate::model::constraint::plain_text;
use crate::model::text::Text;

const VALUES_HEADING: &str = "Possible enum values:";
const WORD: &str = "deprecated";
const LONGEST_ADVICE: usize = 240;

/// The values that a field is known to take, each with its meaning. That comes from an overlay, or else from the
/// lines that a server adds to the field's description.
pub(crate) fn known_values(node: &Node) -> Vec<(String, Option<String>)> {
    let values: IndexSet<String> = match &node.choices {
        Some(choices) => choices.iter().filter(|value| !value.is_null()).map(plain_text).collect(),
        None => node.meanings.iter().map(|(value, _)| (*value).to_owned()).collect(),
    };
    let description = node.description().filter(|text| !values.is_empty() && text.json().contains(VALUES_HEADING));
    let description = description.map(Text::plain).unwrap_or_default();
    let lines = description.lines().filter_map(|line| line.strip_prefix(" - `\"")?.split_once("\"`"));
    let described = lines.map(|(value, meaning)| (value, meaning.trim_start_matches([' ', ':', '-'])));
    let described = described.filter(|(_, meaning)| !meaning.is_empty());
    let meanings: HashMap<&str, &str> = described.rev().chain(node.meanings.iter().copied()).collect();
    values.iter().map(|value| (value.clone(), meanings.get(&**value).map(|meaning| (*meaning).to_owned()))).collect()
}

/// "Use x." from "Deprecated: Use x.", for a sentence that says "deprecated" itself.
pub(crate) fn without_label(advice: &str) -> &str {
    advice.split_once(": ").filter(|(label, _)| label.eq_ignore_ascii_case(WORD)).map_or(advice, |(_, rest)| rest)
}

/// The words that call the kind or the field `name` deprecated, and the advice that follows them. A description may
/// also say that of one value, or of something else.
pub(crate) fn deprecation(name: &str, description: Option<&Text>) -> Option<String> {
    let description = description.filter(|text| text.json().contains(&WORD[1..]) || text.json().contains("DEPRECATED"));
    let text = description?.plain();
    // ASCII only, so that the positions are those of the text.
    let lower = text.to_ascii_lowercase();
    let start = lower.match_indices(WORD).find_map(|(position, _)| {
        let (before, after) = (&lower[..position], &lower[position + WORD.len()..]);
        let start = sentence_start(before);
        let is_capital = text[position..].starts_with('D');
        let is_label = match before[start..].trim_matches([' ', '(', '[', '*', '+', '`']).is_empty() {
            true => is_label(name, after, start == 0),
            false => is_capital && after.starts_with(':'),
        };
        if is_label {
            Some(before.trim_end_matches(['(', '[']).len())
        } else {
            is_about(name, &before[start..], after).then_some(start)
        }
    })?;
    let paragraph = text[start..].split("\n\n").next().unwrap_or_default();
    let words = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(match words.char_indices().nth(LONGEST_ADVICE) {
        Some((end, _)) => {
            words[..end].rfind(". ").map_or_else(|| format!("{}…", &words[..end]), |end| words[..=end].into())
        }
        None => words,
    })
}

fn sentence_start(before: &str) -> usize {
    let ends = [". ", ".\n", "\n\n", ": "].into_iter().filter_map(|end| before.rfind(end));
    ends.max().map_or(0, |end| end + 2)
}

/// Whether the word, at the start of a sentence, is a label: "Deprecated: use x", but not "deprecated tells whether".
fn is_label(name: &str, after: &str, is_first_word: bool) -> bool {
    let next = after.trim_start_matches(' ');
    match next.chars().next() {
        // In the middle of a text, "(Deprecated)" follows one of the values.
        Some(')') => is_first_word,
        Some(letter) if letter.is_alphanumeric() => next.len() < after.len() && !name.eq_ignore_ascii_case(WORD),
        _ => true,
    }
}

/// Whether a sentence that starts with `before` says the word of the field itself: "This field is now deprecated".
fn is_about(name: &str, before: &str, after: &str) -> bool {
    const FILLERS: [&str; 9] = ["is", "are", "was", "has", "been", "being", "now", "a", "the"];
    const NOUNS: [&str; 9] = ["field", "api", "type", "resource", "option", "property", "version", "setting", "kind"];
    let name = name.to_ascii_lowercase();
    let all = before.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let words: Vec<&str> = all.collect();
    let has_verb = words.iter().any(|word| FILLERS[..4].contains(word));
    let subject: Vec<&str> = words.into_iter().filter(|word| !FILLERS.contains(word)).collect();
    let is_itself = match subject[..] {
        [only] => only == "this" || only == name || NOUNS.contains(&only),
        [first, second] => (first == "this" || first == name) && NOUNS.contains(&second),
        _ => false,
    };
    has_verb && is_itself && !after.starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(name: &str, description: &str) -> Option<String> {
        deprecation(name, Some(&Text::new(description)))
    }

    #[test]
    fn what_is_said_of_the_field_itself_counts() {
        for (description, expected) in [
            ("The size.\n\nDeprecated: use\nlength.\n\nMore.", "Deprecated: use length."),
            ("The size, in mm Deprecated: use length.", "Deprecated: use length."),
            ("DEPRECATED - use length", "DEPRECATED - use length"),
            ("(Deprecated) The size.", "(Deprecated) The size."),
            ("Größe. This field is now deprecated, so use length.", "This field is now deprecated, so use length."),
            ("`size` has been deprecated.", "`size` has been deprecated."),
            ("The size. Deprecated in favour of length.", "Deprecated in favour of length."),
        ] {
            assert_eq!(advice("size", description).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_is_said_of_a_value_or_of_something_else_does_not() {
        for (name, description) in [
            ("policy", "One of Keep and Reuse (deprecated)."),
            ("policy", "Reuse: takes it again. (Deprecated) Keep: does not."),
            ("class", "The annotation is deprecated."),
            ("deprecated", "deprecated tells whether this version is deprecated."),
            ("count", "DeprecatedCount of things."),
        ] {
            assert_eq!(advice(name, description), None, "{description}");
        }
    }
}
