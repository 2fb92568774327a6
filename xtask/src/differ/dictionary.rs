//! Values that are likely to sit on either side of a check.

use anyhow::Result;
use fastrand::Rng;
use regex_lite::Regex;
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

pub(super) struct Dictionary {
    groups: Vec<(Regex, Vec<String>)>,
}

impl Dictionary {
    pub(super) fn new() -> Result<Self> {
        let groups: Vec<Group> = kubeschema::internals::strict_document(include_str!("dictionary.yaml"))?;
        let groups = groups.into_iter().map(|group| Ok((Regex::new(&group.fields)?, group.strings)));
        Ok(Self { groups: groups.collect::<Result<_>>()? })
    }

    /// Mostly from a group that suits the field, and most often from the narrowest, which comes last.
    pub(super) fn string(&self, field: &str, rng: &mut Rng) -> String {
        let (field, anything) = (field.to_lowercase(), rng.f32() < 0.1);
        let groups: Vec<_> = self.groups.iter().filter(|(fields, _)| anything || fields.is_match(&field)).collect();
        let group = if !anything && rng.f32() < 0.3 { groups.last() } else { rng.choice(&groups) };
        group.and_then(|(_, strings)| rng.choice(strings)).cloned().unwrap_or_default()
    }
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
        let (dictionary, mut rng) = (Dictionary::new().unwrap(), Rng::with_seed(1));
        let mut urls = |field| (0..300).filter(|_| dictionary.string(field, &mut rng).starts_with("https:")).count();
        assert!(urls("url") > 10 * urls("clusterIP").max(1));
    }

    #[test]
    fn tweaks_reach_both_sides_of_a_length_limit() {
        let mut rng = Rng::with_seed(1);
        let lengths: Vec<usize> = (0..500).map(|_| tweak("wéb", &mut rng).chars().count()).collect();
        assert!([63, 64, 253, 254].iter().all(|length| lengths.contains(length)));
    }
}
