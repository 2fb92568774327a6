//! Random values that meet a CRD's schema, and that aim at the fields and constants which a CEL rule mentions.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Mutator, dictionary};
use crate::json::items;
use crate::schema::{Schema, Type};

/// What some rules mention.
#[derive(Default)]
pub(crate) struct Hints {
    strings: Vec<String>,
    names: BTreeSet<String>,
    numbers: Vec<i64>,
}

impl Hints {
    pub(crate) fn of<'r>(rules: impl IntoIterator<Item = &'r str>) -> Self {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"'([^']*)'|"([^"]*)"|([A-Za-z_]\w*)|([0-9]+)"#).expect("a valid pattern"));
        let mut hints = Self::default();
        for token in rules.into_iter().flat_map(|rule| TOKEN.captures_iter(rule)) {
            hints.strings.extend(token.get(1).or(token.get(2)).map(|text| text.as_str().to_owned()));
            hints.names.extend(token.get(3).map(|name| letters(name.as_str())));
            hints.numbers.extend(token.get(4).and_then(|number| number.as_str().parse::<i64>().ok()));
        }
        hints
    }

    pub(super) fn mention(&self, field: &str) -> bool {
        self.names.contains(&letters(field))
    }
}

/// The same for a field's name and for its escaped form in CEL.
fn letters(name: &str) -> String {
    let name = name.replace("__dash__", "").replace("__dot__", "").replace("__underscores__", "");
    name.chars().filter(char::is_ascii_alphanumeric).collect()
}

impl Mutator<'_> {
    /// A small value that most likely meets the schema, though not its rules.
    pub(crate) fn generate(&mut self, schema: Schema) -> Value {
        if let Some(listed) = self.rng.choice(schema.enum_values()) {
            return listed.clone();
        }
        let keywords = schema.keywords;
        match schema.type_ {
            Type::Struct | Type::Map => self.generate_object(schema),
            Type::List => {
                let count = self.count(&keywords["minItems"], &keywords["maxItems"]);
                (0..count).map(|_| self.generate(schema.item())).collect()
            }
            Type::Boolean => self.rng.bool().into(),
            Type::Number if self.rng.bool() => (self.integer(keywords) as f64 + 0.5).into(),
            Type::Integer | Type::Number => self.integer(keywords).into(),
            Type::IntOrString | Type::Any if self.rng.bool() => self.integer(keywords).into(),
            _ => self.string(keywords).into(),
        }
    }

    /// A value just past one of the schema's bounds, if it has any.
    pub(super) fn past_bound(&mut self, schema: Schema) -> Option<Value> {
        let past = |keyword: &str, step: i64| schema.keywords[keyword].as_i64().map(|bound| bound.saturating_add(step));
        let too_long = past("maxLength", 1).filter(|length| *length < 5000).map(|length| "é".repeat(length as usize));
        let values = [json!(past("minimum", -1)), json!(past("maximum", 1)), json!(too_long)];
        self.rng.choice(values.into_iter().filter(|value| !value.is_null()).collect::<Vec<_>>())
    }

    fn count(&mut self, min: &Value, max: &Value) -> u64 {
        let wanted = self.rng.choice([0, 1, 1, 1, 1, 2, 2, 3]).unwrap_or_default();
        wanted.min(max.as_u64().unwrap_or(wanted)).max(min.as_u64().unwrap_or(0)).min(20)
    }

    fn generate_object(&mut self, schema: Schema) -> Value {
        let (keywords, mut object) = (schema.keywords, Map::new());
        let branches: Vec<&Value> = items(&keywords["oneOf"]).chain(items(&keywords["anyOf"])).collect();
        let branch = Schema::inline(self.rng.choice(branches).unwrap_or(&Value::Null));
        // A union needs one of the fields that its rule names.
        let own = Hints::of(schema.rules());
        for (name, field) in schema.fields() {
            let has_default = field.keywords.get("default").is_some();
            let is_needed = (schema.requires(name) || branch.requires(name)) && (!has_default || self.rng.bool());
            if is_needed || self.is_hinted(name) && self.rng.bool() || own.mention(name) && self.chance(0.2) {
                object.insert(name.to_owned(), self.generate(field));
            }
        }
        if keywords["additionalProperties"].is_object() {
            for _ in 0..self.count(&keywords["minProperties"], &keywords["maxProperties"]) {
                object.insert(self.string(&Value::Null), self.generate(schema.item()));
            }
        }
        if keywords["x-kubernetes-embedded-resource"] == true {
            object.extend([("apiVersion".into(), json!("a.example/v1")), ("kind".into(), json!("Part"))]);
        }
        object.into()
    }

    fn integer(&mut self, keywords: &Value) -> i64 {
        let hinted = self.hints.and_then(|hints| self.rng.choice(&hints.numbers)).copied();
        let number = hinted.filter(|_| self.rng.bool()).unwrap_or(1).saturating_add(self.rng.i64(-1..=1));
        let bound = |keyword: &str| keywords[keyword].as_f64().map(|bound| bound as i64);
        number.min(bound("maximum").unwrap_or(i64::MAX)).max(bound("minimum").unwrap_or(i64::MIN))
    }

    pub(crate) fn string(&mut self, keywords: &Value) -> String {
        let pattern = keywords["pattern"].as_str().or(match keywords["format"].as_str() {
            Some("date-time") => Some("^2030-.*T"),
            Some("date") => Some("^2030-.....$"),
            Some("duration") => Some("^-?[0-9.]+ ?[hmsdw]"),
            Some("byte") => Some("=$"),
            Some("uri") => Some("://"),
            Some("ipv4" | "cidr") => Some(r"^0?10\."),
            Some("uuid") => Some("^123e"),
            _ => None,
        });
        let shortest = keywords["minLength"].as_u64().unwrap_or(0);
        let hinted = self.hinted_string().filter(|text| text.len() as u64 >= shortest);
        match pattern {
            Some(pattern) if hinted.is_none() || self.chance(0.6) => dictionary::matching(pattern, self.rng),
            _ => hinted,
        }
        .unwrap_or_else(|| self.rng.choice(["a", "b", "ab"]).unwrap_or_default().to_owned())
    }

    /// A string constant of the rule or something close to one, or any text.
    fn hinted_string(&mut self) -> Option<String> {
        let constants = &self.hints?.strings;
        let [first, second] = [(); 2].map(|()| self.rng.choice(constants).cloned().unwrap_or_default());
        let any = dictionary::string("(any)", self.rng);
        Some(match self.rng.u32(..14) {
            0..=3 => first,
            4 => first + &any,
            5 => any + &first,
            6 => first + &second,
            7 => first.to_uppercase(),
            8 => "a".repeat(self.integer(&json!({"minimum": 0, "maximum": 5000})) as usize),
            9..=11 => any,
            _ => return None,
        })
    }
}
