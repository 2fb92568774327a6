//! The smallest way to say a condition. A validator's time goes mostly into compiling, and grows with the number of
//! subschemas, so that is what counts here.

use serde_json::Value;

use super::assumptions::{Assumptions, OnField};
use super::{Cond, Limit, Selector};
use crate::lower::pattern;
use crate::model::types::Types;

/// A condition and its opposite.
pub(crate) struct Forms {
    pub holds: Cond,
    pub fails: Cond,
}

impl Forms {
    fn of(holds: Cond) -> Self {
        Self { fails: !holds.clone(), holds }
    }

    /// Either may be best said as the other's negation.
    fn smallest(holds: Cond, fails: Cond) -> Self {
        match (cost(&holds), cost(&fails)) {
            (_, other) if cost_of_negation(&holds) < other => Self::of(holds),
            (own, _) if cost_of_negation(&fails) < own => Self::of(fails).swapped(),
            _ => Self { holds, fails },
        }
    }

    fn swapped(self) -> Self {
        Self { holds: self.fails, fails: self.holds }
    }

    pub(crate) fn is_smaller_when_it_fails(&self) -> bool {
        cost(&self.fails) < cost(&self.holds)
    }
}

pub(crate) fn simplify(cond: &Cond, assumed: &Assumptions) -> Forms {
    let forms = logic(&assumed.decide(cond), assumed);
    if !assumed.may_be_null {
        return forms;
    }
    let if_null = cond.holds(&Value::Null);
    Forms::smallest(with_null(forms.holds, if_null, assumed.types), with_null(forms.fails, !if_null, assumed.types))
}

fn with_null(cond: Cond, verdict: bool, types: Types) -> Cond {
    match cond {
        _ if cond.holds(&Value::Null) == verdict => cond,
        Cond::Type(own) if verdict => Cond::Type(own | Types::NULL),
        _ if verdict => Cond::any([Cond::Type(Types::NULL), cond]),
        _ => Cond::all([Cond::Type(types), cond]),
    }
}

/// For a value that is not null.
fn logic(cond: &Cond, assumed: &Assumptions) -> Forms {
    if let Some(name) = assumed.sole_field(cond) {
        return on_field(&OnField::new(name, cond), assumed);
    }
    match cond {
        Cond::Not(inner) => logic(inner, assumed).swapped(),
        Cond::All(_) => conjunction(cond.conjuncts(), assumed),
        Cond::Any(_) => conjunction((!cond.clone()).conjuncts(), assumed).swapped(),
        Cond::ExactlyOne(parts) => {
            Forms::of(Cond::exactly_one(parts.iter().map(|part| logic(part, assumed).holds).collect()))
        }
        Cond::Each(selector, inner) => {
            let inner = simplify(inner, &assumed.beneath(selector));
            let some_fails = !Cond::each(selector.clone(), !inner.fails);
            Forms::smallest(Cond::each(selector.clone(), inner.holds), some_fails)
        }
        // Python's `$` also matches before a final newline, which no choice of an enum has.
        Cond::In(values) if assumed.has_choices() && assumed.types == Types::STRING && values.len() > 1 => {
            let texts: Vec<String> = values.iter().filter_map(Value::as_str).map(pattern::literal).collect();
            Forms::of(if texts.is_empty() { Cond::FALSE } else { Cond::pattern(format!("^({})$", texts.join("|"))) })
        }
        test => Forms { fails: opposite(test, assumed.types).unwrap_or_else(|| !test.clone()), holds: test.clone() },
    }
}

/// The test that values of these types pass if they fail this one.
fn opposite(test: &Cond, types: Types) -> Option<Cond> {
    let (limit, bound) = match test {
        Cond::In(values)
            if types == Types::BOOLEAN
                && let [Value::Bool(only)] = values[..] =>
        {
            return Some(Cond::equal_to(!only));
        }
        Cond::Limit(limit, bound) if limit.about().contains(types) => (*limit, bound.clone()),
        _ => return None,
    };
    Some(match limit {
        Limit::Minimum => Cond::Limit(Limit::ExclusiveMaximum, bound),
        Limit::Maximum => Cond::Limit(Limit::ExclusiveMinimum, bound),
        Limit::ExclusiveMinimum => Cond::Limit(Limit::Maximum, bound),
        Limit::ExclusiveMaximum => Cond::Limit(Limit::Minimum, bound),
        Limit::MultipleOf => return None,
        _ if limit.is_lower() => limit.opposite().of(bound.as_u64()?.checked_sub(1)?),
        _ => limit.opposite().of(bound.as_u64()?.checked_add(1)?),
    })
}

fn on_field(fact: &OnField, assumed: &Assumptions) -> Forms {
    let selector = Selector::Field(fact.name.clone());
    let inner = simplify(&fact.on_value, &assumed.beneath(&selector));
    let side = |on_value: Cond, if_absent: bool| match (on_value, if_absent || assumed.has(&fact.name)) {
        (Cond::Const(false), _) if !if_absent || assumed.has(&fact.name) => Cond::FALSE,
        (on_value, if_absent) => Cond::on_field(fact.name.clone(), on_value, if_absent),
    };
    Forms::smallest(side(inner.holds, fact.if_absent), side(inner.fails, !fact.if_absent))
}

fn conjunction(operands: Vec<Cond>, assumed: &Assumptions) -> Forms {
    if Cond::all(operands.iter().cloned()) == Cond::FALSE {
        return Forms::of(Cond::FALSE);
    }
    let (facts, rest) = assumed.by_field(operands);
    let mut parts: Vec<Forms> = facts.iter().map(|fact| on_field(fact, assumed)).collect();
    if !rest.is_empty() {
        let assumed = assumed.assuming(&facts);
        parts.extend(rest.iter().map(|operand| logic(operand, &assumed)));
    }
    let all_but = |left_out: Option<usize>| {
        let others = parts.iter().enumerate().filter(|(index, _)| Some(*index) != left_out);
        Cond::all(others.map(|(_, part)| part.holds.clone()))
    };
    let gain = |index: &usize| cost(&parts[*index].holds) as isize - cost(&parts[*index].fails) as isize;
    let if_the_others_hold =
        (0..parts.len()).max_by_key(gain).map(|index| Cond::any([!all_but(Some(index)), parts[index].fails.clone()]));
    let one_fails = Cond::any(parts.iter().map(|part| part.fails.clone()));
    let fails = if_the_others_hold.filter(|cond| cost(cond) < cost(&one_fails)).unwrap_or(one_fails);
    Forms::smallest(all_but(None), fails)
}

/// About how many subschemas it is printed with.
fn cost(cond: &Cond) -> usize {
    let sum = |parts: &[Cond]| parts.iter().map(cost).sum::<usize>();
    match cond {
        Cond::Not(inner) => cost_of_negation(inner),
        Cond::Each(_, inner) => 1 + cost(inner),
        Cond::ExactlyOne(parts) => parts.len() + sum(parts),
        // One schema has room for one negation and for one choice.
        Cond::All(parts) => {
            let beyond_one = |is_kind: fn(&&Cond) -> bool| parts.iter().filter(is_kind).count().saturating_sub(1);
            sum(parts)
                + beyond_one(|part| matches!(part, Cond::Not(_)))
                + beyond_one(|part| matches!(part, Cond::Any(_)))
        }
        // The negations share one premise, and the others are tried in turn.
        Cond::Any(parts) => {
            let denied = parts.iter().filter(|part| matches!(part, Cond::Not(_))).count();
            let cases = parts.len() - denied + usize::from(denied > 0);
            sum(parts) - denied + (2 * (cases - 1)).max(1)
        }
        Cond::In(values) => 2 * values.len().saturating_sub(1),
        _ => 0,
    }
}

fn cost_of_negation(cond: &Cond) -> usize {
    match cond {
        Cond::Const(_) => 0,
        Cond::Not(inner) => cost(inner),
        Cond::Each(Selector::ItemsFrom(0), item) if let Cond::Not(wanted) = &**item => 1 + cost(wanted),
        _ => 1 + cost(cond),
    }
}
