//! Small parts of messages.

use std::collections::BTreeSet;
use std::fmt::Display;

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few, and how many more there are.
pub(crate) fn listed(names: &BTreeSet<String>) -> String {
    const SHOWN: usize = 10;
    let shown = names.iter().take(SHOWN).map(String::as_str).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

/// Text from an input, fit for one line of a message: its control characters are spelled out.
pub(crate) fn visible(text: impl Display) -> String {
    let spell =
        |letter: char| if letter.is_control() { format!("\\x{:02x}", u32::from(letter)) } else { letter.into() };
    text.to_string().chars().map(spell).collect()
}
