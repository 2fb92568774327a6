//! The API server's verdict on one object, with no I/O. It goes through the server's own steps:
//!
//! 1. [`defaulting`] drops a custom resource's nulls and fills in its defaults.
//! 2. [`decode`] checks the names and types of fields, and gives each value as rules see it.
//! 3. [`checks`] holds each value to its constraints and rules.
//! 4. [`admission`] runs the admission policies on the object as it would be [`stored`].
//!
//! It reads the graph that the schemas are made from, but none of the conditions of `lower`. So each rule has two
//! implementations, which test each other.

mod admission;
mod checks;
mod constraints;
mod decode;
mod defaulting;
mod diagnostic;
mod host;
mod message;
mod policy_variables;
mod repeats;
mod rules;
mod scalars;
mod stored;

use serde_json::Value as Json;

use self::checks::Checker;
use self::decode::Decoder;
pub(crate) use self::diagnostic::without_echoes;
pub use self::diagnostic::{Diagnostic, Severity};
pub(crate) use self::message::Fix;
use self::message::Message;
pub(crate) use self::stored::store_params;
use crate::field_path::Step;
use crate::graph::node::{Graph, Node, NodeId};
use crate::overlay::Overlays;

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

    /// Every diagnostic, also those that only echo another.
    pub(crate) fn validate(self, written: &Json) -> Vec<Diagnostic> {
        let defaulted = defaulting::apply(self.graph, self.root, written);
        let decoded = Decoder::new(self).object(&defaulted);
        let mut checker = Checker::new(self, written);
        decoded.places.iter().for_each(|place| checker.check(place));
        let refuses = |diagnostic: &Diagnostic| diagnostic.is_error() && !self.overlays.skips(&diagnostic.rule);
        let is_decoded = !decoded.diagnostics.iter().any(refuses);
        let mut diagnostics: Vec<Diagnostic> =
            self.deprecation().into_iter().chain(decoded.diagnostics).chain(checker.diagnostics).collect();
        if let Some(kind) = self.node(self.root).kind.filter(|_| is_decoded) {
            // That a policy is undecided is no news of an object that the server refuses anyway.
            let is_refused = diagnostics.iter().any(refuses);
            let of_policies = self.admit(kind, &defaulted, &decoded.value);
            diagnostics.extend(of_policies.into_iter().filter(|diagnostic| diagnostic.is_error() || !is_refused));
        }
        diagnostics.retain(|diagnostic| !self.overlays.skips(&diagnostic.rule));
        if let Some(kind) = self.node(self.root).kind {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.withhold_secrets(&kind.name));
        }
        diagnostics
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
