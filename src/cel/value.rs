//! The values that expressions work on. Text is borrowed from the manifest or the rule wherever it can be.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value as Json;
use time::OffsetDateTime;

use super::scalars::quantity::Quantity;
use super::scalars::url::Url;

/// Why an expression has no value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Stop {
    Error(Cow<'static, str>),
    /// It depends on something that we cannot know, so it may have any value.
    Unknown,
    TooCostly,
}

pub(crate) type Outcome<T> = Result<T, Stop>;

pub(crate) fn error(cause: impl Into<Cow<'static, str>>) -> Stop {
    Stop::Error(cause.into())
}

#[derive(Debug, Clone)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(Text<'a>),
    Bytes(Rc<[u8]>),
    List(Rc<List<'a>>),
    Map(Rc<Map<'a>>),
    Optional(Option<Rc<Value<'a>>>),
    Type(&'static str),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(OffsetDateTime),
    Quantity(Rc<Quantity>),
    Ip(IpAddr),
    Cidr(IpAddr, u8),
    Url(Rc<Url>),
    Version(Rc<semver::Version>),
    Format(&'static str),
    /// A field that Go's type does not have: the zero value of whatever type it is used as.
    Absent,
    /// Stands in a list or a map. Reading it stops with [`Stop::Unknown`].
    Unknown,
}

#[derive(Debug, Clone)]
pub(crate) enum Text<'a> {
    Borrowed(&'a str),
    Made(Rc<str>),
}

/// By which the host knows a list or a map, when it is asked what a missing element reads as.
pub(crate) type Shape = usize;

#[derive(Debug, Clone, Default)]
pub(crate) struct List<'a> {
    pub items: Vec<Value<'a>>,
    pub shape: Option<Shape>,
    /// For a set or a keyed list, whose order means nothing: the fields that tell its items apart, if any.
    pub keys: Option<Vec<&'a str>>,
    pub weight: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Map<'a> {
    /// Sorted by key.
    pub entries: Vec<(Value<'a>, Value<'a>)>,
    pub shape: Option<Shape>,
    pub form: Form,
    /// The address of the JSON that it was made from.
    pub origin: Option<usize>,
    pub weight: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Map,
    /// Its fields' names are escaped in CEL.
    Object,
    /// A Go struct that is no pointer and has no field set, and so is not set itself.
    Blank,
    /// As Go's own JSON package decodes it.
    AnyCase,
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Made(text) => text,
        }
    }
}

impl<'a> List<'a> {
    pub(crate) fn new(items: Vec<Value<'a>>) -> Self {
        Self { weight: items.iter().map(Value::weight).fold(1, u64::saturating_add), items, ..Self::default() }
    }
}

impl<'a> Map<'a> {
    pub(crate) fn new(mut entries: Vec<(Value<'a>, Value<'a>)>) -> Self {
        entries.sort_by(|(a, _), (b, _)| key_order(a, b));
        let weights = entries.iter().map(|(key, value)| value.weight().saturating_add(key.weight()));
        Self { weight: weights.fold(1, u64::saturating_add), entries, ..Self::default() }
    }

    pub(crate) fn get(&self, key: &Value) -> Option<&Value<'a>> {
        let exact = self.entries.binary_search_by(|(own, _)| key_order(own, key)).ok().map(|at| &self.entries[at]);
        let is_alike = |(own, _): &&(Value, Value)| matches!((own.text(), key.text()), (Ok(a), Ok(b)) if a.eq_ignore_ascii_case(b));
        let in_any_case = || (self.form == Form::AnyCase).then(|| self.entries.iter().find(is_alike)).flatten();
        exact.or_else(in_any_case).map(|(_, value)| value)
    }

    pub(crate) fn without(&self, field: &str) -> Self {
        let mut rest = self.clone();
        rest.entries.retain(|(key, _)| key.text() != Ok(field));
        rest
    }
}

pub(super) fn key_order(a: &Value, b: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::Bool(truth) => (0, i128::from(*truth)),
        Value::Text(_) => (2, 0),
        other => other.whole().map_or((3, 0), |number| (1, number)),
    };
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => str::cmp(a, b),
        _ => rank(a).cmp(&rank(b)),
    }
}

impl<'a> Value<'a> {
    /// JSON that no schema describes.
    pub(crate) fn of(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => {
                number.as_i64().map_or(Self::Double(number.as_f64().unwrap_or_default()), Self::Int)
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::of).collect(),
            Json::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| (key.as_str().into(), Self::of(value)));
                Map { origin: Some(std::ptr::from_ref(json).addr()), ..Map::new(entries.collect()) }.into()
            }
        }
    }

    pub(crate) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    /// What reading all of it costs.
    pub(super) fn weight(&self) -> u64 {
        const BYTES_IN_A_STEP: u64 = 16;
        match self {
            Self::Text(text) => 1 + text.len() as u64 / BYTES_IN_A_STEP,
            Self::Bytes(bytes) => 1 + bytes.len() as u64 / BYTES_IN_A_STEP,
            Self::List(list) => list.weight,
            Self::Map(map) => map.weight,
            Self::Optional(Some(value)) => value.weight(),
            _ => 1,
        }
    }

    /// The address of the JSON or the text that it was made from, by which its place in a manifest can be found.
    pub(super) fn origin(&self) -> Option<usize> {
        match self {
            Self::Text(Text::Borrowed(text)) if !text.is_empty() => Some(text.as_ptr().addr()),
            Self::Map(map) => map.origin,
            _ => None,
        }
    }

    /// Why it cannot be used as that type.
    pub(super) fn is_not(&self, wanted: &str) -> Stop {
        match self {
            Self::Unknown => Stop::Unknown,
            other => error(format!("expected {wanted}, found {}", other.type_name())),
        }
    }

    pub(super) fn known(&self) -> Outcome<Self> {
        if matches!(self, Self::Unknown) { Err(Stop::Unknown) } else { Ok(self.clone()) }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null | Self::Absent | Self::Unknown => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Text(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Ip(_) => "net.IP",
            Self::Cidr(..) => "net.CIDR",
            Self::Url(_) => "kubernetes.URL",
            Self::Version(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }

    pub(crate) fn truth(&self) -> Outcome<bool> {
        match self {
            Self::Bool(truth) => Ok(*truth),
            Self::Absent => Ok(false),
            other => Err(other.is_not("bool")),
        }
    }

    pub(crate) fn text(&self) -> Outcome<&str> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Absent => Ok(""),
            other => Err(other.is_not("string")),
        }
    }

    pub(super) fn whole(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::Uint(number) => Some((*number).into()),
            Self::Absent => Some(0),
            _ => None,
        }
    }

    pub(super) fn int(&self) -> Outcome<i64> {
        self.whole().and_then(|number| number.try_into().ok()).ok_or_else(|| self.is_not("int"))
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Double(number) = self { Some(*number) } else { self.whole().map(|number| number as f64) }
    }

    pub(crate) fn items(&self) -> Outcome<&[Self]> {
        match self {
            Self::List(list) => Ok(&list.items),
            Self::Absent => Ok(&[]),
            other => Err(other.is_not("list")),
        }
    }

    pub(crate) fn entries(&self) -> Outcome<&[(Self, Self)]> {
        match self {
            Self::Map(map) => Ok(&map.entries),
            Self::Absent => Ok(&[]),
            other => Err(other.is_not("map")),
        }
    }

    /// A field or a map's value as Go reads it, for functions that know their argument's type.
    pub(crate) fn at(&self, name: &str) -> &Self {
        match self {
            Self::Map(map) => map.get(&name.into()).unwrap_or(&Self::Absent),
            Self::Unknown => &Self::Unknown,
            _ => &Self::Absent,
        }
    }

    pub(crate) fn is_set(&self) -> Outcome<bool> {
        match self {
            Self::Unknown => Err(Stop::Unknown),
            Self::Absent => Ok(false),
            Self::Map(map) => Ok(map.form != Form::Blank),
            _ => Ok(true),
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $make:expr;)+) => {
        $(impl<'a> From<$from> for Value<'a> {
            fn from(from: $from) -> Self {
                $make(from)
            }
        })+
    };
}

conversions! {
    bool => Self::Bool;
    i64 => Self::Int;
    usize => |count| Self::Int(count as i64);
    &'a str => |text| Self::Text(Text::Borrowed(text));
    String => |text: String| Self::Text(Text::Made(text.into()));
    List<'a> => |list| Self::List(Rc::new(list));
    Map<'a> => |map| Self::Map(Rc::new(map));
    Quantity => |quantity| Self::Quantity(Rc::new(quantity));
}

impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        List::new(items.into_iter().map(Into::into).collect()).into()
    }
}
