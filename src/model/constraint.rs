//! What a CRD, a spec or an overlay demands of one value, besides its type: bounds, sizes, patterns, formats, keys,
//! and logic over these.
//!
//! Keywords are read into a [`Constraint`] once. The validator, the schema compiler and the inventory match on that.

use std::fmt;

use serde_json::{Map, Number, Value, json};

use super::formats::crd_format;
use super::types::Types;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    Limit(Limit, Number),
    /// A Go regular expression that must be found in the text.
    Pattern(String),
    NotPattern(String),
    /// One that the API server knows, such as `date-time`.
    Format(String),
    /// One that an overlay defines.
    NamedFormat(String),
    Enum(Vec<Value>),
    /// No two items agree on all of these fields. With no fields, no item stands twice.
    Unique(Vec<String>),
    /// The same, as `x-kubernetes-list-type` says it.
    ListType(Vec<String>),
    /// At most one of these fields is set.
    Union(Vec<String>),
    Forbidden,
    Junctor(Junctor, Vec<Branch>),
    // The rest stand only in a junctor's branches.
    Type(Types),
    Required(Vec<String>),
    Properties(Vec<(String, Branch)>),
    Items(Branch),
    /// A keyword that we do not evaluate there, so that the branch may hold or not.
    Other(String, Value),
}

/// A schema inside a junctor. All of its constraints must hold.
pub(crate) type Branch = Vec<Constraint>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Junctor {
    AllOf,
    AnyOf,
    OneOf,
    /// It has one branch.
    Not,
}

/// A bound on a number or on a size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
    MinProperties,
    MaxProperties,
}

impl Limit {
    const KEYWORDS: [(Self, &str); 11] = [
        (Self::Minimum, "minimum"),
        (Self::Maximum, "maximum"),
        (Self::ExclusiveMinimum, "exclusiveMinimum"),
        (Self::ExclusiveMaximum, "exclusiveMaximum"),
        (Self::MultipleOf, "multipleOf"),
        (Self::MinLength, "minLength"),
        (Self::MaxLength, "maxLength"),
        (Self::MinItems, "minItems"),
        (Self::MaxItems, "maxItems"),
        (Self::MinProperties, "minProperties"),
        (Self::MaxProperties, "maxProperties"),
    ];

    pub(crate) fn keyword(self) -> &'static str {
        Self::KEYWORDS[self as usize].1
    }

    fn named(keyword: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|(_, known)| *known == keyword).map(|(limit, _)| *limit)
    }

    /// The types that it has a say in.
    pub(crate) fn about(self) -> Types {
        match self {
            Self::MinLength | Self::MaxLength => Types::STRING,
            Self::MinItems | Self::MaxItems => Types::ARRAY,
            Self::MinProperties | Self::MaxProperties => Types::OBJECT,
            _ => Types::NUMBER,
        }
    }

    pub(crate) fn is_size(self) -> bool {
        self.about() != Types::NUMBER
    }

    pub(crate) fn is_lower(self) -> bool {
        matches!(self, Self::Minimum | Self::ExclusiveMinimum | Self::MinLength | Self::MinItems | Self::MinProperties)
    }

    /// The same bound, with the number itself allowed.
    pub(crate) fn inclusive(self) -> Self {
        match self {
            Self::ExclusiveMinimum => Self::Minimum,
            Self::ExclusiveMaximum => Self::Maximum,
            other => other,
        }
    }

    /// For a limit on size, the one at the other end.
    pub(crate) fn opposite(self) -> Self {
        Self::KEYWORDS[if self.is_lower() { self as usize + 1 } else { self as usize - 1 }].0
    }

    /// The number or the size that it bounds. None for a value of another type.
    pub(crate) fn measure(self, value: &Value) -> Option<f64> {
        match (self.about(), value) {
            (Types::STRING, Value::String(text)) => Some(text.chars().count() as f64),
            (Types::ARRAY, Value::Array(items)) => Some(items.len() as f64),
            (Types::OBJECT, Value::Object(fields)) => Some(fields.len() as f64),
            (Types::NUMBER, _) => value.as_f64(),
            _ => None,
        }
    }

    pub(crate) fn allows(self, bound: &Number, measure: f64) -> bool {
        let bound = bound.as_f64().unwrap_or_default();
        match self {
            Self::MultipleOf => (measure / bound).fract() == 0.0,
            Self::ExclusiveMinimum => measure > bound,
            Self::ExclusiveMaximum => measure < bound,
            _ if self.is_lower() => measure >= bound,
            _ => measure <= bound,
        }
    }
}

impl Junctor {
    const KEYWORDS: [(Self, &str); 4] =
        [(Self::AllOf, "allOf"), (Self::AnyOf, "anyOf"), (Self::OneOf, "oneOf"), (Self::Not, "not")];

    fn named(keyword: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|(_, known)| *known == keyword).map(|(junctor, _)| *junctor)
    }
}

/// What a keyword's value should have been.
pub(crate) type Expected = &'static str;

impl Constraint {
    /// Reads one keyword of an OpenAPI schema, given all of that schema's. None if it constrains nothing by itself.
    pub(crate) fn read(keyword: &str, value: &Value, siblings: &Map<String, Value>) -> Result<Option<Self>, Expected> {
        let is_flagged = |limit: Limit| siblings.get(limit.keyword()).is_some_and(|flag| flag == true);
        Ok(Some(match (Limit::named(keyword), Junctor::named(keyword), value) {
            // In OpenAPI these are flags on `minimum` and `maximum`, and in JSON Schema bounds of their own.
            (Some(Limit::ExclusiveMinimum | Limit::ExclusiveMaximum), _, Value::Bool(_)) => return Ok(None),
            (Some(Limit::ExclusiveMinimum | Limit::ExclusiveMaximum), ..) if !value.is_number() => {
                return Err("true or false");
            }
            (Some(limit), ..) if limit.is_size() => Self::Limit(limit, whole_number(value).ok_or("a whole number")?),
            (Some(limit), ..) => {
                let exclusive = [Limit::ExclusiveMinimum, Limit::ExclusiveMaximum];
                let flagged = exclusive.into_iter().find(|other| other.inclusive() == limit && is_flagged(*other));
                Self::Limit(flagged.unwrap_or(limit), value.as_number().ok_or("a number")?.clone())
            }
            (_, Some(Junctor::Not), Value::Object(_)) => Self::Junctor(Junctor::Not, vec![branch(value)]),
            (_, Some(Junctor::Not), _) => return Err("a schema"),
            (_, Some(junctor), _) => match &value.as_array().ok_or("a list of schemas")?[..] {
                [] => return Ok(None),
                schemas => Self::Junctor(junctor, schemas.iter().map(branch).collect()),
            },
            _ if keyword == "pattern" => Self::Pattern(value.as_str().ok_or("text")?.to_owned()),
            _ if keyword == "uniqueItems" && value.as_bool().ok_or("true or false")? => Self::Unique(Vec::new()),
            _ => return Ok(None),
        }))
    }

    /// Its keyword and the keyword's value, as JSON Schema or an overlay has them.
    pub(crate) fn to_keyword(&self) -> (&str, Value) {
        let schema = |branch: &Branch| branch.iter().map(Self::to_keyword).collect::<Value>();
        match self {
            Self::Limit(limit, bound) => (limit.keyword(), json!(bound)),
            Self::Pattern(pattern) => ("pattern", json!(pattern)),
            Self::NotPattern(pattern) => ("notPattern", json!(pattern)),
            Self::Format(name) => ("format", json!(name)),
            Self::NamedFormat(name) => ("namedFormat", json!(name)),
            Self::Enum(values) => ("enum", json!(values)),
            Self::Unique(keys) | Self::ListType(keys) => ("unique", json!(keys)),
            Self::Union(fields) => ("union", json!(fields)),
            Self::Forbidden => ("forbidden", json!(true)),
            Self::Junctor(Junctor::Not, branches) => ("not", branches.first().map(schema).unwrap_or_default()),
            Self::Junctor(junctor, branches) => {
                (Junctor::KEYWORDS[*junctor as usize].1, branches.iter().map(schema).collect())
            }
            Self::Type(types) => ("type", types.to_keyword()),
            Self::Required(names) => ("required", json!(names)),
            Self::Properties(fields) => ("properties", fields.iter().map(|(name, own)| (name, schema(own))).collect()),
            Self::Items(branch) => ("items", schema(branch)),
            Self::Other(keyword, value) => (keyword, value.clone()),
        }
    }

    /// The other way round.
    pub(crate) fn from_keyword(keyword: &str, value: &Value) -> Option<Self> {
        let (text, texts) = (|| value.as_str().map(str::to_owned), || serde_json::from_value(value.clone()).ok());
        match keyword {
            "notPattern" => text().map(Self::NotPattern),
            "namedFormat" => text().map(Self::NamedFormat),
            "unique" => texts().map(Self::Unique),
            "union" => texts().map(Self::Union),
            "forbidden" => Some(Self::Forbidden),
            _ => Self::read_all(&Map::from_iter([(keyword.to_owned(), value.clone())])).pop(),
        }
    }

    /// The end of its id, where a CRD or a spec states it: `Kite/spec.size/minimum`.
    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Limit(limit, _) => limit.inclusive().keyword(),
            Self::Unique(_) => "uniqueItems",
            Self::ListType(keys) if keys.is_empty() => "list-type",
            Self::ListType(_) => "list-map-keys",
            other => other.to_keyword().0,
        }
    }

    /// Whether it says only what `type` does, as the `anyOf` of an int-or-string.
    pub(crate) fn states_only_types(&self) -> bool {
        let is_a_type = |branch: &Branch| matches!(branch[..], [Self::Type(_)]);
        matches!(self, Self::Junctor(junctor, branches) if *junctor != Junctor::Not && branches.iter().all(is_a_type))
    }
}

fn branch(schema: &Value) -> Branch {
    schema.as_object().map_or_else(|| vec![Constraint::Other("const".into(), schema.clone())], Constraint::read_all)
}

impl Constraint {
    /// Reads a junctor's branch. What is malformed there is no error, since nothing else of the schema depends on it.
    pub(crate) fn read_all(keywords: &Map<String, Value>) -> Branch {
        let names = |list: &[Value]| list.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        let read = |(keyword, value): (&String, &Value)| {
            Some(match (keyword.as_str(), value) {
                _ if let Ok(Some(constraint)) = Constraint::read(keyword, value, keywords) => constraint,
                ("type", Value::String(name)) if let Some(types) = Types::named(name) => Constraint::Type(types),
                ("format", Value::String(name)) if crd_format(name).is_some() => Constraint::Format(name.clone()),
                ("enum", Value::Array(values)) if !values.is_empty() => Constraint::Enum(values.clone()),
                ("required", Value::Array(list)) => Constraint::Required(names(list)),
                ("properties", Value::Object(fields)) => {
                    Constraint::Properties(fields.iter().map(|(name, own)| (name.clone(), branch(own))).collect())
                }
                ("items", _) => Constraint::Items(branch(value)),
                ("description" | "title" | "enum" | "uniqueItems" | "exclusiveMinimum" | "exclusiveMaximum", _) => {
                    return None;
                }
                _ => Constraint::Other(keyword.clone(), value.clone()),
            })
        };
        keywords.iter().filter_map(read).collect()
    }
}

/// `3.0` is one too.
fn whole_number(value: &Value) -> Option<Number> {
    let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    let number = value.as_number()?;
    if number.is_f64() { Some((number.as_f64().filter(is_whole)? as i64).into()) } else { Some(number.clone()) }
}

/// A value as a person would write it in YAML.
pub(crate) fn plain_text(value: &Value) -> String {
    value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned)
}

/// The words that follow "must be", for a value that must be one of these.
pub(crate) fn one_of(values: &[Value]) -> String {
    match &values.iter().map(plain_text).collect::<Vec<_>>()[..] {
        [] => Constraint::Forbidden.to_string(),
        [only] => only.clone(),
        several => format!("one of {}", several.join(", ")),
    }
}

/// The words that follow "must be".
impl fmt::Display for Constraint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Limit(limit, bound) => limit_in_words(*limit, bound),
            Self::Pattern(pattern) => format!("text that matches {pattern}"),
            Self::NotPattern(pattern) => format!("text that does not match {pattern}"),
            Self::Format(name) if let Some(format) = crd_format(name) => format.message.to_owned(),
            Self::Format(name) | Self::NamedFormat(name) => format!("in the format {name}"),
            Self::Enum(values) => one_of(values),
            Self::Unique(keys) | Self::ListType(keys) if keys.is_empty() => "a list with no item twice".to_owned(),
            Self::Unique(keys) | Self::ListType(keys) => format!("a list with no {} twice", keys.join(" and ")),
            Self::Union(fields) => format!("an object with at most one of {}", fields.join(", ")),
            Self::Forbidden => "left out here".to_owned(),
            Self::Junctor(junctor, branches) if let Some(words) = choice_of_fields(*junctor, branches) => words,
            Self::Type(types) => format!("of the type {}", types.names().join(" or ")),
            Self::Required(names) => format!("an object with {}", names.join(" and ")),
            _ => {
                let (keyword, value) = self.to_keyword();
                let how = match self {
                    Self::Junctor(Junctor::OneOf, _) => "exactly one of".to_owned(),
                    Self::Junctor(Junctor::AnyOf, _) => "at least one of".to_owned(),
                    _ => format!("{keyword}:"),
                };
                format!("a match for {how} {:.200}", value.to_string().replace('"', ""))
            }
        })
    }
}

fn limit_in_words(limit: Limit, bound: &Number) -> String {
    let relation = match limit {
        Limit::MultipleOf => "a multiple of",
        Limit::ExclusiveMinimum => "more than",
        Limit::ExclusiveMaximum => "less than",
        _ if limit.is_lower() => "at least",
        _ => "at most",
    };
    let plural = if bound.as_u64() == Some(1) { "" } else { "s" };
    match limit.about() {
        Types::STRING => format!("text of {relation} {bound} character{plural}"),
        Types::ARRAY => format!("a list of {relation} {bound} item{plural}"),
        Types::OBJECT => format!("a map of {relation} {bound} key{plural}"),
        _ => format!("{relation} {bound}"),
    }
}

/// For the commonest junctor, whose branches only require fields.
fn choice_of_fields(junctor: Junctor, branches: &[Branch]) -> Option<String> {
    let fields = |branch: &Branch| {
        if let [Constraint::Required(names)] = &branch[..] { Some(names.join(" with ")) } else { None }
    };
    let amount = match junctor {
        Junctor::AllOf => "all",
        Junctor::AnyOf => "at least one",
        Junctor::OneOf => "exactly one",
        Junctor::Not => "none",
    };
    Some(format!("an object with {amount} of {}", branches.iter().map(fields).collect::<Option<Vec<_>>>()?.join(", ")))
}
