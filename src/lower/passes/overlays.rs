//! What the overlays demand: the constraints and rules that are in force at a node.

use std::sync::Arc;

use serde_json::Value;

use crate::cel::RULE_VARIABLES;
use crate::graph::node::Need;
use crate::lower::cel::Compiled;
use crate::lower::checks::{Check, Wording};
use crate::lower::cond::Cond;
use crate::lower::draft::Draft;

use crate::lower::keywords::{Formats, Subject};
use crate::lower::notes::{Basis, Enforced, RuleNote};
use crate::lower::piece::Piece;
use crate::lower::rule::compile_rule;
use crate::lower::shape::Extra;
use crate::lower::unset::settle;
use crate::model::constraint::one_of;
use crate::model::schema::Encoding;
use crate::model::short_name;
use crate::model::types::Types;
use crate::overlay::item::{Route, Rule};
use crate::overlay::message::RuleMessage;
use crate::overlay::syntax::Keywords;

pub(super) fn apply_items(draft: &mut Draft) {
    for route in &draft.node.in_force {
        let note = match (route.keywords(), route.rule()) {
            (Some(keywords), _) => add_keywords(draft, route, keywords),
            (_, Some(rule)) => add_rule(draft, route, rule),
            _ => continue,
        };
        draft.shape.notes.rules.push(Arc::new(note));
    }
}

fn add_keywords<'a>(draft: &mut Draft<'_, 'a>, route: &Route, keywords: &'a Keywords) -> RuleNote {
    let node = draft.node;
    let mut demands = Vec::new();
    demands.extend((keywords.required == Some(true) && node.need == Need::Set).then(|| "set".to_owned()));
    demands.extend(node.choices.as_deref().filter(|_| keywords.closed_choices().is_some()).map(one_of));
    let subject = Subject { types: node.types, is_quantity: node.schema.encoding == Some(Encoding::Quantity) };
    for piece in pieces(draft, route, keywords, subject) {
        demands.push(piece.message.clone());
        if keywords.is_forbidden() && node.is_struct() { forbid_struct(draft, piece) } else { draft.add(piece) }
    }
    for piece in keywords.keys.as_ref().map(|keys| key_pieces(draft, route, keys)).unwrap_or_default() {
        demands.push(format!("a map whose keys are each {}", piece.message));
        draft.shape.checks.of_keys(piece.valid, &piece.message);
    }
    draft.shape.is_always_empty |= keywords.is_forbidden() && node.is_list();
    if let Some(patch) = &keywords.patch {
        demands.push(keywords.message.clone().unwrap_or_else(|| patch.to_string()));
        demands.dedup();
        draft.shape.extras.push(Extra::Patch(&patch.keywords));
    }
    let reason = Formats::new(draft.overlays, route.layer).shortfall(keywords, subject);
    let message =
        if demands.is_empty() { "may be left out".to_owned() } else { format!("must be {}", demands.join("; ")) };
    let enforced = if reason.is_some() { Enforced::Partial } else { Enforced::Full };
    RuleNote {
        id: route.id(),
        part_of: route.part_of().map(str::to_owned),
        basis: Basis::of(route),
        field: None,
        message,
        expression: None,
        enforced,
        reason,
    }
}

fn pieces(draft: &mut Draft, route: &Route, keywords: &Keywords, subject: Subject) -> Vec<Piece> {
    Formats::new(draft.overlays, route.layer).pieces(draft.view(), keywords, subject).unwrap_or_else(|cause| {
        draft.findings.faults.push(route.location.error(cause));
        Vec::new()
    })
}

fn key_pieces(draft: &mut Draft, route: &Route, keys: &Keywords) -> Vec<Piece> {
    let mut pieces = pieces(draft, route, keys, Subject::TEXT);
    if let Some(choices) = keys.closed_choices() {
        let values: Vec<Value> = choices.iter().map(|(value, _)| value.clone()).collect();
        let message = keys.message.clone().unwrap_or_else(|| one_of(&values));
        pieces.push(Piece { valid: Cond::In(values), message, is_plain: false });
    }
    pieces
}

/// The checks of an object with fields pass values of any other type.
fn forbid_struct(draft: &mut Draft, piece: Piece) {
    let (node, view) = (draft.node, draft.view());
    if node.types != Types::OBJECT {
        draft.shape.extras.push(Extra::NullOnly(piece.message));
    } else if node.is_pointer {
        draft.add(piece);
    } else {
        let is_empty = !Cond::any(node.fields.iter().map(|(name, id)| view.is_set(name, *id)));
        draft.add(Piece { valid: is_empty, ..piece });
    }
}

fn add_rule(draft: &mut Draft, route: &Route, rule: &Rule) -> RuleNote {
    let node = draft.node;
    let compiled = compile(draft, route, rule);
    let of_formats = || Formats::new(draft.overlays, route.layer).rule_shortfall(rule.expression.tree().ok()?);
    let reason = rule.inexpressible.clone().or(compiled.shortfall.clone()).or_else(of_formats);
    let (reason, mut valid) = (reason.map(|reason| compiled.explain(reason)), compiled.valid);
    let enforced = Enforced::of(&valid, reason.as_ref());
    draft
        .findings
        .policy_rules
        .extend(rule.admission.as_ref().map(|admission| (admission.policy.name.clone(), enforced)));
    if route.layer.is_builtin() && rule.is_choice {
        valid = Cond::any([valid, draft.waiver.clone()]);
        let waived = node.type_name.filter(|_| draft.waiver != Cond::FALSE);
        draft.findings.waived.extend(waived.map(|name| short_name(name).to_owned()));
    }
    if node.types != Types::OBJECT || node.is_map() {
        valid = settle(node, draft.when_set(valid), &Value::Null, true);
    }
    // The message is worded for the error that carries it.
    let is_about_a_value = !node.is_struct()
        || rule.field.as_ref().is_some_and(|field| valid != Cond::TRUE && valid.holds_without(&[field]));
    let stated = draft.graph.message_of(node, rule);
    let (message, is_about_a_value) =
        (stated.to_string(), is_about_a_value && matches!(stated, RuleMessage::Fragment(_)));
    let alone = (!route.layer.is_builtin()).then(|| route.part_of().map_or_else(|| route.id(), str::to_owned));
    draft.shape.checks.add(Check { alone, ..Check::new(valid, &message, rule.field.as_deref(), Wording::Overlay) });
    RuleNote {
        id: route.id(),
        part_of: route.part_of().map(str::to_owned),
        basis: Basis::of(route),
        field: rule.field.clone(),
        message: if is_about_a_value { format!("must be {message}") } else { message },
        expression: (!rule.expression.is_unknown()).then(|| rule.expression.text.clone()),
        enforced,
        reason,
    }
}

fn compile(draft: &mut Draft, route: &Route, rule: &Rule) -> Compiled {
    let compiled = match rule.expression.tree() {
        Ok(tree) => compile_rule(draft.graph, draft.overlays, draft.id, route, tree),
        Err(cause) => {
            draft.findings.faults.push(route.location.error(cause));
            Compiled::unchecked(None)
        }
    };
    // A rule with an unknown name is reported for that, and a mark would not mend it.
    let needs_mark = compiled.shortfall.is_some()
        && rule.inexpressible.is_none()
        && (route.layer.is_builtin() || rule.expression.tree_or_unknown().undefined_names(&RULE_VARIABLES).is_empty());
    if let Some(reason) = compiled.shortfall.as_ref().filter(|_| needs_mark) {
        let cause =
            format!("the rule {} {reason}, which JSON Schema cannot express; mark it `inexpressible`", route.id());
        draft.findings.unmarked.push((route.layer, route.location.error(cause)));
    }
    compiled
}
