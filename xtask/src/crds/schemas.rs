//! Generates random CRDs, with defaults, nulls, `oneOf` and its kin, formats, list types and CEL rules.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::cel::{Generator, Typing};
use crate::lab::crd;
use crate::schema::{RULES, Schema};

/// The strings that the grammar's rules compare with.
const WORDS: [&str; 7] = ["", "a", "b", "ab", "A", "a.b", "a/b"];
/// Each case is an optional field of the spec, so that an object can try one and leave the others out.
const CASES: usize = 8;
const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "x-y", "namespace", "p.q", "u__v", "properties"];
const PATTERNS: [&str; 7] =
    ["^[a-c]+$", "(?i)^ab?$", r"^[\w-.]*$", "^[[:lower:]]", r"^\pL*$", r"\Aa.?\z|^$", r"^\S+\b"];
const FORMATS: [&str; 10] =
    ["date-time", "duration", "date", "byte", "uri", "ipv4", "cidr", "hostname", "uuid", "password"];

pub(crate) fn definition(rng: &mut Rng, group: &str, kind: &str) -> Value {
    let mut maker = Maker { rng };
    let cases: Map<String, Value> = (0..CASES).map(|index| (format!("c{index}"), maker.case())).collect();
    let mut root = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": cases}}});
    if maker.one_in(2) {
        root["properties"]["status"] = maker.case();
    }
    let has_status_subresource = maker.one_in(2);
    if maker.one_in(3) {
        root["properties"]["metadata"] =
            json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 3}}});
    }
    if maker.one_in(2) {
        root[RULES] = json!([{"rule": root_rule(maker.rng, &root["properties"]["spec"]["properties"]["c0"])}]);
    }
    let mut definition = crd::definition(group, kind, &root);
    definition["spec"]["scope"] = json!(rng.choice(["Namespaced", "Cluster"]));
    if has_status_subresource {
        definition["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    }
    definition
}

/// A rule on the name, which only objects with the first case have to meet.
fn root_rule(rng: &mut Rng, first_case: &Value) -> String {
    let name = json!({"type": "string"});
    let mut fields = Typing::Rule.variables("self.metadata.name", Schema::inline(&name), 0);
    fields.extend(Typing::Rule.variables("self.spec.c0", Schema::inline(first_case), 1));
    let rule = Generator::new(rng, Typing::Rule).generate("rule", &fields, 1);
    format!("!has(self.spec) || !has(self.spec.c0) || {}", rule.map_or("false".into(), |rule| rule.to_string()))
}

struct Maker<'a> {
    rng: &'a mut Rng,
}

impl Maker<'_> {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn case(&mut self) -> Value {
        let mut schema = if self.one_in(4) { self.any(2) } else { self.object(2) };
        // The server refuses a CRD whose default breaks a rule.
        if schema.get("type").is_some() || schema.get("x-kubernetes-int-or-string").is_some() {
            self.add_rule(&mut schema);
        }
        schema
    }

    fn add_rule(&mut self, schema: &mut Value) {
        let (fields, depth) = (Typing::Rule.variables("self", Schema::inline(schema), 3), self.rng.u32(..3));
        if let Some(rule) = Generator::new(self.rng, Typing::Rule).generate("rule", &fields, depth) {
            schema[RULES] = json!([{"rule": rule.to_string()}]);
        }
    }

    fn any(&mut self, depth: u32) -> Value {
        match self.rng.u32(..if depth == 0 { 13 } else { 21 }) {
            0..=5 => self.string(),
            6..=8 => self.number("integer"),
            9 => self.number("number"),
            10 | 11 => json!({"type": "boolean"}),
            12 => self.open(),
            13..=16 => self.list(depth - 1),
            17 | 18 => json!({"type": "object", "maxProperties": 4, "additionalProperties": self.member(depth - 1)}),
            _ => self.object(depth - 1),
        }
    }

    /// A field, a list's item or a map's value.
    fn member(&mut self, depth: u32) -> Value {
        let mut schema = self.any(depth);
        if self.one_in(8) {
            schema["nullable"] = true.into();
        }
        match self.default(&schema).filter(|_| self.one_in(4)) {
            Some(default) => schema["default"] = default,
            None if schema["type"] == "string" && self.one_in(12) => self.add_rule(&mut schema),
            None => {}
        }
        schema
    }

    /// Only where it is plain that the value is valid.
    fn default(&mut self, schema: &Value) -> Option<Value> {
        let has = |keywords: &[&str]| keywords.iter().any(|keyword| schema.get(keyword).is_some());
        if let Some(values) = schema["enum"].as_array() {
            return self.rng.choice(values).cloned();
        }
        if has(&["pattern", "format", "not", "required", "oneOf", "anyOf", "minItems", EMBEDDED]) {
            return None;
        }
        Some(match schema["type"].as_str()? {
            "string" => json!(self.rng.choice(&WORDS[1..])),
            "integer" | "number" => json!(2),
            "boolean" => json!(self.rng.bool()),
            "array" => json!([]),
            _ => json!({}),
        })
    }

    fn string(&mut self) -> Value {
        let mut schema = json!({"type": "string", "maxLength": 40});
        match self.rng.u32(..12) {
            0..=2 => schema["enum"] = json!(WORDS[self.rng.usize(..2)..self.rng.usize(3..6)]),
            3 => schema["pattern"] = json!(self.rng.choice(&PATTERNS)),
            4 | 5 => schema["format"] = json!(self.rng.choice(&FORMATS)),
            6 => schema["minLength"] = 1.into(),
            7 if self.one_in(3) => schema["not"] = json!({"enum": ["b"]}),
            _ => {}
        }
        schema
    }

    fn number(&mut self, name: &str) -> Value {
        let mut schema = json!({"type": name});
        match self.rng.u32(..10) {
            0 => schema["minimum"] = 0.into(),
            1 => (schema["maximum"], schema["exclusiveMaximum"]) = (3.into(), true.into()),
            2 => schema["multipleOf"] = 2.into(),
            3 if name == "integer" => schema["format"] = json!(self.rng.choice(&["int32", "int64"])),
            4 => schema["enum"] = json!([1, 2, 3]),
            5 => schema["minimum"] = 0.5.into(),
            _ => {}
        }
        schema
    }

    fn open(&mut self) -> Value {
        const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
        match self.rng.u32(..6) {
            0 => json!({PRESERVE: true}),
            1 => json!({"type": "object", PRESERVE: true, EMBEDDED: true}),
            2 => json!({"type": "object", EMBEDDED: true, "properties": {"a": self.string()}}),
            3 => json!({"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]}),
            _ => json!({"x-kubernetes-int-or-string": true, "maxLength": 40}),
        }
    }

    fn list(&mut self, depth: u32) -> Value {
        let mut schema = json!({"type": "array", "maxItems": self.rng.u32(3..9)});
        match self.rng.u32(..8) {
            0 => (schema["x-kubernetes-list-type"], schema["items"]) = ("set".into(), self.string()),
            1 => {
                let properties = json!({"a": self.string(), "b": self.member(0)});
                schema["items"] = json!({"type": "object", "properties": properties, "required": ["a"]});
                schema["x-kubernetes-list-type"] = "map".into();
                schema["x-kubernetes-list-map-keys"] = json!(["a"]);
            }
            2..=4 => schema["items"] = self.object(0),
            _ => schema["items"] = self.member(depth),
        }
        if self.one_in(6) {
            schema["minItems"] = 1.into();
        }
        schema
    }

    fn object(&mut self, depth: u32) -> Value {
        let count = self.rng.usize(2..5);
        let names = self.rng.choose_multiple(NAMES, count);
        let properties: Map<String, Value> = names.iter().map(|name| ((*name).into(), self.member(depth))).collect();
        let mut schema = json!({"type": "object", "properties": properties});
        let [first, second] = [0, 1].map(|index| json!({"required": [names[index]]}));
        match self.rng.u32(..20) {
            0..=4 => schema["required"] = json!([names[0]]),
            5 => schema["oneOf"] = json!([first, second]),
            6 => schema["anyOf"] = json!([first, {"allOf": [second]}]),
            7 => schema["not"] = json!({"required": names[..2]}),
            8 => schema["x-kubernetes-preserve-unknown-fields"] = true.into(),
            9 => (schema["maxProperties"], schema["not"]) = (2.into(), json!({"maxProperties": 0})),
            10 => {
                let when = |word| json!({"properties": {names[0]: {"enum": [word]}}});
                schema["oneOf"] = json!([{"allOf": [when("a"), second]}, {"not": when("a")}]);
            }
            _ => {}
        }
        schema
    }
}
