//! The overlay file format, as `docs/overlays.md` describes it.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Number, Value};
use serde_saphyr::Spanned;

use super::patch::Patch;
use crate::cel::Expression;
use crate::model::constraint::{Constraint, Limit};
use crate::model::release::Minor;
use crate::read::config_values::Many;

pub(crate) const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(crate) struct Entry {
    pub version: Option<u32>,
    pub topic: Option<String>,
    #[serde(rename = "type")]
    pub types: Many<String>,
    pub kind: Many<String>,
    pub path: Many<String>,
    pub within: Many<String>,
    pub except: Many<String>,
    pub except_namespaces: Many<String>,
    pub since: Option<Minor>,
    pub until: Option<Minor>,
    pub gate_on: Many<String>,
    pub gate_off: Many<String>,
    /// A note with no effect.
    #[serde(rename = "gate")]
    pub _gate: Option<String>,
    pub define: Option<String>,
    #[serde(rename = "use")]
    pub uses: Many<String>,
    pub patterns: Lines<String>,
    pub formats: Lines<Keywords>,
    pub fields: Lines<Many<Keywords>>,
    pub rules: Vec<Spanned<Rule>>,
    pub patch: Option<Arc<Patch>>,
    pub deprecated: Option<String>,
    pub unchecked: bool,
    pub ignore: Vec<SourceKeyword>,
    pub on_update: Option<OnUpdate>,
    pub sample: Option<Value>,
    pub given: Option<Value>,
    pub at: Option<String>,
    pub with: Option<Value>,
}

#[derive(Debug, Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SourceKeyword {
    Required,
    Enum,
}

/// What an update makes of a check that a create runs.
#[derive(Debug, Deserialize, Clone, Copy, PartialEq, Eq, Default)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OnUpdate {
    #[default]
    Check,
    Skip,
    /// The update passes if the stored object breaks the same rule.
    Ratchet,
}

#[derive(Debug, Deserialize, Clone, Copy, PartialEq, Eq, Default)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RuleSeverity {
    #[default]
    Error,
    Warning,
}

/// What an overlay says of one field, or of a named format.
#[derive(Debug, Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
pub(crate) struct Keywords {
    pub required: Option<bool>,
    forbidden: bool,
    #[serde(rename = "enum")]
    pub choices: Option<Choices>,
    pub enum_also: Vec<Value>,
    format: Option<String>,
    pattern: Option<String>,
    not_pattern: Option<String>,
    min_length: Option<u64>,
    max_length: Option<u64>,
    minimum: Option<Number>,
    maximum: Option<Number>,
    exclusive_minimum: Option<Number>,
    multiple_of: Option<Number>,
    min_items: Option<u64>,
    max_items: Option<u64>,
    min_properties: Option<u64>,
    max_properties: Option<u64>,
    unique: Option<Unique>,
    /// What the private keywords above say, once [`Keywords::read_constraints`] has run.
    #[serde(skip)]
    pub constraints: Vec<Constraint>,
    pub items: Option<Box<Keywords>>,
    pub values: Option<Box<Keywords>>,
    pub keys: Option<Box<Keywords>>,
    pub rule: Option<String>,
    pub patch: Option<Arc<Patch>>,
    #[serde(rename = "use")]
    pub uses: Many<String>,
    pub message: Option<String>,
    pub default: Option<Box<Value>>,
    pub pointer: Option<bool>,
    pub meanings: IndexMap<String, String>,
    pub deprecated: Option<String>,
    pub unchecked: bool,
    pub unchecked_if: Option<Arc<Expression>>,
    pub dropped: bool,
    pub immutable: Option<UpdateCondition>,
    pub unchecked_on_update: Option<UpdateCondition>,
    pub on_update: Option<OnUpdate>,
    pub filled: Option<Filled>,
    pub rewritten: Option<bool>,
    /// The built-in type at this place of a custom resource.
    #[serde(rename = "is")]
    pub holds: Option<String>,
    pub types: Many<String>,
    pub open: bool,
    #[serde(skip)]
    pub ignore: Vec<SourceKeyword>,
    pub id: Option<String>,
    pub part_of: Option<String>,
    pub inexpressible: Option<String>,
    /// Its releases are those that we can vouch for. The server has the check in others too.
    pub unknown_elsewhere: bool,
    pub since: Option<Minor>,
    pub until: Option<Minor>,
    pub gate_on: Many<String>,
    pub gate_off: Many<String>,
    /// A note with no effect.
    #[serde(rename = "gate")]
    pub _gate: Option<String>,
    pub with: Option<Box<Value>>,
    #[serde(deserialize_with = "also_null")]
    pub from: Option<Box<Value>>,
    pub accept: Vec<Value>,
    pub reject: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Rule {
    pub id: String,
    pub rule: Option<String>,
    pub exactly_one_of: Option<Vec<String>>,
    pub at_most_one_of: Option<Vec<String>>,
    pub at_least_one_of: Option<Vec<String>>,
    pub left_to_server: Option<String>,
    pub field: Option<String>,
    pub message: Option<String>,
    pub inexpressible: Option<String>,
    pub spot_checks: Option<usize>,
    #[serde(default)]
    pub severity: RuleSeverity,
    pub on_update: Option<OnUpdate>,
    #[serde(default)]
    pub formerly: Many<String>,
    pub part_of: Option<String>,
    #[serde(default)]
    pub within: Many<String>,
    #[serde(default)]
    pub except: Many<String>,
    pub since: Option<Minor>,
    pub until: Option<Minor>,
    #[serde(default)]
    pub gate_on: Many<String>,
    #[serde(default)]
    pub gate_off: Many<String>,
    /// A note with no effect.
    #[serde(rename = "gate")]
    pub _gate: Option<String>,
    pub with: Option<Value>,
    pub from: Option<Value>,
    #[serde(default)]
    pub accept: Vec<Value>,
    #[serde(default)]
    pub reject: Vec<Value>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Choices {
    Open,
    /// Each value, with its meaning where one is given.
    Closed(Vec<(Value, Option<String>)>),
}

impl TryFrom<Value> for Choices {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let is_scalar = |value: &Value| value.is_string() || value.is_number() || value.is_boolean();
        match value {
            Value::String(word) if word == "open" => Ok(Self::Open),
            Value::Array(values) if !values.is_empty() && values.iter().all(is_scalar) => {
                Ok(Self::Closed(values.into_iter().map(|value| (value, None)).collect()))
            }
            Value::Object(meanings) if !meanings.is_empty() => Ok(Self::Closed(
                meanings.into_iter().map(|(value, meaning)| (value.into(), meaning.as_str().map(Into::into))).collect(),
            )),
            _ => Err("`enum` takes a list of values, a map from values to their meanings, or `open`"),
        }
    }
}

/// What the server stores in a field that is unset, or adds to a list or a map.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Filled {
    Never,
    Somehow,
    /// Over the field's parent as `self`. docs/proving.md has its other names.
    With(Box<Expression>),
}

impl TryFrom<Value> for Filled {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(is_filled) => Ok(if is_filled { Self::Somehow } else { Self::Never }),
            Value::String(text) => Ok(Self::With(Expression::new(text).into())),
            _ => Err("`filled` takes true, false or CEL in quotes"),
        }
    }
}

/// In which updates a keyword holds.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum UpdateCondition {
    Never,
    Always,
    /// Over the entry's target, as `self` and `oldSelf`.
    If(Box<Expression>),
}

impl TryFrom<Value> for UpdateCondition {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(holds) => Ok(if holds { Self::Always } else { Self::Never }),
            Value::String(text) => Ok(Self::If(Expression::new(text).into())),
            _ => Err("`immutable` and `uncheckedOnUpdate` take true, false or a CEL condition"),
        }
    }
}

/// `from: null` says that the field was unset, which is not the same as no `from`.
fn also_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Value>>, D::Error> {
    Box::deserialize(deserializer).map(Some)
}

/// The fields that must differ between the items of a list. With none, the items themselves must.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
struct Unique(Vec<String>);

impl TryFrom<Value> for Unique {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(true) => Ok(Self(Vec::new())),
            fields => serde_json::from_value(fields).map(Self).map_err(|_| "`unique` takes `true` or a list of fields"),
        }
    }
}

/// A map whose keys know their lines.
pub(crate) struct Lines<T>(pub Vec<(Spanned<String>, T)>);

impl<T> Default for Lines<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lines<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Lines<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Lines<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Lines)
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}

impl Keywords {
    /// `expand` writes out the named patterns within a pattern.
    pub(crate) fn read_constraints(&mut self, expand: &impl Fn(&str) -> Result<String, String>) -> Result<(), String> {
        if self.multiple_of.as_ref().is_some_and(|step| step.as_f64() <= Some(0.0)) {
            return Err("`multipleOf` must be above 0".into());
        }
        let size = |size: Option<u64>| size.map(Number::from);
        let limits = [
            (Limit::Minimum, self.minimum.take()),
            (Limit::ExclusiveMinimum, self.exclusive_minimum.take()),
            (Limit::Maximum, self.maximum.take()),
            (Limit::MultipleOf, self.multiple_of.take()),
            (Limit::MinLength, size(self.min_length)),
            (Limit::MaxLength, size(self.max_length)),
            (Limit::MinItems, size(self.min_items)),
            (Limit::MaxItems, size(self.max_items)),
            (Limit::MinProperties, size(self.min_properties)),
            (Limit::MaxProperties, size(self.max_properties)),
        ];
        let all = &mut self.constraints;
        all.extend(self.forbidden.then_some(Constraint::Forbidden));
        all.extend(limits.into_iter().filter_map(|(limit, bound)| Some(Constraint::Limit(limit, bound?))));
        all.extend(self.pattern.take().as_deref().map(expand).transpose()?.map(Constraint::Pattern));
        all.extend(self.not_pattern.take().as_deref().map(expand).transpose()?.map(Constraint::NotPattern));
        all.extend(self.unique.take().map(|Unique(keys)| Constraint::Unique(keys)));
        all.extend(self.format.take().map(Constraint::NamedFormat));
        self.keys.as_mut().map_or(Ok(()), |keys| keys.read_constraints(expand))
    }

    pub(crate) fn is_forbidden(&self) -> bool {
        self.forbidden
    }

    /// With the `enum` too, for a format or for a map's keys. That of a field is settled by the graph.
    pub(crate) fn constraints_and_enum(&self) -> impl Iterator<Item = Cow<'_, Constraint>> {
        let listed = self.closed_choices().map(|choices| choices.iter().map(|(value, _)| value.clone()).collect());
        self.constraints.iter().map(Cow::Borrowed).chain(listed.map(Constraint::Enum).map(Cow::Owned))
    }

    pub(crate) fn closed_choices(&self) -> Option<&[(Value, Option<String>)]> {
        match &self.choices {
            Some(Choices::Closed(choices)) => Some(choices),
            _ => None,
        }
    }

    /// The CEL of `uncheckedIf`, `immutable` and `uncheckedOnUpdate`.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Expression> {
        let of_updates = [&self.immutable, &self.unchecked_on_update].into_iter().filter_map(|stated| match stated {
            Some(UpdateCondition::If(condition)) => Some(&**condition),
            _ => None,
        });
        self.unchecked_if.as_deref().into_iter().chain(of_updates)
    }

    pub(crate) fn is_about_updates(&self) -> bool {
        self.immutable.is_some() || self.unchecked_on_update.is_some() || self.ratchets_beneath()
    }

    /// With no constraint to speak of, `onUpdate: ratchet` is about all the checks at and beneath the field.
    pub(crate) fn ratchets_beneath(&self) -> bool {
        self.on_update == Some(OnUpdate::Ratchet) && !self.tightens()
    }

    pub(crate) fn can_be_immutable(&self) -> bool {
        matches!(self.immutable, Some(UpdateCondition::Always | UpdateCondition::If(_)))
    }

    /// Whether it refuses some object on a create.
    pub(crate) fn tightens(&self) -> bool {
        let limits_values = !self.constraints.is_empty() || self.keys.is_some() || self.patch.is_some();
        limits_values || self.required == Some(true) || self.closed_choices().is_some()
    }
}
