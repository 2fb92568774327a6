//! Looking up a field, a key or an item. Each answer is an optional value.

use serde_json::{Value, json};

use super::cases::{Cases, Leaf};
use super::state::{Reading, Rewriter};
use crate::cel::{Access, Expr, Function};
use crate::graph::defaults::Null;
use crate::graph::node::{Need, Node, NodeId};
use crate::model::schema::Encoding;
use crate::model::{Kind, Scope};
use crate::overlay::file::syntax::Filled;
use crate::overlay::policy::request_fields;
use crate::overlay::policy::rules::Admission;

impl Rewriter<'_, '_> {
    pub(super) fn look_up(&mut self, owner: &Leaf, key: &Leaf) -> Cases {
        let name = if let Leaf::Constant(Value::String(name)) = key { Some(name.as_str()) } else { None };
        let (key_expr, node) = (self.expression(key), self.node(owner));
        match (owner, name, self.reading) {
            (Leaf::Optional(None), ..) => Leaf::NONE.into(),
            (Leaf::Optional(Some(inner)), ..) => self.look_up(inner, key),
            // As in `oldObject.?spec`. Only reading from null is an error.
            (Leaf::Constant(Value::Null), ..) => Leaf::NONE.into(),
            (Leaf::Constant(Value::Object(entries)), Some(name), Reading::Policy(..))
                if entries.get(name) == Some(&Value::Null) =>
            {
                Leaf::Unknown.into()
            }
            (Leaf::Constant(Value::Object(entries)), Some(name), _) => optional(entries.get(name).cloned()),
            (Leaf::List(items), ..) if let Leaf::Constant(index) = key => {
                Leaf::Optional(index.as_u64().and_then(|index| items.get(index as usize)).cloned().map(Box::new)).into()
            }
            (Leaf::Computed(Expr::Map(entries)), Some(name), _)
                if entries.iter().all(|[key, _]| key.as_text().is_some()) =>
            {
                let entry = entries.iter().rfind(|[key, _]| key.as_text() == Some(name));
                let value = entry.map(|[_, value]| Leaf::computed(value.clone()));
                Leaf::Optional(value.map(Box::new)).into()
            }
            (Leaf::Joined(parts), ..) if !self.is_list(owner) => self.look_up_in_turn(parts, key),
            (Leaf::Joined(parts), ..) => {
                let first = self.look_up(&parts[0], key);
                self.then(&first, &mut |_, found| {
                    if *found == Leaf::NONE { Leaf::Unknown } else { found.clone() }.into()
                })
            }
            (Leaf::Variables, Some(name), Reading::Policy(admission, _)) => self.variable(admission, name),
            (Leaf::Request, Some(name), Reading::Policy(_, kind)) => self.request(kind, name),
            (Leaf::Blank(id), Some(name), _) => {
                optional(self.graph[*id].field(name).and_then(|id| self.graph[id].default).cloned())
            }
            (Leaf::Items(list, item), ..) => self.item(list, &key_expr, Some(*item)),
            (Leaf::Place(list, _), ..) if self.is_list(owner) => {
                self.item(list, &key_expr, node.and_then(|node| node.element))
            }
            (Leaf::Place(owner, Some(id)), Some(name), _) if !self.graph[*id].is_map() => self.field(owner, *id, name),
            (Leaf::Place(..), None, _) if node.is_some_and(|node| node.is_go() && !node.is_map()) => {
                Leaf::Unknown.into()
            }
            (Leaf::Place(undeclared, None), Some(name), _) => {
                let value = Leaf::Place(undeclared.clone().field(name), None);
                self.either(undeclared.clone().has(name), value.some(), Leaf::NONE)
            }
            (Leaf::Place(map, _), ..) if node.is_some_and(Node::is_map) => {
                let value = Leaf::Place(
                    map.clone().call(Function::Index, [key_expr.clone()]),
                    node.and_then(|node| node.element),
                );
                self.either(key_expr.call(Function::In, [map.clone()]), value.some(), Leaf::NONE)
            }
            _ => self.call(Function::OptionalIndex, &[owner.clone(), key.clone()]).into(),
        }
    }

    fn look_up_in_turn(&mut self, maps: &[Leaf], key: &Leaf) -> Cases {
        let Some((first, later)) = maps.split_first() else { return Leaf::NONE.into() };
        let found = self.then(&first.clone().into(), &mut |this, map| this.look_up(map, key));
        self.then(&found, &mut |this, found| {
            if *found == Leaf::NONE { this.look_up_in_turn(later, key) } else { found.clone().into() }
        })
    }

    fn item(&mut self, list: &Expr, index: &Expr, item: Option<NodeId>) -> Cases {
        let is_there = list.clone().call(Function::Size, []).call(Function::Greater, [index.clone()]);
        self.either(is_there, Leaf::Place(list.clone().call(Function::Index, [index.clone()]), item).some(), Leaf::NONE)
    }

    fn variable(&mut self, admission: &Admission, name: &str) -> Cases {
        let Some((_, variable)) = admission.policy.variables.iter().find(|(own, _)| own == name) else {
            return Leaf::NONE.into();
        };
        // It sees none of the names around its use.
        let outer = std::mem::take(&mut self.names);
        let value = self.cases(variable.tree_or_unknown());
        self.names = outer;
        self.then(&value, &mut |_, leaf| leaf.clone().some().into())
    }

    fn request(&mut self, kind: &Kind, field: &str) -> Cases {
        if field == "name" || field == "namespace" && kind.scope == Some(Scope::Namespaced) {
            let metadata = self.read(&self.subject(), &Leaf::constant("metadata"));
            return self.then(&metadata, &mut |this, metadata| this.look_up(metadata, &Leaf::constant(field)));
        }
        request_fields(kind).get(field).map_or(Leaf::Unknown.into(), |value| optional(Some(value.clone())))
    }

    fn field(&mut self, owner: &Expr, id: NodeId, name: &str) -> Cases {
        let (parent, declared) = (&self.graph[id], self.graph[id].field(name));
        let place = Leaf::Place(owner.clone().field(name), declared);
        let is_written = owner.clone().has(name);
        match (self.reading, declared.map(|field| &self.graph[field])) {
            (Reading::Policy(_, kind), _) if id == self.root && name == "kind" => optional(Some(json!(kind.name.kind))),
            (Reading::Policy(_, kind), _) if id == self.root && name == "apiVersion" => {
                optional(Some(json!(kind.name.api_version())))
            }
            (Reading::Go(_), field) => self.go_field(is_written, place, field, self.go_node(parent, name)),
            _ if self.mutated.contains(&(id, name)) => Leaf::Unknown.into(),
            (_, Some(field)) if field.is_uncertain || field.is_rewritten => Leaf::Unknown.into(),
            (_, Some(field)) if field.is_dropped => Leaf::NONE.into(),
            (_, Some(field)) if field.is_go() => self.stored_field(owner, is_written, place, field),
            (_, None) if parent.is_go() && parent.fields.is_empty() => Leaf::Unknown.into(),
            (_, None) if parent.is_go() || !parent.takes_unknown_fields => Leaf::NONE.into(),
            // A policy sees a null that is kept, which our rules cannot tell from a missing field.
            (_, Some(field)) if field.defaults.null == Null::Kept => {
                self.either(is_written, place.some(), Leaf::Unknown)
            }
            _ => self.either(is_written, place.some(), Leaf::NONE),
        }
    }

    /// A field of a built-in type, after the server has filled in what it will.
    fn stored_field(&mut self, owner: &Expr, is_written: Expr, place: Leaf, field: &Node) -> Cases {
        let is_collection = field.element.is_some() && !field.is_struct();
        let filling = match field.filled {
            Some(Filled::With(expression)) => expression.tree().ok().map(|tree| self.filling(tree, owner)),
            Some(Filled::Somehow) => Some(Leaf::Unknown.into()),
            _ if field.is_struct() && !field.is_pointer => return place.some().into(),
            // The default is for validation, which does not say that it is stored.
            _ => field.default.map(|_| Leaf::Unknown.into()),
        };
        let read_if_unset = field.default.unwrap_or(field.defaults.zero).clone();
        // A field with a default counts as set, so only another value shows that it was written.
        let is_written = match (field.default, &place) {
            (Some(default), Leaf::Place(value, _)) => value.clone().call(Function::NotEqual, [Expr::of(default)]),
            _ => is_written,
        };
        match filling {
            None | Some(Cases::Only(Leaf::Unknown)) if field.need != Need::Optional && !is_collection => {
                place.some().into()
            }
            None if field.need != Need::Optional => place.some().into(),
            None => self.either(is_written, place.some(), Leaf::NONE),
            Some(Cases::Only(Leaf::Constant(value))) if value == read_if_unset => place.some().into(),
            Some(Cases::Only(Leaf::Unknown)) if is_collection => {
                self.either(is_written, Leaf::Joined(vec![place, Leaf::Unknown]).some(), Leaf::Unknown)
            }
            Some(filling) if is_collection => {
                self.then(&filling, &mut |this, more| this.extended(&is_written, &place, more))
            }
            Some(filling) => self.branch(is_written, |this, is_written| match is_written {
                true => place.clone().some().into(),
                false => this.then(&filling, &mut |_, value| match value {
                    Leaf::Constant(Value::Null) => Leaf::NONE.into(),
                    Leaf::Constant(value) if *value == read_if_unset => place.clone().some().into(),
                    other => other.clone().some().into(),
                }),
            }),
        }
    }

    /// A list or a map with what the server adds to it.
    fn extended(&mut self, is_written: &Expr, place: &Leaf, more: &Leaf) -> Cases {
        let (more, is_there) = match (more, place) {
            (Leaf::Constant(Value::Null), _) => {
                return self.either(is_written.clone(), place.clone().some(), Leaf::NONE);
            }
            (Leaf::Computed(other @ Expr::Select(owner, name, Access::Read)), Leaf::Place(_, node)) => {
                (Leaf::Place(other.clone(), *node), Expr::any([is_written.clone(), owner.clone().has(name)]))
            }
            (Leaf::Computed(Expr::List(items)), _) => {
                (Leaf::List(items.iter().cloned().map(Leaf::Computed).collect()), Expr::TRUE)
            }
            _ => (more.clone(), Expr::TRUE),
        };
        self.either(is_there, Leaf::Joined(vec![place.clone(), more]).some(), Leaf::NONE)
    }

    /// An overlay's own expression on the field's parent, which needs no rewriting.
    fn filling(&mut self, expr: &Expr, owner: &Expr) -> Cases {
        let mut meanings =
            vec![("self", owner.clone()), ("object", Expr::variable("self")), ("unknown", Expr::UNKNOWN)];
        meanings.extend(self.account.variables().map(|(name, value)| (name, Expr::literal(value))));
        let placed = |part: &Expr| {
            meanings.iter().fold(part.clone(), |part, (name, meaning)| part.replacing(&Expr::variable(name), meaning))
        };
        match (expr, expr.constant()) {
            (_, Ok(value)) => Leaf::Constant(value).into(),
            (Expr::Conditional(parts), _) => {
                let [test, then, otherwise] = &**parts;
                self.branch(placed(test), |this, outcome| this.filling(if outcome { then } else { otherwise }, owner))
            }
            _ => Leaf::computed(placed(expr)).into(),
        }
    }

    /// The field of the Go type that a part of a custom resource stands for.
    fn go_node(&self, parent: &Node, name: &str) -> Option<NodeId> {
        let Reading::Go(types) = self.reading else { return None };
        self.graph[*types.get(parent.schema.stands_for.as_deref()?)?].field(name)
    }

    fn go_field(&mut self, is_written: Expr, place: Leaf, field: Option<&Node>, go: Option<NodeId>) -> Cases {
        let go = go.map(|id| &self.graph[id]);
        let unset =
            Leaf::Optional(go.and_then(|go| go.default).map(|default| Box::new(Leaf::Constant(default.clone()))));
        let (Some(field), Leaf::Place(value, _)) = (field, &place) else { return unset.into() };
        let is_set = match go.filter(|go| !go.is_pointer && !go.is_struct() && !field.is_go()) {
            Some(go) if go.element.is_some() => {
                value.clone().call(Function::Size, []).call(Function::Greater, [Expr::Literal(0.into())])
            }
            Some(go) if go.schema.encoding.is_none() => {
                value.clone().call(Function::NotEqual, [Expr::of(go.defaults.zero)])
            }
            _ => Expr::TRUE,
        };
        self.branch(is_written, |this, is_written| match is_written {
            true => this.either(is_set.clone(), place.clone().some(), unset.clone()),
            false => unset.clone().into(),
        })
    }

    /// What reading gives where looking up finds nothing.
    fn missing(&self, owner: &Leaf, key: &Leaf) -> Leaf {
        let zero = |id: NodeId| {
            if self.graph[id].is_struct() {
                Leaf::Blank(id)
            } else {
                Leaf::Constant(self.graph[id].defaults.zero.clone())
            }
        };
        let name = if let Leaf::Constant(Value::String(name)) = key { name.as_str() } else { "" };
        match (self.reading, owner) {
            // The parameters' own CRD may have a default for it.
            (Reading::Policy(admission, _), Leaf::Constant(Value::Object(_)))
                if !admission.params.is_stored && !admission.params.object.is_null() =>
            {
                Leaf::Unknown
            }
            (Reading::Policy(..), _) => Leaf::Error,
            (Reading::Go(_), Leaf::Blank(id) | Leaf::Place(_, Some(id))) => {
                let node = &self.graph[*id];
                self.go_node(node, name).or(node.field(name)).or(node.element).map_or(Leaf::Unknown, zero)
            }
            (Reading::Go(_), _) => Leaf::Unknown,
        }
    }

    pub(super) fn read(&mut self, owner: &Leaf, key: &Leaf) -> Cases {
        let found = self.look_up(owner, key);
        self.then(&found, &mut |this, found| match found {
            _ if matches!(owner, Leaf::Optional(_)) => found.clone().into(),
            Leaf::Optional(Some(value)) => (**value).clone().into(),
            Leaf::Optional(None) => this.missing(owner, key).into(),
            _ => this.call(Function::Index, &[owner.clone(), key.clone()]).into(),
        })
    }

    pub(super) fn has(&mut self, owner: &Leaf, key: &Leaf) -> Cases {
        let found = self.look_up(owner, key);
        self.then(&found, &mut |this, found| match found {
            Leaf::Optional(value) => Leaf::constant(value.is_some()).into(),
            optional => this.call(Function::HasValue, std::slice::from_ref(optional)).into(),
        })
    }

    pub(super) fn is_quantity(&self, leaf: &Leaf) -> bool {
        self.node(leaf).is_some_and(|node| node.schema.encoding == Some(Encoding::Quantity))
    }
}

fn optional(value: Option<Value>) -> Cases {
    Leaf::Optional(value.map(|value| Box::new(Leaf::Constant(value)))).into()
}
