//! The tree of a CEL expression. The evaluator, the schema compiler, admission policies and `diff` all read this one.
//!
//! `self.ports.all(p, p.port > 0)` is a [`Comprehension`] whose body is a call of [`Function::Greater`].

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde_json::Value as Json;

use super::function::Function;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    /// The parser gives only scalars here. Constant folding may give any JSON.
    Literal(Json),
    Bytes(Vec<u8>),
    /// The name of a type, as in `type(self) == string`.
    Type(&'static str),
    Variable(Name),
    List(Vec<Expr>),
    /// Each key with its value.
    Map(Vec<[Expr; 2]>),
    /// A list's item or a map's value that is written with `?`, and is left out if it has no value.
    OptionalElement(Box<Expr>),
    Select(Box<Expr>, Name, Access),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The test and the two arms of `a ? b : c`.
    Conditional(Box<[Expr; 3]>),
    /// A method's receiver is its first argument.
    Call(Function, Vec<Expr>),
    Comprehension(Box<Comprehension>),
    /// A call of a function that we lack. A newer server may have it, so its value is unknown.
    UndefinedCall(Name, Vec<Expr>),
    /// Any value at all, with the expressions that are written inside it. Of a protobuf message, that is one map.
    Unknown(Vec<Expr>),
}

/// How a field, a key or an item is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    /// `a.b`
    Read,
    /// `has(a.b)`
    Has,
    /// `a.?b`
    Optional,
}

/// A macro that declares variables.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Comprehension {
    pub kind: Macro,
    /// What the variables range over, or are bound to.
    pub range: Expr,
    /// Of two variables the first, which is a list's index or a map's key.
    pub key: Option<Name>,
    /// A list's item. In a map it is the key, or the value if the key has a variable of its own.
    pub variable: Name,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Macro {
    All,
    Exists,
    ExistsOne,
    Filter,
    /// Also `transformList`.
    Map,
    SortBy,
    TransformMap,
    TransformMapEntry,
    OptMap,
    OptFlatMap,
    Bind,
}

/// Where a token starts in an expression's text. Both count from 1, and are 0 in a tree that code has built.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub line: u32,
    pub column: u32,
}

/// A variable, a field or a function, as it is written. Two names are equal wherever they stand.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub(super) text: String,
    pub span: Span,
}

impl Function {
    /// The server's type checker can lose the type inside an optional that comes of an untyped value, as in
    /// `uint(object.?ports[?0].value())`. It then settles on one overload of the conversion, which fails on other types.
    pub(crate) fn may_get_wrong_overload(self, args: &[Expr]) -> bool {
        use Function::{Bool, Bytes, Double, Duration, Int, OrValue, String, Timestamp, Uint};
        let unwraps_untyped = |arg: &Expr| match arg.as_call() {
            Some((Self::Value | OrValue, [optional, ..])) => !matches!(optional, Expr::Select(..)),
            _ => false,
        };
        matches!(self, Bool | Bytes | Double | Duration | Int | String | Timestamp | Uint)
            && args.iter().any(unwraps_untyped)
    }
}

impl Expr {
    pub(crate) const TRUE: Self = Self::Literal(Json::Bool(true));
    pub(crate) const FALSE: Self = Self::Literal(Json::Bool(false));
    pub(crate) const UNKNOWN: Self = Self::Unknown(Vec::new());

    pub(crate) fn literal(value: impl Into<Json>) -> Self {
        Self::Literal(value.into())
    }

    /// The JSON as CEL would write it.
    pub(crate) fn of(value: &Json) -> Self {
        match value {
            Json::Array(items) => Self::List(items.iter().map(Self::of).collect()),
            Json::Object(entries) => {
                Self::Map(entries.iter().map(|(key, value)| [Self::literal(key.as_str()), Self::of(value)]).collect())
            }
            scalar => Self::Literal(scalar.clone()),
        }
    }

    pub(crate) fn variable(name: &str) -> Self {
        Self::Variable(name.into())
    }

    pub(crate) fn field(self, name: &str) -> Self {
        Self::Select(Box::new(self), name.into(), Access::Read)
    }

    pub(crate) fn has(self, name: &str) -> Self {
        Self::Select(Box::new(self), name.into(), Access::Has)
    }

    /// A call with this as its first argument.
    pub(crate) fn call<const COUNT: usize>(self, function: Function, others: [Self; COUNT]) -> Self {
        Self::Call(function, std::iter::once(self).chain(others).collect())
    }

    /// A comprehension with one variable, over this.
    pub(crate) fn over(self, kind: Macro, variable: &str, body: Self) -> Self {
        let variable = variable.into();
        Self::Comprehension(Box::new(Comprehension { kind, range: self, key: None, variable, filter: None, body }))
    }

    /// The function and the arguments of a call, in a form that can be matched.
    pub(crate) fn as_call(&self) -> Option<(Function, &[Self])> {
        if let Self::Call(function, args) = self { Some((*function, args)) } else { None }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Literal(value) = self { value.as_str() } else { None }
    }

    pub(crate) fn is_variable(&self, wanted: &str) -> bool {
        matches!(self, Self::Variable(name) if name == wanted)
    }

    /// `a.b.c`, for a variable and the fields that are selected from it.
    pub(crate) fn dotted_name(&self) -> Option<String> {
        match self {
            Self::Variable(name) => Some(name.to_string()),
            Self::Select(owner, name, _) => Some(format!("{}.{name}", owner.dotted_name()?)),
            _ => None,
        }
    }

    /// The expressions directly inside this one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (single, several): ([Option<&Self>; 3], &[Self]) = match self {
            Self::Literal(_) | Self::Bytes(_) | Self::Type(_) | Self::Variable(_) => ([None; 3], &[]),
            Self::OptionalElement(inner) | Self::Select(inner, ..) | Self::Not(inner) => {
                ([Some(inner), None, None], &[])
            }
            Self::List(parts) | Self::And(parts) | Self::Or(parts) | Self::Unknown(parts) => ([None; 3], parts),
            Self::Call(_, args) | Self::UndefinedCall(_, args) => ([None; 3], args),
            Self::Map(entries) => ([None; 3], entries.as_flattened()),
            Self::Conditional(parts) => ([None; 3], &parts[..]),
            Self::Comprehension(own) => ([Some(&own.range), own.filter.as_ref(), Some(&own.body)], &[]),
        };
        single.into_iter().flatten().chain(several)
    }

    /// The same expression, with each of its parts replaced.
    pub(crate) fn map_parts<'e>(&'e self, mut replace: impl FnMut(&'e Self) -> Self) -> Self {
        let mut each = |parts: &'e [Self]| parts.iter().map(&mut replace).collect();
        match self {
            Self::Literal(_) | Self::Bytes(_) | Self::Type(_) | Self::Variable(_) => self.clone(),
            Self::List(parts) => Self::List(each(parts)),
            Self::And(parts) => Self::And(each(parts)),
            Self::Or(parts) => Self::Or(each(parts)),
            Self::Unknown(parts) => Self::Unknown(each(parts)),
            Self::Call(function, args) => Self::Call(*function, each(args)),
            Self::UndefinedCall(name, args) => Self::UndefinedCall(name.clone(), each(args)),
            Self::OptionalElement(inner) => Self::OptionalElement(Box::new(replace(inner))),
            Self::Select(owner, name, access) => Self::Select(Box::new(replace(owner)), name.clone(), *access),
            Self::Not(inner) => Self::Not(Box::new(replace(inner))),
            Self::Map(entries) => Self::Map(entries.iter().map(|entry| entry.each_ref().map(&mut replace)).collect()),
            Self::Conditional(parts) => Self::Conditional(Box::new(parts.each_ref().map(replace))),
            Self::Comprehension(own) => Self::Comprehension(Box::new(Comprehension {
                kind: own.kind,
                range: replace(&own.range),
                key: own.key.clone(),
                variable: own.variable.clone(),
                filter: own.filter.as_ref().map(&mut replace),
                body: replace(&own.body),
            })),
        }
    }

    /// With `new` in the place of each `old`.
    pub(crate) fn replacing(&self, old: &Self, new: &Self) -> Self {
        if self == old { new.clone() } else { self.map_parts(|part| part.replacing(old, new)) }
    }

    /// Whether this expression, or one at any depth inside it, is wanted.
    pub(crate) fn contains(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.parts().any(|part| part.contains(is_wanted))
    }

    pub(crate) fn has_unknown_part(&self) -> bool {
        self.contains(&|part| matches!(part, Self::Unknown(_)))
    }
}

impl Comprehension {
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        self.key.iter().chain([&self.variable]).map(|name| &**name)
    }

    /// The parts that see the variables.
    pub(crate) fn inner_parts(&self) -> impl Iterator<Item = &Expr> {
        self.filter.iter().chain([&self.body])
    }
}

impl Name {
    /// The field of a CRD's schema that this stands for: `__namespace__` is `namespace`, and `a__dash__b` is `a-b`.
    pub(crate) fn unescaped(&self) -> Cow<'_, str> {
        const ESCAPES: [(&str, &str); 4] =
            [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
        if !self.bytes().any(|byte| byte == b'_') {
            return Cow::Borrowed(self);
        }
        let is_escape = ESCAPES.iter().any(|(escape, _)| self == *escape);
        let reserved_word = self.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
        if let Some(word) = reserved_word.filter(|word| !word.contains('_') && !is_escape) {
            return Cow::Borrowed(word);
        }
        let (mut field, mut rest) = (String::new(), &**self);
        while let Some(first) = rest.get(..rest.ceil_char_boundary(1)).filter(|first| !first.is_empty()) {
            let (written, meant) =
                ESCAPES.into_iter().find(|(escape, _)| rest.starts_with(escape)).unwrap_or((first, first));
            field.push_str(meant);
            rest = &rest[written.len()..];
        }
        Cow::Owned(field)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), span: Span::default() }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.text == other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 | 1 => write!(formatter, "column {}", self.column),
            line => write!(formatter, "its line {line}, column {}", self.column),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_names_are_decoded() {
        assert_eq!(Name::from("__namespace__").unescaped(), "namespace");
        assert_eq!(Name::from("a__dash__b__dot__c__underscores__dot__").unescaped(), "a-b.c__dot__");
    }
}
