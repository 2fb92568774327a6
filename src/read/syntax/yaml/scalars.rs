//! Decides whether a scalar is text, a number, a boolean or null. kubectl's parser follows YAML 1.1 and Go's syntax for numbers.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use serde_json::{Number, Value};
use serde_saphyr::granit_parser::Tag;

use crate::read::syntax::error::Problem;

pub(super) enum Scalar {
    Null,
    Boolean(bool),
    Integer(Number),
    Float(f64),
    /// The scalar as it is written.
    Text,
    Decoded(String),
}

impl Scalar {
    pub(super) fn read(text: &str, is_plain: bool, tag: Option<&Tag>) -> Result<Self, Problem> {
        let Some(tag) = tag else { return Ok(if is_plain { Self::of_plain(text) } else { Self::Text }) };
        let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
        let Some(name) = ["null", "bool", "int", "float", "binary"].into_iter().find(|known| *known == name) else {
            return Ok(Self::Text);
        };
        let fitting = match (name, Self::of_plain(text)) {
            ("null", fitting @ Self::Null)
            | ("bool", fitting @ Self::Boolean(_))
            | ("int", fitting @ Self::Integer(_))
            | ("float", fitting @ Self::Float(_)) => Some(fitting),
            ("float", Self::Integer(whole)) => whole.as_f64().map(Self::Float),
            ("binary", _) => from_base64(text).map(Self::Decoded),
            _ => None,
        };
        fitting.ok_or(Problem::WrongTag(name))
    }

    fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Self::Boolean(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
                Self::Boolean(false)
            }
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            _ => number(text).unwrap_or(Self::Text),
        }
    }

    pub(super) fn into_value(self, text: String) -> Result<Value, Problem> {
        Ok(match self {
            Self::Null => Value::Null,
            Self::Boolean(truth) => truth.into(),
            Self::Integer(whole) => whole.into(),
            Self::Float(float) => Number::from_f64(float).ok_or(Problem::NotFinite)?.into(),
            Self::Text => text.into(),
            Self::Decoded(decoded) => decoded.into(),
        })
    }

    /// JSON's keys are text, so kubectl prints the others. `None` stands for the text as it is written.
    pub(super) fn into_key(self) -> Result<Option<String>, Problem> {
        Ok(Some(match self {
            Self::Null => return Err(Problem::NullAsKey),
            Self::Text => return Ok(None),
            Self::Boolean(truth) => truth.to_string(),
            Self::Integer(whole) => whole.to_string(),
            Self::Float(float) => float_key(float as f32),
            Self::Decoded(decoded) => decoded,
        }))
    }
}

fn number(text: &str) -> Option<Scalar> {
    let is_between_digits = |(at, _): (usize, &str)| {
        text[..at].ends_with(|before: char| before.is_ascii_digit())
            && text[at + 1..].starts_with(|after: char| after.is_ascii_digit())
    };
    let may_be_one = match text.as_bytes().first()? {
        b'0'..=b'9' | b'+' | b'-' => true,
        b'.' => text.match_indices('_').all(is_between_digits),
        _ => false,
    };
    let digits = may_be_one.then(|| text.replace('_', ""))?;
    // Words such as `-inf` parse too, but are not finite.
    let float = || digits.parse().ok().filter(|float: &f64| float.is_finite());
    integer(&digits).map(Scalar::Integer).or_else(|| float().map(Scalar::Float))
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    if text.starts_with('-') { 0_i64.checked_sub_unsigned(size).map(Number::from) } else { Some(size.into()) }
}

/// The shortest digits, with an exponent of at least two digits where the number is large or small.
fn float_key(float: f32) -> String {
    let scientific = format!("{float:e}");
    let parts = scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)));
    match parts {
        Some((_, -4..6)) => float.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None if float.is_nan() => ".nan".to_owned(),
        None if float > 0.0 => ".inf".to_owned(),
        None => "-.inf".to_owned(),
    }
}

fn from_base64(text: &str) -> Option<String> {
    let engine = GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));
    let bytes = engine.decode(text.replace(['\r', '\n'], "")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
