//! The proven releases, and which of them had each field. `cargo xtask snapshot` writes the file.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::release::Minor;
use super::text::without_enum_values;
use crate::digest::Digest;

pub(crate) const HISTORY: &str = include_str!("../../snapshot/history.json");

/// The minors that the overlays are proven on, oldest first.
pub(crate) fn proven_releases() -> &'static [Minor] {
    #[derive(Deserialize)]
    struct Header<'a> {
        #[serde(borrow)]
        releases: Vec<&'a str>,
    }
    static RELEASES: LazyLock<Vec<Minor>> = LazyLock::new(|| {
        let header: Header = serde_json::from_str(HISTORY).expect("the bundled history is valid");
        header.releases.into_iter().filter_map(Minor::parse).collect()
    });
    &RELEASES
}

pub(crate) fn is_proven(release: Minor) -> bool {
    proven_releases().contains(&release)
}

pub(crate) fn newest_release() -> Minor {
    proven_releases()[proven_releases().len() - 1]
}

/// When the proven releases had a field, and what its description was in the last of them.
pub(crate) struct FieldHistory {
    pub first: Minor,
    pub last: Minor,
    digest: Option<&'static str>,
}

type TypeHistories = HashMap<&'static str, HashMap<&'static str, Vec<&'static str>>>;

fn histories() -> &'static TypeHistories {
    #[derive(Deserialize)]
    #[serde(bound(deserialize = "'de: 'static"))]
    struct History {
        types: TypeHistories,
    }
    static TYPES: LazyLock<TypeHistories> =
        LazyLock::new(|| serde_json::from_str::<History>(HISTORY).expect("the bundled history is valid").types);
    &TYPES
}

pub(crate) fn knows_type(type_name: &str) -> bool {
    histories().contains_key(type_name)
}

pub(crate) fn field_history(type_name: &str, field: &str) -> Option<FieldHistory> {
    let entry = histories().get(type_name)?.get(field)?;
    let minor = |index: usize| Minor::parse(entry.get(index)?);
    Some(FieldHistory { first: minor(0)?, last: minor(1)?, digest: entry.get(2).copied() })
}

impl FieldHistory {
    pub(crate) fn spans(&self, release: Minor) -> bool {
        (self.first..=self.last).contains(&release)
    }

    pub(crate) fn had_description(&self, description: &str) -> bool {
        // Upstream sometimes changes only the case of the first letter.
        let description = description.trim_start();
        let (first, rest) = description.split_at_checked(1).unwrap_or(("", description));
        let spellings = [first.to_ascii_lowercase() + rest, first.to_ascii_uppercase() + rest];
        self.digest.is_none_or(|known| spellings.iter().any(|text| description_digest(text) == known))
    }
}

pub(crate) fn description_digest(description: &str) -> String {
    Digest::of(without_enum_values(description).trim()).short(4)
}
