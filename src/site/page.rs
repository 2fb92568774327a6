//! What all pages share: templates, assets and addresses.

use std::sync::LazyLock;

use serde::Serialize;
use tera::{Context, Tera};

use crate::error::{Error, Result};

/// The section for custom resources. A minor's is named like its alias: `v1.34`.
pub(crate) const CRDS: &str = "crds";

// Tera escapes only in templates whose names end in `.html`.
const TEMPLATES: [(&str, &str); 7] = [
    ("base.html", include_str!("templates/base.html")),
    ("groups.html", include_str!("templates/groups.html")),
    ("setup.html", include_str!("templates/setup.html")),
    ("unproven.html", include_str!("templates/unproven.html")),
    ("front.html", include_str!("templates/front.html")),
    ("minor.html", include_str!("templates/minor.html")),
    ("kind.html", include_str!("templates/kind.html")),
];
pub(crate) const ASSETS: [(&str, &str); 2] =
    [("site/app.js", include_str!("assets/app.js")), ("site/style.css", include_str!("assets/style.css"))];

pub(crate) fn page_path(section: &str, schema_file: &str) -> String {
    format!("site/{section}/{}.html", schema_file.strip_suffix(".json").unwrap_or(schema_file))
}

pub(super) fn render(template: &str, page: &impl Serialize, into: &mut Vec<u8>) -> Result<()> {
    static TERA: LazyLock<Result<Tera>> = LazyLock::new(|| {
        let mut tera = Tera::new();
        tera.add_raw_templates(TEMPLATES).map_err(Error::new)?;
        Ok(tera)
    });
    let context = Context::from_serialize(page).map_err(Error::new)?;
    TERA.as_ref().map_err(Error::clone)?.render_to(template, &context, into).map_err(Error::new)
}

pub(super) fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
}
