//! Finds the types that must be left out because they refer, directly or not, to a type with an error.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexMap;

/// The errors of a document's types, and which type refers to which.
#[derive(Default)]
pub(crate) struct TypeErrors<'a> {
    errors: IndexMap<&'a str, Vec<String>>,
    users: HashMap<&'a str, Vec<&'a str>>,
}

pub(crate) struct BrokenType {
    pub name: String,
    causes: Vec<String>,
    /// This type and those that reach it, unless they are listed with another.
    pub lost: Vec<String>,
}

impl<'a> TypeErrors<'a> {
    pub(crate) fn add_error(&mut self, name: &'a str, cause: String) {
        self.errors.entry(name).or_default().push(cause);
    }

    pub(crate) fn add_reference(&mut self, from: &'a str, to: &'a str) {
        self.users.entry(to).or_default().push(from);
    }

    pub(crate) fn spread(mut self) -> Vec<BrokenType> {
        let mut blamed: IndexMap<&str, usize> = self.errors.keys().copied().zip(0..).collect();
        let mut pending: VecDeque<_> = blamed.clone().into_iter().collect();
        while let Some((name, culprit)) = pending.pop_front() {
            for user in self.users.remove(name).unwrap_or_default() {
                blamed.entry(user).or_insert_with(|| {
                    pending.push_back((user, culprit));
                    culprit
                });
            }
        }
        let with_causes = |(name, causes): (&str, _)| BrokenType { name: name.to_owned(), causes, lost: Vec::new() };
        let mut broken: Vec<_> = self.errors.into_iter().map(with_causes).collect();
        blamed.into_iter().for_each(|(name, culprit)| broken[culprit].lost.push(name.to_owned()));
        broken
    }
}

impl BrokenType {
    /// `missed` names what the user gets no schema for.
    pub(crate) fn explain(&self, missed: &[String]) -> String {
        let causes: indexmap::IndexSet<&str> = self.causes.iter().map(String::as_str).collect();
        let causes = Vec::from_iter(causes).join("; ");
        if missed.is_empty() { causes } else { format!("{causes}; so there is no schema for {}", missed.join(", ")) }
    }
}
