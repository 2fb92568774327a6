//! Which file holds which kinds and types.

use std::collections::BTreeMap;

use super::selection::Selection;
use super::settings::Flat;
use super::unit::Root;
use crate::emit::names::{self, TypeNames};
use crate::model::{Origin, Role, short_name};

#[derive(Clone)]
pub(super) enum Content {
    Root(usize),
    /// The API versions of one kind, under its short name.
    Versions(Vec<usize>),
    Definitions,
    Dispatch,
}

#[derive(Default)]
pub(super) struct Layout {
    pub files: BTreeMap<String, Content>,
    /// Each kind's root and file.
    pub kinds: Vec<(usize, String)>,
    pub warnings: Vec<String>,
}

impl Layout {
    /// Where two want one name, a built-in kind wins, then any kind, then a helper type.
    pub(super) fn new(roots: &[Root], selection: &Selection, has_all_types: bool, flat: Option<&Flat>) -> Self {
        let mut layout = Self::default();
        layout.files.insert(names::DEFINITIONS.to_owned(), Content::Definitions);
        if selection.is_everything() {
            layout.files.insert(names::ALL.to_owned(), Content::Dispatch);
        }
        let (has_long_names, has_short_names) =
            flat.map_or((true, has_all_types), |flat| (flat.is_expanded, !flat.is_expanded));
        if has_long_names {
            layout.add_kinds(roots, selection, flat.is_none());
        }
        let is_chosen =
            |root: &Root| !selection.is_everything() && root.kind.is_none() && selection.has_type(&root.type_name);
        let is_wanted =
            |root: &Root| (has_all_types || is_chosen(root)) && (root.kind.is_none() || root.manifest_kind().is_some());
        let mut types: Vec<(usize, &Root)> = roots.iter().enumerate().filter(|(_, root)| is_wanted(root)).collect();
        types.sort_by_cached_key(|(_, root)| (root.kind.is_none(), names::precedence(&root.type_name)));
        for (index, root) in types {
            let Some(TypeNames { long, short }) = names::of_type(&root.type_name) else {
                layout
                    .warnings
                    .push(format!("the type `{}` gets no file, since its name is not fit for one", root.type_name));
                continue;
            };
            if has_long_names {
                layout.files.entry(long).or_insert(Content::Root(index));
            }
            if has_short_names {
                layout.add_short_name(short, index, roots);
            }
        }
        layout
    }

    fn add_kinds(&mut self, roots: &[Root], selection: &Selection, has_envelopes: bool) {
        let mut kinds: Vec<_> =
            roots.iter().enumerate().filter_map(|(index, root)| Some((index, root.kind.as_ref()?))).collect();
        kinds.retain(|(_, kind)| selection.has_kind(kind) && (has_envelopes || kind.role != Role::Envelope));
        kinds.sort_by_key(|(_, kind)| (kind.role == Role::Envelope, kind.origin != Origin::BuiltIn, &kind.name.group));
        for (index, kind) in kinds {
            let mut name = names::of_kind(&kind.name);
            if let Some(Content::Root(winner)) = self.files.get(&name) {
                if kind.role == Role::Envelope {
                    continue;
                }
                let other_name = names::of_kind_with_whole_group(&kind.name);
                let outcome = if self.files.contains_key(&other_name) {
                    "gets no file".to_owned()
                } else {
                    format!("is in {other_name}")
                };
                self.warnings.push(format!(
                    "{} and {} both want {name}; the second {outcome}",
                    roots[*winner].type_name, kind.type_name
                ));
                name = other_name;
            }
            if !self.files.contains_key(&name) {
                self.kinds.extend((kind.role != Role::Envelope).then(|| (index, name.clone())));
                self.files.insert(name, Content::Root(index));
            }
        }
    }

    /// A short name says no version, so it must not refuse any.
    fn add_short_name(&mut self, name: String, index: usize, roots: &[Root]) {
        let is_version_of = |first: usize| {
            let [first, next] = [&roots[first], &roots[index]];
            first.kind.is_some() && next.kind.is_some() && short_name(&first.type_name) == short_name(&next.type_name)
        };
        match self.files.entry(name).or_insert(Content::Root(index)) {
            content @ &mut Content::Root(first) if first != index && is_version_of(first) => {
                *content = Content::Versions(vec![first, index])
            }
            Content::Versions(versions) if is_version_of(versions[0]) => versions.push(index),
            _ => {}
        }
    }
}
