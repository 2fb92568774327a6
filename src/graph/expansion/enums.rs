//! The enum of one field, from the source and from the overlays.

use serde_json::Value;

use crate::graph::proof::Proof;
use crate::overlay::Layer;
use crate::overlay::file::syntax::Choices;
use crate::overlay::item::Route;

pub(crate) struct Candidates<'a> {
    /// What the source lists, whether or not that is to be believed.
    pub listed: &'a [Value],
    pub trusts_source: bool,
    /// Routes with an `enum`, of any release.
    pub routes: Vec<&'a Route>,
    /// Routes with an `enumAlso`, of any release.
    pub added: Vec<&'a Route>,
}

type Values = Option<Vec<Value>>;

impl<'a> Candidates<'a> {
    /// `has_changed` says whether the field's description differs from the newest known release's.
    pub(crate) fn settle(
        &self,
        proof: &Proof,
        has_changed: impl Fn() -> bool,
        lapse: &mut impl FnMut(&'a Route, String),
    ) -> Values {
        let of_layer = |layer: Layer| self.routes.iter().copied().filter(move |route| route.layer == layer);
        for layer in Layer::ALL.into_iter().rev().filter(|layer| !layer.is_builtin()) {
            let stated: Vec<&Route> = of_layer(layer).filter(|route| proof.relaxes(route)).collect();
            if !stated.is_empty() {
                return if stated.iter().any(|route| is_open(route)) { None } else { intersection(stated) };
            }
        }
        if of_layer(Layer::BuiltIn).any(|route| is_open(route) && proof.relaxes(route)) {
            return None;
        }
        let in_release =
            |minor| of_layer(Layer::BuiltIn).filter(move |route| !is_open(route) && route.reach.range.contains(minor));
        let mut current: Vec<&Route> =
            of_layer(Layer::BuiltIn).filter(|route| !is_open(route) && proof.tightens(route)).collect();
        let values = match (proof.before, proof.after) {
            (Some(before), Some(after)) if before != after => {
                // What holds on both sides is that the value is in one of the two enums.
                let either = intersection(in_release(before)).zip(intersection(in_release(after)));
                either.map(|(old, new)| distinct(old.into_iter().chain(new))).or_else(|| intersection(current))
            }
            (Some(newest), None) if current.iter().any(|route| route.reach.range.reaches_past(newest)) => {
                current.retain(|route| route.reach.range.reaches_past(newest));
                intersection(current)
            }
            _ if proof.is_known() => intersection(current),
            _ => self.outside_the_known_releases(current, proof, has_changed, lapse),
        };
        let values =
            values.or_else(|| (self.trusts_source && !self.listed.is_empty()).then(|| self.listed.to_vec()))?;
        let added = self.added.iter().filter(|route| proof.relaxes(route)).flat_map(|route| added_values(route));
        Some(distinct(values.into_iter().chain(added)))
    }

    fn outside_the_known_releases(
        &self,
        current: Vec<&'a Route>,
        proof: &Proof,
        has_changed: impl Fn() -> bool,
        lapse: &mut impl FnMut(&'a Route, String),
    ) -> Values {
        let first = *current.first()?;
        if let Some(gate) = current.iter().find_map(|route| proof.doubtful_gate(&route.reach.range)) {
            lapse(first, format!("its values depend on the feature gate {gate}"));
            return None;
        }
        if proof.past().is_some() && self.listed.is_empty() && has_changed() {
            lapse(first, "the field's description has changed, so it may have new values".to_owned());
            return None;
        }
        // A value that some entry knows and another leaves out is refused on purpose; only the rest are new.
        let known: Vec<Value> = self
            .routes
            .iter()
            .flat_map(|route| values_of(route))
            .chain(self.added.iter().flat_map(|route| added_values(route)))
            .collect();
        let new = self.listed.iter().filter(|value| !known.contains(value)).cloned();
        intersection(current).map(|values| distinct(values.into_iter().chain(new)))
    }
}

fn is_open(route: &Route) -> bool {
    route.keywords().is_some_and(|keywords| matches!(keywords.choices, Some(Choices::Open)))
}

fn added_values(route: &Route) -> Vec<Value> {
    route.keywords().map(|keywords| keywords.enum_also.clone()).unwrap_or_default()
}

fn values_of(route: &Route) -> Vec<Value> {
    let choices = route.keywords().and_then(|keywords| keywords.closed_choices()).unwrap_or_default();
    distinct(choices.iter().map(|(value, _)| value.clone()))
}

fn intersection<'a>(routes: impl IntoIterator<Item = &'a Route>) -> Values {
    routes.into_iter().map(values_of).reduce(|mut kept, other| {
        kept.retain(|value| other.contains(value));
        kept
    })
}

/// kubeconform cannot compile an enum that repeats a value.
fn distinct(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    let key = |value: &Value| value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string());
    values.filter(|value| seen.insert(key(value))).collect()
}
