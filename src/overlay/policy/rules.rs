//! Makes rules of policies, for the schemas: one for each validation, binding and object of parameters.

use std::sync::Arc;

use super::mutation::Mutation;
use super::{Binding, Matching, Operation, Params, Policies, Policy};
use crate::cel::{Expr, Expression};
use crate::model::Kind;
use crate::overlay::file::message::RuleMessage;
use crate::overlay::item::{Location, Rule};

pub(crate) struct PolicyRule {
    pub id: String,
    pub rule: Rule,
    pub location: Location,
}

/// What such a rule needs besides its own expression.
#[derive(Debug)]
pub(crate) struct Admission {
    pub policy: Arc<Policy>,
    pub params: Params,
    pub message: Option<Expression>,
    pub mutations: Arc<[Mutation]>,
    /// Its position among the policy's.
    binding: usize,
}

impl Admission {
    pub(crate) fn matching(&self, kind: &Kind) -> Expr {
        let sees_params =
            self.params.namespace.iter().map(|name| Matching::of_namespace(name).condition(kind, Operation::Create));
        Expr::all(sees_params.chain([self.policy.matching(
            &self.policy.bindings[self.binding],
            kind,
            Operation::Create,
        )]))
    }
}

impl Policies {
    pub(crate) fn rules(&self) -> Vec<PolicyRule> {
        let (mutations, mut rules): (Arc<[Mutation]>, _) = (self.mutations.clone().into(), Vec::new());
        for policy in self.validating.iter().cloned().map(Arc::new) {
            for (position, binding) in policy.bindings.iter().enumerate() {
                let rule = |expression: &Expression, stated: &str, params: &Params, message: &Option<Expression>| {
                    let (policy, mutations) = (Arc::clone(&policy), Arc::clone(&mutations));
                    let admission = Admission {
                        policy,
                        params: params.clone(),
                        message: message.clone(),
                        mutations,
                        binding: position,
                    };
                    let rule = Rule::new(expression.clone(), RuleMessage::Sentence(stated.to_owned()));
                    Rule { admission: Some(Arc::new(admission)), ..rule }
                };
                for (index, own) in policy.validations.iter().enumerate().filter(|_| binding.denies) {
                    rules.extend(binding.params.iter().map(|params| PolicyRule {
                        id: policy.rule_id(index),
                        rule: rule(&own.expression, &own.message, params, &own.message_expression),
                        location: own.location.clone(),
                    }));
                }
                rules.extend(left_to_the_validator(&policy, binding).into_iter().map(|(part, message)| PolicyRule {
                    id: policy.rule_id(part),
                    rule: rule(&Expression::unknown(), &message, &Params::default(), &None),
                    location: policy.location.clone(),
                }));
            }
        }
        rules
    }
}

/// The other ways in which a policy refuses an object, each with the end of its id.
fn left_to_the_validator(policy: &Policy, binding: &Binding) -> Vec<(String, String)> {
    let audits = (0..policy.audit_annotations.len()).filter(|_| !policy.ignores_errors);
    let audits =
        audits.map(|index| (format!("audit-{index}"), "the audit annotation may not end in an error".to_owned()));
    let may_lack_params = binding.params.iter().all(|params| params.namespace.is_some());
    let needed = binding.needed_kind.iter().filter(|_| may_lack_params);
    audits
        .chain(
            needed.map(|kind| ("params".to_owned(), format!("needs a {kind} with the parameters for its namespace"))),
        )
        .collect()
}
