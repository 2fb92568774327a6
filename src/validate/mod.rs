//! The API server's verdict on one object, with no I/O. It goes through the server's own steps:
//!
//! 1. [`defaulting`] drops a custom resource's nulls and fills in its defaults.
//! 2. [`decode`] checks the names and types of fields, and gives each value as rules see it.
//! 3. [`checks`] holds each value to its constraints and rules.
//!
//! It reads the graph that the schemas are made from, but none of the conditions of `lower`. So each rule has two
//! implementations, which test each other.

mod checks;
mod constraints;
mod decode;
mod defaulting;
mod diagnostic;
mod host;
mod message;
mod repeats;
mod rules;
mod scalars;

use serde_json::Value as Json;

use self::checks::Checker;
use self::decode::Decoder;
pub(crate) use self::diagnostic::without_echoes;
pub use self::diagnostic::{Diagnostic, Severity};
use self::message::Message;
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
        let mut diagnostics: Vec<Diagnostic> = self.deprecation().into_iter().collect();
        diagnostics.extend(decoded.diagnostics);
        diagnostics.extend(checker.diagnostics);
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
