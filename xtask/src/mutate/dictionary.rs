//! Numbers and strings that are likely to sit on either side of one of the server's checks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use fastrand::Rng;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

/// The limits that the server's checks use. Each is tried with its neighbours.
const BOUNDS: [i64; 26] = [
    0,
    0,
    1,
    1,
    3,
    10,
    16,
    30,
    64,
    100,
    128,
    255,
    511,
    600,
    1000,
    1800,
    3600,
    10_000,
    65_535,
    86_400,
    100_000,
    1_000_000_000,
    i32::MAX as i64,
    i32::MIN as i64,
    1 << 32,
    i64::MAX,
];
const LENGTHS: [usize; 12] = [15, 52, 58, 63, 63, 63, 128, 253, 253, 256, 1024, 4096];
const SIZES: [usize; 12] = [2, 3, 4, 8, 10, 16, 20, 32, 64, 100, 128, 256];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    fields: String,
    strings: Vec<String>,
}

/// Each with the pattern for the names of the fields that it suits.
static GROUPS: LazyLock<Vec<(Regex, Vec<String>)>> = LazyLock::new(|| {
    let groups: Vec<Group> =
        kubeschema::internals::strict_document(include_str!("dictionary.yaml")).expect("valid YAML");
    groups.into_iter().map(|group| (Regex::new(&group.fields).expect("a valid pattern"), group.strings)).collect()
});

/// Mostly from a group that suits the field, and most often from the narrowest, which comes last.
pub(super) fn string(field: &str, rng: &mut Rng) -> String {
    let (field, anything) = (field.to_lowercase(), rng.f32() < 0.1);
    let groups: Vec<_> = GROUPS.iter().filter(|(fields, _)| anything || fields.is_match(&field)).collect();
    let group = if !anything && rng.f32() < 0.3 { groups.last() } else { rng.choice(&groups) };
    group.and_then(|(_, strings)| rng.choice(strings)).cloned().unwrap_or_default()
}

/// One of the strings of any group that match a pattern. If only Go can compile the pattern, they all do.
pub(super) fn matching(pattern: &str, rng: &mut Rng) -> Option<String> {
    static BY_PATTERN: LazyLock<Mutex<HashMap<String, Vec<&String>>>> = LazyLock::new(Mutex::default);
    let mut by_pattern = BY_PATTERN.lock().unwrap_or_else(PoisonError::into_inner);
    let strings = by_pattern.entry(pattern.to_owned()).or_insert_with(|| {
        let (regex, all) = (Regex::new(pattern).ok(), GROUPS.iter().flat_map(|(_, strings)| strings));
        all.filter(|text| regex.as_ref().is_none_or(|regex| regex.is_match(text))).collect()
    });
    rng.choice(strings.iter().copied()).cloned()
}

pub(super) fn integer(current: &Value, rng: &mut Rng) -> Value {
    let centre = match current.as_i64() {
        Some(current) if rng.f32() < 0.25 => current,
        _ => BOUNDS[rng.usize(..BOUNDS.len())],
    };
    json!(centre.saturating_add(rng.i64(-1..=1)))
}

/// A list's or a map's size, at a limit or just past it.
pub(super) fn size(rng: &mut Rng) -> usize {
    SIZES[rng.usize(..SIZES.len())] + rng.usize(..2)
}

/// A near miss of a string.
pub(super) fn tweak(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let odd = rng.choice(['-', '.', '_', '/', ' ', ':', '*', '%', '=', 'A', '0', 'é', '\n']).unwrap_or('-');
    let inside = rng.usize(..=characters.len());
    match rng.u8(..9) {
        0 => return text.to_uppercase(),
        1 => return text.to_lowercase(),
        2 => characters.insert(0, odd),
        3 => characters.push(odd),
        4 => characters.insert(inside, odd),
        5 => characters.truncate(inside),
        choice => {
            let length = LENGTHS[rng.usize(..LENGTHS.len())] + rng.usize(..2);
            // Dots keep each label of a long name short, and a wide letter tells bytes from characters.
            let filler = if choice == 6 {
                "aaaaaaaaa."
            } else if rng.f32() < 0.1 {
                "é"
            } else {
                "a"
            };
            let padding = filler.chars().cycle().take(length.saturating_sub(characters.len()));
            let at = if rng.bool() { 0 } else { characters.len() };
            characters.splice(at..at, padding.collect::<Vec<_>>());
        }
    }
    characters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_mostly_gets_strings_of_its_own_sort() {
        let mut rng = Rng::with_seed(1);
        let mut urls = |field| (0..300).filter(|_| string(field, &mut rng).starts_with("https:")).count();
        assert!(urls("url") > 10 * urls("clusterIP").max(1));
    }

    #[test]
    fn tweaks_reach_both_sides_of_a_length_limit() {
        let mut rng = Rng::with_seed(1);
        let lengths: Vec<usize> = (0..500).map(|_| tweak("wéb", &mut rng).chars().count()).collect();
        assert!([63, 64, 253, 254].iter().all(|length| lengths.contains(length)));
    }
}
