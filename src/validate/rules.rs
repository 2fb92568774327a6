//! Runs the CEL rules of overlays and CRDs, and works out what each one that fails points at.

use super::checks::{Checker, Demander};
use super::decode::Place;
use super::diagnostic::{Diagnostic, Relaxation};
use super::host::RuleHost;
use super::message::Message;
use crate::cel::value::{Stop, Value};
use crate::cel::{Culprit, Dialect, Expression, MAX_COST, Subject};
use crate::field_path::{FieldPath, Step};
use crate::model::schema::Validation;
use crate::overlay::Layer;
use crate::overlay::file::message::RuleMessage;
use crate::overlay::item::{Route, Rule};

/// For all the rules of one object, but the built-in ones.
const MAX_TOTAL_COST: u64 = 10 * MAX_COST;
const MOST_CULPRITS: usize = 100;

/// How a rule has failed.
#[derive(Default)]
struct Failure {
    /// The elements that broke it, each with what a function has said of it.
    culprits: Vec<(FieldPath, Option<String>)>,
    /// What is said of the rule as a whole.
    detail: Option<String>,
    /// Whether it has ended in an error, rather than false.
    is_error: bool,
}

impl<'v> Checker<'v> {
    pub(super) fn run_overlay_rule(&mut self, place: &Place, subject: &Subject<'v>, route: &Route, rule: &Rule) {
        let (host, demander) = (RuleHost::new(self.schema, route.layer, place.node), Demander::Overlay(route));
        let Some(failure) = self.failure(place, demander, &rule.expression, subject, &host) else { return };
        let field: Vec<&str> = rule.field.iter().flat_map(|path| path.split('.')).collect();
        // A rule is about a value if it would not fail without its field, or else if it is not on a struct.
        let is_about_a_value = || match (field.first(), &subject.new) {
            (Some(name), Value::Map(map)) => {
                let without_it = Subject { new: map.without(name).into(), old: subject.old.clone() }.variables();
                !matches!(rule.expression.tree_or_unknown().evaluate(&without_it, &host).value, Ok(Value::Bool(false)))
            }
            _ => !place.node.is_struct(),
        };
        // Away from its field, the message has to name it.
        let name = rule.field.as_ref().filter(|_| !failure.culprits.is_empty());
        let statement = match (self.schema.graph.message_of(place.node, rule), name) {
            (RuleMessage::Fragment(text), Some(name)) if is_about_a_value() => format!("{name} must be {text}"),
            (RuleMessage::Fragment(text), None) if is_about_a_value() => format!("must be {text}"),
            (message, Some(name)) => format!("{name}: {message}"),
            (message, None) => message.to_string(),
        };
        self.report_failure(place, demander, &field, statement, failure);
    }

    pub(super) fn run_crd_rule(&mut self, place: &Place, subject: &Subject<'v>, index: usize, validation: &Validation) {
        let (host, id) = (
            RuleHost { schema: self.schema, layer: Layer::User, dialect: Dialect::CustomResource },
            format!("rule-{index}"),
        );
        let Some(mut failure) = self.failure(place, Demander::Source(&id), &validation.rule, subject, &host) else {
            return;
        };
        let compute = |expression: &Expression| {
            let value = expression.tree_or_unknown().evaluate(&subject.variables(), &host).value;
            Some(value.ok()?.text().ok()?.to_owned())
        };
        let mut stated =
            validation.message_expression.as_ref().and_then(compute).into_iter().chain(validation.message.clone());
        let statement = stated.find(|message| !message.trim().is_empty());
        let statement = statement.unwrap_or_else(|| format!("must satisfy the rule {}", validation.rule.text));
        let field = validation.field_path.as_deref().and_then(FieldPath::fields_of_rule).unwrap_or_default();
        if !field.is_empty() {
            failure.culprits.clear();
        }
        self.report_failure(place, Demander::Source(&id), &field, statement, failure);
    }

    /// What is unknown passes. So does an error in a built-in rule: it stands for text that another rule refuses, or
    /// that the server's own parser takes.
    fn failure(
        &mut self,
        place: &Place,
        demander: Demander,
        rule: &Expression,
        subject: &Subject,
        host: &RuleHost,
    ) -> Option<Failure> {
        let has_limit = host.dialect != Dialect::BuiltInOverlay;
        if has_limit && self.cost > MAX_TOTAL_COST {
            return None;
        }
        let (rule, variables) = (rule.tree_or_unknown(), subject.variables());
        let evaluation = rule.evaluate(&variables, host);
        self.cost += if has_limit { evaluation.cost } else { 0 };
        if has_limit && self.cost > MAX_TOTAL_COST {
            self.warn_of_cost(place, None, MAX_TOTAL_COST);
        }
        match evaluation.value.and_then(|value| value.truth()) {
            Ok(false) => Some(Failure::of(rule.explain(&variables, host).trace.culprits)),
            Err(Stop::Error(cause)) if host.dialect.is_the_servers() => {
                Some(Failure { detail: Some(format!("the rule fails: {cause}")), is_error: true, ..Failure::default() })
            }
            Err(Stop::TooCostly) => {
                self.warn_of_cost(place, Some(self.id_of(place, demander)), MAX_COST);
                None
            }
            _ => None,
        }
    }

    fn warn_of_cost(&mut self, place: &Place, rule: Option<String>, limit: u64) {
        self.diagnostics.push(Diagnostic::warning(
            place.origin.path().0,
            "cel/cost",
            Message::TooCostly { rule, limit },
        ));
    }

    /// An error at each culprit, or else at the rule's field.
    fn report_failure(
        &mut self,
        place: &Place,
        demander: Demander,
        field: &[impl ToString],
        statement: String,
        mut failure: Failure,
    ) {
        if failure.culprits.is_empty() {
            let steps = place.origin.path().0.into_iter().chain(field.iter().map(|name| Step::Field(name.to_string())));
            failure.culprits.push((FieldPath(steps.collect()), failure.detail));
        }
        for (path, detail) in failure.culprits {
            let error = self.report(place, demander, Message::Rule { statement: statement.clone(), detail });
            error.path = path;
            if failure.is_error {
                error.relaxation = Relaxation::Never;
            }
        }
    }
}

impl Failure {
    fn of(found: Vec<Culprit>) -> Self {
        let mut failure = Self::default();
        for Culprit { origin, detail } in found.into_iter().take(MOST_CULPRITS) {
            match origin {
                Some(origin) => failure.culprits.push((origin.path(), detail)),
                None => failure.detail = detail,
            }
        }
        failure
    }
}
