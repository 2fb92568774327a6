//! Fills in the `{{ … }}` of an ApplicationSet's template.
//!
//! Of Go templates it knows fields and a few functions on them. What it does not know is not guessed.

use serde_json::Value;

use crate::render::trace::scalar_text;

/// In every key and string. None if one of them cannot be followed.
pub(super) fn fill_all(template: &Value, parameters: &Value, is_go: bool) -> Option<Value> {
    let part = |part: &Value| fill_all(part, parameters, is_go);
    match template {
        Value::String(text) => fill(text, parameters, is_go).map(Value::from),
        Value::Array(items) => items.iter().map(part).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, own)| Some((fill(key, parameters, is_go)?, part(own)?))).collect()
        }
        other => Some(other.clone()),
    }
}

fn fill(mut text: &str, parameters: &Value, is_go: bool) -> Option<String> {
    let mut filled = String::new();
    while let Some((before, (action, after))) =
        text.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
    {
        filled.push_str(if action.starts_with("- ") { before.trim_end() } else { before });
        text = if action.ends_with(" -") { after.trim_start() } else { after };
        filled += &match is_go {
            true => scalar_text(&pipeline(action.trim_start_matches("- ").trim_end_matches(" -"), parameters)?)?,
            // A name that is no parameter stays, for a chart's own templates.
            false => parameter(parameters, action.trim()).unwrap_or_else(|| format!("{{{{{action}}}}}")),
        };
    }
    Some(filled + text)
}

/// By its flat name, such as `cluster.name`, whose dots may be a part of a key.
pub(super) fn parameter(parameters: &Value, name: &str) -> Option<String> {
    let nested =
        || name.match_indices('.').find_map(|(dot, _)| parameter(parameters.get(&name[..dot])?, &name[dot + 1..]));
    parameters.get(name).and_then(scalar_text).or_else(nested)
}

fn pipeline(action: &str, parameters: &Value) -> Option<Value> {
    let operand = |word: &str| match word.strip_prefix('.') {
        Some(path) => {
            Some(path.split('.').filter(|name| !name.is_empty()).fold(parameters, |value, name| &value[name]).clone())
        }
        None => serde_json::from_str(word).ok(),
    };
    let mut piped: Option<Value> = None;
    for command in action.split('|') {
        let mut words = command.split_whitespace();
        let function = words.next()?;
        let arguments: Vec<Value> = words.map(operand).collect::<Option<Vec<_>>>()?.into_iter().chain(piped).collect();
        let texts: Vec<String> = arguments.iter().filter_map(scalar_text).collect();
        piped = Some(match (function, &arguments[..], &texts[..]) {
            (_, [], _) => operand(function)?,
            ("index", [list, Value::Number(index)], _) => list.get(index.as_u64()? as usize)?.clone(),
            ("index", [map, Value::String(key)], _) => map[key].clone(),
            ("default", [fallback, value], [_, text]) => if text.is_empty() { fallback } else { value }.clone(),
            ("normalize", _, [text]) => normalized(text).into(),
            ("lower", _, [text]) => text.to_lowercase().into(),
            ("upper", _, [text]) => text.to_uppercase().into(),
            ("toString", _, [text]) => text.clone().into(),
            ("quote", _, [text]) => Value::from(&**text).to_string().into(),
            ("replace", _, [old, new, text]) => text.replace(old, new).into(),
            ("trimPrefix", _, [start, text]) => text.strip_prefix(start).unwrap_or(text).into(),
            ("trimSuffix", _, [end, text]) => text.strip_suffix(end).unwrap_or(text).into(),
            _ => return None,
        });
    }
    piped.filter(|value| !value.is_null())
}

/// As a DNS name.
pub(super) fn normalized(text: &str) -> String {
    let fitting =
        text.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric() && !".-".contains(letter), "-");
    format!("{fitting:.253}").trim_matches(['-', '.']).to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_kinds_of_template_are_filled_and_what_is_not_known_is_not_guessed() {
        let parameters = json!({"path.basename": "My_App", "env": {"name": "prod"}, "parts": ["a", "b"]});
        assert_eq!(
            fill("{{path.basename}}-{{ env.name }}-{{ other }}", &parameters, false).unwrap(),
            "My_App-prod-{{ other }}"
        );
        let go = r#"{{ index . "path.basename" | normalize }} {{- .env.name | upper }}{{index .parts 1}}{{ .none | default "c" }}"#;
        assert_eq!(fill(go, &parameters, true).unwrap(), "my-appPRODbc");
        for unknown in ["{{ .none }}", "{{ if .env }}a{{ end }}", "{{ sha256sum .env.name }}"] {
            assert_eq!(fill(unknown, &parameters, true), None, "{unknown}");
        }
    }
}
