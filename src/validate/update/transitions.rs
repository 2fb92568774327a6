//! Walks both states of an object, and runs what compares them: `immutable`, and the rules that read `oldSelf`.

use super::Update;
use super::changes::{Change, Comparison};
use super::pair::Pair;
use crate::cel::value::Value;
use crate::cel::{Expression, Origin, Subject};
use crate::field_path::Step;
use crate::overlay::item::Route;
use crate::validate::checks::{Checker, Demander};
use crate::validate::decode::{Content, Place};
use crate::validate::diagnostic::Diagnostic;
use crate::validate::host::RuleHost;
use crate::validate::message::Message;
use crate::validate::remark::{Remark, WayOut};
use crate::validate::stored::Storer;

struct Walk<'u, 'v> {
    update: &'u Update<'v>,
    checker: Checker<'v>,
    /// From the root down to the parent of the value at hand.
    above: Vec<Pair<'v>>,
}

impl Update<'_> {
    pub(in crate::validate) fn check_transitions(&self) -> Vec<Diagnostic> {
        let mut walk = Walk { update: self, checker: Checker::new(self.schema, self.new), above: Vec::new() };
        walk.visit(self.root(), &Origin::default(), None);
        let mut diagnostics = walk.checker.diagnostics;
        if let Some(kind) = self.root().node.kind {
            for error in diagnostics.iter_mut().filter(|found| found.is_error()) {
                error.add_remark(Remark::WayOut(WayOut::of(&kind.name)));
            }
        }
        diagnostics
    }
}

impl<'v> Walk<'_, 'v> {
    /// `field` is the value's name, if it is a struct's field.
    fn visit(&mut self, pair: Pair<'v>, origin: &Origin<'v>, field: Option<&'v str>) {
        let place = Place { node: pair.node, origin: origin.clone(), content: Content::Null };
        for route in pair.node.update_checks.iter().filter(|route| !self.update.is_exempt_from(route)) {
            match route.rule() {
                Some(rule) if pair.new.exists() && pair.old.exists() => {
                    let subject = Subject { new: pair.new.value.clone(), old: pair.old.value.clone() };
                    self.run(pair, &place, &rule.expression, |own| own.run_overlay_rule(&place, &subject, route, rule));
                }
                Some(_) => {}
                None => self.check_immutable(pair, &place, field, route),
            }
        }
        self.run_crd_rules(pair, &place);
        self.above.push(pair);
        self.visit_parts(pair, origin);
        self.above.pop();
    }

    fn visit_parts(&mut self, pair: Pair<'v>, origin: &Origin<'v>) {
        if !pair.new.exists() && !pair.old.exists() {
            return;
        }
        for (index, item) in pair.items().into_iter().enumerate() {
            self.visit(item, &origin.then(Step::<&str>::Item(index)), None);
        }
        // A field that neither state writes may still differ as it is stored, like a Secret's `data`.
        let has_checks = |(_, id): &&(&str, usize)| !self.update.schema.node(*id).update_checks.is_empty();
        let mut names: Vec<&str> = pair.node.fields.iter().filter(has_checks).map(|(name, _)| *name).collect();
        for state in [pair.new, pair.old] {
            names.extend(state.value.entries().unwrap_or_default().iter().filter_map(|(key, _)| key.text().ok()));
        }
        names.sort_unstable();
        names.dedup();
        for (name, part) in names.into_iter().filter_map(|name| Some((name, pair.at(name)?))) {
            let step = pair.step_to(name);
            if !matches!(part.new.value, Value::Unknown) && !matches!(part.old.value, Value::Unknown) {
                self.visit(part, &origin.then(step), matches!(step, Step::Field(_)).then_some(name));
            }
        }
    }

    fn run_crd_rules(&mut self, pair: Pair<'v>, place: &Place<'v>) {
        let validations = pair.node.checked_schemas().flat_map(|schema| schema.validations.iter().enumerate());
        for (index, validation) in validations.filter(|(_, own)| pair.new.exists() && own.rule.reads_old_self()) {
            let old = match (validation.optional_old_self, pair.old.exists().then(|| pair.old.value.clone())) {
                (Some(true), old) => Value::optional(old),
                (_, Some(old)) => old,
                (_, None) => continue,
            };
            let subject = Subject { new: pair.new.value.clone(), old };
            self.run(pair, place, &validation.rule, |own| own.run_crd_rule(place, &subject, index, validation));
        }
    }

    /// Runs a transition rule, and adds to each of its errors what has changed.
    fn run(&mut self, pair: Pair<'v>, place: &Place, rule: &Expression, job: impl FnOnce(&mut Checker<'v>)) {
        let earlier = self.checker.diagnostics.len();
        job(&mut self.checker);
        for error in self.checker.diagnostics[earlier..].iter_mut().filter(|found| found.is_error()) {
            let own_steps = error.path.0.get(place.origin.path().0.len()..).unwrap_or_default();
            let blamed = own_steps.iter().try_fold(pair, |pair, step| pair.step(step));
            let read = if own_steps.is_empty() { rule.tree_or_unknown().fields_of("oldSelf") } else { Vec::new() };
            let read: Vec<_> = read.iter().map(|name| name.unescaped()).collect();
            let comparison = Comparison::new(self.update.schema.graph, None);
            let in_whole = |pair: Pair| comparison.first_change(Some(pair.node), pair.old.value, pair.new.value);
            let in_field = |name: &str| Some(in_whole(pair.at(name)?)?.beneath(pair.step_to(name.to_owned())));
            let change =
                if read.is_empty() { blamed.and_then(in_whole) } else { read.iter().find_map(|name| in_field(name)) };
            if let Some(change) = change {
                point_at(error, change);
            }
        }
    }

    fn check_immutable(&mut self, pair: Pair<'v>, place: &Place<'v>, field: Option<&'v str>, route: &Route) {
        let (update, parent) = (self.update, self.above.last().copied());
        // What the server fills in may depend on the fields beside this one.
        let whole = parent.filter(|_| field.is_some()).unwrap_or(pair);
        let has_no_partner = field.is_none() && !(pair.old.exists() && pair.new.exists());
        let is_in_new_item = self
            .above
            .iter()
            .zip(self.above.iter().skip(1))
            .any(|(outer, inner)| outer.node.element.is_some() && !(inner.old.exists() && inner.new.exists()));
        if whole.new.json == whole.old.json || has_no_partner || is_in_new_item || pair.node.is_made_mutable(route) {
            return;
        }
        let condition = route.keywords().and_then(|keywords| keywords.immutable.as_ref());
        if condition.and_then(|condition| update.holds(condition, route, &self.above, pair)) != Some(true) {
            return;
        }
        let host = RuleHost::of_fillings(update.schema);
        let [old, new] = [(update.old, whole.old), (update.new, whole.new)].map(|(object, state)| {
            let storer = Storer::for_update(&host, object);
            match field {
                Some(name) => storer.field_of(whole.id, name, state.json, state.value).unwrap_or(Value::Absent),
                None => storer.value(pair.id, state.json, state.value, &Origin::default()),
            }
        });
        let comparison = Comparison::new(update.schema.graph, Some(route));
        let Some(change) = comparison.first_change(Some(pair.node), &old, &new) else { return };
        let within = Some(place.origin.path()).filter(|path| !path.0.is_empty() && !change.path.is_empty());
        let message = Message::Immutable { within, when: route.immutable_when().map(str::to_owned) };
        let error = self.checker.report(place, Demander::Overlay(route), message);
        point_at(error, change);
        // The server moves a Secret's `stringData` into its `data`.
        if let [Step::Field(first), key @ ..] = &mut error.path.0[..]
            && first == "data"
            && key
                .iter()
                .try_fold(&update.new.written["stringData"], |json, step| step.of(json))
                .is_some_and(|json| !json.is_null())
        {
            *first = "stringData".into();
        }
    }
}

fn point_at(error: &mut Diagnostic, Change { path, old, new }: Change) {
    error.path.0.extend(path);
    error.add_remark(Remark::Changed { old, new });
}
