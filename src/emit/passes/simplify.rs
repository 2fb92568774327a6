//! Rewrites schemas into forms with fewer subschemas, which validators compile sooner. Each pass keeps every verdict
//! and every error.
//!
//! An editor's hover prints each `anyOf` and `enum` that it meets, also inside an `if`, unless it is under a `not`.
//! So conditions are built without those two, and the passes bring them in only where they are negated.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::emit::tree::Applicator::{self, *};
use crate::emit::tree::{Assertion, FastHash, Interner, Keywords, Schema, Subschema};
use crate::lower::pattern;

/// Rewrites one schema, whose subschemas have been through all the passes.
pub(super) type Pass = fn(Keywords, Context) -> Keywords;

const PASSES: &[Pass] = &[join_negations, remove_double_negation, flatten_alternatives, join_like_fields];

/// yaml-language-server's `kubernetes` mode loads the files of custom kinds. It takes the branch of an `anyOf` with
/// the most matching fields even if that one fails, so they get no `anyOf`.
const PASSES_FOR_CUSTOM_KINDS: &[Pass] = &[remove_double_negation, join_like_fields];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// Inside an `if`, from where no error is reported.
    is_condition: bool,
    /// In a condition, under an odd number of `not`s.
    is_negated: bool,
}

impl Context {
    fn under(self, keyword: Applicator) -> Self {
        let is_condition = self.is_condition || keyword == If;
        Self { is_condition, is_negated: self.is_condition && self.is_negated != (keyword == Not) }
    }
}

pub(in crate::emit) struct Simplifier {
    passes: &'static [Pass],
    done: HashMap<(Schema, Context), Schema, FastHash>,
    pub interner: Interner,
}

impl Simplifier {
    pub fn new(is_for_custom_kind: bool) -> Self {
        Self::with_passes(if is_for_custom_kind { PASSES_FOR_CUSTOM_KINDS } else { PASSES })
    }

    pub(super) fn with_passes(passes: &'static [Pass]) -> Self {
        Self { passes, done: HashMap::default(), interner: Interner::default() }
    }

    /// A value's own keywords, which hold none of its fields yet.
    pub fn simplify(&mut self, keywords: Keywords) -> Schema {
        let schema = self.interner.intern(keywords.into());
        self.rewrite(&schema, Context::default())
    }

    fn rewrite(&mut self, schema: &Schema, context: Context) -> Schema {
        let Some(keywords) = schema.keywords().filter(|_| !schema.subschemas().is_empty()) else {
            return schema.clone();
        };
        let key = (schema.clone(), context);
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let rewritten = keywords.clone().map_subschemas(|keyword, part| self.rewrite(&part, context.under(keyword)));
        let rewritten = match keywords.under(If) {
            [condition] => self.negate_condition_if_cheaper(rewritten, &condition.schema, context.under(If)),
            _ => rewritten,
        };
        let rewritten = self.passes.iter().fold(rewritten, |keywords, pass| pass(keywords, context));
        let rewritten = self.interner.intern(rewritten.into());
        self.done.insert(key, rewritten.clone());
        rewritten
    }

    /// `if: A, then: B, else: C` is also `if: {not: A}, then: C, else: B`. That may cancel a `not`, or let the passes
    /// write A in a shorter form. `original` is the condition as it was before them.
    fn negate_condition_if_cheaper(&mut self, keywords: Keywords, original: &Schema, context: Context) -> Keywords {
        let negated = match original.only(Not) {
            Some([inner]) => self.rewrite(&inner.schema, context),
            _ => Keywords::applying(Not, self.rewrite(original, context.under(Not))).into(),
        };
        if negated.cost() >= keywords.under(If)[0].schema.cost() {
            return keywords;
        }
        let mut keywords = keywords;
        let [_, if_true, if_false] = [If, Then, Else].map(|keyword| schemas_of(&keywords.remove(keyword)));
        keywords.with(If, negated).with_each(Then, if_false).with_each(Else, if_true)
    }
}

/// `allOf: [{not: A}, {not: B}, {not: C}]` becomes `not: {anyOf: [A, B, C]}`.
pub(super) fn join_negations(keywords: Keywords, context: Context) -> Keywords {
    let is_negation = |part: &&Subschema| part.schema.only(Not).is_some();
    let count = keywords.under(Not).len() + keywords.under(AllOf).iter().filter(is_negation).count();
    if !context.is_condition || context.is_negated || count < 2 {
        return keywords;
    }
    let mut keywords = keywords;
    let mut denied = schemas_of(&keywords.remove(Not));
    for part in keywords.remove(AllOf) {
        match part.schema.only(Not) {
            Some(inner) => denied.extend(schemas_of(inner)),
            None => keywords.push(part),
        }
    }
    keywords.with(Not, any_of(denied))
}

/// `not: {not: A}` becomes A's own keywords.
pub(super) fn remove_double_negation(mut keywords: Keywords, context: Context) -> Keywords {
    let inner = keywords.under(Not).first().and_then(|outer| outer.schema.only(Not)?[0].schema.keywords());
    let Some(inner) = inner.filter(|_| context.is_condition).cloned() else { return keywords };
    keywords.remove(Not);
    keywords.and(inner)
}

/// `if: A, else: {if: B, else: C}` becomes `anyOf: [A, B, C]`.
pub(super) fn flatten_alternatives(mut keywords: Keywords, context: Context) -> Keywords {
    let is_either = keywords.has_any(&[If]) && keywords.has_any(&[Else]) && !keywords.has_any(&[Then]);
    let has_room = !keywords.has_any(&[AnyOf]) && keywords.assertions.iter().all(|known| known.name() != "enum");
    if !context.is_negated || !is_either || !has_room {
        return keywords;
    }
    let alternatives = [If, Else].map(|keyword| schemas_of(&keywords.remove(keyword))).concat();
    keywords.and(any_of(alternatives))
}

/// Fields with the same schema share one copy of it, under a pattern for their names.
pub(super) fn join_like_fields(mut keywords: Keywords, _: Context) -> Keywords {
    const MOST_NAMES: usize = 64;
    if keywords.has_any(&[PatternProperties]) || !(2..=MOST_NAMES).contains(&keywords.under(Properties).len()) {
        return keywords;
    }
    let mut alike = IndexMap::<Schema, Vec<Subschema>>::new();
    for field in keywords.remove(Properties) {
        alike.entry(field.schema.clone()).or_default().push(field);
    }
    for (schema, fields) in alike {
        // A pattern takes as long to compile as two plain schemas.
        let most_copies = if schema.subschemas().is_empty() { 3 } else { 1 };
        if fields.len() > most_copies {
            let names: Vec<String> =
                fields.iter().filter_map(|field| field.name.as_deref()).map(pattern::literal).collect();
            keywords = keywords.with_named(PatternProperties, &format!("^({})$", names.join("|")), schema);
        } else {
            fields.into_iter().for_each(|field| keywords.push(field));
        }
    }
    keywords
}

/// One flat `anyOf`, or an `enum` if each alternative is a list of values.
fn any_of(alternatives: Vec<Schema>) -> Keywords {
    let flatten = |alternative: &Schema| alternative.only(AnyOf).map_or_else(|| vec![alternative.clone()], schemas_of);
    let alternatives: Vec<Schema> = alternatives.iter().flat_map(flatten).collect();
    match alternatives.iter().map(values_of).collect::<Option<Vec<&[Value]>>>() {
        // An `enum` that holds a value twice is no valid schema.
        Some(values) => Assertion::Enum(Vec::from_iter(IndexSet::<Value>::from_iter(values.concat()))).into(),
        None => Keywords::default().with_each(AnyOf, alternatives),
    }
}

/// The values that pass, if the schema only lists them. Fractions are left out, since 1.0 would repeat 1.
fn values_of(schema: &Schema) -> Option<&[Value]> {
    let values = match &schema.keywords().filter(|_| schema.subschemas().is_empty())?.assertions[..] {
        [Assertion::Const(value)] => std::slice::from_ref(&**value),
        [Assertion::Enum(values)] => values,
        _ => return None,
    };
    values.iter().all(|value| value.is_string() || value.is_i64()).then_some(values)
}

fn schemas_of(subschemas: &[Subschema]) -> Vec<Schema> {
    subschemas.iter().map(|part| part.schema.clone()).collect()
}
