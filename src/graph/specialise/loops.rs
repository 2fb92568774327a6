//! Macros: loops over what is known now are written out, and the others stay loops.

use serde_json::Value;

use super::cases::{Cases, Leaf};
use super::expressions::folded;
use super::state::Rewriter;
use crate::cel::{Expr, Loop, Macro};

/// The name for each item or key, and for a map's value if the loop has two.
type Variables<'v> = (&'v str, Option<&'v str>);

impl Rewriter<'_, '_> {
    pub(super) fn run_loop(&mut self, kind: Loop, range: &Leaf, variables: Variables, body: &Expr) -> Cases {
        let known_items: Option<Vec<Leaf>> = match range {
            Leaf::List(items) => Some(items.clone()),
            Leaf::Constant(Value::Array(items)) => Some(items.iter().cloned().map(Leaf::Constant).collect()),
            Leaf::Constant(Value::Object(entries)) => Some(entries.keys().map(|key| Leaf::constant(&**key)).collect()),
            Leaf::Computed(map) => map
                .written_entries()
                .map(|entries| entries.iter().map(|(key, _)| Leaf::computed((*key).clone())).collect()),
            _ => None,
        };
        match (kind, range, known_items) {
            (_, Leaf::Unknown, _) => Leaf::Unknown.into(),
            (Loop::All | Loop::Exists, _, Some(items)) => {
                let bodies: Vec<Cases> =
                    items.into_iter().map(|item| self.body(range, item, variables, body)).collect();
                self.combined(kind, &bodies)
            }
            (Loop::Map, _, Some(items)) => {
                let bodies: Vec<Cases> =
                    items.into_iter().map(|item| self.body(range, item, variables, body)).collect();
                self.then_all(&bodies, &mut |_, items| Leaf::List(items.to_vec()).into())
            }
            (Loop::ExistsOne, Leaf::Joined(_), _) => {
                let kept = self.run_loop(Loop::Filter, range, variables, body);
                self.then(&kept, &mut |this, kept| {
                    this.call("_==_", false, &[this.size(kept), Leaf::constant(1)]).into()
                })
            }
            // A key may be in several of the maps.
            (Loop::Filter | Loop::Map, Leaf::Joined(_), _) if !self.is_list(range) => Leaf::Unknown.into(),
            (_, Leaf::Joined(parts), _) => {
                let results: Vec<Cases> = parts.iter().map(|part| self.run_loop(kind, part, variables, body)).collect();
                if matches!(kind, Loop::All | Loop::Exists) {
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

    fn combined(&self, kind: Loop, parts: &[Cases]) -> Cases {
        let tests = parts.iter().map(|part| self.flatten(part));
        Leaf::computed(if kind == Loop::All { Expr::all(tests) } else { Expr::any(tests) }).into()
    }

    fn body(&mut self, range: &Leaf, item: Leaf, (first, second): Variables, body: &Expr) -> Cases {
        let mut names = Vec::from_iter(second.map(|name| (name, self.read(range, &item))));
        names.push((first, item.into()));
        self.with_names(names, |this| this.cases(body))
    }

    fn kept_loop(&mut self, kind: Loop, range: &Leaf, variables: Variables, body: &Expr) -> Leaf {
        let (variable, node) = (self.fresh_variable(), self.node(range));
        let (each, is_list) = (Expr::name(&variable), self.is_list(range));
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
        let has_key = if is_list { Expr::TRUE } else { each.operate("@in", collection.clone()) };
        let cases = self.assuming(&has_key, true, |this| this.body(range, item.clone(), variables, body));
        let yielded = if kind == Loop::Filter { vec![&item] } else { cases.leaves() };
        let node_of = |leaf: &Leaf| if let Leaf::Place(_, id) = leaf { *id } else { None };
        let mut nodes = yielded.into_iter().filter(|leaf| **leaf != Leaf::Error).map(node_of);
        let item_node = nodes.next().flatten().filter(|first| nodes.all(|other| other == Some(*first)));
        let body = match (kind, item_node) {
            (Loop::Map, Some(_)) => {
                cases.flattened(&|leaf| if let Leaf::Place(value, _) = leaf { value.clone() } else { Expr::error() })
            }
            _ => self.flatten(&cases),
        };
        let kept = Expr::Loop { kind, range: Box::new(collection), variable, body: Box::new(body) };
        match (kind, item_node) {
            (Loop::Filter | Loop::Map, Some(id)) => Leaf::Items(kept, id),
            _ => folded(kept),
        }
    }

    pub(super) fn run_macro(&mut self, function: &str, declaring: &Macro) -> Cases {
        let loop_kind = match function {
            "all" => Some(Loop::All),
            "exists" => Some(Loop::Exists),
            "existsOne" | "exists_one" => Some(Loop::ExistsOne),
            _ => None,
        };
        if let ("bind", [name], [body]) = (function, &declaring.variables[..], declaring.body) {
            let value = self.cases(declaring.subject);
            return self.with_names(vec![(name, value)], |this| this.cases(body));
        }
        self.with_value_of(declaring.subject, &mut |this, subject| match (
            loop_kind,
            subject,
            &declaring.variables[..],
            declaring.body,
        ) {
            (Some(kind), _, [item], [body]) => this.run_loop(kind, subject, (item, None), body),
            (Some(kind), _, [index, item], [body]) if this.is_list(subject) && !body.mentions(index) => {
                this.run_loop(kind, subject, (item, None), body)
            }
            (Some(kind), _, [key, value], [body]) if this.is_map(subject) => {
                this.run_loop(kind, subject, (key, Some(value)), body)
            }
            (_, Leaf::Optional(None), ..) => Leaf::NONE.into(),
            (_, Leaf::Optional(Some(value)), [name], [body]) => {
                let mapped = this.with_names(vec![(name, (**value).clone().into())], |this| this.cases(body));
                this.then(&mapped, &mut |_, value| {
                    if function == "optMap" { value.clone().some() } else { value.clone() }.into()
                })
            }
            _ => this.kept_macro(function, subject, declaring).into(),
        })
    }

    fn is_map(&self, leaf: &Leaf) -> bool {
        matches!(leaf, Leaf::Constant(Value::Object(_)))
            || matches!(leaf, Leaf::Joined(_)) && !self.is_list(leaf)
            || self.node(leaf).is_some_and(|node| node.is_map())
    }

    fn kept_macro(&mut self, function: &str, subject: &Leaf, declaring: &Macro) -> Leaf {
        let fresh: Vec<Expr> = declaring.variables.iter().map(|_| Expr::Name(self.fresh_variable())).collect();
        let mut values: Vec<Leaf> = fresh.iter().cloned().map(Leaf::Computed).collect();
        let mut range = self.expression(subject);
        if let (Leaf::Place(list, _), Some(last), true) =
            (subject, values.last_mut(), self.is_list(subject) && function != "sortBy")
        {
            range = list.clone();
            *last = Leaf::Place(self.expression(last), self.node(subject).and_then(|node| node.element));
        }
        if range.has_unknown_part() {
            return Leaf::Unknown;
        }
        let names = declaring.variables.iter().copied().zip(values.into_iter().map(Cases::from)).collect();
        let bodies: Vec<Expr> =
            self.with_names(names, |this| declaring.body.iter().map(|part| this.truth(part)).collect());
        folded(Expr::Call {
            function: function.to_owned(),
            is_method: true,
            args: [vec![range], fresh, bodies].concat(),
        })
    }
}
