//! What the server checks on an update, and not on a create.
//!
//! [`pair`] finds each value's counterpart in the stored object. [`relaxing`] takes back the checks that an update does
//! not have, and [`transitions`] runs those that compare the two states, with [`changes`] to say what differs.

mod changes;
pub(super) mod pair;
mod relaxing;
mod transitions;

use self::pair::{Pair, State};
use super::KindSchema;
use super::decode::Decoded;
use super::host::RuleHost;
use crate::cel::Subject;
use crate::cel::value::Value;
use crate::field_path::Step;
use crate::overlay::file::syntax::UpdateCondition;
use crate::overlay::item::Route;

pub(super) struct Update<'v> {
    pub schema: KindSchema<'v>,
    /// The earlier manifest, which is taken to be stored.
    pub old: &'v Decoded<'v>,
    /// What applying the new manifest makes of it.
    pub new: &'v Decoded<'v>,
    /// Whether the server lets a custom resource keep a value that its schema refuses.
    pub ratchets: bool,
}

impl<'v> Update<'v> {
    pub(super) fn root(&self) -> Pair<'v> {
        let [new, old] =
            [self.new, self.old].map(|own| State { written: own.written, json: own.json, value: &own.value });
        Pair::new(self.schema.graph, self.schema.root, new, old)
    }

    /// The root, and then each value along a path for as long as the schema has one.
    fn trail(&self, path: &[Step]) -> Vec<Pair<'v>> {
        let mut steps = path.iter();
        std::iter::successors(Some(self.root()), |pair| pair.step(steps.next()?)).collect()
    }

    /// Whether the condition of a field's keyword holds, if that can be told. `above` leads down to the field's parent.
    fn holds(&self, condition: &UpdateCondition, route: &Route, above: &[Pair<'v>], field: Pair<'v>) -> Option<bool> {
        let UpdateCondition::If(expression) = condition else {
            return Some(matches!(condition, UpdateCondition::Always));
        };
        let steps_up = route.application()?.item.path.len();
        let target = if steps_up == 0 { field } else { *above.get(above.len().checked_sub(steps_up)?)? };
        let host = RuleHost::new(self.schema, route.layer, target.node);
        let variables = Subject { new: target.new.value.clone(), old: target.old.value.clone() }.variables();
        expression.tree_or_unknown().evaluate(&variables, &host).value.ok()?.truth().ok()
    }

    /// Whether the object may be in one of the entry's `exceptNamespaces`.
    fn is_exempt_from(&self, route: &Route) -> bool {
        route.reach.exemption.as_ref().is_some_and(|exemption| {
            let host = RuleHost::new(self.schema, route.layer, self.root().node);
            !matches!(exemption.condition.evaluate(&self.new.value, &host).value, Ok(Value::Bool(false)))
        })
    }
}
