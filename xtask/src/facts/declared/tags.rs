//! Translates the validation tags on a Go field, such as `+k8s:maxItems=8`, into an overlay's keywords.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use crate::facts::go_types::{GoField, GoTypes};
use crate::schema::{Schema, Type};

/// Upstream's formats, and ours that take at least the same strings.
const FORMATS: [(&str, &str); 7] = [
    ("k8s-short-name", "dns-label"),
    ("k8s-long-name", "dns-subdomain"),
    ("k8s-label-key", "qualified-name"),
    ("k8s-label-value", "label-value"),
    ("k8s-path-segment-name", "path-segment"),
    ("k8s-resource-pool-name", "device-pool-name"),
    ("k8s-resource-fully-qualified-name", "qualified-device-attribute-name"),
];

/// These say nothing of a create, or are read with another tag.
const WITHOUT_EFFECT: [&str; 9] = [
    "optional",
    "immutable",
    "update",
    "opaqueType",
    "listMapKey",
    "listType",
    "deprecated",
    "conversion-gen",
    "customUnique",
];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Rule {
    /// One keyword, with any gate that it needs.
    pub keywords: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Union {
    ExactlyOne,
    AtMostOne,
}

#[derive(Default)]
pub(super) struct Declared {
    pub rules: Vec<Rule>,
    pub default: Option<Value>,
    /// The field is dropped while one of these is off.
    pub gates: Vec<String>,
    /// The union that the field is a member of, with that union's arguments.
    pub union: Option<(Union, String)>,
    pub untranslated: Vec<String>,
}

/// `k8s:maxItems=8` as `maxItems`, no argument, and `8`. A tag's own stage does not change what is valid.
fn split(tag: &str) -> Option<(&str, &str, &str)> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\+?k8s:([\w-]+)(?:\(([^)]*)\))?(?:=(.*))?$").expect("the pattern is valid"));
    let found = TAG.captures(tag)?;
    let [name, argument, value] =
        [1, 2, 3].map(|group| found.get(group).map_or("", |part| part.as_str().trim_matches('"')));
    if ["alpha", "beta"].contains(&name) { split(found.get(3)?.as_str()) } else { Some((name, argument, value)) }
}

impl Declared {
    pub(super) fn of(field: &GoField, schema: Schema, types: &GoTypes) -> Self {
        let mut declared = Self::default();
        for tag in &field.tags {
            if let Some(gates) = tag.strip_prefix("featureGate=") {
                declared.gates.extend(gates.split(',').map(|gate| gate.trim().to_owned()));
            } else if let Some(default) = tag.strip_prefix("default=") {
                let constants = types.constants(field.type_name()).iter();
                let mut named = constants.filter(|(name, _)| default == format!("ref({name})"));
                declared.default = named.next().map(|(_, value)| json!(value)).or_else(|| default.parse().ok());
            } else {
                declared.add(tag, field, schema);
            }
        }
        let is_enum =
            types.tags(field.type_name()).iter().any(|tag| split(tag).is_some_and(|(name, ..)| name == "enum"));
        let values: Vec<&String> = types.constants(field.type_name()).iter().map(|(_, value)| value).collect();
        if is_enum && !values.is_empty() {
            let keywords = json!({"enum": values});
            declared.rules.push(Rule {
                keywords: if schema.type_ == Type::List { json!({"items": keywords}) } else { keywords },
            });
        }
        // A default fills the field before it is missed, and a struct that is no pointer is always there.
        let is_always_set = field.tags.iter().any(|tag| tag.starts_with("default="))
            || (schema.type_ == Type::Struct && !field.is_pointer());
        declared.rules.retain(|rule| !(is_always_set && rule.keywords["required"] == true));
        declared
    }

    /// A field's own rules say nothing while the server drops it.
    pub(super) fn gated(&self, keywords: &Value) -> Value {
        let gates: BTreeSet<&str> = self.gates.iter().map(String::as_str).chain(keywords["gateOn"].as_str()).collect();
        let mut keywords = keywords.clone();
        if !gates.is_empty() {
            keywords["gateOn"] = json!(gates);
        }
        keywords
    }

    fn add(&mut self, tag: &str, field: &GoField, schema: Schema) {
        let Some((name, argument, value)) = split(tag) else { return };
        match (name, split(value).map(|(inner, ..)| inner)) {
            ("unionMember", _) => self.union = Some((Union::ExactlyOne, argument.to_owned())),
            ("zeroOrOneOfMember", _) => self.union = Some((Union::AtMostOne, argument.to_owned())),
            // The server drops such a field before it could refuse it.
            ("ifDisabled", Some("forbidden")) if self.gates.iter().any(|gate| gate == argument) => {}
            ("ifDisabled", Some("forbidden")) => self.gates.push(argument.to_owned()),
            _ => match keywords(tag, field, schema) {
                Some(keywords) if keywords.is_empty() => {}
                Some(keywords) => self.rules.push(Rule { keywords: keywords.into() }),
                None => self.untranslated.push(tag.to_owned()),
            },
        }
        self.gates.dedup();
    }
}

/// None for a tag that an overlay's keywords cannot say.
fn keywords(tag: &str, field: &GoField, schema: Schema) -> Option<Map<String, Value>> {
    let (name, argument, value) = split(tag)?;
    let one = |keyword: &str, value: Value| Some(Map::from_iter([(keyword.to_owned(), value)]));
    let beneath = |keyword: &str, schema: Schema| match keywords(value, field, schema)? {
        inner if inner.is_empty() => Some(inner),
        inner => one(keyword, inner.into()),
    };
    match (name, value, schema.type_) {
        ("required" | "forbidden", ..) => one(name, true.into()),
        (
            "minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
            | "maxProperties",
            ..,
        ) => one(name, value.parse::<i64>().ok()?.into()),
        // No string has fewer bytes than characters.
        ("maxBytes", _, Type::String) => one("maxLength", value.parse::<i64>().ok()?.into()),
        ("format", ..) => one("format", FORMATS.iter().find(|(theirs, _)| *theirs == value)?.1.into()),
        ("listType" | "unique", "set", _) => one("unique", true.into()),
        ("listType" | "unique", "map", _) => {
            let keys = field.tags.iter().filter_map(|tag| split(tag)).filter(|(name, ..)| *name == "listMapKey");
            one("unique", keys.map(|(.., key)| key).collect())
        }
        ("eachKey", ..) => beneath("keys", Schema::inline(&json!({"type": "string"}))),
        ("eachVal", _, Type::List) => beneath("items", schema.item()),
        ("eachVal", _, Type::Map) => beneath("values", schema.item()),
        ("ifEnabled" | "ifDisabled", ..) => {
            let mut inner = keywords(value, field, schema)?;
            if !inner.is_empty() {
                inner.insert(if name == "ifEnabled" { "gateOn" } else { "gateOff" }.to_owned(), argument.into());
            }
            Some(inner)
        }
        _ => WITHOUT_EFFECT.contains(&name).then(Map::new),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KITES: &str = r#"
// +k8s:alpha(since: "1.36")=+k8s:enum

// Tail is a sort of tail.
type Tail string

const (
	LongTail  Tail = "Long"
	ShortTail Tail = "Short"
)

type Kite struct {
	Frame `json:",inline"`

	// +k8s:required
	// +default=ref(LongTail)
	Tail Tail `json:"tail,omitempty"`

	// +featureGate=Lines
	// +k8s:ifDisabled("Lines")=+k8s:forbidden
	// +k8s:ifEnabled("Lines")=+k8s:maxItems=4 # one for each corner
	// +k8s:beta(since: "1.37")=+k8s:eachVal=+k8s:format="k8s-short-name"
	// +k8s:someNewTag
	Lines []string `json:"lines"`
}

type Frame struct {
	// +k8s:unionMember
	// +k8s:minimum=1
	Rods *int32 `json:"rods"`
}
"#;

    #[test]
    fn tags_become_keywords() {
        let mut types = GoTypes::default();
        types.add_file("toys", KITES);
        let text = json!({"type": "string"});
        let [rods, tail, lines] = types.fields("toys.Kite")[..] else { panic!() };
        let said = |declared: &Declared| declared.rules.iter().map(|rule| rule.keywords.clone()).collect::<Value>();

        let declared = Declared::of(rods, Schema::inline(&json!({"type": "integer"})), &types);
        assert_eq!((rods.is_pointer(), said(&declared)), (true, json!([{"minimum": 1}])));
        assert_eq!(declared.union, Some((Union::ExactlyOne, String::new())));

        let declared = Declared::of(tail, Schema::inline(&text), &types);
        assert_eq!((said(&declared), declared.default), (json!([{"enum": ["Long", "Short"]}]), Some(json!("Long"))));

        let declared = Declared::of(lines, Schema::inline(&json!({"type": "array", "items": text})), &types);
        assert_eq!(said(&declared), json!([{"maxItems": 4, "gateOn": "Lines"}, {"items": {"format": "dns-label"}}]));
        assert_eq!(declared.gated(&json!({"unique": true})), json!({"unique": true, "gateOn": ["Lines"]}));
        assert_eq!(
            (declared.gates, declared.untranslated),
            (vec!["Lines".to_owned()], vec!["k8s:someNewTag".to_owned()])
        );
    }
}
