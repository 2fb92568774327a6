//! Lists and sets.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::operators::add;
use super::{Call, Library};
use crate::cel::compare::{identity, order, sorted};
use crate::cel::origin::Origin;
use crate::cel::value::{List, Outcome, Stop, Value, error};
use crate::cel::{Function, MAX_COST};

pub(super) const FUNCTIONS: Library = &[
    (Function::First, |call| Ok(Value::optional(call.items(0)?.first().cloned()))),
    (Function::Last, |call| Ok(Value::optional(call.items(0)?.last().cloned()))),
    (Function::Min, |call| extreme(call, Ordering::Less)),
    (Function::Max, |call| extreme(call, Ordering::Greater)),
    (Function::Sum, sum),
    (Function::IsSorted, |call| rises(comparable(call)?, Ordering::is_le).map(Value::Bool)),
    (Function::Sort, |call| sorted(comparable(call)?.iter().map(|item| (item.clone(), item.clone())).collect())),
    (Function::Reverse, |call| match call.arg(0)? {
        Value::Text(text) => Ok(text.chars().rev().collect::<String>().into()),
        list => Ok(list.items()?.iter().rev().cloned().collect()),
    }),
    (Function::Slice, |call| {
        let range = usize::try_from(call.int(1)?).ok().zip(usize::try_from(call.int(2)?).ok());
        let items = call.items(0)?;
        let part = range.and_then(|(start, end)| items.get(start..end)).ok_or(error("a slice is out of range"))?;
        Ok(part.iter().cloned().collect())
    }),
    (Function::Distinct, |call| {
        let mut seen = HashSet::new();
        let keep = |item: &Value<'_>| Ok(seen.insert(identity(item)?));
        let kept = call.items(0)?.iter().map(keep).collect::<Outcome<Vec<bool>>>()?;
        Ok(call.items(0)?.iter().zip(kept).filter(|(_, is_kept)| *is_kept).map(|(item, _)| item.clone()).collect())
    }),
    (Function::Flatten, |call| {
        let (depth, mut flat) =
            (u64::try_from(call.int_or(1, 1)?).map_err(|_| error("a depth is negative"))?, Vec::new());
        flatten(call.arg(0)?, depth, call.is_traced, &mut flat)?;
        Ok(List::with_origins(flat).into())
    }),
    (Function::ListsRange, |call| numbers([(0, call.int(0)?.saturating_sub(1))])),
    (Function::SetsContains, |call| Ok(members(call, 0)?.is_superset(&members(call, 1)?).into())),
    (Function::SetsEquivalent, |call| Ok((members(call, 0)? == members(call, 1)?).into())),
    (Function::SetsIntersects, |call| Ok((!members(call, 0)?.is_disjoint(&members(call, 1)?)).into())),
];

fn members(call: &Call, position: usize) -> Outcome<HashSet<String>> {
    call.items(position)?.iter().map(identity).collect()
}

fn sum<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let is_the_servers = call.host.dialect().is_the_servers();
    let Some((first, rest)) = call.items(0)?.split_first() else {
        return Ok(if is_the_servers { Value::EmptySum } else { Value::Int(0) });
    };
    let has_sum = |item: &&Value| first.number().is_some() && item.type_name() == first.type_name();
    let odd = call.items(0)?.iter().find(|item| !has_sum(item) && !matches!(item, Value::Duration(_)));
    match odd.filter(|_| is_the_servers) {
        Some(odd) => Err(odd.is_not("numbers of one type, or durations")),
        None => rest.iter().try_fold(first.known()?, |sum, item| add(&sum, item)),
    }
}

/// Of items without an order, such as NaN or a string beside a number, the server passes over some and fails on others.
fn comparable<'c, 'a>(call: &Call<'c, 'a>) -> Outcome<&'c [Value<'a>]> {
    let items = call.items(0)?;
    let has_no_order = |item: &Value| item.is_of_kubernetes() || order(item, &items[0]).is_err();
    if call.host.dialect().is_the_servers() && items.iter().any(has_no_order) { Err(Stop::Unknown) } else { Ok(items) }
}

fn extreme<'a>(call: &Call<'_, 'a>, wanted: Ordering) -> Outcome<Value<'a>> {
    let (first, rest) = comparable(call)?.split_first().ok_or(error("an empty list has no least or greatest item"))?;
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

fn flatten<'a>(
    list: &Value<'a>,
    depth: u64,
    is_traced: bool,
    flat: &mut Vec<(Value<'a>, Option<Origin<'a>>)>,
) -> Outcome<()> {
    for (position, item) in list.items()?.iter().enumerate() {
        match item {
            Value::List(_) | Value::Absent | Value::Unknown if depth > 0 => flatten(item, depth - 1, is_traced, flat)?,
            other => flat.push((other.clone(), is_traced.then(|| list.origin_of(position)).flatten())),
        }
    }
    Ok(())
}
