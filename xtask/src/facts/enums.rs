//! Finds the enums that servers list and also enforce. Upstream's published spec has none.
//!
//! These intersect with the written enums, so whatever is in doubt is left open.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::probe::{Prober, Setting};
use super::recorded::Recorded;
use super::{Args, Field, Timeline, path_of, pointers, print_field, print_file};
use crate::lab::NEWEST;
use crate::oracle::{Cause, Verdict};
use crate::schema::{Place, Step, Type, path_text};
use crate::setup::Setup;
use crate::tool::Tool;
use crate::workspace;

const TASK: &str = "enums";
const WRONG: &str = "Unlisted";
/// A check may depend on the field's neighbours, so each place is tried in several objects.
const SETTINGS: usize = 4;

type Values = BTreeSet<String>;

/// A kind as `group/Kind`, and the path of each step from it down to a struct.
type Location = (String, Vec<String>);

/// An enum as one release enforces it.
struct Closed {
    values: Values,
    /// The places where it does not.
    except: Values,
}

#[derive(Default)]
struct Enum {
    /// What this release and newer ones list.
    listed: Values,
    timeline: Timeline<Closed>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, pointers) = (Tool::find()?, Recorded::load(pointers::TASK)?);
    let mut enums: BTreeMap<Field, Enum> = BTreeMap::new();
    // Newer specs list more enums, which older servers may enforce all the same.
    for &release in args.mode.releases().iter().rev() {
        let server = args.lab.server(release)?;
        let setup = Setup::built_in(&tool, &server)?;
        let prober = Prober::new(&server.oracle, &setup)?;
        for (slot, mut places) in prober.places() {
            places.retain(|place| place.schema.type_ == Type::String);
            let Some(first) = places.first() else { continue };
            let (field, is_item) = ((slot.0.to_owned(), slot.1.to_owned()), first.is_item());
            let empty_is_a_value = is_item || pointers.pointer(&field, release) == Some(true);
            let found = enums.entry((field.0, if is_item { field.1 + "[]" } else { field.1 })).or_default();
            let listed = first.schema.enum_values().iter().filter_map(Value::as_str);
            found.listed.extend(listed.filter(|value| !value.is_empty()).map(str::to_owned));
            found.timeline.insert(release, probe(&prober, &places, &found.listed, empty_is_a_value)?);
        }
        let closed = enums.values().filter(|found| matches!(found.timeline.get(&release), Some(Some(_))));
        eprintln!("{release}: {} enums are enforced", closed.count());
    }
    if args.mode.newest {
        let recorded = newest_facts(&Recorded::load(TASK)?, enums.keys())?;
        let found = newest_facts(&Recorded::parse(&print(&enums))?, enums.keys())?;
        return Ok(workspace::agrees_on_newest(&path_of(TASK)?, &recorded, &found));
    }
    args.mode.update(&path_of(TASK)?, &print(&enums))
}

/// What a file says of these fields in the newest release.
fn newest_facts<'f>(file: &Recorded, fields: impl Iterator<Item = &'f Field>) -> Result<BTreeSet<String>> {
    let mut lines = BTreeSet::new();
    for field @ (type_name, path) in fields {
        for fact in file.facts(field, NEWEST) {
            let values = Values::deserialize(&fact.keywords["enum"])?;
            lines.insert(format!("{type_name}.{path}: {} except {}", print_list(&values), print_list(fact.except)));
        }
    }
    Ok(lines)
}

/// `except` belongs to an entry, so a type has one entry for each set of exceptions.
fn print(enums: &BTreeMap<Field, Enum>) -> String {
    let mut entries: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((type_name, path), Enum { timeline, .. }) in enums {
        for except in timeline.values().flatten().map(|closed| &closed.except).collect::<BTreeSet<_>>() {
            let values = timeline.iter().map(|(&release, closed)| {
                (release, closed.as_ref().filter(|closed| closed.except == *except).map(|closed| &closed.values))
            });
            let line = print_field(path, &values.collect(), |values| format!("enum: {}", print_list(values)));
            let except = if except.is_empty() { String::new() } else { format!("\nexcept: {}", print_list(except)) };
            entries.entry(format!("type: {type_name}{except}")).or_default().extend(line);
        }
    }
    print_file(TASK, entries)
}

/// What one release takes in a field, if it refuses other values anywhere.
fn probe<'s>(
    prober: &Prober<'s>,
    places: &[Place<'s>],
    listed: &Values,
    empty_is_a_value: bool,
) -> Result<Option<Closed>> {
    let (mut values, mut enforced, mut open) = (Values::new(), BTreeSet::new(), BTreeSet::new());
    for place in places.iter().filter(|_| !listed.is_empty()) {
        let settings = prober.settings(place, SETTINGS)?;
        let location = location(place);
        let Some(check) = Check::find(prober, &settings, listed)? else {
            // A place that the server forbids outright is no exception: no valid object has it.
            if settings.first().is_none_or(|setting| setting.verdict == Verdict::Accept) {
                open.insert(location);
            }
            continue;
        };
        enforced.insert(location);
        // The server's message often names values that its spec leaves out.
        for value in listed.union(&check.named) {
            if !values.contains(value) && !check.refuses(prober, value)? {
                values.insert(value.clone());
            }
        }
        for setting in settings.iter().filter(|_| empty_is_a_value) {
            if !values.contains("") && ask(prober, setting, "")? == Verdict::Accept {
                values.insert(String::new());
            }
        }
    }
    Ok((!values.is_empty()).then(|| Closed { values, except: exceptions(&open, &enforced) }))
}

/// The server's check of an enum at one place.
struct Check<'a, 's> {
    /// Each with the signatures of the causes that quote a wrong value there.
    settings: Vec<(&'a Setting<'s>, BTreeSet<String>)>,
    named: Values,
}

impl<'a, 's> Check<'a, 's> {
    /// Finds one if every setting refuses every sort of wrong value.
    fn find(prober: &Prober, settings: &'a [Setting<'s>], listed: &Values) -> Result<Option<Self>> {
        let mut check = Self { settings: Vec::new(), named: Values::new() };
        for setting in settings {
            let Verdict::Reject(mut causes) = ask(prober, setting, WRONG)? else { return Ok(None) };
            causes.retain(|cause| cause.message.contains(WRONG));
            let signatures =
                &causes.iter().map(Cause::signature).collect::<BTreeSet<_>>() - &setting.verdict.signatures();
            if signatures.is_empty() {
                return Ok(None);
            }
            check.settings.push((setting, signatures));
            check.named.extend(offered_values(&causes));
        }
        // Some sets ignore case, and some take any name with a domain.
        let mut recased = listed.iter().flat_map(|value| [value.to_lowercase(), value.to_uppercase()]);
        let recased = recased.find(|value| !listed.contains(value) && !check.named.contains(value));
        let Some(setting) = settings.first() else { return Ok(None) };
        for wrong in recased.into_iter().chain(["example.com/unlisted".to_owned()]) {
            if ask(prober, setting, &wrong)? == Verdict::Accept {
                return Ok(None);
            }
        }
        Ok(Some(check))
    }

    /// A value that only draws other causes may be valid beside other neighbours.
    fn refuses(&self, prober: &Prober, value: &str) -> Result<bool> {
        for (setting, signatures) in &self.settings {
            if !signatures.is_subset(&ask(prober, setting, value)?.signatures()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn ask(prober: &Prober, setting: &Setting, value: &str) -> Result<Verdict> {
    prober.oracle.ask(&setting.site.with(&setting.object, json!(value)))
}

/// The values that a message about the wrong value offers instead.
fn offered_values(causes: &[Cause]) -> Values {
    let offers =
        causes.iter().filter_map(|cause| cause.message.strip_prefix(&format!("Unsupported value: \"{WRONG}\"")));
    offers
        .flat_map(|offer| offer.split('"').skip(1).step_by(2))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn location(place @ Place { kind, .. }: &Place) -> Location {
    let group = if kind.group.is_empty() { "core" } else { kind.group };
    let field = place.steps.iter().rposition(|step| *step != Step::Each).unwrap_or_default();
    (format!("{group}/{}", kind.name), (1..=field).map(|depth| path_text(&place.steps[..depth])).collect())
}

/// The open locations as places for `except`, each widened as far as it can be without covering an enforced one.
fn exceptions(open: &BTreeSet<Location>, enforced: &BTreeSet<Location>) -> Values {
    let place = |(kind, paths): &Location| {
        let rivals: Vec<_> = enforced.iter().filter(|(other, _)| other == kind).map(|(_, paths)| paths).collect();
        let widest = paths.iter().find(|path| rivals.iter().all(|rival| !rival.contains(path))).or(paths.last());
        widest.filter(|_| !rivals.is_empty()).map_or(kind.clone(), |path| format!("{kind}:{path}"))
    };
    open.iter().map(place).collect()
}

fn print_list(values: &Values) -> String {
    let is_plain = |text: &str| {
        let is_keyword = ["true", "false", "null"].contains(&&*text.to_lowercase());
        text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric) && !is_keyword
    };
    let words = values.iter().map(|text| if is_plain(text) { text.clone() } else { Value::from(&**text).to_string() });
    format!("[{}]", words.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locations(all: &[(&str, &[&str])]) -> BTreeSet<Location> {
        all.iter().map(|(kind, paths)| (kind.to_string(), paths.iter().map(ToString::to_string).collect())).collect()
    }

    #[test]
    fn an_exception_is_as_wide_as_the_enforced_places_allow() {
        let enforced = locations(&[("g/A", &["spec", "spec.a"]), ("g/C", &["spec"])]);
        let open = locations(&[
            ("g/A", &["status", "status.a"]),
            ("g/A", &["spec", "spec.b", "spec.b[]"]),
            ("g/B", &["spec"]),
            ("g/C", &["spec"]),
        ]);
        assert_eq!(print_list(&exceptions(&open, &enforced)), r#"["g/A:spec.b", "g/A:status", "g/B", "g/C:spec"]"#);
    }

    #[test]
    fn the_newest_facts_hold_values_and_exceptions_but_no_older_range() {
        let text =
            "type: T\nexcept: [g/A]\nfields:\n  f: [{enum: [A], until: \"1.29\"}, {enum: [A, B], since: \"1.30\"}]";
        let fields = [("T".to_owned(), "f".to_owned()), ("T".to_owned(), "open".to_owned())];
        let facts = newest_facts(&Recorded::parse(text).unwrap(), fields.iter()).unwrap();
        assert_eq!(Vec::from_iter(facts), [r#"T.f: [A, B] except ["g/A"]"#]);
    }

    #[test]
    fn values_that_yaml_would_misread_are_quoted() {
        let values = ["", "*", "1", "TCP", "True"].map(str::to_owned).into();
        assert_eq!(print_list(&values), r#"["", "*", "1", TCP, "True"]"#);
    }

    #[test]
    fn offered_values_are_read_from_the_message_about_the_wrong_one() {
        let cause = |message: &str| Cause { field: "f".into(), message: message.into() };
        let causes = [cause(r#"Unsupported value: "Unlisted": try "A", "", "B""#), cause(r#"not with "C""#)];
        assert_eq!(print_list(&offered_values(&causes)), "[A, B]");
    }
}
