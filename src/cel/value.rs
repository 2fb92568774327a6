//! The values that expressions work on. Text is borrowed from the manifest or the rule wherever it can be.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value as Json;
use time::OffsetDateTime;

use super::origin::Origin;
use super::syntax::Function;
use crate::field_path::Step;
use crate::go::quantity::Quantity;
use crate::go::url::Url;
use crate::unknown;

/// Why an expression has no value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Stop {
    Error(Cow<'static, str>),
    /// It depends on something that we cannot know, so it may have any value.
    Unknown,
    TooCostly,
}

impl Stop {
    /// Of two operands that leave `&&` or `||` undecided, the one to report: what is unknown may still decide it.
    pub(super) fn or_earlier(self, earlier: Option<Self>) -> Self {
        match (earlier, self) {
            (Some(earlier @ Self::TooCostly), _) | (Some(earlier), Self::Error(_)) => earlier,
            (_, later) => later,
        }
    }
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
    /// One of the server's named formats, by the function that gives it.
    Format(Function),
    /// A field that Go's type does not have: the zero value of whatever type it is used as.
    Absent,
    /// The sum of an empty list: the zero of a type that only its use can tell. Where that does not, it is unknown.
    EmptySum,
    /// Stands in a list or a map. Reading it stops with [`Stop::Unknown`].
    Unknown,
    /// The same for a variable that has no value for another reason. That is an error only if it is read.
    Failed(Rc<Stop>),
}

#[derive(Debug, Clone)]
pub(crate) enum Text<'a> {
    Borrowed(&'a str),
    Made(Rc<str>),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct List<'a> {
    pub items: Vec<Value<'a>>,
    /// By which the host knows its schema.
    pub node: Option<usize>,
    /// For a set or a keyed list, whose order means nothing: the fields that tell its items apart, if any.
    pub keys: Option<&'a [String]>,
    /// Whether it may have more items than these, which are not known.
    pub is_open: bool,
    /// Of a list in the object.
    pub origin: Option<Origin<'a>>,
    /// Of the items of a computed list, in a trace.
    pub origins: Vec<Option<Origin<'a>>>,
    pub weight: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Map<'a> {
    /// Sorted by key.
    pub entries: Vec<(Value<'a>, Value<'a>)>,
    /// By which the host knows its schema.
    pub node: Option<usize>,
    pub kind: MapKind,
    /// Whether it may have more entries than these, which are not known.
    pub is_open: bool,
    pub origin: Option<Origin<'a>>,
    pub weight: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum MapKind {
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

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self::Borrowed(text)
    }
}

impl<'a> From<Cow<'a, str>> for Text<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        match text {
            Cow::Borrowed(text) => Self::Borrowed(text),
            Cow::Owned(text) => Self::Made(text.into()),
        }
    }
}

impl<'a> List<'a> {
    pub(crate) fn new(items: Vec<Value<'a>>) -> Self {
        Self { weight: items.iter().map(Value::weight).fold(1, u64::saturating_add), items, ..Self::default() }
    }

    pub(super) fn with_origins(elements: Vec<(Value<'a>, Option<Origin<'a>>)>) -> Self {
        let has_any = elements.iter().any(|(_, origin)| origin.is_some());
        let origins = if has_any { elements.iter().map(|(_, origin)| origin.clone()).collect() } else { Vec::new() };
        Self { origins, ..Self::new(elements.into_iter().map(|(item, _)| item).collect()) }
    }

    pub(crate) fn origin_of(&self, position: usize) -> Option<Origin<'a>> {
        let own = self.items.get(position).and_then(Value::origin).cloned();
        let in_list = || Some(self.origin.as_ref()?.then(Step::<&str>::Item(position)));
        own.or_else(|| self.origins.get(position)?.clone()).or_else(in_list)
    }
}

impl<'a> Map<'a> {
    pub(crate) fn new(mut entries: Vec<(Value<'a>, Value<'a>)>) -> Self {
        entries.sort_by(|(a, _), (b, _)| key_order(a, b));
        let weights = entries.iter().map(|(key, value)| value.weight().saturating_add(key.weight()));
        Self { weight: weights.fold(1, u64::saturating_add), entries, ..Self::default() }
    }

    pub(crate) fn get(&self, key: &Value) -> Option<&Value<'a>> {
        const FEW: usize = 16;
        let exact = match key {
            // A test for equality mostly ends at the lengths.
            Value::Text(name) if self.entries.len() <= FEW => {
                self.entries.iter().find(|(own, _)| matches!(own, Value::Text(own) if **own == **name))
            }
            _ => self.entries.binary_search_by(|(own, _)| key_order(own, key)).ok().map(|at| &self.entries[at]),
        };
        let is_alike = |(own, _): &&(Value, Value)| matches!((own.text(), key.text()), (Ok(a), Ok(b)) if a.eq_ignore_ascii_case(b));
        let in_any_case = || (self.kind == MapKind::AnyCase).then(|| self.entries.iter().find(is_alike)).flatten();
        exact.or_else(in_any_case).map(|(_, value)| value)
    }

    pub(crate) fn origin_of(&self, key: &Value<'a>) -> Option<Origin<'a>> {
        let (Value::Text(name), Some(origin)) = (key.clone(), &self.origin) else { return None };
        Some(origin.then(if self.kind == MapKind::Map { Step::Key(name) } else { Step::Field(name) }))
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
        other => other.as_key().map_or((3, 0), |number| (1, number)),
    };
    match (a, b) {
        // Most keys differ in their first letter, which is quicker to compare than a whole text.
        (Value::Text(a), Value::Text(b)) => a.bytes().next().cmp(&b.bytes().next()).then_with(|| str::cmp(a, b)),
        _ => rank(a).cmp(&rank(b)),
    }
}

impl<'a> Value<'a> {
    /// JSON that no schema describes.
    pub(crate) fn of(json: &'a Json) -> Self {
        Self::located(json, None)
    }

    /// The same, for JSON that may be a part of the object.
    pub(crate) fn located(json: &'a Json, origin: Option<Origin<'a>>) -> Self {
        let beneath = |step: Step<&'a str>, json| Self::located(json, origin.as_ref().map(|origin| origin.then(step)));
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => {
                number.as_i64().map_or(Self::Double(number.as_f64().unwrap_or_default()), Self::Int)
            }
            Json::String(text) if unknown::is_in(text) => Self::Unknown,
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => {
                let items = items.iter().enumerate().map(|(index, item)| beneath(Step::Item(index), item)).collect();
                List { origin, ..List::new(items) }.into()
            }
            Json::Object(entries) => {
                let entry = |(key, value): (&'a String, _)| (key.as_str().into(), beneath(Step::Key(key), value));
                let entries = entries.iter().map(entry).collect();
                Map { origin, ..Map::new(entries) }.into()
            }
        }
    }

    /// A variable's value, or else what stands for the reason that it has none.
    pub(crate) fn deferred(outcome: Outcome<Self>) -> Self {
        outcome.unwrap_or_else(|stop| Self::Failed(Rc::new(stop)))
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

    /// The same, less what a list or a map holds.
    pub(super) fn own_weight(&self) -> u64 {
        if matches!(self, Self::List(_) | Self::Map(_)) { 1 } else { self.weight() }
    }

    /// Only lists and maps know their own.
    pub(crate) fn origin(&self) -> Option<&Origin<'a>> {
        match self {
            Self::List(list) => list.origin.as_ref(),
            Self::Map(map) => map.origin.as_ref(),
            _ => None,
        }
    }

    /// That of a map's value or a list's item.
    pub(super) fn origin_of(&self, key: impl Into<Self>) -> Option<Origin<'a>> {
        match (self, key.into()) {
            (Self::Map(map), key) => map.origin_of(&key),
            (Self::List(list), Self::Int(position)) => list.origin_of(position.try_into().ok()?),
            _ => None,
        }
    }

    /// Whether it is a list or a map that may hold more than is known.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::List(list) if list.is_open) || matches!(self, Self::Map(map) if map.is_open)
    }

    /// Whether its type is one that Kubernetes adds to CEL.
    pub(super) fn is_of_kubernetes(&self) -> bool {
        matches!(
            self,
            Self::Quantity(_) | Self::Ip(_) | Self::Cidr(..) | Self::Url(_) | Self::Version(_) | Self::Format(_)
        )
    }

    /// Why it cannot be used as that type.
    pub(super) fn is_not(&self, wanted: &str) -> Stop {
        match self {
            Self::Unknown | Self::EmptySum => Stop::Unknown,
            other => error(format!("expected {wanted}, found {}", other.type_name())),
        }
    }

    pub(super) fn known(&self) -> Outcome<Self> {
        match self {
            Self::Unknown => Err(Stop::Unknown),
            Self::Failed(stop) => Err(Stop::clone(stop)),
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null | Self::Absent | Self::EmptySum | Self::Unknown | Self::Failed(_) => "null_type",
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

    /// As an index or a map's key, where `1.0` finds what `1` does.
    pub(super) fn as_key(&self) -> Option<i128> {
        match self {
            Self::Double(number) if number.fract() == 0.0 => Some(*number as i128),
            other => other.whole(),
        }
    }

    pub(super) fn int(&self) -> Outcome<i64> {
        self.whole().and_then(|number| number.try_into().ok()).ok_or_else(|| self.is_not("int"))
    }

    pub(crate) fn to_json(&self) -> Outcome<Json> {
        Ok(match self {
            Self::Null | Self::Absent => Json::Null,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(number) => (*number).into(),
            Self::Double(number) => (*number).into(),
            Self::List(list) => list.items.iter().map(Self::to_json).collect::<Outcome<_>>()?,
            Self::Map(map) => {
                map.entries.iter().map(|(key, value)| Ok((key.text()?, value.to_json()?))).collect::<Outcome<_>>()?
            }
            other => other.text()?.into(),
        })
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Double(number) = self { Some(*number) } else { self.whole().map(|number| number as f64) }
    }

    pub(crate) fn items(&self) -> Outcome<&[Self]> {
        match self {
            _ if self.is_open() => Err(Stop::Unknown),
            Self::List(list) => Ok(&list.items),
            Self::Absent => Ok(&[]),
            other => Err(other.is_not("list")),
        }
    }

    pub(crate) fn entries(&self) -> Outcome<&[(Self, Self)]> {
        match self {
            _ if self.is_open() => Err(Stop::Unknown),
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
            Self::Failed(stop) => Err(Stop::clone(stop)),
            Self::Absent => Ok(false),
            Self::Map(map) => Ok(map.kind != MapKind::Blank),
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
