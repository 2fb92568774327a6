//! What starts at each type of a model.

use super::lineage::Lineage;
use crate::model::Model;
use crate::overlay::Overlays;
use crate::overlay::item::{PlaceList, RouteId};

/// What starts at each type of one model, by the type's position in it.
pub(crate) struct Starts {
    pub routes: Vec<Vec<RouteId>>,
    /// The place lists that matter at or beneath the type. Forgetting the others lets places share a variant.
    pub place_lists: Vec<Vec<PlaceList>>,
}

impl Starts {
    pub(crate) fn new(overlays: &Overlays, model: &Model, lineage: &Lineage) -> Self {
        let from_type = |name: &String| {
            let older = lineage.ancestors(name).iter().flat_map(|ancestor| overlays.routes_from_type(ancestor));
            with_inherited(overlays, overlays.routes_from_type(name), older)
        };
        let routes: Vec<_> = model.types.keys().map(from_type).collect();
        let mut users_of = vec![Vec::new(); routes.len()];
        for (user, found) in model.types.values().enumerate() {
            found.schema.each_reference(&mut |name| {
                if let Some(used) = model.types.get_index_of(name) {
                    users_of[used].push(user);
                }
            });
        }
        let mut place_lists = vec![Vec::new(); routes.len()];
        let mut pending: Vec<(usize, PlaceList)> = Vec::new();
        for (position, ids) in routes.iter().enumerate() {
            let mentioned = ids.iter().flat_map(|id| overlays.routes[*id].reach.place_lists());
            pending.extend(mentioned.map(|place_list| (position, place_list)));
        }
        while let Some((position, place_list)) = pending.pop() {
            if !place_lists[position].contains(&place_list) {
                place_lists[position].push(place_list);
                pending.extend(users_of[position].iter().map(|user| (*user, place_list)));
            }
        }
        Self { routes, place_lists }
    }
}

/// That an older version is deprecated says nothing of this one, and users name the versions that they mean.
pub(crate) fn with_inherited(
    overlays: &Overlays,
    mut own: Vec<RouteId>,
    older: impl Iterator<Item = RouteId>,
) -> Vec<RouteId> {
    for id in older {
        let route = &overlays.routes[id];
        let deprecates =
            route.path.is_empty() && route.keywords().is_some_and(|keywords| keywords.deprecated.is_some());
        if route.layer.is_builtin() && !deprecates && !own.contains(&id) {
            own.push(id);
        }
    }
    own
}
