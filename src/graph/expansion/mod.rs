//! Walks a model from its kinds, carrying the overlays' routes along, and makes a node for each distinct context.

mod context;
mod cursors;
mod effects;
mod enums;
mod lineage;
mod starts;

use std::collections::{HashMap, HashSet};

pub(crate) use self::context::Purpose;
use self::context::{Context, Inherited, Slot};
use self::cursors::Cursors;
use self::effects::{Effects, NamedField};
use self::lineage::Lineage;
use self::starts::{Starts, with_inherited};
use super::embedded;
use super::node::{Depth, Graph, Guard, Node, NodeId, Position};
use super::proof::Proof;
use crate::cel::Expression;
use crate::error::{Error, Result};
use crate::model::history::FieldHistory;
use crate::model::schema::Schema;
use crate::model::{CONFIGURATION_TYPES, Kind, Model, Origin, Role, Scope, Semantics, is_builtin_type};
use crate::overlay::item::{PlaceList, Route, RouteId};
use crate::overlay::scope::exemption::Exemption;
use crate::overlay::scope::target::Step;
use crate::overlay::{Layer, Overlays};

/// Fields within fields. Real kinds reach about 25.
const MAX_NESTING: usize = 100;
/// In one custom kind, or in all the kinds of a release. This many fit into 2 GB beside the rest of an input.
const MAX_NODES: usize = 250_000;

/// The field that a node sits in.
#[derive(Clone, Copy, Default)]
struct Owner<'a> {
    field: Option<NamedField<'a>>,
    /// What a CRD says of the field, where that is one of ObjectMeta's.
    refinement: Option<&'a Schema>,
    /// The items of a list kind are kinds themselves.
    is_list_kind: bool,
    nesting: usize,
}

/// What a node is made from.
#[derive(Clone, Copy)]
struct Subject<'a> {
    declared: &'a Schema,
    type_name: Option<&'a str>,
    kind: Option<&'a Kind>,
    owner: Owner<'a>,
}

pub(crate) struct Expansion<'a> {
    model: &'a Model,
    overlays: &'a Overlays,
    proof: Proof,
    lineage: Lineage<'a>,
    starts: Starts,
    exemptions: Vec<(&'a Route, &'a Exemption)>,
    kinds: HashMap<&'a str, &'a Kind>,
    /// Keyed by the addresses of the schema and of its refinement.
    made: HashMap<([Option<usize>; 2], Context), NodeId>,
    pub graph: Graph<'a>,
}

impl<'a> Expansion<'a> {
    pub(crate) fn new(model: &'a Model, overlays: &'a Overlays, proof: Proof) -> Self {
        let kinds = model.kinds.iter().rev().map(|kind| (kind.type_name.as_str(), kind)).collect();
        let lineage = Lineage::new(model, proof.release);
        let starts = Starts::new(overlays, model, &lineage);
        Self {
            model,
            overlays,
            proof,
            lineage,
            starts,
            exemptions: overlays.exemptions(),
            kinds,
            made: HashMap::new(),
            graph: Graph::default(),
        }
    }

    pub(crate) fn kind(&mut self, kind: &'a Kind, purpose: Purpose) -> Result<NodeId> {
        let root = self.root(&kind.type_name, Some(kind), purpose)?;
        if kind.origin == Origin::Custom && purpose == Purpose::Verdict {
            let names: HashSet<&str> =
                self.graph.nodes.iter().filter_map(|node| node.schema.stands_for.as_deref()).collect();
            let go_type = |name| Ok((name, self.helper(name, Purpose::Helper)?));
            let go_types = names.into_iter().map(go_type).collect::<Result<_>>()?;
            embedded::rewrite_rules(&mut self.graph, self.overlays, &go_types);
        }
        Ok(root)
    }

    pub(crate) fn helper(&mut self, type_name: &'a str, purpose: Purpose) -> Result<NodeId> {
        self.root(type_name, None, purpose)
    }

    fn root(&mut self, type_name: &'a str, kind: Option<&'a Kind>, purpose: Purpose) -> Result<NodeId> {
        let found = &self.model.types[type_name];
        let is_of_kubernetes = is_builtin_type(type_name) || type_name.starts_with(CONFIGURATION_TYPES);
        let is_foreign = found.semantics == Semantics::Go && !is_of_kubernetes;
        let silencer = match purpose {
            Purpose::Structure => Some(Layer::LAST),
            _ => is_foreign.then_some(Layer::BuiltIn),
        };
        let context = Context {
            inherited: Inherited::at_root(purpose, found.semantics),
            slot: Slot::at(Position::Root),
            cursors: Cursors::silenced_by(silencer),
        };
        let name = self.model.resolve(&found.schema).map_or(type_name, |(name, _)| name);
        let subject = Subject { declared: &found.schema, type_name: Some(name), kind, owner: Owner::default() };
        self.start(subject, context).map_err(|error| error.in_file(&found.file).at(type_name))
    }

    fn child(&mut self, declared: &'a Schema, mut context: Context, owner: Owner<'a>) -> Result<NodeId> {
        let type_name = self.model.resolve(declared).map(|(name, _)| name);
        let kind = type_name
            .filter(|_| owner.is_list_kind && context.slot.position == Position::Item)
            .and_then(|name| self.kinds.get(name).copied());
        if !context.cursors.entered.is_empty() && !owner.is_list_kind && context.inherited.semantics == Semantics::Go {
            self.forget_entered_places(declared, &mut context.cursors);
        }
        let key = ([Some(declared), owner.refinement].map(|schema| Some(std::ptr::from_ref(schema?).addr())), context);
        if let Some(id) = self.made.get(&key) {
            return Ok(*id);
        }
        if owner.nesting > MAX_NESTING {
            return Err(Error::new(format!("its fields nest deeper than the limit of {MAX_NESTING} levels")));
        }
        if self.graph.nodes.len() > MAX_NODES {
            return Err(Error::new(format!("it has more than the limit of {MAX_NODES} fields")));
        }
        let context = key.1.clone();
        self.made.insert(key, self.graph.nodes.len());
        self.start(Subject { declared, type_name, kind, owner }, context)
    }

    /// Those that no route at or beneath the schema asks about would only multiply its variants.
    fn forget_entered_places(&self, declared: &Schema, cursors: &mut Cursors) {
        let mut asked: Vec<PlaceList> = Vec::new();
        declared.each_reference(&mut |name| {
            let position = self.model.types.get_index_of(name);
            asked.extend(position.into_iter().flat_map(|position| &self.starts.place_lists[position]));
        });
        asked.extend(cursors.routes().flat_map(|id| self.overlays.routes[id].reach.place_lists()));
        cursors.entered.retain(|list| asked.contains(list));
    }

    /// Starts the routes of the subject's type and kind, and makes its node.
    fn start(&mut self, subject: Subject<'a>, mut context: Context) -> Result<NodeId> {
        let (routes, purpose) = (&self.overlays.routes, context.inherited.purpose);
        let named = subject.type_name.and_then(|name| self.model.types.get_full(name));
        let schema = named.map_or(subject.declared, |(_, _, found)| &found.schema);
        if let Some((_, _, found)) = named {
            context.inherited.semantics = found.semantics;
        }
        let from_type = named.map(|(position, ..)| &self.starts.routes[position]);
        let from_kind = subject.kind.map(|kind| self.routes_from_kind(kind));
        let from_embedding = schema.is_embedded_resource.then(|| self.overlays.routes_from_embedded_resources());
        // The server does not check a built-in type inside a custom resource, but the pods made from it are checked.
        let stood_for = schema.stands_for.as_ref().and_then(|name| self.model.types.get_index_of(name));
        let reaches_held_type = |id: &RouteId| {
            let is_for_updates = routes[*id].application().is_some_and(|own| own.item.is_only_for_updates());
            !routes[*id].layer.is_builtin() && !is_for_updates
        };
        let of_later_layers =
            |position: usize| self.starts.routes[position].iter().copied().filter(reaches_held_type).collect();
        let from_held_type: Option<Vec<RouteId>> = stood_for.map(of_later_layers);
        let starting =
            from_type.into_iter().chain(&from_held_type).chain(&from_kind).chain(&from_embedding).flatten().copied();
        context.cursors.start(starting.filter(|id| purpose.wants(&routes[*id])));

        let can_be_guarded = purpose == Purpose::Verdict && !schema.properties.is_empty();
        let conditions = if can_be_guarded { context.cursors.conditions(routes, &self.proof) } else { Vec::new() };
        let is_namespaced =
            subject.kind.is_some_and(|kind| kind.role == Role::Object && kind.scope != Some(Scope::Cluster));
        let exemptions = if can_be_guarded && is_namespaced { self.exemptions.clone() } else { Vec::new() };
        if conditions.is_empty() && exemptions.is_empty() {
            return self.make(subject, schema, context);
        }
        self.make_guarded(subject, schema, context, conditions, &exemptions)
    }

    /// Makes the node without the checks that some objects skip, and then with them.
    fn make_guarded(
        &mut self,
        subject: Subject<'a>,
        schema: &'a Schema,
        context: Context,
        unchecked_if: Vec<(&'a Route, &'a Expression)>,
        exemptions: &[(&'a Route, &'a Exemption)],
    ) -> Result<NodeId> {
        let mut variant = |is_checked: bool, exempt: u32| {
            let mut context = context.clone();
            context.inherited.exempt = if exemptions.is_empty() { context.inherited.exempt } else { exempt };
            if is_checked {
                context.cursors.assume_checked(&self.overlays.routes, &self.proof);
            }
            self.make(subject, schema, context)
        };
        let (id, checked) = (variant(false, u32::MAX)?, variant(true, 0)?);
        let of_exemption = |(route, exemption): &(&'a Route, &'a Exemption)| {
            (vec![(*route, &exemption.condition)], false, !(1 << exemption.number))
        };
        let mut reasons: Vec<_> = exemptions.iter().map(of_exemption).collect();
        reasons.extend((!unchecked_if.is_empty()).then_some((unchecked_if, true, u32::MAX)));
        let mut guard = Guard {
            conditions: reasons.iter().flat_map(|(conditions, ..)| conditions).copied().collect(),
            checked,
            parts: Vec::new(),
        };
        if reasons.len() > 1 {
            for (conditions, is_checked, exempt) in reasons {
                guard.parts.push(Guard { conditions, checked: variant(is_checked, exempt)?, parts: Vec::new() });
            }
        }
        self.graph.nodes[id].guard = Some(guard);
        Ok(id)
    }

    fn routes_from_kind(&self, kind: &Kind) -> Vec<RouteId> {
        let older = self.lineage.older_kinds(kind).into_iter().flat_map(|older| self.overlays.routes_from_kind(&older));
        with_inherited(self.overlays, self.overlays.routes_from_kind(kind), older)
    }

    fn make(&mut self, subject: Subject<'a>, schema: &'a Schema, mut context: Context) -> Result<NodeId> {
        let Subject { declared, type_name, kind, owner } = subject;
        let blank = Node::new(schema, context.inherited.semantics, context.slot.position);
        let off_by_default = kind.and_then(|kind| kind.off_by_default(self.proof.release));
        let mut node = Node { declared, refinement: owner.refinement, type_name, kind, off_by_default, ..blank };
        let mut arrival = context.cursors.arrive(&self.overlays.routes, &self.proof);
        arrival.ended.retain(|ended| !context.inherited.is_exempt_from(&self.overlays.routes[ended.route]));
        if arrival.stops_checks {
            context.inherited.limit_depth(Depth::Decoding);
        }
        let effects = Effects { overlays: self.overlays, proof: &self.proof, ended: &arrival.ended };
        effects.describe(&mut node, &mut context);
        effects.constrain(&mut node, &context, owner.field);

        let id = self.graph.nodes.len();
        let ends_here = ends_recursion(&node, owner);
        if ends_here {
            node.takes_unknown_fields = true;
            node.in_force.retain(|route| route.rule().is_none());
            node.warnings.clear();
        }
        self.graph.nodes.push(node);
        if !ends_here {
            self.add_children(id, &context, owner)?;
        }
        Ok(id)
    }

    fn add_children(&mut self, id: NodeId, context: &Context, outer: Owner<'a>) -> Result<()> {
        let Node { schema, type_name, kind, .. } = self.graph[id];
        let is_list_kind =
            kind.is_some_and(|kind| kind.role == Role::List) || (outer.is_list_kind && type_name.is_none());
        let owner = Owner { is_list_kind, nesting: outer.nesting + 1, refinement: None, ..outer };
        let mut fields = Vec::with_capacity(schema.properties.len());
        let required: HashSet<&String> = schema.required.iter().collect();
        for (name, declared) in &schema.properties {
            let context = self.field_context(&self.graph[id], name, required.contains(name), context);
            let field =
                type_name.map(|type_name| NamedField { type_name, history: self.history(type_name, name), declared });
            let refinement = self.graph[id].beside_reference().and_then(|own| own.properties.get(name));
            fields.push((name.as_str(), self.child(declared, context, Owner { field, refinement, ..owner })?));
        }
        self.graph.nodes[id].fields = fields;
        if let Some(element) = schema.element() {
            let context = Context {
                inherited: context.inherited,
                slot: Slot::at(if schema.items.is_some() { Position::Item } else { Position::MapValue }),
                cursors: context.cursors.step(&self.overlays.routes, |step| *step == Step::Element),
            };
            self.graph.nodes[id].element = Some(self.child(element, context, owner)?);
        }
        Ok(())
    }

    fn field_context(&self, parent: &Node<'a>, name: &str, is_required: bool, context: &Context) -> Context {
        let (routes, mut inherited) = (&self.overlays.routes, context.inherited);
        let mut cursors = context.cursors.step(routes, |step| matches!(step, Step::Field(field) if field == name));
        let trusts_required = inherited.depth == Depth::Everything
            && !inherited.ignores_required
            && inherited.semantics != Semantics::CustomWithoutDefaults;
        let slot = Slot {
            position: Position::Field,
            source_requires: trusts_required && is_required,
            is_uncertain: self.is_uncertain(parent, name),
        };
        if slot.is_uncertain {
            inherited.limit_depth(Depth::Decoding);
            cursors.silence_builtin(routes);
        }
        Context { inherited, slot, cursors }
    }

    /// A known release needs no history.
    fn history(&self, type_name: &str, field: &str) -> Option<FieldHistory> {
        if self.proof.is_known() { None } else { self.lineage.field_history(type_name, field) }
    }

    /// Whether this is a field of a built-in type that the known releases do not vouch for.
    fn is_uncertain(&self, parent: &Node, name: &str) -> bool {
        if !self.overlays.has_builtin || self.proof.is_known() {
            return false;
        }
        let is_common = parent.kind.is_some_and(|kind| {
            ["apiVersion", "kind", "metadata"].contains(&name)
                || (kind.role == Role::List && kind.origin == Origin::BuiltIn)
        });
        let builtin_type = parent.type_name.filter(|type_name| is_builtin_type(type_name) && !is_common);
        builtin_type.is_some_and(|type_name| !self.proof.vouches_for(self.history(type_name, name).as_ref()))
    }
}

/// Nothing can be written in a forbidden field, so a recursion need not go on there.
fn ends_recursion(node: &Node, owner: Owner) -> bool {
    let is_forbidden =
        node.in_force.iter().any(|route| route.keywords().is_some_and(|keywords| keywords.is_forbidden()));
    let own_type = node.declared.element().unwrap_or(node.declared).reference.as_deref();
    is_forbidden && own_type.is_some() && own_type == owner.field.map(|field| field.type_name)
}
