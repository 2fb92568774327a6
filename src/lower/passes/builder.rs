//! One node while the passes work on it.

use crate::graph::node::{Graph, Need, Node, NodeId};
use crate::lower::SpotChecks;
use crate::lower::checks::Requirement;
use crate::lower::cond::Cond;
use crate::lower::defaulting::{View, when_unset};
use crate::lower::findings::Findings;
use crate::lower::shape::Shape;

use crate::model::short_name;
use crate::overlay::Overlays;

pub(crate) struct ShapeBuilder<'d, 'a> {
    pub graph: &'d Graph<'a>,
    pub overlays: &'a Overlays,
    pub spot_checks: SpotChecks,
    pub id: NodeId,
    pub node: &'d Node<'a>,

    /// The root's type and then the fields down to this node, for ids.
    pub path: &'d [&'a str],
    /// By node, for the children of this one.
    pub empty_errors: &'d [Option<EmptyError>],
    pub findings: &'d mut Findings,
    /// Holds for objects that use a field which no known release explains. Built-in one-of lists let those pass.
    pub waiver: Cond,
    /// When the server does not check an item of this list, if ever.
    pub is_item_skipped: Option<Cond>,
    pub empty_error: Option<EmptyError>,
    pub shape: Shape<'a>,
}

/// Why a Go struct's zero value is not valid.
#[derive(Clone)]
pub(crate) struct EmptyError {
    /// The field that it is about, as a path from the struct.
    pub path: Option<String>,
    pub message: String,
}

impl<'d, 'a> ShapeBuilder<'d, 'a> {
    pub(crate) fn view(&self) -> View<'d, 'a> {
        View { graph: self.graph, is_custom: !self.node.is_go() }
    }

    /// A constraint applies only to a value that is set.
    pub(crate) fn when_set(&self, valid: Cond) -> Cond {
        match self.node.need {
            Need::Set => valid,
            _ if self.node.is_struct() => valid,
            _ => when_unset(self.node, valid, true),
        }
    }

    pub(crate) fn add(&mut self, requirement: Requirement) {
        let valid = self.when_set(requirement.valid);
        self.shape.checks.add_requirement(Requirement { valid, ..requirement });
    }

    pub(crate) fn warn_not_enforced(&mut self, id: &str, reason: &str) {
        self.findings.warnings.push(format!("{id} is not enforced: {reason}"));
    }

    /// `Kite/spec.size/pattern`, for something that the source itself says.
    pub(crate) fn source_id(&self, what: &str) -> String {
        let (root, fields) = self.path.split_first().map_or(("", self.path), |(root, rest)| (short_name(root), rest));
        let path = fields.join(".").replace(".[]", "[]");
        [root, &path, what].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }
}

pub(crate) fn waiver(graph: &Graph, node: &Node) -> Cond {
    let view = View { graph, is_custom: false };
    let uncertain = node.fields.iter().filter(|(_, id)| graph[*id].is_uncertain);
    Cond::any(uncertain.map(|(name, id)| view.is_set(name, *id)))
}
