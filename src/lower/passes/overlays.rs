//! What the overlays demand: the constraints and rules that are in force at a node.

use serde_json::Value;

use super::builder::ShapeBuilder;
use crate::cel::RULE_VARIABLES;
use crate::graph::node::Need;
use crate::lower::cel::{Compiled, Environment};
use crate::lower::checks::{Check, Wording};
use crate::lower::cond::{Cond, Selector};

use crate::inventory::{self, Enforced, Lead, Restriction};
use crate::lower::checks::Requirement;
use crate::lower::constraints::overlay::Formats;
use crate::lower::defaulting::settle;
use crate::lower::notes::{are_checked_in_full, enforcement, is_evaluable};
use crate::lower::shape::Extra;
use crate::model::constraint::one_of;
use crate::model::short_name;
use crate::model::types::Types;
use crate::overlay::file::message::RuleMessage;
use crate::overlay::file::syntax::Keywords;
use crate::overlay::item::{Route, Rule};

/// Only the schemas need an admission policy to be rewritten.
const ONLY_THE_SCHEMAS: &str = "; `check` evaluates the policy as it is written, and warns where it is undecided";

pub(super) fn apply_items(builder: &mut ShapeBuilder) {
    for route in &builder.node.in_force {
        let note = match (route.keywords(), route.rule()) {
            (Some(keywords), _) => add_keywords(builder, route, keywords),
            (_, Some(rule)) if let Some((compiled, message)) = compile(builder, route, rule) => {
                add_rule(builder, route, rule, compiled, message)
            }
            _ => continue,
        };
        builder.shape.notes.rules.push(note);
    }
}

fn add_keywords<'a>(builder: &mut ShapeBuilder<'_, 'a>, route: &Route, keywords: &'a Keywords) -> inventory::Rule {
    let node = builder.node;
    let mut demands = Vec::new();
    demands.extend(node.choices.as_deref().filter(|_| keywords.closed_choices().is_some()).map(one_of));
    let formats = Formats::new(builder.overlays, route.layer).for_node(node);
    let [of_value, of_keys] = [formats.of_value(keywords), formats.of_keys(keywords)].map(|compiled| {
        compiled.map_err(|cause| builder.findings.errors.push(route.location.error(cause))).unwrap_or_default()
    });
    let shortfall = of_value.iter().chain(&of_keys).find_map(|requirement| requirement.shortfall.clone());
    for mut requirement in of_value {
        if let (Cond::UniqueItems, Some(is_skipped)) = (&requirement.valid, &builder.is_item_skipped) {
            // An item that the server may discard repeats nothing.
            let may_discard = !Cond::each(Selector::ItemsFrom(0), !is_skipped.clone());
            requirement = Requirement::new(Cond::any([Cond::UniqueItems, may_discard]), requirement.message);
        }
        demands.push(requirement.message.clone());
        if keywords.is_forbidden() && node.is_struct() {
            forbid_struct(builder, requirement)
        } else {
            builder.add(requirement)
        }
    }
    for requirement in of_keys {
        demands.push(format!("a map whose keys are each {}", requirement.message));
        builder.shape.checks.of_keys(requirement.valid, &requirement.message);
    }
    builder.shape.is_always_empty |= keywords.is_forbidden() && node.is_list();
    if let Some(patch) = &keywords.patch {
        demands.push(keywords.message.clone().unwrap_or_else(|| patch.to_string()));
        demands.dedup();
        builder.shape.extras.push(Extra::Patch(&patch.keywords));
    }
    let reason = keywords.inexpressible.clone().or(shortfall);
    let is_required = keywords.required == Some(true) && node.need == Need::Set;
    let message = match (is_required, demands.is_empty()) {
        (true, true) => Lead::MustBe.then("set"),
        (true, false) => Lead::MustBeSetAnd.then(demands.join("; ")),
        (false, true) => Lead::Colon.then("may be left out"),
        (false, false) => Lead::MustBe.then(demands.join("; ")),
    };
    let mut limits = Restriction::of_overlay(keywords);
    limits.extend(keywords.patch.as_ref().map(|_| Restriction::Patch(message.words.clone())));
    let enforced = if reason.is_some() { Enforced::Partial } else { Enforced::Full };
    let has_compiled = builder.findings.errors.is_empty();
    let is_run_by_check =
        (reason.is_some() && has_compiled).then(|| are_checked_in_full(keywords, None, builder.overlays, route.layer));
    inventory::Rule { limits, enforced, reason, is_run_by_check, ..inventory::Rule::of_overlay(route, message) }
}

/// The checks of an object with fields pass values of any other type.
fn forbid_struct(builder: &mut ShapeBuilder, requirement: Requirement) {
    let (node, view) = (builder.node, builder.view());
    if node.types != Types::OBJECT {
        builder.shape.extras.push(Extra::NullOnly(requirement.message));
    } else if node.is_pointer {
        builder.add(requirement);
    } else {
        let is_empty = !Cond::any(node.fields.iter().map(|(name, id)| view.is_set(name, *id)));
        builder.add(Requirement { valid: is_empty, ..requirement });
    }
}

fn add_rule(
    builder: &mut ShapeBuilder,
    route: &Route,
    rule: &Rule,
    compiled: Compiled,
    stated: RuleMessage,
) -> inventory::Rule {
    let node = builder.node;
    let reason = rule.inexpressible.clone().or(compiled.shortfall.clone()).or(compiled.format_shortfall.clone());
    let remark = if rule.admission.is_some() { ONLY_THE_SCHEMAS } else { "" };
    let (reason, mut valid) = (reason.map(|reason| compiled.explain(reason) + remark), compiled.valid);
    let enforced = enforcement(&valid, reason.as_ref());
    if route.layer.is_builtin() && rule.is_choice {
        valid = Cond::any([valid, builder.waiver.clone()]);
        let waived = node.type_name.filter(|_| builder.waiver != Cond::FALSE);
        builder.findings.waived.extend(waived.map(|name| short_name(name).to_owned()));
    }
    if node.types != Types::OBJECT || node.is_map() {
        valid = settle(node, builder.when_set(valid), &Value::Null, true);
    }
    // The message is worded for the error that carries it.
    let is_about_a_value = !node.is_struct()
        || rule.field.as_ref().is_some_and(|field| valid != Cond::TRUE && valid.holds_without(&[field]));

    let (message, is_about_a_value) =
        (stated.to_string(), is_about_a_value && matches!(stated, RuleMessage::Fragment(_)));
    let alone = (!route.layer.is_builtin()).then(|| route.part_of().map_or_else(|| route.id(), str::to_owned));
    builder.shape.checks.add(Check { alone, ..Check::new(valid, &message, rule.field.as_deref(), Wording::Overlay) });
    let lead = if is_about_a_value { Lead::MustBe } else { Lead::Colon };
    inventory::Rule {
        field: rule.field.clone(),
        expression: Some(rule.expression.text.clone()),
        enforced,
        reason,
        is_run_by_check: rule.admission.is_none().then(|| is_evaluable(rule.expression.tree_or_unknown())),
        ..inventory::Rule::of_overlay(route, lead.then(message))
    }
}

/// With the rule's message at this node. None for an admission policy that cannot refuse this kind.
fn compile(builder: &mut ShapeBuilder, route: &Route, rule: &Rule) -> Option<(Compiled, RuleMessage)> {
    let environment = Environment::of_route(builder.graph, builder.overlays, builder.id, route, builder.spot_checks);
    if let Some(admission) = &rule.admission {
        return environment
            .compile_policy(rule, admission)
            .map(|(compiled, message)| (compiled, RuleMessage::Sentence(message)));
    }
    let compiled = match rule.expression.tree() {
        Ok(tree) => environment.compile(tree),
        Err(cause) => {
            builder.findings.errors.push(route.location.error(cause));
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
        builder.findings.unmarked.push((route.layer, route.location.error(cause)));
    }
    Some((compiled, builder.graph.message_of(builder.node, rule)))
}
