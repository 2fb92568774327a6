//! A parsed pattern, with its flags and shorthands resolved.

use regex_syntax::hir::{self, Hir, Look};

use super::class::{self, Range};

/// The alternatives between `|`, each a sequence.
pub(crate) type Branches = Vec<Vec<Node>>;

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Char(char),
    Class(Class),
    /// An anchor or a word boundary.
    Assertion(Look),
    Group {
        branches: Branches,
        capturing: bool,
    },
    Repeat {
        node: Box<Node>,
        min: u32,
        max: Option<u32>,
        is_lazy: bool,
    },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Class {
    pub negated: bool,
    /// In the author's order, so that a class can be printed as it was written.
    pub ranges: Vec<Range>,
    /// The members that come from classes such as `\p{L}`, and so depend on the version of Unicode.
    pub from_unicode: Vec<Range>,
}

/// Whether there is a match that takes no character.
pub(crate) fn may_be_empty(branches: &Branches) -> bool {
    branches.iter().any(|nodes| nodes.iter().all(Node::may_be_empty))
}

/// The same pattern, for the `regex` crate.
pub(super) fn to_hir(branches: &Branches) -> Hir {
    Hir::alternation(branches.iter().map(|nodes| Hir::concat(nodes.iter().map(Node::to_hir).collect())).collect())
}

impl Node {
    /// The nodes directly inside it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (repeated, branches) = match self {
            Self::Group { branches, .. } => (None, &branches[..]),
            Self::Repeat { node, .. } => (Some(&**node), &[][..]),
            _ => (None, &[][..]),
        };
        repeated.into_iter().chain(branches.iter().flatten())
    }

    pub(crate) fn may_be_empty(&self) -> bool {
        match self {
            Self::Char(_) | Self::Class(_) => false,
            Self::Assertion(look) => *look != Look::WordAscii,
            Self::Group { branches, .. } => may_be_empty(branches),
            Self::Repeat { node, min, .. } => *min == 0 || node.may_be_empty(),
        }
    }

    /// The greatest product of nested repeat counts.
    pub(super) fn repeats(&self) -> u32 {
        let own = if let Self::Repeat { min, max, .. } = self { max.unwrap_or(*min).max(1) } else { 1 };
        self.parts().map(Self::repeats).max().unwrap_or(1).saturating_mul(own)
    }

    fn to_hir(&self) -> Hir {
        match self {
            Self::Char(character) => Hir::literal(character.to_string().into_bytes()),
            Self::Class(Class { negated, ranges, from_unicode }) => {
                let mut set = class::set(&[&ranges[..], from_unicode].concat());
                if *negated {
                    set.negate();
                }
                Hir::class(hir::Class::Unicode(set))
            }
            Self::Assertion(look) => Hir::look(*look),
            Self::Group { branches, capturing: false } => to_hir(branches),
            // Printing numbers the groups anew.
            Self::Group { branches, .. } => {
                Hir::capture(hir::Capture { index: 1, name: None, sub: to_hir(branches).into() })
            }
            Self::Repeat { node, min, max, is_lazy } => {
                // Without a group of its own, `(?:a+)?` would print as the lazy `a+?`.
                let sub = match node.to_hir() {
                    inner if matches!(inner.kind(), hir::HirKind::Repetition(_)) => {
                        Hir::capture(hir::Capture { index: 1, name: None, sub: inner.into() })
                    }
                    inner => inner,
                };
                Hir::repetition(hir::Repetition { min: *min, max: *max, greedy: !is_lazy, sub: sub.into() })
            }
        }
    }
}
