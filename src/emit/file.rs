//! A whole file.

use serde_json::json;

use super::definitions::Definitions;
use super::flavor::Flavor;
use super::pointer::fragment;
use super::templates::Template;
use super::writer::{DIALECT, Placement, References, Style, Writer};
use crate::lower::shape::Edge;
use crate::model::KindName;
use crate::model::text::quoted;

/// What one file holds.
pub(crate) enum FileBody<'a> {
    One(&'a Edge, Placement<'a>),
    /// Picks among the API versions of one kind.
    Versions(Vec<(&'a KindName, &'a Edge)>, Placement<'a>),
    Definitions(&'a Definitions),
    /// Picks a kind's schema by `apiVersion` and `kind`. With no address it holds the definitions itself.
    Dispatch {
        kinds: Vec<(&'a KindName, &'a str)>,
        definitions: &'a Definitions,
        address: &'a str,
    },
}

pub(crate) fn write(templates: &[Template], style: Style, body: &FileBody, out: &mut Vec<u8>) {
    let references = match body {
        FileBody::One(root, placement) => References::new(*placement, &templates[root.shape]),
        FileBody::Versions(versions, placement) => References::new(*placement, &templates[versions[0].1.shape]),
        FileBody::Definitions(definitions) | FileBody::Dispatch { definitions, .. } => {
            References::Named(definitions, "")
        }
    };
    let mut writer = Writer { templates, style, references, base: "#".into(), steps: Vec::new(), out };
    writer.text("{");
    writer.member(DIALECT);
    match body {
        FileBody::One(root, _) => writer.whole(root),
        FileBody::Versions(versions, _) => write_versions(&mut writer, versions),
        FileBody::Definitions(definitions) => write_definitions(&mut writer, definitions),
        FileBody::Dispatch { kinds, definitions, address } => {
            write_dispatch(&mut writer, kinds, address);
            if address.is_empty() {
                write_definitions(&mut writer, definitions);
            }
        }
    }
    writer.text("}");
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
        writer.whole(edge);
        writer.text("}");
    }
    writer.text("}");
}

/// Unlike `oneOf`, this is never ambiguous, and it passes the kinds that it does not know.
fn write_dispatch(writer: &mut Writer, kinds: &[(&KindName, &str)], address: &str) {
    let branch = |(name, type_name): &(&KindName, &str)| {
        let is_kind = json!({
            "type": "object",
            "required": ["apiVersion", "kind"],
            "properties": {"apiVersion": {"const": name.api_version()}, "kind": {"const": name.kind}},
        });
        json!({"if": is_kind, "then": {"$ref": format!("{address}{}", fragment(type_name))}})
    };
    if !kinds.is_empty() {
        writer.member("\"allOf\":");
        writer.text(&serde_json::Value::from_iter(kinds.iter().map(branch)).to_string());
    }
}
