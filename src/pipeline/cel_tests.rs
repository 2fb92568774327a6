//! Whole CRDs, from their text to a validator's verdict.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

use super::builder::Builder;
use super::settings::Settings;
use super::stacks::on_large_stacks;
use crate::emit::check::Validator;
use crate::lower::notes::Enforced;
use crate::read::yaml::{self, Dialect};
use crate::source::Document;

/// A kind whose field `value` has this schema and rule, and whether the rule is said to be enforced in full.
pub(super) fn built(mut schema: Value, rule: Option<&str>) -> (impl Fn(&Value) -> bool + use<>, bool) {
    schema["x-kubernetes-validations"] = rule.iter().map(|rule| json!({"rule": rule})).collect();
    let root = json!({"type": "object", "properties": {"value": schema}});
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": root}});
    let spec = json!({"group": "a.example", "names": {"kind": "Case"}, "versions": [version]});
    let text = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec});
    let builder = Builder::new(Settings { builtin_overlays: false, ..Settings::default() }).unwrap();
    let output = builder.run(&[Document { name: "case".into(), text: text.to_string(), named: true }], None).unwrap();
    let mut bytes = Vec::new();
    output.render(&output.files[0], &mut bytes);
    let validator = Validator::new(&serde_json::from_slice(&bytes).unwrap()).unwrap();
    let accepts = move |value: &Value| {
        validator.first_error(&json!({"apiVersion": "a.example/v1", "kind": "Case", "value": value})).is_none()
    };
    (accepts, output.source_rules[Enforced::Full as usize] == 1)
}

#[test]
fn verdicts_are_the_servers() {
    let cases: Vec<Value> =
        yaml::from_str(include_str!("../../tests/fixtures/cel/rules.yaml"), Dialect::Strict).unwrap();
    for case in cases {
        let schema = case.get("schema").cloned().unwrap_or(json!({"type": "string"}));
        let (accepts, _) = built(schema, case["rule"].as_str());
        for (key, expected) in [("accept", true), ("reject", false)] {
            for value in case[key].as_array().unwrap() {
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

fn schema() -> Value {
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    let item = json!({"type": "object", "properties": {"s": text, "n": {"type": "integer", "default": 1}, "e": {"type": "string", "enum": ["a", "b"]}}});
    json!({"type": "object", "properties": {
        "s": text, "n": number, "m": number, "on": {"type": "boolean"},
        "mode": {"type": "string", "enum": ["a", "b"], "default": "a"},
        "part": item,
        "items": {"type": "array", "maxItems": 3, "items": item},
        "labels": {"type": "object", "additionalProperties": text},
        "wanted": {"type": "object", "additionalProperties": text},
        "names": {"type": "array", "items": text},
        "t": {"type": "string", "default": "ab"},
    }})
}

/// What the server does before it runs a rule: it drops nulls and fills in defaults.
fn stored(value: &Value, schema: &Value) -> Value {
    match (value, schema["properties"].as_object()) {
        (Value::Array(items), _) => items.iter().map(|item| stored(item, &schema["items"])).collect(),
        (Value::Object(fields), Some(declared)) => {
            let field = |(name, schema): (&String, &Value)| {
                let value = fields.get(name).filter(|value| !value.is_null()).or(schema.get("default"))?;
                Some((name.clone(), stored(value, schema)))
            };
            declared.iter().filter_map(field).collect::<Map<_, _>>().into()
        }
        _ => value.clone(),
    }
}

fn object_of(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let entry = |(name, value): (&'static str, BoxedStrategy<Value>)| {
        let value = prop_oneof![8 => value.prop_map(Some), 2 => Just(None), 1 => Just(Some(Value::Null))];
        value.prop_map(move |value| Some((name.to_owned(), value?)))
    };
    let entries: Vec<_> = fields.into_iter().map(entry).collect();
    entries.prop_map(|entries| entries.into_iter().flatten().collect::<Map<_, _>>().into()).boxed()
}

fn values() -> impl Strategy<Value = Value> {
    let word = || select(&["", "a", "b", "ab", "app"][..]);
    let (text, number) = (word().prop_map(Value::from).boxed(), (-1..4).prop_map(Value::from).boxed());
    let choice = select(&["a", "b"][..]).prop_map(Value::from).boxed();
    let item = object_of(vec![("s", text.clone()), ("n", number.clone()), ("e", choice.clone())]);
    object_of(vec![
        ("s", text.clone()),
        ("t", text.clone()),
        ("names", prop::collection::vec(text, 0..3).prop_map(Value::from).boxed()),
        ("wanted", prop::collection::btree_map(word(), word(), 0..2).prop_map(|labels| json!(labels)).boxed()),
        ("n", number.clone()),
        ("m", number),
        ("on", any::<bool>().prop_map(Value::from).boxed()),
        ("mode", choice),
        ("part", item.clone()),
        ("items", prop::collection::vec(item, 0..4).prop_map(Value::from).boxed()),
        ("labels", prop::collection::btree_map(word(), word(), 0..3).prop_map(|labels| json!(labels)).boxed()),
    ])
}

/// Conditions on an object that has `s` and `n`. `#` stands for that object, and `~` for any comparison.
const ON_ANY: &[&str] = &[
    "has(#.s)",
    "has(#.n)",
    "#.s == 'a'",
    "#.s in ['', 'ab']",
    "#.s.startsWith('a')",
    "#.s.endsWith('b')",
    "size(#.s) ~ 1",
    "#.n ~ 1",
    "#.n + 1 ~ 2",
    "#.n % 2 == 0",
    "(has(#.s) ? #.s : 'b') != 'b'",
    "#.s == self.mode",
    "self.on",
    "#.s == self.t",
    "#.s in self.names",
    "#.s in self.labels",
    "#.n ~ self.m",
];
const ON_SELF: &[&str] = &[
    "self.n ~ self.m",
    "size(self.items) ~ self.n",
    "has(self.part)",
    "self.wanted.all(k, k in self.labels && self.labels[k] == self.wanted[k])",
    "self.wanted.exists(k, k in self.labels && self.labels[k] != self.wanted[k])",
    "self.names.all(x, self.items.exists(y, has(y.s) && y.s == x && y.n ~ 1))",
    "self.names.exists(x, self.items.all(y, y.s == x))",
    "(self.names + self.names).all(x, x in self.labels || x == self.s)",
    "self.mode == 'a'",
    "'a' in self.labels",
    "self.labels.all(k, k != '' && self.labels[k] != 'b')",
    "self.labels.exists(k, k.contains('b'))",
    "self.items[0].n ~ 1",
    "self.items.all(x, self.items.exists_one(y, x.n == y.n))",
    "self.items.all(x, !has(x.e) || self.items.filter(y, has(y.e) && x.e == y.e).size() ~ 1)",
    "self.items.all(x, self.items.all(y, y.e == x.e))",
];
const LOGIC: &[&str] = &[
    "!(@)",
    "(@ && @)",
    "(@ || @)",
    "(@ ? @ : @)",
    "((@) == (@))",
    "[@, @, @].filter(x, x).size() ~ 1",
    "(@ ? 1 : 0) + (@ ? 1 : 0) ~ 1",
];
const LOOPS: &[&str] = &[
    "self.items.all(i, @)",
    "self.items.exists(i, @)",
    "self.items.exists_one(i, @)",
    "self.items.filter(i, @).size() ~ 1",
];

fn filled(templates: &'static [&str], inner: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let comparison = select(&["==", "!=", "<", "<=", ">", ">="][..]);
    let fill = |(template, comparison, parts): (&str, &str, Vec<String>)| {
        parts.iter().fold(template.replace('~', comparison), |text, part| text.replacen('@', part, 1))
    };
    (select(templates), comparison, prop::collection::vec(inner, 3)).prop_map(fill).boxed()
}

fn rules() -> impl Strategy<Value = String> {
    let tests = |templates, subject: &'static str| {
        filled(templates, Just(String::new()).boxed()).prop_map(move |test| test.replace('#', subject)).boxed()
    };
    let on_item = prop_oneof![tests(ON_ANY, "i"), filled(LOGIC, tests(ON_ANY, "i"))].boxed();
    let leaf =
        prop_oneof![tests(ON_ANY, "self"), tests(ON_ANY, "self.part"), tests(ON_SELF, ""), filled(LOOPS, on_item)];
    leaf.prop_recursive(2, 6, 3, |inner| filled(LOGIC, inner))
}

/// Left to itself, the interpreter would read a positive number as a `uint`.
fn for_interpreter(value: &Value) -> cel::Value {
    match value {
        Value::Number(number) => number.as_i64().unwrap().into(),
        Value::Array(items) => items.iter().map(for_interpreter).collect::<Vec<_>>().into(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name.clone(), for_interpreter(field)))
            .collect::<std::collections::HashMap<_, _>>()
            .into(),
        other => cel::to_value(other).unwrap(),
    }
}

/// The verdicts of an interpreter, for which an error is a refusal.
fn interpreted(rule: &str, values: &[Value]) -> Vec<bool> {
    let program = on_large_stacks(|| cel::Program::compile(rule)).unwrap();
    let holds = |value: &Value| {
        let mut context = cel::Context::default();
        context.add_variable_from_value("self", for_interpreter(&stored(value, &schema())));
        matches!(program.execute(&context), Ok(cel::Value::Bool(true)))
    };
    on_large_stacks(|| values.iter().map(holds).collect())
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_schema_accepts_what_its_rule_does_and_no_more_if_it_says_so(
        rule in rules(),
        values in prop::collection::vec(values(), 1..50),
    ) {
        let (accepts, is_full) = built(schema(), Some(&rule));
        for (value, holds) in values.iter().zip(interpreted(&rule, &values)) {
            prop_assert!(accepts(value) || !holds, "falsely rejected: {value}");
            prop_assert!(!accepts(value) || holds || !is_full, "missed: {value}");
        }
    }

    #[test]
    fn a_damaged_rule_still_gives_a_schema(
        rule in rules(),
        cut in any::<prop::sample::Index>(),
        skipped in 0..12_usize,
        inserted in select(DAMAGE),
    ) {
        let at = cut.index(rule.len());
        let damaged = format!("{}{inserted}{}", &rule[..at], rule.get(at + skipped..).unwrap_or_default());
        prop_assert!(built(schema(), Some(&damaged)).0(&Value::Null));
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
