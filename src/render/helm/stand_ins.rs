//! Renders a chart whose values are in part unknown.
//!
//! A template may do anything with a value, so a mark would not get through it. The chart is rendered twice instead, with
//! other stand-ins each time. Whatever differs between the two outputs depends on them, and is unknown too.

use serde_json::Value;

use super::{Manifest, Output, Release, Renderer};
use crate::render::trace::{change_strings, scalar_text};
use crate::source::renderers::RenderError;
use crate::unknown;

/// Each passes as a name, a label and a host, and the numbers as ports too.
const TEXTS: [&str; 2] = ["standin", "other"];
const NUMBERS: [u32; 2] = [7391, 7392];

pub(super) struct Outcome {
    pub output: Output,
    /// Those that it was rendered with.
    pub values: Value,
    /// Whether the real values may give other fields or objects, or no failure.
    pub is_partial: bool,
}

pub(super) fn render(renderer: &Renderer, release: &Release) -> Outcome {
    let (given, mut is_partial) = (&release.values.merged, release.is_partial);
    if !unknown::is_anywhere_in(given) {
        return Outcome { output: renderer.render(given), values: given.clone(), is_partial };
    }
    let declared = release.chart.declared_values("");
    let [first, second] =
        [Some(0), Some(1)].map(|turn| with_stand_ins(given, &declared, turn, &mut is_partial).unwrap_or_default());
    let (values, output) = match (renderer.render(&first), renderer.render(&second)) {
        (Ok(one), Ok(other)) if let Some(common) = in_common(&one, &other) => {
            return Outcome { output: Ok(common), values: first, is_partial };
        }
        (Ok(one), _) => (first, Ok(one)),
        (_, Ok(other)) => (second, Ok(other)),
        // The chart may insist on a form that no stand-in has. If it fails in the same way without them, they are not why.
        (Err(error), _) => {
            let without = with_stand_ins(given, &declared, None, &mut is_partial).unwrap_or_default();
            match (error, renderer.render(&without)) {
                (RenderError::Refused(one), Err(RenderError::Refused(other))) if one == other => {
                    return Outcome {
                        output: Err(RenderError::Refused(one)),
                        values: first,
                        is_partial: release.is_partial,
                    };
                }
                (_, output) => (without, output),
            }
        }
    };
    Outcome {
        output: output.map(|manifests| manifests.into_iter().map(with_stand_ins_marked).collect()),
        values,
        is_partial: true,
    }
}

/// None where the value is left out, so that the chart's own counts. With no `turn`, every unknown one is.
fn with_stand_ins(value: &Value, declared: &Value, turn: Option<usize>, is_partial: &mut bool) -> Option<Value> {
    Some(match value {
        Value::String(text) if unknown::is_all_of(text) => match declared {
            // A switch or a whole structure decides which objects there are.
            Value::Bool(_) | Value::Array(_) | Value::Object(_) => {
                *is_partial = true;
                return None;
            }
            Value::Number(_) => NUMBERS[turn?].into(),
            Value::String(own) if !own.is_empty() => TEXTS[turn?].into(),
            // Its type is not known, and a template that wants a number would make 0 of any text.
            _ => [Value::from(TEXTS[0]), NUMBERS[1].into()][turn?].clone(),
        },
        Value::String(text) if unknown::is_in(text) => unknown::filled_with(text, TEXTS[turn?]).into(),
        Value::Array(items) => {
            items.iter().filter_map(|item| with_stand_ins(item, &Value::Null, turn, is_partial)).collect()
        }
        Value::Object(entries) => {
            let entry = |(key, part): (&String, &Value)| {
                Some((unknown::filled_with(key, TEXTS[0]), with_stand_ins(part, &declared[key], turn, is_partial)?))
            };
            entries.iter().filter_map(entry).collect()
        }
        known => known.clone(),
    })
}

/// The objects of two outputs, with what differs as unknown. None if they are not the same objects.
pub(super) fn in_common(one: &[Manifest], other: &[Manifest]) -> Option<Vec<Manifest>> {
    let pair = |(one, other): (&Manifest, &Manifest)| {
        let is_same = one.template == other.template && one.value["kind"] == other.value["kind"];
        is_same.then(|| Manifest { template: one.template.clone(), value: common_part(&one.value, &other.value) })
    };
    (one.len() == other.len()).then(|| one.iter().zip(other).map(pair).collect()).flatten()
}

fn common_part(one: &Value, other: &Value) -> Value {
    match (one, other) {
        _ if one == other => one.clone(),
        (Value::Array(own), Value::Array(more)) if own.len() == more.len() => {
            own.iter().zip(more).map(|(a, b)| common_part(a, b)).collect()
        }
        (Value::Object(own), Value::Object(more)) => {
            let differing = || unknown::instead_of("").into();
            let of_both = own.iter().map(|(key, a)| (key, more.get(key).map_or_else(differing, |b| common_part(a, b))));
            of_both.chain(more.keys().filter(|key| !own.contains_key(*key)).map(|key| (key, differing()))).collect()
        }
        _ => unknown::instead_of(&scalar_text(one).unwrap_or_default()).into(),
    }
}

fn with_stand_ins_marked(mut manifest: Manifest) -> Manifest {
    let is_stand_in =
        |text: &str| text.contains(TEXTS[0]) || NUMBERS.iter().any(|number| text.contains(&number.to_string()));
    change_strings(&mut manifest.value, &mut |text| is_stand_in(text).then(|| unknown::instead_of(text).into()));
    manifest
}
