//! Rules that were written for another view of an object, rewritten for the node that they have reached. An admission
//! policy sees a built-in kind as it would be stored, and a rule on a built-in type sees Go's zero values even inside a
//! custom resource. What comes out is an ordinary rule, so neither the compiler nor the evaluator knows these views.

pub(crate) mod apply;
mod cases;
mod expressions;
mod fields;
mod loops;
mod state;
mod stored_values;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use self::cases::{Cases, Leaf};
use self::state::{Reading, Rewriter};
use super::node::{Graph, NodeId};
use crate::cel::{Expr, Expression, Function, Macro};
use crate::model::Kind;
use crate::overlay::file::message::RuleMessage;
use crate::overlay::item::Rule;
use crate::overlay::policy::Account;
use crate::overlay::policy::rules::Admission;
use crate::overlay::scope::target::Step;

const OPEN_QUESTION: &str = "a part of it cannot be put into a schema";
const TOO_MANY_CASES: &str = "has too many cases to write out";

/// None if the policy can refuse no object of this kind.
pub(super) fn policy_rule(
    graph: &Graph,
    root: NodeId,
    kind: &Kind,
    rule: &Rule,
    admission: &Admission,
) -> Option<Rule> {
    let rewriter = || Rewriter::new(graph, root, Reading::Policy(admission, kind));

    let mut reason = OPEN_QUESTION;
    let tree = Expr::any(Account::cases(kind).iter().map(|account| {
        let mut rewriter = rewriter();
        (rewriter.account, rewriter.mutated) = (*account, mutated_fields(graph, root, kind, admission));
        let tree = passes(&mut rewriter, kind, rule, admission);
        if rewriter.is_exhausted() {
            reason = TOO_MANY_CASES;
        }
        tree
    }));
    let computed = admission
        .message
        .as_ref()
        .and_then(|message| message.tree().ok())
        .map(|message| words(&mut rewriter(), message));
    let message =
        computed.filter(|message| message.contains(char::is_alphanumeric)).unwrap_or_else(|| rule.message.to_string());
    (tree != Expr::TRUE).then(|| Rule {
        message: RuleMessage::Sentence(format!("{} (admission policy {})", message.trim(), admission.policy.name)),
        inexpressible: tree.has_unknown_part().then(|| reason.to_owned()),
        expression: Expression::from_tree(rule.expression.text.clone(), tree),
        ..rule.clone()
    })
}

/// On each path that a mutation may set, the first field that it may bring into being.
fn mutated_fields<'a>(
    graph: &Graph<'a>,
    root: NodeId,
    kind: &Kind,
    admission: &Admission,
) -> HashSet<(NodeId, &'a str)> {
    let mut mutated = HashSet::new();
    let mutations = admission.mutations.iter().filter(|mutation| mutation.matching(kind) != Expr::FALSE);
    for path in mutations.flat_map(|mutation| &mutation.paths) {
        let (mut parent, mut rest) = (root, &path[..]);
        while let [Step::Field(name), after @ ..] = rest {
            let Some((name, id)) = graph[parent].fields.iter().find(|(own, _)| own == name) else { break };
            match (after, graph[*id].element) {
                ([Step::Element, beneath @ ..], Some(element)) => (parent, rest) = (element, beneath),
                ([_, ..], _) if graph[*id].is_value_struct() => (parent, rest) = (*id, after),
                _ => {
                    mutated.insert((parent, *name));
                    break;
                }
            }
        }
        mutated.extend(graph[root].fields.iter().filter(|_| path.is_empty()).map(|(name, _)| (root, *name)));
    }
    mutated
}

fn passes(rewriter: &mut Rewriter, kind: &Kind, rule: &Rule, admission: &Admission) -> Expr {
    let is_matched = rewriter.truth(&admission.matching(kind));
    let meets_conditions =
        Expr::all(admission.policy.conditions.iter().map(|condition| rewriter.truth(condition.tree_or_unknown())));
    if [&is_matched, &meets_conditions].contains(&&Expr::FALSE) {
        return Expr::TRUE;
    }
    let validate = |rewriter: &mut Rewriter| rule.expression.tree().map_or(Expr::UNKNOWN, |tree| rewriter.truth(tree));
    let verdict = rewriter.assuming(&meets_conditions, true, validate);
    let passes = Expr::any([is_matched.negated(), meets_conditions.choose(verdict, Expr::TRUE)]);
    if admission.policy.ignores_errors { passes } else { without_errors(&passes, false) }
}

/// An error refuses as `false` does, but only `false` tells which item of a list is at fault, and outweighs what is
/// unknown. `refusing` is the value that speaks against the object here.
fn without_errors(expr: &Expr, refusing: bool) -> Expr {
    let alike = |part: &Expr| without_errors(part, refusing);
    match expr {
        Expr::Error => Expr::literal(refusing),
        Expr::Not(operand) => without_errors(operand, !refusing).negated(),
        Expr::And(parts) => Expr::all(parts.iter().map(alike)),
        Expr::Or(parts) => Expr::any(parts.iter().map(alike)),
        Expr::Conditional(parts) => parts[0].clone().choose(alike(&parts[1]), alike(&parts[2])),
        Expr::Comprehension(own) if matches!(own.kind, Macro::All | Macro::Exists) => {
            own.range.clone().over(own.kind, &own.variable, alike(&own.body))
        }
        _ => expr.clone(),
    }
}

/// A message's expression, with a gap for each part that depends on the object.
fn words(rewriter: &mut Rewriter, message: &Expr) -> String {
    match (message.as_call(), rewriter.cases(message)) {
        (_, Cases::Only(Leaf::Constant(Value::String(text)))) => text,
        (Some((Function::Plus, parts)), _) => parts.iter().map(|part| words(rewriter, part)).collect(),
        _ => "…".to_owned(),
    }
}

/// `go_types` has the node of each built-in type that a part of the custom resource stands for.
pub(super) fn go_rule(graph: &Graph, subject: NodeId, go_types: &HashMap<&str, NodeId>, rule: &Rule) -> Rule {
    let tree = rule.expression.tree().map(|tree| Rewriter::new(graph, subject, Reading::Go(go_types)).truth(tree));
    tree.map_or_else(
        |_| rule.clone(),
        |tree| Rule { expression: Expression::from_tree(rule.expression.text.clone(), tree), ..rule.clone() },
    )
}
