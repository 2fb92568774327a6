//! The known releases, and which of them had each field. `cargo xtask snapshot` writes the files.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::release::Minor;
use super::text::without_enum_values;
use crate::digest::Digest;

/// Of the releases that servers have proven.
const PROVEN: &str = include_str!("../../snapshot/history.json");
/// Of the later ones, whose rules were read from upstream's source.
const READ: &str = include_str!("../../snapshot/read/history.json");

fn releases_of(history: &str) -> Vec<Minor> {
    #[derive(Deserialize)]
    struct Header<'a> {
        #[serde(borrow)]
        releases: Vec<&'a str>,
    }
    let header: Header = serde_json::from_str(history).expect("the bundled history is valid");
    header.releases.into_iter().filter_map(Minor::parse).collect()
}

/// The minors that the overlays are proven on, oldest first.
pub(crate) fn proven_releases() -> &'static [Minor] {
    static RELEASES: LazyLock<Vec<Minor>> = LazyLock::new(|| releases_of(PROVEN));
    &RELEASES
}

pub(crate) fn read_releases() -> &'static [Minor] {
    static RELEASES: LazyLock<Vec<Minor>> = LazyLock::new(|| releases_of(READ));
    &RELEASES
}

/// The proven and then the read ones.
pub(crate) fn known_releases() -> impl DoubleEndedIterator<Item = Minor> + Clone {
    proven_releases().iter().chain(read_releases()).copied()
}

pub(crate) fn is_proven(release: Minor) -> bool {
    proven_releases().contains(&release)
}

pub(crate) fn is_read(release: Minor) -> bool {
    read_releases().contains(&release)
}

/// The newest proven release, which is built by default.
pub(crate) fn newest_release() -> Minor {
    proven_releases()[proven_releases().len() - 1]
}

pub(crate) fn newest_known() -> Minor {
    read_releases().last().copied().unwrap_or_else(newest_release)
}

/// When the known releases had a field, and what its description was in the last of them.
#[derive(Clone, Copy)]
pub(crate) struct FieldHistory {
    pub first: Minor,
    pub last: Minor,
    digest: Option<&'static str>,
}

pub(crate) type TypeHistory = HashMap<&'static str, FieldHistory>;

pub(crate) fn types() -> &'static HashMap<&'static str, TypeHistory> {
    #[derive(Deserialize)]
    #[serde(bound(deserialize = "'de: 'static"))]
    struct History {
        types: HashMap<&'static str, HashMap<&'static str, Vec<&'static str>>>,
    }
    static TYPES: LazyLock<HashMap<&'static str, TypeHistory>> = LazyLock::new(|| {
        let parse = |text| serde_json::from_str::<History>(text).expect("the bundled history is valid").types;
        let minor = |text| Minor::parse(text).expect("the bundled history is valid");
        let mut types: HashMap<_, TypeHistory> = HashMap::new();
        for (name, fields) in parse(PROVEN).into_iter().chain(parse(READ)) {
            let known = types.entry(name).or_default();
            for (field, record) in fields {
                let first = known.get(field).map_or(minor(record[0]), |earlier| earlier.first);
                known.insert(field, FieldHistory { first, last: minor(record[1]), digest: record.get(2).copied() });
            }
        }
        types
    });
    &TYPES
}

pub(crate) fn knows_type(type_name: &str) -> bool {
    types().contains_key(type_name)
}

pub(crate) fn field_history(type_name: &str, field: &str) -> Option<FieldHistory> {
    types().get(type_name)?.get(field).copied()
}

impl FieldHistory {
    pub(crate) fn spans(&self, release: Minor) -> bool {
        (self.first..=self.last).contains(&release)
    }

    pub(crate) fn had_description(&self, description: &str) -> bool {
        self.digest.is_none_or(|known| description_digest(description) == known)
    }
}

/// Of the words alone, since upstream often changes only case, quotes or line breaks.
pub(crate) fn description_digest(description: &str) -> String {
    let text = without_enum_values(description).to_lowercase();
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    Digest::of(words.join(" ")).short(4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptions_are_compared_by_their_words() {
        assert_eq!(description_digest("One of `Fast`\nor \"Slow\"."), description_digest("one of Fast or Slow"));
        assert_ne!(description_digest("One of Fast or Slow"), description_digest("One of Fast, Idle or Slow"));
    }
}
