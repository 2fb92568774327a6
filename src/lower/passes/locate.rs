//! Follows a rule into the lists that it loops over, so that its error names the item.

use crate::lower::cond::assumptions::Assumptions;
use crate::lower::cond::simplify::simplify;
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::report::{ErrorText, Report};

/// The one choice that only restricts parts of the value, and the other choices.
fn restricting_choice(choices: &[Cond]) -> Option<(&Cond, Cond)> {
    let (restricting, others): (Vec<&Cond>, Vec<&Cond>) =
        choices.iter().partition(|choice| only_restricts_parts(choice));
    (restricting.len() == 1).then(|| (restricting[0], Cond::any(others.into_iter().cloned())))
}

fn only_restricts_parts(valid: &Cond) -> bool {
    match valid {
        Cond::Each(selector, _) => matches!(selector, Selector::Field(_) | Selector::ItemsFrom(0)),
        Cond::All(parts) => parts.iter().all(only_restricts_parts),
        _ => false,
    }
}

pub(crate) fn enters_a_list(valid: &Cond) -> bool {
    match valid {
        Cond::Each(Selector::ItemsFrom(0), _) => true,
        Cond::Each(Selector::Field(_), inner) => enters_a_list(inner),
        Cond::All(parts) => parts.iter().all(enters_a_list),
        Cond::Any(choices) => restricting_choice(choices).is_some_and(|(choice, _)| enters_a_list(choice)),
        _ => false,
    }
}

/// Reports at the innermost value that the condition can be followed to.
pub(crate) fn located(valid: &Cond, assumed: &Assumptions, text: &str) -> Report {
    let child = |part: &Cond| match part {
        Cond::Each(selector, inner) if only_restricts_parts(part) => {
            Some((selector.clone(), located(inner, &assumed.beneath(selector), text)))
        }
        _ => None,
    };
    let parts = if let Cond::All(parts) = valid { &parts[..] } else { std::slice::from_ref(valid) };
    if parts.iter().all(only_restricts_parts) {
        return Report::Beneath(parts.iter().filter_map(child).collect());
    }
    match valid {
        Cond::All(parts) if enters_a_list(valid) => {
            let first = Report::First(parts.iter().map(|part| located(part, assumed, text)).collect());
            // Most objects have nothing to look up, and need not go through each spot check.
            Report::Given(simplify(&for_want_of_items(valid), assumed).fails, Box::new(first))
        }
        Cond::Any(choices) if let Some((choice, others)) = restricting_choice(choices) => {
            Report::Given(simplify(&others, assumed).fails, Box::new(located(choice, assumed, text)))
        }
        _ => Report::test(valid, assumed, ErrorText::Wrong { path: Vec::new(), text: text.to_owned() }),
    }
}

/// Holds only where the condition does: where its innermost lists are empty.
fn for_want_of_items(valid: &Cond) -> Cond {
    let asks_of_a_list = |inner: &Cond| enters_a_list(inner) || only_empties(inner);
    match valid {
        Cond::Each(Selector::ItemsFrom(0), inner) if !asks_of_a_list(inner) => Limit::MaxItems.of(0),
        Cond::Each(selector, inner) => Cond::each(selector.clone(), for_want_of_items(inner)),
        Cond::All(parts) => Cond::all(parts.iter().map(for_want_of_items)),
        Cond::Any(choices) if let Some((choice, _)) = restricting_choice(choices) => for_want_of_items(choice),
        other => other.clone(),
    }
}

fn only_empties(valid: &Cond) -> bool {
    match valid {
        Cond::Each(Selector::Field(_), inner) => only_empties(inner),
        Cond::All(parts) => parts.iter().all(only_empties),
        other => *other == Limit::MaxItems.of(0),
    }
}
