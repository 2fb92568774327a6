//! Cuts an object down to what a disagreement needs.

use anyhow::Result;
use serde_json::Value;

use crate::json::{child, children, remove};

/// Removes parts, the largest first, for as long as `persists` holds and up to a number of tries.
pub(super) fn shrink(mut object: Value, mut persists: impl FnMut(&Value) -> Result<bool>) -> Result<Value> {
    let mut tries = 0..600;
    loop {
        let before = object.clone();
        // Last item first, so that a removal does not move the ones still to be tried.
        let mut pending = vec![String::new()];
        while let Some(pointer) = pending.pop() {
            if tries.next().is_none() {
                return Ok(object);
            }
            let mut smaller = object.clone();
            if !matches!(&*pointer, "/apiVersion" | "/kind")
                && remove(&mut smaller, &pointer).is_some()
                && persists(&smaller)?
            {
                object = smaller;
            } else if let Some(value) = object.pointer(&pointer) {
                pending.extend(children(value).iter().map(|(key, _)| child(&pointer, key)));
            }
        }
        if object == before {
            return Ok(object);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_matters_is_left() {
        let object = json!({"kind": "K", "a": [1, {"b": "bad", "c": 2}, 3], "d": {"e": 4}});
        let shrunk = shrink(object, |object| Ok(object.to_string().contains("bad"))).unwrap();
        assert_eq!(shrunk, json!({"kind": "K", "a": [{"b": "bad"}]}));
    }

    #[test]
    fn a_part_goes_once_nothing_needs_it() {
        let valid = |object: &Value| object.get("user").is_none() || object.get("used").is_some();
        assert_eq!(shrink(json!({"user": 1, "used": 2}), |object| Ok(valid(object))).unwrap(), json!({}));
    }
}
