//! Generated rules, and generated values for them to judge.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

pub(super) fn schema() -> Value {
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

fn object_of(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let entry = |(name, value): (&'static str, BoxedStrategy<Value>)| {
        let value = prop_oneof![8 => value.prop_map(Some), 2 => Just(None), 1 => Just(Some(Value::Null))];
        value.prop_map(move |value| Some((name.to_owned(), value?)))
    };
    let entries: Vec<_> = fields.into_iter().map(entry).collect();
    entries.prop_map(|entries| entries.into_iter().flatten().collect::<Map<_, _>>().into()).boxed()
}

pub(super) fn values() -> impl Strategy<Value = Value> {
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

pub(super) fn rules() -> impl Strategy<Value = String> {
    let tests = |templates, subject: &'static str| {
        filled(templates, Just(String::new()).boxed()).prop_map(move |test| test.replace('#', subject)).boxed()
    };
    let on_item = prop_oneof![tests(ON_ANY, "i"), filled(LOGIC, tests(ON_ANY, "i"))].boxed();
    let leaf =
        prop_oneof![tests(ON_ANY, "self"), tests(ON_ANY, "self.part"), tests(ON_SELF, ""), filled(LOOPS, on_item)];
    leaf.prop_recursive(2, 6, 3, |inner| filled(LOGIC, inner))
}
