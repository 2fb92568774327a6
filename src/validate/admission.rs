//! Runs the ValidatingAdmissionPolicies on an object, as they are written.
//!
//! A policy admits the object, denies it, or is undecided, since it reads something that cannot be known offline.

use super::KindSchema;
use super::decode::Decoded;
use super::diagnostic::Diagnostic;
use super::host::RuleHost;
use super::message::{Doubt, Message};
use super::policy_variables::{self, PolicyHost, with_mutation};
use super::stored::Storer;
use crate::cel::value::{Map, Outcome, Stop, Value};
use crate::cel::{Expr, Expression, Trace};
use crate::field_path::FieldPath;
use crate::model::{Kind, Scope};
use crate::overlay::policy::{Account, Binding, Operation, Params, Policy, Validation};

type Variables<'v> = Vec<(&'v str, Value<'v>)>;

enum Verdict {
    Admit,
    Undecided(Doubt),
    Deny(Vec<Diagnostic>),
}

impl Verdict {
    /// Of two parts of a policy, each of which may deny.
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Deny(first), Self::Deny(second)) => Self::Deny([first, second].concat()),
            (_, graver @ Self::Deny(_)) | (Self::Admit, graver) | (graver, _) => graver,
        }
    }

    /// Where it is in doubt whether the policy applies at all.
    fn doubted(self, doubt: Option<Doubt>) -> Self {
        doubt.filter(|_| !matches!(self, Self::Admit)).map_or(self, Self::Undecided)
    }
}

impl<'a> KindSchema<'a> {
    /// `old` is the earlier manifest of an object that is updated.
    pub(super) fn admit(self, kind: &Kind, object: &Decoded, old: Option<&Decoded>) -> Vec<Diagnostic> {
        let (json, operation) = (object.json, object.operation);
        let policies: Vec<&Policy> =
            self.overlays.policies.validating.iter().filter(|policy| policy.may_match(kind, operation)).collect();
        if policies.is_empty() {
            return Vec::new();
        }
        let refuses_token = json["spec"]["automountServiceAccountToken"] == false;
        let accounts =
            Account::cases(kind).iter().filter(|account| !refuses_token || **account != Account::NameAndToken);
        let host = RuleHost::of_fillings(self);
        let request = |account: &Account| Request {
            schema: self,
            kind,
            operation,
            object: Storer::new(&host, &object.value, *account).object(json),
            old_object: old.map_or(Value::Null, |old| Storer::new(&host, &old.value, *account).object(old.json)),
        };
        let requests: Vec<Request> = accounts.map(request).collect();
        let diagnostics = |policy: &Policy| {
            let in_each_case = requests.iter().map(|request| request.verdict_with_mutations(policy));
            let verdict = in_each_case.reduce(|first, other| match (first, other) {
                (Verdict::Admit, Verdict::Admit) => Verdict::Admit,
                (denial @ Verdict::Deny(_), Verdict::Deny(_)) => denial,
                (doubt @ Verdict::Undecided(_), _) | (_, doubt @ Verdict::Undecided(_)) => doubt,
                _ => Verdict::Undecided(Doubt::ServiceAccount),
            });
            match verdict {
                Some(Verdict::Deny(errors)) => errors,
                Some(Verdict::Undecided(doubt)) => {
                    vec![Diagnostic::warning(
                        Vec::new(),
                        "policy/undecided",
                        Message::Undecided { policy: policy.name.clone(), doubt },
                    )]
                }
                Some(Verdict::Admit) | None => Vec::new(),
            }
        };
        policies.into_iter().flat_map(diagnostics).collect()
    }
}

/// The creation or the update of one object.
struct Request<'v> {
    schema: KindSchema<'v>,
    kind: &'v Kind,
    operation: Operation,
    /// As it would be stored.
    object: Value<'v>,
    /// Null on a create.
    old_object: Value<'v>,
}

impl<'v> Request<'v> {
    /// None for a kind that has none, and for an object that leaves it to whatever applies it.
    fn namespace(&self) -> Option<&str> {
        self.object.at("metadata").at("namespace").text().ok().filter(|name| !name.is_empty())
    }

    fn variables(&self) -> Variables<'v> {
        let objects = [&self.object, &self.old_object];
        policy_variables::of_request(&self.schema.overlays.policies, self.kind, self.operation, objects)
    }

    /// A denial is in doubt if it rests on a field that a mutation may set.
    fn verdict_with_mutations(&self, policy: &'v Policy) -> Verdict {
        let mut verdict = self.verdict(policy);
        let mut mutated = Self { object: self.object.clone(), old_object: self.old_object.clone(), ..*self };
        for mutation in &self.schema.overlays.policies.mutations {
            if !matches!(verdict, Verdict::Deny(_)) {
                break;
            }
            // What a mutation has set on the create is still there.
            let matching = Expr::any([Operation::Create, self.operation].map(|own| mutation.matching(self.kind, own)));
            if !matches!(matching.evaluate(&self.variables(), PolicyHost::FAILING).value, Ok(Value::Bool(false))) {
                mutated.object = with_mutation(mutated.object, mutation);
                if self.operation == Operation::Update {
                    mutated.old_object = with_mutation(mutated.old_object, mutation);
                }
                verdict = match mutated.verdict(policy) {
                    denial @ Verdict::Deny(_) => denial,
                    _ => Verdict::Undecided(Doubt::Mutation(mutation.title.clone())),
                };
            }
        }
        verdict
    }

    fn verdict(&self, policy: &'v Policy) -> Verdict {
        policy.bindings.iter().map(|binding| self.under_binding(policy, binding)).fold(Verdict::Admit, Verdict::and)
    }

    fn under_binding(&self, policy: &'v Policy, binding: &'v Binding) -> Verdict {
        let matching = policy.matching(binding, self.kind, self.operation);
        let matched = matching.explain(&self.variables(), PolicyHost::FAILING);
        let doubt = match (matched.value, matched.trace.unknown) {
            (Ok(Value::Bool(false)), _) => return Verdict::Admit,
            (Ok(_), _) => None,
            (_, Some(Expr::Unknown(_))) => Some(Doubt::OtherVersion),
            (_, unknown) => Some(self.doubt_about(unknown)),
        };
        let is_seen = |params: &&Params| params.namespace.is_none() || params.namespace.as_deref() == self.namespace();
        let seen: Vec<&Params> = binding.params.iter().filter(is_seen).collect();
        let verdict = match &binding.needed_kind {
            _ if !seen.is_empty() => seen
                .into_iter()
                .map(|params| Run::new(self, policy, params).verdict(binding))
                .fold(Verdict::Admit, Verdict::and),
            _ if self.lacks_namespace() && !binding.params.is_empty() => Verdict::Undecided(Doubt::NoNamespace),
            Some(kind) => {
                let place = self.namespace().map(|name| format!(" for the namespace `{name}`")).unwrap_or_default();
                self.denial(policy, "params", Vec::new(), &format!("needs a {kind} with the parameters{place}"))
            }
            None => Verdict::Admit,
        };
        verdict.doubted(doubt)
    }

    fn lacks_namespace(&self) -> bool {
        self.kind.scope != Some(Scope::Cluster) && self.namespace().is_none()
    }

    /// Why the value of this part of an expression is not known.
    fn doubt_about(&self, unknown: Option<&Expr>) -> Doubt {
        let name = unknown.and_then(first_name).unwrap_or_default();
        let variable = name.split('.').next().unwrap_or_default();
        let is_about_namespace =
            variable == "namespaceObject" || ["object.metadata.namespace", "request.namespace"].contains(&&*name);
        match (unknown, self.namespace()) {
            _ if unknown.is_some_and(|unknown| unknown.mentions("authorizer")) => Doubt::Value("authorizer".into()),
            (Some(Expr::UndefinedCall(function, _)), _) => Doubt::Function(function.to_string()),
            _ if is_about_namespace && self.lacks_namespace() => Doubt::NoNamespace,
            (_, Some(namespace)) if is_about_namespace && !self.schema.overlays.policies.has_namespace(namespace) => {
                Doubt::Namespace(namespace.to_owned())
            }
            _ if name.is_empty() => Doubt::Unreadable,
            _ => Doubt::Value(name),
        }
    }

    /// An error at each of these paths, or else one at the object.
    fn denial(&self, policy: &Policy, part: &str, mut paths: Vec<FieldPath>, statement: &str) -> Verdict {
        let id = policy.rule_id(part);
        if self.schema.overlays.skips(&id) {
            return Verdict::Admit;
        }
        if paths.is_empty() {
            paths.push(FieldPath::default());
        }
        let message = Message::Denied { policy: policy.name.clone(), statement: statement.to_owned() };
        Verdict::Deny(paths.into_iter().map(|path| Diagnostic::error(path.0, &id, message.clone())).collect())
    }
}

/// One policy on one object, with one object of parameters.
struct Run<'r, 'v> {
    request: &'r Request<'v>,
    policy: &'v Policy,
    variables: Variables<'v>,
    /// For each of the policy's own variables that is unknown, why.
    doubts: Vec<(&'v str, Doubt)>,
}

impl<'r, 'v> Run<'r, 'v> {
    fn new(request: &'r Request<'v>, policy: &'v Policy, params: &'v Params) -> Self {
        let mut run = Self { request, policy, variables: request.variables(), doubts: Vec::new() };
        run.variables.push(("params", policy_variables::of_params(params)));
        let mut own = Vec::new();
        for (name, expression) in &policy.variables {
            // The server evaluates a variable only when it is read, so its error may be none.
            let (value, trace) = run.evaluate(expression);
            if matches!(value, Err(Stop::Unknown)) {
                run.doubts.push((name, run.doubt(&trace)));
            }
            own.push((name.as_str().into(), Value::deferred(value)));
            run.variables.retain(|(name, _)| *name != "variables");
            run.variables.push(("variables", Map::new(own.clone()).into()));
        }
        run
    }

    fn evaluate(&self, expression: &'v Expression) -> (Outcome<Value<'v>>, Trace<'v>) {
        let host = if self.policy.ignores_errors { PolicyHost::IGNORING } else { PolicyHost::FAILING };
        let evaluation = expression.tree_or_unknown().explain(&self.variables, host);
        (evaluation.value, evaluation.trace)
    }

    fn doubt(&self, trace: &Trace) -> Doubt {
        let read = trace.unknown.map(|unknown| unknown.fields_of("variables")).unwrap_or_default();
        let of_variable = self.doubts.iter().find(|(name, _)| read.iter().any(|read| *read == *name));
        of_variable.map_or_else(|| self.request.doubt_about(trace.unknown), |(_, doubt)| doubt.clone())
    }

    fn verdict(&self, binding: &Binding) -> Verdict {
        let (mut doubt, mut failure) = (None, None);
        for condition in &self.policy.conditions {
            match self.evaluate(condition) {
                (Ok(Value::Bool(false)), _) => return Verdict::Admit,
                (Ok(_), _) => {}
                (Err(Stop::Error(cause)), _) => failure = Some(cause),
                (Err(_), trace) => doubt = doubt.or_else(|| Some(self.doubt(&trace))),
            }
        }
        if let Some(cause) = failure {
            let denies = binding.denies && !self.policy.ignores_errors;
            let verdict = denies.then(|| self.failure("0", None, "a match condition", &cause));
            return verdict.unwrap_or(Verdict::Admit).doubted(doubt);
        }
        let validations = self.policy.validations.iter().enumerate().filter(|_| binding.denies);
        let validations = validations.map(|(index, validation)| self.validate(&index.to_string(), validation));
        let audits = self.policy.audit_annotations.iter().enumerate().filter(|_| !self.policy.ignores_errors);
        let audits = audits.map(|(index, annotation)| match self.evaluate(annotation) {
            (Err(Stop::Error(cause)), trace) => {
                self.failure(&format!("audit-{index}"), Some(&trace), "an audit annotation", &cause)
            }
            // An annotation mostly records what only the server knows, such as the user. That is no reason for doubt.
            _ => Verdict::Admit,
        });
        validations.chain(audits).fold(Verdict::Admit, Verdict::and).doubted(doubt)
    }

    fn validate(&self, part: &str, validation: &'v Validation) -> Verdict {
        match self.evaluate(&validation.expression) {
            _ if self.request.schema.overlays.skips(&self.policy.rule_id(part)) => Verdict::Admit,
            (Ok(Value::Bool(true)), _) => Verdict::Admit,
            (Ok(_), trace) => self.request.denial(self.policy, part, blamed(&trace), &self.message(validation)),
            (Err(Stop::Error(_)), _) if self.policy.ignores_errors => Verdict::Admit,
            (Err(Stop::Error(cause)), trace) => {
                self.failure(part, Some(&trace), &format!("{}; the expression", validation.message), &cause)
            }
            (Err(Stop::Unknown), trace) => Verdict::Undecided(self.doubt(&trace)),
            (Err(Stop::TooCostly), _) => Verdict::Undecided(Doubt::TooCostly),
        }
    }

    /// What is computed from a Secret may hold its values.
    fn may_quote(&self) -> bool {
        let is_secret = |(_, value): &(&str, Value)| value.at("kind").text() == Ok("Secret");
        !self.variables.iter().any(is_secret)
    }

    fn message(&self, validation: &'v Validation) -> String {
        let expression = validation.message_expression.as_ref().filter(|_| self.may_quote());
        let computed =
            expression.and_then(|expression| Some(self.evaluate(expression).0.ok()?.text().ok()?.trim().to_owned()));
        computed
            .filter(|message| !message.is_empty() && !message.contains('\n'))
            .unwrap_or_else(|| validation.message.clone())
    }

    fn failure(&self, part: &str, trace: Option<&Trace>, subject: &str, cause: &str) -> Verdict {
        let cause = if self.may_quote() { format!(": {cause}") } else { String::new() };
        self.request.denial(
            self.policy,
            part,
            trace.map(blamed).unwrap_or_default(),
            &format!("{subject} fails{cause}"),
        )
    }
}

/// Such as `a.labels`, in `'team' in a.labels`.
fn first_name(expr: &Expr) -> Option<String> {
    expr.dotted_name().or_else(|| expr.parts().find_map(first_name))
}

/// The items that broke an `all`, or else the field that was read last.
fn blamed(trace: &Trace) -> Vec<FieldPath> {
    let culprits: Vec<FieldPath> =
        trace.culprits.iter().filter_map(|culprit| Some(culprit.origin.as_ref()?.path())).collect();
    if culprits.is_empty() { trace.last_read.iter().map(|origin| origin.path()).collect() } else { culprits }
}
