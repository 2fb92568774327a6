//! Times and durations.

use time::{Date, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset};

use super::regex;

pub(crate) const SECOND: i64 = 1_000_000_000;
/// Go's zero time, in seconds since 1970.
pub(crate) const YEAR_ONE: i64 = -62_135_596_800;

/// `2030-01-31`, if the calendar has it.
pub(crate) fn date(text: &str) -> Option<Date> {
    regex::is_match(r"^\d{4}-\d\d-\d\d$", text).then_some(())?;
    let month = Month::try_from(text[5..7].parse::<u8>().ok()?).ok()?;
    Date::from_calendar_date(text[..4].parse().ok()?, month, text[8..].parse().ok()?).ok()
}

/// Whether it has the form of RFC 3339, with a date and a time that exist. Go also takes a one-digit hour and a comma.
pub(crate) fn is_timestamp(text: &str) -> bool {
    local_time(text).is_some()
}

/// With the offset that it was written with. Go has refused one beyond 24 hours or 60 minutes since its release 1.20.
pub(crate) fn timestamp(text: &str) -> Option<OffsetDateTime> {
    let (local, (hours, minutes)) =
        local_time(text).filter(|(_, (hours, minutes))| hours.abs() <= 24 && minutes.abs() <= 60)?;
    Some(local.assume_offset(UtcOffset::from_whole_seconds(3600 * hours + 60 * minutes).ok()?))
}

/// Whether it is within CEL's range, the years 1 to 9999 in UTC.
pub(crate) fn is_in_range(time: &OffsetDateTime) -> bool {
    (YEAR_ONE..=253_402_300_799).contains(&time.unix_timestamp())
}

/// RFC 3339, with as many digits of a second as it needs.
pub(crate) fn timestamp_text(time: OffsetDateTime) -> String {
    let ((hour, minute, second), fraction) = (time.to_hms(), format!(".{:09}", time.nanosecond()));
    let zone = match time.offset().whole_minutes() {
        0 => "Z".to_owned(),
        east => format!("{}{:02}:{:02}", if east < 0 { '-' } else { '+' }, east.abs() / 60, east.abs() % 60),
    };
    format!(
        "{}T{hour:02}:{minute:02}:{second:02}{}{zone}",
        time.date(),
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

fn local_time(text: &str) -> Option<(PrimitiveDateTime, (i32, i32))> {
    let form = regex::compiled(r"^(.{10})T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)$").ok()?;
    let parts = form.captures(text)?;
    let [hour, minute, second] = [2, 3, 4].map(|part| parts[part].parse().ok());
    let nanos = format!("{:0<9.9}", parts.get(5).map_or("", |digits| digits.as_str())).parse().ok()?;
    let time = Time::from_hms_nano(hour?, minute?, second?, nanos).ok()?;
    Some((date(&parts[1])?.with_time(time), offset(&parts[6]).unwrap_or_default()))
}

/// The hours and the minutes of `-01:30`, both with its sign.
pub(crate) fn offset(text: &str) -> Option<(i32, i32)> {
    let (hours, minutes) = text.split_once(':')?;
    let (hours, minutes) = (i32::from(hours.parse::<i8>().ok()?), i32::from(minutes.parse::<u8>().ok()?));
    Some((hours, if text.starts_with('-') { -minutes } else { minutes }))
}

/// The nanoseconds of Go's `1h30m`.
pub(crate) fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i128;
    loop {
        let is_numeral = |letter: char| letter.is_ascii_digit() || letter == '.';
        let (number, after) = rest.split_at(rest.find(|letter| !is_numeral(letter))?);
        let (unit, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        (whole.len() + fraction.len() > 0 && !fraction.contains('.')).then_some(())?;
        let unit = i128::from(match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1000,
            "ms" => SECOND / 1000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return None,
        });
        let (whole, fraction) = (format!("0{whole}").parse::<u64>().ok()?, &fraction[..fraction.len().min(18)]);
        // Go multiplies the fraction as a float, which may lose a nanosecond.
        let last_digit = unit as f64 / 10_i64.pow(fraction.len() as u32) as f64;
        total += i128::from(whole) * unit + (format!("0{fraction}").parse::<u64>().ok()? as f64 * last_digit) as i128;
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// A CRD's `format: duration`, which also takes `3w` and `5 minutes`, and passes over any other text.
pub(crate) fn loose_duration(text: &str) -> Option<i64> {
    // A unit is one of the short names, or starts with the long one.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1000),
        (&["ms"], "milli", SECOND / 1000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 7 * 86_400 * SECOND),
    ];
    if let Some(exact) = duration(text) {
        return Some(exact);
    }
    let mut total = None;
    for part in regex::compiled(r"(\d+)\s*([A-Za-zµ]+)").ok()?.captures_iter(text) {
        let (count, name) = (part[1].parse::<i64>().ok()?, part[2].to_lowercase());
        for (.., unit) in UNITS.iter().filter(|(short, long, _)| short.contains(&&*name) || name.starts_with(long)) {
            total = Some(count.wrapping_mul(*unit).wrapping_add(total.unwrap_or(0)));
        }
    }
    total
}

/// A CRD's `format: date-time`. Any character may stand for the decimal point, and what follows a second `T` is ignored.
pub(crate) fn is_loose_timestamp(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let clock = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([Zz]|[-+]\d\d:\d\d)$";
    parts.next().and_then(date).is_some() && parts.next().is_some_and(|time| regex::is_match(clock, time))
}
