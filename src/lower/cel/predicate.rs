//! The questions that JSON Schema can ask about one value: is it one of these, is it below that, does it hold this text.

use serde_json::{Number, Value};

use crate::cel::Function;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::pattern;
use crate::model::types::Types;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone)]
pub(super) enum Predicate {
    In(Vec<Value>),
    /// One of the four orderings, against a number.
    Order(Comparison, Number),
    Contains(Needle),
    /// A truth about a string or a number that is already compiled.
    Satisfies(Truth),
}

/// A text to find in a string, perhaps at its start or its end.
#[derive(Debug, Clone)]
pub(super) struct Needle {
    pub text: String,
    pub at_start: bool,
    pub at_end: bool,
}

impl Comparison {
    pub(super) fn of(operator: Function) -> Option<Self> {
        Some(match operator {
            Function::Equal => Self::Equal,
            Function::NotEqual => Self::NotEqual,
            Function::Less => Self::Less,
            Function::AtMost => Self::AtMost,
            Function::Greater => Self::Greater,
            Function::AtLeast => Self::AtLeast,
            _ => return None,
        })
    }

    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    pub(super) fn limit(self) -> Limit {
        match self {
            Self::Less => Limit::ExclusiveMaximum,
            Self::AtMost => Limit::Maximum,
            Self::Greater => Limit::ExclusiveMinimum,
            _ => Limit::Minimum,
        }
    }
}

impl Predicate {
    pub(super) fn is(value: impl Into<Value>) -> Self {
        Self::In(vec![value.into()])
    }

    pub(super) fn is_null_test(&self) -> bool {
        matches!(self, Self::In(values) if values[..] == [Value::Null])
    }

    /// The ranges of whole numbers, 0 or more, that pass.
    pub(super) fn counts(&self) -> Option<Vec<(usize, usize)>> {
        let (comparison, bound) = match self {
            Self::In(values) => {
                let counts =
                    values.iter().filter_map(Value::as_f64).filter(|count| *count >= 0.0 && count.fract() == 0.0);
                return Some(counts.map(|count| (count as usize, count as usize)).collect());
            }
            Self::Order(comparison, bound) => (comparison, bound.as_f64()?),
            _ => return None,
        };
        let (least, most) = match comparison {
            Comparison::Less => (0.0, bound.ceil() - 1.0),
            Comparison::AtMost => (0.0, bound.floor()),
            Comparison::Greater => (bound.floor() + 1.0, f64::INFINITY),
            _ => (bound.ceil(), f64::INFINITY),
        };
        Some(if most < 0.0 { Vec::new() } else { vec![(least as usize, most as usize)] })
    }

    /// The test as a truth about a value of these types.
    pub(super) fn on_value(&self, types: Types) -> Truth {
        let (about, truth) = match self {
            Self::In(values) if values.is_empty() => return Truth::constant(false),
            Self::In(values) => return Truth::exactly(Cond::In(values[..].into())),
            Self::Satisfies(truth) => return truth.clone(),
            Self::Order(comparison, bound) => (Types::NUMBER, Cond::Limit(comparison.limit(), bound.clone())),
            Self::Contains(Needle { text, at_start, at_end }) => {
                (Types::STRING, Cond::pattern(pattern::anchored(&pattern::literal(text), *at_start, *at_end)))
            }
        };
        Truth::exactly(truth).given(if about.contains(types) { Cond::TRUE } else { Cond::Type(about) })
    }

    pub(super) fn on_constant(&self, value: &Value) -> Truth {
        let truth = self.on_value(Types::of(value));
        let (yes, no) = (truth.yes.holds(value), truth.no.holds(value));
        Truth { yes: Cond::Const(yes), no: Cond::Const(no), never_fails: yes || no }
    }

    /// The same test, of a whole number to which this has not been added yet.
    pub(super) fn before_adding(&self, added: i64) -> Option<Self> {
        let less = |number: &Number| number.as_i64()?.checked_sub(added);
        match self {
            Self::In(values) => {
                values.iter().map(|value| Some(less(value.as_number()?)?.into())).collect::<Option<_>>().map(Self::In)
            }
            Self::Order(comparison, bound) => Some(Self::Order(*comparison, less(bound)?.into())),
            _ => None,
        }
    }

    /// Whether it compares with whole numbers up to 0 only, as tests of `indexOf` mostly do.
    pub(super) fn treats_positive_numbers_alike(&self) -> bool {
        let is_early = |bound: &Number| bound.as_i64().is_some_and(|bound| bound <= 0);
        match self {
            Self::In(values) => values.iter().all(|value| value.as_number().is_some_and(is_early)),
            Self::Order(_, bound) => is_early(bound),
            _ => false,
        }
    }

    /// The zero value of the type that this test is about.
    pub(super) fn zero(&self) -> Value {
        match self {
            Self::Order(..) => 0.into(),
            Self::In(values) if values.iter().any(Value::is_number) => 0.into(),
            Self::In(values) if values.iter().any(Value::is_boolean) => false.into(),
            Self::In(values) if values.iter().any(Value::is_array) => Value::Array(Vec::new()),
            _ => "".into(),
        }
    }
}

/// The JSON types of one of CEL's, as in `type(self) == string`.
pub(super) fn type_named(name: &str) -> Option<Types> {
    Some(match name {
        "string" => Types::STRING,
        "int" => Types::INTEGER,
        "double" => Types::NUMBER,
        "bool" => Types::BOOLEAN,
        "list" => Types::ARRAY,
        "map" => Types::OBJECT,
        _ => return None,
    })
}
