//! The keywords that the editor flavour adds. None changes a verdict.

use serde_json::{Value, json};

use super::conditions::Members;
use crate::lower::notes::{Enforced, Notes};
use crate::lower::shape::Shape;

/// It may repeat one of the `standard` keywords, which it then replaces.
pub(super) fn additions(shape: &Shape, standard: &Members) -> Members {
    let (notes, mut editor) = (&shape.notes, Members::new());
    editor.extend(notes.deprecated.clone().map(|message| ("deprecationMessage".to_owned(), message.into())));
    editor.extend(
        notes.off_by_default.iter().map(|advice| ("title".to_owned(), format!("Off by default: {advice}").into())),
    );
    if notes.values.iter().any(|(_, meaning)| meaning.is_some()) {
        add_meanings(notes, standard, &mut editor);
    }
    editor.extend(shape.extensions.iter().copied().flatten().map(|(name, value)| (name.clone(), value.clone())));
    // Not under `x-kubernetes-validations`: to a server an unset field is an error, and to an overlay it is zero.
    let unchecked = notes.rules.iter().filter(|rule| rule.enforced != Enforced::Full && rule.expression.is_some());
    let rules: Vec<Value> = unchecked.map(|rule| json!({"id": rule.id, "message": rule.message})).collect();
    if shape.is_builtin && !rules.is_empty() {
        editor.insert("x-kubeschema-unchecked".into(), rules.into());
    }
    editor
}

fn add_meanings(notes: &Notes, standard: &Members, editor: &mut Members) {
    let meanings: Value = notes.values.iter().map(|(_, meaning)| meaning.clone().unwrap_or_default()).collect();
    if standard.contains_key("enum") {
        editor.insert("enumDescriptions".into(), meanings);
    } else {
        let known = || notes.values.iter().map(|(value, _)| Value::from(value.as_str())).collect();
        let values: Value = standard.get("anyOf").map_or_else(known, |any| any[0]["enum"].clone());
        editor.insert("anyOf".into(), json!([{"enum": values, "enumDescriptions": meanings}, {}]));
    }
}
