//! One node while the passes work on it.

use super::cond::Cond;
use super::findings::Findings;
use super::piece::Piece;
use super::shape::Shape;
use super::unset::{View, when_unset};
use crate::graph::node::{Graph, Need, Node, NodeId};

use crate::model::short_name;
use crate::overlay::Overlays;

pub(super) struct Draft<'d, 'a> {
    pub graph: &'d Graph<'a>,
    pub overlays: &'a Overlays,
    pub id: NodeId,
    pub node: &'d Node<'a>,

    /// The root's type and then the fields down to this node, for ids.
    pub path: &'d [&'a str],
    /// By node, for the children of this one.
    pub zero_faults: &'d [Option<ZeroFault>],
    pub findings: &'d mut Findings,
    /// Holds for objects that use a field which no known release explains. Built-in one-of lists let those pass.
    pub waiver: Cond,
    pub zero_fault: Option<ZeroFault>,
    pub shape: Shape<'a>,
}

/// Why a Go struct's zero value is not valid.
#[derive(Clone)]
pub(super) struct ZeroFault {
    /// The field that it is about, as a path from the struct.
    pub path: Option<String>,
    pub message: String,
}

impl<'d, 'a> Draft<'d, 'a> {
    pub(super) fn view(&self) -> View<'d, 'a> {
        View { graph: self.graph, is_custom: !self.node.is_go() }
    }

    /// A constraint applies only to a value that is set.
    pub(super) fn when_set(&self, valid: Cond) -> Cond {
        match self.node.need {
            Need::Set => valid,
            _ if self.node.is_struct() => valid,
            _ => when_unset(self.node, valid, true),
        }
    }

    pub(super) fn add(&mut self, piece: Piece) {
        let valid = self.when_set(piece.valid);
        self.shape.checks.add_piece(Piece { valid, ..piece });
    }

    pub(super) fn warn_not_enforced(&mut self, id: &str, reason: &str) {
        self.findings.warnings.push(format!("{id} is not enforced: {reason}"));
    }

    /// `Kite/spec.size/pattern`, for something that the source itself says.
    pub(super) fn source_id(&self, what: &str) -> String {
        let (root, fields) = self.path.split_first().map_or(("", self.path), |(root, rest)| (short_name(root), rest));
        let path = fields.join(".").replace(".[]", "[]");
        [root, &path, what].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }
}

pub(super) fn waiver(graph: &Graph, node: &Node) -> Cond {
    let view = View { graph, is_custom: false };
    let uncertain = node.fields.iter().filter(|(_, id)| graph[*id].is_uncertain);
    Cond::any(uncertain.map(|(name, id)| view.is_set(name, *id)))
}
