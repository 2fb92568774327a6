//! Renders the page of the ids that `kubeschema check` prints and no kind has, such as `decode/type`.

use serde_json::{Value, json};

use super::page::{Files, data_script, render};
use crate::check::rule_ids::{can_be_skipped, meanings};
use crate::error::Result;

/// The page, and the same as a script, with which search and a kind's page explain an error.
pub(crate) fn files() -> Result<Files> {
    let entry = |(id, meaning)| json!({"id": id, "meaning": meaning, "canBeSkipped": can_be_skipped(id)});
    let entries: Vec<Value> = meanings().map(entry).collect();
    let page = render("site/ids.html".to_owned(), "ids.html", json!({"entries": entries}))?;
    Ok(vec![page, data_script("site/ids.js".to_owned(), &entries)])
}
