//! Timestamps and durations.

use time::{OffsetDateTime, SignedDuration, UtcOffset};

use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Outcome, Stop, Value, error};
use crate::go::times::{self, SECOND};

pub(super) const FUNCTIONS: Library = &[
    (Function::Duration, |call| match call.arg(0)? {
        Value::Duration(nanos) => Ok(Value::Duration(*nanos)),
        other => times::duration(other.text()?).map(Value::Duration).ok_or(error("a text is no duration")),
    }),
    (Function::Timestamp, |call| {
        let time = match call.arg(0)? {
            Value::Timestamp(time) => Some(*time),
            Value::Int(seconds) => OffsetDateTime::from_unix_timestamp(*seconds).ok(),
            other => match times::timestamp(other.text()?) {
                // Releases differ on an offset that is out of range.
                None if times::is_timestamp(other.text()?) => return Err(Stop::Unknown),
                parsed => parsed,
            },
        };
        time.filter(times::is_in_range).map(Value::Timestamp).ok_or(error("a value is no timestamp"))
    }),
    (Function::GetFullYear, |call| Ok(i64::from(local(call)?.year()).into())),
    (Function::GetMonth, |call| Ok((local(call)?.month() as i64 - 1).into())),
    (Function::GetDate, |call| Ok(i64::from(local(call)?.day()).into())),
    (Function::GetDayOfMonth, |call| Ok(i64::from(local(call)?.day() - 1).into())),
    (Function::GetDayOfYear, |call| Ok(i64::from(local(call)?.ordinal() - 1).into())),
    (Function::GetDayOfWeek, |call| Ok(i64::from(local(call)?.weekday().number_days_from_sunday()).into())),
    (Function::GetHours, |call| part(call, 3600 * SECOND, |time| time.hour().into())),
    (Function::GetMinutes, |call| part(call, 60 * SECOND, |time| time.minute().into())),
    (Function::GetSeconds, |call| part(call, SECOND, |time| time.second().into())),
    (Function::GetMilliseconds, |call| part(call, SECOND / 1000, |time| time.millisecond().into())),
];

/// A whole duration in this unit, or that part of a time.
fn part<'a>(call: &Call, unit: i64, of_time: fn(OffsetDateTime) -> i64) -> Outcome<Value<'a>> {
    Ok(if let Value::Duration(nanos) = call.arg(0)? { nanos / unit } else { of_time(local(call)?) }.into())
}

/// We ship no database of time zones, so the time in a named one is unknown.
fn local(call: &Call) -> Outcome<OffsetDateTime> {
    let Value::Timestamp(time) = call.arg(0)? else { return Err(call.arg(0)?.is_not("a timestamp")) };
    let (hours, minutes) = match call.args.get(1).map(Value::text).transpose()? {
        None | Some("UTC" | "") => (0, 0),
        Some(zone) => times::offset(zone).filter(|(_, minutes)| minutes.abs() < 60).ok_or(Stop::Unknown)?,
    };
    let offset = SignedDuration::minutes((60 * hours + minutes).into());
    time.checked_to_offset(UtcOffset::UTC).and_then(|utc| utc.checked_add(offset)).ok_or(Stop::Unknown)
}
