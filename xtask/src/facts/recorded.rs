//! Reads a generated overlay as it is now, to compare it with what a server shows or to keep facts from it.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Field, path_of};
use crate::lab::Release;
use crate::workspace;

pub(super) struct Recorded(Vec<Entry>);

#[derive(Deserialize)]
struct Entry {
    r#type: String,
    #[serde(default)]
    except: BTreeSet<String>,
    fields: Value,
}

/// What holds for a field in one release.
pub(super) struct Fact<'r> {
    pub keywords: &'r Value,
    pub except: &'r BTreeSet<String>,
}

impl Recorded {
    pub(super) fn load(task: &str) -> Result<Self> {
        let path = path_of(task)?;
        Self::parse(&workspace::read(&path)?).with_context(|| path.display().to_string())
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        Ok(Self(kubeschema::internals::strict_documents(text)?))
    }

    pub(super) fn facts(&self, (type_name, field): &Field, release: Release) -> Vec<Fact<'_>> {
        let mut facts = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.r#type == *type_name) {
            let variants = match entry.fields.get(field) {
                Some(Value::Array(several)) => &several[..],
                Some(only) => std::slice::from_ref(only),
                None => &[],
            };
            let holding = variants.iter().filter(|variant| covers(variant, release));
            facts.extend(holding.map(|keywords| Fact { keywords, except: &entry.except }));
        }
        facts
    }

    pub(super) fn pointer(&self, field: &Field, release: Release) -> Option<bool> {
        self.facts(field, release).first()?.keywords["pointer"].as_bool()
    }
}

fn covers(variant: &Value, release: Release) -> bool {
    let bound = |key: &str| variant[key].as_str().and_then(|minor| minor.parse().ok()).unwrap_or(release);
    (bound("since")..=bound("until")).contains(&release)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::PROVEN;

    #[test]
    fn recorded_facts_keep_their_ranges() {
        let text = "version: 1\ntype: T\nfields:\n  a: {pointer: false}\n---\ntype: U\nfields:\n  b: [{pointer: true, since: \"1.29\"}]";
        let recorded = Recorded::parse(text).unwrap();
        let get = |type_name: &str, field: &str, release| recorded.pointer(&(type_name.into(), field.into()), release);
        assert_eq!(
            [get("T", "a", PROVEN[0]), get("U", "b", PROVEN[0]), get("U", "b", PROVEN[2])],
            [Some(false), None, Some(true)]
        );
    }
}
