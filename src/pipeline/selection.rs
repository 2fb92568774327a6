//! Which kinds and types a build is for: all of them, or those that `--only` names.

use std::collections::HashSet;

use crate::error::Error;
use crate::model::{Kind, Model, Role, short_name};
use crate::overlay::Layer;
use crate::overlay::scope::target::Target;

pub(super) struct Selection {
    /// Each name, read as a type and as a kind.
    names: Vec<(Target, Option<Target>)>,
}

impl Selection {
    pub(super) fn new(only: &[String]) -> Self {
        Self {
            names: only
                .iter()
                .map(|name| (Target::of_type(name, Layer::User), Target::of_kind(name, Layer::User).ok()))
                .collect(),
        }
    }

    pub(super) fn is_everything(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn has_type(&self, name: &str) -> bool {
        self.is_everything() || self.names.iter().any(|(as_type, _)| as_type.matches_type(name))
    }

    pub(super) fn has_kind(&self, kind: &Kind) -> bool {
        self.has_type(&kind.type_name)
            || self.names.iter().any(|(_, as_kind)| as_kind.as_ref().is_some_and(|target| target.matches_kind(kind)))
    }

    /// The chosen kinds, and the other types that are chosen or that those refer to.
    pub(super) fn roots<'a>(&self, model: &'a Model) -> (Vec<&'a Kind>, Vec<&'a str>) {
        let mut reached = Model::default();
        let chosen_kinds = model.kinds.iter().filter(|kind| self.has_kind(kind)).map(|kind| &kind.type_name);
        for name in
            chosen_kinds.chain(model.types.keys().filter(|name| self.has_type(name))).filter(|_| !self.is_everything())
        {
            reached.adopt(model, name);
        }
        let is_reached = |name: &str| self.is_everything() || reached.types.contains_key(name);
        let kinds: Vec<&Kind> = model.kinds.iter().filter(|kind| is_reached(&kind.type_name)).collect();
        let of_kinds: HashSet<&str> =
            kinds.iter().filter(|kind| kind.role != Role::Envelope).map(|kind| kind.type_name.as_str()).collect();
        (
            kinds,
            model
                .types
                .keys()
                .map(String::as_str)
                .filter(|name| is_reached(name) && !of_kinds.contains(name))
                .collect(),
        )
    }

    /// For each name, an error unless it matches something.
    pub(super) fn unmatched<'a>(&self, models: impl Iterator<Item = &'a Model> + Clone) -> Vec<Option<Error>> {
        let types = || models.clone().flat_map(|model| model.types.keys());
        let fault = |(as_type, as_kind): &(Target, Option<Target>)| {
            let mut kinds = models.clone().flat_map(|model| &model.kinds);
            let is_kind = as_kind.as_ref().is_some_and(|target| kinds.any(|kind| target.matches_kind(kind)));
            if is_kind || types().any(|name| as_type.matches_type(name)) {
                return None;
            }
            let others = types().map(|name| short_name(name)).filter(|name| *name != as_type.text);
            let hint = crate::suggest::hint(as_type.name(), others);
            Some(Error::new(format!("no kind or type matches `{}`{hint}", as_type.text)))
        };
        self.names.iter().map(fault).collect()
    }
}
