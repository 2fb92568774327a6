//! Suggests the name that a misspelt one was probably meant to be.

/// `; did you mean `x`?` for the closest candidate, or nothing where none is close.
pub(crate) fn hint<'a>(unknown: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let unknown = unknown.to_lowercase();
    let most_edits = (unknown.len() / 3).clamp(1, 5);
    let length = unknown.chars().count();
    let of_like_length = candidates.into_iter().filter(|name| name.chars().count().abs_diff(length) <= most_edits);
    let closest = of_like_length.map(|name| (strsim::osa_distance(&unknown, &name.to_lowercase()), name)).min();
    match closest {
        Some((edits, name)) if edits <= most_edits => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
