//! Policies, their bindings and their parameters into rules: one for each validation that can refuse an object.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::admission::{Admission, Shared};
use super::files::{Found, objects};
use super::written::{Action, Binding, FailurePolicy, Matching, NotFoundAction, ParamKind, ParamRef, Policy};
use crate::cel::{Expr, Expression};
use crate::error::{Error, Result};
use crate::overlay::item::{Location, Rule};
use crate::overlay::message::RuleMessage;
use crate::source::Document;
use crate::suggest::hint;

pub(in crate::overlay) struct PolicyRule {
    pub id: String,
    pub rule: Rule,
    pub location: Location,
}

/// One way in which a policy is in force.
struct Use {
    params: Value,
    matchings: Vec<Matching>,
}

pub(in crate::overlay) fn rules(documents: &[Document], warnings: &mut Vec<String>) -> Result<Vec<PolicyRule>> {
    let all = objects(documents)?;
    let mut policies: IndexMap<&str, &Found> = IndexMap::new();
    for found in all.iter().filter(|found| found.is_a("ValidatingAdmissionPolicy")) {
        let first = *policies.entry(found.metadata("name")).or_insert(found);
        if first.value["spec"] != found.value["spec"] {
            let Location { file, line } = &first.location;
            return Err(found.location.error(format!("{} is defined otherwise in {file}, line {line}", found.title())));
        }
    }
    if let Some(first) = documents.first().filter(|_| policies.is_empty()) {
        return Err(Error::new("holds no ValidatingAdmissionPolicy; an overlay goes to --overlay").in_file(&first.name));
    }
    let mut bindings: Vec<(&Found, Binding)> = Vec::new();
    for found in all.iter().filter(|found| found.is_a("ValidatingAdmissionPolicyBinding")) {
        let binding: Binding = found.spec()?;
        if !policies.contains_key(&*binding.policy_name) {
            let (name, hint) = (&binding.policy_name, hint(&binding.policy_name, policies.keys().copied()));
            warnings.push(
                found
                    .location
                    .error(format!("{} is for `{name}`, which is not given{hint}", found.title()))
                    .to_string(),
            );
        }
        bindings.push((found, binding));
    }
    let mut rules = Vec::new();
    for (name, found) in policies {
        let policy: Policy = found.spec()?;
        let own: Vec<_> = bindings.iter().filter(|(_, binding)| binding.policy_name == name).collect();
        let uses = uses_of(found, &policy, &own, &all, warnings)?;
        rules.extend(rules_of(found, &policy, &uses, warnings)?);
    }
    Ok(rules)
}

fn uses_of(
    found: &Found,
    policy: &Policy,
    bindings: &[&(&Found, Binding)],
    all: &[Found],
    warnings: &mut Vec<String>,
) -> Result<Vec<Use>> {
    let candidates = |kind: &ParamKind| -> Vec<&Found> {
        all.iter()
            .filter(|one| one.value["apiVersion"] == *kind.api_version && one.value["kind"] == *kind.kind)
            .collect()
    };
    if bindings.is_empty() {
        let params = match policy.param_kind.as_ref().map(|kind| (&kind.kind, candidates(kind))) {
            None => Value::Null,
            Some((_, only)) if only.len() == 1 => only[0].value.clone(),
            Some((kind, none)) if none.is_empty() => {
                return Err(found
                    .location_of("paramKind")
                    .error(format!("{} needs a {kind} as its parameters; give it with --policy too", found.title())));
            }
            Some((kind, _)) => {
                return Err(found
                    .location_of("paramKind")
                    .error(format!("{} needs a binding, to say which {kind} it takes", found.title())));
            }
        };
        return Ok(vec![Use { params, matchings: Vec::new() }]);
    }
    let mut uses = Vec::new();
    for (written, binding) in bindings.iter().filter(|(_, binding)| binding.validation_actions.contains(&Action::Deny))
    {
        let own = binding.match_resources.clone();
        let Some((kind, reference)) = policy.param_kind.as_ref().zip(binding.param_ref.as_ref()) else {
            uses.push(Use { params: Value::Null, matchings: vec![own] });
            continue;
        };
        let chosen: Vec<&Found> = candidates(kind).into_iter().filter(|params| reference.selects(params)).collect();
        if chosen.is_empty() {
            let cause =
                format!("{} names a {} that is not given; give it with --policy too", written.title(), kind.kind);
            let fault = written.location_of("paramRef").error(cause);
            if reference.parameter_not_found_action != Some(NotFoundAction::Allow) {
                return Err(fault);
            }
            warnings.push(fault.to_string());
        }
        for params in chosen {
            let home =
                Some(params.metadata("namespace")).filter(|home| !home.is_empty() && reference.namespace.is_empty());
            let matchings = std::iter::once(own.clone()).chain(home.map(Matching::of_namespace)).collect();
            uses.push(Use { params: params.value.clone(), matchings });
        }
    }
    Ok(uses)
}

impl ParamRef {
    /// A file may leave the namespace to whatever applies it.
    fn selects(&self, params: &Found) -> bool {
        let is_here = self.namespace.is_empty() || ["", &self.namespace].contains(&params.metadata("namespace"));
        let labels =
            Some(&params.value["metadata"]["labels"]).filter(|labels| labels.is_object()).cloned().unwrap_or(json!({}));
        is_here
            && match &self.selector {
                Some(selector) => selector.condition(&Expr::of(&labels)).constant() == Ok(true.into()),
                None => params.metadata("name") == self.name,
            }
    }
}

fn rules_of(found: &Found, policy: &Policy, uses: &[Use], warnings: &mut Vec<String>) -> Result<Vec<PolicyRule>> {
    let Some(constraints) =
        policy.match_constraints.as_ref().filter(|constraints| !constraints.resource_rules.is_empty())
    else {
        return Err(found.location.error(format!("{} needs `matchConstraints` with `resourceRules`", found.title())));
    };
    let names: Vec<&str> = policy.variables.iter().map(|variable| variable.name.as_str()).collect();
    let mut parse =
        |text: &str, known: usize| found.expression(text, policy.param_kind.is_some(), &names[..known], warnings);
    let mut variables = IndexMap::new();
    for (position, variable) in policy.variables.iter().enumerate() {
        variables.entry(variable.name.clone()).or_insert(parse(&variable.expression, position)?);
    }
    let conditions = policy.match_conditions.iter().map(|condition| parse(&condition.expression, names.len()));
    let shared = Arc::new(Shared { conditions: conditions.collect::<Result<_>>()?, variables });

    let (name, mut rules) = (found.metadata("name").to_owned(), Vec::new());
    for (index, validation) in policy.validations.iter().enumerate() {
        let expression = parse(&validation.expression, names.len())?;
        let message: Option<Expression> =
            validation.message_expression.as_deref().map(|text| parse(text, names.len())).transpose()?;
        let stated = validation.message.clone().unwrap_or_else(|| format!("must satisfy {}", expression.text));
        for Use { params, matchings } in uses {
            let admission = Admission {
                name: name.clone(),
                params: params.clone(),
                message: message.clone(),
                ignores_errors: policy.failure_policy == Some(FailurePolicy::Ignore),
                shared: Arc::clone(&shared),
                matchings: [std::slice::from_ref(constraints), matchings].concat(),
            };
            let message = RuleMessage::Sentence(stated.split_whitespace().collect::<Vec<_>>().join(" "));
            let rule = Rule { admission: Some(Arc::new(admission)), ..Rule::new(expression.clone(), message) };
            rules.push(PolicyRule {
                id: format!("policy/{name}/{index}"),
                rule,
                location: found.location_of(&validation.expression),
            });
        }
    }
    Ok(rules)
}
