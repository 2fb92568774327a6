//! Searches in a long list, done through a hash index.
//!
//! `mounts.all(m, volumes.exists(v, v.name == m.name))` would take quadratic time. But the inner loop's body can only be
//! true of a volume whose name is the mount's. So the volumes are indexed by `v.name` once, and each search visits only
//! the few that the index gives.

use std::collections::HashMap;
use std::rc::Rc;

use super::Evaluator;
use crate::cel::syntax::{Comprehension, Expr, Function, Macro};
use crate::cel::value::{List, Outcome, Stop, Value};

/// A shorter list is quicker to scan.
const SHORTEST_INDEXED: usize = 32;

/// What one evaluation remembers. Each entry holds on to its list, so that no other list can come to have its address.
#[derive(Default)]
pub(super) struct Lookups<'a> {
    indexes: HashMap<Search<'a>, (Rc<List<'a>>, Rc<Index>)>,
    /// The computed ranges that are the same in every step of the loops around them.
    ranges: HashMap<*const Expr, Value<'a>>,
}

/// The address of a list, and of the comprehension that searches it unless `in` does.
type Search<'a> = (*const List<'a>, Option<*const Comprehension>);

#[derive(Default)]
struct Index {
    positions: HashMap<Key, Vec<usize>>,
    /// The items whose keys could not be read, or are of another type. Every search visits these.
    others: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Text(String),
    Int(i64),
}

impl Key {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(Self::Text(text.to_string())),
            Value::Int(number) => Some(Self::Int(*number)),
            _ => None,
        }
    }
}

impl Index {
    fn add(&mut self, position: usize, keys: Option<Vec<Key>>) {
        let Some(keys) = keys else { return self.others.push(position) };
        keys.into_iter().for_each(|key| self.positions.entry(key).or_default().push(position));
    }
}

/// `key == sought`, where `key` reads only the item and `sought` reads anything but the item.
struct Equality<'e> {
    /// The loops within the item that `key` stands in, outermost first. It has a value for each of their elements.
    loops: Vec<&'e Comprehension>,
    key: &'e Expr,
    sought: &'e Expr,
}

/// Equalities of which one must hold for the expression to come out as `outcome`. `own` are the item's variables.
fn necessary_equalities<'e>(expr: &'e Expr, outcome: bool, own: &[&'e str]) -> Option<Vec<Equality<'e>>> {
    let reads_only_the_item = |expr: &Expr| !expr.reads_variable(&|name| !own.contains(&name));
    let equality = |key: &'e Expr, sought: &'e Expr| {
        // A comparison with a constant would pick the same items in every search.
        let is_search = sought.reads_variable(&|_| true) && !sought.reads_variable(&|name| own.contains(&name));
        (is_search && reads_only_the_item(key)).then(|| Equality { loops: Vec::new(), key, sought })
    };
    let of_part = |part: &'e Expr| necessary_equalities(part, outcome, own);
    match (expr, outcome) {
        (Expr::Not(operand), _) => necessary_equalities(operand, !outcome, own),
        (Expr::And(parts), true) | (Expr::Or(parts), false) => parts.iter().find_map(of_part),
        (Expr::And(parts) | Expr::Or(parts), _) => {
            Some(parts.iter().map(of_part).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
        }
        (Expr::Comprehension(inner), _) if inner.kind == if outcome { Macro::Exists } else { Macro::All } => {
            let variables: Vec<&str> = own.iter().copied().chain(inner.variables()).collect();
            let is_search = reads_only_the_item(&inner.range);
            let mut found = necessary_equalities(&inner.body, outcome, &variables).filter(|_| is_search)?;
            found.iter_mut().for_each(|equality| equality.loops.insert(0, inner));
            Some(found)
        }
        _ => match (expr.as_call()?, outcome) {
            ((Function::Equal, [a, b]), true) | ((Function::NotEqual, [a, b]), false) => {
                equality(a, b).or_else(|| equality(b, a)).map(|only| vec![only])
            }
            ((Function::In, [sought, Expr::List(keys)]), true) => {
                keys.iter().map(|key| equality(key, sought)).collect()
            }
            _ => None,
        },
    }
}

/// What a loop's body must be for an item to matter at all.
fn deciding_outcome(kind: Macro) -> Option<bool> {
    match kind {
        Macro::All => Some(false),
        Macro::Exists | Macro::ExistsOne | Macro::Filter => Some(true),
        _ => None,
    }
}

impl<'a> Lookups<'a> {
    /// `wanted in list`, where an index can tell.
    pub(super) fn has_item(&mut self, list: &Rc<List<'a>>, wanted: &Value) -> Option<bool> {
        // A list that is made anew for each search has no other owner.
        (list.items.len() >= SHORTEST_INDEXED && !list.is_open && Rc::strong_count(list) > 1).then_some(())?;
        let (_, index) = self.indexes.entry((Rc::as_ptr(list), None)).or_insert_with(|| {
            let mut index = Index::default();
            list.items.iter().enumerate().for_each(|(at, item)| index.add(at, Key::of(item).map(|key| vec![key])));
            (Rc::clone(list), Rc::new(index))
        });
        let is_found = index.positions.contains_key(&Key::of(wanted)?);
        (is_found || index.others.is_empty()).then_some(is_found)
    }
}

impl<'a> Evaluator<'a> {
    /// A loop's range. One such as `a + b` is computed once, however often the loops around it come by.
    pub(super) fn range(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        let locals = &self.bindings[self.globals..];
        let is_computed = matches!(expr, Expr::Call(..) | Expr::Comprehension(_)) && !locals.is_empty();
        if !is_computed || expr.reads_variable(&|name| locals.iter().any(|local| local.name == name)) {
            return self.value(expr);
        }
        if let Some(known) = self.lookups.ranges.get(&std::ptr::from_ref(expr)) {
            return Ok(known.clone());
        }
        let value = self.value(expr)?;
        self.lookups.ranges.insert(expr, value.clone());
        Ok(value)
    }

    /// The positions of the items that can matter to a loop, in order. None where all of them must be visited.
    pub(super) fn candidates(&mut self, own: &'a Comprehension, range: &Value<'a>) -> Outcome<Option<Vec<usize>>> {
        let is_repeated = self.bindings.len() > self.globals;
        let (Value::List(list), Some(outcome), true) = (range, deciding_outcome(own.kind), is_repeated) else {
            return Ok(None);
        };
        let is_worth_it = list.items.len() >= SHORTEST_INDEXED && Rc::strong_count(list) > 1;
        let search = || necessary_equalities(&own.body, outcome, &own.variables().collect::<Vec<_>>());
        let Some(equalities) = is_worth_it.then(search).flatten() else { return Ok(None) };
        let index = self.index(own, list, &equalities)?;
        let mut positions = index.others.clone();
        for equality in &equalities {
            let Some(sought) = self.value(equality.sought).ok().as_ref().and_then(Key::of) else { return Ok(None) };
            positions.extend(index.positions.get(&sought).into_iter().flatten());
        }
        self.spend(positions.len() as u64)?;
        positions.sort_unstable();
        positions.dedup();
        Ok(Some(positions))
    }

    fn index(
        &mut self,
        own: &'a Comprehension,
        list: &Rc<List<'a>>,
        equalities: &[Equality<'a>],
    ) -> Outcome<Rc<Index>> {
        let address = (Rc::as_ptr(list), Some(std::ptr::from_ref(own)));
        if let Some((_, index)) = self.lookups.indexes.get(&address) {
            return Ok(Rc::clone(index));
        }
        let (mut index, range) = (Index::default(), Value::List(Rc::clone(list)));
        for position in 0..list.items.len() {
            let mut keys = Vec::new();
            let read = self.at_element(own, (&range, position), |this, _| {
                equalities.iter().try_for_each(|equality| this.read_keys(&equality.loops, equality.key, &mut keys))
            });
            self.spend(0)?;
            index.add(position, read.ok().map(|()| keys));
        }
        let (_, index) = self.lookups.indexes.entry(address).or_insert((Rc::clone(list), Rc::new(index)));
        Ok(Rc::clone(index))
    }

    fn read_keys(&mut self, loops: &[&'a Comprehension], key: &'a Expr, into: &mut Vec<Key>) -> Outcome<()> {
        let Some((outermost, inner)) = loops.split_first() else {
            into.push(Key::of(&self.value(key)?).ok_or(Stop::Unknown)?);
            return Ok(());
        };
        let range = self.value(&outermost.range)?;
        (0..range.items()?.len()).try_for_each(|position| {
            self.at_element(outermost, (&range, position), |this, _| this.read_keys(inner, key, into))
        })
    }
}
