//! Where a walk through an object is, and what it has found.

use serde_json::Value as Json;

use super::fault::{Fault, Severity, Step};
use crate::cel::Origin;
use crate::overlay::item::Route;

pub(super) struct Trail<'v> {
    /// The object as it was written.
    pub written: &'v Json,
    /// The short name of its type, with which the ids of a source's own constraints start.
    pub root: &'v str,
    pub path: Vec<Step<&'v str>>,
    pub faults: Vec<Fault>,
    /// The steps that its rules have taken.
    pub cost: u64,
}

impl<'v> Trail<'v> {
    pub(super) fn here(&self) -> Vec<Step> {
        self.path.iter().map(|step| step.map(str::to_owned)).collect()
    }

    pub(super) fn origin(&self) -> Option<Origin<'v>> {
        Some(self.path.iter().fold(Origin::default(), |origin, step| origin.then(*step)))
    }

    /// An error at the present place. The caller may add to it.
    pub(super) fn error(&mut self, rule: impl Into<String>, message: impl Into<String>) -> &mut Fault {
        self.faults.push_mut(Fault::error(self.here(), rule, message))
    }

    pub(super) fn warning(&mut self, rule: &str, message: String) -> &mut Fault {
        let fault = self.error(rule, message);
        fault.severity = Severity::Warning;
        fault
    }

    pub(super) fn breach(&mut self, route: &Route, message: impl Into<String>) -> &mut Fault {
        let fault = self.error(route.id(), message);
        fault.part_of = route.part_of().map(str::to_owned);
        fault
    }

    /// A breach of something that the source itself says here.
    pub(super) fn source_breach(&mut self, what: &str, message: impl Into<String>) -> &mut Fault {
        self.error(self.source_id(what), message)
    }

    /// `Kite/spec.size/pattern`, as `rules` lists it.
    pub(super) fn source_id(&self, what: &str) -> String {
        let steps = self.path.iter().map(|step| if let Step::Field(name) = step { name } else { "[]" });
        let path = steps.collect::<Vec<_>>().join(".").replace(".[]", "[]");
        [self.root, &path, what].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }

    /// What the manifest has at the present place, before any default.
    pub(super) fn as_written(&self) -> Option<&'v Json> {
        self.path.iter().try_fold(self.written, |json, step| match step {
            Step::Field(name) | Step::Key(name) => json.get(name),
            Step::Item(index) => json.get(index),
        })
    }
}
