//! Reads the files of `--policy`, and joins each policy with its bindings and their parameters.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::files::{BINDING, Found, POLICY, objects};
use super::written::{self, Action, FailurePolicy, Matching, NotFoundAction, ParamKind, ParamRef};
use super::{Binding, Params, Policies, Policy, Validation, is_stored, metadata};
use crate::cel::Expr;
use crate::error::{Error, Result};
use crate::overlay::item::Location;
use crate::read;
use crate::source::Document;
use crate::suggest::hint;

struct Reader<'r> {
    objects: &'r [Value],
    bindings: Vec<(&'r Found<'r>, written::Binding)>,
    warnings: Vec<String>,
}

impl Policies {
    pub(crate) fn read(documents: &[Document]) -> Result<Self> {
        let all = objects(documents)?;
        let by_name = distinct_policies(&all)?;
        if let Some(first) = documents.first().filter(|_| by_name.is_empty()) {
            return Err(Error::new(format!("holds no {POLICY}; an overlay goes to --overlay")).in_file(&first.name));
        }
        let objects: Vec<Value> = all.iter().map(|found| found.value.clone()).collect();
        let mut reader = Reader { objects: &objects, bindings: Vec::new(), warnings: Vec::new() };
        for found in all.iter().filter(|found| found.is_a(BINDING)) {
            let Some(binding) = reader.unless_odd::<written::Binding>(found, found.spec())? else { continue };
            if !by_name.contains_key(&*binding.policy_name) {
                let (name, hint) = (&binding.policy_name, hint(&binding.policy_name, by_name.keys().copied()));
                reader
                    .warn(found.location.error(format!("{} is for `{name}`, which is not given{hint}", found.title())));
            }
            reader.bindings.push((found, binding));
        }
        let mut policies = Self::default();
        for found in by_name.into_values() {
            let policy = reader.policy(found);
            policies.validating.extend(reader.unless_odd(found, policy)?.filter(|policy| !policy.bindings.is_empty()));
        }
        policies.warnings = reader.warnings;
        if policies.has_params() {
            policies.definitions = read::definitions(documents).custom_kinds;
        }
        policies.add_surroundings(&objects);
        Ok(policies)
    }
}

fn distinct_policies<'f>(all: &'f [Found]) -> Result<IndexMap<&'f str, &'f Found<'f>>> {
    let mut policies = IndexMap::new();
    for found in all.iter().filter(|found| found.is_a(POLICY)) {
        let first: &Found = policies.entry(metadata(&found.value, "name")).or_insert(found);
        if first.value["spec"] != found.value["spec"] {
            let Location { file, line } = &first.location;
            return Err(found.location.error(format!("{} is defined otherwise in {file}, line {line}", found.title())));
        }
    }
    Ok(policies)
}

impl Reader<'_> {
    fn warn(&mut self, warning: Error) {
        self.warnings.push(warning.to_string());
    }

    /// What a server has accepted is no mistake, even if we cannot read it. It must not keep the others from running.
    fn unless_odd<T>(&mut self, found: &Found, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if is_stored(&found.value) => {
                self.warnings.push(format!("{error}; it is left out"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn policy(&mut self, found: &Found) -> Result<Policy> {
        let spec: written::Policy = found.spec()?;
        let Some(constraints) = spec.match_constraints.clone().filter(|own| !own.resource_rules.is_empty()) else {
            return Err(found
                .location
                .error(format!("{} needs `matchConstraints` with `resourceRules`", found.title())));
        };
        let ignores_errors = spec.failure_policy == Some(FailurePolicy::Ignore);
        let bindings = self.bindings_of(found, spec.param_kind.as_ref(), ignores_errors)?;

        let names: Vec<&str> = spec.variables.iter().map(|variable| variable.name.as_str()).collect();
        let mut parse =
            |text: &str, names: &[&str]| found.expression(text, spec.param_kind.is_some(), names, &mut self.warnings);
        let (mut variables, mut validations) = (Vec::new(), Vec::new());
        for (position, variable) in spec.variables.iter().enumerate() {
            variables.push((variable.name.clone(), parse(&variable.expression, &names[..position])?));
        }
        for validation in &spec.validations {
            let message =
                validation.message.clone().unwrap_or_else(|| format!("must satisfy {}", validation.expression));
            validations.push(Validation {
                expression: parse(&validation.expression, &names)?,
                message: message.split_whitespace().collect::<Vec<_>>().join(" "),
                message_expression: validation
                    .message_expression
                    .as_ref()
                    .map(|text| parse(text, &names))
                    .transpose()?,
                location: found.location_of(&validation.expression),
            });
        }
        Ok(Policy {
            name: metadata(&found.value, "name").to_owned(),
            location: found.location.clone(),
            constraints,
            conditions: spec
                .match_conditions
                .iter()
                .map(|own| parse(&own.expression, &names))
                .collect::<Result<_>>()?,
            variables,
            validations,
            audit_annotations: spec
                .audit_annotations
                .iter()
                .map(|own| parse(&own.value_expression, &names))
                .collect::<Result<_>>()?,
            ignores_errors,
            bindings,
        })
    }

    /// Those that can refuse an object.
    fn bindings_of(
        &mut self,
        policy: &Found,
        param_kind: Option<&ParamKind>,
        ignores_errors: bool,
    ) -> Result<Vec<Binding>> {
        let own: Vec<_> =
            self.bindings.iter().filter(|(_, own)| own.policy_name == metadata(&policy.value, "name")).collect();
        // On a server, a policy does nothing without a binding. In a file, it is there to be checked.
        if own.is_empty() && !is_stored(&policy.value) {
            let params = param_kind.map(|kind| only_params(policy, kind, self.objects)).transpose()?;
            return Ok(vec![Binding::new(Matching::default(), true, params.unwrap_or_default())]);
        }
        let mut bindings = Vec::new();
        for (found, written) in own {
            let denies = written.validation_actions.contains(&Action::Deny);
            let mut binding = Binding::new(written.match_resources.clone(), denies, Params::default());
            if let Some((kind, reference)) = param_kind.zip(written.param_ref.as_ref()) {
                let is_needed = reference.parameter_not_found_action != Some(NotFoundAction::Allow) && !ignores_errors;
                binding.params = reference.select(kind, self.objects);
                binding.needed_kind = is_needed.then(|| kind.kind.clone());
                binding.local_lookup = reference.namespace.is_empty().then(|| (kind.clone(), reference.clone()));
                // A server's binding has no other parameters than those that were read with it.
                if binding.params.is_empty() && !is_stored(&found.value) {
                    let cause =
                        format!("{} names a {} that is not given; give it with --policy too", found.title(), kind.kind);
                    let error = found.location_of("paramRef").error(cause);
                    if is_needed && denies {
                        return Err(error);
                    }
                    self.warnings.push(error.to_string());
                    continue;
                }
            }
            // An error refuses an object whatever the binding's actions are.
            let may_fail = !ignores_errors && policy.value["spec"]["auditAnnotations"].is_array();
            bindings.extend((denies || may_fail || binding.needed_kind.is_some()).then_some(binding));
        }
        Ok(bindings)
    }
}

fn only_params(policy: &Found, kind: &ParamKind, objects: &[Value]) -> Result<Params> {
    let needs = |what: String| Err(policy.location_of("paramKind").error(format!("{} needs {what}", policy.title())));
    match objects.iter().filter(|object| kind.is_of(object)).collect::<Vec<_>>()[..] {
        [only] => Ok(Params { object: only.clone(), is_stored: is_stored(only), namespace: None }),
        [] => needs(format!("a {} as its parameters; give it with --policy too", kind.kind)),
        _ => needs(format!("a binding, to say which {} it takes", kind.kind)),
    }
}

impl Binding {
    fn new(matching: Matching, denies: bool, params: Params) -> Self {
        Self { matching, denies, params: vec![params], needed_kind: None, local_lookup: None }
    }
}

impl ParamKind {
    fn is_of(&self, object: &Value) -> bool {
        object["apiVersion"] == *self.api_version && object["kind"] == *self.kind
    }
}

impl ParamRef {
    pub(super) fn select(&self, kind: &ParamKind, objects: &[Value]) -> Vec<Params> {
        let params = |object: &Value| {
            let mut params = Params { object: object.clone(), is_stored: is_stored(object), namespace: None };
            match (self.namespace.as_str(), metadata(object, "namespace")) {
                ("", "") => {}
                ("", own) => params.namespace = Some(own.to_owned()),
                // A file may leave the namespace to whatever applies it.
                (named, _) => _ = params.object["metadata"].as_object_mut()?.insert("namespace".into(), named.into()),
            }
            Some(params)
        };
        objects.iter().filter(|object| kind.is_of(object) && self.selects(object)).filter_map(params).collect()
    }

    fn selects(&self, object: &Value) -> bool {
        let is_here = self.namespace.is_empty() || ["", &self.namespace].contains(&metadata(object, "namespace"));
        let labels =
            Some(&object["metadata"]["labels"]).filter(|labels| labels.is_object()).cloned().unwrap_or(json!({}));
        is_here
            && match &self.selector {
                Some(selector) => selector.condition(&Expr::of(&labels)).constant() == Ok(true.into()),
                None => metadata(object, "name") == self.name,
            }
    }
}
