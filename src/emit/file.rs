//! A whole file.

use serde_json::json;

use super::definitions::Definitions;
use super::dispatch;
use super::flavor::Flavor;
use super::hoisted::Hoisted;
use super::pointer::fragment;
use super::templates::Template;
use super::writer::{DIALECT, Placement, References, Style, Writer};
use crate::lower::shape::Edge;
use crate::model::text::quoted;
use crate::model::{Kind, KindName};

/// What one file holds.
pub(crate) enum FileBody<'a> {
    One(&'a Edge, Placement<'a>),
    /// Picks among the API versions of one kind.
    Versions(Vec<(&'a KindName, &'a Edge)>, Placement<'a>),
    Definitions(&'a Definitions),
    /// Picks a kind's schema by `apiVersion` and `kind`. With no address it holds the definitions itself.
    Dispatch {
        kinds: Vec<&'a Kind>,
        definitions: &'a Definitions,
        address: &'a str,
    },
}

pub(crate) fn write(templates: &[Template], style: Style, body: &FileBody, out: &mut Vec<u8>) {
    let mut hoisted = None;
    if matches!(body, FileBody::One(_, Placement::Shared) | FileBody::Versions(_, Placement::Shared)) {
        let start = out.len();
        hoisted = write_once(templates, style, body, Some(Hoisted::default()), out).map(Hoisted::counted);
        out.truncate(start);
    }
    write_once(templates, style, body, hoisted, out);
}

fn write_once<'a>(
    templates: &'a [Template],
    style: Style,
    body: &FileBody<'a>,
    hoisted: Option<Hoisted<'a>>,
    out: &mut Vec<u8>,
) -> Option<Hoisted<'a>> {
    let references = match body {
        FileBody::One(root, placement) => References::new(*placement, &templates[root.shape]),
        FileBody::Versions(versions, placement) => References::new(*placement, &templates[versions[0].1.shape]),
        FileBody::Definitions(definitions) | FileBody::Dispatch { definitions, .. } => {
            References::Named(definitions, "")
        }
    };
    let mut writer =
        Writer { templates, style, references, hoisted, base: "#".into(), steps: Vec::new(), out: std::mem::take(out) };
    writer.text("{");
    writer.member(DIALECT);
    match body {
        FileBody::One(root, _) => writer.whole(root),
        FileBody::Versions(versions, _) => write_versions(&mut writer, versions),
        FileBody::Definitions(definitions) => write_definitions(&mut writer, definitions),
        FileBody::Dispatch { kinds, definitions, address } => {
            if !kinds.is_empty() {
                writer.member(&format!("\"allOf\":{}", dispatch::within_release(kinds, address)));
            }
            if address.is_empty() {
                write_definitions(&mut writer, definitions);
            }
        }
    }
    writer.hoisted_conditions();
    writer.text("}");
    *out = writer.out;
    writer.hoisted
}

fn write_versions(writer: &mut Writer, versions: &[(&KindName, &Edge)]) {
    let mut listed: Vec<String> = versions.iter().map(|(name, _)| name.api_version()).collect();
    listed.sort();
    listed.dedup();
    writer.member(&format!(r#""type":"object","properties":{}"#, json!({"apiVersion": {"enum": listed}})));
    writer.member(if writer.style.flavor == Flavor::Structural {
        r#""allOf":["#
    } else {
        r#""required":["apiVersion"],"allOf":["#
    });
    for (index, (name, root)) in versions.iter().enumerate() {
        let is_version =
            json!({"required": ["apiVersion"], "properties": {"apiVersion": {"const": name.api_version()}}});
        writer.text(&format!(r#"{}{{"if":{is_version},"then":{{"#, if index == 0 { "" } else { "," }));
        writer.base = format!("#/allOf/{index}/then");
        writer.whole(root);
        writer.text("}}");
    }
    writer.text("]");
}

fn write_definitions(writer: &mut Writer, definitions: &Definitions) {
    writer.member("\"definitions\":{");
    for (name, edge) in &definitions.entries {
        writer.member(&quoted(name));
        writer.text(":{");
        writer.base = fragment(name);
        writer.whole(edge);
        writer.text("}");
    }
    writer.text("}");
}
