//! Entries into routes: named sets are expanded, and places are numbered.

pub(crate) mod index;
pub(crate) mod names;
pub(crate) mod skips;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use self::names::Names;
use super::file::parse::{Bounds, Entry};
use super::item::{Application, Body, Effect, Item, Location, PlaceList, Reach, Route, RouteId};
use super::policy::rules::PolicyRule;
use super::scope::exemption::{Exemption, MAX_EXEMPTIONS};
use super::scope::layer::Layer;
use super::scope::target::{Step, Target};
use crate::error::{Error, Result};

/// Sets that use each other can multiply. The built-in overlays make a few thousand routes.
const MAX_ROUTES: usize = 1_000_000;

pub(super) fn link(entries: &[Entry]) -> Result<Vec<Route>> {
    let mut linker =
        Linker { sets: Names::new("set"), place_lists: HashMap::new(), exemptions: HashMap::new(), routes: Vec::new() };
    for entry in entries {
        let Some(name) = &entry.defines else { continue };
        linker.sets.define(name, entry.layer, entry, &entry.location)?;
    }
    for entry in entries {
        linker.link_entry(entry)?;
    }
    Ok(linker.routes)
}

/// A policy's rule starts at every kind, and finds out there whether it is for that one.
pub(super) fn link_policy(PolicyRule { id, rule, location }: PolicyRule, own_id: RouteId) -> Result<Route> {
    let item = Item {
        id: Some(id),
        part_of: None,
        topic: None,
        body: Body::Rule(rule.into()),
        location: location.clone(),
        path: Vec::new(),
        setting: Arc::default(),
        on_update: Default::default(),
        with: None,
        from: None,
        accept: Vec::new(),
        reject: Vec::new(),
    };
    Ok(Route {
        target: Arc::new(Target::of_kind("*", Layer::Policy)?),
        path: Vec::new(),
        effect: Effect::Apply(Application { item: Arc::new(item), set: None, anchor: own_id, is_skipped: false }),
        reach: Arc::default(),
        location,
        layer: Layer::Policy,
    })
}

struct Linker<'a> {
    sets: Names<&'a Entry>,
    place_lists: HashMap<(&'a [String], Layer), PlaceList>,
    exemptions: HashMap<BTreeSet<&'a String>, Arc<Exemption>>,
    routes: Vec<Route>,
}

/// The place that an entry, or a set that it uses, is being applied to.
struct Site<'a> {
    anchor: RouteId,
    path: Vec<Step>,
    reach: Arc<Reach>,
    sets: Vec<&'a str>,
}

impl<'a> Linker<'a> {
    fn link_entry(&mut self, entry: &'a Entry) -> Result<()> {
        let whole = [Vec::new()];
        let paths = if entry.paths.is_empty() { &whole[..] } else { &entry.paths };
        for (target, path) in entry.targets.iter().flat_map(|target| paths.iter().map(move |path| (target, path))) {
            let reach = self.narrow(&Arc::default(), &entry.bounds, &entry.location, entry.layer)?;
            let site =
                Site { anchor: self.routes.len(), path: path.clone(), reach: Arc::clone(&reach), sets: Vec::new() };
            self.routes.push(Route {
                target: Arc::clone(target),
                path: path.clone(),
                effect: Effect::Anchor(Arc::clone(&entry.setting)),
                reach,
                location: entry.location.clone(),
                layer: entry.layer,
            });
            self.apply(entry, &site)?;
        }
        Ok(())
    }

    fn apply(&mut self, entry: &'a Entry, site: &Site<'a>) -> Result<()> {
        if self.routes.len() > MAX_ROUTES {
            return Err(entry.location.error(format!("the overlays expand to more than {MAX_ROUTES} constraints")));
        }
        let (target, layer) = (Arc::clone(&self.routes[site.anchor].target), self.routes[site.anchor].layer);
        for (item, bounds) in &entry.items {
            let application = Application {
                item: Arc::clone(item),
                set: entry.defines.clone(),
                anchor: site.anchor,
                is_skipped: false,
            };
            let reach = self.narrow(&site.reach, bounds, &item.location, entry.layer)?;
            self.routes.push(Route {
                target: Arc::clone(&target),
                path: [&site.path[..], &item.path].concat(),
                effect: Effect::Apply(application),
                reach,
                location: item.location.clone(),
                layer,
            });
        }
        for used in &entry.uses {
            let name = used.set.as_str();
            let set = *self.sets.get(name, entry.layer).map_err(|cause| used.location.error(cause))?;
            if site.sets.contains(&name) || site.sets.len() > 32 {
                return Err(used
                    .location
                    .error(format!("the set `{name}` uses itself, or sets nest more than 32 deep")));
            }
            let reach = self.narrow(&site.reach, &used.bounds, &used.location, entry.layer)?;
            let inner = Site {
                anchor: site.anchor,
                path: [&site.path[..], &used.path].concat(),
                reach: self.narrow(&reach, &set.bounds, &set.location, set.layer)?,
                sets: [&site.sets[..], &[name]].concat(),
            };
            self.apply(set, &inner)?;
        }
        Ok(())
    }

    fn narrow(
        &mut self,
        outer: &Arc<Reach>,
        bounds: &'a Bounds,
        location: &Location,
        layer: Layer,
    ) -> Result<Arc<Reach>> {
        let Bounds { range, within, except, except_namespaces } = bounds;
        if range.is_unlimited() && within.is_empty() && except.is_empty() && except_namespaces.is_empty() {
            return Ok(Arc::clone(outer));
        }
        let mut reach = Reach { range: outer.range.narrowed(range), ..Reach::clone(outer) };
        reach.within.extend(self.place_list(within, location, layer)?);
        reach.except.extend(self.place_list(except, location, layer)?);
        if !except_namespaces.is_empty() {
            reach.exemption = Some(self.exemption(except_namespaces).map_err(|error| location.locate(error))?);
        }
        Ok(Arc::new(reach))
    }

    fn exemption(&mut self, names: &'a [String]) -> Result<Arc<Exemption>> {
        let number = self.exemptions.len();
        let exemption =
            self.exemptions.entry(names.iter().collect()).or_insert(Arc::new(Exemption::new(number, names)?));
        match exemption.number < MAX_EXEMPTIONS {
            true => Ok(Arc::clone(exemption)),
            false => Err(Error::new(format!(
                "the overlays have more than the limit of {MAX_EXEMPTIONS} different lists of namespaces"
            ))),
        }
    }

    fn place_list(&mut self, places: &'a [String], location: &Location, layer: Layer) -> Result<Option<PlaceList>> {
        if places.is_empty() || self.place_lists.contains_key(&(places, layer)) {
            return Ok(self.place_lists.get(&(places, layer)).copied());
        }
        let place_list = self.place_lists.len();
        self.place_lists.insert((places, layer), place_list);
        for place in places {
            let (target, path) = Target::of_place(place, layer).map_err(|error| location.locate(error))?;
            let effect = Effect::Enter(place_list);
            self.routes.push(Route {
                target: Arc::new(target),
                path,
                effect,
                reach: Arc::default(),
                location: location.clone(),
                layer,
            });
        }
        Ok(Some(place_list))
    }
}
