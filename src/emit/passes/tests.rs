//! Random schemas go through each pass, and a validator must find the same errors in random values before and after.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::simplify::{self, Pass, Simplifier};
use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Cycles, Described, Form, Keywords, Schema, Subschema};
use crate::emit::{FileBody, Flavor, Placement, Style, write};
use crate::lower::cond::Limit;
use crate::model::text::Text;
use crate::model::types::Types;

/// The second needs escaping in a pattern and in a pointer, and would match the third without it.
const NAMES: [&str; 4] = ["a", "b./~", "bx/~", "c"];

impl std::fmt::Debug for Keywords {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", printed(self.clone().into(), Placement::Inlined))
    }
}

fn printed(schema: Schema, placement: Placement) -> Value {
    let style = Style { flavor: Flavor::StandaloneStrict, is_strict: true, has_descriptions: false, is_pretty: false };
    let mut bytes = Vec::new();
    write(&Cycles::default(), &FileBody::One(&Described { schema, description: None }), placement, style, &mut bytes);
    serde_json::from_slice(&bytes).unwrap()
}

fn scalar() -> impl Strategy<Value = Value> {
    select(vec![json!(null), json!(true), json!(1), json!(1.0), json!(2), json!(""), json!("a"), json!("b")])
}

fn value() -> impl Strategy<Value = Value> {
    scalar().prop_recursive(2, 8, 3, |inner| {
        let fields = prop::collection::vec((select(&NAMES[..]), inner.clone()), 0..4);
        prop_oneof![3 => fields.prop_map(Value::from_iter), 1 => prop::collection::vec(inner, 0..3).prop_map(Value::from)]
    })
}

/// Mostly the forms that the passes look for, alone and beside other keywords.
fn keywords() -> impl Strategy<Value = Keywords> {
    let others = [
        Assertion::Type(Types::OBJECT),
        Assertion::Type(Types::STRING | Types::NULL),
        Assertion::required("a"),
        Assertion::Pattern("^(a|a pattern that is long enough to be shared)$".into()),
        Assertion::Limit(Limit::Minimum, 2.into()),
    ];
    let others = select(others.map(Keywords::from).to_vec());
    let leaf = prop_oneof![scalar().prop_map(|value| Keywords::from(Assertion::constant(value))), others];
    leaf.prop_recursive(4, 40, 3, |inner| {
        (0..14, [inner.clone(), inner.clone(), inner]).prop_map(|(form, [a, b, c])| {
            let (none, not) = (Keywords::default, |inner: Keywords| Keywords::applying(Not, inner));
            let fields = |schemas: [&Keywords; 4]| {
                NAMES
                    .iter()
                    .zip(schemas)
                    .fold(none(), |all, (name, schema)| all.with_named(Properties, name, schema.clone()))
            };
            match form {
                0 => not(a),
                1 => not(not(a)).and(b),
                2 | 3 => Keywords::applying(If, a).with(Else, b),
                4 => Keywords::applying(If, a).with(Then, b),
                5 => Keywords::applying(If, not(a)).with(Then, b).with(Else, c),
                6 => Keywords::all([not(a), not(b), c]),
                7 => not(none().with_each(AllOf, [not(a), not(b), not(c)])),
                8 => fields([&a, &a, &b, &c]),
                9 => fields([&a, &a, &a, &a]).with(AdditionalProperties, b),
                10 => Keywords::applying(If, Schema::new(Form::SameAsElse)).with(Else, a).with(Then, b),
                11 => none().with_each(OneOf, [a, b]),
                12 => Keywords::applying(Items, a).with(Contains, b),
                _ => a.and(b),
            }
        })
    })
}

/// A condition with a message, beside a schema that reports for itself.
fn rule() -> impl Strategy<Value = Keywords> {
    (keywords(), keywords()).prop_map(|(condition, other)| {
        Keywords::applying(If, condition).with(Then, Assertion::constant("a message")).with(Else, other)
    })
}

/// Each error's place, and its words unless they quote a schema.
fn errors(validator: &jsonschema::Validator, value: &Value) -> Vec<String> {
    let describe = |error: jsonschema::ValidationError| match error.schema_path().as_str().rsplit('/').next() {
        Some(keyword @ ("not" | "contains" | "oneOf")) => format!("{}: {keyword}", error.instance_path()),
        _ => format!("{}: {error}", error.instance_path()),
    };
    let mut errors: Vec<String> = validator.iter_errors(value).map(describe).collect();
    errors.sort();
    errors
}

/// Whether an editor's hover would meet an `anyOf` or an `enum`.
fn shows_in_hover(schema: &Value, is_negated: bool) -> bool {
    match schema {
        Value::Object(members) => members.iter().any(|(key, inner)| {
            (!is_negated && (key == "anyOf" || key == "enum")) || shows_in_hover(inner, is_negated != (key == "not"))
        }),
        Value::Array(items) => items.iter().any(|item| shows_in_hover(item, is_negated)),
        _ => false,
    }
}

/// `before_and_after` gives two files, which must differ in a fair share of the cases.
#[track_caller]
fn assert_same_errors(schemas: impl Strategy<Value = Keywords>, before_and_after: impl Fn(Keywords) -> [Value; 2]) {
    let config = Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let changed = Cell::new(0);
    let outcome = TestRunner::new(config).run(&(schemas, prop::collection::vec(value(), 25)), |(keywords, values)| {
        let files = before_and_after(keywords);
        changed.set(changed.get() + usize::from(files[0] != files[1]));
        let [before, after] = files.each_ref().map(|file| jsonschema::draft7::new(file).unwrap());
        for value in &values {
            prop_assert_eq!(errors(&before, value), errors(&after, value), "{} in {}", value, files[1]);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(changed.get() >= 10, "only {} schemas were changed", changed.get());
}

fn simplified(keywords: Keywords, mut simplifier: Simplifier) -> Value {
    let file = printed(simplifier.simplify(keywords), Placement::Inlined);
    assert!(!shows_in_hover(&file, false), "{file}");
    file
}

#[test]
fn negating_a_condition_keeps_every_error() {
    assert_same_errors(rule(), |rule| {
        [printed(rule.clone().into(), Placement::Inlined), simplified(rule, Simplifier::with_passes(&[]))]
    });
}

#[test]
fn each_pass_keeps_every_error() {
    static EACH: [Pass; 4] = [
        simplify::join_negations,
        simplify::remove_double_negation,
        simplify::flatten_alternatives,
        simplify::join_like_fields,
    ];
    for pass in EACH.chunks(1) {
        assert_same_errors(rule(), |rule| {
            [&[], pass].map(|passes| simplified(rule.clone(), Simplifier::with_passes(passes)))
        });
    }
}

#[test]
fn the_passes_together_keep_every_error() {
    assert_same_errors(rule(), |rule| {
        let of_custom_kind = simplified(rule.clone(), Simplifier::new(true)).to_string();
        assert!(!of_custom_kind.contains("anyOf"), "{of_custom_kind}");
        [printed(rule.clone().into(), Placement::Inlined), simplified(rule, Simplifier::new(false))]
    });
}

/// Two copies of a rule, in a file that a description makes large.
fn twice(rule: &Keywords, is_seldom_written: bool) -> Keywords {
    let mut root = Keywords::default().with_named(Properties, NAMES[1], rule.clone());
    let description = Some(Text::new(&"long".repeat(30_000)));
    root.push(Subschema { description, is_seldom_written, ..Subschema::new(Properties, Some("c"), rule.clone()) });
    root
}

#[test]
fn sharing_keeps_every_error() {
    assert_same_errors((rule(), any::<bool>()).prop_map(|(rule, is_seldom)| twice(&rule, is_seldom)), |root| {
        [Placement::Inlined, Placement::Shared].map(|placement| printed(root.clone().into(), placement))
    });
}

#[test]
fn an_error_is_behind_a_reference_only_beneath_a_field_that_is_seldom_written() {
    let condition = Assertion::Pattern("^(a|a pattern that is long enough to be shared)$".into());
    let message = "long ".repeat(30);
    let rule = Keywords::applying(If, condition).with(Else, Assertion::constant(message.as_str()));
    let second_copy = |is_seldom| printed(twice(&rule, is_seldom).into(), Placement::Shared)["properties"]["c"].take();
    assert_eq!(second_copy(false), json!({"if": {"$ref": "#/definitions/if0"}, "else": {"const": message}}));
    assert_eq!(second_copy(true), json!({"$ref": "#/properties/b.~1~0"}));
}
