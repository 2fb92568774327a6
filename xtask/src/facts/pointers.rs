//! Finds which fields are Go pointers. For those, a zero value differs from leaving the field out.
//!
//! A server shows this for most fields. For the others, what the file already says is kept.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::probe::Prober;
use super::recorded::Recorded;
use super::{Args, Field, Timeline, path_of, print_field, print_file};
use crate::json::{members, remove};
use crate::lab::{NEWEST, PROVEN, Release};
use crate::oracle::{Oracle, Verdict};
use crate::schema::{Place, Type};
use crate::setup::Setup;
use crate::tool::Tool;
use crate::workspace;

/// The file lists only exceptions: scalars that are pointers, and structs that are not.
pub(super) const TASK: &str = "pointers";

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, mut timelines) = (Tool::find()?, recorded_timelines(&Recorded::load(TASK)?)?);
    for &release in args.mode.releases() {
        let server = args.lab.server(release)?;
        let setup = Setup::built_in(&tool, &server)?;
        let (prober, marks) = (Prober::new(&server.oracle, &setup)?, marks(&server.oracle)?);
        let (mut shown, mut hidden) = (0, 0);
        for (slot, mut places) in prober.places() {
            let field = (slot.0.to_owned(), slot.1.to_owned());
            places.retain(|place| !place.is_item());
            let Some(type_) = places.first().map(|place| place.schema.type_) else { continue };
            let pointer = match (type_, marks.get(&field)) {
                (Type::List | Type::Map | Type::Any, _) => continue,
                (Type::Struct, mark) => mark.map(|&has_zero_default| !has_zero_default),
                (Type::Time, _) => None,
                (Type::String | Type::Integer | Type::Boolean, Some(true)) => Some(false),
                _ => probe(&prober, places)?,
            };
            let timeline = timelines.entry(field).or_default();
            if let Some(pointer) = pointer {
                shown += 1;
                timeline.insert(release, Some(pointer).filter(|&pointer| pointer != (type_ == Type::Struct)));
            } else {
                hidden += 1;
                if release == NEWEST && timeline.iter().eq([(&NEWEST, &None)]) {
                    say!("new in {release}, and the server does not show if it is a pointer: {}.{}", slot.0, slot.1);
                }
            }
        }
        eprintln!("{release}: the server shows {shown} fields, and {hidden} keep what is recorded");
    }
    let mut entries: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((type_name, field), timeline) in &timelines {
        if let Some(line) = print_field(field, timeline, |pointer| format!("pointer: {pointer}")) {
            entries.entry(format!("type: {type_name}")).or_default().push(line);
        }
    }
    args.mode.update(&path_of(TASK)?, &print_file(TASK, entries))
}

/// The recorded fact for each field that the snapshot knows, in each release that has it.
fn recorded_timelines(recorded: &Recorded) -> Result<BTreeMap<Field, Timeline<bool>>> {
    #[derive(Deserialize)]
    struct History {
        types: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    }
    let path = workspace::root()?.join("snapshot/history.json");
    let history: History = serde_json::from_slice(&fs::read(&path)?).with_context(|| path.display().to_string())?;
    let mut timelines = BTreeMap::new();
    for (type_name, fields) in history.types {
        for (name, record) in fields {
            let [first, last, ..] = &record[..] else { anyhow::bail!("{}: {name} has no releases", path.display()) };
            let (field, span) = ((type_name.clone(), name), first.parse::<Release>()?..=last.parse()?);
            let releases = PROVEN.into_iter().filter(|release| span.contains(release));
            timelines
                .insert(field.clone(), releases.map(|release| (release, recorded.pointer(&field, release))).collect());
        }
    }
    Ok(timelines)
}

/// For each field in the OpenAPI 3 documents, whether it has the default that marks a non-pointer: `{}` on a struct,
/// and a zero value on a required scalar.
fn marks(oracle: &Oracle) -> Result<HashMap<Field, bool>> {
    let mut marks = HashMap::new();
    for (path, _) in members(&oracle.get("/openapi/v3")?["paths"]).filter(|(path, _)| path.starts_with("api")) {
        for (type_name, schema) in members(&oracle.get(&format!("/openapi/v3/{path}"))?["components"]["schemas"]) {
            for (field, property) in members(&schema["properties"]) {
                let default = &property["default"];
                let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == field));
                let is_zero = default == "" || default == 0 || default == false;
                marks.insert((type_name.clone(), field.clone()), default.is_object() || (is_required && is_zero));
            }
        }
    }
    Ok(marks)
}

/// Dry-runs a scalar as zero and as absent, at its shallowest places until one of them tells.
fn probe<'s>(prober: &Prober<'s>, mut places: Vec<Place<'s>>) -> Result<Option<bool>> {
    places.sort_by_key(|place| (place.is_in_status(), place.steps.len()));
    for place in places.iter().take(2) {
        let Some(setting) = prober.settings(place, 1)?.pop() else { continue };
        let (site, zero) = (&setting.site, place.schema.zero());
        let answer = |object: &Value| {
            let (verdict, echo) = prober.oracle.echo(object)?;
            anyhow::Ok(Answer { verdict, echoed: echo.pointer(&site.pointer).cloned() })
        };
        let mut absent = setting.object.clone();
        let given = remove(&mut absent, &site.pointer).filter(|given| *given != zero);
        let other = site.with(&setting.object, given.unwrap_or_else(|| place.schema.plain()));
        let answers = [answer(&site.with(&setting.object, zero.clone()))?, answer(&absent)?, answer(&other)?];
        if let Some(pointer) = conclude(&zero, &answers) {
            return Ok(Some(pointer));
        }
    }
    Ok(None)
}

struct Answer {
    verdict: Verdict,
    echoed: Option<Value>,
}

/// Whether a field is a pointer, from the answers to its zero value, to no value, and to some other value.
fn conclude(zero: &Value, [as_zero, as_absent, as_other]: &[Answer; 3]) -> Option<bool> {
    // A quantity comes back as a string.
    let is_zero =
        |answer: &Answer| answer.echoed.as_ref().is_some_and(|echo| echo == zero || (zero == 0 && echo == "0"));
    match (&as_zero.verdict, &as_absent.verdict) {
        (Verdict::Accept, Verdict::Accept) if is_zero(as_zero) && !is_zero(as_absent) => Some(true),
        // The other value shows that the field is not simply discarded.
        (Verdict::Accept, Verdict::Accept) => {
            (as_zero.echoed.is_none() && as_absent.echoed.is_none() && as_other.echoed.is_some()).then_some(false)
        }
        (Verdict::Unknown(_), _) | (_, Verdict::Unknown(_)) => None,
        (zero, absent) => (zero.signatures() != absent.signatures()).then_some(true),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::oracle::Cause;

    #[test]
    fn echoes_tell_only_when_zero_and_absent_differ_or_both_vanish() {
        for (echoes, pointer) in [
            ([Some(0), None, Some(1)], Some(true)),
            ([Some(0), Some(5), Some(1)], Some(true)),
            ([None, None, Some(1)], Some(false)),
            ([None, None, None], None),
            ([Some(0), Some(0), Some(1)], None),
            ([Some(7), Some(8), Some(1)], None),
        ] {
            let answers = echoes.map(|echo| Answer { verdict: Verdict::Accept, echoed: echo.map(Value::from) });
            assert_eq!(conclude(&json!(0), &answers), pointer, "{echoes:?}");
        }
    }

    #[test]
    fn a_zero_that_is_refused_differently_is_a_pointer() {
        let refused = |message: &str| Answer {
            verdict: Verdict::Reject(vec![Cause { field: "f".into(), message: message.into() }]),
            echoed: None,
        };
        assert_eq!(conclude(&json!(0), &["too small", "missing", "x"].map(refused)), Some(true));
        assert_eq!(conclude(&json!(0), &["missing", "missing", "x"].map(refused)), None);
    }
}
