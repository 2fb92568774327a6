//! Macros: loops over what is known now are written out, and the others stay loops.

use serde_json::Value;

use super::cases::{Cases, Leaf};
use super::expressions::folded;
use super::state::Rewriter;
use crate::cel::{Comprehension, Expr, Function, Macro};

/// The name for each item or key, and for a map's value if the loop has two.
type Variables<'v> = (&'v str, Option<&'v str>);

impl Rewriter<'_, '_> {
    fn run_loop(&mut self, kind: Macro, range: &Leaf, variables: Variables, body: &Expr) -> Cases {
        let known_items: Option<Vec<Leaf>> = match range {
            Leaf::List(items) => Some(items.clone()),
            Leaf::Constant(Value::Array(items)) => Some(items.iter().cloned().map(Leaf::Constant).collect()),
            Leaf::Constant(Value::Object(entries)) => Some(entries.keys().map(|key| Leaf::constant(&**key)).collect()),
            Leaf::Computed(Expr::Map(entries)) => {
                entries.iter().map(|[key, _]| key.as_text().map(Leaf::constant)).collect()
            }
            _ => None,
        };
        match (kind, range, known_items) {
            (_, Leaf::Unknown, _) => Leaf::Unknown.into(),
            (Macro::All | Macro::Exists, _, Some(items)) => {
                let bodies: Vec<Cases> =
                    items.into_iter().map(|item| self.body(range, item, variables, body)).collect();
                self.combined(kind, &bodies)
            }
            (Macro::Map, _, Some(items)) => {
                let bodies: Vec<Cases> =
                    items.into_iter().map(|item| self.body(range, item, variables, body)).collect();
                self.then_all(&bodies, &mut |_, items| Leaf::List(items.to_vec()).into())
            }
            (Macro::ExistsOne, Leaf::Joined(_), _) => {
                let kept = self.run_loop(Macro::Filter, range, variables, body);
                self.then(&kept, &mut |this, kept| {
                    this.call(Function::Equal, &[this.size(kept), Leaf::constant(1)]).into()
                })
            }
            // A key may be in several of the maps.
            (Macro::Filter | Macro::Map, Leaf::Joined(_), _) if !self.is_list(range) => Leaf::Unknown.into(),
            (_, Leaf::Joined(parts), _) => {
                let results: Vec<Cases> = parts.iter().map(|part| self.run_loop(kind, part, variables, body)).collect();
                if matches!(kind, Macro::All | Macro::Exists) {
                    return self.combined(kind, &results);
                }
                let lists: Option<Vec<Leaf>> = results
                    .into_iter()
                    .map(|list| if let Cases::Only(list) = list { Some(list) } else { None })
                    .collect();
                lists.map_or(Leaf::Unknown, Leaf::Joined).into()
            }
            _ => self.kept_loop(kind, range, variables, body).into(),
        }
    }

    fn combined(&self, kind: Macro, parts: &[Cases]) -> Cases {
        let tests = parts.iter().map(|part| self.flatten(part));
        Leaf::computed(if kind == Macro::All { Expr::all(tests) } else { Expr::any(tests) }).into()
    }

    fn body(&mut self, range: &Leaf, item: Leaf, (first, second): Variables, body: &Expr) -> Cases {
        let mut names = Vec::from_iter(second.map(|name| (name, self.read(range, &item))));
        names.push((first, item.into()));
        self.with_names(names, |this| this.cases(body))
    }

    fn kept_loop(&mut self, kind: Macro, range: &Leaf, variables: Variables, body: &Expr) -> Leaf {
        let (variable, node) = (self.fresh_variable(), self.node(range));
        let (each, is_list) = (Expr::variable(&variable), self.is_list(range));
        let (collection, item) = match range {
            Leaf::Items(list, item) => (list.clone(), Leaf::Place(each.clone(), Some(*item))),
            Leaf::Place(list, _) if is_list || node.is_none() => {
                (list.clone(), Leaf::Place(each.clone(), node.and_then(|node| node.element)))
            }
            Leaf::Place(map, _) if node.is_some_and(|node| node.is_map()) => {
                (map.clone(), Leaf::Computed(each.clone()))
            }
            // Its items may be anything that JSON has.
            Leaf::Constant(_) => (self.expression(range), Leaf::Place(each.clone(), None)),
            other => (self.expression(other), Leaf::Computed(each.clone())),
        };
        if collection.has_unknown_part() && !matches!(range, Leaf::Items(..)) {
            return Leaf::Unknown;
        }
        let has_key = if is_list { Expr::TRUE } else { each.call(Function::In, [collection.clone()]) };
        let cases = self.assuming(&has_key, true, |this| this.body(range, item.clone(), variables, body));
        let yielded = if kind == Macro::Filter { vec![&item] } else { cases.leaves() };
        let node_of = |leaf: &Leaf| if let Leaf::Place(_, id) = leaf { *id } else { None };
        let mut nodes = yielded.into_iter().filter(|leaf| **leaf != Leaf::Error).map(node_of);
        let item_node = nodes.next().flatten().filter(|first| nodes.all(|other| other == Some(*first)));
        let body = match (kind, item_node) {
            (Macro::Map, Some(_)) => {
                cases.flattened(&|leaf| if let Leaf::Place(value, _) = leaf { value.clone() } else { Expr::Error })
            }
            _ => self.flatten(&cases),
        };
        let kept = collection.over(kind, &variable, body);
        match (kind, item_node) {
            (Macro::Filter | Macro::Map, Some(id)) => Leaf::Items(kept, id),
            _ => folded(kept),
        }
    }

    pub(super) fn comprehension(&mut self, own: &Comprehension) -> Cases {
        let Comprehension { kind, variable, body, .. } = own;
        if *kind == Macro::Bind {
            let value = self.cases(&own.range);
            return self.with_names(vec![(variable, value)], |this| this.cases(body));
        }
        let is_test = matches!(kind, Macro::All | Macro::Exists | Macro::ExistsOne);
        self.with_value_of(&own.range, &mut |this, range| match (&own.key, range) {
            (None, _) if is_test || matches!(kind, Macro::Filter | Macro::Map) => {
                this.run_loop(*kind, range, (variable, None), body)
            }
            (Some(index), _) if is_test && this.is_list(range) && !body.mentions(index) => {
                this.run_loop(*kind, range, (variable, None), body)
            }
            (Some(key), _) if is_test && this.is_map(range) => this.run_loop(*kind, range, (key, Some(variable)), body),
            (_, Leaf::Optional(None)) => Leaf::NONE.into(),
            (_, Leaf::Optional(Some(value))) => {
                let mapped = this.with_names(vec![(variable, (**value).clone().into())], |this| this.cases(body));
                this.then(&mapped, &mut |_, value| {
                    if *kind == Macro::OptMap { value.clone().some() } else { value.clone() }.into()
                })
            }
            // The schema compiler can do nothing with the other macros.
            _ => Leaf::Unknown.into(),
        })
    }

    fn is_map(&self, leaf: &Leaf) -> bool {
        matches!(leaf, Leaf::Constant(Value::Object(_)))
            || matches!(leaf, Leaf::Joined(_)) && !self.is_list(leaf)
            || self.node(leaf).is_some_and(|node| node.is_map())
    }
}
