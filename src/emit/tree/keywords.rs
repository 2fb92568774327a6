//! The keywords of one schema: assertions, which test the value itself, and applicators, which hold subschemas.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Number, Value};

use self::Applicator::*;
use super::{Form, Schema};
use crate::lower::cond::Limit;
use crate::model::text::Text;
use crate::model::types::Types;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::emit) struct Keywords {
    pub assertions: Vec<Assertion>,
    /// Sorted by keyword. Those of one keyword stay in the order in which they were added.
    subschemas: Vec<Subschema>,
    /// Whether a strict flavour refuses the fields that it does not list.
    pub is_closed: bool,
    /// The named type with fields that this is a variant of.
    pub type_name: Option<Arc<str>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::emit) enum Assertion {
    Type(Types),
    Const(Box<Value>),
    Enum(Vec<Value>),
    Pattern(Arc<str>),
    Limit(Limit, Number),
    UniqueItems,
    Required(Vec<Arc<str>>),
    /// An annotation, or a keyword of an overlay's raw `patch`. No pass looks into it.
    Other(Box<(String, Value)>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::emit) enum Applicator {
    AnyOf,
    OneOf,
    Not,
    If,
    Then,
    Else,
    Dependencies,
    AllOf,
    Contains,
    /// `items` with a schema for each position.
    Tuple,
    Items,
    AdditionalItems,
    PropertyNames,
    Properties,
    PatternProperties,
    AdditionalProperties,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::emit) struct Subschema {
    pub keyword: Applicator,
    /// A field's name or a pattern, where the keyword holds a map.
    pub name: Option<Arc<str>>,
    pub schema: Schema,
    /// It belongs to the field, since fields with different descriptions share a type.
    pub description: Option<Text>,
    /// Whether this is a field that people seldom write.
    pub is_seldom_written: bool,
}

impl Assertion {
    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Const(Box::new(value.into()))
    }

    pub fn required(name: &str) -> Self {
        Self::Required(vec![name.into()])
    }

    pub fn other(name: &str, value: impl Into<Value>) -> Self {
        Self::Other(Box::new((name.to_owned(), value.into())))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Type(_) => "type",
            Self::Const(_) => "const",
            Self::Enum(_) => "enum",
            Self::Pattern(_) => "pattern",
            Self::Limit(limit, _) => limit.keyword(),
            Self::UniqueItems => "uniqueItems",
            Self::Required(_) => "required",
            Self::Other(keyword) => &keyword.0,
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Type(types) => types.to_keyword(),
            Self::Const(value) => Value::clone(value),
            Self::Enum(values) => values.as_slice().into(),
            Self::Pattern(pattern) => (**pattern).into(),
            Self::Limit(_, bound) => bound.clone().into(),
            Self::UniqueItems => true.into(),
            Self::Required(names) => names.iter().map(|name| &**name).collect(),
            Self::Other(keyword) => keyword.1.clone(),
        }
    }
}

impl Applicator {
    const NAMES: [(Self, &str); 16] = [
        (AnyOf, "anyOf"),
        (OneOf, "oneOf"),
        (Not, "not"),
        (If, "if"),
        (Then, "then"),
        (Else, "else"),
        (Dependencies, "dependencies"),
        (AllOf, "allOf"),
        (Contains, "contains"),
        (Tuple, "items"),
        (Items, "items"),
        (AdditionalItems, "additionalItems"),
        (PropertyNames, "propertyNames"),
        (Properties, "properties"),
        (PatternProperties, "patternProperties"),
        (AdditionalProperties, "additionalProperties"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn holds_a_list(self) -> bool {
        matches!(self, AnyOf | OneOf | AllOf | Tuple)
    }

    pub fn holds_a_map(self) -> bool {
        matches!(self, Dependencies | Properties | PatternProperties)
    }

    /// The keywords that cannot be added to a schema with this one: itself, and those whose meaning it changes.
    fn rivals(&self) -> &[Self] {
        match self {
            AllOf => &[],
            If | Then | Else => &[If, Then, Else],
            Tuple | Items | AdditionalItems => &[Tuple, Items, AdditionalItems],
            Properties => &[PatternProperties, AdditionalProperties],
            PatternProperties | AdditionalProperties => &[Properties, PatternProperties, AdditionalProperties],
            other => std::slice::from_ref(other),
        }
    }
}

impl Subschema {
    pub fn new(keyword: Applicator, name: Option<&str>, schema: impl Into<Schema>) -> Self {
        let name = name.map(Arc::from);
        Self { keyword, name, schema: schema.into(), description: None, is_seldom_written: false }
    }

    /// About how many bytes it takes besides its schema.
    pub fn own_size(&self) -> usize {
        const KEY_AND_BRACES: usize = 16;
        let description = self.description.as_ref().map_or(0, |text| KEY_AND_BRACES + text.json().len());
        KEY_AND_BRACES + self.name.as_deref().map_or(0, str::len) + description
    }
}

impl From<Assertion> for Keywords {
    fn from(assertion: Assertion) -> Self {
        Self { assertions: vec![assertion], ..Self::default() }
    }
}

impl Keywords {
    pub fn applying(keyword: Applicator, schema: impl Into<Schema>) -> Self {
        Self::default().with(keyword, schema)
    }

    /// The keywords of a raw schema. Its subschemas stay as they are written.
    pub fn of_raw(raw: &Map<String, Value>) -> Self {
        let verbatim = |value: &Value| Schema::new(Form::Verbatim(Box::new(value.clone())));
        raw.iter().fold(Self::default(), |keywords, (name, value)| {
            let fits =
                |(keyword, known): &(Applicator, &str)| known == name && keyword.holds_a_list() == value.is_array();
            match (Applicator::NAMES.into_iter().find(fits), value) {
                (Some((keyword, _)), Value::Array(list)) => keywords.with_each(keyword, list.iter().map(verbatim)),
                (Some((keyword, _)), Value::Object(map)) if keyword.holds_a_map() => {
                    map.iter().fold(keywords, |keywords, (key, part)| keywords.with_named(keyword, key, verbatim(part)))
                }
                (Some((keyword, _)), _) => keywords.with(keyword, verbatim(value)),
                (None, Value::Array(names)) if name == "required" => keywords
                    .asserting(Assertion::Required(names.iter().filter_map(Value::as_str).map(Arc::from).collect())),
                (None, _) => keywords.asserting(Assertion::other(name, value.clone())),
            }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.assertions.is_empty() && self.subschemas.is_empty()
    }

    pub fn subschemas(&self) -> &[Subschema] {
        &self.subschemas
    }

    fn range_of(&self, keyword: Applicator) -> std::ops::Range<usize> {
        let start = self.subschemas.partition_point(|part| part.keyword < keyword);
        start..self.subschemas.partition_point(|part| part.keyword <= keyword)
    }

    pub fn under(&self, keyword: Applicator) -> &[Subschema] {
        &self.subschemas[self.range_of(keyword)]
    }

    pub fn has_any(&self, keywords: &[Applicator]) -> bool {
        keywords.iter().any(|keyword| !self.under(*keyword).is_empty())
    }

    pub fn remove(&mut self, keyword: Applicator) -> Vec<Subschema> {
        self.subschemas.drain(self.range_of(keyword)).collect()
    }

    pub fn push(&mut self, subschema: Subschema) {
        self.subschemas.insert(self.range_of(subschema.keyword).end, subschema);
    }

    pub fn with(self, keyword: Applicator, schema: impl Into<Schema>) -> Self {
        self.with_each(keyword, [schema])
    }

    pub fn with_each(mut self, keyword: Applicator, schemas: impl IntoIterator<Item: Into<Schema>>) -> Self {
        schemas.into_iter().for_each(|schema| self.push(Subschema::new(keyword, None, schema)));
        self
    }

    pub fn with_named(mut self, keyword: Applicator, name: &str, schema: impl Into<Schema>) -> Self {
        self.push(Subschema::new(keyword, Some(name), schema));
        self
    }

    /// Adds the assertion, in place of any of the same name. Lists of required names are joined.
    pub fn asserting(mut self, assertion: Assertion) -> Self {
        match (self.assertions.iter_mut().find(|known| known.name() == assertion.name()), assertion) {
            (Some(Assertion::Required(known)), Assertion::Required(mut names)) => {
                names.retain(|name| !known.contains(name));
                known.extend(names);
            }
            (Some(known), assertion) => *known = assertion,
            (None, assertion) => self.assertions.push(assertion),
        }
        self
    }

    pub fn map_subschemas(mut self, mut map: impl FnMut(Applicator, Schema) -> Schema) -> Self {
        self.subschemas.iter_mut().for_each(|part| part.schema = map(part.keyword, part.schema.clone()));
        self
    }

    /// Also demands `other`.
    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    /// Demands all of these. Each goes beside the earlier ones if that changes the meaning of none, and else under `allOf`.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut merged = parts.next().unwrap_or_default();
        // A set, since a rule may name thousands of fields.
        let mut fields: HashSet<_> = merged.under(Properties).iter().map(|field| field.name.clone()).collect();
        for part in parts {
            if merged.clashes_with(&part) || part.under(Properties).iter().any(|field| fields.contains(&field.name)) {
                merged = merged.with(AllOf, part);
            } else {
                fields.extend(part.under(Properties).iter().map(|field| field.name.clone()));
                merged = part.assertions.into_iter().fold(merged, Self::asserting);
                part.subschemas.into_iter().for_each(|subschema| merged.push(subschema));
            }
        }
        merged
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let contradicts = |new: &Assertion| {
            !matches!(new, Assertion::Required(_))
                && self.assertions.iter().any(|old| old.name() == new.name() && old.value() != new.value())
        };
        other.assertions.iter().any(contradicts)
            || other.subschemas.iter().any(|new| self.has_any(new.keyword.rivals()))
    }
}
