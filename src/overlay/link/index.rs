//! Which routes start at a type or a kind.

use std::collections::HashMap;

use crate::overlay::item::{Route, RouteId};
use crate::overlay::scope::target::Aim;

/// Routes by the last segment of their target, so that a type is not tried against thousands of them.
#[derive(Default)]
pub(crate) struct Index {
    by_name: HashMap<String, Vec<RouteId>>,
    any_name: Vec<RouteId>,
}

impl Index {
    pub(crate) fn new(routes: &[Route]) -> Self {
        let mut index = Self::default();
        for (id, route) in routes.iter().enumerate() {
            let name = route.target.name();
            if name.contains('*') || matches!(route.target.aim, Aim::Class(_)) {
                index.any_name.push(id);
            } else {
                index.by_name.entry(name.to_owned()).or_default().push(id);
            }
        }
        index
    }
    /// The routes that may start at a type or a kind of this name.
    pub(crate) fn candidates(&self, name: &str) -> impl Iterator<Item = RouteId> {
        self.by_name.get(name).into_iter().flatten().chain(&self.any_name).copied()
    }
}
