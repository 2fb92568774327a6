//! `'%d of %s'.format([1, 'a'])`. It serves messages, so its rare forms are left unknown.

use super::conversions::to_text;
use crate::cel::value::{Outcome, Stop, Value, error};

pub(super) fn format(template: &str, args: &[Value]) -> Outcome<String> {
    let (mut out, mut rest, mut args) = (String::new(), template, args.iter());
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        let (precision, after) = after.split_at(after.bytes().take_while(|byte| b".0123456789".contains(byte)).count());
        let verb;
        (verb, rest) = after.split_at_checked(1).ok_or(error("a format ends too early"))?;
        if verb == "%" {
            out.push('%');
            continue;
        }
        let arg = args.next().ok_or(error("a format has too few arguments"))?;
        let precision = precision.trim_start_matches('.').parse::<u8>().unwrap_or(6).into();
        out.push_str(&match (verb, arg.whole(), arg) {
            ("s", _, Value::List(_) | Value::Map(_) | Value::Type(_)) => return Err(Stop::Unknown),
            ("s", ..) if arg.is_of_kubernetes() => return Err(arg.is_not("a type that has a text")),
            ("s", _, Value::Null) => "null".to_owned(),
            ("s", ..) | ("d", Some(_), _) => to_text(arg)?,
            ("f", _, Value::Double(number)) if number.abs() < 1000.0 => format!("{number:.precision$}"),
            ("x", Some(number @ 0..), _) => format!("{number:x}"),
            ("X", Some(number @ 0..), _) => format!("{number:X}"),
            ("o", Some(number @ 0..), _) => format!("{number:o}"),
            ("b", Some(number @ 0..), _) => format!("{number:b}"),
            _ => return Err(Stop::Unknown),
        });
    }
    Ok(out + rest)
}
