//! Things that overlays define by name.

use std::collections::HashMap;

use crate::error::Result;
use crate::overlay::item::Location;
use crate::overlay::scope::layer::Layer;

/// A name hides an earlier layer's, but not from that layer, so a new built-in name breaks no user's overlay.
pub(crate) struct Names<T> {
    /// What they are, for messages.
    noun: &'static str,
    defined: HashMap<(String, Layer), (T, Location)>,
}

impl<T> Names<T> {
    pub(crate) fn new(noun: &'static str) -> Self {
        Self { noun, defined: HashMap::new() }
    }

    pub(crate) fn define(&mut self, name: &str, layer: Layer, value: T, location: &Location) -> Result<()> {
        match self.defined.insert((name.to_owned(), layer), (value, location.clone())) {
            None => Ok(()),
            Some((_, Location { file, line })) => {
                Err(location.error(format!("the {} `{name}` is already defined in {file}, line {line}", self.noun)))
            }
        }
    }

    pub(crate) fn get(&self, name: &str, layer: Layer) -> std::result::Result<&T, String> {
        let found = layer.and_earlier().find_map(|layer| self.defined.get(&(name.to_owned(), layer)));
        found.map(|(value, _)| value).ok_or_else(|| {
            let hint = crate::suggest::hint(name, self.defined.keys().map(|(name, _)| name.as_str()));
            format!("there is no {} `{name}`{hint}", self.noun)
        })
    }

    /// By name, and then by layer.
    pub(crate) fn sorted(&self) -> Vec<(&str, &T)> {
        let mut all: Vec<_> = self.defined.iter().collect();
        all.sort_by_key(|(key, _)| *key);
        all.into_iter().map(|((name, _), (value, _))| (name.as_str(), value)).collect()
    }
}
