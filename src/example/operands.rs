//! The values worth trying for a field that a comparison reads: its own samples, and those at the edges of the constants.

use serde_json::{Value, json};

use super::Generator;
use super::edit::Edit;
use super::samples::{LONGEST_TEXT, MOST_ITEMS, distinct, number};
use super::text::Wanted;
use crate::cel::{Expr, Function};
use crate::field_path::Step;
use crate::graph::node::NodeId;
use crate::model::types::Types;

/// Texts that the functions of CEL's library parse, in pairs that differ, and some that most checks refuse.
const TEXTS: [&str; 19] = [
    "other",
    "Not Valid!",
    "",
    "1s",
    "2h",
    "0s",
    "9999h",
    "1",
    "2Gi",
    "0",
    "-1",
    "192.0.2.1",
    "2001:db8::1",
    "192.0.2.0/24",
    "0.0.0.0/0",
    "::/0",
    "https://example.com/a",
    "http://example.com",
    "/a",
];
/// Of each sort, in one comparison.
const MOST_CONSTANTS: usize = 24;

pub(super) struct Operand {
    pub edit: Edit,
    pub is_set: bool,
    /// None where reading it is an error.
    pub reads_as: Option<Value>,
}

/// What an expression mentions.
#[derive(Default)]
struct Constants {
    texts: Vec<String>,
    numbers: Vec<f64>,
    patterns: Vec<String>,
    measures_sizes: bool,
}

impl Constants {
    fn of(expr: &Expr) -> Self {
        let (mut constants, mut pending) = (Self::default(), vec![expr]);
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Literal(Value::String(text)) => constants.texts.push(text.clone()),
                Expr::Literal(other) => constants.numbers.extend(other.as_f64()),
                Expr::Call(Function::Negate, args) if let Ok(value) = args[0].constant() => {
                    constants.numbers.extend(value.as_f64().map(|value| -value));
                }
                Expr::Call(Function::Matches, args)
                    if let [subject, Expr::Literal(Value::String(pattern))] = &args[..] =>
                {
                    constants.patterns.push(pattern.clone());
                    pending.push(subject);
                    continue;
                }
                _ => constants.measures_sizes |= matches!(expr, Expr::Call(Function::Size, _)),
            }
            pending.extend(expr.parts().collect::<Vec<_>>().into_iter().rev());
        }
        constants.texts.truncate(MOST_CONSTANTS);
        constants.numbers.truncate(MOST_CONSTANTS);
        constants.patterns.truncate(MOST_CONSTANTS);
        constants
    }

    /// Each number, and the whole numbers beside it.
    fn edges(&self) -> Vec<f64> {
        distinct(self.numbers.iter().flat_map(|own| [*own, own.floor() + 1.0, own.ceil() - 1.0]))
    }

    fn sizes(&self, most: usize) -> Vec<usize> {
        let sizes = self.edges().into_iter().filter(|size| self.measures_sizes && (0.0..=most as f64).contains(size));
        distinct(sizes.map(|size| size as usize))
    }
}

impl Generator<'_> {
    /// For a field of which only `has` is asked: unset, and set.
    pub(super) fn presence(&self, path: &[Step]) -> Vec<Operand> {
        vec![self.unset(path), Operand { edit: Edit::Ensure(path.to_vec()), is_set: true, reads_as: None }]
    }

    fn unset(&self, path: &[Step]) -> Operand {
        let defaults = self.node_at(path).map(|node| node.defaults);
        Operand {
            edit: Edit::Remove(path.to_vec()),
            is_set: defaults.is_some_and(|defaults| defaults.default().is_some()),
            reads_as: defaults.and_then(|defaults| defaults.unset_value()).cloned(),
        }
    }

    /// Those that fit the node come first. `whole` is the rule that the comparison is part of.
    pub(super) fn operands(&self, path: &[Step], comparison: &Expr, whole: &Expr) -> Vec<Operand> {
        let Some(id) = self.id_at(path) else { return Vec::new() };
        let (node, mut constants) = (self.node(id), Constants::of(comparison));
        // Two comparisons of one field hold together only if they have a value in common.
        let others = Constants::of(whole);
        constants.texts = distinct(constants.texts.into_iter().chain(others.texts));
        constants.numbers = distinct(constants.numbers.into_iter().chain(others.numbers));
        let put = |value: Value| Operand {
            is_set: !node.defaults.means_unset(&value),
            edit: Edit::Put(path.to_vec(), value.clone()),
            reads_as: Some(value),
        };
        let mut operands: Vec<Operand> = match node.element {
            Some(element) if node.is_list() => {
                let sized =
                    |length| Operand { edit: Edit::Resize(path.to_vec(), length), ..put(self.list(id, length, None)) };
                let lengths = distinct([1, 2, 0].into_iter().chain(constants.sizes(MOST_ITEMS)));
                let is_scalar = self.node(element).fields.is_empty();
                let items = if is_scalar { self.scalar_operands(element, &constants) } else { Vec::new() };
                lengths.into_iter().map(sized).chain(items.into_iter().map(|item| put(json!([item])))).collect()
            }
            Some(element) if node.is_map() => self.maps(id, element, &constants).into_iter().map(put).collect(),
            _ if node.is_struct() => self.structs(id, &constants).into_iter().map(put).collect(),
            _ => self.scalar_operands(id, &constants).into_iter().map(put).collect(),
        };
        operands.extend(matches!(path.last(), Some(Step::Field(_) | Step::Key(_))).then(|| self.unset(path)));
        operands
    }

    fn maps(&self, id: NodeId, element: NodeId, constants: &Constants) -> Vec<Value> {
        let value = self.sample(element, 0);
        let sized = |size: usize| (0..size).map(|number| (self.key(id, number), value.clone())).collect();
        let sizes = distinct([1, 2, 0].into_iter().chain(constants.sizes(MOST_ITEMS)));
        let keys = texts(&Wanted::default(), constants).into_iter().map(|key| json!({key: value}));
        let values = self.scalar_operands(element, constants).into_iter().map(|value| json!({self.key(id, 0): value}));
        sizes.into_iter().map(sized).chain(keys).chain(values).collect()
    }

    /// The least that it takes, then with one field more or changed, then with as many fields as a constant counts.
    fn structs(&self, id: NodeId, constants: &Constants) -> Vec<Value> {
        let (least, fields) = (self.sample(id, 0), &self.node(id).fields);
        let with = |fields: &[(&str, NodeId)]| {
            let mut object = least.clone();
            fields.iter().for_each(|(name, id)| object[name] = self.sample(*id, least.get(name).is_some().into()));
            object
        };
        let counted = constants.sizes(fields.len()).into_iter().map(|size| with(&fields[..size]));
        [least.clone()].into_iter().chain(fields.chunks(1).take(MOST_CONSTANTS).map(with)).chain(counted).collect()
    }

    fn scalar_operands(&self, id: NodeId, constants: &Constants) -> Vec<Value> {
        let node = self.node(id);
        let mut values = self.scalars(id).to_vec();
        values.extend([self.sample(id, 1), json!(true), json!(false)]);
        if node.types.overlaps(Types::NUMBER) {
            let between = constants.numbers.iter().flat_map(|own| [own + 0.5, own - 0.5]);
            let multiples = self
                .scalars(id)
                .iter()
                .filter_map(Value::as_f64)
                .flat_map(|own| [own * 2.0, own * 3.0])
                .collect::<Vec<_>>();
            values.extend(
                constants.edges().into_iter().chain([0.0, -1.0, 100.0]).chain(multiples).chain(between).map(number),
            );
        }
        if node.types.contains(Types::STRING) {
            values.extend(texts(&self.wanted_text(id), constants).into_iter().map(Value::from));
        }
        values.retain(|value| node.types.contains(Types::of(value)));
        let mut values = distinct(values);
        values.sort_by_cached_key(|value| !self.fits(id, value));
        values
    }
}

/// `own` is what the field demands of a text by itself, which is given up where the constants leave no choice.
fn texts(own: &Wanted, constants: &Constants) -> Vec<String> {
    let mut texts = constants.texts.clone();
    for (pattern, is_found) in constants.patterns.iter().flat_map(|pattern| [(pattern, true), (pattern, false)]) {
        let beside = |others: &Wanted, shortest: usize| {
            let patterns = others.patterns.iter().cloned().chain([(pattern.clone(), is_found)]).collect();
            Wanted { patterns, shortest: others.shortest.max(shortest), longest: others.longest }.text()
        };
        texts.extend(beside(own, 1).or_else(|| beside(own, 0)).or_else(|| beside(&Wanted::default(), 1)));
    }
    for size in constants.sizes(LONGEST_TEXT) {
        let sized = Wanted { patterns: own.patterns.clone(), shortest: size, longest: Some(size) }.text();
        texts.push(sized.unwrap_or_else(|| "a".repeat(size)));
    }
    texts.extend(TEXTS.map(str::to_owned));
    texts.extend(constants.texts.iter().flat_map(|text| [format!("{text}a"), format!("a{text}"), format!("a{text}a")]));
    texts
}
