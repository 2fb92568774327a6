//! Generates random CEL expressions that type-check, from the productions in `grammar.txt`.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use fastrand::Rng;
use regex::{Captures, Regex};

use super::expression::{Expression, Part};
use super::scope::{Typing, Variable};
use crate::schema::Type;

/// How many productions to try for one hole. One fails if the scope has no variable that it needs.
const TRIES: usize = 40;

static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<([^<>\s]+)>").expect("a valid pattern"));
static TYPE_VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[A-Z]\b").expect("a valid pattern"));

/// By section. A section whose name has a type variable is copied for each of its types.
static PRODUCTIONS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let heading = Regex::new(r"^\[([a-zA-Z][-\w()]*( leaf| types)?)\]$").expect("a valid pattern");
    let (mut sections, mut section) = (HashMap::<String, Vec<String>>::new(), "");
    for line in
        include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("# ") && *line != "#")
    {
        if let Some(found) = heading.captures(line) {
            section = found.get(1).map_or("", |name| name.as_str());
            continue;
        }
        let variable = TYPE_VARIABLE.find(section).map(|found| found.as_str()).filter(|_| !section.ends_with(" types"));
        let Some(variable) = variable else {
            sections.entry(section.into()).or_default().extend(line.split(" | ").map(Into::into));
            continue;
        };
        for type_name in BTreeSet::from_iter(sections[&format!("{variable} types")].clone()) {
            let copies = line
                .split(" | ")
                .map(|production| substitute(production, |name| (name == variable).then_some(&type_name)));
            sections.entry(section.replace(variable, &type_name)).or_default().extend(copies);
        }
    }
    sections
});

/// Replaces the type variables in a production's holes, where `type_of` gives a type.
fn substitute<'t>(production: &str, mut type_of: impl FnMut(&str) -> Option<&'t String>) -> String {
    let in_hole = |hole: &Captures| {
        let replace = |found: &Captures| type_of(&found[0]).map_or(&found[0], String::as_str).to_owned();
        TYPE_VARIABLE.replace_all(&hole[0], replace).into_owned()
    };
    HOLE.replace_all(production, in_hole).into_owned()
}

pub(crate) struct Generator<'r> {
    rng: &'r mut Rng,
    typing: Typing,
    /// How many loops there are so far. It numbers their variables.
    loops: usize,
}

/// What an expression can read. The variables of the innermost loop come last.
#[derive(Clone)]
struct Scope<'v, 's> {
    fields: &'v [Variable<'s>],
    loops: Vec<Vec<Variable<'s>>>,
}

impl<'r> Generator<'r> {
    pub(crate) fn new(rng: &'r mut Rng, typing: Typing) -> Self {
        Self { rng, typing, loops: 0 }
    }

    /// `None` if the grammar has no such symbol, or the fields allow none of its productions.
    pub(crate) fn generate(&mut self, symbol: &str, fields: &[Variable], depth: u32) -> Option<Expression> {
        self.expand(symbol, &Scope { fields, loops: Vec::new() }, depth)
    }

    fn expand(&mut self, symbol: &str, scope: &Scope, depth: u32) -> Option<Expression> {
        let (inner, leaves) = (PRODUCTIONS.get(symbol)?, PRODUCTIONS.get(&format!("{symbol} leaf")));
        // Only a symbol that can recurse uses up depth.
        let depth_beneath = depth.saturating_sub(leaves.is_some().into());
        let parts = (0..TRIES).find_map(|_| {
            let productions = leaves.filter(|_| depth == 0 || self.rng.u8(..5) == 0).unwrap_or(inner);
            let production = self.rng.choice(productions)?;
            let mut types = HashMap::new();
            let production = substitute(production, |variable| {
                let choices = &PRODUCTIONS[&format!("{variable} types")];
                *types.entry(variable.to_owned()).or_insert_with(|| self.rng.choice(choices))
            });
            self.fill(&production, scope, depth_beneath)
        })?;
        let is_condition = ["test", "library-test", "rule", "text-rule"].contains(&symbol);
        Some(Expression { symbol: if is_condition { "bool" } else { symbol }.into(), parts })
    }

    fn fill(&mut self, production: &str, outer: &Scope, depth: u32) -> Option<Vec<Part>> {
        let (mut parts, mut end) = (Vec::new(), 0);
        let (mut scope, mut first_variable) = (outer.clone(), None);
        for found in HOLE.find_iter(production) {
            parts.push(Part::Text(production[end..found.start()].into()));
            end = found.end();
            let hole = &production[found.start() + 1..end - 1];
            parts.push(if hole == "=" {
                Part::Repeat
            } else if let Some(tags) = hole.strip_prefix('@') {
                let variable = self.variable(tags, &scope)?;
                let text = if tags.starts_with('?') { variable.optional.clone()? } else { variable.path.clone() };
                first_variable.get_or_insert(variable);
                Part::Hole(Expression::text(hole, text))
            } else if hole.starts_with("let:") || hole.ends_with("item") {
                let (names, variables) = self.declare(hole, first_variable.as_ref())?;
                scope.loops = [&outer.loops[..], &[variables]].concat();
                Part::Text(names)
            } else {
                Part::Hole(self.expand(hole, &scope, depth)?)
            });
        }
        parts.push(Part::Text(production[end..].into()));
        Some(parts)
    }

    /// Mostly one of the innermost loop's, as in real rules.
    fn variable<'s>(&mut self, tags: &str, scope: &Scope<'_, 's>) -> Option<Variable<'s>> {
        let has_tags = |variable: &&Variable| {
            tags.trim_start_matches('?').split('+').all(|tag| variable.tags.iter().any(|own| own == tag))
        };
        let mut fitting: Vec<&Variable> = scope.loops.last().into_iter().flatten().filter(has_tags).collect();
        if fitting.is_empty() && !scope.loops.is_empty() && self.rng.u8(..4) > 0 {
            return None;
        }
        if fitting.is_empty() || self.rng.u8(..8) == 0 {
            fitting = scope.fields.iter().chain(scope.loops.iter().flatten()).filter(has_tags).collect();
        }
        self.rng.choice(fitting).cloned()
    }

    /// The names of a loop's variables as its macro lists them, and what they let its body read.
    fn declare<'s>(&mut self, hole: &str, range: Option<&Variable<'s>>) -> Option<(String, Vec<Variable<'s>>)> {
        self.loops += 1;
        let (key, value) = (format!("k{}", self.loops), format!("v{}", self.loops));
        if let Some(types) = hole.strip_prefix("let:") {
            return Some(match types.split_once(',') {
                Some((of_key, of_value)) => (
                    format!("{key}, {value}"),
                    vec![Variable::of_type(&key, of_key), Variable::of_type(&value, of_value)],
                ),
                None => (value.clone(), vec![Variable::of_type(&value, types)]),
            });
        }
        let (range, schema) = (range?, range?.schema?);
        let (names, item) = match (hole, schema.type_) {
            ("key,item", _) => (format!("{key}, {value}"), value),
            (_, Type::Map) => (key.clone(), format!("{}[{key}]", range.path)),
            _ => (value.clone(), value),
        };
        let mut variables = self.typing.variables(&item, schema.item(), 2);
        variables.extend((schema.type_ == Type::Map).then(|| Variable::of_type(&key, "string")));
        Some((names, variables))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;

    #[test]
    fn every_hole_names_a_section() {
        for production in PRODUCTIONS.values().flatten() {
            let production = substitute(production, |variable| PRODUCTIONS[&format!("{variable} types")].first());
            for (_, [hole]) in HOLE.captures_iter(&production).map(|found| found.extract()) {
                let is_special = hole.starts_with(['@', '=']) || hole.starts_with("let:") || hole.ends_with("item");
                assert!(is_special || PRODUCTIONS.contains_key(hole), "{production}");
            }
        }
    }

    #[test]
    fn rules_use_only_fields_of_the_right_type() {
        let schema = serde_json::json!({"type": "object", "properties": {"x-y": {"type": "integer"}}});
        let (fields, rng) = (Typing::Rule.variables("self", Schema::inline(&schema), 3), &mut Rng::with_seed(1));
        let mut generator = Generator::new(rng, Typing::Rule);
        let rules: Vec<String> =
            (0..200).filter_map(|_| Some(generator.generate("rule", &fields, 1)?.to_string())).collect();
        assert!(rules.iter().any(|rule| rule.contains("self.?x__dash__y.orValue(")));
        assert!(rules.iter().all(|rule| !HOLE.is_match(rule) && !rule.contains("startsWith")), "{rules:?}");
    }
}
