//! One manifest as the changes to another, which is how a page holds hundreds of them. `assets/examples.js` reads these.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::field_path::{Step, remove, set};

/// In bytes of JSON. A list of a thousand items shows nothing.
const LONGEST: usize = 900;
/// A script reads every number as a double.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

/// Each is relative to one object in the manifest.
#[derive(Serialize)]
pub(super) struct Changes(Vec<Change>);

/// It is written as `[up, step, …, value]`.
struct Change {
    /// How many steps its path first goes up from that object.
    up: usize,
    down: Vec<Step>,
    /// Null removes the field.
    value: Value,
}

impl Change {
    fn path(&self, object: &[Step]) -> Vec<Step> {
        [&object[..object.len() - self.up], &self.down].concat()
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([self.up.into()].into_iter().chain(in_json(&self.down)).chain([self.value.clone()]))
    }
}

pub(super) fn in_json(path: &[Step]) -> Vec<Value> {
    let step = |step: &Step| match step {
        Step::Field(name) | Step::Key(name) => Value::from(name.as_str()),
        Step::Item(index) => Value::from(*index),
    };
    path.iter().map(step).collect()
}

impl Changes {
    pub(super) fn between(old: &Value, new: &Value, object: &[Step]) -> Self {
        let relative = |(path, value): (Vec<Step>, Value)| {
            let shared = in_json(&path).iter().zip(in_json(object)).take_while(|(a, b)| **a == *b).count();
            Change { up: object.len() - shared, down: path[shared..].to_vec(), value }
        };
        Self(differences(old, new, &[]).into_iter().map(relative).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn applied_to(&self, manifest: &Value, object: &[Step]) -> Value {
        let mut manifest = manifest.clone();
        for change in &self.0 {
            let (path, value) = (change.path(object), &change.value);
            if value.is_null() { remove(&mut manifest, &path) } else { set(&mut manifest, &path, value.clone()) }
        }
        manifest
    }

    /// Without each change that `holds` does not need. A later item needs the earlier ones, so the last goes first.
    pub(super) fn fewest(mut self, manifest: &Value, object: &[Step], holds: impl Fn(&Value) -> bool) -> Self {
        for position in (0..self.0.len()).rev() {
            let change = self.0.remove(position);
            let leaves_a_gap = match change.path(object).split_last() {
                Some((Step::Item(_), list)) => {
                    self.0[position..].iter().any(|later| later.path(object).starts_with(list))
                }
                _ => false,
            };
            if leaves_a_gap || !holds(&self.applied_to(manifest, object)) {
                self.0.insert(position, change);
            }
        }
        self
    }

    /// Whether it is short, and a script can print it as YAML that means the same.
    pub(super) fn can_be_shown(&self) -> bool {
        let json = serde_json::to_value(self).unwrap_or_default();
        json.to_string().len() <= LONGEST && is_printable(&json)
    }
}

fn is_printable(value: &Value) -> bool {
    // JSON escapes the lower control characters, and leaves the ones that YAML refuses or reads as line ends.
    let is_plain = |text: &str| {
        !text.contains(|letter| matches!(letter, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}'))
    };
    match value {
        Value::Number(number) => number.as_f64().is_some_and(|number| number.abs() < LARGEST_EXACT),
        Value::String(text) => is_plain(text),
        Value::Array(items) => items.iter().all(is_printable),
        Value::Object(entries) => entries.iter().all(|(key, value)| is_plain(key) && is_printable(value)),
        Value::Null | Value::Bool(_) => true,
    }
}

/// The paths at which `new` differs, each with its value there.
fn differences(old: &Value, new: &Value, path: &[Step]) -> Vec<(Vec<Step>, Value)> {
    let beneath = |step: Step| {
        let [old, new] = [old, new].map(|value| step.of(value).unwrap_or(&Value::Null));
        differences(old, new, &[path, &[step]].concat())
    };
    match (old, new) {
        _ if old == new => Vec::new(),
        (Value::Object(old), Value::Object(new)) => {
            let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
            keys.flat_map(|key| beneath(Step::Field(key.clone()))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() <= new.len() && !new.contains(&Value::Null) => {
            (0..new.len()).flat_map(|index| beneath(Step::Item(index))).collect()
        }
        _ => vec![(path.to_vec(), new.clone())],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn changes_are_relative_to_an_object_and_give_the_new_manifest() {
        let old = json!({"spec": {"ports": [{"port": 1, "name": "a"}], "type": "NodePort"}});
        let new = json!({"spec": {"ports": [{"port": 2}, {"port": 3}], "type": "ClusterIP"}});
        let object = [Step::Field("spec".into()), Step::Field("ports".into()), Step::Item(0)];
        let changes = Changes::between(&old, &new, &object);
        let written = json!([[0, "port", 2], [0, "name", null], [1, 1, {"port": 3}], [2, "type", "ClusterIP"]]);
        assert_eq!(serde_json::to_value(&changes).unwrap(), written);
        assert_eq!(changes.applied_to(&old, &object), new);

        let needed = changes.fewest(&old, &object, |manifest| manifest["spec"]["type"] == "ClusterIP");
        assert_eq!(serde_json::to_value(needed).unwrap(), json!([[2, "type", "ClusterIP"]]));
    }
}
