//! CEL rules, of overlays and of the source: their verdicts, their words, and where in the object they point.

use serde_json::Value as Json;

use super::fault::{Fault, Step};
use super::reader::Reader;
use super::trail::Trail;
use crate::cel::value::{Stop, Value};
use crate::cel::{Dialect, Expr, Expression, MAX_COST};
use crate::field_path::FieldPath;
use crate::graph::node::NodeId;
use crate::model::schema::Validation;
use crate::overlay::Layer;
use crate::overlay::item::{Route, Rule};

/// For all the rules of one object.
const MAX_TOTAL_COST: u64 = 10 * MAX_COST;

/// A place in an object, with its value as JSON and as rules see it.
pub(super) struct Subject<'s, 'v> {
    pub id: NodeId,
    pub json: &'v Json,
    pub value: &'s Value<'v>,
}

/// How a rule has failed.
struct Failure {
    /// The paths from the subject to the elements that broke it.
    culprits: Vec<Vec<Step>>,
    /// Added to the message where the rule ended in an error.
    remark: String,
}

impl Subject<'_, '_> {
    pub(super) fn run_rule(&self, trail: &mut Trail, reader: Reader, route: &Route, rule: &Rule) {
        let node = &reader.graph[self.id];
        let reader = match &rule.admission {
            // Its missing fields are errors already, written out.
            Some(admission) => Reader {
                dialect: if admission.ignores_errors { Dialect::BuiltInOverlay } else { Dialect::CustomResource },
                layer: route.layer,
                ..reader
            },
            None => reader.for_rule(route.layer, node),
        };
        let Some(failure) = self.failure(trail, &reader, &rule.expression, &|_| route.id()) else { return };
        let names = match (&rule.admission, rule.expression.tree()) {
            (Some(_), Ok(tree)) => common_path(tree).unwrap_or_default(),
            _ => rule.field.iter().flat_map(|path| path.split('.')).collect(),
        };
        let field: Vec<Step> = names.into_iter().map(|name| Step::Field(name.into())).collect();
        // A message either follows "must be", or says why something is needed.
        let is_about_a_value = match (&rule.field, self.value) {
            _ if rule.message.starts_with("must ") || rule.message.starts_with("need") => false,
            (Some(field), Value::Map(map)) => {
                let without = map.without(field.split('.').next().unwrap_or_default()).into();
                !matches!(rule.expression.evaluate(&without, &reader).value, Ok(Value::Bool(false)))
            }
            _ => !node.is_struct(),
        };
        // Away from its field, the message has to name it.
        let name = rule.field.as_ref().filter(|_| !failure.culprits.is_empty());
        let message = match (name, is_about_a_value) {
            (Some(name), true) => format!("{name} must be {}", rule.message),
            (Some(name), false) => format!("{name}: {}", rule.message),
            (None, true) => format!("must be {}", rule.message),
            (None, false) => rule.message.clone(),
        };
        let fault =
            Fault { part_of: route.part_of().map(str::to_owned), ..Fault::error(trail.here(), route.id(), message) };
        failure.report(field, fault, trail);
    }

    pub(super) fn run_validation(&self, trail: &mut Trail, reader: Reader, (index, validation): (usize, &Validation)) {
        let reader = Reader { layer: Layer::User, dialect: Dialect::CustomResource, ..reader };
        let expression = &validation.rule;
        let is_for_updates = expression.tree().is_ok_and(|tree| tree.mentions("oldSelf"));
        if is_for_updates && validation.optional_old_self != Some(true) {
            return;
        }
        let id = |trail: &Trail| trail.source_id(&format!("rule-{index}"));
        let Some(mut failure) = self.failure(trail, &reader, expression, &id) else { return };
        let computed = validation
            .message_expression
            .as_ref()
            .and_then(|expression| Some(expression.evaluate(self.value, &reader).value.ok()?.text().ok()?.to_owned()));
        let stated = computed.into_iter().chain(validation.message.clone()).find(|message| !message.trim().is_empty());
        let message = stated.unwrap_or_else(|| format!("must satisfy the rule {}", expression.text));
        let field = validation.field_path.as_deref().and_then(FieldPath::fields_of_rule).unwrap_or_default();
        if !field.is_empty() {
            failure.culprits.clear();
        }
        let fault = Fault::error(trail.here(), id(trail), message);
        failure.report(field.into_iter().map(Step::Field).collect(), fault, trail);
    }

    /// What is unknown passes, and so does an error in a built-in rule: it stands for text that another rule refuses,
    /// or that the server's own parser takes.
    fn failure(
        &self,
        trail: &mut Trail,
        reader: &Reader,
        rule: &Expression,
        id: &dyn Fn(&Trail) -> String,
    ) -> Option<Failure> {
        if trail.cost > MAX_TOTAL_COST {
            return None;
        }
        let evaluation = rule.evaluate(self.value, reader);
        trail.cost += evaluation.cost;
        if trail.cost > MAX_TOTAL_COST {
            let message =
                format!("its rules take more than the limit of {MAX_TOTAL_COST} steps, so the rest are not run");
            trail.warning("cel/cost", message);
        }
        let remark = match evaluation.value.and_then(|value| value.truth()) {
            Ok(false) => String::new(),
            // Rewriting has made one error of all that a policy can run into.
            Err(Stop::Error(_)) if reader.dialect == Dialect::CustomResource && reader.layer == Layer::Policy => {
                " (it ends in an error, as on reading a field that is missing)".to_owned()
            }
            Err(Stop::Error(cause)) if reader.dialect == Dialect::CustomResource => {
                format!(" (the rule fails: {cause})")
            }
            Err(Stop::TooCostly) => {
                let message = format!("{} is not checked: it takes more than the limit of {MAX_COST} steps", id(trail));
                trail.warning("cel/cost", message);
                return None;
            }
            _ => return None,
        };
        let variables = [("self", self.value.clone()), ("oldSelf", Value::Optional(None))];
        let found = rule.tree_or_unknown().explain(&variables, reader).trace.culprits;
        let remark = found.iter().find_map(|one| Some(format!(" ({})", one.detail.as_ref()?))).unwrap_or(remark);
        let origins = found.iter().filter_map(|culprit| culprit.origin.as_ref()).take(Failure::MOST_CULPRITS);
        let culprits = origins.map(|origin| origin.path().0.split_off(trail.path.len())).collect();
        Some(Failure { culprits, remark })
    }
}

impl Failure {
    const MOST_CULPRITS: usize = 100;

    /// A copy of the fault at each culprit, or else at the rule's field.
    fn report(mut self, field: Vec<Step>, fault: Fault, trail: &mut Trail) {
        if self.culprits.is_empty() {
            self.culprits.push(field);
        }
        let message = format!("{}{}", fault.message.split_whitespace().collect::<Vec<_>>().join(" "), self.remark);
        let copy = |path: Vec<Step>| Fault {
            path: [&fault.path[..], &path].concat(),
            message: message.clone(),
            ..fault.clone()
        };
        trail.faults.extend(self.culprits.into_iter().map(copy));
    }
}

/// The deepest field that holds all that the expression reads of `self`. None if it reads nothing.
fn common_path(expr: &Expr) -> Option<Vec<&str>> {
    fn path_of(expr: &Expr) -> Option<Vec<&str>> {
        match expr {
            Expr::Variable(name) => (name == "self").then(Vec::new),
            Expr::Select(owner, name, _) => Some([path_of(owner)?, vec![&**name]].concat()),
            _ => None,
        }
    }
    let shared =
        |a: Vec<_>, b: Vec<_>| a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(name, _)| name).collect();
    path_of(expr).or_else(|| expr.parts().filter_map(common_path).reduce(shared))
}
