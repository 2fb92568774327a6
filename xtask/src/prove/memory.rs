//! Caches a server's verdicts on disk. A release always gives an object the same verdict, and most examples outlive an edit.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;

use crate::oracle::Verdict;

/// By the object's JSON.
#[derive(Default)]
pub(super) struct Memory(HashMap<String, Verdict>);

impl Memory {
    /// A missing or damaged file only costs the time to ask again.
    pub(super) fn load(path: &Path) -> Self {
        Self(fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    pub(super) fn save(mut self, path: &Path) -> Result<()> {
        self.0.retain(|_, verdict| !matches!(verdict, Verdict::Unknown(_)));
        let bytes = serde_json::to_vec(&self.0)?;
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::write(path, bytes))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// A verdict for each object, in order. Each new object is asked once.
    pub(super) fn verdicts(
        &mut self,
        objects: &[&Value],
        ask: impl Fn(&Value) -> Result<Verdict> + Sync,
    ) -> Result<Vec<Verdict>> {
        let keys: Vec<String> = objects.iter().map(ToString::to_string).collect();
        let new: HashMap<_, _> = keys.iter().zip(objects).filter(|(key, _)| !self.0.contains_key(*key)).collect();
        let answers = new.into_par_iter().map(|(key, object)| Ok((key.clone(), ask(object)?)));
        self.0.extend(answers.collect::<Result<Vec<_>>>()?);
        Ok(keys.iter().map(|key| self.0[key].clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn verdicts_are_remembered_but_unknown_answers_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/verdicts.json");
        let objects = [&json!(1), &json!(2)];
        let mut memory = Memory::load(&path);
        let first = |object: &Value| Ok(if object == 1 { Verdict::Accept } else { Verdict::Unknown("busy".into()) });
        memory.verdicts(&objects, first).unwrap();
        memory.save(&path).unwrap();
        let again = Memory::load(&path).verdicts(&objects, |_| Ok(Verdict::Reject(Vec::new()))).unwrap();
        assert_eq!(again, [Verdict::Accept, Verdict::Reject(Vec::new())]);
    }
}
