//! What the source itself demands: its limits and its CEL rules.

use crate::cel::Expr;

use crate::lower::cel::{Compiled, Environment};
use crate::lower::checks::{Check, Wording};

use super::builder::ShapeBuilder;
use crate::inventory::{Enforced, Lead, Message, Phase, Rule};
use crate::lower::constraints::source::SourceConstraints;
use crate::lower::defaulting::View;
use crate::lower::notes::{enforcement, is_checked_in_full, is_evaluable};
use crate::model::schema::Validation;

pub(super) fn apply_constraints(builder: &mut ShapeBuilder) {
    add_constraints(builder);
    for schema in builder.node.checked_schemas() {
        for (index, validation) in schema.validations.iter().enumerate() {
            add_rule(builder, index, validation);
        }
    }
}

fn add_constraints(builder: &mut ShapeBuilder) {
    let mut limits = SourceConstraints { view: builder.view(), left_out: Vec::new() };
    for constraint in builder.node.constraints() {
        builder.add(limits.requirement(builder.id, constraint));
    }
    for left_out in limits.left_out {
        let id = builder.source_id(left_out.constraint.id());
        if !left_out.is_partly_enforced {
            builder.warn_not_enforced(&id, &left_out.reason);
        }
        let enforced = if left_out.is_partly_enforced { Enforced::Partial } else { Enforced::No };
        let rule = Rule::of_source(id, Lead::MustBe.then(left_out.constraint));
        let is_run_by_check = Some(is_checked_in_full(left_out.constraint));
        builder.shape.notes.rules.push(Rule { enforced, reason: Some(left_out.reason), is_run_by_check, ..rule });
    }
}

fn add_rule(builder: &mut ShapeBuilder, index: usize, validation: &Validation) {
    let id = builder.source_id(&format!("rule-{index}"));
    if builder.overlays.skips(&id) {
        builder.findings.has_skipped = true;
        return;
    }
    let (view, tree) = (View { graph: builder.graph, is_custom: true }, tree_for_create(validation));
    let is_run_by_check = Some(validation.rule.tree().is_ok_and(is_evaluable));
    let compiled = match tree {
        Ok(tree) => {
            Environment { view, formats: None, subject: Some(builder.id), spot_checks: builder.spot_checks.limit(None) }
                .compile(tree)
        }
        Err(reason) => Compiled::unchecked(Some(reason)),
    };
    let shortfall = compiled.shortfall.clone().map(|reason| compiled.explain(reason));
    let enforced = enforcement(&compiled.valid, shortfall.as_ref());
    let (message, field) = (message_of(validation), field_of(validation));
    builder.shape.notes.rules.push(Rule {
        phase: if validation.is_only_for_updates() { Phase::Update } else { Phase::Create },
        field: field.clone(),
        expression: Some(validation.rule.text.clone()),
        enforced,
        reason: shortfall,
        is_run_by_check,
        ..Rule::of_source(id.clone(), message.clone())
    });
    let valid = builder.when_set(compiled.valid);
    // A value that is no object has only one field for a message to be about.
    let check = Check::new(valid, &message.words, field.as_deref(), Wording::Source);
    builder.shape.checks.add(Check { alone: builder.shape.is_struct.then_some(id), ..check });
}

fn message_of(validation: &Validation) -> Message {
    match validation.message.as_deref().map(str::trim) {
        None | Some("") => {
            let rule = validation.rule.text.split_whitespace().collect::<Vec<_>>().join(" ");
            Lead::MustBe.then(format!("a match for the rule {rule}"))
        }
        Some(message) => Lead::Colon.then(message),
    }
}

/// The first step of its `fieldPath`.
fn field_of(validation: &Validation) -> Option<String> {
    validation.field_path.as_ref()?.split(['.', '[', '\'']).find(|step| !step.is_empty()).map(str::to_owned)
}

fn tree_for_create(validation: &Validation) -> Result<&Expr, String> {
    let tree = validation.rule.tree().map_err(ToString::to_string)?;
    if validation.is_only_for_updates() {
        return Err("compares with the stored object, so it does not run on create".into());
    }
    Ok(tree)
}
