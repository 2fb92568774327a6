//! Helpers for walking and editing JSON values by pointer.

use serde_json::Value;

/// The members of an object. Any other value has none.
pub(crate) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list. Any other value has none.
pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The members of an object or the items of a list, by key.
pub(crate) fn children(value: &Value) -> Vec<(String, &Value)> {
    let items = items(value).enumerate().map(|(index, item)| (index.to_string(), item));
    items.chain(members(value).map(|(key, member)| (key.clone(), member))).collect()
}

/// A value and all the values beneath it, each with its pointer.
pub(crate) fn descendants(value: &Value) -> Vec<(String, &Value)> {
    let mut found = vec![(String::new(), value)];
    let mut next = 0;
    while let Some((pointer, value)) = found.get(next).cloned() {
        found.extend(children(value).into_iter().map(|(key, inner)| (child(&pointer, &key), inner)));
        next += 1;
    }
    found
}

pub(crate) fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A copy of the object with another value at the pointer.
pub(crate) fn replaced(object: &Value, pointer: &str, value: Value) -> Value {
    let mut object = object.clone();
    if let Some(here) = object.pointer_mut(pointer) {
        *here = value;
    }
    object
}

pub(crate) fn remove(object: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match object.pointer_mut(parent)? {
        Value::Object(members) => members.shift_remove(&key.replace("~1", "/").replace("~0", "~")),
        Value::Array(items) => key.parse().ok().filter(|&index| index < items.len()).map(|index| items.remove(index)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_with_slashes_and_items_can_be_removed() {
        let mut object = json!({"a/~1": [1, 2], "b": 3});
        let list = child("", "a/~1");
        assert_eq!(remove(&mut object, &child(&list, "0")), Some(json!(1)));
        assert_eq!(remove(&mut object, &child(&list, "1")), None);
        assert_eq!(remove(&mut object, &list), Some(json!([2])));
        assert_eq!(object, json!({"b": 3}));
    }
}
