//! Renders a page from its template, and names the paths of the site's pages and assets.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use tera::{Context, Tera};

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::is_safe_file_name;

/// The section for custom resources. A minor's is named like its alias: `v1.34`.
pub(crate) const CRDS: &str = "crds";
/// In bytes. A page that would be larger says less.
pub(super) const LARGEST_PAGE: usize = 950_000;

/// A path from the root of the tree, and the bytes.
pub(crate) type File = (String, Vec<u8>);
pub(crate) type Files = Vec<File>;

/// Tera escapes only in templates whose names end in `.html`.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/site/templates");

// One script, since a page opened from the disk can have no modules.
const SCRIPT: &str = concat!(
    include_str!("assets/common.js"),
    include_str!("assets/messages.js"),
    include_str!("assets/pasted.js"),
    include_str!("assets/places.js"),
    include_str!("assets/explain.js"),
    include_str!("assets/examples.js"),
    include_str!("assets/rules.js"),
    include_str!("assets/fields.js"),
    include_str!("assets/kinds.js"),
    include_str!("assets/lookup.js"),
    include_str!("assets/errors.js"),
    include_str!("assets/results.js"),
    include_str!("assets/search.js"),
    include_str!("assets/changes.js"),
    include_str!("assets/page.js"),
);

/// The script and the styles, which every page loads.
pub(crate) fn assets() -> Files {
    let sources = [("site/app.js", SCRIPT), ("site/style.css", include_str!("assets/style.css"))];
    sources.map(|(path, source)| (path.to_owned(), without_comments(source).into_bytes())).into()
}

/// Types and comments are a third of the script. This drops the lines that hold nothing else, and all indentation, so
/// no text in the sources may span lines.
fn without_comments(source: &str) -> String {
    let mut is_in_comment = false;
    let is_code = |line: &&str| {
        let is_whole_comment = line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        let is_comment = is_in_comment || is_whole_comment;
        is_in_comment = is_comment && !line.ends_with("*/");
        !is_comment && !line.is_empty() && !line.starts_with("//")
    };
    source.lines().map(str::trim).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn stem(schema_file: &str) -> &str {
    schema_file.strip_suffix(".json").unwrap_or(schema_file)
}

pub(crate) fn page_path(section: &str, schema_file: &str) -> String {
    format!("site/{section}/{}.html", stem(schema_file))
}

pub(super) fn project_path(name: &str) -> String {
    format!("site/projects/{}.html", slug(name))
}

pub(super) fn profile_path(name: &str) -> String {
    format!("site/profiles/{}.html", slug(name))
}

/// A source's name may be any text. This is fit for a file's.
pub(crate) fn slug(name: &str) -> String {
    const LONGEST: usize = 100;
    if is_safe_file_name(name) && name.len() <= LONGEST { name.to_owned() } else { Digest::of(name).short(8) }
}

/// The end of a link to a field.
pub(super) fn anchor(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'[').remove(b']');
    if path.is_empty() { String::new() } else { format!("#.{}", utf8_percent_encode(path, RESERVED)) }
}

/// Data as a script, since a page opened from the disk may not fetch.
pub(super) fn data_script(path: String, data: &impl Serialize) -> File {
    let text = format!("(window.kubeschemaData ??= {{}})[{}] = {};\n", json!(path), json!(data));
    (path, text.into_bytes())
}

pub(super) fn render(path: String, template: &str, mut page: Value) -> Result<File> {
    static TERA: LazyLock<Result<Tera>> = LazyLock::new(|| {
        let mut tera = Tera::new();
        let templates = TEMPLATES.files().filter_map(|file| file.path().to_str().zip(file.contents_utf8()));
        tera.add_raw_templates(templates).map_err(Error::new)?;
        Ok(tera)
    });
    // Links are relative, so that the site works at any address.
    page["root"] = "../".repeat(path.matches('/').count()).into();
    let context = Context::from_serialize(&page).map_err(Error::new)?;
    let html = TERA.as_ref().map_err(Error::clone)?.render(template, &context).map_err(Error::new)?;
    Ok((path, html.into_bytes()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_lines_of_comment_are_dropped() {
        let source = "// a\n/** b */\nlet c =\n  /** @type {D} */ (e)\n  * f;\n\n/**\n * g\n */\nh(); // i\n";
        assert_eq!(super::without_comments(source), "let c =\n/** @type {D} */ (e)\n* f;\nh(); // i\n");
    }
}
