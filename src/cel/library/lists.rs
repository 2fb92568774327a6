//! Lists and sets.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::operators::add;
use crate::cel::call::{Call, Library, MAX_COST};
use crate::cel::compare::{identity, order, sorted};
use crate::cel::value::{Outcome, Stop, Value, error};

pub(in crate::cel) const FUNCTIONS: Library = &[
    ("first", |call| Ok(Value::optional(call.items(0)?.first().cloned()))),
    ("last", |call| Ok(Value::optional(call.items(0)?.last().cloned()))),
    ("min", |call| extreme(call, Ordering::Less)),
    ("max", |call| extreme(call, Ordering::Greater)),
    ("sum", |call| match call.items(0)?.split_first() {
        Some((first, rest)) => rest.iter().try_fold(first.known()?, |sum, item| add(&sum, item)),
        // The zero of the items' type, whatever that is.
        None => Ok(Value::Int(0)),
    }),
    ("isSorted", |call| rises(call.items(0)?, Ordering::is_le).map(Value::Bool)),
    ("sort", |call| sorted(call.items(0)?.iter().map(|item| (item.clone(), item.clone())).collect())),
    ("reverse", |call| match call.arg(0)? {
        Value::Text(text) => Ok(text.chars().rev().collect::<String>().into()),
        list => Ok(list.items()?.iter().rev().cloned().collect()),
    }),
    ("slice", |call| {
        let range = usize::try_from(call.int(1)?).ok().zip(usize::try_from(call.int(2)?).ok());
        let items = call.items(0)?;
        let part = range.and_then(|(start, end)| items.get(start..end)).ok_or(error("a slice is out of range"))?;
        Ok(part.iter().cloned().collect())
    }),
    ("distinct", |call| {
        let mut seen = HashSet::new();
        let keep = |item: &Value<'_>| Ok(seen.insert(identity(item)?));
        let kept = call.items(0)?.iter().map(keep).collect::<Outcome<Vec<bool>>>()?;
        Ok(call.items(0)?.iter().zip(kept).filter(|(_, is_kept)| *is_kept).map(|(item, _)| item.clone()).collect())
    }),
    ("flatten", |call| {
        let (depth, mut flat) =
            (u64::try_from(call.int_or(1, 1)?).map_err(|_| error("a depth is negative"))?, Vec::new());
        flatten(call.items(0)?, depth, &mut flat)?;
        Ok(flat.into_iter().collect())
    }),
    ("lists.range", |call| numbers([(0, call.int(0)?.saturating_sub(1))])),
    ("sets.contains", |call| Ok(members(call, 0)?.is_superset(&members(call, 1)?).into())),
    ("sets.equivalent", |call| Ok((members(call, 0)? == members(call, 1)?).into())),
    ("sets.intersects", |call| Ok((!members(call, 0)?.is_disjoint(&members(call, 1)?)).into())),
];

fn members(call: &Call, position: usize) -> Outcome<HashSet<String>> {
    call.items(position)?.iter().map(identity).collect()
}

fn extreme<'a>(call: &Call<'_, 'a>, wanted: Ordering) -> Outcome<Value<'a>> {
    let (first, rest) = call.items(0)?.split_first().ok_or(error("an empty list has no least or greatest item"))?;
    rest.iter().try_fold(first, |best, item| Ok(if order(item, best)? == wanted { item } else { best }))?.known()
}

pub(super) fn rises(items: &[Value], is_in_order: fn(Ordering) -> bool) -> Outcome<bool> {
    items.windows(2).try_fold(true, |so_far, pair| Ok(so_far && is_in_order(order(&pair[0], &pair[1])?)))
}

/// The whole numbers of some inclusive ranges.
pub(super) fn numbers<'a>(ranges: impl IntoIterator<Item = (i64, i64)>) -> Outcome<Value<'a>> {
    const MOST: usize = MAX_COST as usize / 5;
    let numbers: Vec<i64> = ranges.into_iter().flat_map(|(first, last)| first..=last).take(MOST + 1).collect();
    if numbers.len() > MOST { Err(Stop::TooCostly) } else { Ok(numbers.into_iter().collect()) }
}

fn flatten<'a>(items: &[Value<'a>], depth: u64, flat: &mut Vec<Value<'a>>) -> Outcome<()> {
    for item in items {
        match item {
            Value::List(_) | Value::Absent | Value::Unknown if depth > 0 => flatten(item.items()?, depth - 1, flat)?,
            other => flat.push(other.clone()),
        }
    }
    Ok(())
}
