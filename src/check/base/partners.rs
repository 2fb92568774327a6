//! Pairs each object with its earlier state: by group, kind, namespace and name, within a target or a loose file.
//!
//! One repository often has the same name several times, for different clusters. So an object takes a partner from
//! elsewhere only if it has gone from there, as it has when its file was moved.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use serde_json::Value;

use super::files::{Base, beneath, key};
use crate::check::finding::Finding;
use crate::check::kinds::{Identity, Kinds};
use crate::check::locate;
use crate::error::Position;
use crate::read::manifests;
use crate::render::{RenderedTarget, Rendering, Role};
use crate::source::Exclusions;
use crate::source::stream::{Opener, Stream};
use crate::validate::{Diagnostic, Earlier, Standing};

const UNREADABLE: &str = "base/unreadable";

/// What holds objects: a target, or a loose file.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::check) struct Unit {
    /// It stays the same when the files move. It is empty for a loose file.
    title: String,
    /// The key of the loose file, or of the folder where the chain of targets starts.
    place: PathBuf,
}

#[derive(Clone, Copy)]
pub(in crate::check) struct Partner<'p> {
    pub earlier: Earlier<'p>,
    /// The earlier target, which knows what is secret in it.
    pub target: Option<&'p RenderedTarget>,
}

enum Stored<'b> {
    Loose(Value),
    Rendered(&'b crate::render::Object, &'b RenderedTarget),
}

pub(in crate::check) struct Partners<'b, 'm> {
    base: &'b Base,
    kinds: &'b Kinds<'m>,
    /// A loose file may hold one object twice.
    stored: HashMap<Identity, HashMap<Unit, Vec<Stored<'b>>>>,
    /// What each unit holds now. A loose file is read for this only when one of its objects turns up elsewhere.
    present: Mutex<HashMap<Unit, Arc<HashSet<Identity>>>>,
    /// For each part of the earlier state that could not be read.
    pub warnings: Vec<Finding>,
}

impl Unit {
    fn of_file(root: &Path, name: &str) -> Self {
        Self { title: String::new(), place: key(root, name) }
    }

    fn of_target(root: &Path, target: &RenderedTarget) -> Self {
        let [first, own] =
            [target.via.first(), target.via.last()].map(|file| key(root, file.map_or("", String::as_str)));
        let declaration = target.declaration.value();
        let title = match declaration["kind"].as_str() {
            None => own.display().to_string(),
            // With another destination or release, its objects are made anew.
            Some(kind) => {
                let pointers = [
                    "/metadata/namespace",
                    "/metadata/name",
                    "/spec/destination/server",
                    "/spec/destination/name",
                    "/spec/kubeConfig",
                    "/spec/releaseName",
                ];
                format!("{kind} {:?}", pointers.map(|pointer| declaration.pointer(pointer).map(Value::to_string)))
            }
        };
        Self { title, place: first.parent().unwrap_or(&first).to_owned() }
    }

    /// How alike two units are. A file that moves mostly keeps its name, or else its folder.
    fn likeness(&self, other: &Self) -> (bool, usize) {
        let shared_start = self.place.iter().zip(&other.place).take_while(|(a, b)| a == b).count();
        let shared_end = self.place.iter().rev().zip(other.place.iter().rev()).take_while(|(a, b)| a == b).count();
        (self.title == other.title, shared_start + shared_end)
    }
}

impl<'b> Stored<'b> {
    fn value(&self) -> &Value {
        match self {
            Self::Loose(value) => value,
            Self::Rendered(object, _) => object.site.value(),
        }
    }

    fn as_partner(&self, doubt: Option<&'static str>) -> Partner<'_> {
        let (target, own_doubt) = match self {
            Self::Loose(_) => (None, None),
            Self::Rendered(object, target) => {
                (Some(*target), object.is_partial.then_some("its earlier state is known only in part"))
            }
        };
        let standing = doubt.or(own_doubt).map_or(Standing::Stored, Standing::Doubtful);
        Partner { earlier: Earlier { object: self.value(), standing }, target }
    }
}

impl<'b, 'm> Partners<'b, 'm> {
    pub(in crate::check) fn new(base: &'b Base, present: &Rendering, kinds: &'b Kinds<'m>) -> Self {
        let mut partners =
            Self { base, kinds, stored: HashMap::new(), present: Mutex::default(), warnings: Vec::new() };
        partners.add_loose_files(present);
        partners.add_targets(present);
        partners.warnings.retain(|warning| !kinds.overlays.skips(&warning.rule));
        partners
    }

    fn add_loose_files(&mut self, present: &Rendering) {
        let Base { rendering, old_root, new_root, unchanged, name, .. } = self.base;
        let files = rendering.files.par_iter().filter(|file| file.role == Role::Manifest);
        let changed = files
            .map(|file| (Unit::of_file(old_root, &file.stream.name), file))
            .filter(|(unit, _)| !unchanged.contains(&unit.place));
        let read: Vec<_> = changed.map(|(unit, file)| (unit, objects_in(&file.stream))).collect();
        let names = std::cell::LazyCell::new(|| {
            let names = present.files.iter().map(|file| (key(new_root, &file.stream.name), &file.stream.name));
            names.collect::<HashMap<_, _>>()
        });
        for (unit, (objects, is_whole)) in read {
            for written in objects {
                let object = rendering.placeholders.applied_to(&written).unwrap_or(written);
                self.add(&unit, self.kinds.identity(&object, None), Stored::Loose(object));
            }
            if !is_whole {
                let file = names
                    .get(&unit.place)
                    .map_or_else(|| beneath(name.as_ref(), &unit.place).display().to_string(), |name| (*name).clone());
                let message = "its earlier state does not parse, so those objects count as new";
                self.warnings.push(Finding::new(
                    &file,
                    Position::line(1),
                    Diagnostic::warning(Vec::new(), UNREADABLE, message),
                ));
            }
        }
    }

    fn add_targets(&mut self, present: &Rendering) {
        let (base, mut with_gaps) = (self.base, HashMap::new());
        for target in &base.rendering.targets {
            let unit = Unit::of_target(&base.old_root, target);
            for object in &target.objects {
                self.add(
                    &unit,
                    self.kinds.identity(object.site.value(), object.namespace.as_deref()),
                    Stored::Rendered(object, target),
                );
            }
            with_gaps.extend(target.has_gaps.then_some((unit, target)));
        }
        for target in &present.targets {
            let unit = self.unit_of_target(target);
            let has_more_now = |earlier: &&RenderedTarget| {
                !target.objects.is_empty() && (!target.has_gaps || earlier.objects.is_empty())
            };
            if with_gaps.get(&unit).is_some_and(has_more_now) {
                let message = "its earlier state could not be rendered in full, so what that lacks counts as new";
                let warning = Diagnostic::warning(Vec::new(), UNREADABLE, message);
                self.warnings.push(locate::at_place(&target.declaration.place(), warning));
            }
            let identities =
                target.objects.iter().filter_map(|own| self.kinds.identity(own.site.value(), own.namespace.as_deref()));
            let all = self.present.get_mut().unwrap_or_else(PoisonError::into_inner).entry(unit).or_default();
            Arc::make_mut(all).extend(identities);
        }
    }

    fn add(&mut self, unit: &Unit, identity: Option<Identity>, object: Stored<'b>) {
        if let Some(identity) = identity {
            self.stored.entry(identity).or_default().entry(unit.clone()).or_default().push(object);
        }
    }

    pub(in crate::check) fn unit_of_file(&self, name: &str) -> Unit {
        Unit::of_file(&self.base.new_root, name)
    }

    pub(in crate::check) fn unit_of_target(&self, target: &RenderedTarget) -> Unit {
        Unit::of_target(&self.base.new_root, target)
    }

    /// `namespace` is where its target puts the objects that name none.
    pub(in crate::check) fn of<'p>(
        &'p self,
        unit: &Unit,
        object: &'p Value,
        namespace: Option<&str>,
    ) -> Option<Partner<'p>> {
        let identity = self.kinds.identity(object, namespace)?;
        if unit.title.is_empty() && self.base.unchanged.contains(&unit.place) {
            return Some(Partner { earlier: Earlier { object, standing: Standing::Stored }, target: None });
        }
        let holders = self.stored.get(&identity)?;
        let (holder, candidates) = holders.get_key_value(unit).or_else(|| self.moved_from(unit, &identity, holders))?;
        let same = candidates.iter().find(|candidate| candidate.value() == object);
        let doubt = match same {
            _ if holder.title != unit.title => Some("it has moved to another target"),
            None if candidates.len() > 1 => Some("the earlier state has several objects of its name"),
            _ => None,
        };
        Some(same.or(candidates.last())?.as_partner(doubt))
    }

    /// Of the units that have lost such an object, the one that is most like this. A tie tells nothing.
    fn moved_from<'h, T>(
        &self,
        unit: &Unit,
        identity: &Identity,
        holders: &'h HashMap<Unit, T>,
    ) -> Option<(&'h Unit, &'h T)> {
        let mut left: Vec<_> = holders.iter().filter(|(holder, _)| !self.held_by(holder).contains(identity)).collect();
        left.sort_by_cached_key(|(holder, _)| holder.likeness(unit));
        let (best, others) = left.split_last()?;
        others.last().is_none_or(|(second, _)| second.likeness(unit) < best.0.likeness(unit)).then_some(*best)
    }

    fn held_by(&self, unit: &Unit) -> Arc<HashSet<Identity>> {
        let known = || self.present.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(identities) = known().get(unit) {
            return Arc::clone(identities);
        }
        let path =
            Some(beneath(&self.base.new_root, &unit.place)).filter(|path| unit.title.is_empty() && path.is_file());
        let paths = Vec::from_iter(path.map(|path| path.display().to_string()));
        let streams = Opener::new(Exclusions::default()).open(&paths).unwrap_or_default().streams;
        let objects = streams.iter().flat_map(|stream| objects_in(stream).0);
        let identities = Arc::new(objects.filter_map(|object| self.kinds.identity(&object, None)).collect());
        Arc::clone(known().entry(unit.clone()).or_insert(identities))
    }
}

/// With whether all that may be a manifest could be read. After a syntax error, a document is not what its author meant.
fn objects_in(stream: &Stream) -> (Vec<Value>, bool) {
    let (mut objects, mut is_whole) = (Vec::new(), true);
    for piece in stream.pieces() {
        let Ok(piece) = piece else {
            is_whole = false;
            continue;
        };
        let take = |parsed: manifests::ParsedDocument| {
            let has_error = parsed.errors().next().is_some();
            if has_error { (!parsed.text().contains("apiVersion")).then(Vec::new) } else { Some(parsed.objects) }
        };
        for found in manifests::documents(&piece.document, |_| true, take) {
            is_whole &= found.is_some();
            objects.extend(found.into_iter().flatten().map(|object| object.value));
        }
    }
    (objects, is_whole)
}
