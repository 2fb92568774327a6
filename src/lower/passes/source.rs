//! What the source itself demands: its limits and its CEL rules.

use std::sync::Arc;

use crate::cel::Expr;

use crate::lower::cel;
use crate::lower::checks::{Check, Wording};

use crate::lower::draft::Draft;
use crate::lower::limits::Limits;
use crate::lower::notes::{Basis, Enforced, RuleNote};
use crate::lower::unset::View;
use crate::model::schema::Validation;

pub(super) fn apply_constraints(draft: &mut Draft) {
    add_constraints(draft);
    for schema in draft.node.checked_schemas() {
        for (index, validation) in schema.validations.iter().enumerate() {
            add_rule(draft, index, validation);
        }
    }
}

fn add_constraints(draft: &mut Draft) {
    let mut limits = Limits { view: draft.view(), left_out: Vec::new() };
    for constraint in draft.node.constraints() {
        draft.add(limits.piece(draft.id, constraint));
    }
    for left_out in limits.left_out {
        let id = draft.source_id(left_out.constraint.id());
        if !left_out.is_partly_enforced {
            draft.warn_not_enforced(&id, &left_out.reason);
        }
        let enforced = if left_out.is_partly_enforced { Enforced::Partial } else { Enforced::No };
        draft.shape.notes.rules.push(Arc::new(RuleNote {
            id,
            part_of: None,
            basis: Basis::default(),
            field: None,
            message: format!("must be {}", left_out.constraint),
            expression: None,
            enforced,
            reason: Some(left_out.reason),
        }));
    }
}

fn add_rule(draft: &mut Draft, index: usize, validation: &Validation) {
    let id = draft.source_id(&format!("rule-{index}"));
    if draft.overlays.skips(&id) {
        draft.findings.has_skipped = true;
        return;
    }
    let (view, tree) = (View { graph: draft.graph, is_custom: true }, tree_for_create(validation));
    let compiled = match tree {
        Ok(tree) => cel::compile(view, None, Some(draft.id), tree, None),
        Err(reason) => cel::Compiled::unchecked(Some(reason)),
    };
    let shortfall = compiled.shortfall.clone().map(|reason| compiled.explain(reason));
    let enforced = Enforced::of(&compiled.valid, shortfall.as_ref());
    draft.findings.source_rules[enforced as usize] += 1;
    let (message, field) = (message_of(validation), field_of(validation));
    draft.shape.notes.rules.push(Arc::new(RuleNote {
        id: id.clone(),
        part_of: None,
        basis: Basis::default(),
        field: field.clone(),
        message: message.clone(),
        expression: Some(validation.rule.text.clone()),
        enforced,
        reason: shortfall,
    }));
    let valid = draft.when_set(compiled.valid);
    // A value that is no object has only one field for a message to be about.
    let check = Check::new(valid, &message, field.as_deref(), Wording::Source);
    draft.shape.checks.add(Check { alone: draft.shape.is_struct.then_some(id), ..check });
}

fn message_of(validation: &Validation) -> String {
    match validation.message.as_deref().map(str::trim) {
        None | Some("") => {
            format!("a match for the rule {}", validation.rule.text.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        Some(message) => message.to_owned(),
    }
}

/// The first step of its `fieldPath`.
fn field_of(validation: &Validation) -> Option<String> {
    validation.field_path.as_ref()?.split(['.', '[', '\'']).find(|step| !step.is_empty()).map(str::to_owned)
}

fn tree_for_create(validation: &Validation) -> Result<&Expr, String> {
    let tree = validation.rule.tree().map_err(ToString::to_string)?;
    if tree.mentions("oldSelf") && validation.optional_old_self != Some(true) {
        return Err("compares with the stored object, so it does not run on create".into());
    }
    Ok(tree)
}
