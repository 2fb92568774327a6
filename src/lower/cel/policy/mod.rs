//! Compiles an admission policy's validation for one kind. The policy's parameters, its variables and most of its
//! request are the same for every object, so they are evaluated here, and what is left is a condition on the manifest.

mod stored;

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::compiler::Compiler;
use super::term::Term;
use super::{Compiled, Environment};
use crate::cel::{Access, Expr, Function};
use crate::graph::node::{Graph, NodeId};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::model::{Kind, Scope};
use crate::overlay::item::Rule;
use crate::overlay::policy::rules::Admission;
use crate::overlay::policy::{Account, Operation, request_fields};
use crate::overlay::scope::target::Step;

/// The create that a policy is compiled for.
pub(super) struct Request<'r> {
    admission: &'r Admission,
    kind: &'r Kind,
    params: Term,
    service_account: Account,
    /// The fields that a mutation may set, each with its parent.
    mutated: HashSet<(NodeId, &'r str)>,
}

/// What a manifest does not show.
pub(super) fn unknown() -> Term {
    Term::Opaque(Cond::TRUE, "a part of it cannot be put into a schema".into())
}

impl<'e> Environment<'e, '_> {
    /// With the validation's message. None if the policy can refuse no object of the subject's kind.
    pub(crate) fn compile_policy(self, rule: &Rule, admission: &'e Admission) -> Option<(Compiled, String)> {
        let (graph, root) = (self.view.graph, self.subject?);
        let (kind, policy) = (graph[root].kind?, &admission.policy);
        let conditions = Expr::all(policy.conditions.iter().map(|condition| condition.tree_or_unknown().clone()));
        let validation = conditions.choose(rule.expression.tree_or_unknown().clone(), Expr::TRUE);
        let passes =
            Some(Expr::any([admission.matching(kind).negated(), validation])).filter(|passes| *passes != Expr::TRUE)?;
        let (params, mutated) =
            (Term::of_json(&admission.params.object, &unknown()), mutated_fields(graph, root, kind, admission));
        let start = |compiler: &mut Compiler<'e, '_>, service_account: Account| {
            let request =
                Request { admission, kind, params: params.clone(), service_account, mutated: mutated.clone() };
            (compiler.request, compiler.names, compiler.work) = (Some(Rc::new(request)), Vec::new(), 0);
        };
        let compiled = self.run(&|compiler| {
            let in_case = |service_account: &Account| {
                start(compiler, *service_account);
                compiler.truth(&passes)
            };
            let truths: Vec<Truth> = Account::cases(kind).iter().map(in_case).collect();
            Cond::any(truths.into_iter().map(|truth| match policy.ignores_errors {
                false => truth.yes,
                // An error passes, so only what is surely false may be refused. A part that was left out may be an error.
                true if compiler.shortfall.is_none() => Cond::any([truth.yes, !truth.no]),
                true => Cond::TRUE,
            }))
        });
        let mut compiler = Compiler::new(Self { spot_checks: 0, ..self });
        start(&mut compiler, Account::None);
        let computed = admission.message.as_ref().map(|message| compiler.message(message.tree_or_unknown()));
        let message = computed.filter(|text| text.contains(char::is_alphanumeric)).unwrap_or(rule.message.to_string());
        let can_refuse = compiled.valid != Cond::TRUE || compiled.shortfall.is_some();
        can_refuse.then(|| (compiled, format!("{} (admission policy {})", message.trim(), policy.name)))
    }
}

impl Compiler<'_, '_> {
    /// The value of a `messageExpression`, with a gap for each part that depends on the object.
    fn message(&mut self, expr: &Expr) -> String {
        match (expr.as_call(), self.term(expr)) {
            (_, Term::Literal(Value::String(text))) => text,
            (Some((Function::Plus, parts)), _) => parts.iter().map(|part| self.message(part)).collect(),
            _ => "…".to_owned(),
        }
    }

    /// Whether the rule is a policy's with `failurePolicy: Ignore`.
    pub(super) fn errors_admit(&self) -> bool {
        self.request.as_ref().is_some_and(|request| request.admission.policy.ignores_errors)
    }

    /// The size of a list does not depend on its items, but one that is opaque or parsed may be an error, which
    /// `failurePolicy: Ignore` lets pass.
    pub(super) fn note_hidden_errors(&mut self, term: &Term) {
        if self.errors_admit()
            && let Some(reason) = term.first_opaque_part()
        {
            self.fall_short(reason);
        }
    }

    pub(super) fn undecided(&mut self) -> Truth {
        self.as_truth(unknown())
    }

    pub(super) fn variable_of_request(&mut self, name: &str) -> Option<Term> {
        let (request, null) = (self.request.clone()?, Term::Literal(Value::Null));
        Some(match name {
            "object" => Term::Value(self.subject.clone()),
            "oldObject" => null,
            "params" => request.params.clone(),
            "request" => self.request_fields(request.kind),
            "namespaceObject"
                if request.kind.scope == Some(Scope::Cluster) && request.kind.name.kind != "Namespace" =>
            {
                null
            }
            _ => unknown(),
        })
    }

    fn request_fields(&mut self, kind: &Kind) -> Term {
        let metadata = self.access(&Term::Value(self.subject.clone()), &Term::literal("metadata"), Access::Read);
        let names = if kind.scope == Some(Scope::Namespaced) { &["name", "namespace"][..] } else { &["name"] };
        let entry = |name: &&str| ((*name).into(), self.access(&metadata, &Term::literal(*name), Access::Read));
        let of_object = Term::Map(names.iter().map(entry).collect());
        Term::Joined(vec![Term::of_json(&request_fields(kind, Operation::Create), &unknown()), of_object, unknown()])
    }

    /// If `owner` is a policy's `variables`: a map with only the one that is wanted, since each is compiled at its use.
    pub(super) fn declared_variables(&mut self, owner: &Expr, name: &str) -> Option<Term> {
        let is_hidden = || self.names.iter().any(|(own, _)| own == "variables");
        let request = self.request.clone().filter(|_| owner.is_variable("variables") && !is_hidden())?;
        let (_, variable) = request.admission.policy.variables.iter().find(|(own, _)| own == name)?;
        // It sees none of the names around its use.
        let outer = std::mem::take(&mut self.names);
        let value = self.term(variable.tree_or_unknown());
        self.names = outer;
        Some(Term::Map([(name.into(), value)].into()))
    }

    /// What reading gives where there is no such field, key or item.
    pub(super) fn missing_key_in(&self, owner: &Term) -> Term {
        let params = self.request.as_ref().map(|request| &request.admission.params);
        // The parameters' own CRD may have a default for it.
        let may_have_default = params.is_some_and(|params| !params.is_stored && !params.object.is_null());
        if may_have_default && matches!(owner, Term::Map(_)) { unknown() } else { Term::error() }
    }
}

/// On each path that a mutation may set, the first field that it may bring into being.
fn mutated_fields<'a>(
    graph: &Graph<'a>,
    root: NodeId,
    kind: &Kind,
    admission: &Admission,
) -> HashSet<(NodeId, &'a str)> {
    let mutations =
        admission.mutations.iter().filter(|mutation| mutation.matching(kind, Operation::Create) != Expr::FALSE);
    let paths: Vec<&[Step]> = mutations.flat_map(|mutation| &mutation.paths).map(Vec::as_slice).collect();
    match paths.iter().any(|path| path.is_empty()) {
        true => graph[root].fields.iter().map(|(name, _)| (root, *name)).collect(),
        false => paths.into_iter().filter_map(|path| first_new_field(graph, root, path)).collect(),
    }
}

fn first_new_field<'a>(graph: &Graph<'a>, parent: NodeId, path: &[Step]) -> Option<(NodeId, &'a str)> {
    let [Step::Field(name), rest @ ..] = path else { return None };
    let (name, id) = *graph[parent].fields.iter().find(|(own, _)| own == name)?;
    match (rest, graph[id].element) {
        ([Step::Element, beneath @ ..], Some(element)) => first_new_field(graph, element, beneath),
        ([_, ..], _) if graph[id].is_value_struct() => first_new_field(graph, id, rest),
        _ => Some((parent, name)),
    }
}
