//! Suggests the name that a misspelt one was probably meant to be.

/// The closest candidate, if one is close.
pub(crate) fn nearest<'a>(unknown: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = unknown.to_lowercase();
    let most_edits = (unknown.len() / 3).clamp(1, 5);
    let length = unknown.chars().count();
    let of_like_length = candidates.into_iter().filter(|name| name.chars().count().abs_diff(length) <= most_edits);
    let (edits, name) =
        of_like_length.map(|name| (strsim::osa_distance(&unknown, &name.to_lowercase()), name)).min()?;
    (edits <= most_edits).then_some(name)
}

/// The end of a message, such as "; did you mean `spec`?". It is empty where no candidate is close.
pub(crate) fn hint<'a>(unknown: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(unknown, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
