//! The globs of `--skip-rule`.

use std::collections::HashMap;

use crate::overlay::item::{Route, RouteId};
use crate::wildcard::Wildcard;

pub(crate) struct Skip {
    pub written: String,
    glob: Wildcard,
    /// `service`, for `service/*`.
    topic: Option<String>,
}

impl Skip {
    pub(crate) fn new(glob: &str) -> Self {
        Self {
            written: glob.to_owned(),
            glob: Wildcard::ignoring_case(glob),
            topic: glob.strip_suffix("/*").filter(|topic| !topic.is_empty()).map(str::to_owned),
        }
    }

    pub(crate) fn matches_id(&self, id: &str) -> bool {
        self.glob.matches(id)
    }

    /// The items that it leaves out: by their own or former ids, by those of the rules that they are part of, or by their topics.
    pub(crate) fn routes<'r>(&'r self, routes: &'r [Route]) -> impl Iterator<Item = RouteId> {
        let topics = self.topic.as_ref().map(|wanted| (wanted, Topics::new(routes)));
        let is_skipped = move |route: &Route| {
            self.matches_id(&route.id())
                || route.former_ids().iter().any(|id| self.matches_id(id))
                || route.part_of().is_some_and(|whole| self.matches_id(whole))
                || topics.as_ref().is_some_and(|(wanted, topics)| topics.of(route).eq_ignore_ascii_case(wanted))
        };
        (0..routes.len()).filter(move |id| routes[*id].application().is_some() && is_skipped(&routes[*id]))
    }
}

/// A generated item states no topic. It has that of the written item with its id, or else the first of its type.
struct Topics<'r> {
    by_id: HashMap<String, &'r str>,
    by_target: HashMap<&'r str, &'r str>,
}

impl<'r> Topics<'r> {
    fn new(routes: &'r [Route]) -> Self {
        let builtin = routes.iter().rev().filter(|route| route.layer.is_builtin());
        let stated = builtin.filter_map(|route| Some((route, stated_topic(route)?)));
        Self {
            by_id: stated.clone().map(|(route, topic)| (route.id(), topic)).collect(),
            by_target: stated.map(|(route, topic)| (route.target.name(), topic)).collect(),
        }
    }

    fn of<'a>(&'a self, route: &'a Route) -> &'a str {
        let borrowed = || self.by_id.get(&route.id()).or(self.by_target.get(route.target.name())).copied();
        stated_topic(route).or_else(|| borrowed().filter(|_| route.layer.is_builtin())).unwrap_or_default()
    }
}

fn stated_topic(route: &Route) -> Option<&str> {
    route.application()?.item.topic.as_deref()
}
