//! Asks the server, the schemas and `check` about many expressions at once, as the rules of a CRD or in a policy.

use std::fs;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::expression::Expression;
use crate::compare::{Answers, Rejection};
use crate::json::members;
use crate::lab::Server;
use crate::lab::crd::{self, Installed, without_refused_rules};
use crate::lab::install;
use crate::oracle::{Cause, Verdict};
use crate::schema::{Kind, RULES};
use crate::setup::{Admission, Setup};
use crate::tool::Tool;

/// An expression, and the objects to try it on.
#[derive(Clone)]
pub(super) struct Case {
    pub expression: Expression,
    pub objects: Vec<Value>,
}

/// Where the server runs an expression.
pub(super) enum Setting<'a> {
    /// As a rule on a struct with these `fields`. A case's objects are custom resources with those in their `spec`.
    Rule {
        tool: &'a Tool,
        fields: &'a Value,
    },
    Policy {
        setup: &'a Setup<'a>,
        kind: Kind<'a>,
        failure_policy: &'a str,
    },
}

impl Setting<'_> {
    /// For each case, the answers on each of its objects. There are none if the server refuses the expression.
    pub(super) fn ask(&self, server: &Server, cases: &[Case]) -> Result<Vec<Vec<Answers>>> {
        match *self {
            Self::Rule { tool, fields } => ask_as_rules(tool, server, fields, cases),
            Self::Policy { setup, kind, .. } => self.ask_in_policy(server, setup, kind, cases),
        }
    }

    /// The CRD or the policy that has one expression alone, and an object for it.
    pub(super) fn alone(&self, expression: &str, object: &Value) -> (Vec<Value>, Value) {
        match self {
            Self::Rule { fields, .. } => {
                let mut object = object.clone();
                object["spec"] = mentioned(&object["spec"], expression);
                (vec![definition("Probe", &with_rule(fields, expression))], object)
            }
            Self::Policy { setup, kind, .. } => {
                let mut context = vec![self.policy([expression.to_owned()])];
                let mut object = object.clone();
                if kind.is_custom() {
                    context.push(setup.spec.clone());
                    object["spec"] = mentioned(&object["spec"], expression);
                }
                (context, object)
            }
        }
    }

    fn policy(&self, expressions: impl IntoIterator<Item = String>) -> Value {
        let Self::Policy { kind, failure_policy, .. } = self else { return Value::Null };
        let rule = json!({"apiGroups": [kind.group], "apiVersions": [kind.version], "operations": ["CREATE"],
            "resources": [kind.name.to_lowercase() + "s"]});
        let validations: Value = expressions.into_iter().map(|it| json!({"expression": it, "message": "no"})).collect();
        json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy",
            "metadata": {"name": format!("probe-{}", fastrand::u32(..))},
            "spec": {"failurePolicy": failure_policy, "matchConstraints": {"resourceRules": [rule]}, "validations": validations}})
    }

    /// The server reports only the first validation that fails, so each applies only to objects of its own name.
    fn ask_in_policy(&self, server: &Server, setup: &Setup, kind: Kind, cases: &[Case]) -> Result<Vec<Vec<Answers>>> {
        let guarded = |&index: &usize| format!("object.metadata.name != 'e{index}' || ({})", cases[index].expression);
        let mut compiled: Vec<usize> = (0..cases.len()).collect();
        let verdict = server.oracle.ask(&self.policy(compiled.iter().map(guarded)))?;
        ensure!(!matches!(verdict, Verdict::Unknown(_)), "the server's compiler fails on an expression: {verdict:?}");
        if let Verdict::Reject(causes) = verdict {
            compiled
                .retain(|index| causes.iter().all(|it| it.field != format!("spec.validations[{index}].expression")));
        }
        let mut answers = vec![Vec::new(); cases.len()];
        if compiled.is_empty() {
            return Ok(answers);
        }
        let (policy, file) = (self.policy(compiled.iter().map(guarded)), setup.folder.path().join("policy.json"));
        fs::write(&file, policy.to_string())?;
        install::policies(&server.oracle, &[policy], &[])?;
        let admission = Admission { pod_security: None, policies: vec![file] };
        let validators = setup.validators(&admission, &["--only", kind.name])?;
        for index in compiled {
            for mut object in cases[index].objects.clone() {
                object["metadata"]["name"] = format!("e{index}").into();
                answers[index].push(validators.answers(&object, server.oracle.admits(&object)?)?);
            }
        }
        Ok(answers)
    }
}

/// Each rule gets a field of its own, so one object tries them all, and an error's path tells whose it is.
fn ask_as_rules(tool: &Tool, server: &Server, fields: &Value, cases: &[Case]) -> Result<Vec<Vec<Answers>>> {
    let texts: Vec<String> = cases.iter().map(|case| case.expression.to_string()).collect();
    let properties: Map<String, Value> =
        texts.iter().enumerate().map(|(index, text)| (format!("e{index}"), with_rule(fields, text))).collect();
    let whole =
        definition(&format!("Probe{}", fastrand::u32(..)), &json!({"type": "object", "properties": properties}));
    let setup = Setup::new(tool, server, without_refused_rules(&server.oracle, whole)?)?;
    let _installed = Installed::new(&server.oracle, &setup.spec)?.map_err(anyhow::Error::msg)?;
    let (kind, validators) = (setup.kinds()[0], setup.validators(&Admission::default(), &[])?);
    let properties = &kind.schema.keywords["properties"]["spec"]["properties"];
    let compiled: Vec<usize> =
        (0..cases.len()).filter(|index| properties[format!("e{index}")].get(RULES).is_some()).collect();

    let mut answers = vec![Vec::new(); cases.len()];
    for round in 0..cases.iter().map(|case| case.objects.len()).max().unwrap_or(0) {
        let present = compiled.iter().copied().filter(|&index| round < cases[index].objects.len());
        let field =
            |index: usize| (format!("e{index}"), mentioned(&cases[index].objects[round]["spec"], &texts[index]));
        let mut object = kind.bare();
        object["spec"] = present.clone().map(field).collect::<Map<_, _>>().into();
        let all = validators.answers(&object, server.oracle.ask(&object)?)?;
        let causes = match &all.reference {
            Verdict::Accept => &[][..],
            // A wrong type or a spent budget would stop the server before it had run every rule.
            Verdict::Reject(causes) if causes.iter().all(|cause| cause.message.ends_with(": no")) => causes,
            other => bail!("the server has not run every rule: {}", crate::text::brief(&format!("{other:?}"), 2000)),
        };
        for index in present {
            let name = format!("e{index}");
            let is_own = |path: &str| path.split(['.', '/', '[']).any(|step| step == name);
            let own: Vec<Cause> = causes.iter().filter(|cause| is_own(&cause.field)).cloned().collect();
            let own_of = |rejections: &[Rejection]| rejections.iter().filter(|it| is_own(&it.path)).cloned().collect();
            let sides = all.sides.iter().map(|(side, rejections)| (*side, own_of(rejections)));
            answers[index]
                .push(Answers::new(if own.is_empty() { Verdict::Accept } else { Verdict::Reject(own) }, sides));
        }
    }
    Ok(answers)
}

/// The schema of a struct with one rule, and only the fields that it reads.
fn with_rule(fields: &Value, rule: &str) -> Value {
    json!({"type": "object", "properties": mentioned(fields, rule), RULES: [{"rule": rule, "message": "no"}]})
}

/// The members whose names are words of an expression.
fn mentioned(all: &Value, expression: &str) -> Value {
    let is_word = |name: &str| expression.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
    members(all)
        .filter(|(name, _)| is_word(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect::<Map<_, _>>()
        .into()
}

pub(super) fn definition(kind: &str, spec: &Value) -> Value {
    crd::definition("cel.differ.example", kind, &json!({"type": "object", "properties": {"spec": spec}}))
}
