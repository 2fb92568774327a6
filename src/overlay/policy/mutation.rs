//! Finds which fields of an object a MutatingAdmissionPolicy or a LimitRange may set before the policies see it.
//!
//! The mutations are not run. It is enough to know what they touch, since a policy that reads that is undecided.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Operation;
use super::files::{is_admission_kind, parse};
use super::{Matching, metadata};
use crate::cel::{Expr, Expression, Function};
use crate::model::Kind;
use crate::overlay::scope::target::Step;

const POLICY: &str = "MutatingAdmissionPolicy";
const BINDING: &str = "MutatingAdmissionPolicyBinding";
const LIMIT_RANGE: &str = "LimitRange";
pub(super) const KINDS: [&str; 3] = [POLICY, BINDING, LIMIT_RANGE];

type Path = Vec<Step>;

#[derive(Debug, Clone)]
pub(crate) struct Mutation {
    /// Such as "the LimitRange `defaults`".
    pub title: String,
    /// The empty path is the whole object.
    pub paths: Vec<Path>,
    /// Whether it leaves alone what is set already.
    pub only_fills: bool,
    matchings: [Matching; 2],
}

impl Mutation {
    pub(crate) fn matching(&self, kind: &Kind, operation: Operation) -> Expr {
        Expr::all(self.matchings.iter().map(|matching| matching.condition(kind, operation)))
    }
}

pub(super) fn is_mutator(object: &Value) -> bool {
    is_admission_kind(object, POLICY) || is_admission_kind(object, BINDING) || is_limit_range(object)
}

fn is_limit_range(object: &Value) -> bool {
    object["apiVersion"] == "v1" && object["kind"] == LIMIT_RANGE
}

pub(super) fn read(objects: &[Value]) -> Vec<Mutation> {
    let mut mutations: Vec<Mutation> =
        objects.iter().filter(|object| is_limit_range(object)).map(of_limit_range).collect();
    for policy in objects.iter().filter(|object| is_admission_kind(object, POLICY)) {
        let is_own = |object: &&Value| {
            is_admission_kind(object, BINDING) && object["spec"]["policyName"] == policy["metadata"]["name"]
        };
        mutations.extend(objects.iter().filter(is_own).map(|binding| {
            Mutation {
                title: format!("the mutating policy `{}`", metadata(policy, "name")),
                paths: paths_of_policy(&policy["spec"]),
                only_fills: false,
                matchings: [&policy["spec"]["matchConstraints"], &binding["spec"]["matchResources"]]
                    .map(|written| parse(written).unwrap_or_default()),
            }
        }));
    }
    mutations.retain(|mutation| !mutation.paths.is_empty());
    mutations
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn path(steps: &[&str]) -> Path {
    steps.iter().map(|step| if *step == "[]" { Step::Element } else { Step::Field((*step).to_owned()) }).collect()
}

fn of_limit_range(range: &Value) -> Mutation {
    // A maximum stands in for a missing default limit, and that or a minimum for a missing default request.
    const SOURCES: [(&str, &[&str]); 2] =
        [("limits", &["default", "max"]), ("requests", &["defaultRequest", "default", "max", "min"])];
    let mut paths = Vec::new();
    for item in items(&range["spec"]["limits"]).filter(|item| item["type"] == "Container") {
        for (target, sources) in SOURCES {
            let resources: BTreeSet<&String> = sources
                .iter()
                .filter_map(|source| item[source].as_object())
                .flat_map(|amounts| amounts.keys())
                .collect();
            for list in ["containers", "initContainers"] {
                paths.extend(
                    resources.iter().map(|resource| path(&["spec", list, "[]", "resources", target, resource])),
                );
            }
        }
    }
    let in_namespace = match metadata(range, "namespace") {
        "" => Matching::default(),
        name => Matching::of_namespace(name),
    };
    let title = format!("the {LIMIT_RANGE} `{}`", metadata(range, "name"));
    Mutation { title, paths, only_fills: true, matchings: [Matching::of_pods(), in_namespace] }
}

fn paths_of_policy(spec: &Value) -> Vec<Path> {
    let tree = |written: &Value| Some(Expression::new(written["expression"].as_str()?).tree_or_unknown().clone());
    let mut paths = Vec::new();
    for mutation in items(&spec["mutations"]) {
        paths.extend(tree(&mutation["applyConfiguration"]).iter().flat_map(applied_paths));
        if let Some(patch) = tree(&mutation["jsonPatch"]) {
            let variables = items(&spec["variables"]).filter_map(tree).filter(|_| patch.mentions("variables"));
            let found: Vec<Path> = variables.chain([patch.clone()]).flat_map(|tree| patched_paths(&tree)).collect();
            paths.extend(if found.is_empty() { vec![Path::new()] } else { found });
        }
    }
    paths
}

/// The entries of a map, or of a message such as `Object{spec: ...}`, if all their keys are known.
fn entries(expr: &Expr) -> Option<Vec<(&str, &Expr)>> {
    match expr {
        Expr::Unknown(parts) if let [fields] = &parts[..] => entries(fields),
        Expr::Map(entries) => entries.iter().map(|[key, value]| Some((key.as_text()?, value))).collect(),
        _ => None,
    }
}

/// Of `Object{metadata: Object.metadata{labels: {'team': 'a'}}}`, that is `metadata.labels.team`.
fn applied_paths(expr: &Expr) -> Vec<Path> {
    match (expr, entries(expr)) {
        (Expr::Conditional(parts), _) => parts[1..].iter().flat_map(applied_paths).collect(),
        (_, Some(entries)) if !entries.is_empty() => {
            let beneath = |(name, value): (&str, &Expr)| {
                let step = Step::Field(name.to_owned());
                applied_paths(value).into_iter().map(move |rest| [vec![step.clone()], rest].concat())
            };
            entries.into_iter().flat_map(beneath).collect()
        }
        _ => vec![Path::new()],
    }
}

/// The targets of each `JSONPatch{...}` in an expression.
fn patched_paths(expr: &Expr) -> Vec<Path> {
    match entries(expr).filter(|entries| entries.iter().any(|(name, _)| *name == "op")) {
        Some(entries) => entries
            .iter()
            .filter(|(name, _)| ["path", "from"].contains(name))
            .map(|(_, pointer)| pointed_path(pointer))
            .collect(),
        None => expr.parts().flat_map(patched_paths).collect(),
    }
}

/// The start of a JSON pointer, up to a list's item or a step that is computed.
fn pointed_path(pointer: &Expr) -> Path {
    let mut first = pointer;
    while let Some((Function::Plus, [left, _])) = first.as_call() {
        first = left;
    }
    let mut steps: Vec<&str> = first.as_text().unwrap_or_default().split('/').skip(1).collect();
    if first != pointer {
        steps.pop();
    }
    let fields = steps.into_iter().take_while(|step| *step != "-" && step.parse::<usize>().is_err());
    fields.map(|step| Step::Field(step.replace("~1", "/").replace("~0", "~"))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::overlay::scope::target::path_text;

    #[test]
    fn a_mutation_touches_the_fields_that_it_names() {
        for (patch_type, expression, expected) in [
            ("applyConfiguration", "Object{metadata: Object.metadata{labels: {'a': 'b'}}}", vec!["metadata.labels.a"]),
            ("applyConfiguration", "x ? Object{spec: Object.spec{a: [1]}} : Object{b: {x: 1}}", vec!["spec.a", "b"]),
            ("applyConfiguration", "variables.all", vec![""]),
            ("jsonPatch", "[JSONPatch{op: 'add', path: '/spec/containers/0/env', value: 1}]", vec!["spec.containers"]),
            ("jsonPatch", "[JSONPatch{op: 'add', path: '/metadata/labels/a' + x}]", vec!["metadata.labels"]),
            ("jsonPatch", "params.patch", vec![""]),
        ] {
            let paths = paths_of_policy(&json!({"mutations": [{patch_type: {"expression": expression}}]}));
            assert_eq!(paths.iter().map(|path| path_text(path)).collect::<Vec<_>>(), expected, "{expression}");
        }
    }
}
