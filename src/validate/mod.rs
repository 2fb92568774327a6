//! The API server's verdict on one object, with no I/O. It goes through the server's own steps:
//!
//! 1. [`defaulting`] drops a custom resource's nulls and fills in its defaults.
//! 2. [`decode`] checks the names and types of fields, and gives each value as rules see it.
//! 3. [`checks`] holds each value to its constraints and rules.
//! 4. On an [`update`], some of those checks are relaxed, and the object is compared with the stored one.
//! 5. [`admission`] runs the admission policies on the object as it would be [`stored`].
//!
//! What reaches the first step depends on how the manifest is sent, which is the job of [`apply`].
//!
//! It reads the graph that the schemas are made from, but none of the conditions of `lower`. So each rule has two
//! implementations, which test each other.

mod admission;
mod apply;
mod checks;
mod constraints;
mod decode;
mod defaulting;
mod diagnostic;
mod host;
mod message;
mod policy_variables;
mod remark;
mod repeats;
mod rules;
mod scalars;
mod stored;
mod update;

use serde_json::Value as Json;

pub use self::apply::Method;
pub(crate) use self::apply::{Earlier, Request, Standing};
use self::checks::Checker;
use self::decode::{Content, Decoded, Decoder, Place};
pub(crate) use self::diagnostic::without_echoes;
pub use self::diagnostic::{Diagnostic, Severity};
pub(crate) use self::message::Fix;
use self::message::Message;
pub(crate) use self::stored::store_params;
use self::update::Update;
use crate::field_path::{Step, follow};
use crate::graph::node::{Graph, Node, NodeId};
use crate::inventory::descriptions;
use crate::overlay::Overlays;
use crate::overlay::policy::Operation;

/// A kind's schema, with the overlays applied.
#[derive(Clone, Copy)]
pub(crate) struct KindSchema<'a> {
    pub graph: &'a Graph<'a>,
    pub root: NodeId,
    pub overlays: &'a Overlays,
}

impl<'a> KindSchema<'a> {
    fn node(&self, id: NodeId) -> &'a Node<'a> {
        &self.graph[id]
    }

    /// Every diagnostic of a plain create, also those that only echo another.
    pub(crate) fn validate(self, written: &Json) -> Vec<Diagnostic> {
        self.without_secrets(self.validate_create(written))
    }

    fn validate_create(self, written: &Json) -> Vec<Diagnostic> {
        self.with_decoded(written, Operation::Create, |object| self.diagnostics_of(object, None))
    }

    /// Runs a job on the object after defaulting and decoding.
    fn with_decoded<T>(self, written: &Json, operation: Operation, job: impl FnOnce(&Decoded) -> T) -> T {
        let defaulted = defaulting::apply(self.graph, self.root, written);
        job(&Decoder::new(self, operation).object(written, &defaulted))
    }

    fn diagnostics_of(self, object: &Decoded, update: Option<&Update>) -> Vec<Diagnostic> {
        let refuses = |diagnostic: &Diagnostic| diagnostic.is_error() && !self.overlays.skips(&diagnostic.rule);
        let is_decoded = !object.diagnostics.iter().any(refuses);
        let mut diagnostics: Vec<Diagnostic> = self.deprecation().into_iter().collect();
        diagnostics.extend_from_slice(&object.diagnostics);
        let of_checks = Checker::diagnostics_of(self, object);
        match update {
            Some(update) => {
                diagnostics.extend(update.relax(of_checks));
                diagnostics.extend(if is_decoded { update.check_transitions() } else { Vec::new() });
            }
            None => diagnostics.extend(of_checks),
        }
        if let Some(kind) = self.node(self.root).kind.filter(|_| is_decoded) {
            // That a policy is undecided is no news of an object that the server refuses anyway.
            let is_refused = diagnostics.iter().any(refuses);
            let of_policies = self.admit(kind, object, update.map(|update| update.old));
            diagnostics.extend(of_policies.into_iter().filter(|diagnostic| diagnostic.is_error() || !is_refused));
        }
        diagnostics.retain(|diagnostic| !self.overlays.skips(&diagnostic.rule));
        diagnostics
    }

    fn without_secrets(self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(kind) = self.node(self.root).kind {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.withhold_secrets(&kind.name));
        }
        diagnostics
    }

    /// A warning for each field in use that only its description calls deprecated. The server says nothing of those.
    pub(crate) fn described_deprecations(self, written: &Json) -> Vec<Diagnostic> {
        let warning = |place: &Place| {
            let path = place.origin.path().0;
            let is_in_use = matches!(place.content, Content::Value(..)) && follow(written, &path).is_some();
            let name = match path.last() {
                _ if !is_in_use || place.node.deprecated.is_some() => return None,
                Some(Step::Field(name)) => name,
                _ => return None,
            };
            let words = descriptions::deprecation(name, place.node.description())?;
            let message = Message::Deprecated { kind: None, advice: descriptions::without_label(&words).to_owned() };
            Some(Diagnostic::warning(path, "deprecated/field", message).about_key())
        };
        let found =
            self.with_decoded(written, Operation::Create, |own| own.places.iter().filter_map(warning).collect());
        self.without_secrets(found)
    }

    fn deprecation(&self) -> Option<Diagnostic> {
        let root = self.node(self.root);
        let (kind, advice) = (root.kind?, root.deprecated?.to_owned());
        // A CRD words its whole warning, and an overlay only says what to use instead.
        let message = match root.schema.deprecated {
            Some(_) => Message::Sentence(advice),
            None => Message::Deprecated { kind: Some(kind.name.clone()), advice },
        };
        Some(Diagnostic::warning(vec![Step::Field("apiVersion".into())], "deprecated/api", message))
    }
}
