//! Proposes edits that may make a CEL condition true, or false.
//!
//! `&&`, `||` and loops over lists are taken apart. What is left is a comparison of a few fields, which is evaluated on
//! combinations of their likely values. `self.mode != 'A' || has(self.size)` is false by one way: put `A`, remove `size`.

use std::cell::Cell;

use serde_json::Value;

use super::Generator;
use super::edit::{Edit, Path, joined};
use super::operands::Operand;
use super::samples::distinct;
use crate::cel::{Access, Comprehension, Expr, Function, Macro, RULE_VARIABLES};
use crate::field_path::Step;

/// Edits to be made together.
pub(super) type Way = Vec<Edit>;

const MOST_WAYS: usize = 48;
const MOST_WAYS_OF_COMPARISON: usize = 12;
/// Of the fields that one rule reads.
const MOST_VARIED: usize = 6;
const MOST_COMBINATIONS: usize = 400;
/// For one condition, however long it is.
const MOST_EVALUATIONS: usize = 6000;

/// The variables in reach, each with the place that it stands for.
type Bindings<'e> = Vec<(&'e str, Path)>;

struct Solver<'s> {
    generator: &'s Generator<'s>,
    whole: &'s Expr,
    evaluations: Cell<usize>,
}

impl Generator<'_> {
    /// For a condition on the value at a path.
    pub(super) fn ways(&self, path: &[Step], test: &Expr, truth: bool) -> Vec<Way> {
        Solver { generator: self, whole: test, evaluations: Cell::new(0) }.ways(test, truth, &bindings_at(path))
    }

    /// Edits that each give another value to something that a rule at this path reads, the new or the old state alike.
    pub(crate) fn variations(&self, path: &[Step], rule: &Expr, each: usize) -> Vec<Edit> {
        let solver = Solver { generator: self, whole: rule, evaluations: Cell::new(0) };
        let mut read = Vec::new();
        solver.add_reads(rule, &bindings_at(path), &mut read);
        let of_place = |(path, _): &(Path, bool)| {
            let edits = self.operands(path, rule, rule).into_iter().map(|operand| operand.edit);
            let values = edits.filter(|edit| !matches!(edit, Edit::Remove(_))).take(each);
            values.chain([Edit::Remove(path.clone())]).collect::<Vec<_>>()
        };
        read.iter().take(MOST_VARIED).flat_map(of_place).collect()
    }
}

fn bindings_at(path: &[Step]) -> Bindings<'static> {
    RULE_VARIABLES.map(|name| (name, path.to_vec())).into()
}

impl Solver<'_> {
    fn ways<'e>(&self, expr: &'e Expr, truth: bool, bindings: &Bindings<'e>) -> Vec<Way> {
        let of = |part: &'e Expr, truth: bool| self.ways(part, truth, bindings);
        match (expr, truth) {
            _ if self.evaluations.get() > MOST_EVALUATIONS => Vec::new(),
            (Expr::Literal(value), _) => Vec::from_iter((*value == truth).then(Way::new)),
            (Expr::Not(operand), _) => of(operand, !truth),
            (Expr::And(parts), true) | (Expr::Or(parts), false) => together(parts.iter().map(|part| of(part, truth))),
            (Expr::And(parts) | Expr::Or(parts), _) => either(parts.iter().map(|part| of(part, truth))),
            (Expr::Conditional(parts), _) => {
                let [test, then, otherwise] = &**parts;
                either([together([of(test, true), of(then, truth)]), together([of(test, false), of(otherwise, truth)])])
            }
            (Expr::Comprehension(own), _) if own.kind == Macro::Bind => {
                let inlined = own.body.replacing(&Expr::variable(&own.variable), &own.range);
                self.ways(&inlined, truth, &bindings.clone())
            }
            (Expr::Comprehension(own), _) if let Some(list) = self.list_of(own, bindings) => {
                self.ways_of_loop(own, &list, truth, bindings)
            }
            (Expr::Call(Function::IsDistinct, args), _) if let Some(list) = self.place(&args[0], bindings) => {
                match truth {
                    true => vec![vec![Edit::Resize(list, 1)]],
                    false => self.ways_to_repeat(&list),
                }
            }
            _ => either([self.ways_of_comparison(expr, truth, bindings), self.ways_by_inner_loops(expr, bindings)]),
        }
    }

    /// An item twice, or two that agree in some of their fields, as a list with other keys may take.
    fn ways_to_repeat(&self, list: &[Step]) -> Vec<Way> {
        let first = joined(list, Step::Item(0));
        let twice = |differs| vec![Edit::Ensure(first.clone()), Edit::Repeat(list.to_vec(), differs)];
        let differing_in = |(name, id): &(&str, usize)| {
            let field = joined(&joined(list, Step::Item(1)), Step::Field((*name).to_owned()));
            vec![
                Edit::Put(field, self.generator.sample(*id, 1)),
                Edit::Put(joined(list, Step::Item(1)), self.item_of(&first)),
            ]
        };
        let fields = self.generator.node_at(&first).into_iter().flat_map(|item| &item.fields);
        let with_first = |way: Way| [vec![Edit::Put(first.clone(), self.item_of(&first))], way].concat();
        [twice(false), twice(true)]
            .into_iter()
            .chain(fields.map(differing_in).map(with_first))
            .take(MOST_WAYS)
            .collect()
    }

    fn item_of(&self, path: &[Step]) -> Value {
        self.generator.id_at(path).map(|id| self.generator.sample(id, 0)).unwrap_or_default()
    }

    fn list_of(&self, own: &Comprehension, bindings: &Bindings) -> Option<Path> {
        self.place(&own.range, bindings).filter(|path| self.generator.node_at(path).is_some_and(|node| node.is_list()))
    }

    /// The bindings inside a loop. A loop within one over the same list gets the second item, to compare with the first.
    fn inside<'e>(own: &'e Comprehension, list: &[Step], bindings: &Bindings<'e>) -> (Bindings<'e>, Path) {
        let first = joined(list, Step::Item(0));
        let is_taken = bindings.iter().any(|(_, path)| *path == first);
        let item = joined(list, Step::Item(is_taken.into()));
        (bindings.iter().cloned().chain([(&*own.variable, item.clone())]).collect(), item)
    }

    fn ways_of_loop<'e>(
        &self,
        own: &'e Comprehension,
        list: &[Step],
        truth: bool,
        bindings: &Bindings<'e>,
    ) -> Vec<Way> {
        let (inner, item) = Self::inside(own, list, bindings);
        let is_second = item.last() == Some(&Step::Item(1));
        let an_item = |truth| together([vec![vec![Edit::Ensure(item.clone())]], self.ways(&own.body, truth, &inner)]);
        let no_item = || vec![vec![Edit::Remove(list.to_vec())], vec![Edit::Resize(list.to_vec(), 0)]];
        let repeated = |ways: Vec<Way>| {
            together([ways, [true, false].map(|differs| vec![Edit::Repeat(list.to_vec(), differs)]).into()])
        };
        match (own.kind, truth) {
            (Macro::All, true) | (Macro::Exists, false) if is_second => either([vec![Way::new()], an_item(truth)]),
            (Macro::All, true) | (Macro::Exists, false) => either([an_item(truth), no_item()]),
            (Macro::ExistsOne, true) if is_second => vec![Way::new()],
            (Macro::ExistsOne, false) if is_second => either([an_item(true), repeated(vec![Way::new()])]),
            (Macro::ExistsOne, false) => either([an_item(false), repeated(an_item(true)), no_item()]),
            _ => an_item(truth),
        }
    }

    /// A count such as `self.filter(x, x.isMain).size() <= 1` turns on one or two items that meet the loop's condition.
    fn ways_by_inner_loops<'e>(&self, expr: &'e Expr, bindings: &Bindings<'e>) -> Vec<Way> {
        let Some((own, list)) = (if let Expr::Comprehension(own) = expr { Some(own) } else { None })
            .and_then(|own| Some((own, self.list_of(own, bindings)?)))
        else {
            return either(expr.parts().map(|part| self.ways_by_inner_loops(part, bindings)));
        };
        let (inner, item) = Self::inside(own, &list, bindings);
        let condition = own.filter.as_ref().or((own.kind != Macro::Map).then_some(&own.body));
        let meeting = |truth| condition.map_or(vec![Way::new()], |condition| self.ways(condition, truth, &inner));
        let one = together([vec![vec![Edit::Ensure(item)]], meeting(true)]);
        let two =
            together([one.clone(), [true, false].map(|differs| vec![Edit::Repeat(list.clone(), differs)]).into()]);
        either([one, two, meeting(false)])
    }

    /// The combinations that give the wanted truth, or if none surely does, those that cannot be evaluated here.
    fn ways_of_comparison(&self, expr: &Expr, truth: bool, bindings: &Bindings) -> Vec<Way> {
        let mut read = Vec::new();
        self.add_reads(expr, bindings, &mut read);
        let operands = |(path, is_value_read): &(Path, bool)| match is_value_read {
            true => self.generator.operands(path, expr, self.whole),
            false => self.generator.presence(path),
        };
        let operands: Vec<Vec<Operand>> = read.iter().map(operands).collect();
        let (mut sure, mut possible) = (Vec::new(), Vec::new());
        for choice in combinations(&operands.iter().map(Vec::len).collect::<Vec<_>>()) {
            let chosen: Vec<&Operand> = operands.iter().zip(choice).map(|(all, position)| &all[position]).collect();
            let way: Way = chosen.iter().map(|operand| operand.edit.clone()).collect();
            if !is_consistent(&way) {
                continue;
            }
            self.evaluations.set(self.evaluations.get() + 1);
            match self.substituted(expr, bindings, &chosen).constant() {
                Ok(Value::Bool(found)) if found == truth => sure.push(way),
                Ok(_) => {}
                Err(_) => possible.push(way),
            }
            if sure.len() == MOST_WAYS_OF_COMPARISON {
                break;
            }
        }
        let most = if sure.is_empty() { MOST_WAYS } else { MOST_WAYS_OF_COMPARISON };
        sure.into_iter().chain(possible).take(most).collect()
    }

    /// The place that an expression such as `self.a['b'][0]` stands for, if the graph has it.
    fn place(&self, expr: &Expr, bindings: &Bindings) -> Option<Path> {
        let (owner, key) = match expr {
            Expr::Variable(name) => {
                return bindings.iter().rfind(|(bound, _)| name == *bound).map(|(_, path)| path.clone());
            }
            Expr::Select(owner, name, _) => (&**owner, Value::from(name.unescaped())),
            Expr::Call(Function::Index | Function::OptionalIndex, args) => {
                (args.first()?, args.get(1)?.constant().ok()?)
            }
            _ => return None,
        };
        let owner = self.place(owner, bindings)?;
        let node = self.generator.node_at(&owner)?;
        let step = match key {
            Value::String(name) if node.field(&name).is_some() => Step::Field(name),
            Value::String(name) if node.is_map() => Step::Key(name),
            index => Step::Item(index.as_u64().filter(|index| node.is_list() && *index < 8)? as usize),
        };
        Some(joined(&owner, step))
    }

    /// Each place that an expression reads, with whether it reads the value or only tests for one.
    fn add_reads<'e>(&self, expr: &'e Expr, bindings: &Bindings<'e>, read: &mut Vec<(Path, bool)>) {
        let Some(path) = self.place(expr, bindings) else {
            if !self.is_unknown_field(expr, bindings) {
                expr.parts().for_each(|part| self.add_reads(part, bindings, read));
            }
            return;
        };
        let is_value_read = !matches!(expr, Expr::Select(.., Access::Has));
        match read.iter_mut().find(|(known, _)| *known == path) {
            Some((_, known)) => *known |= is_value_read,
            None => read.push((path, is_value_read)),
        }
    }

    /// A rule of another graph can read a field that this one lacks.
    fn is_unknown_field(&self, expr: &Expr, bindings: &Bindings) -> bool {
        let Expr::Select(owner, ..) = expr else { return false };
        self.place(expr, bindings).is_none()
            && (self.place(owner, bindings).is_some() || self.is_unknown_field(owner, bindings))
    }

    fn substituted(&self, expr: &Expr, bindings: &Bindings, chosen: &[&Operand]) -> Expr {
        let operand =
            self.place(expr, bindings).and_then(|path| chosen.iter().find(|operand| operand.edit.path() == path));
        if operand.is_none() && !self.is_unknown_field(expr, bindings) {
            return expr.map_parts(|part| self.substituted(part, bindings, chosen));
        }
        let is_optional =
            |part: &Expr| matches!(part, Expr::Select(.., Access::Optional) | Expr::Call(Function::OptionalIndex, _));
        let value = operand.and_then(|operand| operand.reads_as.as_ref()).map(Expr::of);
        let is_set = operand.is_some_and(|operand| operand.is_set);
        match expr {
            Expr::Select(.., Access::Has) => Expr::literal(is_set),
            _ if !expr.contains(&is_optional) => value.unwrap_or(Expr::UNKNOWN),
            _ if is_set => Expr::Call(Function::OptionalOf, Vec::from_iter(value)),
            _ => Expr::Call(Function::OptionalNone, Vec::new()),
        }
    }
}

/// A position in each of some lists: first all zero, then with one that is not, then with two.
fn combinations(lengths: &[usize]) -> Vec<Vec<usize>> {
    let changes =
        || lengths.iter().enumerate().flat_map(|(list, length)| (1..*length).map(move |position| (list, position)));
    let with = |changes: &[(usize, usize)]| {
        let mut choice = vec![0; lengths.len()];
        changes.iter().for_each(|(list, position)| choice[*list] = *position);
        choice
    };
    let pairs = changes()
        .flat_map(|first| changes().filter(move |second| second.0 > first.0).map(move |second| [first, second]));
    let all = [with(&[])].into_iter().chain(changes().map(|one| with(&[one]))).chain(pairs.map(|two| with(&two)));
    all.take(if lengths.contains(&0) { 0 } else { MOST_COMBINATIONS }).collect()
}

fn is_consistent(way: &[Edit]) -> bool {
    way.iter().enumerate().all(|(position, edit)| !way[..position].iter().any(|earlier| earlier.contradicts(edit)))
}

/// One way of each part at once. Those made of the parts' first ways come first.
fn together(parts: impl IntoIterator<Item = Vec<Way>>) -> Vec<Way> {
    parts.into_iter().fold(vec![Way::new()], |so_far, ways| {
        let mut pairs: Vec<(usize, usize)> =
            (0..so_far.len()).flat_map(|a| (0..ways.len()).map(move |b| (a, b))).collect();
        pairs.sort_by_key(|(a, b)| a + b);
        let agree = |(a, b): &(usize, usize)| {
            !so_far[*a].iter().any(|edit| ways[*b].iter().any(|other| edit.contradicts(other)))
        };
        let join = |(a, b): (usize, usize)| distinct(so_far[a].iter().chain(&ways[b]).cloned());
        pairs.into_iter().filter(agree).take(MOST_WAYS).map(join).collect()
    })
}

/// The ways of all parts, taken in turns so that none crowds out the others.
fn either(parts: impl IntoIterator<Item = Vec<Way>>) -> Vec<Way> {
    let mut ranked: Vec<(usize, Way)> = parts.into_iter().flat_map(|ways| ways.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, way)| way).take(MOST_WAYS).collect()
}
