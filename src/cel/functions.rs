//! The one table of the functions that a rule may call.

use super::call::{Library, Run};
use super::library::{
    addresses, annotations, conversions, definitions, expressions, formats, lists, operators, pods, quantities,
    strings, times, workloads,
};

/// Those of the API server.
const OF_THE_SERVER: [Library; 8] = [
    operators::FUNCTIONS,
    conversions::FUNCTIONS,
    strings::FUNCTIONS,
    lists::FUNCTIONS,
    times::FUNCTIONS,
    addresses::FUNCTIONS,
    quantities::FUNCTIONS,
    formats::FUNCTIONS,
];

/// For what the server does in Go. Only overlays call these.
const OF_OVERLAYS: [Library; 5] =
    [annotations::FUNCTIONS, definitions::FUNCTIONS, expressions::FUNCTIONS, pods::FUNCTIONS, workloads::FUNCTIONS];

fn all() -> impl Iterator<Item = &'static (&'static str, Run)> {
    OF_THE_SERVER.into_iter().chain(OF_OVERLAYS).flatten()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, _)| *name)
}

pub(super) fn find(name: &str) -> Option<Run> {
    all().find(|(known, _)| *known == name).map(|(_, run)| *run)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_name_is_defined_twice() {
        let mut seen = std::collections::HashSet::new();
        assert_eq!(super::names().filter(|name| !seen.insert(*name)).collect::<Vec<_>>(), [""; 0]);
    }
}
