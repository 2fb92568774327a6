//! Whole CRDs, from their text to the verdicts of a validator and of the evaluator.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::builder::Builder;
use super::cel_samples::{rules, schema, values};
use super::settings::Settings;
use super::stacks::on_large_stacks;
use crate::emit::check::Validator;
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::proof::Proof;
use crate::inventory::Enforced;
use crate::model::history;
use crate::overlay::{Layers, Overlays};
use crate::read::yaml::{self, Dialect};
use crate::source::Document;
use crate::validate::{Diagnostic, KindSchema};

/// A kind whose field `value` has this schema and rule, and whether the rule is said to be enforced in full.
pub(super) fn built(schema: Value, rule: Option<&str>) -> (impl Fn(&Value) -> bool + use<>, bool) {
    let builder = Builder::new(&Layers::default(), Settings::default()).unwrap();
    let output = builder.run(&[definition(schema, rule)], None).unwrap();
    let mut bytes = Vec::new();
    output.render(&output.files[0], &mut bytes);
    let validator = Validator::new(&serde_json::from_slice(&bytes).unwrap()).unwrap();
    let accepts = move |value: &Value| validator.first_error(&case(value)).is_none();
    (accepts, output.inventory.rules.iter().any(|rule| rule.is_cel_of_source() && rule.enforced == Enforced::Full))
}

fn definition(mut schema: Value, rule: Option<&str>) -> Document {
    schema["x-kubernetes-validations"] = rule.iter().map(|rule| json!({"rule": rule})).collect();
    let root = json!({"type": "object", "properties": {"value": schema}});
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": root}});
    let spec = json!({"group": "a.example", "names": {"kind": "Case"}, "versions": [version]});
    let text = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec});
    Document { name: "case".into(), text: text.to_string(), named: true }
}

fn case(value: &Value) -> Value {
    json!({"apiVersion": "a.example/v1", "kind": "Case", "value": value})
}

/// The verdicts of `check`.
fn evaluated(schema: Value, rule: Option<&str>, values: &[Value]) -> Vec<bool> {
    let overlays = &Overlays::load(&Layers::default()).unwrap();
    on_large_stacks(|| {
        let custom = crate::read::definitions(&[definition(schema, rule)]).custom_kinds.remove(0);
        let mut expansion = Expansion::new(&custom.model, overlays, Proof::of(history::newest_release()));
        let root = expansion.kind(custom.kind(), Purpose::Verdict).unwrap();
        let schema = KindSchema { graph: &expansion.graph, root, overlays };
        values.iter().map(|value| !schema.validate(&case(value)).iter().any(Diagnostic::is_error)).collect()
    })
}

#[test]
fn verdicts_are_the_servers() {
    let cases: Vec<Value> =
        yaml::from_str(include_str!("../../tests/fixtures/cel/rules.yaml"), Dialect::Strict).unwrap();
    for case in cases {
        let schema = case.get("schema").cloned().unwrap_or(json!({"type": "string"}));
        let (accepts, _) = built(schema.clone(), case["rule"].as_str());
        for (key, expected) in [("accept", true), ("reject", false)] {
            let values = case[key].as_array().unwrap();
            for (value, holds) in values.iter().zip(evaluated(schema.clone(), case["rule"].as_str(), values)) {
                assert_eq!(holds, expected, "evaluated: {value} in {case}");
                assert_eq!(accepts(value), expected, "{value} in {case}");
            }
        }
    }
}

#[test]
fn deep_huge_and_exploding_rules_are_skipped() {
    for rule in [
        format!("{}true{}", "(".repeat(9000), ")".repeat(9000)),
        format!("{} > 1", ["self.n"; 2500].join("+")),
        format!("[self.n]{}.all(x, x > 1)", ".map(x, x + x + x + x)".repeat(30)),
        format!("[self.n]{}.all(x, x == [])", ".map(x, [x, x, x, x])".repeat(30)),
        format!("[self.s]{}.all(x, x.trim() == '')", ".map(x, self.on ? x : x)".repeat(40)),
    ] {
        let (accepts, is_full) = built(schema(), Some(&rule));
        assert!(accepts(&json!({"n": 2, "s": "", "on": true})) && !is_full, "{rule}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_schema_accepts_what_its_rule_does_and_no_more_if_it_says_so(
        rule in rules(),
        values in prop::collection::vec(values(), 1..50),
    ) {
        let (accepts, is_full) = built(schema(), Some(&rule));
        let verdicts = evaluated(schema(), Some(&rule), &values);
        for (value, holds) in values.iter().zip(verdicts) {
            prop_assert!(accepts(value) || !holds, "falsely rejected: {value}");
            prop_assert!(!accepts(value) || holds || !is_full, "missed: {value}");
        }
    }

    #[test]
    fn a_damaged_rule_still_gives_a_schema_and_a_verdict(
        rule in rules(),
        cut in any::<prop::sample::Index>(),
        skipped in 0..12_usize,
        inserted in select(DAMAGE),
    ) {
        let at = cut.index(rule.len());
        let damaged = format!("{}{inserted}{}", &rule[..at], rule.get(at + skipped..).unwrap_or_default());
        prop_assert!(built(schema(), Some(&damaged)).0(&Value::Null));
        evaluated(schema(), Some(&damaged), &[json!({"s": "é", "n": 1, "items": [{}], "labels": {"a": "b"}})]);
    }
}

const DAMAGE: &[&str] = &[
    "",
    "(",
    "]",
    "'",
    "é",
    "-",
    ".?s",
    "[99999999999]",
    "[-1]",
    " + 9223372036854775807",
    " - 18446744073709551615u",
    "1e308",
    " % 0",
    ".substring(2, 1)",
    ".split('')[3]",
    ".matches('(')",
    ".size()",
    "{}",
    "null",
    "oldSelf",
    ".all(",
];
