//! Fills in `${VAR}` as Flux does after a build, with the forms that it takes from the shell, such as `${VAR:=default}`.

use std::collections::HashMap;

use serde_json::Value;

use super::trace::{Origin, Place, Query, Site};
use crate::unknown;
use crate::wildcard::Wildcard;

const DEEPEST_NESTING: usize = 50;

#[derive(Clone, Default)]
pub(super) struct Variables {
    /// Each with where it is written, unless it is from the command line.
    values: HashMap<String, (String, Option<Site>)>,
    pub unset: Unset,
}

/// What a variable without a value becomes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Unset {
    /// Its default, or nothing.
    #[default]
    Empty,
    /// Something that the repository does not show may set it.
    Unknown,
    /// Nothing substitutes it, so it stays as it is written.
    Text,
}

/// Text after `${` that is no substitution.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Malformed;

impl Variables {
    pub(super) fn set(&mut self, name: &str, value: &str, site: Option<Site>) {
        self.values.insert(name.to_owned(), (value.replace('\n', ""), site));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn expand(&self, mut text: &str) -> Result<String, Malformed> {
        let mut expanded = String::with_capacity(text.len());
        while let Some(at) = text.find('$') {
            expanded.push_str(&text[..at]);
            text = &text[at..];
            if let Some(mut rest) = text.strip_prefix("${") {
                let value = self.substitution(&mut rest, 0)?;
                expanded.push_str(value.as_deref().unwrap_or(&text[..text.len() - rest.len()]));
                text = rest;
            } else {
                // `$$` is an escape for one `$`.
                expanded.push('$');
                text = text.strip_prefix("$$").filter(|_| self.unset != Unset::Text).unwrap_or(&text[1..]);
            }
        }
        Ok(expanded + text)
    }

    /// Reads up to the closing brace. None if the text is to stay as it is.
    fn substitution(&self, rest: &mut &str, nesting: usize) -> Result<Option<String>, Malformed> {
        const OPERATORS: [&str; 18] =
            [":=", ":-", ":?", ":+", "=", ":", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%", "%"];
        let is_length = take(rest, "#");
        let name;
        (name, *rest) =
            rest.split_at(rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len()));
        if name.is_empty() || nesting > DEEPEST_NESTING {
            return Err(Malformed);
        }
        let operator = OPERATORS.into_iter().find(|operator| !is_length && take(rest, operator)).unwrap_or_default();
        let argument = |rest: &mut &str, ends: &str| self.argument(rest, ends, operator.starts_with('/'), nesting);
        let (first, second) = match operator {
            "" | "," | ",," | "^" | "^^" => (String::new(), None),
            ":" => (argument(rest, ":}")?, take(rest, ":").then(|| argument(rest, "}")).transpose()?),
            "/" | "//" | "/#" | "/%" => {
                let sought = argument(rest, "/")?;
                *rest = rest.trim_start_matches('/');
                (sought, Some(argument(rest, "}")?))
            }
            _ => (argument(rest, "}")?, None),
        };
        if !take(rest, "}") {
            return Err(Malformed);
        }
        let value = match (self.values.get(name), self.unset) {
            (Some((value, _)), _) if !unknown::is_in(value) => value,
            (None, Unset::Empty) => "",
            (None, Unset::Text) => return Ok(None),
            _ => return Ok(Some(unknown::variable(name))),
        };
        Ok(Some(if is_length { value.len().to_string() } else { apply(operator, value, &first, second.as_deref()) }))
    }

    fn argument(&self, rest: &mut &str, ends: &str, has_escapes: bool, nesting: usize) -> Result<String, Malformed> {
        let mut argument = String::new();
        loop {
            let letter = rest.chars().next().ok_or(Malformed)?;
            if ends.contains(letter) {
                return Ok(argument);
            } else if take(rest, "${") {
                argument.extend(self.substitution(rest, nesting + 1)?);
            } else if let Some(escape) =
                [r"\/", r"\\", "$$"].into_iter().find(|escape| has_escapes && take(rest, escape))
            {
                argument.push_str(&escape[1..]);
            } else {
                argument.push(letter);
                *rest = &rest[letter.len_utf8()..];
            }
        }
    }

    /// The variable that is to blame for what became of a string.
    fn cause_in(&self, written: &str) -> Option<&Site> {
        let is_fit_for_a_name =
            |text: &str| text.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '.' | '/'));
        let mut parts = written.split("${");
        let (start, uses) = (parts.next()?, parts.filter_map(|part| part.split_once('}')).collect::<Vec<_>>());
        let is_alone = start.is_empty() && matches!(uses[..], [(_, "")]);
        uses.into_iter().find_map(|(inside, _)| {
            let name = inside.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
            let (value, site) = self.values.get(name).filter(|(value, _)| !value.is_empty())?;
            site.as_ref().filter(|_| is_alone || !is_fit_for_a_name(value) && is_fit_for_a_name(start))
        })
    }
}

fn take(text: &mut &str, start: &str) -> bool {
    text.strip_prefix(start).map(|rest| *text = rest).is_some()
}

fn apply(operator: &str, value: &str, first: &str, second: Option<&str>) -> String {
    let (initial, others) = value.split_at(value.ceil_char_boundary(1));
    let replacement = second.unwrap_or_default();
    match operator {
        "" => value.to_owned(),
        "," => initial.to_lowercase() + others,
        "^" => initial.to_uppercase() + others,
        ",," => value.to_lowercase(),
        "^^" => value.to_uppercase(),
        ":" => substring(value, first, second).unwrap_or(value).to_owned(),
        "/" => value.replacen(first, replacement, 1),
        "//" => value.replace(first, replacement),
        // Unlike the shell, Flux leaves the value as it is where the replacement is empty.
        "/#" | "/%" if replacement.is_empty() => value.to_owned(),
        "/#" => value.strip_prefix(first).map_or(value.to_owned(), |rest| format!("{replacement}{rest}")),
        "/%" => value.strip_suffix(first).map_or(value.to_owned(), |rest| format!("{rest}{replacement}")),
        "#" | "##" | "%" | "%%" => without_an_end(value, operator, &Wildcard::new(first)).to_owned(),
        // Flux reads `:?` and `:+` as defaults too.
        _ => if value.is_empty() { first } else { value }.to_owned(),
    }
}

fn substring<'v>(value: &'v str, start: &str, length: Option<&str>) -> Option<&'v str> {
    let start: isize = start.parse().ok()?;
    let start = if start < 0 {
        value.len().saturating_sub(start.unsigned_abs())
    } else {
        start.unsigned_abs().min(value.len())
    };
    let length = length.map_or(Some(usize::MAX), |length| length.parse().ok())?;
    value.get(start..start.saturating_add(length).min(value.len()))
}

/// `#` removes a start that matches, and `%` an end. Doubled, they remove the longest.
fn without_an_end<'v>(value: &'v str, operator: &str, pattern: &Wildcard) -> &'v str {
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let is_start = operator.starts_with('#');
    let removed_and_kept = cuts.map(|(start, end)| if is_start { (start, end) } else { (end, start) });
    let kept =
        removed_and_kept.filter(|(removed, _)| !removed.is_empty() && pattern.matches(removed)).map(|(_, kept)| kept);
    let chosen =
        if operator.len() == 2 { kept.min_by_key(|kept| kept.len()) } else { kept.max_by_key(|kept| kept.len()) };
    chosen.unwrap_or(value)
}

/// An object in which variables have been filled in.
pub(super) struct Substituted<O> {
    pub template: O,
    pub variables: std::sync::Arc<Variables>,
}

impl<O: Origin> Origin for Substituted<O> {
    fn place(&self, value: &Value, query: Query) -> Place {
        let place = self.template.place(value, query);
        let variable =
            place.text.as_deref().filter(|_| !query.is_about_key).and_then(|text| self.variables.cause_in(text));
        variable.map(Site::place).unwrap_or(place)
    }

    fn unpatched(&self, value: &Value) -> Option<Site> {
        self.template.unpatched(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str, unset: Unset) -> Result<String, Malformed> {
        let mut variables = Variables { unset, ..Variables::default() };
        variables.set("HOST", "web.prod.example", None);
        variables.set("EMPTY", "", None);
        variables.expand(text).map(|text| text.replace(&unknown::variable("A"), "?"))
    }

    #[test]
    fn each_form_gives_what_it_gives_in_flux() {
        let forms = include_str!("../../tests/fixtures/render/substitutions.txt").lines();
        for (form, value) in forms.filter_map(|line| line.split_once(" => ")) {
            assert_eq!(expand(form, Unset::Empty).unwrap(), value, "{form}");
        }
        for form in ["${", "${}", "${a.b}", "${A-b}", "${A:=b", "${A/b}", &"${A:=".repeat(100_000)] {
            assert_eq!(expand(form, Unset::Empty), Err(Malformed), "{form:.20}");
        }
    }

    #[test]
    fn a_variable_that_may_be_set_elsewhere_is_unknown_even_with_a_default() {
        assert_eq!(expand("${HOST%%.*}-${A:=b}-$${A}", Unset::Unknown).unwrap(), "web-?-${A}");
        assert_eq!(expand("${HOST%%.*}-${A:=b}-$$", Unset::Text).unwrap(), "web-${A:=b}-$$");
    }
}
