//! Draft-07 schemas as typed, immutable trees.
//!
//! A schema carries its hash, and an `Interner` keeps one copy of each. So a release's schemas take little memory, and
//! finding the equal parts of a file takes one lookup for each part.

mod keywords;

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

pub(super) use foldhash::fast::FixedState as FastHash;
use serde_json::Value;

pub(super) use self::keywords::{Applicator, Assertion, Keywords, Subschema};
use crate::model::text::{Text, quoted};

/// About how many microseconds kubeconform takes to compile one subschema. Only the ratios between costs matter.
pub(super) const SUBSCHEMA_COST: usize = 12;

#[derive(Clone)]
pub(crate) struct Schema(Arc<Node>);

struct Node {
    form: Form,
    hash: u64,
    cost: usize,
    /// Filled in on first use, which never comes for the many copies that interning drops.
    printed: OnceLock<Printed>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Form {
    Keywords(Keywords),
    /// `true`, `false`, or a part of an overlay's raw `patch`.
    Verbatim(Box<Value>),
    /// Under `if`: the schema of the `else` beside it.
    SameAsElse,
    /// The type with this index among the `Cycles`.
    Recursive(usize),
}

struct Printed {
    text: Box<str>,
    inlined_size: usize,
}

/// The schema of a kind or a type, with its description.
#[derive(Clone)]
pub(crate) struct Described {
    pub(super) schema: Schema,
    pub(super) description: Option<Text>,
}

/// The schemas of the types that contain themselves, which a tree cannot hold.
#[derive(Default)]
pub(crate) struct Cycles(pub(super) Vec<Schema>);

impl Schema {
    pub(super) fn new(form: Form) -> Self {
        let cost = match &form {
            Form::Keywords(keywords) => keywords
                .subschemas()
                .iter()
                .map(|part| part.schema.cost())
                .fold(own_cost(keywords), usize::saturating_add),
            _ => SUBSCHEMA_COST,
        };
        Self(Arc::new(Node { hash: FastHash::default().hash_one(&form), cost, form, printed: OnceLock::new() }))
    }

    /// What a validator spends to compile it with nothing shared. See `SUBSCHEMA_COST`.
    pub(super) fn cost(&self) -> usize {
        self.0.cost
    }

    /// The same without its subschemas.
    pub(super) fn own_cost(&self) -> usize {
        self.keywords().map_or(SUBSCHEMA_COST, own_cost)
    }

    pub(super) fn form(&self) -> &Form {
        &self.0.form
    }

    pub(super) fn keywords(&self) -> Option<&Keywords> {
        if let Form::Keywords(keywords) = self.form() { Some(keywords) } else { None }
    }

    pub(super) fn subschemas(&self) -> &[Subschema] {
        self.keywords().map_or(&[], Keywords::subschemas)
    }

    /// The subschemas of this keyword, if the schema has no other.
    pub(super) fn only(&self, keyword: Applicator) -> Option<&[Subschema]> {
        let keywords = self.keywords().filter(|keywords| keywords.assertions.is_empty())?;
        Some(keywords.under(keyword)).filter(|parts| !parts.is_empty() && parts.len() == keywords.subschemas().len())
    }

    /// Whether `_definitions.json` gives it an entry of its own.
    pub(super) fn is_named_type(&self) -> bool {
        matches!(self.form(), Form::Recursive(_) | Form::Keywords(Keywords { type_name: Some(_), .. }))
    }

    /// The JSON of its assertions without braces, or all of a verbatim schema. It is copied into many files.
    pub(super) fn text(&self) -> &str {
        &self.printed().text
    }

    /// About how many bytes it takes with nothing shared. A recursive type counts for nothing.
    pub(super) fn inlined_size(&self) -> usize {
        self.printed().inlined_size
    }

    fn printed(&self) -> &Printed {
        self.0.printed.get_or_init(|| {
            let member = |assertion: &Assertion| format!("{}:{}", quoted(assertion.name()), assertion.value());
            let text = match self.form() {
                Form::Keywords(keywords) => keywords.assertions.iter().map(member).collect::<Vec<_>>().join(","),
                Form::Verbatim(value) => value.to_string(),
                Form::SameAsElse | Form::Recursive(_) => String::new(),
            };
            let sizes = self.subschemas().iter().map(|part| part.schema.inlined_size().saturating_add(part.own_size()));
            Printed { inlined_size: sizes.fold(text.len(), usize::saturating_add), text: text.into() }
        })
    }
}

fn own_cost(keywords: &Keywords) -> usize {
    let patterns = keywords.assertions.iter().filter_map(|assertion| match assertion {
        Assertion::Pattern(pattern) => Some(&**pattern),
        _ => None,
    });
    let key_patterns = keywords.under(Applicator::PatternProperties).iter().filter_map(|part| part.name.as_deref());
    SUBSCHEMA_COST + patterns.chain(key_patterns).map(|pattern| 5 + pattern.len() / 2).sum::<usize>()
}

impl Described {
    /// About how many bytes it takes with nothing shared and each recursive type written once.
    pub(crate) fn inlined_size(&self, cycles: &Cycles) -> usize {
        cycles.0.iter().chain([&self.schema]).map(Schema::inlined_size).fold(0, usize::saturating_add)
    }
}

impl Cycles {
    /// The schema that a recursive one stands for, and any other itself.
    pub(super) fn resolve<'a>(&'a self, schema: &'a Schema) -> &'a Schema {
        if let Form::Recursive(index) = schema.form() { &self.0[*index] } else { schema }
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.0.form == other.0.form)
    }
}

impl Eq for Schema {}

impl Hash for Schema {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl From<Keywords> for Schema {
    fn from(keywords: Keywords) -> Self {
        Self::new(Form::Keywords(keywords))
    }
}

impl From<Assertion> for Schema {
    fn from(assertion: Assertion) -> Self {
        Keywords::from(assertion).into()
    }
}

impl From<bool> for Schema {
    fn from(passes: bool) -> Self {
        Self::new(Form::Verbatim(Box::new(passes.into())))
    }
}

/// Keeps one copy of each distinct schema.
#[derive(Default)]
pub(super) struct Interner(HashSet<Schema, FastHash>);

impl Interner {
    pub(super) fn intern(&mut self, schema: Schema) -> Schema {
        if let Some(known) = self.0.get(&schema) {
            return known.clone();
        }
        let shared = match schema.keywords() {
            Some(keywords) => keywords.clone().map_subschemas(|_, part| self.intern(part)).into(),
            None => schema,
        };
        self.0.insert(shared.clone());
        shared
    }
}
