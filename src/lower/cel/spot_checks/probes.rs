//! Questions that tell two texts apart. Each is a pattern, and equal texts give the same answer to it in any engine.

use std::sync::{Arc, LazyLock};

use self::Probe::{Even, FirstAtEvenPlace, LengthOtherThan, Odd};
use crate::lower::cond::Cond;

/// Every probe matches the empty text, which is what a field that is left out reads as.
#[derive(Clone, Copy)]
enum Probe {
    /// The text holds an even number of the characters that have this bit in their code.
    Even(usize),
    Odd(usize),
    /// The first of these letters, if there is one, follows an even number of characters. Swapped letters change that.
    FirstAtEvenPlace(&'static str),
    /// The length is not this number plus a multiple of that one.
    LengthOtherThan(usize, usize),
}

/// A character's code is its place here, from 1 to 31 and then from 1 again.
const CODED: &str = "abcdefghijklmnopqrstuvwxyz-0123456789";
/// Python's `$` also matches before a final newline. With this, so does everyone's.
const END: &str = r"\n*$";

/// The first ten see any one letter that is added, dropped or replaced. The later ones match more texts, so they still
/// have a say where a list is long.
#[rustfmt::skip]
const FOR_NAMES: [Probe; 22] = [
    Even(0), Odd(0), Even(1), Odd(1), Even(2), Odd(2), Even(3), Odd(3), Even(4), Odd(4),
    FirstAtEvenPlace("p-r"), FirstAtEvenPlace("a-c"), FirstAtEvenPlace("g-k"), FirstAtEvenPlace("d-f"),
    LengthOtherThan(1, 3), LengthOtherThan(2, 3), LengthOtherThan(3, 3),
    LengthOtherThan(1, 5), LengthOtherThan(2, 5), LengthOtherThan(3, 5), LengthOtherThan(4, 5), LengthOtherThan(5, 5),
];
/// Enough of those for two single texts.
pub(crate) const FOR_A_PAIR: usize = 14;

/// Some keys, and a probe for their values. Labels often repeat a value, so each pattern parts the customary keys in
/// another way. The most telling come first.
#[rustfmt::skip]
const FOR_ENTRIES: [(&str, Probe); 24] = [
    ("^[^/]*$", Even(0)), ("(app|name)$", Odd(0)), ("^[^a]", Odd(2)), ("^[^a]", Even(2)),
    ("(app|name)$", Even(1)), ("(app|name)$", Odd(1)), ("[^e]$", Even(4)), ("[^e]$", Odd(4)),
    ("e$", LengthOtherThan(2, 5)), ("(app|name)$", Odd(2)), ("^a", Even(2)), ("^[n-z]", Even(0)),
    ("[^e]$", FirstAtEvenPlace("p-r")), ("^[n-z]", Odd(0)), ("e$", LengthOtherThan(3, 3)), ("t$", Odd(0)),
    ("^a", Odd(3)), ("ce$", Even(1)), ("[^e]$", FirstAtEvenPlace("a-c")), ("(app|name)$", FirstAtEvenPlace("d-f")),
    ("e$", Odd(4)), ("^[^/]*$", Even(3)), ("ce$", Odd(1)), ("/", Even(3)),
];

pub(crate) static NAMES: LazyLock<Vec<Cond>> = LazyLock::new(|| FOR_NAMES.map(Probe::condition).into());
pub(crate) static ENTRIES: LazyLock<Vec<(Arc<str>, Cond)>> =
    LazyLock::new(|| FOR_ENTRIES.map(|(keys, probe)| (keys.into(), probe.condition())).into());

impl Probe {
    fn condition(self) -> Cond {
        let pairs = |set: &str| format!("([^{set}]|[{set}][^{set}]*[{set}])*$");
        Cond::pattern(match self {
            Even(bit) => format!("^{}", pairs(&with_bit(bit))),
            Odd(bit) => format!("^{END}|^[^{0}]*[{0}]{1}", with_bit(bit), pairs(&with_bit(bit))),
            FirstAtEvenPlace(set) => format!("^([^{set}]{{2}})*([{set}]|[^{set}]?$)"),
            LengthOtherThan(length, step) => {
                let (shorter, longer, slack) = (length - 1, length + 1, step - 2);
                format!(r"^([\s\S]{{0,{shorter}}}|[\s\S]{{{longer},{}}}([\s\S]{{{step}}})*){END}", longer + slack)
            }
        })
    }
}

/// The inside of a class.
fn with_bit(bit: usize) -> String {
    let members = CODED.chars().enumerate().filter(|(place, _)| (place % 31 + 1) >> bit & 1 == 1);
    let mut runs: Vec<(char, char)> = Vec::new();
    for (_, member) in members {
        match runs.last_mut() {
            Some((_, last)) if *last as u8 + 1 == member as u8 => *last = member,
            _ => runs.push((member, member)),
        }
    }
    let print = |(first, last): &(char, char)| match *last as u8 - *first as u8 {
        _ if *first == '-' => r"\-".to_owned(),
        0 => first.to_string(),
        1 => format!("{first}{last}"),
        _ => format!("{first}-{last}"),
    };
    runs.iter().map(print).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(text: &str) -> Vec<bool> {
        NAMES[..FOR_A_PAIR].iter().map(|probe| probe.holds(&text.into())).collect()
    }

    #[test]
    fn every_probe_matches_the_empty_text() {
        assert!(NAMES.iter().chain(ENTRIES.iter().map(|(_, probe)| probe)).all(|probe| probe.holds(&"".into())));
    }

    #[test]
    fn one_letter_more_or_less_or_another_is_always_seen() {
        let letters = || ('a'..='z').chain(['-']);
        for first in letters() {
            assert_ne!(answers(&format!("da{first}ta")), answers("data"), "{first}");
            for second in letters().filter(|second| *second != first) {
                assert_ne!(answers(&format!("da{first}a")), answers(&format!("da{second}a")), "{first} {second}");
            }
        }
    }
}
