//! The routes that have started above a place and not yet ended, and what they do to each other.

use crate::cel::Expression;
use crate::graph::proof::Proof;
use crate::overlay::Layer;
use crate::overlay::item::{Effect, PlaceList, Route, RouteId};
use crate::overlay::scope::target::Step;

/// How far one route has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cursor {
    pub route: RouteId,
    steps_taken: usize,
    /// It may still relax and describe, but not tighten.
    pub is_silenced: bool,
    /// Its `uncheckedIf` is taken to be false, as it is in the checked variant of a guarded node.
    is_assumed_checked: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cursors {
    progress: Vec<Cursor>,
    /// The lists of `within` and `except` of which a place has been entered, sorted.
    pub entered: Vec<PlaceList>,
    /// The last layer that has made this place, or one above it, unchecked.
    pub silenced_by: Option<Layer>,
}

/// What happens at one place.
pub(crate) struct Arrival {
    /// The routes that end here, in the order of their files.
    pub ended: Vec<Cursor>,
    /// Whether one of them makes the place unchecked.
    pub stops_checks: bool,
}

impl Cursor {
    fn ends_here(&self, routes: &[Route]) -> bool {
        routes[self.route].path.len() == self.steps_taken
    }

    /// The route's `uncheckedIf`, if it is a condition on the present place.
    fn condition<'a>(&self, routes: &'a [Route], proof: &Proof) -> Option<&'a Expression> {
        let route = &routes[self.route];
        let condition = route.keywords()?.unchecked_if.as_deref()?;
        let is_at_target = self.steps_taken + route.application()?.item.path.len() == route.path.len();
        (is_at_target && !self.is_assumed_checked && proof.relaxes(route)).then_some(condition)
    }

    fn stops_checks(&self, route: &Route) -> bool {
        route.keywords().is_some_and(|keywords| {
            keywords.unchecked || keywords.dropped || (keywords.unchecked_if.is_some() && !self.is_assumed_checked)
        })
    }
}

impl Cursors {
    pub(crate) fn silenced_by(layer: Option<Layer>) -> Self {
        Self { silenced_by: layer, ..Self::default() }
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.progress.iter().map(|progress| progress.route)
    }

    pub(crate) fn start(&mut self, routes: impl Iterator<Item = RouteId>) {
        let started = |route| Cursor { route, steps_taken: 0, is_silenced: false, is_assumed_checked: false };
        self.progress.extend(routes.map(started));
    }

    /// The `uncheckedIf` conditions on the present place.
    pub(crate) fn conditions<'a>(&self, routes: &'a [Route], proof: &Proof) -> Vec<(&'a Route, &'a Expression)> {
        let condition = |progress: &Cursor| Some((&routes[progress.route], progress.condition(routes, proof)?));
        self.progress.iter().filter_map(condition).collect()
    }

    /// Takes those conditions to be false.
    pub(crate) fn assume_checked(&mut self, routes: &[Route], proof: &Proof) {
        for progress in &mut self.progress {
            progress.is_assumed_checked |= progress.condition(routes, proof).is_some();
        }
    }

    /// Takes out the routes that end at the present place.
    pub(crate) fn arrive(&mut self, routes: &[Route], proof: &Proof) -> Arrival {
        self.enter_places(routes);
        let longest_stop = self.note_stops(routes, proof);
        self.silence(routes, longest_stop);
        let mut ended: Vec<Cursor> = self.progress.extract_if(.., |progress| progress.ends_here(routes)).collect();
        ended.retain(|progress| routes[progress.route].reach.covers(&self.entered));
        ended.sort_by_key(|progress| progress.route);
        Arrival { ended, stops_checks: longest_stop.is_some() }
    }

    fn enter_places(&mut self, routes: &[Route]) {
        for progress in self.progress.iter().filter(|progress| progress.ends_here(routes)) {
            if let Effect::Enter(list) = routes[progress.route].effect
                && let Err(position) = self.entered.binary_search(&list)
            {
                self.entered.insert(position, list);
            }
        }
    }

    /// Notes the layers that make this place unchecked, and returns the length of the longest route that does.
    fn note_stops(&mut self, routes: &[Route], proof: &Proof) -> Option<usize> {
        let mut longest = None;
        for progress in self.progress.iter().filter(|progress| progress.ends_here(routes)) {
            let route = &routes[progress.route];
            if progress.stops_checks(route) && route.reach.covers(&self.entered) && proof.relaxes(route) {
                self.silenced_by = self.silenced_by.max(Some(route.layer));
                longest = longest.max(Some(progress.steps_taken));
            }
        }
        longest
    }

    /// `unchecked` silences all of an earlier layer and none of a later one. In its own layer it silences the routes
    /// that start beneath its target.
    fn silence(&mut self, routes: &[Route], longest_stop: Option<usize>) {
        let Some(silencer) = self.silenced_by else { return };
        for progress in &mut self.progress {
            let layer = routes[progress.route].layer;
            let starts_beneath = progress.steps_taken == 0 || Some(progress.steps_taken) < longest_stop;
            progress.is_silenced |= layer < silencer || (layer == silencer && starts_beneath);
        }
    }

    /// Silences every built-in route, here and beneath.
    pub(crate) fn silence_builtin(&mut self, routes: &[Route]) {
        self.silenced_by = self.silenced_by.max(Some(Layer::BuiltIn));
        for progress in &mut self.progress {
            progress.is_silenced |= routes[progress.route].layer.is_builtin();
        }
    }

    /// The routes that go on by this step.
    pub(crate) fn step(&self, routes: &[Route], is_taken: impl Fn(&Step) -> bool) -> Self {
        let going =
            self.progress.iter().filter(|progress| is_taken(&routes[progress.route].path[progress.steps_taken]));
        Self {
            progress: going.map(|progress| Cursor { steps_taken: progress.steps_taken + 1, ..*progress }).collect(),
            entered: self.entered.clone(),
            silenced_by: self.silenced_by,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::history::newest_release;
    use crate::overlay::{OverlayFile, Overlays};

    /// A walk down from the type `Outer`, whose field `inner` is an `Inner`.
    struct Walk {
        overlays: Overlays,
        cursors: Cursors,
        proof: Proof,
    }

    impl Walk {
        fn new(builtin: &str, user: &str) -> Self {
            let texts = [builtin, user].map(|text| format!("version: 1\n{text}"));
            let file = |(text, layer)| OverlayFile { name: "a.yaml", text, layer };
            let files: Vec<_> = texts.iter().map(String::as_str).zip([Layer::BuiltIn, Layer::User]).map(file).collect();
            let overlays =
                Overlays::from_files(&files, &crate::overlay::Layers { has_builtin: true, ..Default::default() })
                    .unwrap();
            let mut walk = Self { overlays, cursors: Cursors::default(), proof: Proof::of(newest_release()) };
            walk.start("Outer");
            walk
        }

        fn start(&mut self, name: &str) {
            let starting = self.overlays.routes_from_type(&format!("io.k8s.api.a.v1.{name}"));
            let is_carried = |id: &RouteId| !matches!(self.overlays.routes[*id].effect, Effect::Anchor(_));
            self.cursors.start(starting.into_iter().filter(is_carried));
        }

        fn step(&mut self, field: &str) {
            self.cursors.arrive(&self.overlays.routes, &self.proof);
            self.cursors = self.cursors.step(&self.overlays.routes, |step| *step == Step::Field(field.into()));
        }

        /// The ids of the routes that may tighten `inner.size`.
        fn in_force(mut self) -> Vec<String> {
            self.step("inner");
            self.start("Inner");
            self.step("size");
            let ended = self.cursors.arrive(&self.overlays.routes, &self.proof).ended;
            let heard = ended.iter().filter(|progress| !progress.is_silenced);
            heard.map(|progress| self.overlays.routes[progress.route].id()).collect()
        }
    }

    const FROM_INNER: &str = "type: Inner\nfields: {size: {minimum: 1}}\n";
    const FROM_OUTER: &str = "type: Outer\nfields: {inner.size: {minimum: 2}}\n";
    const UNCHECKED: &str = "type: Outer\nfields: {inner: {unchecked: true}}\n";

    #[test]
    fn routes_end_in_the_order_of_their_files() {
        assert_eq!(Walk::new(FROM_INNER, FROM_OUTER).in_force(), ["Inner/size", "Outer/inner.size"]);
    }

    #[test]
    fn unchecked_silences_in_its_own_layer_only_what_starts_beneath() {
        let all = [FROM_INNER, FROM_OUTER, UNCHECKED].join("---\n");
        assert_eq!(Walk::new(&all, "").in_force(), ["Outer/inner.size"]);
        assert_eq!(Walk::new("", &all).in_force(), ["Outer/inner.size"]);
    }

    #[test]
    fn unchecked_silences_all_of_an_earlier_layer_and_none_of_a_later_one() {
        let both = [FROM_INNER, FROM_OUTER].join("---\n");
        assert!(Walk::new(&both, UNCHECKED).in_force().is_empty());
        assert_eq!(Walk::new(UNCHECKED, &both).in_force().len(), 2);
    }

    #[test]
    fn within_and_except_follow_the_places_that_were_entered() {
        for (limit, count) in
            [("within: ['v1.Outer:inner']", 1), ("within: ['v1.Outer:other']", 0), ("except: [v1.Outer]", 0)]
        {
            assert_eq!(Walk::new(&format!("{FROM_INNER}{limit}"), "").in_force().len(), count, "{limit}");
        }
    }

    #[test]
    fn unchecked_if_silences_until_it_is_assumed_false() {
        let guarded = format!("{FROM_INNER}---\ntype: Outer\nfields: {{inner: {{uncheckedIf: self.off}}}}");
        let walk = Walk::new(&guarded, "");
        assert_eq!(walk.cursors.conditions(&walk.overlays.routes, &walk.proof)[0].1.text, "self.off");
        assert!(walk.in_force().is_empty());

        let mut walk = Walk::new(&guarded, "");
        walk.cursors.assume_checked(&walk.overlays.routes, &walk.proof);
        assert!(walk.cursors.conditions(&walk.overlays.routes, &walk.proof).is_empty());
        assert_eq!(walk.in_force(), ["Inner/size"]);
    }
}
