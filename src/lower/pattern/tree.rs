//! A parsed pattern.

use super::class::Class;

/// Go's limit on a repeat, and on the product of nested repeats.
pub(super) const MAX_REPEAT: u32 = 1000;
/// What to do with a construct that has no portable equal, such as `\p{L}` or `\b`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    Wider,
    Narrower,
}

pub(super) type Branches = Vec<Vec<Node>>;

#[derive(Debug)]
pub(super) enum Node {
    Char(char),
    Class(Class),
    Start,
    End,
    Group { branches: Branches, capturing: bool },
    Repeat { node: Box<Node>, min: u32, max: Option<u32> },
}

pub(super) fn may_be_empty(branches: &Branches) -> bool {
    branches.iter().any(|nodes| nodes.iter().all(Node::may_be_empty))
}

pub(super) fn size(branches: &Branches) -> u64 {
    branches.iter().flatten().map(Node::size).sum()
}

impl Node {
    pub(super) fn may_be_empty(&self) -> bool {
        match self {
            Self::Char(_) | Self::Class(_) => false,
            Self::Start | Self::End => true,
            Self::Group { branches, .. } => may_be_empty(branches),
            Self::Repeat { node, min, .. } => *min == 0 || node.may_be_empty(),
        }
    }

    pub(super) fn has_start(&self) -> bool {
        match self {
            Self::Group { branches, .. } => branches.iter().flatten().any(Self::has_start),
            Self::Repeat { node, .. } => node.has_start(),
            other => matches!(other, Self::Start),
        }
    }

    /// Roughly the number of states in an automaton over UTF-8 bytes.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Start | Self::End => 1,
            Self::Char(char) => char.len_utf8() as u64,
            Self::Class(class) => class.size(),
            Self::Group { branches, .. } => 1 + size(branches),
            Self::Repeat { node, min, max } => (1 + node.size()) * u64::from(max.unwrap_or(*min).max(1)),
        }
    }

    /// The greatest product of nested repeat counts.
    pub(super) fn repeats(&self) -> u32 {
        match self {
            Self::Group { branches, .. } => branches.iter().flatten().map(Self::repeats).max().unwrap_or(1),
            Self::Repeat { node, min, max } => node.repeats().saturating_mul(max.unwrap_or(*min).max(1)),
            _ => 1,
        }
    }
}
