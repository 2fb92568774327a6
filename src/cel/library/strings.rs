//! Text and patterns. Positions count characters.

use std::rc::Rc;

use ::regex::Regex;

use super::printf;
use super::{Call, Library};
use crate::cel::Function;
use crate::cel::compare::equals;
use crate::cel::value::{Outcome, Stop, Value, error};
use crate::go::regex::{self, Unusable};

/// The most bytes that a function may make out of shorter texts.
const MAX_RESULT: usize = 64 << 20;

pub(super) const FUNCTIONS: Library = &[
    (Function::Contains, |call| Ok(call.text(0)?.contains(call.text(1)?).into())),
    (Function::StartsWith, |call| Ok(call.text(0)?.starts_with(call.text(1)?).into())),
    (Function::EndsWith, |call| Ok(call.text(0)?.ends_with(call.text(1)?).into())),
    (Function::Matches, |call| Ok(pattern(call)?.is_match(call.text(0)?).into())),
    (Function::Find, |call| {
        Ok(pattern(call)?.find(call.text(0)?).map_or("", |found| found.as_str()).to_owned().into())
    }),
    (Function::FindAll, |call| {
        let most = count(call.int_or(2, -1)?);
        Ok(pattern(call)?.find_iter(call.text(0)?).take(most).map(|found| found.as_str().to_owned()).collect())
    }),
    (Function::LowerAscii, |call| Ok(call.text(0)?.to_ascii_lowercase().into())),
    (Function::UpperAscii, |call| Ok(call.text(0)?.to_ascii_uppercase().into())),
    (Function::Trim, |call| Ok(call.text(0)?.trim().to_owned().into())),
    (Function::CharAt, |call| {
        let text = call.text(0)?;
        Ok(text[offset(text, call.int(1)?)?..].chars().take(1).collect::<String>().into())
    }),
    (Function::Substring, |call| {
        let text = call.text(0)?;
        let end = if call.args.len() > 2 { offset(text, call.int(2)?)? } else { text.len() };
        let part = text.get(offset(text, call.int(1)?)?..end).ok_or(error("a substring ends before it starts"))?;
        Ok(part.to_owned().into())
    }),
    (Function::IndexOf, |call| position(call, false)),
    (Function::LastIndexOf, |call| position(call, true)),
    (Function::Replace, |call| {
        let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
        afford(text.matches(old).count(), new)?;
        Ok(text.replacen(old, new, count(call.int_or(3, -1)?)).into())
    }),
    (Function::Split, |call| {
        let (text, separator, most) = (call.text(0)?, call.text(1)?, count(call.int_or(2, -1)?));
        Ok(match separator {
            "" => characters(text, most).into_iter().map(str::to_owned).collect(),
            _ => text.splitn(most, separator).map(str::to_owned).collect(),
        })
    }),
    (Function::Join, |call| {
        let parts = call.items(0)?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        let separator = call.args.get(1).map_or(Ok(""), Value::text)?;
        afford(parts.len(), separator)?;
        Ok(parts.join(separator).into())
    }),
    (Function::Format, |call| printf::format(call.text(0)?, call.items(1)?).map(Value::from)),
    (Function::StringsQuote, |call| {
        let escape = |letter: char| match "\x07\x08\x0C\n\r\t\x0B\\\"".find(letter) {
            Some(at) => format!("\\{}", &"abfnrtv\\\""[at..=at]),
            None => letter.into(),
        };
        Ok(format!("\"{}\"", call.text(0)?.chars().map(escape).collect::<String>()).into())
    }),
];

fn pattern(call: &Call) -> Outcome<Rc<Regex>> {
    regex::compiled(call.text(1)?).map_err(|unusable| match unusable {
        Unusable::Malformed(_) => error("a pattern is no regular expression"),
        Unusable::Unsupported(_) => Stop::Unknown,
    })
}

fn afford(copies: usize, text: &str) -> Outcome<()> {
    if copies.saturating_mul(text.len()) > MAX_RESULT { Err(Stop::TooCostly) } else { Ok(()) }
}

/// A negative count sets no limit.
fn count(written: i64) -> usize {
    written.try_into().unwrap_or(usize::MAX)
}

/// The byte at which a character starts. One past the last is the end.
fn offset(text: &str, position: i64) -> Outcome<usize> {
    let mut starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    usize::try_from(position).ok().and_then(|position| starts.nth(position)).ok_or(error("an index is out of range"))
}

/// The last of them takes the rest.
fn characters(text: &str, most: usize) -> Vec<&str> {
    let starts: Vec<usize> = text.char_indices().map(|(at, _)| at).take(most).chain([text.len()]).collect();
    starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// In a list or a text, or else -1.
fn position<'a>(call: &Call<'_, 'a>, is_last: bool) -> Outcome<Value<'a>> {
    let found = if let Value::List(_) = call.arg(0)? {
        let matches = call.items(0)?.iter().map(|item| equals(item, call.arg(1)?)).collect::<Outcome<Vec<_>>>()?;
        if is_last { matches.iter().rposition(|is_it| *is_it) } else { matches.iter().position(|is_it| *is_it) }
    } else {
        let (text, wanted) = (call.text(0)?, call.text(1)?);
        let from = match call.args.get(2).map(|position| offset(text, position.int()?)).transpose() {
            // Releases differ on a start at or past the end, and on where the empty text is found.
            Ok(Some(from)) if from == text.len() => return Err(Stop::Unknown),
            Err(_) if call.int(2)? > 0 || wanted.is_empty() => return Err(Stop::Unknown),
            from => from?,
        };
        let at = match (is_last, from) {
            (false, from) => text[from.unwrap_or(0)..].find(wanted).map(|at| at + from.unwrap_or(0)),
            (true, None) => text.rfind(wanted),
            (true, Some(from)) => text[..text.floor_char_boundary(from + wanted.len())].rfind(wanted),
        };
        at.map(|at| text[..at].chars().count())
    };
    Ok(found.map_or(Value::Int(-1), Value::from))
}
